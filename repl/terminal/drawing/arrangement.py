"""Panels under and beside one another, within a width."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rich.text import Text

from ....interpreter.runtime.model import Panel
from ....interpreter.session.sight import Sight
from .layout import beside, clipped, flow, folded_over, hanging
from .panels import explained, grid, is_grid, is_table, pieces, rows, title_of
from .tables import fits, table

_SIDE = 29
"""The columns that a grid leaves for the panels beside it, if it can."""
_ONE_EACH = 10


class Fit(NamedTuple):
    whole: bool = True
    """Long texts go on over several lines."""
    ruled: bool = True
    tall: bool = False
    """A grid's cells have a line for each caption."""
    packed: bool = False
    """Panels share lines."""


ROOMY = Fit(tall=True)


def arranged(sight: Sight, panels: Sequence[Panel], width: int, fit: Fit = ROOMY) -> list[Text]:
    """Panels go one under another, but those after a grid go beside it for as long as they fit."""
    grids = [place for place, panel in enumerate(panels) if is_grid(panel)]
    lines = _stacked(sight, panels[: grids[0]] if grids else panels, width, fit)
    for place, end in zip(grids, [*grids[1:], len(panels)], strict=False):
        lines += _around_grid(sight, panels[place], panels[place + 1 : end], width, fit)
    return lines


def _around_grid(sight: Sight, panel: Panel, rest: Sequence[Panel], width: int, fit: Fit) -> list[Text]:
    drawn = grid(sight, panel, width - _SIDE if rest and width >= 2 * _SIDE + 10 else width, fit.ruled, fit.tall)
    at = max(line.cell_len for line in drawn) + 2
    chosen, below, side = list[Panel](), list[Panel](), list[Text]()
    for place, each in enumerate(rest):
        if is_table(each) and not fits(rows(sight, each), width - at):
            below.append(each)  # it reads better at full width, and leaves the side to those after it
            continue
        longer = _stacked(sight, [*chosen, each], width - at, fit) if width - at >= _SIDE - 2 else None
        if longer is None or len(longer) > len(drawn) + (0 if chosen else 2):
            below += rest[place:]
            break
        chosen, side = [*chosen, each], longer
    return (beside(drawn, side, at) if side else drawn) + _stacked(sight, below, width, fit)


def _stacked(sight: Sight, panels: Sequence[Panel], width: int, fit: Fit) -> list[Text]:
    lines: list[Text] = []
    for in_rows, run in groupby(panels, lambda panel: panel.style == "explain" or is_table(panel)):
        if in_rows:
            lines += (line for panel in run for line in _in_rows(sight, panel, width, fit))
        else:
            lines += _listed(sight, list(run), width, fit)
    return lines


def _in_rows(sight: Sight, panel: Panel, width: int, fit: Fit) -> list[Text]:
    """The title goes beside the rows if that costs no line, and otherwise above them."""
    cells = [[line] for line in explained(sight, panel)] if panel.style == "explain" else rows(sight, panel)
    title = title_of(sight, panel)
    if not (cells and title):
        return table(cells, width, fit.whole) if cells else []
    indent = title.cell_len + 2
    if indent <= width // 3 and fits(cells, width - indent):
        return hanging(title, table(cells, width - indent, whole=True), indent)
    return [clipped(title, width), *(Text(" ") + line for line in table(cells, width - 1, fit.whole))]


def _listed(sight: Sight, panels: Sequence[Panel], width: int, fit: Fit) -> list[Text]:
    titles = [title_of(sight, panel) for panel in panels]
    contents = [pieces(sight, panel, width - 1) for panel in panels]
    indents = (_indent(title, items, gap, width) for title, (items, gap) in zip(titles, contents, strict=True))
    indent = max(indents, default=0)
    lines: list[Text] = []
    for panel, title, (items, gap) in zip(panels, titles, contents, strict=True):
        if fit.packed or (not title and panel.title is None):
            lines += flow([title + " " + items[0], *items[1:]] if title else items, width, gap)
        elif title.cell_len >= indent or not _hangs(items, gap, width - indent):
            lines += flow([title], width) if title else []
            margin = " " if title and items[0].plain[:1] not in "█░" else ""  # gauges set a list off by themselves
            lines += (Text(margin) + line for line in _spread(items, gap, width - len(margin), fit))
        else:
            lines += hanging(title, _spread(items, gap, width - indent, fit), indent)
    return flow(lines, width, "   ") if fit.packed else lines


def _indent(title: Text, items: list[Text], gap: str, width: int) -> int:
    """What a panel needs for its title, if its contents can go beside that."""
    indent = title.cell_len + 2
    return indent if indent <= width * 3 // 5 and _hangs(items, gap, width - indent) else 0


def _hangs(items: list[Text], gap: str, room: int) -> bool:
    cramped = room < _SIDE and len(flow(items, room, gap)) > 1
    return not cramped and max(item.cell_len for item in items) <= room


def _spread(items: list[Text], gap: str, width: int, fit: Fit) -> list[Text]:
    """Texts that need several lines are easier to read with one each."""
    lines = flow(items, width, gap)
    if gap == " " or (len(lines) == 1 and sum(item.cell_len for item in items) <= width):
        return lines
    if fit.whole:
        return [line for item in items for line in folded_over(item, width)]
    return [clipped(item, width) for item in items] if len(items) <= _ONE_EACH else lines
