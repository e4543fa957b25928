"""Puts each deck's spreadsheet into the tree as a table."""

from collections.abc import Sequence

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError
from ...grammar.sheets.request import Field, Request
from ...grammar.source import Source
from ...grammar.spreadsheets import MOST_CELLS, SUFFIXES, Reading
from .columns import Columns
from .errors import Findings, Refusal
from .reader import Layer, Reader, plain
from .restocking import SCRIPT_OF


def fields_when_replaced(fields: dict[str, Field]) -> dict[str, Field]:
    return {SCRIPT_OF: Field(SCRIPT_OF, "text", expected=False)} | fields


class Sheets:
    """A header row is found by the fields that it names, so the fields of every layer's kinds are gathered first."""

    def __init__(self, reader: Reader, layers: Sequence[Layer], findings: Findings) -> None:
        self._reader, self._findings = reader, findings
        self._cells_left = MOST_CELLS
        self.by_place: dict[str, Reading] = {}
        self.by_source: dict[Source, Reading] = {}
        self._columns = Columns(declaration for layer in layers for declaration in layer.declarations)

    def fill(self, layer: Layer) -> list[nodes.Declaration]:
        return [self._filled(declaration, layer) for declaration in layer.declarations]

    def _filled(self, node: nodes.Declaration, layer: Layer) -> nodes.Declaration:
        match node:
            case nodes.Zone():
                return self._filled_deck(node, layer)
            case nodes.Kind() | nodes.Entry():
                return evolve(node, members=tuple(self._filled(member, layer) for member in node.members))
            case nodes.Extend():
                addition = self._filled(node.addition, layer)
                assert isinstance(addition, type(node.addition))
                return evolve(node, addition=addition)
            case nodes.Replace(nodes.Zone() as deck):
                return evolve(node, declaration=self._filled_deck(deck, layer, replaces=True))
            case nodes.Replace():
                return evolve(node, declaration=self._filled(node.declaration, layer))
        return node

    def _filled_deck(self, deck: nodes.Zone, layer: Layer, replaces: bool = False) -> nodes.Zone:
        contents = tuple(self._filled(item, layer) for item in deck.contents)
        if deck.file and not self._findings.full:
            try:
                contents = (self._table(deck, deck.file, layer, replaces), *contents)
            except Refusal as refusal:
                self._findings.add(refusal.at(deck.file.span))
                self._findings.lost_a_file = True
            except RulebookError as error:
                self._findings.add(*error.diagnostics)
                self._findings.lost_a_file = True
        return evolve(deck, contents=contents, directions=())

    def _table(self, deck: nodes.Zone, file: nodes.Text, layer: Layer, replaces: bool) -> nodes.Table:
        written = plain(file)
        key = self._reader.key_beside(file.span, written, layer.key)
        if not key.lower().endswith(SUFFIXES):
            raise Refusal(f"'{written}' is not a spreadsheet", f"A spreadsheet's name ends in {', '.join(SUFFIXES)}.")
        name, place = self._reader.store.name(key), self._reader.place(file.span)
        kind, fields = self._columns.kind_of(deck), self._columns.fields_of(deck)
        fields = fields_when_replaced(fields) if replaces else fields
        request = Request(name, deck.name.text, kind, fields, deck.directions, self._cells_left)
        reading = self._reader.store.reading(place, key, request)
        if reading is None:
            from ...grammar.sheets.reader import read_sheet  # saves and most games do without it

            reading, warnings = read_sheet(request, self._reader.read(key, "spreadsheets"))
            self._findings.add(*warnings)
        self._cells_left -= len(reading.rows) * len(reading.columns)
        table = reading.table(name, written)
        self.by_place[place] = self.by_source[table.span.source] = reading
        return table
