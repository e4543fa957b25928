"""Finds the value that a name or a field stands for. Nothing here reports a mistake."""

from ...grammar import nodes
from .. import ir
from .context import Context
from .references import BuiltInValue
from .resolving import cell_type, holder_type
from .scope import Scope

_FACES = BuiltInValue("faces", type=ir.ListOf(ir.ROLL))
_TEXT_FIELDS = {name: BuiltInValue(name, type=ir.TEXT) for name in ("name", "description")}
THING_FIELDS = ("name", "description", "cell", "holder", "seat")


def declare_built_ins(context: Context) -> None:
    """Fills in the built-in names and the fields of a roll, once the symbols are declared."""
    player = context.program.player
    types: dict[str, ir.Type] = {
        "players": ir.ListOf(player),
        "winners": ir.ListOf(player),
        "chooser": player,
        "ended": ir.FLAG,
        "ending": ir.TEXT,
        "blank": ir.ROLL,
    }
    context.built_in_values = {name: BuiltInValue(name, type=found) for name, found in types.items()}
    amounts = {name: ir.Constant(name, word, type=ir.NUMBER) for name, word in context.program.symbols.items()}
    context.roll_fields = {"faces": _FACES, **amounts}


def lookup(scope: Scope, name: str) -> ir.Value | None:
    """A designer's names come before the built-in ones, so that adding a built-in breaks no rulebook."""
    context, kind = scope.context, scope.kind
    return (
        scope.names.get(name)
        or (kind and kind.member(name))
        or context.program.values.get(name)
        or (kind and _thing_field(context.program, kind, name))
        or context.built_in_values.get(name)
    )


def kind_tested(scope: Scope, node: nodes.Expression) -> ir.Kind | None:
    """The kind that the right side of an `is` names."""
    if isinstance(node, nodes.Name) and isinstance(kind := scope.program.types.get(node.text), ir.Kind):
        return None if lookup(scope, node.text) else kind
    return None


def qualifier(scope: Scope, node: nodes.Field) -> ir.Event | ir.Enum | None:
    """The event of `event.value` or the enum of `Enum.value`, unless a value with such a field hides it."""
    if not isinstance(node.owner, nodes.Name):
        return None
    event, enum = scope.program.events.get(node.owner.text), scope.program.types.get(node.owner.text)
    found = event or (enum if isinstance(enum, ir.Enum) else None)
    if found is None or (value := lookup(scope, node.owner.text)) is None:
        return found
    if field_of(scope, scope.context.type_of(value), node.name.text):
        return None
    return event if event and field_of(scope, ir.ResultOf(event), node.name.text) else None


def field_of(scope: Scope, owner: ir.Type, name: str) -> ir.Value | None:
    if isinstance(owner, ir.Kind):
        return owner.member(name) or _thing_field(scope.program, owner, name)
    return fields_of(scope, owner).get(name)


def fields_of(scope: Scope, owner: ir.Type) -> dict[str, ir.Value]:
    """The fields of a type. For a kind they are those worth suggesting, with its functions."""
    if isinstance(owner, ir.Kind):
        built_in = ("name", "description", *(["seat"] if owner is scope.program.player else ["cell", "holder"]))
        found = {name: value for name in built_in if (value := _thing_field(scope.program, owner, name))}
        functions = {name: each for kind in reversed(list(owner.lineage())) for name, each in kind.functions.items()}
        return {**found, **functions, **owner.all_members()}
    if isinstance(owner, ir.ResultOf):
        return {value.name: value for value in owner.event.values}
    if isinstance(owner, ir.CellOf):
        types = {"row": ir.NUMBER, "column": ir.NUMBER, "occupant": owner.item}
        return {name: BuiltInValue(name, type=found) for name, found in types.items()}
    if owner is ir.ROLL:
        return scope.context.roll_fields
    return {"faces": _FACES} if owner is ir.DIE else {}


def _thing_field(program: ir.Program, kind: ir.Kind, name: str) -> BuiltInValue | None:
    match name:
        case "cell":
            return BuiltInValue(name, type=cell_type(program, kind))
        case "holder":
            return BuiltInValue(name, type=holder_type(program, kind))
        case "seat" if kind is program.player:
            return BuiltInValue(name, type=ir.NUMBER)
    return _TEXT_FIELDS.get(name)
