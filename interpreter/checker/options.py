"""Options, whose values are written out in full because they are needed before play."""

from typing import Any

from ...grammar import nodes
from .definitions import Constant, Option, Zone
from .scope import Findings
from .types import FLAG, NUMBER, TEXT, UNKNOWN, Enum, Kind, ListOf, Type, item_of


def check_option(findings: Findings, option: Option) -> Type:
    node = option.node
    written = findings.written_type(node.type) if node.type else None
    kind = written and (item_of(written) or written)
    if node.deck is not None or isinstance(kind, Kind):
        found = _rows(findings, option, kind, isinstance(written, ListOf) or isinstance(node.default, nodes.ListOf))
    else:
        found = written or _type_of_default(findings, node.default)
        if isinstance(found, Enum):
            option.sort, option.values = "enum", dict(found.words)
        elif found in (NUMBER, FLAG, TEXT):
            option.sort = str(found)
        elif found is not UNKNOWN:
            return findings.error(node.type, "an option is a number, a flag, a text, an enum value or rows of a deck")
    if found is UNKNOWN:
        return found
    if node.low is not None:
        option.low, option.high = _number(findings, node.low), _number(findings, node.high)
        if found is not NUMBER:
            findings.error(node.low, "only a number has a range")
    option.default = option_value(findings, option, node.default)
    return found


def _type_of_default(findings: Findings, default: nodes.Expression) -> Type:
    match default:
        case nodes.Number() | nodes.Unary():
            return NUMBER
        case nodes.Flag():
            return FLAG
        case nodes.Text():
            return TEXT
        case nodes.Name() | nodes.Field():
            name = default.name if isinstance(default, nodes.Field) else default
            words = {
                word: value
                for word, value in findings.program.values.items()
                if isinstance(value, Constant) and isinstance(value.type, Enum)
            }
            if name.text in words:
                return findings.type_of(words[name.text])
            return findings.unknown(name, f"there is no enum value '{name.text}'", words)
    hint = "Write a number, a flag, a text or an enum value. For a deck's rows by name, add ', from <deck>'."
    return findings.error(default, "an option's value is written out in full", hint)


def _rows(findings: Findings, option: Option, kind: Type | None, several: bool) -> Type:
    name = option.node.deck
    decks = {zone.name: zone for zone in findings.program.zones if zone.node.sort == "deck" and zone.kind is None}
    chosen: list[Zone] = [
        deck for deck in decks.values() if deck.holds and isinstance(kind, Kind) and deck.holds.is_a(kind)
    ]
    if name is not None:
        if name.text not in decks:
            return findings.unknown(name, f"there is no deck '{name.text}'", decks)
        findings.refer(name, decks[name.text])
        chosen, kind = [decks[name.text]], decks[name.text].holds
    option.sort = "rows" if several else "row"
    for card in (card for deck in chosen for card in deck.cards):
        option.values.setdefault(card.name, card)
    return UNKNOWN if kind is None else ListOf(kind) if several else kind


def option_value(findings: Findings, option: Option, node: nodes.Expression) -> Any:
    """A value for an option as a rulebook writes it, in the form that Python would give it."""
    match option.sort, node:
        case "number", _:
            number = _number(findings, node)
            if option.low is not None and option.high is not None and not option.low <= number <= option.high:
                findings.error(
                    node, f"'{option.name}' goes from {option.low} to {option.high}, so it cannot be {number}"
                )
            return number
        case "flag", nodes.Flag():
            return node.value
        case "text", nodes.Text() if all(isinstance(part, str) for part in node.parts):
            return "".join(map(str, node.parts))
        case ("enum", nodes.Name() as name) | ("enum", nodes.Field(name=name)):
            return _among(findings, option, name)
        case "row" | "rows", nodes.Nothing():
            return None if option.sort == "row" else []
        case "row" | "rows", nodes.Text():
            row = _among(findings, option, _text_as_name(node))
            return row if option.sort == "row" else [row]
        case "rows", nodes.ListOf() if all(isinstance(item, nodes.Text) for item in node.items):
            rows = [_among(findings, option, _text_as_name(item)) for item in node.items]
            if len(set(rows)) < len(rows):
                findings.error(node, "this names a row twice")
            return rows
    wanted = {"enum": f"one of {', '.join(option.values)}", "row": "a row's name", "rows": "a list of rows' names"}
    findings.error(node, f"'{option.name}' needs {wanted.get(option.sort, f'a plain {option.sort}')}")
    return None


def _text_as_name(node: Any) -> nodes.Name:
    return nodes.Name("".join(part for part in node.parts if isinstance(part, str)), span=node.span)


def _among(findings: Findings, option: Option, name: nodes.Name) -> str:
    if name.text not in option.values:
        hint = f"It can be: {', '.join(list(option.values)[:20])}."
        findings.unknown(name, f"'{option.name}' cannot be '{name.text}'", option.values, hint)
    return name.text


def _number(findings: Findings, node: nodes.Expression) -> int:
    match node:
        case nodes.Number():
            return node.value
        case nodes.Unary(operator="-", operand=nodes.Number(value=value)):
            return -value
    findings.error(node, "a plain number is needed here")
    return 1
