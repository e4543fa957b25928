"""What the reader is told about a deck: its file, its fields and its directions."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from attrs import frozen

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError, did_you_mean
from ..spreadsheets import MAX_CELLS, column_key

D = TypeVar("D", bound=nodes.Direction)


@frozen
class DeckField:
    name: str
    type: Literal["number", "flag", "text", "other"]
    expected: bool
    """Whether sheets usually give it (a `has` field, `name` or `copies`), so that lacking it suggests a misreading."""
    gives_links: bool = False
    """Whether it is a map's `links` column, rather than a field that a deck's kind happens to call `links`."""


@frozen
class SheetRequest:
    file: str
    """The file's name in messages."""
    deck: str
    kind: str
    fields: Mapping[str, DeckField]
    """By `column_key`. It includes the columns that every deck has, such as `copies`."""
    directions: tuple[nodes.Direction, ...] = ()
    max_cells: int = MAX_CELLS

    def every(self, sort: type[D]) -> list[D]:
        return [direction for direction in self.directions if isinstance(direction, sort)]

    def only(self, sort: type[D]) -> D | None:
        found = self.every(sort)
        if len(found) > 1:
            raise duplicate_error(found[0], found[1], "this is said twice")
        return found[0] if found else None

    def columns_read(self) -> list[nodes.Column]:
        """The columns that `read column` and `skip rows if` name."""
        return [each.column for each in self.directions if isinstance(each, nodes.ReadColumn | nodes.SkipRowsIf)]

    def field(self, name: nodes.Name) -> DeckField:
        if found := self.fields.get(column_key(name.text)):
            return found
        hint = did_you_mean(name.text, (field.name for field in self.fields.values()))
        message = f"the kind '{self.kind}' has no field '{name.text}'"
        raise RulebookError([Diagnostic(name.span, message, hint or f"Declare it in '{self.kind}' with 'has'.")])


def duplicate_error(first: nodes.Node, second: nodes.Node, message: str) -> RulebookError:
    return RulebookError(
        [Diagnostic(second.span, message, "Remove one of them.", related=((first.span, "first here"),))]
    )
