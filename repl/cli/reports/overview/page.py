"""Puts the sections together."""

from .....interpreter.playtest.balance.overview.reports import OverviewReport
from ....page import environment
from ..formatting import written
from . import cards, endings, length, metrics, seats, skill, unused, variant
from .notices import notices
from .sides import sides_of


class Page:
    def __init__(self, report: OverviewReport) -> None:
        self._report = report
        self.notices = list(notices(report))
        sections, sides = [variant.section(report)], sides_of(report)
        if report["games"]:
            sections += [seats.section(sides), length.section(sides), endings.section(sides)]
            sections += [skill.section(sides, report["rungs_changed"]), cards.section(report)]
            sections += [unused.section(sides), metrics.section(sides)]
        self.sections = [section for section in sections if section]

    @property
    def facts(self) -> list[tuple[str, str]]:
        report, bots = self._report, self._report["bots"]
        facts = [
            ("Games", f"{report['games']:,}"),
            ("Players", str(report["players"])),
            ("Bots", bots[0] if len(set(bots)) == 1 else ", ".join(bots)),
            ("Seed", str(report["seed"])),
        ]
        if report["settings"]:
            facts.append(("Set", ", ".join(f"{name} = {written(value)}" for name, value in report["settings"].items())))
        if base := report["base"]:
            facts.append(("Base", f"{base['title']} ({base['games']:,} games)"))
        return facts

    def html(self) -> str:
        return (
            environment(__package__)
            .get_template("report.html")
            .render(
                title=self._report["title"],
                descriptions=self._report["descriptions"],
                partial=self._report["interrupted"],
                facts=self.facts,
                notices=self.notices,
                sections=self.sections,
            )
        )


def report_page(report: OverviewReport) -> str:
    """The HTML that `bones report` writes, for the figures that `overview` gives."""
    return Page(report).html()
