"""The type of each expression."""

from collections.abc import Sequence

from ...grammar import nodes
from ...grammar.limits import MAX_EXPRESSION_DEPTH
from . import calls
from .definitions import Value
from .names import check_field, check_name, check_qualified, facts_when, is_concealed, lookup, narrowed
from .scope import Scope
from .types import (
    FLAG,
    NONE,
    NOTHING,
    NUMBER,
    ROLL,
    TEXT,
    UNKNOWN,
    Key,
    Kind,
    ListOf,
    Record,
    Type,
    ZoneOf,
    a,
    can_equal,
    fits,
    is_ordered,
    item_of,
    join,
)


def check(scope: Scope, node: nodes.Expression, *, as_key: bool = False) -> Type:
    """Where the value may serve to put things in order, `as_key` lets a written list mix types."""
    scope.grow(node)
    found = _type_of(scope, node, as_key)
    if isinstance(node, nodes.ListOf | nodes.Comprehension) and _depth(found) > MAX_EXPRESSION_DEPTH:
        found = scope.findings.error(node, f"this passes the limit of lists {MAX_EXPRESSION_DEPTH} deep")
    scope.program.type_of[node] = found
    return found


def _depth(found: Type) -> int:
    return 1 + _depth(found.item) if isinstance(found, ListOf) else 0


def _type_of(scope: Scope, node: nodes.Expression, as_key: bool) -> Type:
    match node:
        case nodes.Name():
            return narrowed(scope, node, check_name(scope, node))
        case nodes.Field():
            found = check_qualified(scope, node) or check_field(scope, node, check(scope, node.owner))
            return narrowed(scope, node, found)
        case nodes.Number():
            return NUMBER
        case nodes.Binary():
            return _binary(scope, node)
        case nodes.Call():
            return narrowed(scope, node, calls.check_call(scope, node))
        case nodes.Text():
            return _text(scope, node)
        case nodes.Flag():
            return FLAG
        case nodes.Nothing():
            return NONE
        case nodes.Self():
            hint = "It is for the rules, actions and defines of a kind, a card or an ability."
            return narrowed(scope, node, scope.kind or scope.findings.error(node, "there is no 'self' here", hint))
        case nodes.Unary():
            wanted = FLAG if node.operator == "not" else NUMBER
            expect(scope, node.operand, wanted, f"'{node.operator}'")
            return wanted
        case nodes.Conditional():
            condition(scope, node.condition)
            check(scope.inner(facts_when(scope, node.condition)), node.chosen, as_key=as_key)
            check(scope.inner(facts_when(scope, node.condition, False)), node.otherwise, as_key=as_key)
            return common(scope, [node.chosen, node.otherwise], "both ways must give the same type")
        case nodes.ListOf():
            return _list(scope, node, as_key)
        case nodes.Comprehension():
            return _comprehension(scope, node)
    raise AssertionError(node)


def _list(scope: Scope, node: nodes.ListOf, as_key: bool) -> Type:
    parts = tuple(check(scope, item, as_key=as_key) for item in node.items)
    mixed = any(join(parts[0], part) is None for part in parts)
    if as_key and mixed and all(map(_may_be_in_key, node.items, parts)):
        return Key(parts)
    return ListOf(common(scope, node.items, "a list's items must be of one type"))


def _may_be_in_key(node: nodes.Expression, found: Type) -> bool:
    """A key holds another only if that is written out too, or a few defines could double its size again and again."""
    innermost = found
    while isinstance(innermost, ListOf):
        innermost = innermost.item
    if isinstance(innermost, Key):
        return isinstance(node, nodes.ListOf) and innermost is found
    return is_ordered(found)


def common(scope: Scope, checked: Sequence[nodes.Expression], why: str) -> Type:
    """The one type of several checked expressions."""
    result: Type = NOTHING
    for node in checked:
        found: Type = scope.program.type_of[node]
        both = found if result is NOTHING else join(result, found)
        if both is None:
            return scope.findings.error(node, f"{why}: this is {a(found)}, after {a(result)}")
        result = both
    for node in checked:
        _convert(scope, node, result)
    return result


