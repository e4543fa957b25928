"""Decides what each seat is paid when a game ends, and which range and sum may be declared for those payoffs.

Solvers rely on what is declared, so it is never guessed. It follows from the sort of payoff, or `state_space` proves
it, or the caller promises it and every ending is then checked. Sample games are used only to disprove a claim.
"""

import warnings
from collections.abc import Callable, Collection
from numbers import Real
from typing import cast

from attrs import frozen

from ..game.errors import SetupError
from ..game.rules import Rules
from ..runtime import limits
from ..runtime.model import Ending

SORTS = ("win", "rivals", "team", "score")


@frozen
class Request:
    """The caller's arguments about payoffs."""

    sort: str | None = None
    range: tuple[float, float] | None = None
    sum: float | None = None

    def checked(self, rules: Rules) -> "Request":
        promised = self.range is not None or self.sum is not None
        if self.sort not in (None, *SORTS):
            raise SetupError(f"the payoff is 'win', 'rivals', 'team' or 'score', not {self.sort!r}")
        if promised and self.sort not in (None, "score"):
            raise SetupError(f"payoff_range and payoff_sum are about scores, so they do not go with {self.sort!r}")
        if (promised or self.sort == "score") and rules.compiled.score is None:
            raise SetupError(f"the players of {rules.title} have no score")
        if self.sum is not None and not _is_number(self.sum):
            raise SetupError(f"payoff_sum is a number, not {self.sum!r}")
        ends = self.range
        if ends is not None and not (
            isinstance(ends, tuple | list) and len(ends) == 2 and all(map(_is_number, ends)) and ends[0] < ends[1]
        ):
            raise SetupError(f"payoff_range is a lower number and a higher, such as (-10, 10), not {ends!r}")
        return Request("score" if promised else self.sort, ends and (ends[0], ends[1]), self.sum)


def _is_number(value: object) -> bool:
    """Whether it is a finite number that fits in a float."""
    return isinstance(value, Real) and abs(cast(float, value)) < 2**100


@frozen
class Payoffs:
    sort: str
    players: int
    range: tuple[float, float]
    sum: float | None

    def of(self, ending: Ending) -> list[float]:
        winners, count = {player.index for player in ending.winners}, self.players
        if self.sort == "score":
            self._check(ending.scores)
            return [float(score) for score in ending.scores]
        if self.sort == "team" or not winners:
            return [float(seat in winners) for seat in range(count)]
        won, lost = (count - len(winners)) / len(winners) / (count - 1), -1 / (count - 1)
        return [won if seat in winners else lost for seat in range(count)]

    @property
    def unfinished(self) -> list[float]:
        """The payoffs of a game that is cut off: zero, or the nearest value that keeps to the range and the sum."""
        return [float(min(max((self.sum or 0) / self.players, self.range[0]), self.range[1]))] * self.players

    def _check(self, scores: tuple[int, ...]) -> None:
        low, high = self.range
        if not all(low <= score <= high for score in scores):
            raise SetupError(f"a game can end with the scores {list(scores)}, outside payoff_range=({low}, {high})")
        if self.sum is not None and sum(scores) != self.sum:
            raise SetupError(f"a game can end with the scores {list(scores)}, which break payoff_sum={self.sum}")


Endings = Collection[Ending]
AllEndings = Callable[[], Endings | None]
"""Gives every ending of the game, or `None` if it is too large to explore. It is slow."""


def decide(request: Request, players: int, together: bool, seen: Endings, every: AllEndings, scored: bool) -> Payoffs:
    """Chooses the payoffs.

    `seen` holds the endings of sample games. `together` says that the rules only ever let all players win or none, and
    `scored` that players have scores.
    """
    if request.sort == "score" or (request.sort is None and scored and _are_zero_sum(seen, every)):
        return _scores(request, players, seen, every)
    team = request.sort == "team" or players == 1
    if team or (request.sort != "rivals" and (together or _win_together(players, seen, every))):
        return Payoffs("team", players, (0, 1), None)
    return Payoffs("rivals", players, (-1, 1), 0)


def _are_zero_sum(seen: Endings, every: AllEndings) -> bool:
    """Whether the scores are zero-sum, and not simply zero in every game."""
    if any(sum(ending.scores) for ending in seen):
        return False
    endings = every()
    if endings is None and any(any(ending.scores) for ending in seen):
        _warn(
            "the scores may always sum to zero, but that could not be proved, so the win is paid. "
            "Give payoff='win' to keep that, or payoff_sum=0 to pay the scores."
        )
    scores = [ending.scores for ending in endings or ()]
    return any(map(any, scores)) and not any(map(sum, scores))


def _scores(request: Request, players: int, seen: Endings, every: AllEndings) -> Payoffs:
    endings = every()
    ends, total = request.range or (limits.SMALLEST, limits.LARGEST), request.sum
    if endings:
        scores, sums = [n for ending in endings for n in ending.scores], {sum(ending.scores) for ending in endings}
        # OpenSpiel needs the two ends to differ. The range includes 0, which a game that is cut off may pay.
        ends = request.range or (min([0, *scores]), max([0, *scores]) + (not any(scores)))
        total = sums.pop() if total is None and len(sums) == 1 else total
    if total is not None and not ends[0] * players <= total <= ends[1] * players:
        raise SetupError(f"{players} scores from {ends[0]} to {ends[1]} cannot sum to {total}")
    payoffs = Payoffs("score", players, ends, total)
    for ending in sorted(endings or seen, key=lambda ending: ending.scores):
        payoffs.of(ending)  # checks the caller's promise before any training starts
    return payoffs


def _win_together(players: int, seen: Endings, every: AllEndings) -> bool:
    if any(0 < len(ending.winners) < players for ending in seen):
        return False
    endings = every()
    if endings is None:
        _warn(
            "the players may always win together, but that could not be proved, so they are paid as rivals, "
            "and a win for all pays 0. Give payoff='team' to pay 1 to each winner, or payoff='rivals' to keep this."
        )
    return endings is not None and not any(0 < len(ending.winners) < players for ending in endings)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=6)
