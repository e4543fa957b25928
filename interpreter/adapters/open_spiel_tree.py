"""A game as the tree that OpenSpiel expects, with a chance node for each roll, draw and pick.

The engine stops only at decisions. So a chance node holds the last decision, the choice made there and the outcomes so
far, and `chance_steps` runs that step again to find the next node.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..game.errors import IllegalChoice, SetupError
from ..game.history import ChanceResult, Past
from ..runtime import limits
from ..runtime.choice_texts import labels
from ..runtime.loop import attempt
from ..runtime.model import State, Watcher
from .chance_steps import MOST_OUTCOMES, ChanceOutcome, Stepper, Undecided
from .positions import position
from .spaces import Spaces

SLOTS_KEPT = 500_000
"""About how many words of game states the cache of nodes may hold."""


class Memory(NamedTuple):
    """The lines of a seat's information state as a linked list, which a node shares with its descendants."""

    line: str
    earlier: "Memory | None"


class Tree:
    def __init__(self, spaces: Spaces, most_decisions: int, most_outcomes: int | None) -> None:
        self.spaces, self.most_decisions = spaces, most_decisions
        self.initial = spaces.rules.initial_state(spaces.players)
        self.stepper = Stepper(self.initial)
        known = spaces.most_outcomes if most_outcomes is None else most_outcomes
        self.most_outcomes = len(self.stepper.looks) + MOST_OUTCOMES if known is None else max(1, known)
        out_of_reach = spaces.longest is not None and spaces.longest <= most_decisions
        self.counts_decisions = most_decisions < limits.DECISIONS and not out_of_reach
        """Whether a game can reach `most_decisions`, so that the number of decisions left is part of a position."""
        # Solvers walk a small tree many times, so nodes are cached.
        self.child = lru_cache(SLOTS_KEPT // (self.initial.size() + 200))(TreeNode.child)
        self.root = TreeNode(self, None, None, ())


class TreeNode:
    """A decision, a chance node or an ending.

    `before` is the last decision, `place` is the index of the choice made there, and `met` holds the chance outcomes
    since then. If the action stood for several things that the seat cannot tell apart, `among` holds their choices'
    indexes, and chance picks one.
    """

    def __init__(
        self, tree: Tree, before: "TreeNode | None", place: int | None, met: tuple[int, ...], among: Sequence[int] = ()
    ) -> None:
        self.tree, self.before, self.place, self.met = tree, before, place, met
        self.decisions: int = before.decisions + 1 if before else 0
        self.state: State = before.state if before else tree.initial
        """At a chance node, this is the state at the last decision."""
        self.outcomes: dict[int, ChanceOutcome] = {}
        self.observations: dict[int, str] = {}
        self.memories: dict[int, Memory | None] = {}
        self.past: Past | None = None
        """The history as a `Game` keeps it, once a fresh deal has needed it."""
        if among:
            self.outcomes = {n: ChanceOutcome(each, 1 / len(among), f"unseen {n + 1}") for n, each in enumerate(among)}
        else:
            try:
                self.state = self.run()
            except Undecided as undecided:
                self.outcomes = undecided.outcomes
        if (needed := max(self.outcomes, default=-1) + 1) > tree.most_outcomes:
            raise SetupError(f"this chance needs most_outcomes={needed} or more, and it is {tree.most_outcomes}")

    def run(self, watcher: Watcher | None = None, noted: list[ChanceResult] | None = None) -> State:
        """Runs the step that led to this node, and gives the state after it."""
        return self.tree.stepper.run(
            self.before.state if self.before else self.tree.initial, self.place, self.met, watcher, noted=noted
        )

    @property
    def over(self) -> bool:
        return not self.outcomes and (self.state.frame is None or self.decisions >= self.tree.most_decisions)

    @property
    def payoffs(self) -> list[float]:
        payoffs = self.tree.spaces.payoffs
        if not self.over:
            return [0.0] * payoffs.players
        return payoffs.unfinished if self.state.ending is None else payoffs.of(self.state.ending)

    @cached_property
    def text(self) -> str:
        """A text that is the same for equal positions, whatever led to them."""
        state, tree, engine = self.state, self.tree, self.tree.spaces.rules.engine
        if self.over:
            return position(engine, state) + "\ncut off" * (state.ending is None)
        left = f"\n{tree.most_decisions - self.decisions} decisions left" * tree.counts_decisions
        if not self.outcomes:
            return position(engine, state) + left
        places = [each.place for each in self.outcomes.values()] if self.place is None else [self.place]
        moves = [state.moves[place] for place in places] if self.before else []
        return f"chance, after\n{position(engine, state, moves, self.met)}{left}"

    @cached_property
    def legal(self) -> dict[int, list[int]]:
        return {} if self.outcomes or self.over else self.tree.spaces.legal(self.state)

    @cached_property
    def labels(self) -> dict[int, str]:
        texts = attempt(self.state, labels) if self.legal else []
        return {action: min(texts[place] for place in places) for action, places in self.legal.items()}

    def child(self, action: int) -> "TreeNode":
        if action in self.outcomes:
            place = self.outcomes[action].place
            if self.before is not None and self.place is None:
                return TreeNode(self.tree, self.before, place, ())
            return TreeNode(self.tree, self.before, self.place, (*self.met, place))
        if action not in self.legal:
            raise IllegalChoice(f"{action} is not a legal action: those are {list(self.outcomes or self.legal)}")
        places = self.legal[action]
        return (
            TreeNode(self.tree, self, places[0], ())
            if len(places) == 1
            else TreeNode(self.tree, self, None, (), places)
        )
