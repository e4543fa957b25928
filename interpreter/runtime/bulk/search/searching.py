"""Plays the tries for one decision, a few moves at a time."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import define, field

from ...errors import RuleError
from ...generator import Bits, Generator, scramble
from ...loop import advance
from ...model import State, Strategy
from ..bots import best_place, ranked, seeing_scores
from ..deals import Deals
from ..job import Job
from .evaluation import LOSS, Evaluation
from .halving import Candidate, Halving
from .streams import Streams
from .tree import Node, Tree, is_secret

LEAST_WORK = 10
"""A try counts as at least this many decisions."""
_DEALS_SHARE, _HEAD_START = 5, 1000
"""New deals are made while their work, less the head start, is under one part in this many of the tries' work."""
_FIRST_DEALS = 4
"""This many are made anyway, unless they take more work than a whole search with the default budget."""
_DEALS_KEPT = 32
_MOVES_A_STEP = 16


@define(eq=False)
class Settings:
    evaluation: Evaluation
    strategy: Strategy | None
    """What the playouts follow, unless they are random."""
    tries: int
    """The most tries for one decision, or 0 if `work` is the limit."""
    work: int
    """About the most decisions that all the tries may play."""
    depth: int
    """The most decisions in one playout."""


@define(eq=False)
class Search:
    """Call `step` until it gives `False`, and then read `choice`."""

    settings: Settings
    deals: Deals
    generator: Generator
    """For the deals' luck and the order of tries. Inside a try, `tree.generator` makes the random choices."""
    tree: Tree
    streams: Streams = field(factory=Streams)
    halving: Halving | None = None
    work: int = 0

    # The present pass
    deal: State | None = None
    luck: Bits = 0

    # The present try
    state: State | None = None
    exact: bool = False
    """Whether nothing is hidden, and no chance has intervened."""
    failed: bool = False
    """Whether it has met a rule error."""
    played: int = 0
    playout_end: int = 0
    """The value of `played` at which the playout stops, or 0 while the try is in the tree."""

    @property
    def choice(self) -> int:
        assert self.halving is not None
        return self.halving.running[0].place

    def step(self) -> bool:
        deal = self.deal
        if deal is None:
            return self._begin_pass()
        halving = self.halving
        assert halving is not None
        if self.failed:
            self.failed = False
            return self._end_try(halving, [LOSS] * len(deal.players))
        try:
            worths = self._play(deal, halving.running[halving.turn])
        except RuleError:
            return self.recover()
        return worths is None or self._end_try(halving, worths)

    def recover(self) -> bool:
        """A rule error may be possible only in this deal, so it just loses the try. See `Job.recover`."""
        self.failed = self.deal is not None
        return self.failed or self.deals.recover()

    def _begin_pass(self) -> bool:
        deals = self.deals
        allowed = _HEAD_START + self.work // _DEALS_SHARE
        if deals.made < _FIRST_DEALS:
            allowed = max(allowed, self.settings.work)
        if deals.can_deal() and deals.work < allowed:
            if deals.step():
                return True
            if len(deals.ready) > _DEALS_KEPT:
                del deals.ready[0]
            deal = deals.ready[-1]
        else:
            deal = deals.ready[self.halving.passes % len(deals.ready) if self.halving else 0]
        self.luck = self.generator.bits()
        if self.halving is None:
            self.halving = self._root(deal)
        elif is_secret(deal):
            self.generator.shuffle(self.halving.running)  # the other seats must not learn which choice comes next
        self.deal = deal
        return True

    def _root(self, deal: State) -> Halving:
        strategy, budget = self.settings.strategy, self.settings.tries or self.settings.work
        found = [0] * len(deal.moves) if strategy is None else seeing_scores(deal, strategy)
        best = max(found)
        candidates = [
            Candidate(place, Node(deal.seat), strategy is not None and found[place] == best)
            for place in ranked(found, self.generator)
        ]
        steady = strategy is None and not deal.compiled.has_secrets and not is_secret(deal)
        return Halving(candidates, strategy is not None, budget, candidates.copy(), steady)

    def _play(self, deal: State, candidate: Candidate) -> list[int] | None:
        """Goes on with the present try. Gives its worth to each seat once it has ended."""
        state, tree = self.state, self.tree
        if state is None:
            tree.enter(deal, candidate.node)
            self.played = self.playout_end = 0
            if candidate.node.proven is not None:
                return candidate.node.proven
            state = self.state = self._copy(deal)
            self.exact = not state.compiled.has_secrets and not is_secret(state)
            self._make(state, candidate.place)
        pause = self.played + _MOVES_A_STEP
        while not self.playout_end and state.frame is not None:
            if self.played == pause:
                return None
            self.exact = self.exact and not is_secret(state)
            place = tree.select_exactly(state) if self.exact else tree.select(state)
            if tree.path[-1].proven is not None:
                return tree.path[-1].proven
            self._make(state, place)
        self._play_out(state, min(pause, self.playout_end))
        if state.frame is not None and self.played < self.playout_end:
            return None
        worths = self.settings.evaluation.worths(state)
        if self.exact and state.frame is None:
            tree.path[-1].proven = worths
        return worths

    def _copy(self, deal: State) -> State:
        """Each try of a pass gets the same dice, and breaks its ties alike."""
        state = deal.clone()
        state.luck, state.oracle = self.luck, self.streams
        self.streams.rewind(scramble(self.luck))
        self.tree.generator.luck = scramble(self.streams.seed)
        return state

    def _make(self, state: State, place: int) -> None:
        """Makes the choice at the end of the path. The playout starts there if it is new."""
        luck = state.luck
        self.played += 1
        advance(state, state.moves[place])
        self.exact = self.exact and state.luck == luck
        if not self.tree.path[-1].visits:
            self.playout_end = self.played + self.settings.depth

    def _play_out(self, state: State, until: int) -> None:
        strategy, generator = self.settings.strategy, self.tree.generator
        while state.frame is not None and self.played < until:
            moves = state.moves
            if strategy is None or len(moves) == 1:
                place = generator.below(len(moves))
            else:
                place = best_place(seeing_scores(state, strategy), generator)
            self.played, self.exact = self.played + 1, False
            advance(state, moves[place])

    def _end_try(self, halving: Halving, worths: list[int]) -> bool:
        candidate, work = halving.running[halving.turn], max(self.played, LEAST_WORK)
        self.tree.back_up(worths)
        if not halving.passes and self.state is not None and self.state.luck != self.luck:
            halving.steady = False
        passes, self.state, self.work = halving.passes, None, self.work + work
        halving.count(worths[candidate.node.seat], 1 if self.settings.tries else work, self.tree)
        if self.tree.is_won(candidate.node):
            halving.running = [candidate]
        if halving.passes > passes:
            self.deal = None
        return len(halving.running) > 1


def new_search(settings: Settings, deals: Deals, players: int, luck: Bits) -> Search:
    """For a decision with at least two choices."""
    tree = Tree(settings.strategy, Generator(0), settings.evaluation.scale != 0, [Node(0)] * players, Node(0))
    return Search(settings, deals, Generator(luck), tree)


@define(eq=False)
class OneSearch(Job):
    """Makes one decision. `start` is the state after set-up, whose things the position and the deals share."""

    RESULTS: ClassVar[tuple[str, ...]] = ("choice", "tries", "anchored")
    FIXED: ClassVar[Mapping[str, object]] = {**Job.FIXED, "checking": False}
    CODE_SIZE: ClassVar[int] = 2

    search: Search
    choice: int = 0
    tries: int = 0
    anchored: bool = False

    def step(self) -> bool:
        search = self.search
        if search.step():
            return True
        assert search.halving is not None
        self.choice, self.tries, self.anchored = search.choice, search.halving.tries, search.deals.anchored
        return False

    def recover(self) -> bool:
        return self.search.recover()
