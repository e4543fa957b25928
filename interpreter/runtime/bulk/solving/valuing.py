"""Works out the value of every position that a walk found, between a lower and an upper bound.

The first seat wants the value high, as does every seat of a team, and a rival wants it low. Components are valued from
the end of the game backwards. One with no cycle takes a single sweep. In any other, sweeps raise the lower bounds and
bring down the upper ones, which are right at every moment, until they meet.

They would never meet where players can stay in a cycle for ever, since its positions would prop up one another's
bounds. So when sweeps stop helping, each side's most hopeful choices are followed to the cycles that they never leave.
A player there gets no more than endless play is worth, or than their best way out, and the bounds are cut to that.

A side that makes every choice in a component can be sure to leave it, so it gets at least the worst way out. That is
applied before the first sweep, since sweeps take very long to show it if leaving is rare.
"""

from typing import Final

from attrs import define

from ...subset import inlined
from ..store import Store, load, save
from .components import Components
from .records import (
    BELOW,
    EDGES,
    FLAG_BITS,
    FOLLOWED,
    HIGH,
    LAST_OF_CHOICE,
    LOW,
    MOVER,
    NEXT,
    NOBODY_WON,
    ONE,
    ORDER,
    PAUSED,
    REACH,
    STOPS,
    VALUED,
    worth_of,
)

_SETTLED: Final = ONE >> 52
"""A sweep that moves no bound further than this has stopped helping."""
_FIRST_LOOK_FOR_CYCLES: Final = 128
"""They are looked for after so many sweeps, and after twice as many and so on, even if sweeps still help a little."""
_HALF_BITS: Final = 30
_LOW_HALF: Final = (1 << _HALF_BITS) - 1


