"""The search bot: single-observer information-set Monte Carlo tree search (SO-ISMCTS).

Each iteration starts from a determinization: a copy of the game in which `resample` has dealt afresh all that the seat
cannot see, and which has its own dice. It follows the tree, adds one node, and finishes with a playout. Nothing else is
read from the real game, so neither a secret nor a coming roll can affect the choice.

- At the root, choices are compared by sequential halving. Each round tries them all on the same determinizations and
  dice, so that luck cancels, and drops the worse half.
- Below the root, UCB1 selects a choice, counting only the iterations in which that choice was on offer. With a
  strategy, its favourites are tried first and others are added as visits grow (progressive widening).
- Where nothing is hidden and no chance intervenes, exact results are passed up the tree (MCTS-Solver), so a forced win
  is taken and a forced loss is avoided.
"""

from collections.abc import Callable, Hashable, Sequence
from math import ceil, isqrt, log, log2, sqrt
from random import Random
from typing import NamedTuple

from attrs import frozen

from ...game.game import Game
from ...runtime.errors import RuleError
from ...runtime.generator import scramble
from ...runtime.loop import advance, attempt
from ...runtime.model import Move, State, Thing
from .evaluation import LOSS, WIN, ValueFunction

MOST_ITERATIONS, WORK, ADVISED_WORK = 3000, 25_000, 5000
"""With no budget given: the most iterations, and the decisions to simulate in all, without a strategy and with one."""
DEPTH = 60
DETERMINIZATIONS = 48
"""The most determinizations for one decision. Each is reused, since making one costs more than a short playout."""
FIRST_ROUND = 4
"""With a strategy, only its best choices enter the first round, so that each gets this many iterations."""
EXPLORATION = 0.7
"""UCB1's exploration constant, as a share of the range of results."""
FAVOURITE_BONUS = 0.25
"""The bonus for the strategy's favourite choices, as a share of the range of results. It shrinks with visits."""

Advice = Callable[[State], list[int]]
"""Gives a strategy's score for each choice."""


@frozen
class Search:
    """A bot. `budget` is the number of iterations for each decision, and `depth` is the most decisions in a playout."""

    value_function: ValueFunction
    advice: Advice | None = None
    budget: int | None = None
    depth: int = DEPTH

    def __call__(self, game: Game, random: Random) -> int:
        return _Tree(self, game, random).best() if len(game.state.moves) > 1 else 0


