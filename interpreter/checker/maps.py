"""A map's places, and the links that its rows and `link` lines give."""

from collections.abc import Iterator
from typing import NamedTuple

from ...grammar import nodes
from ...grammar.spreadsheets import LINKS, linked_names
from .. import ir
from .context import Context


class _End(NamedTuple):
    name: str
    written: nodes.Node


def check_links(context: Context, zone: ir.Zone) -> None:
    """Gives a map its `links`, each of which goes both ways."""
    if zone.node.shape != "map":
        for part in (part for part in zone.node.contents if isinstance(part, nodes.Link)):
            context.error(part, f"'{zone.name}' is a deck, and only a map has links", "Write 'map' in place of 'deck'.")
        return
    if zone.holds and isinstance(field := zone.holds.member(LINKS), ir.Field):
        hint = "Remove this line. 'neighbours(place)' gives the places that one is linked to."
        context.error(field.span, f"'{LINKS}' is a column of the map '{zone.name}', and cannot be a field", hint)
        return
    numbers = _numbered(context, zone)
    neighbours: list[set[int]] = [set() for _ in zone.cards]
    for ends in _written_links(zone):
        one, other = (_number(context, zone, numbers, end) for end in ends)
        if one is not None and one == other:
            context.error(ends[1].written, f"'{ends[0].name}' is linked to itself", "A link joins two places.")
        elif one is not None and other is not None:
            neighbours[one].add(other)
            neighbours[other].add(one)
    zone.links = tuple(tuple(sorted(linked)) for linked in neighbours)


def _numbered(context: Context, zone: ir.Zone) -> dict[str, int]:
    """The position of each place, by its name in lower case."""
    numbers: dict[str, int] = {}
    hint = "Links find a place by its name, so give each place a row and a name of its own."
    for number, card in enumerate(zone.cards):
        first = numbers.setdefault(card.name.casefold(), number)
        if card.is_unnamed:
            context.error(card.span, "this place has no name", hint)
        elif first != number:
            related = (zone.cards[first].span, "the first")
            context.error(card.span, f"'{zone.name}' has two places called '{card.name}'", hint, related)
        elif context.program.card_code[card].copies is not None:
            context.error(card.span, f"'{card.name}' is a place on a map, so its copies cannot vary", hint)
        elif card.copies != 1:
            context.error(card.span, f"'{card.name}' is a place on a map, so it cannot have {card.copies} copies", hint)
    return numbers


def _written_links(zone: ir.Zone) -> Iterator[tuple[_End, _End]]:
    for card in zone.cards:
        if cell := card.cells.get(LINKS):
            yield from ((_End(card.name, cell), _End(name, cell)) for name in linked_names(cell.text))
    for part in zone.node.contents:
        if isinstance(part, nodes.Link):
            yield _End(part.one.text, part.one), _End(part.other.text, part.other)


def _number(context: Context, zone: ir.Zone, numbers: dict[str, int], end: _End) -> int | None:
    number = numbers.get(end.name.casefold())
    if number is None and zone.holds and end.name not in context.doubtful:
        hint = context.suggest(end.name, (card.name for card in zone.cards))
        hint = hint or "Give it a row. The names in a cell have commas between them."
        context.error(end.written, f"'{zone.name}' has no place called '{end.name}' to link to", hint)
    return number
