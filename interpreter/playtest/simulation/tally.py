"""Running totals over games.

They are integers, so they are the same however the games are split among workers. Their size does not grow with the
number of games.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import lcm

from attrs import define, field

from ...runtime.bulk.results import Reading
from .columns import Columns, seats_in
from .moments import Moments
from .rotation import BotTally, Places

MOST_BARS = 1000
MOST_LABELS = 200
OTHER = "(all others)"


@define
class Distribution:
    """The values that one quantity took: moments and a histogram for its numbers, and a count of each text."""

    numbers: Moments = field(factory=Moments)
    bars: Counter[int] = field(factory=Counter)
    shift: int = 0
    """Each bar of the histogram is `2 ** shift` wide."""
    labels: Counter[str] = field(factory=Counter)
    flags: bool = False

    def add(self, values: Iterable[Reading]) -> None:
        numbers: dict[int, int] = {}
        for value, times in Counter(values).items():
            if isinstance(value, str):
                self.labels[value] += times
            else:
                numbers[value] = times
                self.bars[value >> self.shift] += times
                self.flags = isinstance(value, bool)
        if numbers:
            self.numbers += Moments.of_counts(numbers)

    def merge(self, later: "Distribution") -> None:
        """Adds later games. Once there are `MOST_LABELS` different texts, new ones are counted under `OTHER`."""
        for label, times in later.labels.items():
            self.labels[label if label in self.labels or len(self.labels) < MOST_LABELS else OTHER] += times
        if not later.numbers.count:
            return
        self.flags = later.flags
        self.numbers += later.numbers
        self._widen(max(0, later.shift - self.shift))
        for bar, times in later.bars.items():
            self.bars[bar >> self.shift - later.shift] += times
        while len(self.bars) > MOST_BARS:
            self._widen(1)

    def _widen(self, bits: int) -> None:
        if bits:
            narrow, self.bars, self.shift = self.bars, Counter(), self.shift + bits
            for bar, times in narrow.items():
                self.bars[bar >> bits] += times


def whole_win(players: int) -> int:
    """The number of parts that a win is divided into, so that any number of winners can share it evenly."""
    return lcm(*range(1, players + 1))


class Tally:
    """The totals of some finished games. `shares` are counted in parts of `whole`.

    If the bots rotate, `bots` gives the places of each.
    """

    def __init__(self, players: int, metrics: int, bots: Sequence[Places] = ()) -> None:
        self.whole = whole_win(players)
        self.wins = [0] * players
        self.shares = [0] * players
        self.unwon = self.shared = 0
        self.length, self.endings = Distribution(), Distribution()
        self.scores = [Distribution() for _ in range(players)]
        self.metrics = [Distribution() for _ in range(metrics)]
        self.bots = [BotTally(places) for places in bots]

    @property
    def games(self) -> int:
        return self.length.numbers.count

    def add(self, games: Columns) -> None:
        for winners, times in Counter(games.winners).items():
            seats = seats_in(winners)
            for seat in seats:
                self.wins[seat] += times
                self.shares[seat] += times * self.whole // len(seats)
            self.unwon += times * (not seats)
            self.shared += times * (len(seats) > 1)
        self.length.add(games.decisions)
        self.endings.add(games.reasons)
        for distribution, scores in zip(self.scores, games.scores, strict=False):
            distribution.add(scores)
        for distribution, readings in zip(self.metrics, games.metrics, strict=True):
            distribution.add(readings)
        for bot in self.bots:
            bot.add(games, len(self.wins), self.whole)

    def merge(self, later: "Tally") -> None:
        self.wins = [*map(sum, zip(self.wins, later.wins, strict=True))]
        self.shares = [*map(sum, zip(self.shares, later.shares, strict=True))]
        self.unwon += later.unwon
        self.shared += later.shared
        for ours, theirs in zip(self._distributions(), later._distributions(), strict=True):
            ours.merge(theirs)
        for bot, more in zip(self.bots, later.bots, strict=True):
            bot.merge(more)

    def _distributions(self) -> list[Distribution]:
        return [self.length, self.endings, *self.scores, *self.metrics]
