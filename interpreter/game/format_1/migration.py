"""Turns a save of format 1 into format 2.

Format 1 holds each file's raw bytes, and its game must go on with the cards that version 0.1.0 made of them, even where
those were misread. So this module decodes and reads exactly as that version did. Do not improve it, or share its
heuristics with the reader in `grammar/sheets/`. It has few messages, since the files in a real save did load once.
"""

import base64
import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from ....grammar.diagnostics import RulebookError, harmless
from ....grammar.sheets.request import SheetRequest
from ....grammar.spreadsheets import MAX_ROWS, SheetDeck
from ....grammar.workbooks import UnreadableWorkbook, Value, open_workbook
from ...loading import Bundle
from ...loading.errors import FileUnavailable
from ...loading.file_sources import BundleFiles
from ...loading.loader import rulebook_from_files
from ...loading.packing import pack
from ...loading.reader import MAX_MEGABYTES, MEGABYTE
from ..records import Record

_HEADER_WITHIN = 50
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})\w*[ \t]*\r?$", re.MULTILINE)
_NUMBER = re.compile(r"-?\d{1,18}")
_ABOUT_A_COLUMN = re.compile(
    r"\(.*\)|\[.*\]|:?-{2,}:?|units?:?|text|string|number|int(eger)?|flag|bool(ean)?|y(es)?/no?", re.IGNORECASE
)


class _Row(NamedTuple):
    """A row that is not blank."""

    number: int
    cells: list[str]


class _Sheet(NamedTuple):
    name: str
    rows: list[_Row]


class _Header(NamedTuple):
    fields_named: int
    place: int
    """Its index among the rows that are not blank."""


def to_format_2(saved: Record) -> Record:
    rules = saved["rules"]
    files = {
        key: packed["text"].encode() if "text" in packed else base64.b64decode(packed["base64"])
        for key, packed in rules["files"].items()
    }
    bundle = Bundle(files, rules["root"], tuple(rules["variants"]), dict(rules["bases"]), edition=1)
    rulebook = rulebook_from_files(_RawFiles(bundle), bundle.root, bundle.variants)
    if errors := [found for found in rulebook.diagnostics if found.severity == "error"]:
        raise RulebookError(errors)
    return saved | {"rulebones_save": 2, "rules": pack(rulebook.bundle)}


class _RawFiles(BundleFiles):
    """Gives the loader the files of a format 1 save, already decoded and read."""

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self._raw, self._room = bundle.files, MAX_MEGABYTES["spreadsheets"] * MEGABYTE

    def read(self, key: str, most: int) -> str:
        if key not in self._raw:
            return super().read(key, most)
        try:
            return self._raw[key].decode(json.detect_encoding(self._raw[key]))
        except UnicodeDecodeError:
            return self._raw[key].decode("cp1252")

    def sheet_deck(self, place: str, key: str, request: SheetRequest) -> SheetDeck | None:
        if key not in self._raw:
            return None
        data, fields = self._raw[key], {key: field.name for key, field in request.fields.items()}
        self._room -= len(data)
        is_workbook = data.startswith(b"PK\x03\x04") or key.lower().endswith((".xlsx", ".ods"))
        with suppress(UnreadableWorkbook, csv.Error, ValueError):
            if self._room >= 0:
                sheet, rows = _best_sheet(data, fields, request.deck) if is_workbook else ("", _text(key, data, fields))
                return _read(sheet, iter(rows), fields, request.max_cells)
        raise FileUnavailable(f"'{request.file}' is damaged, or goes past a limit")


def _read(sheet: str, rows: Iterator[_Row], fields: dict[str, str], max_cells: int) -> SheetDeck:
    top = list(islice(rows, _HEADER_WITHIN))
    found, index = _find_header(top, fields)
    if not found:
        raise ValueError
    titles = [_tidy(cell) for cell in top[index].cells]
    used = [column for column, title in enumerate(titles) if title and _key(title) in fields]
    width = max(column for column, title in enumerate(titles, 1) if title)
    kept: list[_Row] = []
    for count, (number, raw) in enumerate(chain(top[index + 1 :], rows), 1):
        cells = [*map(_tidy, raw[:width]), *[""] * (width - len(raw))]
        if any(cells[column] for column in used) and cells != titles[:width]:
            kept.append(_Row(number, cells))
        if len(kept) > MAX_ROWS or count * width > max_cells:
            raise ValueError
    kept = kept[1:] if _starts_with_units(titles, used, [cells for _, cells in kept]) else kept
    kept = kept[:-1] if _ends_in_totals([cells for _, cells in kept]) else kept
    columns = tuple((fields[_key(titles[column])], column + 1) for column in used)
    cards = tuple((number, tuple(cells[column] for column in used)) for number, cells in kept)
    return SheetDeck(harmless(_tidy(sheet)), top[index].number, columns, cards)


