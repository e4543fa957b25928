"""Source files, and spans of text in them."""

from functools import cached_property

from attrs import field, frozen


@frozen(eq=False, slots=False)
class Source:
    """A file's text, under the name that messages give it."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


@frozen
class Span:
    """A stretch of a source. Lines and columns count from 1, and the end column is the first one past it.

    In a spreadsheet the line is the row and the column is the cell's column.
    """

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    @property
    def line_text(self) -> str:
        lines = self.source.lines
        return lines[self.line - 1] if 0 < self.line <= len(lines) else ""

    @property
    def text(self) -> str:
        """The text of the span, joined into one line."""
        lines = self.source.lines[self.line - 1 : self.end_line]
        if not lines:
            return ""
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return " ".join(line.strip() for line in lines)


NOWHERE = Span(Source("<built in>", ""), 1, 1, 1, 1)
