"""The binary operators, once their operands are checked."""

from typing import Literal

from ...grammar import nodes
from .. import ir
from .context import a
from .fitting import advice, conform, mismatch
from .lookup import kind_tested, lookup
from .scope import Scope
from .tables import added, as_keys, refuse_comparing_things


def kind_test(scope: Scope, node: nodes.Binary, left: ir.Expression) -> ir.Expression | None:
    """`left is Kind`, or `None` if the right side is a value."""
    context, name, found = scope.context, node.right, left.type
    if not isinstance(name, nodes.Name):
        return None
    kind = kind_tested(scope, name)
    if kind is None:
        if isinstance(found, ir.Kind) and name.text[:1].isupper() and not lookup(scope, name.text):
            context.unknown(name, f"there is no kind '{name.text}'", scope.program.types)
            return ir.Invalid(node.span, ir.FLAG)
        return None
    context.refer(name, kind)
    if not (found in (ir.UNKNOWN, ir.NONE, ir.NOTHING) or (isinstance(found, ir.Kind) and ir.can_equal(found, kind))):
        context.error(node, f"{a(found)} is never {a(kind)}")
    return ir.IsKind(node.span, ir.FLAG, left, kind, node.operator == "is not")


def logical(
    scope: Scope, node: nodes.Binary, operator: Literal["and", "or"], left: ir.Expression, right: ir.Expression
) -> ir.Expression:
    if operator == "or" and not ir.fits(right.type, ir.FLAG) and (hint := _in_place_of_or(left, right)):
        return ir.Invalid(
            node.span, scope.context.error(right, f"'or' needs a flag, but this is {a(right.type)}", hint)
        )
    left, right = (conform(scope, side, ir.FLAG, f"'{operator}'") for side in (left, right))
    return ir.Logical(node.span, ir.FLAG, left, right, operator)


def _in_place_of_or(left: ir.Expression, right: ir.Expression) -> str:
    """A hint for `x or 0` and `n is 1 or 2`, which other languages and plain English suggest."""
    one, other = left.span.text, right.span.text
    if isinstance(left, ir.Same) and ir.join(left.right.type, right.type):
        if isinstance(right, ir.Literal):
            test = "not in" if left.negated else "in"
            return f"Did you mean '{left.left.span.text} {test} [{left.right.span.text}, {other}]'?"
    elif not ir.fits(left.type, ir.FLAG) and ir.join(left.type, right.type):
        default = f"To give a default for none, write 'if {one} is none then {other} else {one}'."
        is_constant = isinstance(right, ir.Literal) or (isinstance(right, ir.MakeList) and not right.items)
        return default if is_constant else f"{advice(other, right.type, ir.FLAG)} {default}"
    return ""


def same(scope: Scope, node: nodes.Binary, left: ir.Expression, right: ir.Expression) -> ir.Same:
    if not _can_equal(scope, node, left.type, right.type):
        one, other = node.left.span.text, node.right.span.text
        hint = advice(one, left.type, right.type) or advice(other, right.type, left.type)
        scope.context.error(node, f"{a(left.type)} can never be {a(right.type)}", hint)
    return ir.Same(node.span, ir.FLAG, left, right, node.operator == "is not")


def contains(scope: Scope, node: nodes.Binary, left: ir.Expression, right: ir.Expression) -> ir.Contains:
    item = ir.item_of(right.type) or mismatch(scope, right, f"'{node.operator}' needs a list or a zone")
    if not _can_equal(scope, node, left.type, item):
        hint = advice(node.left.span.text, left.type, item) or _list_to_search(left.type, right)
        scope.context.error(node, f"{a(left.type)} can never be {a(item)}", hint)
    left = ir.as_list(left) if isinstance(item, ir.ListOf) else left
    return ir.Contains(node.span, ir.FLAG, left, right, node.operator == "not in")


def _list_to_search(sought: ir.Type, among: ir.Expression) -> str:
    """A hint for a number or a name that is looked for among dice or things."""
    if sought is ir.TEXT and isinstance(ir.item_of(among.type), ir.Kind):
        return f"Did you mean '[x.name for x in {among.span.text}]'?"
    return advice(among.span.text, among.type, ir.ListOf(sought)) if sought is ir.NUMBER else ""


def _can_equal(scope: Scope, node: nodes.Binary, left: ir.Type, right: ir.Type) -> bool:
    if ir.NONE not in (left, right):
        refuse_comparing_things(scope, node, left)
    return ir.can_equal(left, right)


def compare(
    scope: Scope, node: nodes.Binary, operator: ir.OrderOperator, left: ir.Expression, right: ir.Expression
) -> ir.Compare:
    both = ir.join(left.type, right.type)
    if not both and (isinstance(left.type, ir.Key) or isinstance(right.type, ir.Key)):
        scope.context.error(node, f"{a(left.type)} cannot be compared with {a(right.type)}")
    elif not (both and ir.is_ordered(left.type) and left.type is not ir.FLAG and right.type is not ir.NONE):
        left, right = numbers(scope, node, left, right)
    return ir.Compare(node.span, ir.FLAG, left, right, operator)


def numbers(
    scope: Scope, node: nodes.Binary, left: ir.Expression, right: ir.Expression
) -> tuple[ir.Expression, ir.Expression]:
    who = f"'{node.operator}'"
    return conform(scope, left, ir.NUMBER, who), conform(scope, right, ir.NUMBER, who)


def add_or_subtract(
    scope: Scope, node: nodes.Binary, operator: Literal["+", "-"], left: ir.Expression, right: ir.Expression
) -> ir.Expression:
    if isinstance(left.type, ir.TableOf):
        return added(scope, node.span, left, operator, right)
    right = as_keys(right) if operator == "-" and isinstance(left.type, ir.ListOf) else right
    one, other = left.type, right.type
    if one is ir.UNKNOWN or other is ir.UNKNOWN:
        found = ir.NUMBER if ir.NUMBER in (one, other) else ir.UNKNOWN
        return ir.Arithmetic(node.span, found, left, right, operator)
    if isinstance(one, ir.ListOf | ir.ZoneOf) and (other is not ir.NUMBER or one == ir.ListOf(ir.NUMBER)):
        wanted = ir.ListOf(one.item)
        joined = ir.join(wanted, other) if isinstance(other, ir.ListOf | ir.ZoneOf) else None
        if joined is None:
            return ir.Invalid(node.span, mismatch(scope, right, f"'{operator}' needs {a(wanted)}", wanted))
        return ir.Combine(node.span, joined if operator == "+" else wanted, left, right, operator)
    if operator == "+" and (one is ir.TEXT or (one is ir.ROLL and other is not ir.NUMBER)):
        return ir.Combine(node.span, one, left, conform(scope, right, one, "'+'"), operator)
    return ir.Arithmetic(node.span, ir.NUMBER, *numbers(scope, node, left, right), operator)
