"""Cuts the rules into pages of two columns.

A browser could do that, but would not tell how many pages it made. The number is needed because the cards have to start
on a new sheet, or every back would be printed behind the wrong front. Lengths are in points, and follow `print.css`.
"""

import textwrap
from collections.abc import Iterator, Sequence
from math import ceil

from attrs import evolve, frozen

from ...grammar.diagnostics import text_width
from ...interpreter.authoring.printing import Item, Section
from ...interpreter.session.text_widths import line_count, word_widths

_HEIGHT, _COLUMN, _WIDTH = 690, 244, 505
_TEXT, _LINE, _GAP = 9.5, 12.5, 4
_SECTION, _SECTION_LINE, _SECTION_GAP = 13, 16, 19
_HEADING_GAP = 5
_SOURCE_LINE, _SOURCE_COLUMNS, _SOURCE_GAP = 9, 54, 7
_TITLE, _TITLE_LINE, _BELOW_TITLE = 24, 28, 34
_MOST_LETTERS, _MOST_SOURCE_LINES = 700, 24
"""A longer item is cut into several, so that each fits in a column."""


@frozen
class Block:
    """What stays together in one column: an item, and the title of the section that it starts, if it does."""

    title: str
    item: Item


def rule_pages(title: str, sections: Sequence[Section]) -> list[list[Block]]:
    """The first page also has the title."""
    pages: list[list[Block]] = [[]]
    height = _HEIGHT - _TITLE_LINE * line_count(word_widths(title, bold=True), _WIDTH / _TITLE) - _BELOW_TITLE
    left, is_second_column = float(height), False
    blocks = [Block("" if n else part.title, item) for part in sections for n, item in enumerate(_pieces(part.items))]
    for block in blocks:
        needed = _height(block)
        if needed > left and is_second_column:
            pages.append([])
            height = _HEIGHT
        if needed > left:
            left, is_second_column = height, not is_second_column
        pages[-1].append(block)
        left -= needed
    return pages


def _pieces(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        texts = textwrap.wrap(item.text, _MOST_LETTERS, break_on_hyphens=False)
        lines = [part for line in item.source.splitlines() for part in _wrapped(line)]
        sources = ["\n".join(lines[at : at + _MOST_SOURCE_LINES]) for at in range(0, len(lines), _MOST_SOURCE_LINES)]
        first, *rest = [*(Item("", text) for text in texts), *(Item("", source=each) for each in sources)] or [Item("")]
        name, note = (each if len(each) <= 200 else each[:199] + "…" for each in (item.name, item.note))
        yield evolve(item, name=name, note=note, text=first.text, source=first.source)
        yield from rest


def _wrapped(line: str) -> list[str]:
    indent = min(len(line) - len(line.lstrip()), _SOURCE_COLUMNS // 2)
    return textwrap.wrap(line, _SOURCE_COLUMNS, subsequent_indent=" " * (indent + 4), break_on_hyphens=False)


def _height(block: Block) -> float:
    item, room = block.item, _COLUMN / _TEXT
    name, rest = word_widths(item.name + ".", bold=True), word_widths(f"({item.note}) " * bool(item.note) + item.text)
    lines = line_count(name, room / 1.12) + line_count(rest, room) if item.is_heading else line_count(name + rest, room)
    height = _GAP + lines * _LINE + _HEADING_GAP * item.is_heading
    if item.source:
        rows = sum(ceil(text_width(line) / _SOURCE_COLUMNS) for line in item.source.splitlines())
        height += _SOURCE_GAP + rows * _SOURCE_LINE
    if block.title:
        height += _SECTION_GAP + _SECTION_LINE * line_count(word_widths(block.title, bold=True), _COLUMN / _SECTION)
    return height
