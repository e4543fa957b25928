"""Panels under and beside one another, within a width."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from ....interpreter.session.records.boards import GlossaryPanel, GridPanel, LinePanel, MapPanel, PanelView, TablePanel
from .grids import grid
from .hexes import hex_grid
from .layout import beside, clipped, flow, folded_over, hanging
from .maps import place_list
from .panels import pieces, rows, title_of
from .tables import fits, spaced, table

_SIDE = 29
"""The columns that a grid leaves for the panels beside it, if it can."""
_MOST_ON_OWN_LINES = 10
_Stackable = LinePanel | TablePanel | GlossaryPanel | MapPanel


class Fit(NamedTuple):
    """How much room the drawing may take."""

    whole: bool = True
    """Long texts go on over several lines."""
    ruled: bool = True
    """A grid has lines between its rows, and a map has a line for each place."""
    tall: bool = False
    """A grid's cells have a line for each caption."""
    packed: bool = False
    """Panels share lines."""


ROOMY = Fit(tall=True)


def arranged(panels: Sequence[PanelView], width: int, fit: Fit = ROOMY) -> list[Text]:
    """Panels go one under another, but those after a grid go beside it for as long as they fit."""
    first: list[_Stackable] = []
    grids: list[tuple[GridPanel, list[_Stackable]]] = []
    for panel in panels:
        if isinstance(panel, GridPanel):
            grids.append((panel, []))
        else:
            (grids[-1][1] if grids else first).append(panel)
    beside_grids = (line for panel, rest in grids for line in _around_grid(panel, rest, width, fit))
    return [*_stacked(first, width, fit), *beside_grids]


def _around_grid(panel: GridPanel, rest: Sequence[_Stackable], width: int, fit: Fit) -> list[Text]:
    draw = grid if panel.shape == "square" else hex_grid
    drawn = draw(panel, width - _SIDE if rest and width >= 2 * _SIDE + 10 else width, fit.ruled, fit.tall)
    at = max(line.cell_len for line in drawn) + 2
    chosen, below, side = list[_Stackable](), list[_Stackable](), list[Text]()
    for place, each in enumerate(rest):
        if isinstance(each, MapPanel) or (isinstance(each, TablePanel) and not fits(rows(each), width - at)):
            below.append(each)  # it reads better at full width, and leaves the side to those after it
            continue
        longer = _stacked([*chosen, each], width - at, fit) if width - at >= _SIDE - 2 else None
        if longer is None or len(longer) > len(drawn) + (0 if chosen else 2):
            below += rest[place:]
            break
        chosen, side = [*chosen, each], longer
    return (beside(drawn, side, at) if side else drawn) + _stacked(below, width, fit)


def _stacked(panels: Sequence[_Stackable], width: int, fit: Fit) -> list[Text]:
    lines: list[Text] = []
    run: list[LinePanel] = []  # neighbours whose titles share a column
    for panel in panels:
        if isinstance(panel, TablePanel | GlossaryPanel):
            lines += _listed(run, width, fit) + _in_rows(panel, width, fit)
            run = []
        elif isinstance(panel, MapPanel):
            lines += _listed(run, width, fit) + place_list(panel, width, fit.ruled, fit.whole, fit.packed)
            run = []
        else:
            run.append(panel)
    return lines + _listed(run, width, fit)


def _in_rows(panel: TablePanel | GlossaryPanel, width: int, fit: Fit) -> list[Text]:
    """The title goes beside the rows if that costs no line, and otherwise above them."""
    cells, title = rows(panel), title_of(panel)
    if not (cells and title):
        return table(spaced(cells, width), width, fit.whole) if cells else []
    indent = title.cell_len + 2
    if indent <= width // 3 and fits(cells, width - indent):
        return hanging(title, table(spaced(cells, width - indent), width - indent, whole=True), indent)
    lines = table(spaced(cells, width - 1), width - 1, fit.whole)
    return [clipped(title, width), *(Text(" ") + line for line in lines)]


def _listed(panels: Sequence[LinePanel], width: int, fit: Fit) -> list[Text]:
    titles = [title_of(panel) for panel in panels]
    contents = [pieces(panel, width - 1) for panel in panels]
    indents = (_indent(title, items, gap, width) for title, (items, gap) in zip(titles, contents, strict=True))
    indent = max(indents, default=0)
    lines: list[Text] = []
    for panel, title, (items, gap) in zip(panels, titles, contents, strict=True):
        if fit.packed or panel.title is None:
            lines += flow([title + " " + items[0], *items[1:]] if title else items, width, gap)
        elif title.cell_len >= indent or not _hangs(items, gap, width - indent):
            lines += flow([title], width) if title else []
            margin = " " if title and items[0].plain[:1] not in "█░" else ""  # gauges set a list off by themselves
            lines += (Text(margin) + line for line in _spread(items, gap, width - len(margin), fit))
        else:
            lines += hanging(title, _spread(items, gap, width - indent, fit), indent)
    return flow(lines, width, "   ") if fit.packed else lines


def _indent(title: Text, items: list[Text], gap: str, width: int) -> int:
    """The width that a panel's title needs if its contents fit beside it, or else 0."""
    indent = title.cell_len + 2
    return indent if indent <= width * 3 // 5 and _hangs(items, gap, width - indent) else 0


def _hangs(items: list[Text], gap: str, room: int) -> bool:
    cramped = room < _SIDE and len(flow(items, room, gap)) > 1
    return not cramped and max(item.cell_len for item in items) <= room


def _spread(items: list[Text], gap: str, width: int, fit: Fit) -> list[Text]:
    """Puts the items on one line if they fit, and otherwise gives each its own line, which is easier to read."""
    lines = flow(items, width, gap)
    if gap == " " or (len(lines) == 1 and sum(item.cell_len for item in items) <= width):
        return lines
    if fit.whole:
        return [line for item in items for line in folded_over(item, width)]
    return [clipped(item, width) for item in items] if len(items) <= _MOST_ON_OWN_LINES else lines
