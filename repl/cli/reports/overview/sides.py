"""The one or two sets of rules that a page shows, and the charts that set them side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from .....interpreter.playtest.balance.overview.reports import OverviewReport, RulesReport
from ..formatting import between, percent
from .blocks import Intervals, Legend, Mark, Row
from .scales import share_scale


class Side(NamedTuple):
    series: str
    figures: RulesReport

    def mark(self, share: float, interval: Sequence[float], real: bool = False) -> Mark:
        low, high = interval
        return Mark(self.series, share, low, high, percent(share), between(interval, rate=True), real)

    def titled(self, title: str) -> str:
        return title if self.series == "figures" else f"{title}, in the {self.series}"


def sides_of(report: OverviewReport) -> list[Side]:
    """Those that finished any games, with the base last."""
    base = report["base"]
    sides = [Side("figures", report)] if base is None else [Side("variant", report), Side("base", base)]
    return [side for side in sides if side.figures["games"]]


def legend_of(sides: Sequence[Side]) -> Legend:
    return [(side.series, side.series.capitalize()) for side in sides if side.series != "figures"]


def share_chart(
    title: str, rows: Sequence[Row], sides: Sequence[Side], yardstick: tuple[str, float] | None = None
) -> Intervals:
    ends = [mark.high for row in rows for mark in row.marks]
    if max(ends) > 0.5 or len(rows) == 1:
        ends.append(1.0)  # or a part of the games would look like nearly all of them
    if yardstick is None:
        return Intervals(title, rows, share_scale(ends), legend_of(sides))
    name, share = yardstick
    return Intervals(title, rows, share_scale([*ends, share]), [*legend_of(sides), ("dashed", name)], share)
