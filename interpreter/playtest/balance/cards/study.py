"""Runs one study of a game's cards, and ranks them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self

from ....game.errors import SetupError
from ....game.rules import Rules
from ....runtime.bulk.cards.choosing import WHOLE
from ....runtime.bulk.cards.sums import OFFERED, TAKEN, VARIANCE
from ...engines import EngineName
from ...simulation import summary
from ...simulation.batches import Failures, Run
from ...simulation.setup import Seating, Setup
from ...simulation.statistics import LEVEL
from .catalogue import Listed, catalogue
from .effects import Effect, effect_of, is_steered, which_are_real
from .playing import CardSetup, Probing, Totals, play_batch
from .reports import CardReport, CardsReport, How, Unmeasured
from .ways import DeckWays, Way

EXPLORING = 0.1


def study_cards(
    rules: Rules,
    games: int = 10_000,
    *,
    players: int | None = None,
    bots: Seating = "random",
    seed: int | None = None,
    how: str | None = None,
    exploring: float = EXPLORING,
    jobs: int = 1,
    cluster: str | None = None,
    engine: EngineName = "auto",
) -> CardsReport:
    """Gives the report that `bones cards --json` prints. After Ctrl-C it covers the games so far."""
    study = CardStudy(Setup(rules, players, bots, seed), games, engine, how=how, exploring=exploring)
    study.run(jobs, cluster)
    return study.report()


class _Finding(NamedTuple):
    card: Listed
    unmeasured: Unmeasured | None
    how: How | None = None
    way: str = ""
    offered: int = 0
    taken: int = 0
    effect: Effect | None = None


class CardStudy(Run[Totals]):
    """With `how`, only the ways that have those words are measured. `exploring` is the share of random choices."""

    def __init__(
        self,
        setup: Setup,
        games: int,
        engine: EngineName = "auto",
        *,
        how: str | None = None,
        exploring: float = EXPLORING,
    ) -> None:
        if setup.position is not None:
            raise SetupError("cards are measured over whole games, so give the rules and not a game")
        if not all(isinstance(bot, str) for bot in setup.seated):
            raise SetupError("cards are measured with random, search or a strategy, and not with a Python function")
        if how is not None and not (isinstance(how, str) and how.strip()):
            raise SetupError(f"a way in which cards come is given in words, such as drawn or chosen, and not {how!r}")
        if not isinstance(exploring, int | float) or not 0 <= exploring <= 1:
            raise SetupError(f"the share of choices made at random is from 0 to 1, so it cannot be {exploring!r}")
        self.setup, self.how = CardSetup(setup), how and how.strip()
        self.exploring = 0.0 if self.how and self.how.lower().startswith("drawn") else exploring
        self.cards = catalogue(setup.rules.engine, setup.initial_state)
        self.totals = Totals()
        super().__init__([self.setup], games, engine)

    @property
    def failures(self) -> Failures:
        return self.totals.failures

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        probing = Probing(round(self.exploring * WHOLE), counts_plays=self.how is not None)
        self._play(partial(play_batch, probing), jobs, cluster, progress)

    def merge(self, totals: Totals) -> None:
        self.totals.merge(totals)
        self.handed_over = self.totals.handed_over

    def failure_counts(self) -> Sequence[Failures]:
        return [self.failures]

    def report(self) -> CardsReport:
        winners, players = self.totals.winners, self.setup.players
        games = winners.total()
        win_rate = (games - winners[0]) / (games or 1)
        together = players == 1 or 0 < winners[players] == games - winners[0]
        ways, mean, scale = self._ways(together), win_rate / players, players if together else 1
        findings = [self._finding(number, ways.get(card.deck), mean, scale) for number, card in enumerate(self.cards)]
        real = iter(which_are_real([each.effect for each in findings if each.effect]))
        cards = [_card_report(each, each.effect is not None and next(real)) for each in findings]
        return {
            **summary.of_setup(self.setup),
            **self._run_report(),
            "games": games,
            "together": together,
            "win_rate": win_rate,
            "only": self.how,
            "exploring": self.exploring,
            "level": LEVEL,
            "cards": sorted(cards, key=lambda card: 2.0 if card["effect"] is None else -card["effect"]),
            "other_ways": _other_ways(ways, findings),
            **summary.of_failures(self.failures),
        }

    def _ways(self, together: bool) -> dict[str, DeckWays]:
        found = defaultdict[str, defaultdict[Way, list[list[int]]]](lambda: defaultdict(list))
        for (number, way), row in self.totals.rows.items():
            found[self.cards[number].deck][way].append(row)
        return {
            deck: DeckWays(deck, {way: [*map(sum, zip(*each, strict=True))] for way, each in rows.items()}, together)
            for deck, rows in sorted(found.items())
        }

    def _finding(self, number: int, ways: DeckWays | None, mean: float, scale: int) -> _Finding:
        card, rows = self.cards[number], self.totals.rows
        own = [way for way in ways.ranked if (number, way) in rows and self._fits(ways.in_words(way))] if ways else []
        if not ways or not own:
            return _Finding(card, "absent")
        way = next((way for way in own if rows[number, way][VARIANCE]), own[0])
        row = rows[number, way]
        unmeasured = _why_unmeasured(row, ways.misleads(way))
        effect = None if unmeasured else effect_of(row, mean, scale)
        return _Finding(card, unmeasured, way.how, ways.in_words(way), row[OFFERED], row[TAKEN], effect)

    def _fits(self, way: str) -> bool:
        return self.how is None or re.search(rf"(?<!\w){re.escape(self.how)}(?!\w)", way, re.IGNORECASE) is not None


def _why_unmeasured(row: Sequence[int], misleads: bool) -> Unmeasured | None:
    return "certain" if not row[VARIANCE] else "passed on" if misleads else "steered" if is_steered(row) else None


def _other_ways(ways: dict[str, DeckWays], findings: Sequence[_Finding]) -> dict[str, list[str]]:
    told = {(each.card.deck, each.way) for each in findings}
    others = {
        deck: [words for way in found.measurable if (deck, words := found.in_words(way)) not in told]
        for deck, found in ways.items()
    }
    return {deck: list(dict.fromkeys(words)) for deck, words in others.items() if words}


def _card_report(finding: _Finding, real: bool) -> CardReport:
    card, effect = finding.card, finding.effect
    low, high = effect.interval if effect else (None, None)
    return {
        "name": card.name,
        "deck": card.deck,
        "shown": card.shown,
        "effect": effect.size if effect else None,
        "low": low,
        "high": high,
        "real": real,
        "how": finding.how,
        "way": finding.way,
        "offered": finding.offered,
        "taken": finding.taken,
        "unmeasured": finding.unmeasured,
    }
