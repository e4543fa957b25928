"""What a search has found, and the part of that which guides its next games."""

from collections.abc import Iterable

from attrs import define, evolve, field, frozen

from ...runtime.bulk.testing.trials import MOST_DISTINCT, Totals
from .faults import RUNAWAY, Fault
from .leaks import Tell, shortest_tells
from .reproduce import Reproduction


@define
class SearchResults:
    missing: frozenset[int] = frozenset()
    """The indexes of the parts that have not been reached."""
    without_copies: frozenset[int] | None = None
    """The indexes of the cards that have been in no game, or `None` before the first game."""
    totals: Totals = field(factory=Totals)
    """What the job counted."""
    overhead: int = 0
    """The work of drawing plans, laying out their components, auditing new `ask` lines and probing for stalls."""
    examining: int = 0
    """The work of the checks that only Python makes, on the games that were sampled for them."""
    examined: int = 0
    """The number of games that were sampled."""
    found: dict[Fault, Reproduction] = field(factory=dict)
    """The shortest game for each fault, and for each `possible` line."""
    tells: dict[str, Tell] = field(factory=dict)
    """The shortest for each line of the rulebook."""
    audited: set[str] = field(factory=set)
    endless: bool = False
    distinct: set[tuple[str, int]] | None = field(factory=set)
    """Each different game, as its setup and a hash of its trail, or `None` once there are too many to keep."""
    games_at_last_new: int = 0
    native: bool = False
    """Whether the native back end was used."""
    compiling: float = 0.0
    """The most seconds that a worker spent waiting for native code."""

    @property
    def games(self) -> int:
        return self.totals.games

    @property
    def work(self) -> int:
        return self.totals.work + self.overhead + self.examining

    @property
    def pace(self) -> int:
        """The work of one decision on the native back end, or 0 if no game has been played."""
        return self.totals.native_work // max(1, self.totals.decisions + self.games)

    @property
    def horizon(self) -> int:
        """The number of decisions within which a game should end if it can."""
        return max(1000, 2 * self.totals.longest)

    def keep_tells(self, tells: Iterable[Tell]) -> None:
        for tell in tells:
            if tell.place not in self.tells or tell.steps < self.tells[tell.place].steps:
                self.tells[tell.place] = tell

    def add(self, more: "SearchResults") -> None:
        ours, theirs = self.totals, more.totals
        ours.games += theirs.games
        ours.decisions += theirs.decisions
        ours.work += theirs.work
        ours.native_work += theirs.native_work
        ours.ended += theirs.ended
        ours.longest = max(ours.longest, theirs.longest)
        ours.strategy_games += theirs.strategy_games
        ours.strategy_length += theirs.strategy_length
        ours.other_games += theirs.other_games
        ours.other_length += theirs.other_length
        self.overhead += more.overhead
        self.examining += more.examining
        self.examined += more.examined
        self.missing &= more.missing
        if more.without_copies is not None:
            so_far = more.without_copies if self.without_copies is None else self.without_copies
            self.without_copies = so_far & more.without_copies
        self.audited |= more.audited
        self.keep_tells(more.tells.values())
        self.endless |= more.endless
        self.native |= more.native
        self.compiling = max(self.compiling, more.compiling)
        for fault, shown in more.found.items():
            if fault not in self.found or shown.case.decisions < self.found[fault].case.decisions:
                self.found[fault] = shown
        if self.distinct is None or more.distinct is None or len(self.distinct) > MOST_DISTINCT:
            self.distinct = None
        elif not more.distinct <= self.distinct:
            self.distinct |= more.distinct
            self.games_at_last_new = self.games


@frozen
class Guidance:
    """What earlier games have shown, which guides the next ones."""

    missing: frozenset[int]
    known: frozenset[Fault] = frozenset()
    """The faults that have been found, and the `possible` lines that have come true."""
    audited: frozenset[str] = frozenset()
    """The places of the `ask` lines at which a position has been audited."""
    horizon: int = 1000
    endless: bool = False
    """Whether a game has failed to end. Others are then abandoned at the horizon."""
    counts_distinct: bool = True
    tell_steps: dict[str, int] = field(factory=dict)
    """The steps of the shortest tell at each place."""

    @property
    def runaway(self) -> bool:
        """Whether a game has met an endless loop between two decisions."""
        return RUNAWAY in self.known

    def seeks(self, possible: str, other_options: bool) -> bool:
        """A `possible` line that came true with other options is still sought with the rulebook's own."""
        return all(Fault("possible", possible, other_options=each) not in self.known for each in (False, other_options))

    def after(self, results: SearchResults) -> "Guidance":
        return evolve(
            self,
            missing=self.missing & results.missing,
            known=self.known.union(results.found),
            audited=self.audited | results.audited,
            horizon=max(self.horizon, results.horizon),
            endless=self.endless or results.endless,
            counts_distinct=self.counts_distinct and results.distinct is not None,
            tell_steps=shortest_tells(self.tell_steps, results.tells.values()),
        )
