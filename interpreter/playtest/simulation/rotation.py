"""Adds up games by bot, when the bots move one seat on after each game.

A bot's **place** is its seat in the first game. A bot that has several places gets its average for one seat. Its seats
in one game are not independent, so they are added up first, and each game gives one value to an interval.
"""

from collections import Counter
from collections.abc import Sequence

from attrs import define, field

from .columns import Columns
from .moments import Moments

Places = tuple[int, ...]


def places_of(bots: Sequence[object]) -> list[Places]:
    """The places of each different bot."""
    return [*dict.fromkeys(tuple(place for place, each in enumerate(bots) if each == bot) for bot in bots)]


def seats_won(places: Places, turn: int, winners: int, players: int) -> int:
    """How many of these places won a game in which the bots had moved `turn` seats on."""
    return sum(winners >> (place + turn) % players & 1 for place in places)


def share_won(places: Places, turn: int, winners: int, players: int, whole: int) -> int:
    """Their share of that win, in parts of `whole`."""
    return seats_won(places, turn, winners, players) * whole // (winners.bit_count() or 1)


@define
class BotTally:
    places: Places
    wins: int = 0
    shares: int = 0
    scores: Moments = field(factory=Moments)
    """Of the total of its seats' scores in each game."""

    def add(self, games: Columns, players: int, whole: int) -> None:
        for (turn, winners), times in Counter(zip(games.turns, games.winners, strict=True)).items():
            self.wins += times * seats_won(self.places, turn, winners, players)
            self.shares += times * share_won(self.places, turn, winners, players, whole)
        if games.scores and games.turns:
            totals = Counter[int]()
            for (turn, *scores), times in Counter(zip(games.turns, *games.scores, strict=True)).items():
                totals[sum(scores[(place + turn) % players] for place in self.places)] += times
            self.scores += Moments.of_counts(totals)

    def merge(self, later: "BotTally") -> None:
        self.wins += later.wins
        self.shares += later.shares
        self.scores += later.scores
