"""Narrowing: after a test such as `x is Mage`, `x` has that kind in the code that the test guards."""

from ...grammar import nodes
from .. import ir
from ..runtime.built_ins import Gives, Takes
from .facts import CallPath, Fact, Facts, Narrowed, Path, unnarrowed
from .lookup import THING_FIELDS, field_of, kind_tested, lookup, qualifier
from .references import BuiltInValue
from .scope import Scope
from .syntax import free_names, plain_text


def path_of(scope: Scope, node: nodes.Expression) -> Path | None:
    """What identifies an expression when it is written again."""
    if isinstance(node, nodes.Name):
        value = lookup(scope, node.text)
        if isinstance(value, BuiltInValue):
            return ("self", value.name) if value.name in THING_FIELDS else (value.name,)
        if isinstance(value, ir.Member) and value.kind is not None:
            return ("self", value.name)
        return (value,) if value else None
    if isinstance(node, nodes.Field):
        if value := _event_value(scope, node):
            return (value,)
        start = path_of(scope, node.owner)
        return start and (*start, node.name.text)
    if isinstance(node, nodes.Call):
        reads = [lookup(scope, name) for name in free_names(node)]
        reads += (_event_value(scope, part) for part in nodes.walk(node) if isinstance(part, nodes.Field))
        return (CallPath(node, frozenset(each for each in reads if each and not isinstance(each, BuiltInValue))),)
    return ("self",) if isinstance(node, nodes.Self) else None


def _event_value(scope: Scope, node: nodes.Field) -> ir.Value | None:
    event = qualifier(scope, node)
    return field_of(scope, ir.ResultOf(event), node.name.text) if isinstance(event, ir.Event) else None


def facts_when(scope: Scope, condition: nodes.Expression | None, holds: bool = True) -> Facts:
    """What is known if a checked condition holds, or if it does not."""
    if isinstance(condition, nodes.Unary) and condition.operator == "not":
        return facts_when(scope, condition.operand, not holds)
    if not isinstance(condition, nodes.Binary):
        return {}
    if condition.operator in ("and", "or"):
        left, right = facts_when(scope, condition.left, holds), facts_when(scope, condition.right, holds)
        if (condition.operator == "and") == holds:
            return left | right
        # Either side may be the reason, so only what both show is known.
        return {path: _either(fact, right[path]) for path, fact in left.items() if path in right}
    if condition.operator == ("is" if holds else "is not"):
        kind, name = kind_tested(scope, condition.right), plain_text(condition.right)
        path = path_of(scope, condition.left) if kind or name else None
        if path and kind:
            return {path: Fact(kind, scope.point)}
        if path and name and path[-1] == "name":
            return name_fact(scope, path[:-1], name)
    return {}


def _either(one: Fact, other: Fact) -> Fact:
    kind = next(kind for kind in one.kind.lineage() if other.kind.is_a(kind))
    return Fact(kind, one.tested_at, one.reliable and other.reliable)


def name_fact(scope: Scope, thing: Path, name: str) -> Facts:
    """A name proves no kind, since any thing can be created with it."""
    return {(*thing, "name", name): Fact(scope.program.thing, scope.point, reliable=False)}


def narrowed(scope: Scope, node: nodes.Expression, value: ir.Expression) -> ir.Expression:
    if scope.facts and isinstance(value.type, ir.Kind):
        fact = scope.facts.get(path_of(scope, node) or ())
        if fact is not None and fact.kind.is_a(value.type):
            return _narrow(scope, value, fact.kind, fact)
    return value


def as_entry(scope: Scope, node: nodes.Expression, value: ir.Expression) -> ir.Expression:
    """Narrows a thing that is known by its name to that deck entry's own kind."""
    if not isinstance(value.type, ir.Kind):
        return value
    path, sought = path_of(scope, node), name_sought(value)
    facts = {
        kind: path and scope.facts.get((*path, "name", kind.name)) for kind in value.type.family() if kind.is_entry
    }
    entries = [kind for kind, fact in facts.items() if fact or kind.name == sought]
    # Several entries may add to one row, each under the last. Entries of different decks may share a name.
    if entries and all(entries[-1].is_a(kind) for kind in entries):
        return _narrow(scope, value, entries[-1], facts[entries[-1]] or None)
    return value


def _narrow(scope: Scope, value: ir.Expression, kind: ir.Kind, fact: Fact | None) -> Narrowed:
    scope.context.narrowing_units.add(scope.unit)
    return Narrowed(value.span, kind, value, False, fact, scope.point)


def name_sought(value: ir.Expression) -> str | None:
    """The name in a call that finds a thing by its name, if it is written out."""
    match unnarrowed(value):
        case ir.CallBuiltIn(function=function, arguments=(_, ir.Literal(value=str(name)))):
            return name if function.takes == (Takes.THINGS, Takes.TEXT) and function.gives is Gives.ITEM else None
    return None
