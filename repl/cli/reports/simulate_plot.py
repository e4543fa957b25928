"""A simulation's report as an image."""

import warnings
from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import Any

from ....grammar.diagnostics import harmless
from ....interpreter import SetupError
from ....interpreter.playtest.extras import require
from ....interpreter.playtest.plurals import counted
from .formatting import bins
from .simulate import Report, measures_of, parts_of, win_columns
from .simulate_csv import check_writable, replacing

FORMATS = (".png", ".svg", ".pdf")
MOST_PANELS = 12

Estimate = tuple[float, Sequence[float] | None]
"""A figure and its interval."""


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


def _figure(report: Report) -> Any:
    title, parts = parts_of(report)
    parts = [(name, part) for name, part in parts if part["games"]]
    wholes = [part for _, part in parts] or [report]
    measures = [place for place, each in enumerate(zip(*map(measures_of, wholes), strict=True)) if _varies(each)]
    panels = min(MOST_PANELS, 1 + len(measures))
    columns = min(3, panels)
    rows = -(-panels // columns)
    figure = require("matplotlib.figure", "plot").Figure(
        figsize=(max(6.0, 4.4 * columns), 3.4 * rows), layout="constrained"
    )
    figure.suptitle(harmless(f"{report['title']}: {counted(report['games'], 'game')}, with 95% intervals"))
    wins, *others = [figure.add_subplot(rows, columns, place + 1) for place in range(panels)]
    if parts:
        _wins_by_part(wins, title, parts)
    else:
        _wins_by_seat(wins, report)
    wins.set_ylim(bottom=0)
    wins.yaxis.set_major_formatter("{x:.0%}")
    for axes, place in zip(others, measures, strict=False):
        name, found = measures_of(wholes[0])[place]
        if parts:
            each = [measures_of(part)[place][1] for _, part in parts]
            _points(
                axes, title, parts, [(nan if one["mean"] is None else one["mean"], one.get("interval")) for one in each]
            )
            axes.set_title(f"Mean {name}")
        else:
            _histogram(axes, name, found)
    return figure


def _varies(measures: Sequence[tuple[str, Report]]) -> bool:
    return len({found[end] for _, found in measures if found["mean"] is not None for end in ("min", "max")}) > 1


def _wins_by_seat(axes: Any, report: Report) -> None:
    columns = win_columns([report])
    rates = [(report["seats"][seat][key], report["seats"][seat][f"{key}_interval"]) for _, seat, key in columns]
    names = [f"Seat {seat + 1}\n{report['bots'][seat]}" if len(columns) > 1 else "All" for _, seat, _ in columns]
    axes.bar(names, [rate for rate, _ in rates], yerr=_error_bars(rates), capsize=4)
    axes.set_title("Win share" if len(columns) > 1 else "Wins")


def _wins_by_part(axes: Any, title: str, parts: Sequence[tuple[str, Report]]) -> None:
    columns = win_columns([part for _, part in parts])
    for _, seat, key in columns:
        rates = [(part["seats"][seat][key], part["seats"][seat][f"{key}_interval"]) for _, part in parts]
        offset = 0.5 * ((seat + 0.5) / len(columns) - 0.5)  # so that no seat's interval hides another's
        _points(axes, title, parts, rates, offset).set_label(f"Seat {seat + 1}")
    axes.set_title("Win share" if len(columns) > 1 else "Wins")
    if len(columns) > 1:
        axes.legend()


def _points(
    axes: Any, title: str, parts: Sequence[tuple[str, Report]], found: Sequence[Estimate], offset: float = 0
) -> Any:
    places = [place + offset for place in range(len(parts))]
    ticks = range(0, len(parts), -(-len(parts) // 16))
    names = [harmless(parts[tick][0])[:24] for tick in ticks]
    axes.set_xticks(ticks, names, **({"rotation": 35, "ha": "right"} if len("".join(names)) > 36 else {}))
    axes.set(xlabel=harmless(title), xlim=(-0.5, len(parts) - 0.5))
    return axes.errorbar(places, [value for value, _ in found], _error_bars(found), fmt="o", capsize=3, clip_on=False)


def _error_bars(found: Sequence[Estimate]) -> list[list[float]]:
    return [[abs(interval[end] - value) if interval else 0.0 for value, interval in found] for end in (0, 1)]


def _histogram(axes: Any, name: str, found: Report) -> None:
    binned = bins(found["histogram"], 40)
    width = float(binned[0][1] - binned[0][0] + 1)
    axes.bar([(low + high) / 2 for low, high, _ in binned], [count for *_, count in binned], width * 0.9)
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set(title=name, ylabel="games")
