"""The search bot as a player of a `Game`. The search itself, in `runtime/bulk/search/`, runs on either back end."""

from random import Random
from time import perf_counter

from ...backends.wasm import Machine
from ...game.game import Game
from ...game.knowing import plain_steps
from ...game.rules import Rules
from ...runtime.bulk.deals import Deals, for_trying
from ...runtime.bulk.search.searching import LEAST_WORK, OneSearch, Settings, new_search
from ...runtime.generator import Generator
from ...runtime.knowledge.knowledge import Knowledge
from ...runtime.model import Metric, State, Strategy
from ..engines import EngineChoice
from .calibration import Calibration, calibration

WORK, ADVISED_WORK = 100_000, 10_000
"""With no budget given, about the most decisions to play in all the tries, without a strategy and with one."""
GRADED_DEPTH, DEPTH = 60, 1000
"""With no depth given, the most decisions in a playout. Cutting one short helps only if something grades it."""
DEALS = 12
"""How many fresh deals Python makes for a history that a job cannot replay."""
DECISIONS_AHEAD = 4
"""A bot that is asked for one decision expects this many, when it weighs the time to compile."""


class SearchBot:
    """`tries` is the budget for each decision, and `depth` is the most decisions in a playout."""

    def __init__(
        self, rules: Rules, strategy: Strategy | None, metric: Metric | None, tries: int = 0, depth: int | None = None
    ) -> None:
        self._rules, self._strategy, self._metric, self._tries = rules, strategy, metric, tries
        graded = metric is not None or rules.compiled.score is not None
        self._depth = depth if depth is not None else GRADED_DEPTH if graded else DEPTH
        self._work = WORK if strategy is None else ADVISED_WORK
        self._engine, self._seconds = EngineChoice("auto", OneSearch), 0.0

    def __call__(self, game: Game, random: Random) -> int:
        """Decides natively once that would save time."""
        if len(game.state.moves) == 1:
            return 0
        self._engine.reconsider([game.rules.engine], self._seconds, DECISIONS_AHEAD * self._decision_time(game.players))
        began = perf_counter()
        choice = self.decide(game, random, self._engine.machine(game.rules.engine))
        self._seconds += perf_counter() - began
        return choice

    def decide(self, game: Game, random: Random, machine: Machine | None) -> int:
        """`machine` is the native code for `OneSearch`, or `None` to search in Python."""
        return self.searched(game, random, machine).choice if len(game.state.moves) > 1 else 0

    def searched(self, game: Game, random: Random, machine: Machine | None) -> OneSearch:
        """The finished job for a decision with at least two choices."""
        start = game.rules.initial_state(game.players)
        deals = _deals(game, start, random)
        job = OneSearch(start, new_search(self.settings(game.players), deals, game.players, random.getrandbits(64)))
        if machine is None or not machine.run(job):
            while job.step():
                pass
        game.rules.knower.anchored += job.anchored
        return job

    def settings(self, players: int) -> Settings:
        return Settings(self._calibration(players).evaluation, self._strategy, self._tries, self._work, self._depth)

    def game_time(self, players: int) -> float:
        """Roughly the seconds that Python would think for in one seat of a game."""
        return self._decision_time(players) * self._calibration(players).length / players

    def _decision_time(self, players: int) -> float:
        sample = self._calibration(players)
        return sample.pace * (self._tries * max(LEAST_WORK, min(self._depth, sample.length / 2)) or self._work)

    def _calibration(self, players: int) -> Calibration:
        return calibration(self._rules, players, self._metric)


def _deals(game: Game, start: State, random: Random) -> Deals:
    generator, seat = Generator(random.getrandbits(64)), game.state.seat
    if not game.rules.compiled.has_secrets:
        return Deals([for_trying(game.state)], generator)
    if (steps := plain_steps(game.rules.engine, game.past)) is not None:
        return Deals([], generator, Knowledge(start, seat), steps)
    return Deals([for_trying(game.resample(seat, random.getrandbits(62)).state) for _ in range(DEALS)], generator)
