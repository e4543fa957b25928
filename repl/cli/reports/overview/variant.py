"""The section on how a variant differs from its base."""

from .....interpreter.playtest.balance.overview.reports import DifferencesReport, OverviewReport, RulesReport
from .....interpreter.playtest.plurals import counted
from .....interpreter.playtest.simulation.reports import MeasureReport
from .....interpreter.playtest.simulation.statistics import rate_interval
from ..formatting import between, percent, written
from .blocks import Block, Cell, Names, Note, Section, Table
from .metrics import means_of
from .wording import listed, mean_cell, signed, signed_range

TITLE = "Beside the base"
_HEADS = ("Measure", "Variant", "Base", "Change")


def section(report: OverviewReport) -> Section | None:
    base, comparison = report["base"], report["comparison"]
    if base is None:
        return None
    changes = [Cell(f"{name} = {written(value)}", "set") for name, value in report["settings"].items()]
    changes += [Cell(each["name"], f"{each['change']} {each['sort']}") for each in report["changes"]]
    blocks: list[Block] = [Names(f"Changes to {base['title']}", changes)] if changes else []
    if comparison is None:
        return Section(TITLE, "No pair of games was finished, so no difference has been tested.", blocks)
    real = [each for each in comparison["differences"] if each["real"]]
    others = [each for each in comparison["differences"] if not each["real"]]
    for title, group in ("Real differences", real), ("Differences that could be luck", others):
        if group:
            blocks.append(Table(title, _HEADS, [_row(each, base, report, comparison["games"]) for each in group]))
    blocks.append(
        Note(
            f"Both played the same seeds, in {counted(comparison['games'], 'pair')} of games. Rates change in "
            f"percentage points. The ranges of the changes are widened so that the chance of any false “real” is at "
            f"most {comparison['level']:.0%}."
        )
    )
    if comparison["not_compared"]:
        blocks.append(Note(f"Only one of the two has these metrics: {listed(comparison['not_compared'], 12)}."))
    return Section(TITLE, _headline(comparison, real), blocks)


def _headline(comparison: DifferencesReport, real: list[MeasureReport]) -> str:
    measures = counted(len(comparison["differences"]), "measure")
    if not real:
        return f"Of {measures}, none differs from the base by more than luck could explain."
    first, lead = real[0], ", such as" if len(real) > 1 else ":"
    return f"The variant really changes {len(real):,} of {measures}{lead} “{first['name']}”, which {_change(first)}."


def _change(found: MeasureReport) -> str:
    rate, way = found["rate"], "rises" if found["difference"] > 0 else "falls"
    size = signed(found["difference"], rate)[1:] + " points" * rate
    return f"{way} by {size} ({signed_range(found['interval'], rate)})"


def _row(found: MeasureReport, base: RulesReport, variant: RulesReport, pairs: int) -> list[Cell]:
    def cell(figures: RulesReport, value: float) -> Cell:
        if found["rate"]:
            return Cell(percent(value), between(rate_interval(value, pairs), rate=True))
        whole = figures["length"] if found["sort"] == "length" else means_of(figures).get(found["name"])
        # The side's own interval fits only if it is of the same games as the pairs.
        return mean_cell(whole) if whole and whole["mean"] == value else Cell(f"{value:,.2f}", "in the pairs")

    change = Cell(signed(found["difference"], found["rate"]), signed_range(found["interval"], found["rate"]))
    return [Cell(found["name"]), cell(variant, found["second"]), cell(base, found["first"]), change]
