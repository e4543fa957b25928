"""Emits a whole function."""

from collections.abc import Sequence

from ....ir import low
from ..shapes import Shape
from . import calls
from .callees import Callee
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


def emit_function(symbols: Symbols, callee: Callee, name: str, shapes: Sequence[Shape] = ()) -> str:
    """Every function takes words and gives a word. `shapes` may say more about its arguments than its types do."""
    writer = _Writer(symbols)
    shapes = shapes or [symbols.shape_of(each.type, each.optional) for each in callee.parameters]
    result = calls.inline(writer, callee, [Operand(f"local.get {n}", shape, LOCAL) for n, shape in enumerate(shapes)])
    body = writer.word(result)
    declared = " ".join([f"(local {each} i64)" for each in writer.locals])
    heading = f"func {name} (param{' i64' * len(shapes)}) (result i64) {declared}"
    return f"({heading} block $unwind block $hand_over {body} return end unreachable end i64.const 0)"
