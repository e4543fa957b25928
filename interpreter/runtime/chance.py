"""Every draw, roll and pick is one step with equally likely outcomes.

The game's luck is one 64-bit number, stepped by Knuth's MMIX generator and read from the top, so that copying a game
copies its coming dice for nothing. Bots never touch it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from . import limits
from .errors import Fault, charge
from .script import scripted
from .secrets import mix
from .state import State
from .things import Thing, Zone
from .values import Die, Roll, combine

MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407
MASK = 2**64 - 1
_COPIED = 200


class Chance(NamedTuple):
    sort: str
    """`roll`, `draw` or `pick`."""
    source: Die | Zone | None
    outcomes: Sequence[Any]
    secret: bool = False


class Stretch(Sequence[Any]):
    """Some of a long zone's list, not copied, so it holds only while an oracle is being asked."""

    def __init__(self, things: list[Thing], start: int, count: int) -> None:
        self._things, self._places = things, range(start, start + count)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        return self._things[self._places[index]]


class Drawn(Sequence[Any]):
    """What is kept of a `Stretch`: its length, and the one thing that came of it."""

    def __init__(self, outcomes: Stretch, index: int) -> None:
        self._count, self._known = len(outcomes), {index: outcomes[index]}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._known[index]


def drawing(zone: Zone, things: list[Thing], start: int, count: int) -> Chance:
    return Chance("draw", zone, things[start : start + count] if count <= _COPIED else Stretch(things, start, count))


def scramble(seed: int) -> int:
    """SplitMix64's mixing: seeds that are close give luck that is not."""
    seed = (seed + 0x9E3779B97F4A7C15) & MASK
    seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 & MASK
    seed = (seed ^ seed >> 27) * 0x94D049BB133111EB & MASK
    return seed ^ seed >> 31


def advance_luck(state: State, count: int) -> int:
    state.luck = luck = (state.luck * MULTIPLIER + INCREMENT) & MASK
    return luck * count >> 64


def overrule(state: State, chance: Chance, index: int) -> int:
    """What a scenario or an oracle makes of it. Luck has moved on either way, so later dice are the same."""
    if state.script is not None:
        index = scripted(state, chance.sort, chance.outcomes, index)
    if state.oracle is not None:
        index = state.oracle(state, chance, index)
    return index


def roll(state: State, dice: Die | Sequence[Die], count: int, secret: bool) -> Roll:
    rolled = (dice,) if isinstance(dice, Die) else dice
    if count * len(rolled) > limits.DICE:
        raise Fault(f"this rolls {count * len(rolled):,} dice, past the limit of {limits.DICE:,}")
    rolled = tuple(rolled) * max(0, count)
    charge(state, len(rolled))
    faces = []
    for die in rolled:
        index = advance_luck(state, len(die.faces))
        if state.oracle is not None or state.script is not None:
            index = overrule(state, Chance("roll", die, die.faces, secret), index)
        faces.append(die.faces[index])
    result = combine(tuple(faces))
    if state.watcher is not None:
        state.watcher.rolled(state, rolled, result, secret)
    return result


def pick(state: State, items: Sequence[Any], secret: bool) -> Any:
    if not items:
        return None
    index = advance_luck(state, len(items))
    if state.oracle is not None or state.script is not None:
        index = overrule(state, Chance("pick", None, items, secret), index)
    picked = items[index]
    if isinstance(picked, Thing):
        charge(state, len(items) >> 2)
        mix(state, [item for item in items if item is not None])
    if state.watcher is not None:
        state.watcher.picked(state, picked, secret)
    return picked
