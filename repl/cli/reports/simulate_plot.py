"""`bones simulate --plot`: draws a report as an image, with a panel for the wins and one for each measure."""

import warnings
from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING

from ....grammar.diagnostics import harmless
from ....interpreter import SetupError
from ....interpreter.playtest.extras import require
from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.simulation.reports import DistributionReport, GamesReport
from .formatting import bins
from .simulate import Estimate, Report, Subset, measures_of, subsets_of, win_columns
from .simulate_csv import check_writable, replacing

FORMATS = (".png", ".svg", ".pdf")
MOST_PANELS = 12

if TYPE_CHECKING:  # matplotlib is optional
    from matplotlib.axes import Axes
    from matplotlib.container import ErrorbarContainer
    from matplotlib.figure import Figure


def check(path: Path) -> None:
    """Raises any error about the path or matplotlib before time is spent on the games."""
    if path.suffix.lower() not in FORMATS:
        raise SetupError(f"{path}: an image's name ends in one of {', '.join(FORMATS)}")
    check_writable(path)
    require("matplotlib", "plot")


def draw(report: Report, path: Path) -> None:
    # A `$` in a name must not start a formula, and a character that the font lacks needs no warning.
    with require("matplotlib", "plot").rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        with replacing(path) as scratch:
            _figure(report).savefig(scratch, format=path.suffix[1:].lower(), dpi=120)


def _figure(report: Report) -> "Figure":
    title, subsets = subsets_of(report)
    wholes = [part.report for part in subsets] or ([] if "sweep" in report else [report])
    measures = [place for place, each in enumerate(zip(*map(measures_of, wholes), strict=True)) if _varies(each)]
    panels = min(MOST_PANELS, 1 + len(measures))
    columns = min(3, panels)
    rows = -(-panels // columns)
    figure: Figure = require("matplotlib.figure", "plot").Figure(
        figsize=(max(6.0, 4.4 * columns), 3.4 * rows), layout="constrained"
    )
    figure.suptitle(harmless(f"{report['title']}: {counted(report['games'], 'game')}, with 95% intervals"))
    wins, *others = [figure.add_subplot(rows, columns, place + 1) for place in range(panels)]
    if subsets:
        _wins_by_subset(wins, title, subsets)
    else:
        _wins_by_seat(wins, wholes[0], report["bots"])
    wins.set_ylim(bottom=0)
    wins.yaxis.set_major_formatter("{x:.0%}")
    for axes, place in zip(others, measures, strict=False):
        name, found = measures_of(wholes[0])[place]
        if subsets:
            each = [measures_of(part)[place][1] for _, part in subsets]
            _points(
                axes,
                title,
                subsets,
                [Estimate(nan if one["mean"] is None else one["mean"], one.get("interval")) for one in each],
            )
            axes.set_title(f"Mean {name}")
        else:
            _histogram(axes, name, found)
    return figure


def _varies(measures: Sequence[tuple[str, DistributionReport]]) -> bool:
    return len({end for _, found in measures if found["mean"] is not None for end in (found["min"], found["max"])}) > 1


def _wins_by_seat(axes: "Axes", report: GamesReport, bots: Sequence[str]) -> None:
    columns = win_columns([report])
    rates = [column.estimate(report) for column in columns]
    names = [
        each.name if each.of_bot else f"{each.name}\n{bots[each.place]}" if each.name else "All" for each in columns
    ]
    axes.bar(names, [rate for rate, _ in rates], yerr=_error_bars(rates), capsize=4)
    axes.set_title("Win share" if len(columns) > 1 else "Wins")


def _wins_by_subset(axes: "Axes", title: str, subsets: Sequence[Subset]) -> None:
    columns = win_columns([part for _, part in subsets])
    for column in columns:
        seat, rates = column.place, [column.estimate(part.report) for part in subsets]
        offset = 0.5 * ((seat + 0.5) / len(columns) - 0.5)  # so that no seat's interval hides another's
        _points(axes, title, subsets, rates, offset).set_label(column.name)
    axes.set_title("Win share" if len(columns) > 1 else "Wins")
    if len(columns) > 1:
        axes.legend()


def _points(
    axes: "Axes", title: str, subsets: Sequence[Subset], found: Sequence[Estimate], offset: float = 0
) -> "ErrorbarContainer":
    places = [place + offset for place in range(len(subsets))]
    ticks = range(0, len(subsets), -(-len(subsets) // 16))
    names = [harmless(subsets[tick].name)[:24] for tick in ticks]
    if len("".join(names)) > 36:
        axes.set_xticks(ticks, names, rotation=35, ha="right")
    else:
        axes.set_xticks(ticks, names)
    axes.set(xlabel=harmless(title), xlim=(-0.5, len(subsets) - 0.5))
    return axes.errorbar(places, [value for value, _ in found], _error_bars(found), fmt="o", capsize=3, clip_on=False)


def _error_bars(found: Sequence[Estimate]) -> list[list[float]]:
    return [[abs(interval[end] - value) if interval else 0.0 for value, interval in found] for end in (0, 1)]


def _histogram(axes: "Axes", name: str, found: DistributionReport) -> None:
    binned = bins(found["histogram"], 40)
    width = float(binned[0].high - binned[0].low + 1)
    axes.bar([(each.low + each.high) / 2 for each in binned], [each.games for each in binned], width * 0.9)
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set(title=name, ylabel="games")
