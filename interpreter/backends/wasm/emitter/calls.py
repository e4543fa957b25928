"""Calls, and the inlining of them.

wasmtime inlines nothing for us. Whether inlining pays depends on how much of a function falls away once its arguments
are known, so a small function is simply inlined on trial, and called after all if its text comes out too long.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from types import FunctionType
from typing import Final, NoReturn, cast

from .....grammar.source import NOWHERE, Span
from ....ir import low
from ....runtime.subset import PYTHON_ONLY
from .. import shapes, words
from ..prelude import memory
from ..prelude.declaring import INSTRUCTIONS, METHODS, REPLACEMENTS
from ..shapes import ANYTHING, Shape, annotated, join, only
from ..translator import SubsetError
from ..unwinding import CHECK
from . import objects
from .arithmetic import fitted, narrowed
from .branching import Case, by_class
from .callees import Callee, Origin
from .code import Jumps, Name
from .operands import CONSTANT, FAULT, HAND_OVER, LOCAL, WORD, Operand, constant
from .writer import Activation, Exit, Target, Writer

_MOST_NODES: Final = 200
_LONGEST: Final = 600
"""In characters, of which a machine instruction takes about 30."""
_LONGEST_IN_A_LOOP: Final = 4000
_FOR_CALLING: Final = 2
"""Inlining gains less if a call remains, since that takes the caller's registers all the same."""
_DEEPEST: Final = 12
_FEW_METHODS: Final = 3
_FUNCTION: Final = only(FunctionType)


def call(writer: Writer, target: Target, given: Sequence[Operand], span: Span = NOWHERE) -> Operand:
    if not isinstance(target, low.Function):
        target = REPLACEMENTS.get(target, target)
        if target in INSTRUCTIONS:
            return _instruction(writer, target, given)
        if target is memory.blank:
            return objects.blank(cast(type, given[0].constant))
        if isinstance(target, type):
            return objects.new_record(writer, target, given, span)
    callee = writer.symbols.callee(target, len(given))
    arguments = _arguments(writer, callee, given, span)
    if not all(each.shape.classes for each in arguments):
        return HAND_OVER.after(" ".join([each.effects for each in arguments]))
    result = _result(callee, arguments)
    if (inlined := _tried_inline(writer, callee, arguments)) is not None:
        return narrowed(inlined, result) if inlined.shape.classes else inlined
    text = f"{writer.words(arguments)} call {writer.refer(Name(callee, _speciality(writer, callee, arguments)))}"
    return Operand(text if result.classes else f"{text} unreachable", result)


def _instruction(writer: Writer, function: Callable[..., object], given: Sequence[Operand]) -> Operand:
    template = INSTRUCTIONS[function]
    start, operands = writer.held(*given) if template.count("{0}") > 1 else ("", given)
    text = template.format(*map(writer.word, operands))
    return Operand(text, annotated(function.__annotations__["return"])).after(start)


def _arguments(writer: Writer, callee: Callee, given: Sequence[Operand], span: Span) -> list[Operand]:
    missing = len(callee.parameters) - len(given)
    if not 0 <= missing <= len(callee.defaults):
        raise SubsetError(span, f"a call of '{callee.name}' with {len(given)} arguments")
    values = [*given, *map(constant, callee.defaults[len(callee.defaults) - missing :])]
    wanted = (writer.symbols.shape_of(each.type, each.optional) for each in callee.parameters)
    return [fitted(writer, value, shape, span) for value, shape in zip(values, wanted, strict=True)]


def _speciality(writer: Writer, callee: Callee, arguments: Sequence[Operand]) -> tuple[Shape, ...]:
    if not callee.is_specialised:
        return ()
    declared = tuple([writer.symbols.shape_of(each.type, each.optional) for each in callee.parameters])
    found = tuple([shapes.coarse(given.shape, most) for given, most in zip(arguments, declared, strict=True)])
    return () if found == declared else found


def _result(callee: Callee, arguments: Sequence[Operand]) -> Shape:
    if callee.generic is None:
        return callee.result
    bindings: shapes.Bindings = {}
    for parameter, argument in zip(callee.parameters, arguments, strict=True):
        shapes.bind(cast(low.Native, parameter.type).annotation, argument.shape, bindings)
    return shapes.substituted(callee.generic, bindings)


def _tried_inline(writer: Writer, callee: Callee, arguments: Sequence[Operand]) -> Operand | None:
    if any(each.callee is callee for each in writer.activations):
        return None
    if callee.always_inlined:
        return inline(writer, callee, arguments)
    if callee.size > _MOST_NODES or len(writer.activations) > _DEEPEST:
        return None
    longest = _LONGEST_IN_A_LOOP if writer.loops else _LONGEST
    key = callee, tuple([(each.shape, each.form is CONSTANT) for each in arguments])
    if writer.symbols.inlined_sizes.get(key, 0) > longest:
        return None
    before = writer.is_general, writer.reads.copy()
    inlined = inline(writer, callee, arguments)
    size = len(inlined.text) - sum([len(each.text) for each in arguments])
    if inlined.text.count(" call") > sum([each.text.count(" call") for each in arguments]):
        size *= _FOR_CALLING
    writer.symbols.inlined_sizes[key] = size
    if size <= longest:
        return inlined
    writer.is_general, writer.reads = before
    return None


