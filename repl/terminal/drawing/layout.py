"""Fits pieces of text into lines. All widths are in terminal columns, as rich measures them."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells
from rich.text import Text

from ....grammar.diagnostics import harmless


def styled(text: str, style: str = "") -> Text:
    """Text from a rulebook or a player, as one line with no control characters."""
    line = Text()
    return line.append(harmless(text).replace("\n", " ").replace("\t", " "), style)


def clipped(text: Text, width: int, pad: bool = False) -> Text:
    text = text.copy()
    text.truncate(max(1, width), overflow="ellipsis", pad=pad)
    return text


def name_and_figure(text: Text) -> tuple[Text, Text]:
    """Splits off the first number: `Mud Troll 3/4 asleep` gives `Mud Troll` and ` 3/4`."""
    figure = re.search(r" \S*\d\S*", text.plain)
    return (text[: figure.start()], text[figure.start() : figure.end()]) if figure else (text, Text())


def shortened(text: Text, width: int) -> Text:
    """Shortens `Mud Troll 3/4` by dropping the `/4`, and then by clipping the name, so that the figure stays."""
    name, figure = name_and_figure(text)
    if text.cell_len <= width or width - figure.cell_len < 4:
        return clipped(text, width)
    figure = figure[: len(figure.plain.partition("/")[0])]
    return clipped(name, width - figure.cell_len) + figure


def folded_over(text: Text, width: int) -> list[Text]:
    """Wraps a text, with its later lines indented past any leading gauge or choice number."""
    if text.cell_len <= width:
        return [text]
    lead = re.match(r"[█░]+ | *\d+\) ", text.plain)
    start = lead.end() if lead and lead.end() < width // 3 else 0
    first, *rest = flow(words(text[start:], width - max(start, 2)), width - max(start, 2))
    return [text[:start] + first, *(Text(" " * max(start, 2)) + line for line in rest)]


def words(text: Text, width: int) -> list[Text]:
    """The pieces to break a line into. Unlike rich's wrapping, this keeps a figure with the word before it."""
    pieces = []
    for word in re.finditer(r"\S+(?: \d\S*)?", text.plain):
        at = word.start()
        for part in chop_cells(word[0], max(2, width)):
            pieces.append(text[at : at + len(part)])
            at += len(part)
    return pieces or [Text()]


def run_of(first: str, last: str) -> str:
    """Names the cells of a row from one to another."""
    return first if first == last else f"{first}-{last}"


def centred(text: Text, width: int) -> Text:
    text = clipped(text, width)
    text.align("center", width)
    return text


def flow(items: Iterable[Text], width: int, gap: str = " ") -> list[Text]:
    """Puts as many items on each line as fit."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + cell_len(gap) + item.cell_len <= width:
            lines[-1].append(gap, "dim").append_text(item)
        else:
            lines.append(clipped(item, width))
    return lines


def columns(items: Sequence[Text], width: int) -> list[Text]:
    """Lays items out row by row, in columns of equal width."""
    widest = min(width, max(item.cell_len for item in items))
    return flow((clipped(item, widest, pad=True) for item in items), width, "  ")


def hanging(title: Text, lines: Iterable[Text], indent: int) -> list[Text]:
    return [
        (Text(" " * indent) if place else clipped(title, indent - 1, pad=True) + " ") + line
        for place, line in enumerate(lines)
    ]


def beside(left: Sequence[Text], right: Sequence[Text], at: int) -> list[Text]:
    return [clipped(one, at, pad=True) + other for one, other in zip_longest(left, right, fillvalue=Text())]


def cut(lines: list[Text], height: int, note: str, width: int) -> list[Text]:
    return lines if len(lines) <= height else [*lines[: max(0, height - 1)], clipped(styled(note, "dim"), width)]


def rule(title: Text, width: int) -> Text:
    line = styled("── ", "dim") + clipped(title, width - 4)
    return line + styled(" " + "─" * (width - line.cell_len - 1), "dim")
