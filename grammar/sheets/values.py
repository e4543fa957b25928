"""Applies a deck's `read "…" as …` lines, which give values to unusual cells."""

import re
from collections import defaultdict

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError
from .grids import tidy
from .request import DeckField, SheetRequest
from .selection import folded

MAX_PATTERNS = 50

_TIMES = re.compile(r"[x\u00d7] ?(\d+)|(\d+) ?[x\u00d7]", re.IGNORECASE)


class CellValues:
    """If several lines match a cell, a plain text beats one with braces. Then a line that names a field beats one that
    does not, and then the first wins.
    """

    def __init__(self, request: SheetRequest) -> None:
        self._plain: dict[str, list[tuple[frozenset[DeckField], nodes.Text]]] = defaultdict(list)
        self._patterns: list[tuple[re.Pattern[str], list[nodes.Name], frozenset[DeckField], nodes.Text]] = []
        self._known: dict[tuple[str, str], str | None] = {}
        for direction in sorted(request.every(nodes.ReadCells), key=lambda direction: not direction.fields):
            fields = frozenset(map(request.field, direction.fields))
            for pattern in direction.patterns:
                self._add(pattern, fields, direction.value)
        self.are_stated = bool(self._plain or self._patterns)

    def _add(self, pattern: nodes.Text, fields: frozenset[DeckField], value: nodes.Text) -> None:
        placeholders = [part for part in pattern.parts if isinstance(part, nodes.Name)]
        if not placeholders:
            self._plain[folded("".join(map(str, pattern.parts)))].append((fields, value))
            return
        if len(self._patterns) == MAX_PATTERNS:
            message = f"this deck goes past the limit of {MAX_PATTERNS} texts with braces"
            raise RulebookError([Diagnostic(pattern.span, message)])
        parts = (re.escape(part) if isinstance(part, str) else r"(-?\d{1,18}+)" for part in pattern.parts)
        self._patterns.append((re.compile("".join(parts), re.IGNORECASE), placeholders, fields, value))

    def of(self, cell: str, field: DeckField) -> str | None:
        """The value to use in place of the cell's text, or `None` to use the text."""
        if not self.are_stated and field.name != "copies":
            return None
        if (cell, field.name) not in self._known:
            self._known[cell, field.name] = self._find(cell, field)
        return self._known[cell, field.name]

    def _find(self, cell: str, field: DeckField) -> str | None:
        for fields, value in self._plain.get(cell.casefold(), ()):
            if _applies(fields, field):
                return _filled(value, {})
        for pattern, placeholders, fields, value in self._patterns:
            if _applies(fields, field) and (found := pattern.fullmatch(cell)):
                return _filled(value, dict(zip(placeholders, found.groups(), strict=True)))
        times = _TIMES.fullmatch(cell) if field.name == "copies" else None
        return times[1] or times[2] if times else None


def _applies(fields: frozenset[DeckField], field: DeckField) -> bool:
    return field in fields if fields else field.type != "text"


def _filled(value: nodes.Text, numbers: dict[nodes.Name, str]) -> str:
    return tidy("".join(numbers[part] if isinstance(part, nodes.Name) else str(part) for part in value.parts))
