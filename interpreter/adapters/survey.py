"""Plays sample games at random and by each strategy, to list common choices, features and endings.

The seeds are fixed, so the result is always the same. It shows some of what can happen, and proves nothing about what
cannot.
"""

from collections import Counter
from contextlib import suppress
from random import Random

from ..game.rules import Rules
from ..playtest.bots.arguments import example_strategies
from ..playtest.bots.players import Bot, random_bot, strategy_bot
from ..runtime.errors import RuleError
from ..runtime.loop import attempt
from ..runtime.model import Ending, State
from ..runtime.views import view
from .stable_names import features, named_choices

GAMES, DECISIONS = 200, 2500
"""The most games and decisions for each bot."""
FEATURES_A_DECISION, FEATURES_AT_FIRST = 40, 20_000
"""The budget for reading views: the features that each decision adds to it, and its size at the start."""


class Survey:
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.players = rules, players
        self.choices: set[str] = set()
        self.features: Counter[str] = Counter()
        self.endings: set[Ending] = set()
        self.most_choices = 0
        self.brief = True
        """Every bot finished its games within `DECISIONS`, so the game may be small enough to explore."""
        for bot in [random_bot, *map(strategy_bot, example_strategies(rules))]:
            self._decisions, self._features_left, random = 0, FEATURES_AT_FIRST, Random(0)
            for seed in range(GAMES):
                if self._decisions < DECISIONS:
                    with suppress(RuleError):  # the error is reported if a real game meets it
                        self._play(bot, seed, random)
            self.brief &= self._decisions < DECISIONS

    def _play(self, bot: Bot, seed: int, random: Random) -> None:
        game = self.rules.start(self.players, seed)
        while not game.over and self._decisions < DECISIONS:
            self.choices.update(named_choices(game.state))
            self.most_choices = max(self.most_choices, len(game.state.moves))
            # Large views use up the budget and are read less often, so that late positions are sampled too.
            if self._features_left >= 0:
                self._look(game.state, game.state.seat)
            self._decisions += 1
            self._features_left += FEATURES_A_DECISION
            game.act(bot(game, random))
        if game.state.ending is not None:
            self.endings.add(game.state.ending)
            self._look(game.state, seed % self.players)

    def _look(self, state: State, seat: int) -> None:
        names = [name for name, _ in features(attempt(state, view, seat))]
        self.features.update(names)
        self._features_left -= len(names)
