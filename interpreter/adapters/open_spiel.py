"""Presents any rulebook as an OpenSpiel game. It needs the `openspiel` extra.

This module has the classes that OpenSpiel calls. The game tree behind them is in `open_spiel_tree`. pyspiel has no type
annotations, so its values are `Any`.
"""

import re
from collections.abc import Callable
from hashlib import blake2b
from numbers import Integral
from typing import Any, ClassVar, NamedTuple

from attrs import evolve

from ..game.errors import SetupError
from ..game.rules import Rules
from ..playtest.extras import require
from ..runtime import limits
from .open_spiel_deals import fresh_actions
from .open_spiel_information import information_state, observation
from .open_spiel_tree import Tree, TreeNode
from .payoffs import Request
from .spaces import Spaces

pyspiel, numpy = require("pyspiel", "openspiel"), require("numpy", "openspiel")
Game: Any = pyspiel.Game
State: Any = pyspiel.State

_LARGEST_COUNT = 2**31 - 1
"""OpenSpiel counts moves in a C++ int."""

_registered: dict[str, type["RulesGame"]] = {}


def game(
    rules: Rules,
    players: int | None = None,
    payoff: str | None = None,
    spare_actions: int | None = None,
    most_decisions: int = limits.DECISIONS,
    payoff_range: tuple[float, float] | None = None,
    payoff_sum: float | None = None,
    most_outcomes: int | None = None,
) -> "RulesGame":
    """Makes an OpenSpiel game, and registers it so that `pyspiel.load_game` knows its short name."""
    if not isinstance(rules, Rules):
        raise SetupError(f"this takes rules from `load`, not {rules!r}")
    for argument, count in ("most_decisions", most_decisions), ("most_outcomes", most_outcomes or 0):
        if not (isinstance(count, Integral) and 0 <= int(count) <= _LARGEST_COUNT):
            raise SetupError(f"{argument} is a whole number from 0 to {_LARGEST_COUNT:,}, not {count!r}")
    players = rules.players[0] if players is None else players
    settings = (players, payoff, spare_actions, most_decisions, payoff_range, payoff_sum, most_outcomes)
    bundle = evolve(rules.rulebook.bundle, files=dict(sorted(rules.rulebook.bundle.files.items())), names={})
    identity = repr((bundle, rules.options, settings))
    title = re.sub(r"[^a-z0-9]+", "_", rules.title.casefold()).strip("_")
    name = f"rulebones_{title}_{blake2b(identity.encode(), digest_size=4).hexdigest()}"
    if name not in _registered:
        spaces = Spaces(rules, players, Request(payoff, payoff_range, payoff_sum), spare_actions)
        tree = Tree(spaces, most_decisions, most_outcomes)
        held = {"name": name, "tree": tree, "recipe": (rules, *settings), "game_type": _game_type(name, tree.spaces)}
        _registered[name] = made = type(name, (RulesGame,), held)
        pyspiel.register_game(held["game_type"], made)
    return _registered[name]()


def _game_type(name: str, spaces: Spaces) -> Any:
    kinds, total = pyspiel.GameType, spaces.payoffs.sum
    utility = "GENERAL_SUM" if total is None else "CONSTANT_SUM" if total else "ZERO_SUM"
    return kinds(
        short_name=name,
        long_name=spaces.rules.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if spaces.has_chance else kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.IMPERFECT_INFORMATION
        if spaces.has_secrets
        else kinds.Information.PERFECT_INFORMATION,
        utility=getattr(kinds.Utility, utility),
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=spaces.players,
        min_num_players=spaces.players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )


