"""Notices the phases, actions, rules, cards and invariants that play reaches."""

from typing import TypeAlias

from attrs import define

from ...model import Card, Cell, Event, Move, Routine, Rule, RuleEntry, State, Thing, Value, Watcher, Zone
from ...secrets import viewers

Coverable: TypeAlias = Routine | Card


@define(eq=False)
class Coverage(Watcher):
    """Watches games, and moves each part from `missing` to `reached` when it is reached.

    A card is reached when it is chosen, is passed to a phase or an action, fires a rule, or comes into a player's
    sight.
    """

    missing: set[Coverable]
    reached: list[Coverable]
    wants_cards: bool
    """Whether any card may be missing."""
    wants_routines: bool
    """Whether any phase, action or rule may be missing."""
    invariants: list[Routine]
    """Those that may be missing. They are few, so a list is quicker to search than the set."""

    def entered(self, state: State, routine: Routine) -> None:
        if self.wants_routines:
            self._reach(routine)
        if self.wants_cards:
            if isinstance(routine, Event):
                for slot in range(routine.first, routine.past):
                    self._use(state.values[slot])
            elif isinstance(state.stack, RuleEntry):
                self._use(state.stack.live.owner)

    def chose(self, state: State, move: Move) -> None:
        if self.wants_cards:
            self._use(move.live.owner)
            for value in move.values:
                self._use(value)

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Value, new: Value) -> None:
        if self.wants_routines:
            self._reach(rule)

    def forbade(self, state: State, rule: Rule) -> None:
        if self.wants_routines:
            self._reach(rule)

    def checked(self, state: State, invariant: Routine) -> None:
        if invariant in self.invariants:
            self._reach(invariant)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        if self.wants_cards and target is not None and is_unused(thing, self.missing) and viewers(state, thing):
            self._use(thing)

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        self._use(thing)

    def picked(self, state: State, value: Value, secret: bool) -> None:
        self._use(value)

    def _use(self, value: Value) -> None:
        if self.wants_cards and isinstance(value, Thing) and value.card is not None:
            self._reach(value.card)

    def _reach(self, part: Coverable) -> None:
        if part in self.missing:
            self.reached.append(part)
            self.missing.discard(part)


def is_unused(value: Value, missing: set[Coverable]) -> bool:
    """Whether a value is a copy of a card that no game has reached."""
    return isinstance(value, Thing) and value.card is not None and value.card in missing