@define(eq=False)
class Valuation:
    store: Store
    is_team: bool
    work_left: int
    """How many more edges may be swept. After that, each component gets one sweep."""
    outer: Components
    inner: Components
    endless: int = 0
    """A pause from which play never comes to a decision or an end, if one has been found."""
    _component: int = 0
    _sweeps: int = 0
    # What `weigh` found
    low: int = 0
    high: int = 0

    def step(self) -> bool:
        if not self._component:
            self._component, self._sweeps = self.outer.next_component(), 0
            if not self._component:
                return False
            if self._has_cycle():
                self._bound_by_ways_out()
        moved, stops = self._sweep(), load(self.store, STOPS)
        self._sweeps += 1
        sweeps, goes_on = self._sweeps, moved > _SETTLED
        if self.work_left <= 0 or stops or not self._has_cycle():
            goes_on = False
        elif not goes_on or (sweeps >= _FIRST_LOOK_FOR_CYCLES and not sweeps & sweeps - 1):
            goes_on = (self._widest_gap() > _SETTLED << 8 and self._cut_cycles()) or goes_on
        if not goes_on:
            self._component = 0
        return stops < 2

    def _has_cycle(self) -> bool:
        store, position = self.store, self._component
        if load(store, position - BELOW):
            return True
        edges = load(store, position - EDGES)
        pairs = range((load(store, edges) - edges) >> 1)
        return any(load(store, edges + 1 + 2 * pair) >> FLAG_BITS == position for pair in pairs)

    def _bound_by_ways_out(self) -> None:
        store, position, mark = self.store, self._component, load(self.store, self._component - REACH)
        low, high, can_leave, only_pauses, high_chooses, low_chooses = ONE, 0, False, True, False, False
        while position:
            edge = load(store, position - EDGES) + 1
            past = load(store, edge - 1)
            only_pauses = only_pauses and load(store, position - MOVER) == PAUSED
            while edge < past:
                word, edge = load(store, edge), edge + 2
                target = word >> FLAG_BITS
                if load(store, target - REACH) != mark:
                    can_leave = True
                    low, high = min(low, load(store, target - LOW)), max(high, load(store, target - HIGH))
                if word & LAST_OF_CHOICE and edge < past:
                    high_chooses = high_chooses or self._wants_high(position)
                    low_chooses = low_chooses or not self._wants_high(position)
            position = load(store, position - BELOW)
        if only_pauses and not can_leave:
            self.endless = self._component
        position = self._component if can_leave else 0
        while position:
            self._narrow(position, 0 if low_chooses else low, ONE if high_chooses else high)
            position = load(store, position - BELOW)

    @inlined
    def _wants_high(self, position: int) -> bool:
        return self.is_team or load(self.store, position - MOVER) == 0

    def _sweep(self) -> int:
        """Gives the furthest that any bound moved."""
        store, position, moved, members = self.store, self._component, 0, 0
        while position:
            edges, mover = load(store, position - EDGES), load(store, position - MOVER)
            if mover < 0:
                self._narrow(position, worth_of(mover, self.is_team), worth_of(mover, self.is_team))
            elif edges:
                edge, past, wants_high = edges + 1, load(store, edges), self._wants_high(position)
                low = high = 0 if wants_high else ONE
                self.work_left -= (past - edge) >> 1
                while edge < past:
                    edge = self.weigh(edge)
                    low = max(low, self.low) if wants_high else min(low, self.low)
                    high = max(high, self.high) if wants_high else min(high, self.high)
                moved = max(moved, self._narrow(position, low, high))
            position, members = load(store, position - BELOW), members + 1
        if not self._sweeps:
            save(store, VALUED, load(store, VALUED) + members)
        return moved

    @inlined
    def weigh(self, edge: int) -> int:
        """Sets `low` and `high` for the choice whose edges start here, and gives the address past them.

        It adds up differences from the first outcome, so that outcomes of equal value give exactly that value.
        """
        store = self.store
        word = load(store, edge)
        low = first_low = load(store, (word >> FLAG_BITS) - LOW)
        high = first_high = load(store, (word >> FLAG_BITS) - HIGH)
        while not word & LAST_OF_CHOICE:
            edge += 2
            word, chance = load(store, edge), load(store, edge + 1)
            low += _times(chance, load(store, (word >> FLAG_BITS) - LOW) - first_low)
            high -= _times(chance, first_high - load(store, (word >> FLAG_BITS) - HIGH))
        self.low, self.high = low, high
        return edge + 2

    @inlined
    def _narrow(self, position: int, low: int, high: int) -> int:
        store = self.store
        raised, lowered = low - load(store, position - LOW), load(store, position - HIGH) - high
        if raised > 0:
            save(store, position - LOW, low)
        if lowered > 0:
            save(store, position - HIGH, high)
        return max(raised, lowered)

    def _widest_gap(self) -> int:
        store, position, gap = self.store, self._component, 0
        while position:
            gap = max(gap, load(store, position - HIGH) - load(store, position - LOW))
            position = load(store, position - BELOW)
        return gap

    def _cut_cycles(self) -> bool:
        """Says whether it moved any bound."""
        store, position, moved = self.store, self._component, False
        while position:
            self._follow_most_hopeful(position)
            save(store, position - ORDER, 0)
            position = load(store, position - BELOW)
        position = self._component
        while position:
            if not load(store, position - ORDER):
                self.inner.enter(position)
                while cycle := self.inner.next_component():
                    moved = self._cut_cycle(cycle) or moved
            position = load(store, position - BELOW)
        return moved

    def _follow_most_hopeful(self, position: int) -> None:
        store, edges, best = self.store, load(self.store, position - EDGES), -2 * ONE
        edge, past, wants_high = edges + 1, load(store, edges), self._wants_high(position)
        self.work_left -= 2 * (past - edge)
        while edge < past:
            edge = self.weigh(edge)
            best = max(best, self.high if wants_high else -self.low)
        edge = edges + 1
        while edge < past:
            end = self.weigh(edge)
            flag = FOLLOWED if best == (self.high if wants_high else -self.low) else 0
            while edge < end:
                save(store, edge, load(store, edge) & ~FOLLOWED | flag)
                edge += 2

    def _cut_cycle(self, first: int) -> bool:
        """Cuts the bounds of an inner component, unless a hopeful choice leaves it. Says whether any moved."""
        store, mark = self.store, load(self.store, first - REACH)
        low = high = worth_of(NOBODY_WON, self.is_team)
        position = first
        while position:
            edge = load(store, position - EDGES) + 1
            past = load(store, edge - 1)
            while edge < past:
                end, is_followed, leaves = self.weigh(edge), load(store, edge) & FOLLOWED, False
                while edge < end:
                    leaves = leaves or load(store, (load(store, edge) >> FLAG_BITS) - REACH) != mark
                    edge += 2
                if leaves and is_followed:
                    return False
                if leaves and self._wants_high(position):
                    high = max(high, self.high)
                elif leaves:
                    low = min(low, self.low)
            position = load(store, position - NEXT)
        position, moved = first, 0
        while position:
            moved = max(moved, self._narrow(position, low, high))
            position = load(store, position - NEXT)
        return moved > 0


def valuation_from(store: Store, origin: int, is_team: bool, work: int) -> Valuation:
    outer = Components(store, BELOW)
    outer.enter(origin)
    return Valuation(store, is_team, work, outer, Components(store, NEXT))


@inlined
def _times(chance: int, amount: int) -> int:
    """Their product in parts of `ONE`, rounded down. It is worked out by halves, to keep within a native number."""
    upper, lower = chance >> _HALF_BITS, chance & _LOW_HALF
    most, least = amount >> _HALF_BITS, amount & _LOW_HALF
    return upper * most + (upper * least + lower * most >> _HALF_BITS)
