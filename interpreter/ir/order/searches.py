"""Says whether it can matter which of two things with one name `named` finds."""

from collections.abc import Mapping

from ... import ir
from .demands import Demands, ReadSort, Search


def sort_of_search(program: ir.Program, search: Search, copies: Mapping[ir.Card, int]) -> ReadSort | None:
    """It gives "list" if they are printed differently, "search" if only play could make them differ, else `None`."""
    kind, name = search
    cards = [
        card for zone in program.zones for card in zone.cards if name in (None, card.name) and card.kind.is_a(kind)
    ]
    if len({card.name for card in cards}) < len(cards):
        return "list"
    copied = {card.kind for card in cards if copies.get(card, card.copies) > 1}
    may_change = any(
        member.changes or isinstance(member, ir.Zone) for each in copied for member in each.all_members().values()
    )
    return "search" if may_change or any(each.created for each in kind.family()) else None


def searches_changed_by(program: ir.Program, demands: Demands, copies: Mapping[ir.Card, int]) -> frozenset[Search]:
    """The searches that would be compiled differently if these copies were printed."""
    crossing = [card for card, count in copies.items() if (count > 1) != (card.copies > 1)]
    return frozenset(
        (kind, name)
        for kind, name in demands.searches
        if any(name in (None, card.name) and card.kind.is_a(kind) for card in crossing)
        and sort_of_search(program, (kind, name), copies) != sort_of_search(program, (kind, name), {})
    )
