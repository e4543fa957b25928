"""Reads of names and fields, and the hints for those that do not exist."""

from typing import cast

from ...grammar import nodes
from ...grammar.source import Span
from .. import ir
from ..runtime.values import BLANK
from .context import a
from .lookup import THING_FIELDS, field_of, fields_of, lookup, qualifier
from .narrowing import as_entry
from .references import BuiltInValue
from .resolving import cell_type
from .scope import Scope
from .syntax import name_bound_by

_PYTHON_NAMES = {"True": "true", "False": "false", "None": "none", "null": "none", "yes": "true", "no": "false"}


def check_name(scope: Scope, node: nodes.Name) -> ir.Expression:
    value = lookup(scope, node.text)
    if value is None and isinstance(enum := scope.program.types.get(node.text), ir.Enum):
        words = tuple(enum.words.values())
        value = ir.Constant(enum.name, words, span=enum.span, description=enum.description, type=ir.ListOf(enum))
    if value is None:
        return ir.Invalid(node.span, _report_unknown_name(scope, node))
    return _read(scope, node.span, value, use(scope, node, value), None)


def use(scope: Scope, name: nodes.Name, value: ir.Value) -> ir.Type:
    """Records that the code depends on a value, and gives the value's type."""
    context = scope.context
    context.refer(name, value)
    if isinstance(value, ir.Member):
        value = value.root
        if not isinstance(value, ir.Zone):
            context.used.add(value)
            scope.depend(value)
    elif isinstance(value, ir.PhaseValue) and isinstance(scope.event, ir.Action):
        scope.event.needs_phase = True
    return context.type_of(value)


def implied_self(scope: Scope, span: Span) -> ir.This:
    assert scope.kind is not None
    return ir.This(span, scope.kind, implied=True)


def _read(scope: Scope, span: Span, value: ir.Value, found: ir.Type, owner: ir.Expression | None) -> ir.Expression:
    if owner is None and isinstance(value, ir.Member) and value.kind is not None:
        owner = implied_self(scope, span)
    match value:
        case ir.Local() | ir.Parameter():
            return ir.ReadLocal(span, found, value)
        case ir.Field():
            return ir.ReadField(span, found, value.root, owner)
        case ir.Define():
            return ir.CallDefine(span, found, value.root, owner)
        case ir.Zone():
            return ir.ReadZone(span, found, value, owner)
        case ir.EventValue():
            return ir.ReadResult(span, found, owner, value) if owner else ir.ReadEventValue(span, found, value)
        case ir.PhaseValue(among=(only,)):
            return ir.ReadEventValue(span, found, only)
        case ir.PhaseValue():
            return ir.ReadPhaseValue(span, found, value)
        case ir.Option():
            return ir.ReadOption(span, found, value)
        case ir.Constant():
            return ir.ReadAmount(span, found, owner, value) if owner else ir.Literal(span, found, value.value)
    assert isinstance(value, BuiltInValue)
    if owner is None and value.name not in THING_FIELDS:
        if value.name == "blank":
            return ir.Literal(span, found, BLANK)
        return ir.ReadGame(span, found, cast(ir.GameValueName, value.name))
    if value.name == "occupant" and found != cell_type(scope.program).item:
        scope.context.narrowing_units.add(scope.unit)  # any cell fits any other, whatever its grid holds
    return ir.ReadProperty(span, found, owner or implied_self(scope, span), cast(ir.PropertyName, value.name))


def check_qualified(scope: Scope, node: nodes.Field) -> ir.Expression | None:
    """Checks `event.value` or `Enum.value`. It gives `None` for any other field."""
    context, owner, name = scope.context, qualifier(scope, node), node.name
    if owner is None or not isinstance(node.owner, nodes.Name):
        return None
    if isinstance(owner, ir.Enum):
        context.refer(node.owner, owner)
        if name.text not in owner.words:
            return ir.Invalid(node.span, context.unknown(name, f"{owner} has no '{name.text}'", owner.words))
        context.mention(name, context.program.values[name.text])
        return ir.Literal(node.span, owner, owner.words[name.text])
    context.mention(node.owner, owner)
    if not (context.read_only or (scope.event is owner and scope.body.sort != "board")):
        owner.read_by_name = True
    value = field_of(scope, ir.ResultOf(owner), name.text)
    if isinstance(value, ir.EventValue):
        return ir.ReadEventValue(node.span, use(scope, name, value), value, qualified=True)
    return ir.Invalid(node.span, _report_unknown_field(scope, node, ir.ResultOf(owner)))


