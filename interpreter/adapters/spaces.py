"""Gives a rulebook the fixed action and observation spaces that learning libraries need.

A rulebook declares neither. So the choices and features that turn up in sample games are numbered by name, as is every
choice of a game that is small enough to explore in full. Any other choice takes an action number that is free in its
position, and any other feature is hashed into a few spare slots.
"""

from functools import cache
from zlib import crc32

from ..game.errors import SetupError
from ..game.rules import Rules
from ..runtime.loop import attempt
from ..runtime.model import State
from ..runtime.views import view
from . import payoffs
from .stable_names import features, named_choices
from .state_space import QUICK, THOROUGH, explore
from .static_facts import StaticFacts
from .survey import Survey

MOST_FEATURES, SPARE_FEATURES = 8192, 32


class Spaces:
    """The spaces of one game. It never changes, and can be pickled."""

    def __init__(self, rules: Rules, players: int | None, request: payoffs.Request, spare_actions: int | None) -> None:
        if not isinstance(rules, Rules):
            raise SetupError(f"this takes rules from `load`, not {rules!r}")
        if spare_actions is not None and (type(spare_actions) is not int or spare_actions < 0):
            raise SetupError(f"spare_actions is a whole number from 0 up, not {spare_actions!r}")
        request = request.checked(rules)
        self.rules, self.players = rules, rules.players[0] if players is None else players
        initial = rules.initial_state(self.players)
        survey, facts = Survey(rules, self.players), StaticFacts(rules, self.players)
        # Some solvers size their arrays by the number of chance outcomes, so an exact bound is worth more work.
        budget = THOROUGH if survey.brief and facts.most_faces is None else QUICK
        proof = explore(rules.engine, initial, budget)

        @cache
        def every_ending() -> payoffs.Endings | None:
            nonlocal proof
            if proof is None and budget < THOROUGH:
                proof = explore(rules.engine, initial, THOROUGH)
            return proof.endings if proof else None

        scored = rules.compiled.score is not None
        self.payoffs = payoffs.decide(request, self.players, facts.wins_together, survey.endings, every_ending, scored)
        self.has_secrets, self.has_chance = facts.has_secrets, facts.has_chance
        self.most_outcomes = proof.most_outcomes if proof else facts.most_faces
        """The most outcomes of one chance node, if that is known."""
        self.longest = proof.longest if proof else None
        """The most decisions in a game, if that is known."""
        self.action_names = sorted(proof.choices if proof else survey.choices)
        if spare_actions is None:
            spare_actions = 2 * survey.most_choices + 8 + (0 if proof else facts.widest_choice)
        self.actions = max(1, len(self.action_names) + spare_actions)
        self.feature_names = sorted(name for name, _ in survey.features.most_common(MOST_FEATURES))
        self.size = len(self.feature_names) + SPARE_FEATURES
        self._action_numbers = {name: number for number, name in enumerate(self.action_names)}
        self._feature_numbers = {name: number for number, name in enumerate(self.feature_names)}

    def __deepcopy__(self, _: object) -> "Spaces":
        return self

    def legal(self, state: State) -> dict[int, list[int]]:
        """Each legal action in order, with the indexes of the choices that it stands for."""
        named, numbers = named_choices(state), self._action_numbers
        if len(named) > self.actions:
            raise SetupError(f"{len(named)} choices do not fit in {self.actions} actions. Give more spare_actions.")
        found = {numbers[name]: places for name, places in named.items() if name in numbers}
        free = (number for number in reversed(range(self.actions)) if number not in found)
        for name in sorted(named.keys() - numbers.keys()):
            found[next(free)] = named[name]
        return dict(sorted(found.items()))

    def observation(self, state: State, seat: int) -> dict[int, float]:
        """The observation as a sparse vector: each value by its index."""
        found: dict[int, float] = {}
        for name, value in features(attempt(state, view, seat)):
            place = self._feature_numbers.get(name)
            if place is None:
                place = self.size - 1 - crc32(name.encode()) % SPARE_FEATURES
            found[place] = found.get(place, 0) + value
        return found
