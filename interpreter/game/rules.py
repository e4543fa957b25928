"""Rules that are ready to be played."""

import secrets
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from ...grammar.diagnostics import Diagnostic, RulebookError, did_you_mean
from ...grammar.tree_cache import collector_paused
from ..loading import Bundle, Rulebook, load_rulebook, rulebook_from_bundle, rulebook_from_text
from ..runtime.loop import begin
from ..runtime.state import Oracle, State
from ..runtime.watcher import Watcher
from .engine import Engine
from .errors import SetupError
from .game import Game
from .history import Start
from .replay import Replayer
from .settings import find_option, settle_options

Path = str | PathLike[str]


def load(name: Path, variants: Sequence[Path] = (), options: Mapping[str, Any] | None = None) -> "Rules":
    """A bundled name or a path, with variants stacked on it in order. Raises `RulebookError` with every mistake."""
    stack = [variants] if isinstance(variants, str | PathLike) else variants
    with collector_paused():
        return from_rulebook(load_rulebook(name, stack), options)


def load_text(text: str, name: str = "rules.rules", options: Mapping[str, Any] | None = None) -> "Rules":
    """A game, or a variant of a bundled one, that is in no file."""
    return from_rulebook(rulebook_from_text(text, name), options)


def from_rulebook(rulebook: Rulebook, options: Mapping[str, Any] | None = None) -> "Rules":
    with collector_paused():
        rules = Rules(Engine(rulebook), options or {})
    rules.initial_state(rules.players[0])  # mistakes in laying out the components are mistakes in the rulebook
    return rules


def from_bundle(bundle: Bundle, options: Mapping[str, Any] | None = None) -> "Rules":
    return from_rulebook(rulebook_from_bundle(bundle), options)


class Rules:
    def __init__(self, engine: Engine, options: Mapping[str, Any]) -> None:
        self.engine = engine
        self.compiled = engine.compiled
        self.rulebook = engine.rulebook
        self.options = settle_options(engine.compiled, options)
        """Every option's value."""
        self.pinned = frozenset(options)
        """The options that the caller set."""
        players = self.rulebook.header.players
        assert players is not None
        self.players = range(players.fewest, players.most + 1)
        self.replayer = Replayer(engine)
        self._initial_states: dict[int, State] = {}

    @property
    def title(self) -> str:
        return " + ".join(header.title for header in (self.rulebook.header, *self.rulebook.variants))

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.engine.warnings

    @property
    def scenarios(self) -> list[str]:
        return list(self.compiled.scenarios)

    @property
    def strategies(self) -> list[str]:
        return list(self.compiled.strategies)

    @property
    def metrics(self) -> list[str]:
        return list(self.compiled.metrics)

    @property
    def has_scores(self) -> bool:
        return self.compiled.score is not None

    @property
    def files(self) -> list[PathLike[str]]:
        """The rulebooks and spreadsheets that were read from disk."""
        return list(self.rulebook.paths.values())

    @property
    def default_options(self) -> dict[str, Any]:
        """Every option's value when the caller sets none."""
        return settle_options(self.compiled, {})

    def option_values(self, name: str) -> Sequence[int | str]:
        """The values that an option can take. Empty for a text, and for a number that lacks a bound."""
        option = find_option(self.compiled, name)
        if option.low is not None and option.high is not None:
            return range(option.low, option.high + 1)
        return [False, True] if option.sort == "flag" else list(option.values)

    def check_players(self, players: int) -> None:
        """Raises `SetupError` if the game is not for this many players, and `RulebookError` if it cannot be set up."""
        self.initial_state(players)

    def with_options(self, options: Mapping[str, Any]) -> "Rules":
        """The same rules with more options set. Nothing is loaded again."""
        return Rules(self.engine, {name: self.options[name] for name in self.pinned} | dict(options))

    def initial_state(self, players: int) -> State:
        """The components laid out, to be cloned for each game."""
        if players not in self._initial_states:
            if type(players) is not int or players not in self.players:
                fewest, most = self.players[0], self.players[-1]
                allowed = f"{fewest} to {most} players" if fewest < most else f"{most} player{'s' * (most > 1)}"
                raise SetupError(f"{self.title} is for {allowed}, not {players!r}")
            self._initial_states[players] = self.engine.initial_state(players, self.options)
        return self._initial_states[players]

    def start(
        self,
        players: int | None = None,
        seed: int | None = None,
        *,
        check: bool = False,
        watcher: Watcher | None = None,
        oracle: Oracle | None = None,
        scenario: str | None = None,
    ) -> Game:
        """A game at its first decision. With `check`, broken invariants gather in its `breaches`."""
        if seed is None:
            seed = secrets.randbits(48)
        elif not isinstance(seed, int):
            raise SetupError(f"a seed is a whole number, not {seed!r}")
        rules, players = (self, players) if scenario is None else self.for_scenario(scenario)
        start = Start(self.players[0] if players is None else players, rules.options, seed, scenario)
        state = rules.initial_state(start.players).clone()
        state.checking, state.watcher, state.oracle = check, watcher, oracle
        if oracle is None and scenario is None:
            begin(state, seed)
            return Game(rules, start, state, (None, start))
        game = Game(rules, start, state, None)  # type: ignore[arg-type]
        game.act(start)
        return game

    def for_scenario(self, name: str) -> tuple["Rules", int | None]:
        """The rules with a scenario's options, and how many players it asks for."""
        if name not in self.compiled.scenarios:
            raise SetupError(f"there is no scenario {name!r}. {did_you_mean(name, self.compiled.scenarios)}".strip())
        if problems := self.engine.program.checks["scenario"][name].problems:
            raise RulebookError(problems)
        scenario = self.compiled.scenarios[name]
        # A worked example is about the rules as written, so options that the caller set do not reach it.
        return Rules(self.engine, scenario.options), scenario.players

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bundle, (self.rulebook.bundle, {name: self.options[name] for name in self.pinned})
