"""Chooses the bots of a ladder, and how many games each plays.

The work of a game is estimated from counts and never from the clock, so a seed gives the same ladder on any machine.
Its unit is the tester's: about a nanosecond of native play.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....game.errors import SetupError
from ....runtime.bulk.search.searching import LEAST_WORK
from ....runtime.bulk.testing.costs import SECOND, WORD
from ....runtime.bulk.testing.styles import Style
from ....runtime.bulk.testing.trial import Recorder
from ....runtime.bulk.testing.trials import Trials
from ....runtime.errors import Breach, RuleError
from ...bots.arguments import strategy_named
from ...bots.players import search_bot
from ...simulation.setup import Setup

BUDGETS = (4, 16, 64, 256, 1024)
ESSENTIAL = 3
"""The lowest so many budgets are played even if that is slow, and the others only if it is quick."""
QUICK, FAIRLY_QUICK, SLOW = 2 * SECOND, 5 * SECOND, 35 * SECOND
"""The work of one rung: what is aimed for, the most for a budget that is not essential, and the most for any."""
MOST_GAMES, ENOUGH_GAMES, FEWEST_GAMES = 600, 60, 6
PLAIN_GAMES = 2000
"""For a bot that does not search."""
LARGEST_BUDGET = 999_999_999

_SAMPLE_GAMES, _SAMPLE_DECISIONS, _SAMPLE_WORK = 10, 1000, SECOND // 200
_FIRST_DEALS, _REPLAYING = 4, 6
"""A search begins with so many fresh deals, each of which replays the game so far at this many times its cost."""


class LadderSize(NamedTuple):
    """What a caller asks for. `None` leaves it to the estimate, and 0 games leave the ladder out."""

    budgets: Sequence[int] | None = None
    games: int | None = None

    def check(self) -> None:
        if self.games is not None and (type(self.games) is not int or self.games < 0):
            raise SetupError(f"the games of a rung are a whole number from 0 up, so they cannot be {self.games!r}")
        for budget in self.budgets or ():
            if type(budget) is not int or not 1 <= budget <= LARGEST_BUDGET:
                raise SetupError(f"a budget is a whole number from 1 to {LARGEST_BUDGET:,}, so it cannot be {budget!r}")


class Rung(NamedTuple):
    bot: str
    budget: int | None
    games: int


class Workload(NamedTuple):
    """One set of rules that the ladder is played on."""

    setup: Setup
    length: float
    """The decisions in an average game."""


def baseline_of(setup: Setup) -> str:
    """The setup's own bot if all the seats have the same one and it does not search, and otherwise `random`."""
    return setup.bot_names[0] if len(set(setup.bot_names)) == 1 and not any(setup.searches) else "random"


def rungs_for(workloads: Sequence[Workload], together: bool, games: int, size: LadderSize) -> list[Rung]:
    """The same rungs serve all the workloads, which share the work. By default none has more than `games` games."""
    setup = workloads[0].setup
    baseline, turn = baseline_of(setup), 1 if together else setup.players

    def rung(bot: str, budget: int | None, count: int) -> Rung:
        return Rung(bot, budget, -(-count // turn) * turn)

    plain = [baseline] if together else []
    if baseline == "random":
        shared = [name for name in setup.rules.strategies if all(name in w.setup.rules.strategies for w in workloads)]
        plain += shared[:1]
    else:
        plain.append("random")
    rungs = [rung(bot, None, max(size.games or 0, min(games, PLAIN_GAMES))) for bot in plain]
    estimates = [_Estimate(workload, baseline, together) for workload in workloads]
    for place, budget in enumerate(sorted(set(size.budgets or BUDGETS))):
        work = sum(estimate.game(budget) for estimate in estimates)
        fitting = min(MOST_GAMES, max(QUICK // work, min(ENOUGH_GAMES, SLOW // work)))
        if not size.budgets:
            if place >= ESSENTIAL and ENOUGH_GAMES * work > FAIRLY_QUICK:
                break
            if fitting < FEWEST_GAMES and not size.games:
                break
        rungs.append(rung(f"search:{budget}:{baseline}", budget, size.games or min(games, max(fitting, FEWEST_GAMES))))
    return rungs


class _Estimate:
    def __init__(self, workload: Workload, baseline: str, together: bool) -> None:
        setup, self._length = workload
        self._searches = max(1.0, self._length if together else self._length / setup.players)
        self._settings = search_bot(setup.rules, f"search:{baseline}").settings(setup.players)
        self._decision, self._copy = _work_of_a_decision(setup, baseline), WORD * setup.initial_state.size()
        self._has_secrets = setup.rules.compiled.has_secrets

    def game(self, budget: int) -> int:
        """The work of one game with a search of this budget."""
        halfway, settings = self._length / 2, self._settings
        tries = budget * (max(LEAST_WORK, min(settings.depth, halfway)) * self._decision + self._copy)
        deals = min(settings.work, _FIRST_DEALS * _REPLAYING * halfway) * self._decision if self._has_secrets else 0
        return 1 + int(self._searches * (tries + deals))


class _Unconcerned(Recorder):
    def note(self, problems: Sequence[Breach | RuleError], number: int, trail: list[int]) -> None:
        """The simulation has already reported what goes wrong."""


def _work_of_a_decision(setup: Setup, bot: str) -> int:
    strategy = strategy_named(setup.rules, bot)
    style = Style("strategy", strategy.name, arguments=strategy.arguments) if strategy else Style()
    job = Trials(
        setup.initial_state,
        [style],
        seed=0,
        games=_SAMPLE_GAMES,
        most_work=_SAMPLE_WORK,
        limit=_SAMPLE_DECISIONS,
        checking=False,
        recorder=_Unconcerned(),
    )
    while job.step():
        pass
    return job.totals.native_work // (job.totals.decisions + job.totals.games)
