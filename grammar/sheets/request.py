"""What a deck asks of its spreadsheet."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from attrs import frozen

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError, did_you_mean
from ..spreadsheets import MOST_CELLS, column_key

D = TypeVar("D", bound=nodes.Direction)


@frozen
class Field:
    name: str
    type: Literal["number", "flag", "text", "other"]
    expected: bool
    """Whether a sheet that lacks it may well have it under another header: a `has` field, `name` or `copies`."""


@frozen
class Request:
    file: str
    """What messages call it."""
    deck: str
    kind: str
    fields: Mapping[str, Field]
    """By `column_key`, with the columns that every deck has."""
    directions: tuple[nodes.Direction, ...] = ()
    most_cells: int = MOST_CELLS

    def every(self, sort: type[D]) -> list[D]:
        return [direction for direction in self.directions if isinstance(direction, sort)]

    def only(self, sort: type[D]) -> D | None:
        found = self.every(sort)
        if len(found) > 1:
            raise said_twice(found[0], found[1], "this is said twice")
        return found[0] if found else None

    def columns_read(self) -> list[nodes.Column]:
        """Those that the directions tie to fields or test."""
        return [each.column for each in self.directions if isinstance(each, nodes.ReadColumn | nodes.SkipRowsIf)]

    def field(self, name: nodes.Name) -> Field:
        if found := self.fields.get(column_key(name.text)):
            return found
        hint = did_you_mean(name.text, (field.name for field in self.fields.values()))
        message = f"the kind '{self.kind}' has no field '{name.text}'"
        raise RulebookError([Diagnostic(name.span, message, hint or f"Declare it in '{self.kind}' with 'has'.")])


def said_twice(first: nodes.Node, second: nodes.Node, message: str) -> RulebookError:
    return RulebookError(
        [Diagnostic(second.span, message, "Remove one of them.", related=((first.span, "first here"),))]
    )
