"""The table: the panels of the boards that apply, fitted into the room that there is."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from ...interpreter import RuleError, SecretError
from ...interpreter.runtime.book import Board, Panel
from .default_board import default_panels, shown
from .layout import beside, clipped, cut, flow, folded_over, hanging, rule, spoken, styled
from .panels import grid, is_grid, pieces, title_of
from .sight import Sight

_SIDE = 29
"""The columns that a grid leaves for the panels beside it, if it can."""
_PHASES_NAMED = 2
_ONE_EACH = 10


class Fit(NamedTuple):
    whole: bool
    """Long texts go on over several lines."""
    ruled: bool
    packed: bool = False
    """Panels share lines."""


_FITS = Fit(True, True), Fit(False, True), Fit(False, False), Fit(False, False, packed=True)


def heading(sight: Sight, who: str, width: int) -> Text:
    phases = [spoken(routine.name) for routine in sight.state.running() if routine.sort == "phase"][1:]
    where = " › ".join(phases[-_PHASES_NAMED:]) if sight.state.frame else ""  # noqa: RUF001
    return rule(styled(who, "bold") + styled(f" · {where}" if where else ""), width)


def board(sight: Sight, width: int, height: int | None = None) -> list[Text]:
    panels = _panels(sight)
    statuses = _status_lines(sight, panels, width)
    others = [panel for group in panels for panel in group if panel.style != "status"]
    for fit in _FITS:
        lines = statuses + arranged(sight, others, width, fit)
        if height is None or len(lines) <= height:
            return lines
    assert height is not None
    return cut(lines, height, "… `look` shows the whole table.", width)


def _status_lines(sight: Sight, groups: Sequence[Sequence[Panel]], width: int) -> list[Text]:
    """Those of one board stay on one line, if that takes no more lines in all."""
    parts = [[styled(sight.text(each.value), "cyan") for each in group if each.style == "status"] for group in groups]
    tight = flow((part for group in parts for part in group), width, " · ")
    grouped = flow((line for group in parts for line in flow(group, width, " · ")), width, " · ")
    return min(grouped, tight, key=len)


def _panels(sight: Sight) -> list[list[Panel]]:
    """Board by board."""
    groups: list[list[Panel]] = []
    boards = _boards(sight)
    for each in boards:
        if each.alone:
            groups = [[panel for panel in group if panel.style == "status"] for group in groups]
        panels: list[Panel] = []
        groups.append(panels)
        try:
            with suppress(SecretError):
                sight.run(each.run, panels)
        except RuleError as error:
            panels.insert(0, shown(None, f"{error.diagnostic.span}: {error.diagnostic.message}"))
    return groups if boards or (sight.state.book.boards and sight.state.frame) else [list(default_panels(sight))]


def _boards(sight: Sight) -> list[Board]:
    """Outermost first."""
    depth = {routine: place for place, routine in enumerate(sight.state.running(), 1)}
    places = {each: max((depth.get(phase, -1) for phase in each.phases), default=0) for each in sight.state.book.boards}
    return sorted((each for each, place in places.items() if place >= 0), key=places.__getitem__)


def arranged(sight: Sight, panels: Sequence[Panel], width: int, fit: Fit = _FITS[0]) -> list[Text]:
    """Panels go one under another, but those after a grid go beside it for as long as they fit."""
    lines: list[Text] = []
    grids = [place for place, panel in enumerate(panels) if is_grid(panel)]
    lines += _listed(sight, panels[: grids[0]] if grids else panels, width, fit)
    for place, end in zip(grids, [*grids[1:], len(panels)], strict=False):
        rest = list(panels[place + 1 : end])
        drawn = grid(sight, panels[place], width - _SIDE if rest and width >= 2 * _SIDE + 10 else width, fit.ruled)
        at = max(line.cell_len for line in drawn) + 2
        side: list[Text] = []
        count = 0
        while count < len(rest) and width - at >= _SIDE - 2:
            longer = _listed(sight, rest[: count + 1], width - at, fit)
            if len(longer) > len(drawn) + (2 if not count else 0):
                break
            side, count = longer, count + 1
        lines += (beside(drawn, side, at) if side else drawn) + _listed(sight, rest[count:], width, fit)
    return lines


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
