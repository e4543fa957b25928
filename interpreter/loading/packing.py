"""Converts a bundle to and from the JSON under a save's `rules` key."""

from typing import TypedDict

from ...grammar.limits import find_control_character
from ...grammar.spreadsheets import LAST_COLUMN, LAST_ROW, MAX_CELLS, SheetDeck
from .reader import MAX_MEGABYTES, MEGABYTE
from .rulebook import Bundle


class PackedFile(TypedDict):
    text: str


class PackedDeck(TypedDict):
    sheet: str
    header_row: int
    columns: list[list[str | int]]
    """Each is a field's name and its column's number."""
    rows: list[list[str | int]]
    """Each is a row's number and then its cells."""


class PackedBundle(TypedDict):
    edition: int
    root: str
    variants: list[str]
    bases: dict[str, str]
    files: dict[str, PackedFile]
    decks: dict[str, PackedDeck]


def pack(bundle: Bundle) -> PackedBundle:
    return {
        "edition": bundle.edition,
        "root": bundle.root,
        "variants": list(bundle.variants),
        "bases": dict(bundle.bases),
        "files": {key: {"text": data.decode()} for key, data in bundle.files.items()},
        "decks": {place: _packed_deck(sheet_deck) for place, sheet_deck in bundle.decks.items()},
    }


def _packed_deck(sheet_deck: SheetDeck) -> PackedDeck:
    return {
        "sheet": sheet_deck.sheet,
        "header_row": sheet_deck.header_row,
        "columns": [[field, number] for field, number in sheet_deck.columns],
        "rows": [[number, *cells] for number, cells in sheet_deck.rows],
    }


def unpack(saved: PackedBundle) -> Bundle:
    """Raises `ValueError`, `TypeError`, `LookupError` or `AttributeError` for what `pack` could not have written."""
    files = {key: packed["text"].encode() for key, packed in saved["files"].items()}
    decks = {place: _unpacked_deck(packed) for place, packed in saved["decks"].items()}
    # Each row takes at least a byte of its file, so the limit on bytes also bounds the rows' numbers.
    rows = sum(max([deck.header_row, *(number for number, _ in deck.rows)]) for deck in decks.values())
    cells = sum(len(deck.rows) * len(deck.columns) for deck in decks.values())
    if cells > MAX_CELLS or rows > MAX_MEGABYTES["spreadsheets"] * MEGABYTE:
        raise ValueError
    return Bundle(files, saved["root"], tuple(saved["variants"]), dict(saved["bases"]), {}, saved["edition"], decks)


def _unpacked_deck(saved: PackedDeck) -> SheetDeck:
    columns = tuple((_text(field), _number(number, LAST_COLUMN)) for field, number in saved["columns"])
    rows = tuple((_number(number, LAST_ROW), tuple(map(_text, cells))) for number, *cells in saved["rows"])
    if not columns or any(len(cells) != len(columns) for _, cells in rows):
        raise ValueError
    return SheetDeck(_text(saved["sheet"]), _number(saved["header_row"], LAST_ROW), columns, rows)


def _text(value: object) -> str:
    if not isinstance(value, str) or find_control_character(value) or "\n" in value:
        raise ValueError
    return value


def _number(value: object, most: int) -> int:
    if type(value) is not int or not 1 <= value <= most:
        raise ValueError
    return value