class _Node:
    __slots__ = ("children", "offered", "proven", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[Hashable, _Node] = {}
        self.offered = self.visits = 0
        self.total = 0.0
        """The sum of the results for the seat that made this choice."""
        self.proven: list[float] | None = None
        """The exact worth to each seat, once it is known."""


class _Step(NamedTuple):
    """One choice on an iteration's path down the tree."""

    node: _Node
    seat: int
    siblings: Sequence[_Node]
    complete: bool
    """Every choice on offer is among the siblings."""


class _Tree:
    def __init__(self, search: Search, game: Game, random: Random) -> None:
        self.search, self.game, self.random, self.seat = search, game, random, game.state.seat
        self.worth = search.value_function.for_players(game.players)
        self.open = not game.rules.compiled.secret_values and game.state.anonymity is None
        """Nothing is hidden from any seat."""
        self.choices = [_Node() for _ in game.state.moves]
        self.favourites: set[int] = set()
        self.determinizations: list[State] = []
        self.luck = random.getrandbits(62)
        self.least, self.most, self.decisions = float("inf"), float("-inf"), 0

    def best(self) -> int:
        scores = self._scores(self._determinization(0))
        ranked = self._ranked(scores)
        self.favourites = {place for place in ranked if scores[place] == scores[ranked[0]]}
        self._iterate(ranked[0])
        work = ADVISED_WORK if self.search.advice else WORK
        left = self.search.budget or max(2 * FIRST_ROUND, min(MOST_ITERATIONS, work // self.decisions))
        running = candidates = ranked[: _most_candidates(left, FIRST_ROUND) if self.search.advice else left]
        tried = 0
        while len(running) > 1:
            tries = max(1, left // (len(running) * ceil(log2(len(running)))))
            tried, left = tried + tries, left - tries * len(running)
            for place in running:
                node = self.choices[place]
                while node.visits < tried and node.proven is None:
                    self._iterate(place)
                if self._is_won(node, self.seat):
                    return place
            # Dropped choices are ranked again, since one may be better than a choice that is proved to lose.
            proved = any(self.choices[place].proven for place in running)
            running = sorted(candidates if proved else running, key=self._standing, reverse=True)[
                : (len(running) + 1) // 2
            ]
        return running[0]

    def _standing(self, place: int) -> float:
        """The estimate by which the root's choices are ranked."""
        node = self.choices[place]
        if node.proven is not None:
            return node.proven[self.seat]
        bonus = FAVOURITE_BONUS * (self.most - self.least) if self.search.advice and place in self.favourites else 0
        return node.total / node.visits + bonus / sqrt(node.visits)

    def _is_won(self, node: _Node, seat: int) -> bool:
        return node.proven is not None and node.proven[seat] >= WIN and not self.search.value_function.graded

    def _determinization(self, number: int) -> State:
        """A determinization. The same number always gives the same secrets and the same dice."""
        if len(self.determinizations) == number < (1 if self.open else DETERMINIZATIONS):
            self.determinizations.append(self.game.resample(self.seat, self.random.getrandbits(62)).state)
        state = self.determinizations[number % len(self.determinizations)].clone()
        state.luck, state.checking, state.script = scramble(self.luck + number), False, None
        return state

    def _iterate(self, place: int) -> None:
        """Runs one iteration that begins with this choice, and backs up its result."""
        path = [_Step(self.choices[place], self.seat, (), False)]
        self.decisions += 1
        try:
            worth = self._descend(self._determinization(self.choices[place].visits), place, path)
        except RuleError:  # the error may be possible only in this determinization
            worth = [LOSS] * self.game.players
        self.least, self.most = min(self.least, *worth), max(self.most, *worth)
        for node, seat, _, _ in path:
            node.visits += 1
            node.total += worth[seat]
        while len(path) > 1 and path[-1].node.proven is not None:
            node, seat, siblings, complete = path.pop()
            known = [sibling.proven for sibling in siblings if sibling.proven is not None]
            if self._is_won(node, seat) or (complete and len(known) == len(siblings)):
                path[-1].node.proven = max(known, key=lambda proven: proven[seat])

    def _descend(self, state: State, place: int, path: list[_Step]) -> list[float]:
        node, certain = path[0].node, self.open
        while node.proven is None:
            luck = state.luck
            advance(state, state.moves[place])
            certain = certain and state.luck == luck and state.anonymity is None
            if state.frame is None and certain:
                node.proven = self.worth(state)
            elif state.frame is None or not node.visits:
                self._playout(state)
                return self.worth(state)
            else:
                place = self._select(state, node, path)
                node = path[-1].node
        return node.proven

    def _select(self, state: State, parent: _Node, path: list[_Step]) -> int:
        options, children = state.moves, parent.children
        places: Sequence[int] = range(len(options))
        if self.search.advice:
            places = self._ranked(self._scores(state))[: 1 + isqrt(parent.visits // 32)]
        keys = [_key(state, options[place]) for place in places]
        offered = [children.get(key) or children.setdefault(key, _Node()) for key in keys]
        reach, priorities = EXPLORATION * ((self.most - self.least) or 1.0), []
        for node in offered:
            node.offered += 1
            if node.proven is not None:
                priorities.append(node.proven[state.seat] - reach / 100)  # on a tie, prefer an unproved choice
            elif node.visits:
                priorities.append(node.total / node.visits + reach * sqrt(log(node.offered) / node.visits))
            else:
                priorities.append(1e6 + self.random.random())
        chosen = priorities.index(max(priorities))
        path.append(_Step(offered[chosen], state.seat, offered, len(offered) == len(options)))
        return places[chosen]

    def _scores(self, state: State) -> list[int]:
        if self.search.advice is None or len(state.moves) == 1:
            return [0] * len(state.moves)
        return attempt(state, self.search.advice)

    def _ranked(self, scores: list[int]) -> list[int]:
        """The indexes of the choices, best first, with ties in a random order."""
        return sorted(range(len(scores)), key=lambda place: (-scores[place], self.random.random()))

    def _playout(self, state: State) -> None:
        for _ in range(self.search.depth):
            if state.frame is None:
                return
            options = state.moves
            if self.search.advice:
                scores = self._scores(state)
                best = max(scores)
                options = [move for move, score in zip(options, scores, strict=True) if score == best]
            advance(state, options[int(self.random.random() * len(options))])
            self.decisions += 1


def _most_candidates(budget: int, tries: int) -> int:
    """How many choices sequential halving can compare within a budget, if each gets `tries` in the first round."""
    count = 2
    while (count + 1) * ceil(log2(count + 1)) * tries <= budget:
        count += 1
    return count


def _key(state: State, move: Move) -> Hashable:
    """Identifies a choice across determinizations, in which a card may be replaced by an identical one."""
    key = [state.seat, move.live.routine, move.live.arguments]
    for item in (move.live.owner, *move.values):
        if not isinstance(item, Thing):
            key.append(tuple(item) if isinstance(item, list) else item)
        elif item.kind.constant and not item.unique:
            key.append((item.look, state.where[item.index], state.cell_of[item.index]))
        else:
            key.append(item.key)
    return tuple(key)
