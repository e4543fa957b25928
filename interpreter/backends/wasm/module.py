"""Builds the module for one rulebook and one class of job: all the code that the job can reach, and its constants."""

import re
import struct
from types import FunctionType
from typing import NoReturn, assert_never, cast

from ....grammar.source import NOWHERE, Span
from ... import ir
from ...ir import low, passes
from ...ir.lowering import Linker
from ...ir.order import Demands
from ...runtime import model
from ...runtime.bulk.job import Job
from ...runtime.bulk.store import StoringJob
from ..pause_points import pause_points
from . import shapes, words
from .emitter import Callee, Symbols, emit_function, rules_callee, runtime_callee
from .emitter.callees import takes_starred
from .emitter.code import Address, Code, Jumps, Name, Need, Site, Table, Word
from .emitter.writer import Target
from .image import TooLarge
from .machine import limits_now
from .prelude import collector
from .prelude.declaring import REPLACEMENTS
from .prelude.memory import END, PAGE, SIZES, STATIC
from .records import Records, Spot
from .shapes import Shape
from .statics import NO_CODE, Continuation, StaticImage, Statics
from .unwinding import with_checks

_GENERAL: dict[object, Code] = {}
"""The runtime's functions are emitted only once, however many rulebooks are compiled."""


class ModuleBuilder(Symbols):
    """It is the `Backend` of a linking of its own, whose records hold the low IR's functions in place of code."""

    def __init__(self, program: ir.Program, demands: Demands | None, job: type[Job], profiled: bool) -> None:
        self._roles: dict[low.Function, str] = {}
        self._linker = Linker(program, demands, self)
        self._job, self._limits = job, limits_now()
        self.fixed = {**job.FIXED, "compiled": self._linker.layout.compiled}
        self.is_profiled, self.inlined_sizes = profiled, {}
        self._image = StaticImage(self._function_word)
        self._callees: dict[low.Function, Callee] = {}
        self._points: dict[Callee, Continuation] = {}
        self._names: dict[Name, str] = {}
        self._waiting: list[Name] = []
        self._indexes: dict[Callee, int] = {}
        self._tables: dict[bytes, int] = {}
        self._shapes: dict[tuple[ir.Type, bool], Shape] = {}
        self._sites = {NOWHERE: 0} if profiled else {}
        self._is_usable = True

    def install(self, holder: object, attribute: str, function: low.Function, *, for_people: bool = False) -> None:
        self._roles[function] = attribute
        setattr(holder, attribute, function)

    def compile(self, function: low.Function) -> NoReturn:
        raise AssertionError("only Python explains a failed `expect`")

    def build(self, expression: ir.Expression | None) -> tuple[str, Statics]:
        """The module's text, and what goes with it."""
        image = self._image
        records = [image.word_of(record) for record in Records(self._linker.layout).in_order]
        entered = self._function_word(self._linker.expression(expression, False)) if expression else NO_CODE
        run = self._resolved(Name(self.callee(collector.run, 1), (Shape(shapes.only(self._job)),)))
        functions = []
        while self._fill_image() or self._waiting:
            while self._waiting:
                functions.append(self._function(self._waiting.pop()))
        table = " ".join([self._names[Name(callee)] for callee in self._indexes])
        store = '(memory $store (export "store") i64 0)' if issubclass(self._job, StoringJob) else ""
        heading = f"""(module (memory (export "memory") {END // PAGE} {END // PAGE}) {store}
            (global $raised (mut i64) (i64.const 0))
            (global $top (export "top") (mut i64) (i64.const 0))
            (table {len(self._indexes) + 2} {len(self._indexes) + 2} funcref) (elem (i32.const 2) func {table})
            (func (export "run") (param i64) i64.const 0 global.set $raised local.get 0 call {run} drop
                global.get $raised i32.wrap_i64 if unreachable end)"""
        return "\n".join([heading, *with_checks(functions), ")"]), self._statics(records, entered)

    def _fill_image(self) -> bool:
        """Says whether that put more functions in the module."""
        while True:
            try:
                self._image.finish()
                return bool(self._waiting)
            except TooLarge:
                self._is_usable = False

    def _statics(self, records: list[int], expression: int) -> Statics:
        sizes = struct.pack(f"<{len(words.CLASSES)}q", *(words.size_of(each) // words.WORD for each in words.CLASSES))
        continuations: dict[Continuation, int] = {}
        for callee, point in self._points.items():
            is_known = callee in self._indexes and point not in continuations
            continuations[point] = words.tagged(FunctionType, self._indexes[callee]) if is_known else NO_CODE
        return Statics(
            sizes.ljust(STATIC - SIZES, b"\0") + self._image.data.tobytes(),
            records,
            self._image.by_value,
            {word: Spot.of(value) for word, value in self._image.originals.items() if isinstance(value, Span)},
            continuations,
            expression,
            [Spot.of(span) for span in self._sites],
            self._is_usable,
        )

    def _function(self, name: Name) -> str:
        key = (name, self.is_profiled, *self._job.FIXED.items())
        code = _GENERAL.get(key) or emit_function(self, *name)
        if code.is_general:
            _GENERAL[key] = code
        for field, classes in code.reads.items():
            self._image.note_read(classes, field)
        return f"(func {self._names[name]} {code.linked(self._resolved)})"

    def _resolved(self, need: Need) -> int | str:
        """Asking for a function or a constant puts it in the module."""
        match need:
            case Name():
                if need not in self._names:
                    self._names[need] = f"${re.sub(r'[^A-Za-z0-9_.]', '', need.callee.name)}_{len(self._names)}"
                    self._waiting.append(need)
                return self._names[need]
            case Word():
                return self._image.word_of(need.value)
            case Address():
                return self._image.word_of(need.value) & words.ADDRESS_MASK
            case Table():
                if need.data not in self._tables:
                    self._tables[need.data] = self._image.add_bytes(need.data)
                return self._tables[need.data]
            case Jumps(callees):
                indexes = [self._index_of(callees[n]) if n in callees else 0 for n in range(max(callees) + 1)]
                return self._resolved(Table(struct.pack(f"<{len(indexes)}I", *indexes)))
            case Site():
                return self._sites.setdefault(need.span, len(self._sites))
            case _:
                assert_never(need)

    def _index_of(self, callee: Callee) -> int:
        """Its place in the table that indirect calls go through."""
        self._resolved(Name(callee))
        return self._indexes.setdefault(callee, len(self._indexes) + 2)

    def _function_word(self, value: object) -> int:
        if value is model.no_code:
            return NO_CODE
        if isinstance(value, low.Function):
            return words.tagged(FunctionType, self._index_of(self.callee(value, 0)))
        if isinstance(value, FunctionType):
            return words.tagged(FunctionType, self._index_of(self.callee(REPLACEMENTS.get(value, value), 0)))
        return 0

    # What the emitter asks for

    def callee(self, target: Target, arguments: int) -> Callee:
        if not isinstance(target, low.Function):
            function = cast(FunctionType, target)
            starred = arguments - function.__code__.co_argcount if takes_starred(function) else 0
            return runtime_callee(function, starred, self._limits)
        if target not in self._callees:
            parts = passes.parts_of(target)
            self._callees.update({part.function: rules_callee(part) for part in parts})
            for segment, (span, role, number) in pause_points(parts, self._roles.get(target, "")).items():
                self._points[self._callees[segment]] = Continuation(Spot.of(span), role, number)
        return self._callees[target]

    def shape_of(self, found: ir.Type, optional: bool) -> Shape:
        if (shape := self._shapes.get((found, optional))) is None:
            shape = self._shapes[found, optional] = shapes.typed(found, optional)
        return shape
