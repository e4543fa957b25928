"""The sums from which each card's effect is estimated. They are whole numbers, so they add up alike in any order.

In a trial a card comes with a known chance `p`, and `x` is 1 if it came. Over one game's trials of one card at one
source, the *surprise* is the sum of `x - p`, and the *variance* is that of `p(1 - p)`. The *payoff* is the surprise
with each trial weighted by its seat's share of the win.
"""

from typing import NamedTuple

from attrs import define, field

from ...model import Routine, State, ZonePlan

UNIT = 1 << 24
"""The number that stands for 1."""
ROOT = 1 << 12
"""Each factor of a product is divided by this, so that the product has the same unit and fits a native number."""

# The places of the sums for one card at one source
OFFERED, TAKEN = 0, 1
KEPT, STRAYED = 2, 3
"""How often it went on to reach the seat that it was credited to, and how often another."""
USED = 4
"""How often a card that was drawn to nobody was later drawn or moved by itself."""
_COUNTS = 5
SURPRISE, PAYOFF, VARIANCE = 5, 6, 7
PRODUCTS = 8
"""Each game's surprise, payoff and variance, multiplied in the six ways: SS, SP, SV, PP, PV and VV."""
BY_SHARE, BY_SQUARED_SHARE = 14, 15
"""The variance with each trial weighted by its seat's share of the win, and by the square of that."""
WIDTH = 16

# The sorts of source, by whom the card is for
CHOSEN = 0
PLAYED = 1
"""It is chosen by a player who has got it already."""
DEALT = 2
"""It goes to a player, from a zone that is not theirs."""
OWN = 3
"""It comes from a player's own zone, and goes to nobody else."""
TURNED_UP = 4
"""It goes to nobody, and the rules are dealing with one player."""
SHARED = 5
"""It goes to nobody, whether or not the rules are dealing with one player. It is credited to the first seat."""


class Source(NamedTuple):
    """One way in which cards come."""

    sort: int
    zone: ZonePlan | None
    """Where they lie."""
    target: ZonePlan | None
    """Where a draw is sure to put them."""
    routine: Routine | None
    """The action or the question of a choice."""
    place: int
    """Which of a choice's values is the card, or -1 if the action is the card's own. For a draw, `Drawing.line`."""


@define(eq=False)
class Sums:
    """Has a row for each card at each source."""

    sources: list[Source] = field(factory=list)
    keys: list[int] = field(factory=list)
    """For each row, its source's number times the number of cards, plus its card's number."""
    rows: list[int] = field(factory=list)
    games: int = 0
    is_torn: bool = False
    """Whether a game has been only partly added."""


@define(eq=False)
class GameSums:
    """The sums of the game that is under way, by seat, since it is not yet known who wins."""

    seats: int
    cards: int
    numbers: dict[Source, int] = field(factory=dict)
    places: dict[int, int] = field(factory=dict)
    """The row for each of `Sums.keys`."""
    touched: list[int] = field(factory=list)
    counts: list[int] = field(factory=list)
    surprises: list[int] = field(factory=list)
    variances: list[int] = field(factory=list)

    def number_of(self, sums: Sums, source: Source) -> int:
        number = self.numbers.get(source, -1)
        if number < 0:
            number = self.numbers[source] = len(sums.sources)
            sums.sources.append(source)
        return number

    def offer(self, sums: Sums, source: int, card: int) -> int:
        """Counts one more time that a card could come, and gives its row."""
        key = source * self.cards + card
        row = self.places.get(key, -1)
        if row < 0:
            row = self.places[key] = len(sums.keys)
            sums.rows += [0] * WIDTH
            sums.keys.append(key)
            self.counts += [0] * _COUNTS
            self.surprises += [0] * self.seats
            self.variances += [0] * self.seats
        if not self.counts[row * _COUNTS + OFFERED]:
            self.touched.append(row)
        self.count(row, OFFERED)
        return row

    def count(self, row: int, what: int) -> None:
        self.counts[row * _COUNTS + what] += 1

    def trial(self, row: int, seat: int, ways: int, of: int, came: bool) -> None:
        """The card had `ways` of the `of` equally likely outcomes."""
        chance, place = (ways * UNIT + of // 2) // of, row * self.seats + seat
        self.surprises[place] += UNIT - chance if came else -chance
        self.variances[place] += chance * (UNIT - chance) // UNIT

    def commit(self, sums: Sums, state: State) -> None:
        """Adds a game that has just ended, and is then ready for the next."""
        assert state.ending is not None
        winners = [winner.index for winner in state.ending.winners]
        sharing, rows = max(1, len(winners)), sums.rows
        sums.is_torn = True
        for row in self.touched:
            at, first = row * WIDTH, row * self.seats
            payoff = by_share = surprise = variance = 0
            for seat in winners:
                payoff += self.surprises[first + seat]
                by_share += self.variances[first + seat]
            for place in range(first, first + self.seats):
                surprise += self.surprises[place]
                variance += self.variances[place]
                self.surprises[place] = self.variances[place] = 0
            for what in range(_COUNTS):
                rows[at + what] += self.counts[row * _COUNTS + what]
                self.counts[row * _COUNTS + what] = 0
            if variance:
                rows[at + BY_SHARE] += by_share // sharing
                rows[at + BY_SQUARED_SHARE] += by_share // (sharing * sharing)
                _add_game(rows, at, surprise, payoff // sharing, variance)
        self.touched.clear()
        sums.games += 1
        sums.is_torn = False


def _add_game(rows: list[int], at: int, surprise: int, payoff: int, variance: int) -> None:
    rows[at + SURPRISE] += surprise
    rows[at + PAYOFF] += payoff
    rows[at + VARIANCE] += variance
    surprise, payoff, variance = _factor(surprise), _factor(payoff), _factor(variance)
    rows[at + PRODUCTS] += surprise * surprise
    rows[at + PRODUCTS + 1] += surprise * payoff
    rows[at + PRODUCTS + 2] += surprise * variance
    rows[at + PRODUCTS + 3] += payoff * payoff
    rows[at + PRODUCTS + 4] += payoff * variance
    rows[at + PRODUCTS + 5] += variance * variance


def _factor(number: int) -> int:
    return (number + ROOT // 2) // ROOT
