"""Sizes the batches of a search from the work that its games have taken so far. The clock plays no part."""

from typing import NamedTuple

from ...runtime.bulk.testing import costs
from .examining import READ_THROUGHOUT
from .exploring import MOST_PLANS
from .results import SearchResults

_MOST_TASKS = 64
_TASK_WORK = costs.SECOND // 4
_BATCH_WORK = costs.SECOND // 10
_MOST_BATCH_WORK = costs.SECOND
_MOST_STYLES = 8
_EXAMINED_IN_FULL = costs.SECOND // 10
"""Every game is examined in Python until that has taken this much work."""
_EXAMINING_PERCENT = 15
"""From then on, this is the work of examining, as a share of the rest."""


class Sizes(NamedTuple):
    """The sizes for one round."""

    games: int
    plans: int
    """In each task."""
    games_a_plan: int
    styles: int
    """In each plan."""
    most_work: int
    """In each batch."""
    sample_every: int
    strategic: bool
    """Whether the rulebook's strategies should play a large share of the games."""


def sizes_after(results: SearchResults, wanted: int, state_size: int) -> Sizes:
    """A round has about as many games as all the earlier ones together. `wanted` is the search's number of games."""
    totals, setup = results.totals, costs.SETUP_WORD * state_size
    game = max(1, totals.work // totals.games)
    # The first plans have one game each, for variety. Later ones have enough games for steering to get somewhere.
    growing = 1 + (totals.games // 200) ** 2
    # A large setup is shared from the start, unless that would leave the search with few of them.
    shared = min(5 * (setup - costs.PLAN) // game, wanted // 12)
    batch_work = min(max(_BATCH_WORK, 8 * setup, results.work // 60), _MOST_BATCH_WORK)
    games_a_plan = max(1, min(max(growing, shared), batch_work // game))
    plans = max(1, min(_TASK_WORK // (costs.PLAN + setup + games_a_plan * game), MOST_PLANS))
    tasks = min(1 + totals.games // (plans * games_a_plan), _MOST_TASKS)
    # Strategies are slow, so they keep a large share of the games only if theirs last longer than the others'.
    longer = 10 * totals.strategy_length * totals.other_games > 13 * totals.other_length * totals.strategy_games
    return Sizes(
        min(tasks * plans * games_a_plan, wanted - totals.games),
        plans,
        games_a_plan,
        min(games_a_plan, _MOST_STYLES),
        2 * batch_work,
        _sample_every(results, game + (costs.PLAN + setup) // games_a_plan),
        totals.games < 48 or longer,
    )


def _sample_every(results: SearchResults, game: int) -> int:
    """`game` is the work of one game of the next round, with its share of its plan's."""
    if results.games < READ_THROUGHOUT or results.examining < _EXAMINED_IN_FULL:
        return 1
    cost = results.examining // max(1, results.examined)
    return 100 * cost // (game * _EXAMINING_PERCENT) | 1  # odd, since every other game is steered


def opening_sizes(openings: int, wanted: int, state_size: int) -> Sizes:
    """The first round plays one game in each opening style. A short search keeps half its games for drawn plans."""
    games = min(openings, (wanted + 1) // 2)
    return Sizes(games, games, 1, 1, _MOST_BATCH_WORK, 1 + state_size // 500, True)
