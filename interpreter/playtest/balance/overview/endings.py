"""The `end game` lines of a rulebook, and which of them could have ended a game with a given reason."""

from typing import NamedTuple

from .....grammar.source import Span
from .... import ir
from ....checker.unit_code import code_of
from ....game.rules import Rules


class EndingLine(NamedTuple):
    pieces: tuple[str, ...]
    """The fixed parts of its reason. A value is filled in between each two."""
    span: Span

    @property
    def name(self) -> str:
        return "…".join(self.pieces)

    def could_give(self, reason: str) -> bool:
        if len(self.pieces) == 1:
            return reason == self.pieces[0]
        first, *middle, last = self.pieces
        if not reason.startswith(first):
            return False
        rest = reason[len(first) :]
        for piece in middle:
            if piece not in rest:
                return False
            rest = rest[rest.index(piece) + len(piece) :]
        return rest.endswith(last)


def ending_lines(rules: Rules) -> list[EndingLine]:
    program = rules.engine.program
    nodes = [node for unit in [*program.events.values(), *program.rules.values()] for node in code_of(program, unit)]
    return list(dict.fromkeys(EndingLine(_pieces(n.reason), n.span) for n in nodes if isinstance(n, ir.EndGame)))


def _pieces(reason: ir.Expression | None) -> tuple[str, ...]:
    match reason:
        case None:
            return ("",)
        case ir.Literal(value=str() as text):
            return (text,)
        case ir.Text():
            pieces = [""]
            for part in reason.parts:
                if isinstance(part, str):
                    pieces[-1] += part
                else:
                    pieces.append("")
            return tuple(pieces)
    return ("", "")