def inline(writer: Writer, callee: Callee, arguments: Sequence[Operand]) -> Operand:
    start, held = writer.held(*arguments)
    is_profiled = callee.origin is Origin.RULES and writer.symbols.is_profiled
    site = writer.temporary() if is_profiled else ""
    writer.activations.append(activation := Activation(callee))
    for parameter, argument in zip(callee.parameters, held, strict=True):
        if parameter in callee.changing:
            local = writer.local(parameter)
            start += f" {writer.word(argument)} local.set {local}"
            argument = Operand(f"local.get {local}", argument.shape)
        activation.variables[parameter] = argument
    result = returned(writer, callee.body, callee.result)
    writer.activations.pop()
    if is_profiled:  # the caller's line is running again afterwards
        place = f"i32.const {memory.SITE}"
        text = f"{place} i64.load local.set {site} {writer.word(result)} {place} local.get {site} i64.store"
        result = Operand(text, result.shape)
    is_own_local = result.form is LOCAL and result.text not in [each.text for each in arguments]
    return (result._replace(form=WORD) if is_own_local else result).after(start)


def returned(writer: Writer, body: low.Block, wanted: Shape) -> Operand:
    """The value that some statements return."""
    writer.exits.append(leaving := Exit(writer.label(), wanted, writer.nesting))
    text, goes_on = writer.block(body)
    writer.exits.pop()
    last = leaving.only or (constant(None) if goes_on else HAND_OVER)
    if not leaving.is_used:
        return last.after(text)
    shape = join(leaving.shape, last.shape)
    if shape.classes == shapes.NONE:
        return constant(None).after(f"block {leaving.label} (result i64) {text} {writer.word(last)} end drop")
    return Operand(f"block {leaving.label} (result i64) {text} {writer.word(last)} end", shape)


# Calls of what is not known until play


def indirect(writer: Writer, index: str, arguments: Sequence[Operand], result: Shape) -> Operand:
    return Operand(
        f"{writer.words(arguments)} {index} call_indirect (param{' i64' * len(arguments)}) (result i64) {CHECK}", result
    )


def call_value(writer: Writer, function: Operand, given: Sequence[Operand], span: Span) -> Operand:
    if function.form is CONSTANT and function.shape.classes == _FUNCTION:
        return call(writer, cast(Target, function.constant), given, span).after(function.text)
    if not function.shape.classes & _FUNCTION:
        return call_method(writer, function, "__call__", given, span)
    start, (function, *held) = writer.held(function, *(fitted(writer, each, ANYTHING, span) for each in given))
    return indirect(writer, writer.address(function), held, function.shape.value or ANYTHING).after(start)


@cache
def _methods(classes: int, name: str) -> dict[FunctionType | None, int]:
    """The classes that share each method of this name. `None` stands for a field that holds a function."""
    found: dict[FunctionType | None, int] = {}
    for cls in shapes.members(classes):
        place = words.FIELDS[cls].get(name)
        built_in = next((code for base, code in METHODS.get(name, {}).items() if issubclass(cls, base)), None)
        method = None if place else built_in or getattr(cls, name, None)
        is_callable = _is_callable(annotated(place.annotation)) if place else isinstance(method, FunctionType)
        if is_callable and not vars(cls).get("_is_protocol"):
            key = cast(FunctionType | None, method)
            found[key] = found.get(key, 0) | only(cls)
    return found


def _is_callable(shape: Shape) -> bool:
    return bool(shape.classes & _FUNCTION) or any("__call__" in vars(each) for each in shapes.members(shape.classes))


def call_method(writer: Writer, owner: Operand, name: str, given: Sequence[Operand], span: Span) -> Operand:
    if owner.form is CONSTANT and (unknown := getattr(type(owner.constant), name, None)) in PYTHON_ONLY:
        return FAULT if unknown.__annotations__["return"] is NoReturn else HAND_OVER  # as for a failed `expect`
    methods = _methods(owner.shape.classes, name)
    if not methods and owner.shape.classes & shapes.SIZED:
        raise SubsetError(span, f"the method '{name}' of this class")
    if len(methods) > _FEW_METHODS and None not in methods:
        return _virtual(writer, cast(dict[FunctionType, int], methods), [owner, *given])

    def case(method: FunctionType | None, owner: Operand, *arguments: Operand) -> Operand:
        if method is None:
            return call_value(writer, objects.attribute(writer, owner, name), arguments, span)
        return call(writer, method, [owner, *arguments], span)

    cases: list[Case] = [(classes, partial(case, method)) for method, classes in methods.items()]
    return by_class(writer, cases, owner, *given)


def _virtual(writer: Writer, methods: dict[FunctionType, int], arguments: Sequence[Operand]) -> Operand:
    callees = {method: writer.symbols.callee(method, len(arguments)) for method in methods}
    by_number = {words.NUMBERS[cls]: callees[each] for each in methods for cls in shapes.members(methods[each])}
    start, held = writer.held(*arguments)
    number = f"{writer.word(held[0])} i64.const {words.CLASS_SHIFT} i64.shr_u i32.wrap_i64"
    return _chosen(writer, by_number, f"{number} i32.const {words.FIRST_TAG} i32.sub", held).after(start)


def dispatch(writer: Writer, table: low.FunctionTable, number: Operand, given: Sequence[Operand]) -> Operand:
    functions = set(table.functions.values())
    if len(functions) == 1:
        return call(writer, functions.pop(), given).after(number.effects)
    start, (number, *held) = writer.held(number, *given)
    by_number = {key: writer.symbols.callee(function, len(held)) for key, function in table.functions.items()}
    return _chosen(writer, by_number, writer.address(number), held).after(start)


def _chosen(writer: Writer, callees: dict[int, Callee], number: str, arguments: Sequence[Operand]) -> Operand:
    table = writer.refer(Jumps(callees))
    result = shapes.joined([each.result for each in callees.values()])
    return indirect(writer, f"{number} i32.const 2 i32.shl i32.load offset={table}", arguments, result)
