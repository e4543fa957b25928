"""The runs that study one set of rules, and the part of the overview that they give."""

from collections.abc import Sequence

from ....runtime import limits
from ...bots.calibration import calibration
from ...engines import EngineName
from ...simulation import Setup, Simulation, summary
from ...simulation.batches import Failures
from ...simulation.reports import FailureReport, GamesReport
from ..cards import CardStudy
from ..cards.reports import CardsReport
from .bases import settings_of
from .ladder import Climb, ladder_report
from .reports import CardGamesReport, RulesReport, ShareReport, UnusedReport
from .rungs import Rung, Workload
from .usage import Usage
from .verdicts import advantage, share_of


class Subject:
    def __init__(self, setup: Setup, games: int, engine: EngineName) -> None:
        self.setup, self._engine = setup, engine
        self.simulation = Simulation(setup, games, engine=engine)
        self.usage = Usage(setup, games, engine)
        self.card_study = CardStudy(setup, games, engine)
        self.climbs: list[Climb] = []
        self._plan: tuple[bool, Sequence[Rung]] | None = None

    @property
    def is_playable(self) -> bool:
        """Whether the simulation finished any game. If not, there is nothing more to learn."""
        return self.simulation.tally.games > 0

    @property
    def together(self) -> bool:
        """Random games are asked too, since good bots may draw every game of rivals."""
        tally, setup = self.simulation.tally, self.setup
        if setup.players == 1:
            return True
        as_one = self.is_playable and all(wins == tally.games - tally.unwon for wins in tally.wins)
        return as_one and not calibration(setup.rules, setup.players, None).evaluation.rivals

    @property
    def workload(self) -> Workload:
        tally, unfinished = self.simulation.tally, self.simulation.failures.unfinished
        decisions = tally.length.numbers.total + unfinished * limits.DECISIONS
        return Workload(self.setup, decisions / (tally.games + unfinished))

    def plan_ladder(self, rungs: Sequence[Rung], together: bool) -> None:
        longest, self._plan = self.simulation.tally.length.numbers.most, (together, rungs)
        self.climbs = [Climb(self.setup, rung, together, longest, self._engine) for rung in rungs]

    def report(self) -> RulesReport:
        setup, rulebook, together = self.setup, self.setup.rules.rulebook, self.together
        figures = summary.of_tally(self.simulation.tally, setup)
        rungs = [climb.report() for climb in self._climbed]
        cards = self.card_study.report() if self.card_study.played else None
        return {
            **summary.of_setup(setup),
            "descriptions": [each.description for each in (rulebook.header, *rulebook.variants) if each.description],
            "settings": settings_of(setup.rules),
            "strategies": setup.rules.strategies,
            **figures,
            **summary.of_failures(self.simulation.failures),
            "together": together,
            "advantage": advantage(figures) if self.is_playable and not together else None,
            "outcomes": self._outcomes(),
            "reasons": _reasons(figures),
            "ladder": ladder_report(setup, *self._plan, rungs) if self._plan else None,
            "cards": cards["cards"] if cards else None if self.card_study.cards else [],
            "card_games": self._card_games(cards) if cards else None,
            "unused": self._unused(),
        }

    def failures_in(self, report: RulesReport) -> list[tuple[Failures, list[FailureReport]]]:
        """Each run's failed games, with the list in this subject's report that tells of them."""
        rungs = report["ladder"]["rungs"] if report["ladder"] else []
        found = [(self.simulation.failures, report["failures"])]
        if report["card_games"]:
            found.append((self.card_study.failures, report["card_games"]["failures"]))
        return found + [(climb.failures, rung["failures"]) for climb, rung in zip(self._climbed, rungs, strict=True)]

    @property
    def _climbed(self) -> list[Climb]:
        return [climb for climb in self.climbs if climb.played]

    def _card_games(self, cards: CardsReport) -> CardGamesReport:
        failures = summary.of_failures(self.card_study.failures)
        return {"games": cards["games"], "win_rate": cards["win_rate"], "exploring": cards["exploring"], **failures}

    def _outcomes(self) -> list[ShareReport]:
        tally = self.simulation.tally
        counts = {"one": tally.games - tally.shared - tally.unwon, "several": tally.shared, "none": tally.unwon}
        return [share_of(name, count, tally.games) for name, count in counts.items() if self.is_playable]

    def _unused(self) -> UnusedReport | None:
        if not self.usage.played:
            return None
        # The simulation does not count the choices of a game that failed.
        return self.usage.report({} if self.simulation.failures else self.simulation.actions)


def _reasons(figures: GamesReport) -> list[ShareReport]:
    return [share_of(reason, count, figures["games"]) for reason, count in figures["endings"].items()]