def check_field(scope: Scope, node: nodes.Field, owner: ir.Expression) -> ir.Expression:
    name, owner_type = node.name.text, owner.type
    if owner_type is ir.UNKNOWN or owner_type is ir.NOTHING:
        return ir.Invalid(node.span, ir.UNKNOWN)
    value = field_of(scope, owner_type, name)
    if value is None:
        owner = as_entry(scope, node.owner, owner)
        value = field_of(scope, owner.type, name)
    if value is None:
        return ir.Invalid(node.span, _report_unknown_field(scope, node, owner_type))
    return _read(scope, node.span, value, use(scope, node.name, value), owner)


def _report_unknown_name(scope: Scope, node: nodes.Name) -> ir.Type:
    context, name = scope.context, node.text
    if name in _PYTHON_NAMES:
        return context.error(node, f"nothing is called '{name}'", f"Write '{_PYTHON_NAMES[name]}'.")
    if function := scope.program.functions.get(name) or (scope.kind and scope.kind.function(name)):
        needs = ", ".join(parameter.name for parameter in function.parameters)
        return context.error(node, f"'{name}' needs its arguments", f"Write '{name}({needs})'.")
    own = fields_of(scope, scope.kind) if scope.kind else {}
    hint = _where_declared(scope, name)
    known = {} if hint else {**context.built_in_values, **scope.program.values, **own, **scope.names}
    return context.unknown(node, f"nothing is called '{name}' here", known, hint, is_expression=True)


def _where_declared(scope: Scope, name: str) -> str:
    """A hint for a name that exists, but is not in view."""
    program = scope.program
    phases = [event for event in program.events.values() if isinstance(event, ir.Phase)]
    if name in program.events:
        return f"'{name}' is a phase or action: run it with 'do {name}'."
    if name in program.types:
        return f"'{name}' is a kind, not one thing. Test for it with 'is {name}'."
    if home := _phase_with_local(scope, name):
        sees = f"only the parameters and tracks of '{home.name}' are seen from its actions and rules"
        return f"'{name}' is local, and {sees}. Keep it in a 'track', or hand it to a phase, as in 'do turn({name})'."
    if isinstance(scope.unit, ir.Action) and not scope.unit.phases:
        for phase in phases:
            if any(value.name == name for value in phase.values):
                return f"'{name}' belongs to '{phase.name}'. Add 'during {phase.name}' to the action's first line."
    for value in scope.names.values():
        if isinstance(value.type, ir.Kind) and value.type.member(name):
            return f"Did you mean '{value.name}.{name}'?"
    for phase in phases:
        if any(value.name == name for value in phase.tracks):
            return f"Did you mean '{phase.name}.{name}'?"
    for kind in program.thing.family():
        if name in kind.members and not kind.is_entry:
            return f"Each {kind} has its own '{name}': say which one's, as in 'x.{name}'."
    return ""


def _phase_with_local(scope: Scope, name: str) -> ir.Phase | None:
    """A phase whose values this action or rule sees, and whose body has a local of this name."""
    for phase in scope.phases:
        if phase is not scope.unit and nodes.Name(name) in map(name_bound_by, nodes.walk(phase.node)):
            return phase
    return None


def _report_unknown_field(scope: Scope, node: nodes.Field, owner: ir.Type) -> ir.Type:
    context, name, written = scope.context, node.name.text, node.owner.span.text
    message = f"{a(owner)} has no '{name}'"
    if owner is ir.NONE:
        hint = "Write its type where it is declared, or give it a zone that can hold it."
        return context.error(node.name, f"'{written}' is always none, so it has no '{name}'", hint)
    if isinstance(owner, ir.ListOf | ir.ZoneOf):
        hint = f"Write 'count({written})'." if name in ("count", "length", "size", "len") else ""
        return context.error(node.name, message, hint or f"Try 'x.{name} for x in {written}'.")
    if isinstance(owner, ir.Kind) and owner.function(name):
        return context.error(node.name, f"'{name}' needs its arguments", f"Write '{written}.{name}(…)'.")
    if isinstance(owner, ir.Kind) and (hint := _who_has(owner, name, written)):
        return context.error(node.name, message, hint)
    return context.unknown(node.name, message, fields_of(scope, owner))


def _who_has(owner: ir.Kind, name: str, written: str) -> str:
    """A hint for a field that only narrower kinds have."""
    having = [kind for kind in owner.family() if name in kind.members and not (kind.parent or kind).member(name)]
    kinds = [kind for kind in having if not kind.is_entry]
    if len(kinds) > 1:
        both = f"{kinds[0]} and {kinds[1]} each have their own"
        return f"{both}: test '{written} is {kinds[0]}' first, or declare it in a kind that both extend."
    if kinds:
        return f"Only {a(kinds[0])} has it: test '{written} is {kinds[0]}' first."
    if having:
        return f"""The card "{having[0].name}" has its own: test '{written}.name is "{having[0].name}"' first."""
    return ""
