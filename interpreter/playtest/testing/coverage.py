"""Tracks which phases, actions, rules, cards and invariants a search has reached."""

from collections.abc import Iterable
from typing import NamedTuple

from ...game.rules import Rules
from ...runtime.model import Card, Cell, Event, Move, Routine, Rule, RuleEntry, State, Thing, Value, Watcher, Zone
from ...runtime.secrets import viewers

SORTS = ("phase", "action", "rule", "card", "invariant")


class Part(NamedTuple):
    sort: str
    name: str
    place: str


def parts_of(rules: Rules) -> dict[Routine | Card, Part]:
    """Every routine and card that can be covered. Its index in this order identifies it between processes."""
    compiled, layout = rules.compiled, rules.engine.layout
    cards = [layout.cards[card] for zone in rules.engine.program.zones for card in zone.cards]
    sorted_parts: list[tuple[str, Routine | Card]] = [
        *((event.sort, event) for event in compiled.events.values()),
        *(("rule", rule) for rule in compiled.rules.values()),
        *(("card", card) for card in cards if card.copies),
        *(("invariant", invariant) for invariant in compiled.invariants.values()),
    ]
    return {each: Part(sort, each.name, f"{each.span.source.name}:{each.span.line}") for sort, each in sorted_parts}


class Coverage(Watcher):
    """Watches games, and removes each part from `missing` when it is reached.

    A card is reached when it is chosen, is passed to a phase or an action, fires a rule, or comes into a player's
    sight.
    """

    def __init__(self, rules: Rules, missing: frozenset[int] | None = None) -> None:
        self.missing: dict[Routine | Card | None, int] = {
            part: number for number, part in enumerate(parts_of(rules)) if missing is None or number in missing
        }
        self._wants_cards = any(type(part) is Card for part in self.missing)

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset(self.missing.values())

    def entered(self, state: State, routine: Routine) -> None:
        if routine in self.missing:
            del self.missing[routine]
        if self._wants_cards:
            if isinstance(routine, Event):
                self._use(state.values[routine.first : routine.past])
            elif isinstance(state.stack, RuleEntry):
                self._use([state.stack.live.owner])

    def chose(self, state: State, move: Move) -> None:
        if self._wants_cards:
            self._use((move.live.owner, *move.values))

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Value, new: Value) -> None:
        self.missing.pop(rule, None)

    def forbade(self, state: State, rule: Rule) -> None:
        self.missing.pop(rule, None)

    def checked(self, state: State, invariant: Routine) -> None:
        self.missing.pop(invariant, None)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        if thing.card in self.missing and target is not None and viewers(state, thing):
            del self.missing[thing.card]

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        self.missing.pop(thing.card, None)

    def picked(self, state: State, value: Value, secret: bool) -> None:
        self._use((value,))

    def _use(self, values: Iterable[Value]) -> None:
        for value in values:
            if isinstance(value, Thing):
                self.missing.pop(value.card, None)
