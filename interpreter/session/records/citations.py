"""Places in a rulebook, as plain data."""

from pathlib import PurePath

from attrs import frozen

from ....grammar.source import Span

_LONGEST_SOURCE = 300


@frozen
class Citation:
    file: str
    """The file's name, without its folder."""
    line: int
    source: str = ""
    """The line as it is written, if it is to be quoted."""


def cite(span: Span, quoted: bool = True) -> Citation:
    source = span.line_text.strip()[:_LONGEST_SOURCE] if quoted else ""
    return Citation(PurePath(span.source.name).name, span.line, source)
