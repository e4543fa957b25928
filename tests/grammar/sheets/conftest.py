import io
import re

import openpyxl
import pytest

from rulebones.interpreter import load

GAME = """game "G"
  players 1
card Beast
{kind}
deck {deck} of Beast from "{file}", open
{directions}
phase main
  say count({deck})
"""


class Deck:
    """A sheet, loaded by a game of one deck."""

    def __init__(self, folder, data, directions=(), fields=("cost = 0",), file="cards.csv", deck="pile"):
        self._again = lambda more: Deck(folder, data, (*directions, more), fields, file, deck)
        kind = "\n".join(f"  has {field}" for field in fields)
        lines = "\n".join(f"  {line}" for line in directions)
        (folder / file).write_bytes(data.encode() if isinstance(data, str) else data)
        (folder / "g.rules").write_text(GAME.format(kind=kind, deck=deck, file=file, directions=lines), "utf-8")
        self.rules = load("g.rules")
        self._game, self._deck = self.rules.start(), deck
        self.warnings = self.rules.warnings

    def __getitem__(self, field):
        """A field of every card, in the sheet's order."""
        return list(self._game.evaluate(f"[each.{field} for each in {self._deck}]"))

    def ways_out(self):
        """The deck again with each direction that its one warning offers."""
        (warning,) = self.warnings
        return [self._again(direction) for direction in re.findall(r"`(.*?)`", warning.hint)]


@pytest.fixture
def deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda data, *directions, **more: Deck(tmp_path, data, directions, **more)


@pytest.fixture
def workbook():
    def saved(*, merge=(), hidden=(), **sheets):
        book, buffer = openpyxl.Workbook(), io.BytesIO()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
            for cells in merge:
                sheet.merge_cells(cells)
        book.save(buffer)
        return buffer.getvalue()

    return saved
