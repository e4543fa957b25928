"""The columns that a deck's tables can have, and the values in their rows."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ...grammar import nodes
from ...grammar.sheets.request import DeckField
from ...grammar.spreadsheets import LINKS, OWN_COLUMNS, column_key

_WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]0+")
_FLAGS = {"true": "yes", "x": "yes", "1": "yes", "yes": "yes", "false": "no", "0": "no", "no": "no"}
_OWN_FIELDS = {
    "name": DeckField("name", "text", expected=True),
    "copies": DeckField("copies", "number", expected=True),
    "abilities": DeckField("abilities", "other", expected=False),
    "description": DeckField("description", "text", expected=False),
    LINKS: DeckField(LINKS, "other", expected=True, gives_links=True),
}


class Columns:
    """The fields of every kind, with those that variants add, since spreadsheets are read before variants apply."""

    def __init__(self, declarations: Iterable[nodes.Declaration]) -> None:
        self._fields: dict[str, list[nodes.Value]] = defaultdict(list)
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._deck_kinds: dict[str, str] = {}
        self.maps: set[str] = set()
        for declaration in declarations:
            self._collect(declaration)

    def of(self, deck: nodes.Zone) -> dict[str, nodes.Value | None]:
        """Each column's field, by `column_key`. A built-in column such as `copies` may have none."""
        columns: dict[str, nodes.Value | None] = dict.fromkeys(OWN_COLUMNS)
        if deck.shape == "map" or (deck.kind is None and deck.name.text in self.maps):
            columns[LINKS] = None
        columns.update((column_key(field.name.text), field) for field in self.fields_in(deck))
        return columns

    def fields_in(self, deck: nodes.Zone) -> list[nodes.Value]:
        """The fields that a deck's kind declares, and then those of each kind that it extends."""
        waiting = [self.kind_of(deck)]
        seen = set(waiting)
        for kind in waiting:
            waiting += sorted(self._parents[kind] - seen)
            seen |= self._parents[kind]
        return [field for kind in waiting for field in self._fields[kind]]

    def kind_of(self, deck: nodes.Zone) -> str:
        return deck.kind.text if deck.kind else self._deck_kinds.get(deck.name.text, "")

    def fields_of(self, deck: nodes.Zone) -> dict[str, DeckField]:
        """The columns of `of`, in the form that the spreadsheet reader takes."""
        return {key: _described(field) if field else _OWN_FIELDS[key] for key, field in self.of(deck).items()}

    def _collect(self, node: nodes.Node, owner: str = "") -> None:
        match node:
            case nodes.Value() if owner:
                self._fields[owner].append(node)
            case nodes.Zone() if node.kind:
                self._deck_kinds[node.name.text] = node.kind.text
                self.maps.update([node.name.text] if node.shape == "map" else [])
            case nodes.Kind():
                if node.parent:
                    self._parents[node.name.text].add(node.parent.text)
                for member in node.members:
                    self._collect(member, node.name.text)
            case nodes.Extend():
                self._collect(node.addition, owner)
            case nodes.Replace():
                self._collect(node.declaration, node.owner.text if node.owner else owner)


def _described(field: nodes.Value) -> DeckField:
    name, expected = field.name.text, field.sort == "has" or field.first is None
    if _holds(field, "number", nodes.Number):
        return DeckField(name, "number", expected)
    if _holds(field, "flag", nodes.Flag):
        return DeckField(name, "flag", expected)
    return DeckField(name, "text" if _holds(field, "text", nodes.Text) else "other", expected)


def row_values(table: nodes.Table, row: nodes.Row, columns: dict[str, nodes.Value | None]) -> dict[str, str]:
    """A row's filled cells in the known columns, by field name, with flags and numbers in their usual spelling."""
    values = {}
    for title, cell in zip(table.header.cells, row.cells, strict=True):
        key = column_key(title.text)
        if key in columns and cell.text:
            field = columns[key]
            values[field.name.text if field else key] = _tidy(cell.text, key, field)
    return values


def _tidy(text: str, key: str, field: nodes.Value | None) -> str:
    if field and _holds(field, "flag", nodes.Flag):
        return _FLAGS.get(text.casefold(), text)
    is_number = key == "copies" or (field and _holds(field, "number", nodes.Number))
    return whole[1] if is_number and (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def _holds(field: nodes.Value, type_name: str, literal: type[nodes.Expression]) -> bool:
    first = field.first.operand if isinstance(field.first, nodes.Unary) else field.first
    return field.type.name.text == type_name if field.type else isinstance(first, literal)
