"""Numbers a rulebook's records, so that those of two linkings, or of two processes, can be matched."""

from typing import NamedTuple

from ....grammar.source import NOWHERE, Source, Span
from ...ir.lowering.layout import Layout
from ...runtime import model, values
from .words import FIELDS


class Spot(NamedTuple):
    """A span without its file's text, to be kept in the cache."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of(cls, span: Span) -> "Spot":
        return cls(span.source.name, span.line, span.column, span.end_line, span.end_column)


class Records:
    def __init__(self, layout: Layout) -> None:
        self.in_order: list[object] = []
        self._sources: dict[str, Source] = {}
        waiting: list[object] = [model.PASS, model.DONE, model.TURNS, model.TOGETHER, model.UNFILLED]
        waiting += values.BLANK, values.PAIR, layout.compiled
        for table in layout.kinds, layout.fields, layout.zones, layout.cards, layout.abilities:
            waiting += table.values()
        seen: set[int] = set()
        for value in waiting:
            if type(value) is Span:
                self._sources.setdefault(value.source.name, value.source)
            elif isinstance(value, tuple | list | dict):
                waiting += [*value, *value.values()] if isinstance(value, dict) else value
            elif FIELDS.get(type(value)) and not isinstance(value, int) and id(value) not in seen:
                seen.add(id(value))
                self.in_order.append(value)
                waiting += [getattr(value, name) for name in FIELDS[type(value)]]

    def span_at(self, spot: Spot) -> Span:
        return Span(self._sources[spot.file], *spot[1:]) if spot.file in self._sources else NOWHERE
