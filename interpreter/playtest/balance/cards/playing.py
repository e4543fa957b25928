"""Plays a batch of games with a ledger, and adds up its sums."""

from collections import Counter
from collections.abc import Sequence
from operator import add
from typing import NamedTuple

from attrs import asdict

from ....backends.wasm import Machine
from ....runtime.bulk.cards.choosing import Chooser
from ....runtime.bulk.cards.jobs import CardPlayouts, DealingCardPlayouts
from ....runtime.bulk.cards.ledger import CardLedger
from ....runtime.bulk.cards.sums import WIDTH, GameSums, Sums
from ....runtime.bulk.dealing_playouts import DealingPlayouts
from ....runtime.bulk.job import Job
from ....runtime.bulk.playouts import Playouts
from ...simulation.batches import Failures, Machines
from ...simulation.playouts import Played, portions
from ...simulation.setup import Setup
from .catalogue import cards_of
from .ways import Way


class CardSetup(Setup):
    """Has the jobs that keep a ledger, in place of the plain ones."""

    def __init__(self, plain: Setup) -> None:
        super().__init__(plain.rules, plain.players, plain.seated, plain.seed)
        self.job = CardPlayouts if self.job is Playouts else DealingCardPlayouts

    def allow_for_peeking(self) -> bool:
        before, self.job = self.job, DealingCardPlayouts
        return self.job is not before


class Probing(NamedTuple):
    """The settings of the `Chooser`."""

    exploring: int
    counts_plays: bool


class Totals:
    def __init__(self) -> None:
        self.rows: dict[tuple[int, Way], list[int]] = {}
        """By the card's number and the way that it came."""
        self.winners = Counter[int]()
        """How many games had each number of winners."""
        self.failures = Failures()
        self.handed_over = 0

    def add_row(self, key: tuple[int, Way], row: list[int]) -> None:
        self.rows[key] = list(map(add, self.rows[key], row)) if key in self.rows else row

    def merge(self, later: "Totals") -> None:
        for key, row in later.rows.items():
            self.add_row(key, row)
        self.winners += later.winners
        self.failures.merge(later.failures)
        self.handed_over += later.handed_over


class _Played(Played):
    def __init__(self, setup: Setup, machine: Machine | None, numbers: range, probing: Probing) -> None:
        self.jobs: list[CardPlayouts | DealingCardPlayouts] = []
        self.cards = {card: number for number, card in enumerate(cards_of(setup.initial_state))}
        self._probing = probing
        super().__init__(setup, machine, numbers)

    def _job(self, sort: type[Job], games: int) -> Playouts:
        deals, sums = issubclass(sort, DealingPlayouts), Sums()
        plain = asdict(super()._job(DealingPlayouts if deals else Playouts, games), recurse=False)
        ledger = CardLedger(self.cards, sums, GameSums(self._setup.players, len(self.cards)))
        chooser = Chooser(ledger, self._probing.exploring, self._probing.counts_plays)
        self.jobs.append((DealingCardPlayouts if deals else CardPlayouts)(**plain, chooser=chooser, sums=sums))
        return self.jobs[-1]

    def _play_in_python(self, job: Playouts, unfinished: Playouts | None) -> None:
        """A game is played again from its start, since its choices alone do not say which were trials."""
        super()._play_in_python(job, None)

    @property
    def is_torn(self) -> bool:
        """Whether native code was stopped while it was adding a game."""
        return any(job.sums.is_torn or job.sums.games != job.results.games for job in self.jobs)


def play_batch(probing: Probing, setups: Sequence[Setup], machines: Machines, numbers: range) -> Totals:
    (setup,), (machine,), totals = setups, machines, Totals()
    for portion in portions(numbers):
        played = _Played(setup, machine, portion, probing)
        if played.is_torn:
            played = _Played(setup, None, portion, probing)
            played.handed_over = len(portion)
        for job in played.jobs:
            _add_sums(totals, job.sums, len(played.cards))
        totals.winners.update(map(int.bit_count, played.finished.winners))
        for failure in played.failures:
            totals.failures.add(failure)
        totals.handed_over += played.handed_over
    return totals


def _add_sums(totals: Totals, sums: Sums, cards: int) -> None:
    ways = [Way.of(source) for source in sums.sources]
    for place, key in enumerate(sums.keys):
        source, card = divmod(key, cards)
        if any(row := sums.rows[place * WIDTH : (place + 1) * WIDTH]):  # a game that failed leaves empty rows
            totals.add_row((card, ways[source]), row)
