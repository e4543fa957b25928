"""Expressions as text, with only the brackets that they need."""

import re
from collections.abc import Iterable
from typing import assert_never

from .. import nodes

_LOOSEST, _OR, _AND, _NOT, _COMPARISON, _RANGE, _SUM, _PRODUCT, _MINUS, _TIGHTEST = range(10)
_LEVELS = {"or": _OR, "and": _AND, "..": _RANGE, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "%": _PRODUCT}


def print_expression(expression: nodes.Expression) -> str:
    return _print(expression, _LOOSEST)


def print_type(written: nodes.TypeName) -> str:
    return written.name.text + after(" of ", written.of) + after(" to ", written.to)


def print_arguments(arguments: Iterable[nodes.Argument]) -> str:
    return ", ".join(
        (f"{argument.name.text} = " if argument.name else "") + print_expression(argument.value)
        for argument in arguments
    )


def print_call(name: nodes.Name, arguments: tuple[nodes.Argument, ...]) -> str:
    """A name with its arguments, if it has any."""
    return f"{name.text}({print_arguments(arguments)})" if arguments else name.text


def print_clauses(clauses: Iterable[nodes.Clause]) -> str:
    text = ""
    for clause in clauses:  # these parts need no brackets, and leaving out `_print` saves a frame at each level
        text += f" for {clause.name.text} in {_with_level(clause.source)[0]}"
        text += f" if {_with_level(clause.condition)[0]}" if clause.condition else ""
    return text


def after(words: str, node: nodes.Expression | nodes.TypeName | None) -> str:
    """An optional part of a line: `words` and then the node, or nothing if there is no node."""
    if node is None:
        return ""
    return words + (print_type(node) if isinstance(node, nodes.TypeName) else print_expression(node))


def quoted(text: str) -> str:
    """A text for a place where braces need no escape, such as a description or a title."""
    return '"' + _escaped(text, r'["\\]') + '"'


def _escaped(text: str, special: str) -> str:
    return re.sub(special, r"\\\g<0>", text).replace("\n", " ")


def _print(expression: nodes.Expression, least: int) -> str:
    text, level = _with_level(expression)
    return text if level >= least else f"({text})"


def _with_level(expression: nodes.Expression) -> tuple[str, int]:
    """The text, and the precedence of its outermost operator."""
    match expression:
        case nodes.Binary(operator, left, right):
            level = _LEVELS.get(operator, _COMPARISON)
            chains = level not in (_COMPARISON, _RANGE)
            sign = operator if level == _RANGE else f" {operator} "
            return _print(left, level if chains else level + 1) + sign + _print(right, level + 1), level
        case nodes.Unary(prefix, operand):
            level = _NOT if prefix == "not" else _MINUS
            return ("not " if prefix == "not" else prefix) + _print(operand, level), level
        case nodes.Conditional(condition, chosen, otherwise):
            return (
                f"if {_print(condition, _OR)} then {_print(chosen, _OR)} else {_print(otherwise, _LOOSEST)}",
                _LOOSEST,
            )
        case nodes.Field(owner, name):
            return f"{_print(owner, _TIGHTEST)}.{name.text}", _TIGHTEST
        case nodes.Lookup(table, key):
            return f"{_print(table, _TIGHTEST)}[{_print(key, _LOOSEST)}]", _TIGHTEST
        case nodes.Call(name, arguments, owner):
            printed = []
            for argument in arguments:
                alone = len(arguments) == 1 and isinstance(argument.value, nodes.Comprehension)
                value = _print(argument.value, _LOOSEST)
                printed.append(
                    (f"{argument.name.text} = " if argument.name else "") + (value[1:-1] if alone else value)
                )
            receiver = f"{_print(owner, _TIGHTEST)}." if owner else ""
            return f"{receiver}{name.text}({', '.join(printed)})", _TIGHTEST
        case _:
            return _primary(expression), _TIGHTEST


_Primary = (
    nodes.Name
    | nodes.Number
    | nodes.Flag
    | nodes.Nothing
    | nodes.Self
    | nodes.Text
    | nodes.ListOf
    | nodes.Comprehension
    | nodes.TableOf
)


def _primary(expression: _Primary) -> str:
    # Plain loops, since a generator would add a frame of Python's stack to each of up to 200 levels.
    parts = []
    match expression:
        case nodes.Name(text):
            return text
        case nodes.Number(value):
            return str(value)
        case nodes.Flag(flag):
            return "true" if flag else "false"
        case nodes.Nothing():
            return "none"
        case nodes.Self():
            return "self"
        case nodes.Text():
            for part in expression.parts:
                parts.append(_escaped(part, r'["\\{}]') if isinstance(part, str) else f"{{{_print(part, _LOOSEST)}}}")
            return '"' + "".join(parts) + '"'
        case nodes.ListOf(items):
            for item in items:
                parts.append(_print(item, _LOOSEST))
            return f"[{', '.join(parts)}]"
        case nodes.Comprehension(item, clauses, key):
            return f"[{_print(item, _LOOSEST)}{print_clauses(clauses)}{f' by {_print(key, _LOOSEST)}' if key else ''}]"
        case nodes.TableOf(pairs, clauses):
            for pair in pairs:
                parts.append(f"{_print(pair.key, _LOOSEST)}: {_print(pair.value, _LOOSEST)}")
            return f"[{', '.join(parts)}{print_clauses(clauses)}]"
        case _:
            assert_never(expression)
