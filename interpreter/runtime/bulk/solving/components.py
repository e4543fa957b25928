"""Finds the strongly connected components of the graph of positions, by Tarjan's algorithm.

A component is a set of positions that can all lead to one another. Each is found after all those that it leads to. Only
edges that are flagged as `FOLLOWED` count. The algorithm's two stacks are linked through the records, so it needs no
memory of its own.
"""

from typing import Final

from attrs import define

from ..store import Store, load, save
from .records import CALLER, CURSOR, EDGES, FLAG_BITS, FOLLOWED, ONE, ORDER, REACH, VALUED_FIELDS

_PLACED: Final = ONE
"""The `ORDER` of a position whose component has been found. It is 0 for one that has not been visited."""


@define(eq=False)
class Components:
    store: Store
    link: int
    """The field that chains a component's members together."""
    _position: int = 0
    _top: int = 0
    _visited: int = 0

    def enter(self, position: int) -> None:
        """Begins or goes on with a search at a position that has not been visited."""
        store = self.store
        self._visited += 1
        save(store, position - ORDER, self._visited)
        save(store, position - REACH, self._visited)
        save(store, position - CURSOR, load(store, position - EDGES) + 1)
        save(store, position - CALLER, self._position)
        self._position = position

    def next_component(self) -> int:
        """The first member of the next component, or 0 once the search is over."""
        store = self.store
        while position := self._position:
            if target := self._next_unvisited(position):
                self.enter(target)
                continue
            reach, caller = load(store, position - REACH), load(store, position - CALLER)
            save(store, position - self.link, self._top)
            self._position, self._top = caller, position
            if reach == load(store, position - ORDER):
                return self._take(position)
            save(store, caller - REACH, min(reach, load(store, caller - REACH)))
        return 0

    def _next_unvisited(self, position: int) -> int:
        store = self.store
        edge, reach = load(store, position - CURSOR), load(store, position - REACH)
        past, found = load(store, load(store, position - EDGES)), 0
        while edge < past and not found:
            word = load(store, edge)
            if word & FOLLOWED:
                if order := load(store, (word >> FLAG_BITS) - ORDER):
                    reach = min(reach, order)
                else:
                    found = word >> FLAG_BITS
            edge += 2
        save(store, position - CURSOR, edge)
        save(store, position - REACH, reach)
        return found

    def _take(self, root: int) -> int:
        """Chains the members in the order that they were finished, in which most edges lead backwards.

        They all get one `REACH`, which no other position has.
        """
        store, order, first = self.store, load(self.store, root - ORDER), 0
        while self._top and load(store, self._top - ORDER) >= order:
            member, self._top = self._top, load(store, self._top - self.link)
            save(store, member - ORDER, _PLACED)
            save(store, member - REACH, -(VALUED_FIELDS * order + self.link))
            save(store, member - self.link, first)
            first = member
        return first
