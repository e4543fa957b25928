"""Emits a whole function."""

from collections.abc import Sequence

from ....ir import low
from ..prelude.memory import FAULTED
from ..shapes import Shape
from . import calls
from .callees import Callee, Origin
from .code import Code
from .expressions import emit_expression
from .operands import LOCAL, Operand
from .statements import emit_block
from .writer import Symbols, Target, Writer, Written


class _Writer(Writer):
    def expression(self, node: low.Expression) -> Operand:
        return emit_expression(self, node)

    def block(self, body: low.Block) -> Written:
        return emit_block(self, body)

    def call(self, target: Target, *arguments: Operand) -> Operand:
        return calls.call(self, target, arguments)


def emit_function(symbols: Symbols, callee: Callee, shapes: Sequence[Shape] = ()) -> Code:
    """Every function takes words and gives a word. `shapes` may say more about its arguments than its types do."""
    writer = _Writer(symbols)
    shapes = shapes or [symbols.shape_of(each.type, each.optional) for each in callee.parameters]
    result = calls.inline(writer, callee, [Operand(f"local.get {n}", shape, LOCAL) for n, shape in enumerate(shapes)])
    body = writer.word(result)
    declared = " ".join([f"(local {each} i64)" for each in writer.locals])
    body = f"block $fault {body} return end i32.const {FAULTED} i64.const 1 i64.store"
    text = f"(param{' i64' * len(shapes)}) (result i64) {declared} block $unwind block $hand_over {body} end"
    is_general = writer.is_general and callee.origin is not Origin.RULES
    return Code(f"{text} unreachable end i64.const 0", writer.needs, writer.reads, is_general)
