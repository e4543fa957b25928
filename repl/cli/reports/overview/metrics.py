"""The section on the players' scores and the rulebook's own metrics."""

from collections.abc import Sequence

from .....interpreter.playtest.balance.overview.reports import RulesReport
from .....interpreter.playtest.simulation.rare_values import FEW, UNSEEN
from .....interpreter.playtest.simulation.reports import DistributionReport
from .blocks import Block, Cell, Note, Section, Table
from .sides import Side
from .wording import listed, mean_cell


def section(sides: Sequence[Side]) -> Section | None:
    means = [means_of(side.figures) for side in sides]
    names = list(dict.fromkeys(name for each in means for name in each))
    if not names:
        return None
    heads = ["Measure", *(["Mean"] if sides[0].series == "figures" else [side.series.capitalize() for side in sides])]
    rows = [[Cell(name), *(mean_cell(each.get(name)) for each in means)] for name in names]
    blocks: list[Block] = [Table("At the end of a game, on average", heads, rows)]
    doubted = [name for name in names if any(name in each and is_doubtful(each[name]) for each in means)]
    if doubted:
        blocks.append(Note(f"Rare large values could move the mean of {listed(doubted)} further than is shown."))
    return Section("Scores and metrics", "", blocks)


def means_of(figures: RulesReport) -> dict[str, DistributionReport]:
    """By the names that a comparison gives them."""
    scores = {f"seat {number} score": seat["score"] for number, seat in enumerate(figures["seats"], 1)}
    return {name: found for name, found in (scores | figures["metrics"]).items() if found and found["mean"] is not None}


def is_doubtful(found: DistributionReport) -> bool:
    return found.get("rare_values") in (UNSEEN, FEW)
