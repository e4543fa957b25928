"""The fixed sizes that learning libraries want, for rules that declare none.

A survey of random games, the same each time, numbers the choices and the features that it meets. What it missed takes
spare numbers, so nothing is ever illegal or unseen for want of a number.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from zlib import crc32

from ...grammar import nodes
from ...grammar.nodes.base import walk
from ..errors import SetupError
from ..rules import Rules
from ..runtime.chance import Chance
from ..runtime.errors import RuleError
from ..runtime.loop import advance, attempt, begin
from ..runtime.state import Ending, State
from ..runtime.views import view
from .naming import features, named_choices

SURVEY_GAMES, SURVEY_DECISIONS, FEATURES_A_DECISION = 200, 2500, 40
MOST_FEATURES, SPARE_FEATURES = 8192, 32
PAYOFFS = ("win", "score")
_CHANCY = (nodes.Roll, nodes.Pick, nodes.Shuffle)


class Survey:
    def __init__(self, rules: Rules, players: int) -> None:
        self.choices: set[str] = set()
        self.features: Counter[str] = Counter()
        self.endings: list[Ending] = []
        self.most_choices = self.most_outcomes = self.decisions = self.features_read = 0
        random = Random(0)
        for seed in range(SURVEY_GAMES):
            if self.decisions < SURVEY_DECISIONS:
                with suppress(RuleError):  # it is for the game that meets it again to report
                    self._play(rules.table(players).clone(), seed, random)

    def _play(self, state: State, seed: int, random: Random) -> None:
        state.oracle = self._note
        begin(state, seed)
        while state.frame is not None and self.decisions < SURVEY_DECISIONS:
            self.choices.update(named_choices(state))
            self.most_choices = max(self.most_choices, len(state.options))
            # Large views are read less often, so that they are sampled from the whole survey.
            if self.features_read <= FEATURES_A_DECISION * (self.decisions + 500):
                self._look(state, state.seat)
            self.decisions += 1
            advance(state, random.choice(state.options))
        if state.ending is not None:
            self.endings.append(state.ending)
            self._look(state, seed % len(state.players))

    def _look(self, state: State, seat: int) -> None:
        names = [name for name, _ in features(attempt(state, view, seat))]
        self.features.update(names)
        self.features_read += len(names)

    def _note(self, _: State, chance: Chance, lucky: int) -> int:
        self.most_outcomes = max(self.most_outcomes, len(chance.outcomes))
        return lucky


class Spaces:
    def __init__(self, rules: Rules, players: int | None, payoff: str | None, spare_actions: int | None) -> None:
        if not isinstance(rules, Rules):
            raise SetupError(f"this takes rules from `load`, not {rules!r}")
        if payoff not in (None, *PAYOFFS):
            raise SetupError(f"the payoff is 'win' or 'score', not {payoff!r}")
        if payoff == "score" and rules.book.score is None:
            raise SetupError(f"the players of {rules.title} have no score")
        if spare_actions is not None and (type(spare_actions) is not int or spare_actions < 0):
            raise SetupError(f"spare_actions is a whole number from 0 up, not {spare_actions!r}")
        self.rules, self.players = rules, rules.players[0] if players is None else players
        self.survey = survey = Survey(rules, self.players)
        self.action_names = sorted(survey.choices)
        self.actions = len(survey.choices) + (2 * survey.most_choices + 8 if spare_actions is None else spare_actions)
        self.feature_names = sorted(name for name, _ in survey.features.most_common(MOST_FEATURES))
        self.size = len(self.feature_names) + SPARE_FEATURES
        self._action_numbers = {name: number for number, name in enumerate(self.action_names)}
        self._feature_numbers = {name: number for number, name in enumerate(self.feature_names)}
        written = [node for declaration in rules.rulebook.declarations for node in walk(declaration)]
        self.has_secrets = rules.book.secret_values or any(map(_hides, written))
        self.has_chance = self.has_secrets or any(isinstance(node, _CHANCY) for node in written)
        scores = [ending.scores for ending in survey.endings]
        stakes = any(map(any, scores)) and not any(map(sum, scores))
        self.by_score = stakes if payoff is None else payoff == "score"
        self.zero_sum = stakes if self.by_score else any(0 < len(e.winners) < self.players for e in survey.endings)
        self.most_payoff = 2.0 * max([1, *[abs(n) for each in scores for n in each]]) if self.by_score else 1.0

    def legal(self, state: State) -> dict[int, list[int]]:
        """Each legal action, in order, with the places of the choices that it stands for."""
        named, numbers = named_choices(state), self._action_numbers
        if len(named) > self.actions:
            raise SetupError(f"{len(named)} choices do not fit in {self.actions} actions. Give more spare_actions.")
        found = {numbers[name]: places for name, places in named.items() if name in numbers}
        free = (number for number in reversed(range(self.actions)) if number not in found)
        for name in sorted(named.keys() - numbers.keys()):
            found[next(free)] = named[name]
        return dict(sorted(found.items()))

    def observation(self, state: State, seat: int) -> dict[int, float]:
        """The numbers of an observation that are not 0, by their place."""
        found: dict[int, float] = {}
        for name, value in features(attempt(state, view, seat)):
            place = self._feature_numbers.get(name)
            if place is None:
                place = self.size - 1 - crc32(name.encode()) % SPARE_FEATURES
            found[place] = found.get(place, 0) + value
        return found

    def payoffs(self, state: State) -> Sequence[float]:
        """Among rivals, the winners share what the others lose. Otherwise a win is 1, and a game nobody wins 0."""
        ending, count = state.ending, self.players
        if ending is not None and self.by_score:
            return [float(score) for score in ending.scores]
        if ending is None or not ending.winners:
            return [0.0] * count
        winners = len(ending.winners)
        won, lost = ((count - winners) / winners / (count - 1), -1 / (count - 1)) if self.zero_sum else (1.0, -1.0)
        return [won if player in ending.winners else lost for player in state.players]


def _hides(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Zone):
        return (node.visibility or ("hidden" if node.sort == "deck" else "open")) != "open"
    return bool(getattr(node, "private", False))