def _find_header(rows: list[_Row], fields: Iterable[str]) -> _Header:
    """The first of the rows that name the most fields."""
    counts = [
        len({_key(_tidy(cell)) for cell in set(cells)}.intersection(fields)) for _, cells in rows[:_HEADER_WITHIN]
    ]
    return _Header(max(counts), counts.index(max(counts))) if counts else _Header(0, 0)


def _starts_with_units(titles: list[str], used: list[int], rows: list[list[str]]) -> bool:
    if len(rows) < 2:
        return False
    first, *others = rows
    told = [column for column in used if first[column] and not _ABOUT_A_COLUMN.fullmatch(first[column])]

    def counts_in(column: int) -> bool:
        below = [cells[column] for cells in others if cells[column]]
        return bool(below) and not re.search(r"\d", first[column]) and all(map(_NUMBER.fullmatch, below))

    names = [column for column in used if _key(titles[column]) == "name" and all(row[column] for row in others)]
    if told:
        return bool(names) and names[0] not in told and all(map(counts_in, told))
    return any(first[column] for column in used if column not in names)


def _ends_in_totals(rows: list[list[str]]) -> bool:
    if len(rows) < 2 or not {"total", "totals", "sum"} & {_key(cell).rstrip(":") for cell in rows[-1]}:
        return False
    columns = zip(*rows, strict=True)
    return any(last == str(sum(int(cell) for cell in above if _NUMBER.fullmatch(cell))) for *above, last in columns)


def _text(key: str, data: bytes, fields: dict[str, str]) -> Iterator[_Row]:
    text = _FENCE.sub("", _decoded(data).removesuffix("\x1a"))
    declared = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)
    separators = declared[1] if declared else "\t,;|" if key.lower().endswith(".tsv") else ",;\t|"

    def merit(separator: str) -> tuple[int, bool]:
        top: list[_Row] = []
        with suppress(csv.Error):
            top.extend(islice(_split(text[:200_000], separator), _HEADER_WITHIN))
        found, index = _find_header(top, fields)
        return found, all(len(cells) <= len(top[index].cells) for _, cells in top[index:])

    return _split(text, max(separators, key=merit))


def _decoded(data: bytes) -> str:
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes  # nothing else needs it, but no other library guesses as it did

    usual = ["utf_32", "utf_16", "utf_16_le", "utf_16_be", "utf_8"] if b"\0" in data else ["cp1252"]
    match = from_bytes(data, cp_isolation=usual, threshold=0.5).best() or from_bytes(data).best()
    return str(match or "").removeprefix("\ufeff")


def _split(text: str, separator: str) -> Iterator[_Row]:
    """Stops before a row whose quote is never closed. Such a row swallows the marker that is added after the text."""
    end = "\ue000end"
    lines = chain(io.StringIO(text, newline=None), [end])
    for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=separator != " "), 1):
        if any(map(str.strip, cells)) and not cells[-1].endswith(end):
            yield _Row(number, cells)


def _best_sheet(data: bytes, fields: dict[str, str], deck: str) -> _Sheet:
    sheets = [
        _Sheet(sheet["name"], [_Row(number, [*map(_shown, row)]) for number, row in sheet["rows"]])
        for sheet in open_workbook(data)["sheets"]
    ]
    return max(
        sheets, key=lambda sheet: (_key(sheet.name) == _key(deck), _find_header(sheet.rows, fields).fields_named)
    )


def _shown(value: Value) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float() if not (value.is_integer() and abs(value) < 2**63):
            return f"{value:.15g}"
        case float():
            return str(int(value))
        case [date]:
            return date
    return str(value)


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", cell)).split())


def _key(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")
