"""Writes out all of a rulebook's generated code as annotated Python, for a type checker or a reader.

It is the code that `PythonBackend` runs, with its casts spelt out. Checking it shows that every call into the runtime
has the right arguments, that no `none` goes unchecked, and that each function fits the record that it is installed in.
"""

import ast
import re
from collections.abc import Callable
from typing import NoReturn

from ... import ir
from ...ir import low, passes
from ...runtime import model, values
from ...runtime.recursion import deep_recursion
from .emitter import Emitter, Names
from .namespace import Namespace

_SIMPLE: dict[ir.Type, object] = {
    ir.NUMBER: int,
    ir.FLAG: bool,
    ir.TEXT: str,
    ir.SYMBOL: values.EnumValue,
    ir.DIE: values.Die,
    ir.ROLL: values.Roll,
}
_MODULE = re.compile(r"\b(rulebones(?:\.[a-z_]+)+)\.[A-Z]")


class TypedSource:
    """A back end that only gathers functions."""

    def __init__(self) -> None:
        self._names = Namespace(lambda function, _: self._waiting.append(function), self._declare_table)
        self._waiting: list[low.Function] = []
        self._linking: list[str] = []

    def install(self, holder: object, attribute: str, function: low.Function, *, for_people: bool = False) -> None:
        self._linking.append(
            f"cast({_class_name(type(holder))}, ...).{attribute} = {self._names.of_function(function)}"
        )

    def compile(self, function: low.Function) -> NoReturn:
        raise AssertionError("this back end runs nothing")

    def text(self) -> str:
        written: set[low.Function] = set()
        functions = []
        with deep_recursion():
            for function in self._waiting:  # the list grows as functions name others
                for definition in passes.finish(function) if function not in written else ():
                    written.add(definition.function)
                    functions.append(ast.unparse(_TypedEmitter(self._names).function(definition)))
        constants = [f"{name}: {_constant_type(each)}" for name, each in self._names.constants.items()]
        body = "\n".join([*constants, *functions, *self._linking])
        imports = [
            f"from {each.__module__} import {each.__name__} as {name}" for each, name in self._names.runtime.items()
        ]
        imports += [f"import {module}" for module in sorted(set(_MODULE.findall(body)))]
        return "\n".join(
            ["from collections.abc import Callable, Sequence", "from typing import Any, cast", *imports, body, ""]
        )

    def _declare_table(self, table: low.FunctionTable, name: str) -> None:
        first = next(iter(table.functions.values()))
        parameters = ", ".join(_of_variable(each) for each in (low.STATE, *first.parameters))
        entries = ", ".join(f"{number}: {self._names.of_function(each)}" for number, each in table.functions.items())
        self._linking.append(f"{name}: dict[int, Callable[[{parameters}], {_of_result(first)}]] = {{{entries}}}")


class _TypedEmitter(Emitter):
    def __init__(self, names: Names) -> None:
        super().__init__(names)
        self._scratches = 0

    def function(self, definition: low.Definition) -> ast.FunctionDef:
        function, parameters = super().function(definition), (low.STATE, *definition.function.parameters)
        for argument, variable in zip(function.args.args, parameters, strict=True):
            argument.annotation = _parsed(_of_variable(variable))
        function.returns = _parsed(_of_result(definition.function))
        own = (f"{name}: {_of_variable(each)}" for each, name in self.variables.items() if each not in parameters)
        function.body[:0] = ast.parse("\n".join(own)).body
        return function

    def _scratch(self) -> str:
        self._scratches += 1
        return f"scratch{self._scratches}"

    def expression(self, node: low.Expression) -> ast.expr:
        value = super().expression(node)
        if isinstance(node, low.Cast):
            return _cast(_annotation(node.type, passes.checks.may_be_none(node)), value)
        if isinstance(node, low.Read) and node.present and node.variable.optional:
            return _cast(_annotation(node.variable.type, False), value)
        return value

    def prepared(self, node: low.Expression) -> tuple[list[ast.stmt], ast.expr]:
        return [], self.expression(node)

    def unpacked(self, node: low.Unpack) -> ast.expr:
        return _cast(f"tuple[{', '.join(map(_of_variable, node.variables))}]", super().unpacked(node))


def _cast(annotation: str, value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("cast"), [_parsed(annotation), value], [])


def _parsed(annotation: str) -> ast.expr:
    return ast.parse(annotation, mode="eval").body


def _of_variable(variable: low.Variable) -> str:
    return _annotation(variable.type, variable.optional)


def _of_result(function: low.Function) -> str:
    return _annotation(function.result, function.optional) if function.result else "None"


def _constant_type(constant: low.Constant) -> str:
    return _annotation(constant.type, False) if constant.type else _class_name(type(constant.value))


def _annotation(found: ir.Type, optional: bool) -> str:
    return f"{_python_type(found)} | None" if optional else _python_type(found)


def _python_type(found: ir.Type) -> str:
    value = f"{model.__name__}.Value"
    match found:
        case low.Native():
            aliases = {getattr(model, name): f"{model.__name__}.{name}" for name in ("Value", "Locals", "Arguments")}
            annotation = found.annotation
            return aliases.get(annotation) or (_class_name(annotation) if type(annotation) is type else str(annotation))
        case low.Items():
            return f"Sequence[{_annotation(found.item, found.optional)}]"
        case low.Buffer():
            return f"list[{_annotation(found.item, True)}]"
        case ir.ListOf():
            return f"Sequence[{_annotation(found.item, True)}]"
        case ir.Key() | ir.ResultOf() | ir.TableOf():
            return f"Sequence[{value}]"
        case ir.Kind():
            return _class_name(model.Player if found.name == "Player" and not found.is_entry else model.Thing)
        case ir.Enum():
            return _class_name(values.EnumValue)
        case ir.ZoneOf():
            return _class_name(model.Zone)
        case ir.CellOf():
            return _class_name(model.Cell)
    # What is always `none`, or is an item of a list that is always empty, fits anywhere.
    simple = _SIMPLE.get(found)
    return _class_name(simple) if callable(simple) else "Any"


def _class_name(sort: Callable[..., object]) -> str:
    return sort.__qualname__ if sort.__module__ == "builtins" else f"{sort.__module__}.{sort.__qualname__}"
