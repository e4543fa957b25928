"""Collects warnings and makes errors about a sheet, each pointing at a cell and with a hint."""

from collections.abc import Sequence

from attrs import Factory, define

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError, harmless
from ..printing.directions import direction_line
from ..source import Source, Span
from ..spreadsheets import cell_span, shortened
from .grids import SheetRow
from .request import SheetRequest

_MAX_LISTED = 6


@define
class SheetReport:
    request: SheetRequest
    sheet: str = ""
    warnings: list[Diagnostic] = Factory(list)

    def warn(self, row: SheetRow, column: int, message: str, hint: str) -> None:
        self.warnings.append(Diagnostic(self._span(row, column), harmless(message), harmless(hint), "warning"))

    def warn_at(self, direction: nodes.Node, message: str, hint: str) -> None:
        self.warnings.append(Diagnostic(direction.span, harmless(message), harmless(hint), "warning"))

    def error(self, row: SheetRow, column: int, message: str, hint: str = "") -> RulebookError:
        return RulebookError([Diagnostic(self._span(row, column), harmless(message), harmless(hint))])

    def write(self, *choices: tuple[nodes.Direction | str, str]) -> str:
        """A hint that offers directions to write. Each choice is a direction, and words that say when to use it."""
        lines = ((line if isinstance(line, str) else direction_line(line), when) for line, when in choices)
        offers = ", or ".join(f"`{line}` {when}".strip() for line, when in lines)
        return f"Under the deck '{self.request.deck}', write {offers}."

    @property
    def where(self) -> str:
        return f"the sheet '{self.sheet}' of '{self.request.file}'" if self.sheet else f"'{self.request.file}'"

    def _span(self, row: SheetRow, column: int) -> Span:
        line = " | ".join(row.cells[:50]).rstrip(" |")
        return cell_span(Source(self.request.file, ""), self.sheet, row.number, column + 1, row[column], line)


def quoted(text: str) -> str:
    return f"'{shortened(text, 40)}'"


def listed(words: Sequence[str], joiner: str = "and") -> str:
    if len(words) > _MAX_LISTED:
        words = [*words[: _MAX_LISTED - 1], f"{len(words) - _MAX_LISTED + 1} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def can_be_typed(text: str) -> bool:
    """Whether a text is short and plain enough for a hint to name a row or a column by it."""
    return 0 < len(text) <= 40 and text.isprintable() and "`" not in text