def _convert(scope: Scope, node: nodes.Expression, wanted: Type) -> Type:
    found: Type = scope.program.type_of[node]
    if isinstance(found, ZoneOf) and isinstance(wanted, ListOf):
        scope.program.listed[node] = True
        return ListOf(found.item)
    return found


def expect(scope: Scope, node: nodes.Expression, wanted: Type, who: str) -> None:
    check(scope, node)
    conform(scope, node, wanted, who)


def conform(scope: Scope, node: nodes.Expression, wanted: Type, who: str) -> None:
    found = _convert(scope, node, wanted)
    if not fits(found, wanted):
        mismatch(scope, node, f"{who} needs {a(wanted)}", wanted)


def mismatch(scope: Scope, node: nodes.Expression, need: str, wanted: Type | None = None) -> Type:
    found: Type = scope.program.type_of[node]
    if found is UNKNOWN:
        return UNKNOWN
    return scope.findings.error(node, f"{need}, but this is {a(found)}", _advice(node.span.text, found, wanted))


def _advice(written: str, found: Type, wanted: Type | None) -> str:
    several = isinstance(found, ListOf | ZoneOf)
    if wanted is FLAG:
        test = "not empty({})" if several else "{} > 0" if found is NUMBER else "{} is not none"
        test = "{} is not blank" if found is ROLL else '{} is not ""' if found is TEXT else test
        return f"Did you mean '{test.format(written)}'?"
    if wanted is NUMBER and (several or found is ROLL):
        return f"Did you mean '{f'count({written})' if several else f'{written}.pips'}'?"
    if wanted is NUMBER and isinstance(found, Kind):
        numbers = [name for name, member in found.all_members().items() if member.type is NUMBER]
        return f"Did you mean '{written}.{numbers[0]}'?" if numbers else ""
    if wanted is TEXT:
        return f'Write it in a text: "{{{written}}}".'
    if isinstance(found, Kind) and isinstance(wanted, Kind) and wanted.is_a(found):
        return f"Test '{written} is {wanted}' first."
    if isinstance(wanted, ListOf) and fits(found, wanted.item):
        return f"Did you mean '[{written}]'?"
    if several and wanted is not None and fits(item_of(found) or UNKNOWN, wanted):
        return f"Did you mean 'first({written})'?"
    return ""


def condition(scope: Scope, node: nodes.Expression | None) -> None:
    if node is not None:
        expect(scope, node, FLAG, "a condition")


def store(scope: Scope, node: nodes.Expression, target: Value, found: Type | None = None) -> None:
    """A checked expression is put in a name, which widens to take it if its type was never written."""
    wanted = scope.findings.type_of(target)
    given = found or _convert(scope, node, wanted)
    if fits(given, wanted):
        return
    wider = join(wanted, given) if target.inferred and not scope.findings.final else None
    unrelated = isinstance(given, Kind) and not can_equal(wanted, given)
    if wider is not None and wider != wanted and not unrelated:
        scope.findings.widen(target, wider)
    else:
        mismatch(scope, node, f"'{target.name}' is {a(wanted)}", wanted)


def items(scope: Scope, node: nodes.Expression, who: str) -> Type:
    """What a list or zone holds."""
    found = check(scope, node)
    if found is NUMBER:
        return scope.findings.error(
            node, f"{who} needs a list or a zone, but this is a number", f"Did you mean '1..{node.span.text}'?"
        )
    return item_of(found) or mismatch(scope, node, f"{who} needs a list or a zone")


def _text(scope: Scope, node: nodes.Text) -> Type:
    for part in node.parts:
        if isinstance(part, nodes.Expression) and isinstance(found := check(scope, part), Record):
            scope.findings.error(part, f"the {found} cannot be printed", "Print one of its values.")
    return TEXT


