"""Writes settings as the lines of a variant that does the same."""

from collections.abc import Iterable, Sequence

from ...grammar import nodes
from ...grammar.printer import print_expression
from ..runtime.values import EnumValue
from .card_numbers import Cards, TableNumber
from .game import Rules
from .reprinting import table_on


def variant_lines(rules: Rules, names: Iterable[str] | None = None) -> list[str]:
    """Lines that give these options and numbers the values that they have in `rules`. By default, all that were set."""
    wanted = rules.given if names is None else names
    lines: list[str] = []
    rows: dict[Cards, dict[str, str]] = {}
    numbers = rules.engine.card_numbers
    for name in dict.fromkeys(map(rules.setting_name, wanted)):
        if name in rules.compiled.options:
            value = option_literal(rules.options[name], rules.compiled.options[name].sort)
            lines.append(f"set {name} to {print_expression(value)}")
            continue
        number = numbers.find(name)
        for row in numbers.rows(number.among):
            word, text = _field_setting(rules, row, number.word)
            rows.setdefault(row, {})[word] = text
    has_maps = any(zone.node.shape == "map" for zone in rules.engine.program.zones)
    for row, settings in rows.items():
        # A card that is made for a map's place is found only through its deck.
        may_be_late = has_maps and isinstance(row.cards[0].node, nodes.Entry)
        deck = f" in {row.deck.name}" if may_be_late or numbers.spelling(row) != row.label else ""
        given = ", ".join(f"{word} = {text}" for word, text in settings.items())
        lines.append(f"extend card {print_expression(nodes.Text((row.label,)))}{deck} with {given}")
    return lines


def _field_setting(rules: Rules, row: Cards, word: str) -> tuple[str, str]:
    """The two sides of a `with`. A table is written whole."""
    numbers, (card,) = rules.engine.card_numbers, row.cards
    place = numbers.numbers_on(card)[word]
    if not isinstance(place, TableNumber):
        value = rules.setting(f"{numbers.name_of(card)}.{word}")
        return word, "none" if value is None else str(value)
    state, thing = rules.sample_of(card)
    table = table_on(state, rules.engine.layout, thing, place.field)
    pairs = (f"{key.name}: {value}" for key, value in table.items() if isinstance(key, EnumValue))
    return place.field.name, f"[{', '.join(pairs)}]"


def option_literal(value: int | str | Sequence[str] | None, sort: str) -> nodes.Expression:
    """An option's value as a rulebook would write it."""
    match value:
        case None:
            return nodes.Nothing()
        case bool():
            return nodes.Flag(value)
        case int():
            return nodes.Number(value) if value >= 0 else nodes.Unary("-", nodes.Number(-value))
        case str():
            return nodes.Name(value) if sort == "enum" else nodes.Text((value,) if value else ())
    return nodes.ListOf(tuple(option_literal(item, "row") for item in value))
