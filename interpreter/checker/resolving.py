"""Resolves the names of types, abilities and events, which mean the same in every scope."""

import re

from ...grammar import nodes
from ...grammar.printing.expressions import print_expression
from .. import ir
from .context import Context, Located, a

_SIMPLE = {str(simple): simple for simple in (ir.NUMBER, ir.TEXT, ir.FLAG, ir.SYMBOL, ir.DIE, ir.ROLL)}
_PYTHON_TYPES = {"int": "number", "str": "text", "string": "text", "bool": "flag", "boolean": "flag"}


def resolve_type(context: Context, written: nodes.TypeName) -> ir.Type:
    name, program = written.name, context.program
    if name.text in program.types and written.of is None:
        context.refer(name, program.types[name.text])
        return program.types[name.text]
    if name.text == "table" or written.to is not None:
        return _table_type(context, written)
    if name.text in ("list", "zone"):
        if written.of is None:
            return context.error(written, f"a {name.text} of what?", f"Write '{name.text} of' and a type.")
        item = resolve_type(context, written.of)
        if name.text == "list" or item is ir.UNKNOWN:
            return ir.ListOf(item)
        if isinstance(item, ir.Kind):
            return ir.ZoneOf(item)
        return context.error(written.of, "a zone holds a kind of thing")
    if written.of is not None:
        return context.error(written, f"'{name.text}' takes no 'of'", "Only 'list', 'table' and 'zone' do.")
    if name.text in _SIMPLE:
        return _SIMPLE[name.text]
    if name.text in _PYTHON_TYPES:
        return context.error(name, f"there is no type '{name.text}'", f"Write '{_PYTHON_TYPES[name.text]}'.")
    others: dict[str, ir.Type] = {"Cell": cell_type(program), "Thing": program.thing}
    known = [*program.types, *_SIMPLE, *others]
    return others.get(name.text) or context.unknown(name, f"there is no type '{name.text}'", known)


def _table_type(context: Context, written: nodes.TypeName) -> ir.Type:
    if written.name.text != "table" or written.of is None or written.to is None:
        return context.error(written, "a table has keys and values", "Write 'table of Box to number' or the like.")
    key, value = resolve_type(context, written.of), resolve_type(context, written.to)
    return table_type(context, key, written.of, value, written.to)


def table_type(context: Context, key: ir.Type, of_key: Located, value: ir.Type, of_value: Located) -> ir.Type:
    """Keys are kept in order. Cards and pieces have no order that would not tell a hidden one from its copies."""
    if ir.UNKNOWN in (key, value):
        return ir.UNKNOWN
    if not (key in (ir.NUMBER, ir.TEXT, ir.SYMBOL, ir.NOTHING, context.program.player) or isinstance(key, ir.Enum)):
        hint = "A key is a number, a text, an enum value, a symbol or a player."
        hint += f" Give {a(key)} a 'track', or use its name." if isinstance(key, ir.Kind) else ""
        return context.error(of_key, f"{a(key)} cannot be a table's key", hint)
    if isinstance(ir.innermost(value), ir.ZoneOf | ir.ResultOf):
        return context.error(of_value, f"a table cannot hold {a(value)}", "It can hold a list of the zone's things.")
    return ir.TableOf(key, value)


def resolve_kind(context: Context, name: nodes.Name) -> ir.Kind | None:
    found = resolve_type(context, nodes.TypeName(name, span=name.span))
    if isinstance(found, ir.Kind):
        return found
    if found is not ir.UNKNOWN:
        context.error(name, f"'{name.text}' is not a kind of thing", "Declare one with 'card' or 'piece'.")
    return None


def cell_type(program: ir.Program, standing: ir.Kind | None = None) -> ir.CellOf:
    """A cell of any grid, or of one that can hold this kind."""
    found: ir.Type = ir.NONE
    for zone in program.zones:
        if zone.node.sort == "grid" and zone.holds and (standing is None or zone.holds.overlaps(standing)):
            found = ir.join(found, zone.holds) or found
    return ir.CellOf(found)


def place_type(program: ir.Program, known: ir.Type) -> ir.Type | None:
    """What the board of such a cell or thing is made of, or `None` if it is neither a cell nor on a map."""
    if not isinstance(known, ir.Kind):
        return known if isinstance(known, ir.CellOf) else None
    found: ir.Type | None = None
    for zone in program.zones:
        if zone.node.shape == "map" and zone.holds and zone.holds.overlaps(known):
            found = ir.join(found or zone.holds, zone.holds)
    return found


def holder_type(program: ir.Program, kind: ir.Kind) -> ir.Type:
    """What can own a zone that holds this kind."""
    found: ir.Type = ir.NONE
    for zone in program.zones:
        if zone.kind and zone.holds and zone.holds.overlaps(kind):
            found = ir.join(found, zone.kind) or found
    return found


def resolve_ability(context: Context, name: nodes.Name) -> ir.Ability | None:
    ability = context.program.abilities.get(name.text)
    if ability is None:
        context.unknown(name, f"there is no ability '{name.text}'", context.program.abilities)
    else:
        context.refer(name, ability)
    return ability


def resolve_event(context: Context, name: nodes.Name, owner: ir.Kind | ir.Ability | None = None) -> ir.Event | None:
    """The owner's own actions come first, then the game's events, then the actions of other owners."""
    program = context.program
    owned = context.owned_actions.get(name.text, [])
    found: list[ir.Event] = [action for action in owned if _belongs_to(action, owner)]
    found = found or ([program.events[name.text]] if name.text in program.events else [*owned])
    if len(found) == 1:
        context.refer(name, found[0])
        return found[0]
    if found:
        places = [(event.span, "one is") for event in found]
        context.error(name, f"several actions are called '{name.text}'", "Give each its own name.", *places)
    else:
        is_define = name.text in program.functions or isinstance(program.values.get(name.text), ir.Define)
        hint = f"'{name.text}' is a define: use it in an expression." if is_define else ""
        known = [*program.events, *context.owned_actions]
        if unnamed := _unnamed_action(program, name.text):
            assert unnamed.node.label is not None
            hint = f"An action needs a name for this. Write 'action {name.text} {print_expression(unnamed.node.label)}'"
            hint, known = f"{hint} at {unnamed.span.source.name}:{unnamed.span.line}.", []
        context.unknown(name, f"there is no phase or action '{name.text}'", known, hint)
    return None


def _unnamed_action(program: ir.Program, word: str) -> ir.Action | None:
    """An action without a name whose label has this word, so that an author may take the word for its name."""
    for action in program.events.values():
        if isinstance(action, ir.Action) and action.node.name is None and action.node.label is not None:
            written = " ".join(part for part in action.node.label.parts if isinstance(part, str))
            if "_".join(["", *re.findall(r"[^\W_]+", written.casefold()), ""]).count(f"_{word.casefold()}_"):
                return action
    return None


def _belongs_to(action: ir.Action, owner: ir.Kind | ir.Ability | None) -> bool:
    if action.ability is not None:
        return action.ability is owner
    return isinstance(owner, ir.Kind) and action.kind is not None and owner.is_a(action.kind)


def resolve_phase(context: Context, name: nodes.Name) -> ir.Phase | None:
    event = resolve_event(context, name)
    if isinstance(event, ir.Action):
        context.error(name, f"'{name.text}' is an action, and a phase is needed here")
    return event if isinstance(event, ir.Phase) else None
