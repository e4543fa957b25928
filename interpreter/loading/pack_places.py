"""The places that a pack's `for` goes through, and the values that the map writes out for them."""

import re
from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError, did_you_mean
from ...grammar.spreadsheets import column_key
from .columns import Columns, row_values
from .names import row_names

_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,18}")


class WrittenMap:
    """A map as the last variant leaves it."""

    def __init__(self, zone: nodes.Zone, columns: Columns, enums: Mapping[str, Sequence[nodes.Name]]) -> None:
        self.zone, self._columns, self._enums = zone, columns, enums
        self._cells: dict[str, dict[str, str]] = {}
        self._entries: dict[str, list[nodes.Entry]] = {}
        self.columns_read: set[str] = set()
        titles = columns.of(zone)
        for part in zone.contents:
            if isinstance(part, nodes.Table):
                for name, row in zip(row_names(part), part.rows, strict=True):
                    self._cells[name or columns.kind_of(zone)] = row_values(part, row, titles)
            elif isinstance(part, nodes.Entry):
                self._entries.setdefault(part.name.text, []).append(part)

    def value(self, place: str, column: nodes.Name) -> nodes.Expression:
        fields = self._columns.fields_in(self.zone)
        declared = [field for field in fields if field.name.text == column.text]
        if not declared:
            names = list(dict.fromkeys(["name", *(field.name.text for field in fields)]))
            hint = did_you_mean(column.text, names) or f"A card's 'for' can read: {', '.join(names)}."
            message = f"the map '{self.zone.name.text}' has no column '{column.text}'"
            raise RulebookError([Diagnostic(column.span, message, hint)])
        if (found := self._written(place, declared)) is None or not self._is_plain(found):
            message = f"a card's 'for' cannot read the '{column.text}' of '{place}'"
            hint = "It reads only a number, flag, text or enum value that is written out. Put one in the place's row."
            raise RulebookError([Diagnostic(column.span, message, hint)])
        self.columns_read.add(column.text)
        return _moved(found, column)

    def _written(self, place: str, declared: list[nodes.Value]) -> nodes.Expression | None:
        """An entry's `with` wins over the row's cell, and that over the nearest starting value."""
        name, entries = declared[0].name.text, self._entries.get(place, [])[::-1]
        for setting in (setting for entry in entries for setting in entry.settings):
            if setting.name and setting.name.text == name:
                is_a_card = isinstance(setting.value, nodes.Text) and self._type(declared[-1]) != "text"
                return None if is_a_card else setting.value
        if cell := self._cells.get(place, {}).get(name):
            return self._from_cell(cell, self._type(declared[-1]))
        own = [each for entry in entries for each in entry.members if isinstance(each, nodes.Value)]
        starts = (field.first for field in (*own, *declared) if field.name.text == name and field.first)
        blanks: dict[str, nodes.Expression] = {"flag": nodes.Flag(False), "text": nodes.Text(())}
        return next(starts, blanks.get(self._type(declared[-1])))

    def _type(self, field: nodes.Value) -> str:
        if field.type:
            return field.type.name.text
        match field.first:
            case nodes.Number() | nodes.Unary("-"):
                return "number"
            case nodes.Flag():
                return "flag"
            case nodes.Text():
                return "text"
        return next((enum for enum, values in self._enums.items() if field.first in values), "")

    def _from_cell(self, cell: str, type_name: str) -> nodes.Expression | None:
        if type_name == "text":
            return nodes.Text((cell,))
        if type_name == "flag" and cell in ("yes", "no"):
            return nodes.Flag(cell == "yes")
        if type_name == "number" and _WHOLE_NUMBER.fullmatch(cell):
            size = nodes.Number(abs(int(cell)))
            return nodes.Unary("-", size) if int(cell) < 0 else size
        values = self._enums.get(type_name, ())
        return next((value for value in values if column_key(value.text) == column_key(cell)), None)

    def _is_plain(self, value: nodes.Expression) -> bool:
        match value:
            case nodes.Number() | nodes.Flag() | nodes.Unary("-", nodes.Number()):
                return True
            case nodes.Text(parts):
                return all(isinstance(part, str) for part in parts)
        return any(value in values for values in self._enums.values())


@frozen
class Place:
    name: nodes.Text
    map: WrittenMap

    def column(self, name: nodes.Name) -> nodes.Expression:
        return self.name if name.text == "name" else self.map.value(str(self.name.parts[0]), name)


def _moved(value: nodes.Expression, to: nodes.Node) -> nodes.Expression:
    """A copy that messages report at `to`."""
    if isinstance(value, nodes.Unary):
        return evolve(value, operand=_moved(value.operand, to), span=to.span)
    return nodes.with_fields(value, span=to.span)
