"""For properties written in Python: a Hypothesis strategy of games, and a state machine that plays them.

Hypothesis drops an example of more than a few thousand draws, so long stretches of play come from one drawn seed.
"""

from collections.abc import Sequence
from os import PathLike
from random import Random
from typing import Any

from hypothesis import assume, note, stateful
from hypothesis import strategies as st

from ..game.game import Game
from ..game.history import steps_of
from ..game.rules import Rules, load
from ..playtest.bots.players import random_bot
from ..playtest.testing.plans import Pick, Plan, PlanSpace
from ..playtest.testing.styles import BiasedOracle, bot_for
from ..runtime import limits
from ..runtime.errors import RuleError
from ..session.narration import story

_SEEDS = st.integers(0, 2**32 - 1)
_LINES_NOTED = 40


def games(
    rules: Rules | str | PathLike[str], *, players: int | None = None, over: bool | None = None
) -> st.SearchStrategy[Game]:
    """Legal games at any stage, or with `over` only those that have or have not ended.

    The players, the options that the rules were not loaded with, the luck and the style of play all vary.
    """
    loaded = rules if isinstance(rules, Rules) else load(rules)
    space = PlanSpace.of(loaded, players)

    @st.composite
    def any_game(draw: st.DrawFn) -> Game:
        pick = _picking(draw)
        whole = _play(loaded, space, Plan(space.setup(pick), space.style(pick, strategic=True), draw(_SEEDS)))
        stages = steps_of(whole.past)
        stages = stages if over is None else stages[-1:] if over else stages[: len(stages) - whole.over]
        assume(stages and (whole.over or not over))
        past = pick(stages)
        game = Game(whole.rules, whole.start, whole.rules.replayer.state_at(past), past)
        note(_Story(game.clone()))
        return game

    return any_game()


def game_machine(
    rules: Rules | str | PathLike[str], *, players: int | None = None
) -> type[stateful.RuleBasedStateMachine]:
    """A machine that plays `self.game` and fails if the rulebook's own invariants do. Subclass it to add more."""
    loaded = rules if isinstance(rules, Rules) else load(rules)
    space = PlanSpace.of(loaded, players)
    setups = st.composite(lambda draw: space.setup(_picking(draw)))()

    class GameMachine(stateful.RuleBasedStateMachine):
        game: Game

        @stateful.initialize(setup=setups, seed=_SEEDS)
        def start(self, setup: Any, seed: int) -> None:
            self.game = loaded.with_options(setup.options).start(setup.players, seed, check=True)

        @stateful.precondition(lambda self: self.game.over)
        @stateful.rule(setup=setups, seed=_SEEDS)
        def start_again(self, setup: Any, seed: int) -> None:
            self.start(setup, seed)

        @stateful.precondition(lambda self: not self.game.over)
        @stateful.rule(data=st.data())
        def choose(self, data: st.DataObject) -> None:
            self.game.choose(data.draw(st.sampled_from(self.game.choices.labels)))

        @stateful.precondition(lambda self: not self.game.over)
        @stateful.rule(decisions=st.integers(1, 50), seed=_SEEDS)
        def play_on(self, decisions: int, seed: int) -> None:
            """Goes deeper than single choices could. The invariants written in Python see only where it stops."""
            game, random = self.game, Random(seed)
            for _ in range(decisions):
                if not (game.over or game.breaches):
                    game.act(random_bot(game, random))

        @stateful.invariant()
        def the_rulebooks_invariants_hold(self) -> None:
            if self.game.breaches:
                raise AssertionError(str(self.game.breaches[0]))

    return GameMachine


def _picking(draw: st.DrawFn) -> Pick:
    def pick(items: Sequence[Any]) -> Any:
        return items[draw(st.integers(0, len(items) - 1))]

    return pick


def _play(rules: Rules, space: PlanSpace, plan: Plan) -> Game:
    (players, options), style, seed = plan
    random = Random(seed)
    dice = BiasedOracle(style.luck, random, space.numbers)
    game = rules.with_options(options).start(players, seed, oracle=None if style.luck == "fair" else dice)
    bot = bot_for(game, style)
    for made in range(limits.DECISIONS):
        if game.over:
            break
        if made == style.patience:
            bot, game.state.oracle = random_bot, None
        dice.met.clear()
        game.act(bot(game, random))
    return game


class _Story:
    """Is told only if Hypothesis shows the example."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __repr__(self) -> str:
        start = self.game.start
        try:
            lines = story(self.game)
        except RuleError as error:
            lines = [str(error)]
        shown = ["…", *lines[-_LINES_NOTED:]] if len(lines) > _LINES_NOTED else lines
        return "\n  ".join([f"The game (players={start.players}, options={start.options}):", *shown])