def _comprehension(scope: Scope, node: nodes.Comprehension) -> Type:
    scope = scope.inner()
    if len(node.clauses) > calls.MOST_LOOPS:
        return scope.findings.error(node, f"this passes the limit of {calls.MOST_LOOPS} 'for' parts")
    for clause in node.clauses:
        item = items(scope, clause.source, "'for'")
        scope.bind(clause.name, item, concealed=is_concealed(scope, clause.source))
        condition(scope, clause.condition)
        scope.facts.update(facts_when(scope, clause.condition))
    if node.key is not None and not is_ordered(check(scope, node.key, as_key=True)):
        mismatch(scope, node.key, "'by' needs a number, or a list of them", NUMBER)
    return ListOf(check(scope, node.item))


def _binary(scope: Scope, node: nodes.Binary) -> Type:
    operator, who = node.operator, f"'{node.operator}'"
    if operator in ("and", "or"):
        expect(scope, node.left, FLAG, who)
        facts = facts_when(scope, node.left, operator == "and")
        expect(scope.inner(facts) if facts else scope, node.right, FLAG, who)
        return FLAG
    orders = operator in ("<", "<=", ">", ">=")
    left = check(scope, node.left, as_key=orders)
    if operator in ("is", "is not") and _tests_kind(scope, node, left):
        return FLAG
    right = check(scope, node.right, as_key=orders)
    if operator in ("is", "is not"):
        _comparable(scope, node, left, right)
    elif operator in ("in", "not in"):
        _comparable(scope, node, left, item_of(right) or mismatch(scope, node.right, f"{who} needs a list or a zone"))
    elif orders:
        if Key in (type(left), type(right)) and not join(left, right):
            scope.findings.error(node, f"{a(left)} cannot be compared with {a(right)}")
        elif not (is_ordered(left) and left is not FLAG and join(left, right) and right is not NONE):
            _numbers(scope, node)
    elif operator in ("+", "-"):
        return _sum(scope, node, left, right)
    else:
        _numbers(scope, node)
        return ListOf(NUMBER) if operator == ".." else NUMBER
    return FLAG


def _numbers(scope: Scope, node: nodes.Binary) -> None:
    for side in node.left, node.right:
        conform(scope, side, NUMBER, f"'{node.operator}'")


def _tests_kind(scope: Scope, node: nodes.Binary, left: Type) -> bool:
    name = node.right
    if not isinstance(name, nodes.Name):
        return False
    kind = scope.program.types.get(name.text)
    if not isinstance(kind, Kind) or lookup(scope, name.text):
        if isinstance(left, Kind) and name.text[:1].isupper() and not lookup(scope, name.text):
            scope.findings.unknown(name, f"there is no kind '{name.text}'", scope.program.types)
            return True
        return False
    scope.findings.refer(name, kind)
    if not (left in (UNKNOWN, NONE, NOTHING) or (isinstance(left, Kind) and can_equal(left, kind))):
        scope.findings.error(node, f"{a(left)} is never {a(kind)}")
    return True


def _comparable(scope: Scope, node: nodes.Binary, left: Type, right: Type) -> None:
    if not can_equal(left, right):
        hint = _advice(node.left.span.text, left, right) or _advice(node.right.span.text, right, left)
        scope.findings.error(node, f"{a(left)} can never be {a(right)}", hint)


def _sum(scope: Scope, node: nodes.Binary, left: Type, right: Type) -> Type:
    if UNKNOWN in (left, right):
        return NUMBER if NUMBER in (left, right) else UNKNOWN
    if (isinstance(left, ListOf | ZoneOf) and right is not NUMBER) or left == ListOf(NUMBER):
        joined = join(ListOf(item_of(left) or UNKNOWN), right) if isinstance(right, ListOf | ZoneOf) else None
        wanted = ListOf(item_of(left) or UNKNOWN)
        if joined is None:
            return mismatch(scope, node.right, f"'{node.operator}' needs {a(wanted)}", wanted)
        return joined if node.operator == "+" else wanted
    if left in (TEXT, ROLL) and node.operator == "+" and not (left is ROLL and right is NUMBER):
        conform(scope, node.right, left, "'+'")
        return left
    _numbers(scope, node)
    return NUMBER
