"""Runs one study of a game's cards, and ranks them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Self, get_args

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
from .playing import CardSetup, Totals, play_batch
from .reports import CardReport, CardsReport, How
from .ways import Way, ranked

EXPLORING = 0.1


def study_cards(
    rules: Rules,
    games: int = 10_000,
    *,
    players: int | None = None,
    bots: Seating = "random",
    seed: int | None = None,
    how: How | None = None,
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
    way: Way | None = None
    row: Sequence[int] = ()
    effect: Effect | None = None


class CardStudy(Run[Totals]):
    """With `how`, only draws or only choices are measured. `exploring` is how often a choice is taken from a bot."""

    def __init__(
        self,
        setup: Setup,
        games: int,
        engine: EngineName = "auto",
        *,
        how: How | None = None,
        exploring: float = EXPLORING,
    ) -> None:
        if setup.position is not None:
            raise SetupError("cards are measured over whole games, so give the rules and not a game")
        if not all(isinstance(bot, str) for bot in setup.seated):
            raise SetupError("cards are measured with random, search or a strategy, and not with a Python function")
        if how not in (None, *get_args(How)):
            raise SetupError(f"cards are drawn or chosen, so they cannot be {how!r}")
        if not isinstance(exploring, int | float) or not 0 <= exploring <= 1:
            raise SetupError(f"the share of choices made at random is from 0 to 1, so it cannot be {exploring!r}")
        self.setup, self.how = CardSetup(setup), how
        self.exploring = 0.0 if how == "drawn" else exploring
        self.cards = catalogue(setup.rules.engine, setup.initial_state)
        self.totals = Totals()
        super().__init__([self.setup], games, engine)

    @property
    def failures(self) -> Failures:
        return self.totals.failures

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(partial(play_batch, round(self.exploring * WHOLE)), jobs, cluster, progress)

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
        findings = self._findings(win_rate / players, together)
        real = iter(which_are_real([each.effect for each in findings if each.effect]))
        cards = [_card_report(each, each.effect is not None and next(real), together) for each in findings]
        return {
            **summary.of_setup(self.setup),
            **self._run_report(),
            "games": games,
            "together": together,
            "win_rate": win_rate,
            "exploring": self.exploring,
            "level": LEVEL,
            "cards": sorted(cards, key=lambda card: 2.0 if card["effect"] is None else -card["effect"]),
            **summary.of_failures(self.failures),
        }

    def _findings(self, mean: float, together: bool) -> list[_Finding]:
        rows, by_deck = self.totals.rows, defaultdict[str, defaultdict[Way, list[list[int]]]](lambda: defaultdict(list))
        for (number, way), row in rows.items():
            if self.how in (None, way.how):
                by_deck[self.cards[number].deck][way].append(row)
        ways = {
            deck: ranked({way: [*map(sum, zip(*each, strict=True))] for way, each in found.items()}, deck, together)
            for deck, found in by_deck.items()
        }
        findings = []
        for number, card in enumerate(self.cards):
            own = [_Finding(card, way, rows[number, way]) for way in ways.get(card.deck, ()) if (number, way) in rows]
            tried = next((each for each in own if each.row[VARIANCE]), None)
            if tried and not is_steered(tried.row):
                tried = tried._replace(effect=effect_of(tried.row, mean, self.setup.players if together else 1))
            findings.append(tried or next(iter(own), _Finding(card)))
        return findings


def _card_report(finding: _Finding, real: bool, together: bool) -> CardReport:
    card, way, row, effect = finding
    low, high = effect.interval if effect else (None, None)
    return {
        "name": card.name,
        "deck": card.deck,
        "shown": card.shown,
        "effect": effect.size if effect else None,
        "low": low,
        "high": high,
        "real": real,
        "how": way.how if way else None,
        "way": way.in_words(together) if way else "",
        "offered": row[OFFERED] if row else 0,
        "taken": row[TAKEN] if row else 0,
        "steered": bool(row) and is_steered(row),
    }
