"""Applies the settings of cards' numbers, and reads those numbers back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ...grammar.diagnostics import Diagnostic
from .. import ir
from ..checker.ability_numbers import AbilityNumber
from ..ir.lowering.layout import Layout
from ..runtime.fields import field_value
from ..runtime.model import Card, Setting, State, Thing, Value
from ..runtime.piles import copies_at
from ..runtime.setup import Reprint, Reprints
from ..runtime.tables import key_of, value_of
from .card_numbers import CardNumbers, Place, TableNumber
from .settings import names_a_number

Changes = dict[ir.Card, dict[Place, int]]
"""The numbers that settings give to each card."""


def changes_in(numbers: CardNumbers, options: Mapping[str, Setting]) -> Changes:
    """A setting for one row holds over one for all the rows of its name."""
    settings = [(numbers.find(name), value) for name, value in options.items() if names_a_number(name)]
    changes: Changes = defaultdict(dict)
    for number, value in sorted(settings, key=lambda setting: len(setting[0].places) == 1):
        assert isinstance(value, int)
        for card, place in number.places.items():
            changes[card][place] = value
    return dict(changes)


def copies_in(changes: Changes) -> dict[ir.Card, int]:
    return {card: numbers[None] for card, numbers in changes.items() if None in numbers}


def reprints(layout: Layout, changes: Changes) -> Reprints:
    """The changes in the runtime's terms."""
    found: dict[Card | None, Reprint] = {}
    for card, numbers in changes.items():
        reprint = found[layout.cards[card]] = Reprint()
        for place, value in numbers.items():
            match place:
                case None:
                    reprint.copies = value
                case AbilityNumber():
                    reprint.arguments[place] = value
                case TableNumber(field, key):
                    reprint.tables.setdefault(layout.fields[field], {})[key] = value
                case ir.Field():
                    reprint.fields[layout.fields[place]] = value
    return found


def copies_of(state: State, card: Card) -> list[Thing]:
    return [thing for things in state.contents for thing in things if thing.card is card]


def count_copies(state: State, card: Card) -> int:
    """For a player's deck, this is the number that each player has."""
    things = copies_of(state, card)
    return sum(copies_at(state, each) for each in things if state.where[each.index] is state.where[things[0].index])


def table_on(state: State, layout: Layout, thing: Thing, field: ir.Field) -> dict[Value, Value]:
    table = field_value(state, thing, layout.fields[field])
    return {key_of(pair): value_of(pair) for pair in table} if isinstance(table, tuple) else {}


def number_on(state: State, layout: Layout, thing: Thing, place: ir.Field | TableNumber | AbilityNumber) -> Value:
    if isinstance(place, AbilityNumber):
        return thing.grants[place.ability].arguments[place.argument]
    if isinstance(place, TableNumber):
        return table_on(state, layout, thing, place.field).get(place.key)
    return field_value(state, thing, layout.fields[place])


def stale_descriptions(program: ir.Program, numbers: CardNumbers, changes: Changes) -> Iterator[Diagnostic]:
    """A description is plain text, so it may go on quoting a number that has been changed."""
    for card, changed in changes.items():
        quoted = set(re.findall(r"\d+", card.description))
        written = {word: (place, _written(program, card, place)) for word, place in numbers.numbers_on(card).items()}
        kept = {old for place, old in written.values() if changed.get(place, old) == old}
        for word, (_, old) in written.items():
            if old is not None and old not in kept and str(abs(old)) in quoted:
                message = f"the description of '{card.name}' still says {abs(old)}, although '{word}' has been changed"
                yield Diagnostic(card.span, message, "Play follows the setting.", "warning")


def _written(program: ir.Program, card: ir.Card, place: Place) -> int | None:
    """The number, if the card's own row or entry has it in figures."""
    code = program.card_code[card]
    if isinstance(place, AbilityNumber):
        given: object = code.abilities[place.ability][1][place.argument]
    else:
        given = place and code.fields.get(place.field if isinstance(place, TableNumber) else place)
    value = given.value if isinstance(given, ir.Printed | ir.Literal) else None
    if isinstance(place, TableNumber) and isinstance(value, tuple):
        value = next((pair[2] for pair in value if isinstance(pair, tuple) and pair[1] == place.key), None)
    return value if isinstance(value, int) else None
