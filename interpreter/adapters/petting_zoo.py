"""Presents any rulebook as a PettingZoo turn-based (AEC) environment. It needs the `pettingzoo` extra.

PettingZoo, Gymnasium and NumPy are imported at run time, so their values are `Any`.
"""

import json
from numbers import Real
from random import Random
from typing import Any

from ..game.errors import IllegalChoice, SetupError
from ..game.game import Game
from ..game.rules import Rules
from ..playtest.extras import require
from ..runtime import limits
from .payoffs import Request
from .spaces import Spaces

AECEnv: Any = require("pettingzoo", "pettingzoo").AECEnv
spaces, numpy = require("gymnasium.spaces", "pettingzoo"), require("numpy", "pettingzoo")

_LARGEST = float(numpy.finfo("float32").max)


def env(
    rules: Rules,
    players: int | None = None,
    *,
    payoff: str | None = None,
    spare_actions: int | None = None,
    most_decisions: int = limits.DECISIONS,
    render_mode: str | None = None,
) -> Any:
    """Makes an environment whose agents are `player_0`, `player_1` and so on.

    Rewards come when the game ends. A game that reaches `most_decisions` is truncated.
    """
    if render_mode not in (None, "ansi"):
        raise SetupError(f"the only render mode is 'ansi', not {render_mode!r}")
    if not isinstance(most_decisions, Real) or most_decisions < 0:
        raise SetupError(f"most_decisions is a whole number from 0 up, not {most_decisions!r}")
    made = RulesEnv(Spaces(rules, players, Request(payoff), spare_actions), most_decisions, render_mode)
    return require("pettingzoo.utils", "pettingzoo").OrderEnforcingWrapper(made)


class RulesEnv(AECEnv):  # type: ignore[misc]
    game: Game
    """The underlying game, including what is hidden from the agents."""

    def __init__(self, fixed: Spaces, most_decisions: int, render_mode: str | None) -> None:
        super().__init__()
        self.spaces, self.most_decisions, self.render_mode = fixed, most_decisions, render_mode
        self.metadata = {"name": fixed.rules.title, "render_modes": ["ansi"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(fixed.players)]
        self.action_spaces = {agent: spaces.Discrete(fixed.actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (fixed.size,), numpy.float32),
                action_mask=spaces.Box(0, 1, (fixed.actions,), numpy.int8),
            )
            for agent in self.possible_agents
        }
        self._random = Random()

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._random.seed(int(seed))
        self.game = self.spaces.rules.start(self.spaces.players, self._random.getrandbits(48))
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._decisions = 0
        self._refresh()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        places = self._legal.get(int(action)) if numpy.issubdtype(numpy.asarray(action).dtype, numpy.integer) else None
        if places is None:
            raise IllegalChoice(f"{action!r} is not a legal action: those are {list(self._legal)}")
        self.game.act(self._random.choice(places))
        self._decisions += 1
        self._refresh()

    def _refresh(self) -> None:
        """Updates the attributes that PettingZoo reads, after a reset or a step."""
        state, over = self.game.state, self.game.over
        cut_short = not over and self._decisions >= self.most_decisions
        self._legal = {} if over or cut_short else self.spaces.legal(state)
        self.agent_selection = self.agents[0 if over else state.seat]
        self.terminations = dict.fromkeys(self.agents, over)
        self.truncations = dict.fromkeys(self.agents, cut_short)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        paid = self.spaces.payoffs.of(state.ending) if state.ending else [0.0] * len(self.agents)
        self.rewards = dict(zip(self.agents, paid, strict=True))
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        seen = self.spaces.observation(self.game.state, self.possible_agents.index(agent))
        observation, mask = numpy.zeros(self.spaces.size, numpy.float32), numpy.zeros(self.spaces.actions, numpy.int8)
        observation[list(seen)] = list(seen.values())
        if agent == self.agent_selection:
            mask[list(self._legal)] = 1
        return {"observation": observation, "action_mask": mask}

    def labels(self) -> dict[int, str]:
        """The label of each legal action, as a player would read it."""
        labels = self.game.choices.labels
        return {action: min(labels[place] for place in places) for action, places in self._legal.items()}

    def render(self) -> str | None:
        """The view of the agent whose turn it is, as JSON."""
        seat = self.possible_agents.index(self.agent_selection)
        return json.dumps(self.game.view(seat), indent=2) if self.render_mode else None

    def close(self) -> None:
        pass
