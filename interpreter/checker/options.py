"""Options, whose values are written out in full because they are needed before play."""

from ...grammar import nodes
from .. import ir
from ..runtime.model import OptionSort
from .context import Context
from .resolving import resolve_type
from .syntax import plain_text

_SORTS: dict[ir.Type, OptionSort] = {ir.NUMBER: "number", ir.FLAG: "flag", ir.TEXT: "text"}


def check_option(context: Context, option: ir.Option) -> ir.Type:
    node = option.node
    written = resolve_type(context, node.type) if node.type else None
    kind = written and (ir.item_of(written) or written)
    if node.deck is not None or isinstance(kind, ir.Kind):
        found = _rows(context, option, kind, isinstance(written, ir.ListOf) or isinstance(node.default, nodes.ListOf))
    else:
        found = written or _type_of_default(context, node.default)
        if isinstance(found, ir.Enum):
            option.sort, option.values = "enum", dict(found.words)
        elif found in _SORTS:
            option.sort = _SORTS[found]
        elif found is not ir.UNKNOWN:
            message = "an option is a number, a flag, a text, an enum value or rows of a deck"
            return context.error(node.type or node, message)
    if found is ir.UNKNOWN:
        return found
    if node.low is not None and node.high is not None:
        option.low, option.high = _number(context, node.low), _number(context, node.high)
        if found is not ir.NUMBER:
            context.error(node.low, "only a number has a range")
    option.default = option_value(context, option, node.default)
    return found


def _type_of_default(context: Context, default: nodes.Expression) -> ir.Type:
    match default:
        case nodes.Number() | nodes.Unary():
            return ir.NUMBER
        case nodes.Flag():
            return ir.FLAG
        case nodes.Text():
            return ir.TEXT
        case nodes.Name() | nodes.Field():
            name = default.name if isinstance(default, nodes.Field) else default
            words = {
                word: value
                for word, value in context.program.values.items()
                if isinstance(value, ir.Constant) and isinstance(value.type, ir.Enum)
            }
            if name.text in words:
                return context.type_of(words[name.text])
            return context.unknown(name, f"there is no enum value '{name.text}'", words)
    hint = "Write a number, a flag, a text or an enum value. For a deck's rows by name, add ', from <deck>'."
    return context.error(default, "an option's value is written out in full", hint)


def _rows(context: Context, option: ir.Option, kind: ir.Type | None, several: bool) -> ir.Type:
    name = option.node.deck
    decks = {zone.name: zone for zone in context.program.zones if zone.node.sort == "deck" and zone.kind is None}
    chosen: list[ir.Zone] = [
        deck for deck in decks.values() if deck.holds and isinstance(kind, ir.Kind) and deck.holds.is_a(kind)
    ]
    if name is not None:
        if name.text not in decks:
            return context.unknown(name, f"there is no deck '{name.text}'", decks)
        context.refer(name, decks[name.text])
        chosen, kind = [decks[name.text]], decks[name.text].holds
    option.sort = "rows" if several else "row"
    for card in (card for deck in chosen for card in deck.cards):
        option.values.setdefault(card.name, card)
    return ir.UNKNOWN if kind is None else ir.ListOf(kind) if several else kind


def option_value(context: Context, option: ir.Option, node: nodes.Expression) -> ir.Setting:
    """A value for an option as a rulebook writes it, in the form that Python would give it."""
    match option.sort, node:
        case "number", _:
            number = _number(context, node)
            if option.low is not None and option.high is not None and not option.low <= number <= option.high:
                context.error(
                    node, f"'{option.name}' goes from {option.low} to {option.high}, so it cannot be {number}"
                )
            return number
        case "flag", nodes.Flag(value=flag):
            return flag
        case "text", _ if (text := plain_text(node)) is not None:
            return text
        case ("enum", nodes.Name() as name) | ("enum", nodes.Field(name=name)):
            return _among(context, option, name)
        case "row" | "rows", nodes.Nothing():
            return None if option.sort == "row" else []
        case "row" | "rows", nodes.Text() as written:
            row = _among(context, option, _text_as_name(written))
            return row if option.sort == "row" else [row]
        case "rows", nodes.ListOf(items=items) if all(isinstance(item, nodes.Text) for item in items):
            rows = [_among(context, option, _text_as_name(item)) for item in items if isinstance(item, nodes.Text)]
            if len(set(rows)) < len(rows):
                context.error(node, "this names a row twice")
            return rows
    wanted = {"enum": f"one of {', '.join(option.values)}", "row": "a row's name", "rows": "a list of rows' names"}
    context.error(node, f"'{option.name}' needs {wanted.get(option.sort, f'a plain {option.sort}')}")
    return None


def _text_as_name(node: nodes.Text) -> nodes.Name:
    return nodes.Name("".join(part for part in node.parts if isinstance(part, str)), span=node.span)


def _among(context: Context, option: ir.Option, name: nodes.Name) -> str:
    if name.text not in option.values:
        hint = f"It can be: {', '.join(list(option.values)[:20])}."
        context.unknown(name, f"'{option.name}' cannot be '{name.text}'", option.values, hint)
    return name.text


def _number(context: Context, node: nodes.Expression) -> int:
    match node:
        case nodes.Number():
            return node.value
        case nodes.Unary(operator="-", operand=nodes.Number(value=value)):
            return -value
    context.error(node, "a plain number is needed here")
    return 1
