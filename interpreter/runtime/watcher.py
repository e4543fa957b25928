"""How narration, traces, coverage and the debugger hear what happens. A game that nobody watches pays nothing."""

from collections.abc import Sequence
from typing import Any

from .routines import Move, Routine, Rule
from .state import State
from .things import Cell, Thing, Zone
from .values import Die, Roll


class Watcher:
    """Each method is called just after what it names, and must leave the state as it is.

    `errors.current_span()` gives the rulebook's line at that moment, and `state.running()` what led there.
    """

    def chose(self, state: State, move: Move) -> None:
        """Called before the move is made."""

    def paused(self, state: State) -> None:
        """Play has reached a decision or the end."""

    def entered(self, state: State, routine: Routine) -> None:
        """A phase or action began, with its values set, or a rule fired."""

    def left(self, state: State, routine: Routine) -> None:
        """It ended or was abandoned; it is still on the stack."""

    def turn_began(self, state: State, player: Thing) -> None: ...

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Any) -> None:
        """A value of a thing, of an event or of the game was set. `state.values[slot]` is the new one."""

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Any, new: Any) -> None: ...

    def forbade(self, state: State, rule: Rule) -> None: ...

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        """A created thing has no source, and a destroyed one no target."""

    def shuffled(self, state: State, zone: Zone) -> None: ...

    def revealed(self, state: State, thing: Thing, viewers: int) -> None: ...

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, secret: bool) -> None: ...

    def picked(self, state: State, value: Any, secret: bool) -> None: ...

    def said(self, state: State, text: str) -> None:
        """The text may hold secrets: pass it through `texts.as_seen`."""

    def checked(self, state: State, invariant: Routine) -> None:
        """One of its `expect` lines is about to be tested."""