class RulesGame(Game):  # type: ignore[misc]
    """Each set of rules gets its own subclass, since OpenSpiel constructs a game from its class alone."""

    name: ClassVar[str]
    tree: ClassVar[Tree]
    recipe: ClassVar[tuple[object, ...]]
    """The arguments of `game`, by which it is pickled."""
    game_type: ClassVar[Any]

    def __init__(self, params: dict[str, object] | None = None) -> None:
        spaces = self.tree.spaces
        facts = pyspiel.GameInfo(
            num_distinct_actions=spaces.actions,
            max_chance_outcomes=self.tree.most_outcomes if spaces.has_chance else 0,
            num_players=spaces.players,
            min_utility=float(spaces.payoffs.range[0]),
            max_utility=float(spaces.payoffs.range[1]),
            utility_sum=None if spaces.payoffs.sum is None else float(spaces.payoffs.sum),
            max_game_length=self.tree.most_decisions,
        )
        super().__init__(self.game_type, facts, params or {})

    def max_chance_nodes_in_history(self) -> int:
        """OpenSpiel assumes one for each decision, but any number of them may follow a choice."""
        return _LARGEST_COUNT - self.tree.most_decisions if self.tree.spaces.has_chance else 0

    def new_initial_state(self) -> "RulesState":
        return RulesState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: object = None) -> "SeatObserver":
        one_seat = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or (iig_obs_type and not (iig_obs_type.public_info and iig_obs_type.private_info == one_seat)):
            raise SetupError("an observation is all that one seat knows, and takes no parameters")
        return SeatObserver(self.tree.spaces, bool(iig_obs_type and iig_obs_type.perfect_recall))

    def __reduce__(self) -> tuple[object, ...]:
        return game, self.recipe

    def __reduce_ex__(self, _: object) -> tuple[object, ...]:
        return self.__reduce__()


class _ActionLink(NamedTuple):
    """A linked list of actions, the latest first."""

    action: int
    earlier: "_ActionLink | None"


class _Path:
    """A node and the actions that led to it.

    OpenSpiel deep-copies and pickles a state's attributes. A path never changes, so a copy shares it, and it is pickled
    as its list of actions.
    """

    def __init__(self, name: str, node: TreeNode, actions: _ActionLink | None = None) -> None:
        self.name, self.node, self.actions = name, node, actions

    def then(self, action: int) -> "_Path":
        return _Path(self.name, self.node.tree.child(self.node, action), _ActionLink(action, self.actions))

    def history(self) -> list[int]:
        found, link = [], self.actions
        while link is not None:
            found.append(link.action)
            link = link.earlier
        return found[::-1]

    def __deepcopy__(self, _: object) -> "_Path":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return _follow, (self.name, self.history())


def _follow(name: str, actions: list[int]) -> _Path:
    path = _Path(name, _registered[name].tree.root)
    for action in actions:
        path = path.then(action)
    return path


class RulesState(State):  # type: ignore[misc]
    def __init__(self, game: RulesGame) -> None:
        super().__init__(game)
        self._path = _Path(game.name, game.tree.root)

    @property
    def node(self) -> TreeNode:
        return self._path.node

    def current_player(self) -> Any:
        node = self.node
        return pyspiel.PlayerId.CHANCE if node.outcomes else pyspiel.PlayerId.TERMINAL if node.over else node.state.seat

    def is_terminal(self) -> bool:
        return self.node.over

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.node.legal)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(action, outcome.chance) for action, outcome in self.node.outcomes.items()]

    def _apply_action(self, action: int) -> None:
        self._path = self._path.then(action)

    def _action_to_string(self, player: int, action: int) -> str:
        node = self.node
        if player == pyspiel.PlayerId.CHANCE:
            texts = [outcome.text for outcome in node.outcomes.values()]
            text = node.outcomes[action].text if action in node.outcomes else "chance"
            return text if texts.count(text) == 1 else f"{text} #{action}"
        if player == node.state.seat and action in node.labels:
            return node.labels[action]
        names = node.tree.spaces.action_names
        return names[action] if action < len(names) else f"spare {action}"

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "RulesState":
        """A state that the player cannot tell from this one. `sampler` gives random numbers from 0 to 1."""
        return _state_after(_registered[self._path.name](), fresh_actions(self.node, player, int(sampler() * 2**53)))

    def returns(self) -> list[float]:
        return self.node.payoffs

    def __str__(self) -> str:
        return self.node.text

    def __reduce_ex__(self, _: object) -> tuple[object, ...]:
        return _state_after, (_registered[self._path.name](), self._path.history())

    def __deepcopy__(self, _: object) -> Any:
        return self.clone()


def _state_after(game: RulesGame, actions: list[int]) -> RulesState:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


class SeatObserver:
    """OpenSpiel's observer for one seat: its information state with `recall`, and otherwise its present view."""

    def __init__(self, spaces: Spaces, recall: bool) -> None:
        self.spaces, self.recall = spaces, recall
        self.tensor = None if recall else numpy.zeros(spaces.size, numpy.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: RulesState, player: int) -> None:
        if self.tensor is not None:
            seen = self.spaces.observation(state.node.state, player)
            self.tensor.fill(0)
            self.tensor[list(seen)] = list(seen.values())

    def string_from(self, state: RulesState, player: int) -> str:
        return (information_state if self.recall else observation)(state.node, player)
