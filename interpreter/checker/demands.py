"""Where the order of a list matters, and so which code depends on the order of a shuffled zone.

This is demand analysis. `order_reads` gives each list a `Demand`, and links it to the demands of the places that the
list flows into. `solve` then raises every demand as far as its links ask, and follows the calls of defines to find the
zones whose order each piece of code needs.
"""

from collections import defaultdict
from enum import IntEnum
from typing import Literal, NamedTuple

from attrs import define, field

from ...grammar import nodes
from .definitions import Define, Notes, Unit, Value, Zone

Sort = Literal["list", "position", "search"]


class Need(IntEnum):
    NEVER = 0
    FOR_RESULT = 1
    """Inside a define: the order matters only to a caller that needs the order of the list that it is given."""
    ALWAYS = 2


@define(eq=False)
class Demand:
    need: Need = Need.NEVER


NEVER, FOR_RESULT, ALWAYS = map(Demand, Need)


class Link(NamedTuple):
    """A list is passed to a parameter. What it needs follows from that parameter, and from the call's own result."""

    argument: Demand
    parameter: Demand
    result: Demand

    @property
    def need(self) -> Need:
        return self.result.need if self.parameter.need is Need.FOR_RESULT else self.parameter.need


class Read(NamedTuple):
    """A place where a hidden zone is read.

    Asking for a `position` cannot see printed order: it fails. A `search` is by name, among copies that only play
    could have made different.
    """

    node: nodes.Expression
    zones: tuple[Zone, ...]
    demand: Demand
    sort: Sort = "list"


@define(eq=False)
class Code:
    """A define with all that overrides or modifies it, or else one expression or block."""

    reads: list[Read] = field(factory=list)
    calls: list[tuple["Code", Demand]] = field(factory=list)


class PureRoot(NamedTuple):
    """A whole expression that may be worked out any number of times, or never, and so must not decide anything."""

    node: nodes.Node
    code: Code
    role: str
    unit: Unit | None


Reach = dict[tuple[Zone, str], nodes.Expression]
"""For each zone and sort of read, one place where it happens."""


@define(eq=False)
class Demands:
    of_nodes: Notes = field(factory=Notes)
    """For each read of a hidden zone and each call of a define, its demand."""
    of_values: dict[tuple[Value, bool], Demand] = field(factory=lambda: defaultdict(Demand))
    """The flag is set for an action's opening `let` as its choices and label see it, apart from its body."""
    defines: dict[Define, Code] = field(factory=lambda: defaultdict(Code))
    reach: dict[tuple[Code, bool], Reach] = field(factory=dict)
    """The flag says whether the order of the code's result matters."""
    printed: Notes = field(factory=Notes)
    """The lists of zones that go into a text."""
    said: Notes = field(factory=Notes)
    """The code of each `say`."""
    probed: Notes = field(factory=Notes)
    """For each pure root that may see printed order, the zones."""

    def may_decide(self, root: Define, ordered: bool) -> bool:
        return root in self.defines and (self.defines[root], ordered) in self.reach

    def say_may_decide(self, node: nodes.Say) -> bool:
        return (self.said.get(node), False) in self.reach

    def solve(self, links: list[Link], codes: list[Code]) -> None:
        _raise_demands(links)
        # Code that was solved before is only called from here, and calls nothing new.
        callers: dict[tuple[Code, bool], list[tuple[Code, bool]]] = defaultdict(list)
        for key in ((code, ordered) for code in codes for ordered in (False, True)):
            least = Need.FOR_RESULT if key[1] else Need.ALWAYS
            for read in key[0].reads:
                for zone in read.zones if read.demand.need >= least else ():
                    self.reach.setdefault(key, {}).setdefault((zone, read.sort), read.node)
            for callee, demand in key[0].calls:
                callers[callee, demand.need >= least].append(key)
        waiting = [key for key in callers if key in self.reach]
        while waiting:
            called = waiting.pop()
            for caller in callers[called]:
                known = self.reach.get(caller, {})
                if not self.reach[called].keys() <= known.keys():
                    self.reach[caller] = self.reach[called] | known
                    waiting.append(caller)


def _raise_demands(links: list[Link]) -> None:
    following: dict[Demand, list[Link]] = defaultdict(list)
    for link in links:
        following[link.parameter].append(link)
        following[link.result].append(link)
    waiting = list(links)
    while waiting:
        link = waiting.pop()
        if link.need > link.argument.need:
            link.argument.need = link.need
            waiting += following[link.argument]
