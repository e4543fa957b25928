"""A Hypothesis strategy that generates games, and a state machine that plays them, for tests written in Python.

Hypothesis discards an example that needs more than a few thousand draws, so long stretches of play come from one drawn
seed.
"""

from os import PathLike
from random import Random

from hypothesis import assume, note, stateful
from hypothesis import strategies as st

from ..game.game import Game
from ..game.history import steps_of
from ..game.rules import Rules, load
from ..playtest.bots.players import random_bot
from ..playtest.testing.plans import GameSetup, Plan, PlanSpace, drawing_picker
from ..playtest.testing.playing import Runner
from ..runtime import limits
from ..runtime.bulk.testing.trials import Trials, seed_of
from ..runtime.errors import RuleError
from ..runtime.model import State
from ..session.narration import story

_SEEDS = st.integers(0, 2**32 - 1)
_LINES_NOTED = 40


def games(
    rules: Rules | str | PathLike[str], *, players: int | None = None, over: bool | None = None
) -> st.SearchStrategy[Game]:
    """Generates legal games at any stage. `over` limits them to those that have ended, or those that have not.

    The number of players, the style of play and the luck all vary, as do any options that the rules were not loaded
    with.
    """
    loaded = rules if isinstance(rules, Rules) else load(rules)
    space = PlanSpace.of(loaded, players)

    @st.composite
    def any_game(draw: st.DrawFn) -> Game:
        pick = drawing_picker(draw)
        whole = _play(loaded, space, space.plan(pick, 1, strategic=True), draw(_SEEDS))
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
    """A state machine that plays `self.game` and checks the rulebook's invariants. Subclass it to add more."""
    loaded = rules if isinstance(rules, Rules) else load(rules)
    space = PlanSpace.of(loaded, players)
    setups = st.composite(lambda draw: space.setup(drawing_picker(draw)))()

    class GameMachine(stateful.RuleBasedStateMachine):
        game: Game

        @stateful.initialize(setup=setups, seed=_SEEDS)
        def start(self, setup: GameSetup, seed: int) -> None:
            self.game = loaded.with_options(setup.options).start(setup.players, seed, check=True)

        @stateful.precondition(lambda self: self.game.over)
        @stateful.rule(setup=setups, seed=_SEEDS)
        def start_again(self, setup: GameSetup, seed: int) -> None:
            self.start(setup, seed)

        @stateful.precondition(lambda self: not self.game.over)
        @stateful.rule(data=st.data())
        def choose(self, data: st.DataObject) -> None:
            self.game.choose(data.draw(st.sampled_from(self.game.choices.labels)))

        @stateful.precondition(lambda self: not self.game.over)
        @stateful.rule(decisions=st.integers(1, 50), seed=_SEEDS)
        def play_on(self, decisions: int, seed: int) -> None:
            """Makes many random choices in one step. Invariants written in Python are checked only after the last."""
            game, random = self.game, Random(seed)
            for _ in range(decisions):
                if not (game.over or game.breaches):
                    game.act(random_bot(game, random))

        @stateful.invariant()
        def the_rulebooks_invariants_hold(self) -> None:
            if self.game.breaches:
                raise AssertionError(str(self.game.breaches[0]))

    return GameMachine


def _play(rules: Rules, space: PlanSpace, plan: Plan, seed: int) -> Game:
    """Plays one game of a plan, and raises the rule error that it meets, if any."""
    styles, runner = [style._replace(retries=0) for style in plan.styles], Runner(rules, plan.setup, None)

    def job(start: State) -> Trials:
        numbers, limit = list(space.numbers), limits.DECISIONS
        return Trials(start, styles, seed, 1, numbers=numbers, limit=limit, step_limit=limits.STEPS, checking=False)

    return runner.follower.game_at(seed_of(seed, 0), runner.play(job).last_trail)


class _Story:
    """Builds the game's story lazily, since Hypothesis prints only failing examples."""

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
