"""Converts spans and diagnostics to JSON."""

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from ...grammar.spreadsheets import sheet_of


def place_record(span: Span) -> dict[str, object]:
    return {
        "file": span.source.name,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    } | ({"sheet": sheet} if (sheet := sheet_of(span)) else {})


def diagnostic_record(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        **place_record(diagnostic.span),
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "related": [place_record(span) | {"note": note} for span, note in diagnostic.related],
    }
