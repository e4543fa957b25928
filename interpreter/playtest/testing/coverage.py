"""Lists the phases, actions, rules, cards and invariants that a search can reach."""

from typing import NamedTuple

from ...game.rules import Rules
from ...runtime.bulk.testing.coverage import Coverable, Coverage
from ...runtime.model import Card, Rule, State

SORTS = ("phase", "action", "rule", "card", "invariant")


class Part(NamedTuple):
    sort: str
    name: str
    place: str


def coverables(rules: Rules) -> list[Coverable]:
    """Every routine and card that can be covered. Its index in this list identifies it between processes."""
    compiled, layout = rules.compiled, rules.engine.layout
    printed = (card for zone in rules.engine.program.zones for card in zone.cards)
    cards = [layout.cards[card] for card in printed if rules.changes.get(card, {}).get(None, card.copies)]
    found: list[Coverable] = [*compiled.events.values(), *compiled.rules.values(), *cards]
    return list(dict.fromkeys([*found, *compiled.invariants.values()]))


def parts_of(rules: Rules) -> dict[Coverable, Part]:
    def sort_of(each: Coverable) -> str:
        return "card" if isinstance(each, Card) else "rule" if isinstance(each, Rule) else each.sort

    return {
        each: Part(sort_of(each), each.name, f"{each.span.source.name}:{each.span.line}") for each in coverables(rules)
    }


def without_copies(parts: list[Coverable], start: State) -> frozenset[int]:
    """The indexes of the cards whose copies come to 0 in a game that starts like this."""
    worked_out = {number: part for number, part in enumerate(parts) if isinstance(part, Card) and part.count}
    present = {thing.card for things in start.contents for thing in things} if worked_out else set()
    return frozenset(number for number, card in worked_out.items() if card not in present)


def fresh_coverage(rules: Rules) -> Coverage:
    """A watcher to which everything is still missing."""
    return Coverage(set(coverables(rules)), [], True, True, list(rules.compiled.invariants.values()))
