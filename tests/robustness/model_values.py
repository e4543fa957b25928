"""The model's values and expressions: the language reference, written out as plainly as Python allows."""

import operator
from dataclasses import dataclass, field

from rulebones.grammar import nodes


class Undefined(Exception):
    """An expression has no value. The engine need not notice, since it leaves out what it does not need."""


class Zone(list):
    def __init__(self, in_play, holder=None):
        self.in_play, self.holder = in_play, holder


@dataclass(eq=False)
class Thing:
    name: str
    declarations: list
    """Its kinds, the most general first, and then its entry if it has one."""
    values: dict = field(default_factory=dict)
    zone: Zone | None = None
    printed_abilities: tuple = ()
    abilities: list = field(default_factory=list)

    def members(self, sort):
        return [member for each in self.declarations for member in each.members if isinstance(member, sort)]


def shown(value):
    if isinstance(value, list):
        return ", ".join(map(shown, value)) if value else "nothing"
    if isinstance(value, Thing):
        return value.name
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def without(items, unwanted):
    kept = list(items)
    for each in unwanted:
        if each in kept:
            kept.remove(each)
    return kept


def distinct(items):
    return [each for place, each in enumerate(items) if each not in items[:place]]


def item(items, place):
    return items[place - 1] if 1 <= place <= len(items) else None


OPERATORS = {
    "+": operator.add,
    "-": lambda a, b: without(a, b) if isinstance(a, list) else a - b,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.eq,
    "is not": operator.ne,
    "in": lambda a, b: a in b,
    "not in": lambda a, b: a not in b,
    "..": lambda a, b: list(range(a, b + 1)),
}
FUNCTIONS = {
    "count": len,
    "sum": sum,
    "min": min,
    "max": max,
    "any": any,
    "all": all,
    "abs": abs,
    "item": item,
    "distinct": distinct,
    "empty": lambda xs: not xs,
    "first": lambda xs: item(xs, 1),
    "last": lambda xs: item(xs, len(xs)),
    "take": lambda xs, n: xs[: max(n, 0)],
    "skip": lambda xs, n: xs[max(n, 0) :],
    "reversed": lambda xs: xs[::-1],
    "position": lambda xs, x: xs.index(x) + 1 if x in xs else 0,
    "join": lambda xs, between: between.join(map(shown, xs)),
}


class Expressions:
    """`names` is a ChainMap, the nearest scope first."""

    def value(self, node, names):
        self.spend()
        match node:
            case nodes.Number() | nodes.Flag():
                return node.value
            case nodes.Nothing():
                return None
            case nodes.Self():
                return names["self"]
            case nodes.Name():
                return names[node.text]
            case nodes.Text():
                return "".join(part if isinstance(part, str) else shown(self.value(part, names)) for part in node.parts)
            case nodes.ListOf():
                return [self.value(each, names) for each in node.items]
            case nodes.Comprehension():
                return self.ranked("sorted" if node.key else "", node, names)
            case nodes.Conditional():
                return self.value(node.chosen if self.value(node.condition, names) else node.otherwise, names)
            case nodes.Unary():
                operand = self.value(node.operand, names)
                return -operand if node.operator == "-" else not operand
            case nodes.Binary("and", left, right):
                return self.value(left, names) and self.value(right, names)
            case nodes.Binary("or", left, right):
                return self.value(left, names) or self.value(right, names)
            case nodes.Binary("is", left, nodes.Name(kind)) if kind in self.kinds:
                return self.kinds[kind] in self.value(left, names).declarations
            case nodes.Binary():
                return self.operate(node.operator, self.value(node.left, names), self.value(node.right, names))
            case nodes.Field():
                return self.field(node, names)
        return self.call(node.name.text, node.arguments, names)

    def operate(self, sign, left, right):
        result = OPERATORS[sign](left, right)
        if isinstance(result, int) and abs(result) >= 2**63:
            raise Undefined
        return result

    def holds(self, condition, names):
        return condition is None or self.value(condition, names)

    def owner(self, node, names):
        """What stands before a dot: a running phase's values, those that `do … as` kept, or a thing."""
        is_phase = isinstance(node, nodes.Name) and node.text in self.events
        return self.innermost(node.text).values if is_phase else self.value(node, names)

    def field(self, node, names):
        owner, name = self.owner(node.owner, names), node.name.text
        if isinstance(owner, dict):
            return owner[name]
        if name in ("name", "holder"):
            return owner.name if name == "name" else getattr(owner.zone, "holder", None)
        if defines := [each for each in owner.members(nodes.Define) if each.name.text == name]:
            return self.defined(defines[-1], self.own(owner), {"it": owner})
        return owner.values[name]

    def call(self, name, arguments, names):
        given = [argument.value for argument in arguments]
        if name in ("sorted", "highest", "lowest"):
            return self.ranked(name, given[0], names)
        if name == "running":
            return any(entry.name == given[0].text for entry in self.stack)
        if name == "has_ability":
            return any(held.name == given[1].text for held in self.value(given[0], names).abilities)
        if name == "next_player":
            return self.after(self.value(given[0], names))
        if name in FUNCTIONS:
            return FUNCTIONS[name](*(self.value(each, names) for each in given))
        define = self.defines[name]
        passed = self.arguments([each.name.text for each in define.parameters], arguments, names)
        passed = {
            each.name.text: self.value(each.default, names) for each in define.parameters if each.default
        } | passed
        return self.defined(define, self.game.new_child(passed), passed)

    def arguments(self, parameters, arguments, names):
        pairs = zip(parameters, arguments, strict=False)
        return {each.name.text if each.name else name: self.value(each.value, names) for name, each in pairs}

    def defined(self, define, names, in_view):
        result = self.given(define.body, names.new_child())
        for rule, own in self.live(lambda each: isinstance(each, nodes.Modify) and each.define == define.name):
            seen = own.new_child(in_view | {"result": result})
            if self.holds(rule.condition, seen):
                result = self.value(rule.value, seen)
        return result

    def given(self, block, names):
        for line in block:
            if isinstance(line, nodes.Let):
                names[line.name.text] = self.value(line.value, names)
            elif isinstance(line, nodes.Give):
                return self.value(line.value, names)
            elif (result := self.given(self.branch(line, names), names.new_child())) is not None:
                return result
        return None

    def branch(self, line, names):
        return next((each.body for each in line.branches if self.value(each.condition, names)), line.otherwise)

    def ranked(self, how, node, names):
        if isinstance(node, nodes.Comprehension):
            scopes = self.combinations(node.clauses, names)
            keyed = [(self.value(node.key or node.item, scope), self.value(node.item, scope)) for scope in scopes]
        else:
            keyed = [(each, each) for each in self.value(node, names)]
        if how == "sorted":
            keyed.sort(key=operator.itemgetter(0))
        elif how and keyed:
            best = (max if how == "highest" else min)(key for key, _ in keyed)
            keyed = [pair for pair in keyed if pair[0] == best]
        return [each for _, each in keyed]

    def combinations(self, lines, names):
        """A scope for each way through a comprehension's clauses, or an action's `choose` and `require` lines."""
        if not lines:
            yield names
        elif isinstance(lines[0], nodes.Require):
            if self.value(lines[0].condition, names):
                yield from self.combinations(lines[1:], names)
        else:
            for each in self.value(lines[0].source, names):
                inner = names.new_child({lines[0].name.text: each})
                if self.holds(lines[0].condition, inner):
                    yield from self.combinations(lines[1:], inner)
