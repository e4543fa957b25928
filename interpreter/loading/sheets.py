"""Puts each deck's spreadsheet into the tree as a table."""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError
from ...grammar.sheets.request import DeckField, SheetRequest
from ...grammar.source import Source
from ...grammar.spreadsheets import MAX_CELLS, SUFFIXES, SheetDeck
from .columns import Columns
from .errors import FileUnavailable, LoadFindings
from .reader import Layer, RulebookReader, plain
from .replaced_decks import SCRIPT_OF

N = TypeVar("N", bound=nodes.Node)
_MAY_HOLD_DECKS = (nodes.Kind, nodes.Entry, nodes.Extend, nodes.Replace)


def fields_when_replaced(fields: dict[str, DeckField]) -> dict[str, DeckField]:
    return {SCRIPT_OF: DeckField(SCRIPT_OF, "text", expected=False)} | fields


class Sheets:
    """Reads the decks' spreadsheets. It needs every layer's fields, since a header is found by the fields it names."""

    def __init__(self, reader: RulebookReader, layers: Sequence[Layer], findings: LoadFindings) -> None:
        self._reader, self._findings = reader, findings
        self._cells_left = MAX_CELLS
        self.by_place: dict[str, SheetDeck] = {}
        self.by_source: dict[Source, SheetDeck] = {}
        self._columns = Columns(declaration for layer in layers for declaration in layer.declarations)

    def fill(self, layer: Layer) -> Sequence[nodes.Declaration]:
        """The layer's declarations, with a table in each deck that names a spreadsheet."""
        return self._with_tables(nodes.File(None, layer.declarations), layer).declarations

    def _with_tables(self, holder: N, layer: Layer) -> N:
        def change(child: nodes.Node) -> nodes.Node:
            if isinstance(child, nodes.Zone):
                return self._filled_deck(child, layer, replaces=isinstance(holder, nodes.Replace))
            return self._with_tables(child, layer) if isinstance(child, _MAY_HOLD_DECKS) else child

        return nodes.rewrite(holder, change)

    def _filled_deck(self, deck: nodes.Zone, layer: Layer, replaces: bool) -> nodes.Zone:
        contents = self._with_tables(deck, layer).contents
        if deck.file and not self._findings.full:
            try:
                contents = (self._table(deck, deck.file, layer, replaces), *contents)
            except FileUnavailable as unavailable:
                self._findings.add(unavailable.at(deck.file.span))
                self._findings.lost_a_file = True
            except RulebookError as error:
                self._findings.add(*error.diagnostics)
                self._findings.lost_a_file = True
        return evolve(deck, contents=contents, directions=())

    def _table(self, deck: nodes.Zone, file: nodes.Text, layer: Layer, replaces: bool) -> nodes.Table:
        written = plain(file)
        key = self._reader.key_beside(file.span, written, layer.key)
        if not key.lower().endswith(SUFFIXES):
            raise FileUnavailable(
                f"'{written}' is not a spreadsheet", f"A spreadsheet's name ends in {', '.join(SUFFIXES)}."
            )
        name, place = self._reader.files.name(key), self._reader.place(file.span)
        kind, fields = self._columns.kind_of(deck), self._columns.fields_of(deck)
        fields = fields_when_replaced(fields) if replaces else fields
        request = SheetRequest(name, deck.name.text, kind, fields, deck.directions, self._cells_left)
        sheet_deck = self._reader.files.sheet_deck(place, key, request)
        if sheet_deck is None:
            from ...grammar.sheets.reader import read_sheet  # slow to import, and often not needed

            sheet_deck, warnings = read_sheet(request, self._reader.read(key, "spreadsheets"))
            self._findings.add(*warnings)
        self._cells_left -= len(sheet_deck.rows) * len(sheet_deck.columns)
        table = sheet_deck.table(name, written)
        self.by_place[place] = self.by_source[table.span.source] = sheet_deck
        return table
