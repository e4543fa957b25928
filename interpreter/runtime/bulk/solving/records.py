"""How the store is laid out.

It opens with the registers. A record is known by the address of its key, and its fields lie just before that, so the
field `LOW` of a position is at `position - LOW`.
"""

from typing import Final

ONE: Final = 1 << 60
"""A certainty, or a whole win."""
HALF: Final = ONE >> 1

POSITIONS: Final = 1
"""This register counts the positions that have been found."""
VALUED: Final = 2
"""This one counts those that have been given a value."""
STOPS: Final = 3
"""Python raises this one at each Ctrl-C. The first ends a walk, and the second ends the valuing of what it found."""
USED: Final = 4
"""The words of the store that are in use."""
REGISTERS: Final = 5

PARENT: Final = 1
"""The position from which it was first reached."""
WAY: Final = 2
"""The record of the choice and the outcomes that led from there."""
NEXT: Final = 3
"""The next position to be explored."""
WALKED_FIELDS: Final = 3

MOVER: Final = 4
"""The seat that decides, or else one of the results below."""
EDGES: Final = 5
"""The address of its edges, or 0 if it has not been explored."""
LOW: Final = 6
HIGH: Final = 7
"""Its value lies between these two. That is the first seat's share of the win, or a team's chance of winning."""
ORDER: Final = 8
REACH: Final = 9
CURSOR: Final = 10
CALLER: Final = 11
BELOW: Final = 12
"""These five belong to `components.py`."""
VALUED_FIELDS: Final = 12

NOBODY_WON: Final = -1
ALL_WON: Final = -2
FIRST_WON: Final = -3
OTHERS_WON: Final = -4
PAUSED: Final = 1 << 32
"""The `MOVER` of a pause, which is a position that the solver has added, and at which nobody decides anything."""

# An edge is two words: a position's address above two flags, and the chance of going there. The edges of a position
# come choice by choice, after a word that holds the address past the last of them.
LAST_OF_CHOICE: Final = 1
FOLLOWED: Final = 2
FLAG_BITS: Final = 2


def worth_of(result: int, is_team: bool) -> int:
    """What an ending is worth. Endless play is worth as much as `NOBODY_WON`."""
    if is_team:
        return ONE if result == ALL_WON else 0
    return ONE if result == FIRST_WON else 0 if result == OTHERS_WON else HALF
