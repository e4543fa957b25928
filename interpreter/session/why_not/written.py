"""Reads the typed IR as its author wrote it, without the conversions and implied parts that the checker adds."""

from collections.abc import Sequence
from typing import NamedTuple

from ... import ir
from ...runtime.built_ins import BuiltIn, tables

MemberRead = ir.ReadField | ir.ReadZone | ir.CallDefine
ComparisonNode = ir.Compare | ir.Same | ir.Contains | ir.IsKind


class BuiltInCall(NamedTuple):
    name: str
    arguments: Sequence[ir.Expression]
    """The arguments, in the order of the function's parameters."""


def without_kind_checks(node: ir.Expression) -> ir.Expression:
    """Strips the checker's tests of kind: a `Narrow` on a thing, or a comprehension with the same span on a list."""
    while isinstance(node, ir.Comprehension) and node.span == node.clauses[0].source.span:
        node = node.clauses[0].source
    return ir.unnarrowed(node)


def as_written(node: ir.Expression) -> ir.Expression:
    node = without_kind_checks(node)
    return node.zone if isinstance(node, ir.ZoneAsList) else node


def variable(node: ir.Node) -> ir.Value | None:
    """The local, parameter or event's value that a node reads, if it is such a read."""
    if isinstance(node, ir.ReadLocal):
        return node.local
    return node.value if isinstance(node, ir.ReadEventValue | ir.ReadPhaseValue) else None


def is_read_of(node: ir.Expression, local: ir.Local) -> bool:
    return variable(as_written(node)) is local


def is_filter(node: ir.Comprehension) -> bool:
    """Whether a comprehension gives the items of its last loop unchanged."""
    return is_read_of(node.item, node.clauses[-1].local)


def is_plain_number(node: ir.Expression) -> bool:
    """Whether it is a number with no minus sign."""
    return isinstance(node, ir.Literal) and type(node.value) is int and node.value >= 0


def is_constant(node: ir.Expression) -> bool:
    """Whether it is a plain number, a flag, `none` or `[]`, which says nothing about why it was given."""
    if isinstance(node, ir.Literal):
        return node.value is None or isinstance(node.value, bool) or is_plain_number(node)
    return isinstance(node, ir.MakeList) and not node.items


def written_owner(node: MemberRead | ir.ReadProperty | ir.ReadAmount) -> ir.Expression | None:
    """What stands before the dot, if anything does."""
    owner = node.owner and ir.unnarrowed(node.owner)
    return None if isinstance(owner, ir.This) and owner.implied else owner


def has_brackets(node: MemberRead) -> bool:
    return isinstance(node, ir.CallDefine) and (bool(node.arguments) or node.span.text.endswith("()"))


def member_of(node: MemberRead) -> ir.Member:
    """The declaration of the member in the owner's type, which may override the one that the node refers to."""
    root = node.field if isinstance(node, ir.ReadField) else node.zone if isinstance(node, ir.ReadZone) else node.define
    if node.owner is not None and isinstance(kind := node.owner.type, ir.Kind):
        for member in kind.member(root.name), kind.function(root.name):
            if member is not None and member.root is root:
                return member
    return root


def built_in_call(node: ir.Expression) -> BuiltInCall:
    """The built-in function that an expression calls. The name is empty if it is not such a call."""
    node = as_written(node)
    if isinstance(node, ir.Earlier):
        return BuiltInCall("earlier", (node.value,))
    if isinstance(node, ir.Can):
        return BuiltInCall("can", (ir.Named(node.span, ir.NONE, node.action),))
    if not (isinstance(node, ir.CallBuiltIn) and node.function.name):
        return BuiltInCall("", ())
    first = node.arguments[0]
    if isinstance(first, ir.MakeList) and first.span == node.span:  # `min(a, b)`
        return BuiltInCall(node.function.name, first.items)
    return BuiltInCall(node.function.name, node.arguments)


def given_to(function: BuiltIn, node: ir.Expression) -> Sequence[ir.Expression]:
    """The arguments, if the expression is a call of that function. It is for those that have no name."""
    node = as_written(node)
    return node.arguments if isinstance(node, ir.CallBuiltIn) and node.function is function else ()


def written_arguments(arguments: Sequence[ir.Expression]) -> list[ir.Expression]:
    """The arguments that the author wrote, from left to right, without the defaults."""
    given = (each for each in arguments if not isinstance(each, ir.Default))
    return sorted(given, key=lambda each: (each.span.line, each.span.column))


def written_name(symbol: ir.Event | ir.Ability) -> str:
    """The name as it is written. The symbol table may put the owner's name before an action's."""
    return symbol.node.name.text if isinstance(symbol, ir.Action) and symbol.node.name else symbol.name


def operands(node: ir.Expression) -> tuple[ir.Expression, ...]:
    """The values on each side of a binary operator. Any other expression has none."""
    node = as_written(node)
    if isinstance(node, ir.IsKind):
        return (node.thing,)
    if added := given_to(tables.ADDED, node):
        return tuple(added[:2])
    return (node.left, node.right) if isinstance(node, ir.Binary) else ()


def operator(node: ir.Expression) -> str:
    """A binary operator as it is written. Any other expression gives an empty text."""
    node = as_written(node)
    if isinstance(node, ir.Same | ir.IsKind):
        return "is not" if node.negated else "is"
    if isinstance(node, ir.Contains):
        return "not in" if node.negated else "in"
    if isinstance(node, ir.Arithmetic | ir.Combine | ir.Logical | ir.Compare):
        return node.operator
    if added := given_to(tables.ADDED, node):
        return "-" if isinstance(sign := added[2], ir.Literal) and sign.value == -1 else "+"
    return ".." if isinstance(node, ir.Range) else ""
