"""Demand analysis for the order of lists.

`statements` gives each list a `Demand`, and links it to the demands of the places that the list flows into. `solve`
then raises every demand as far as its links ask, and follows the calls of defines to find the zones whose order each
piece of code needs.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from attrs import define, field

from ... import ir
from .. import Need

ReadSort = Literal["list", "position", "search"]


@define(eq=False)
class Demand:
    """How much the order of one list matters. It starts at `NEVER`, and `solve` raises it."""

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

    A `list` read goes through the whole zone. A `position` read, such as `first(pile)`, never sees printed order: it
    decides that place or fails. A `search` is by name, among copies that only play could have made different.
    """

    node: ir.Expression
    zones: tuple[ir.Zone, ...]
    demand: Demand
    sort: ReadSort = "list"


@define(eq=False)
class Code:
    """A define with all that overrides or modifies it, or else one expression or block."""

    reads: list[Read] = field(factory=list)
    calls: list[tuple["Code", Demand]] = field(factory=list)


class Use(NamedTuple):
    code: Code
    ordered: bool
    """Whether the order of the code's result matters."""


ProbeRoot = ir.Expression | ir.Invariant | ir.Define


class PureRoot(NamedTuple):
    """A whole expression that may be worked out any number of times, or never, and so must not decide anything."""

    node: ir.Expression | ir.Define
    code: Code
    role: str
    """What to call it in a warning, such as `a label`."""
    unit: ir.Unit | None


Reach = dict[tuple[ir.Zone, ReadSort], ir.Expression]
"""For each zone and sort of read, one place where it happens."""


Search = tuple[ir.Kind, object]
"""The kind that a `named` looks through, and the name that it seeks or `None` for any."""


@define(eq=False)
class Demands:
    copies: Mapping[ir.Card, int] = field(factory=dict)
    """The copies that are assumed in place of those printed."""
    searches: set[Search] = field(factory=set)
    """Those that may meet cards of a shuffled zone. No other part of the analysis depends on cards' copies."""
    of_nodes: dict[ir.Node, Demand] = field(factory=dict)
    """For each read of a hidden zone and each call of a define, its demand."""
    of_values: dict[tuple[ir.Value, bool], Demand] = field(factory=lambda: defaultdict(Demand))
    """The flag is set for an action's opening `let` as its choices and label see it, apart from its body."""
    defines: dict[ir.Define, Code] = field(factory=lambda: defaultdict(Code))
    reach: dict[Use, Reach] = field(factory=dict)
    printed: set[ir.Node] = field(factory=set)
    """The lists of zones that go into a text."""
    said: dict[ir.Say, Code] = field(factory=dict)
    probed: dict[ProbeRoot, list[ir.Zone]] = field(factory=dict)
    """For pure code that may see printed order, the zones that it reads."""

    def may_decide(self, root: ir.Define, ordered: bool) -> bool:
        return root in self.defines and Use(self.defines[root], ordered) in self.reach

    def say_may_decide(self, node: ir.Say) -> bool:
        return node in self.said and Use(self.said[node], False) in self.reach

    def solve(self, links: list[Link], codes: list[Code]) -> None:
        _raise_demands(links)
        # Code that was solved before is only called from here, and calls nothing new.
        callers: dict[Use, list[Use]] = defaultdict(list)
        for use in (Use(code, ordered) for code in codes for ordered in (False, True)):
            least = Need.FOR_RESULT if use.ordered else Need.ALWAYS
            for read in use.code.reads:
                for zone in read.zones if read.demand.need >= least else ():
                    self.reach.setdefault(use, {}).setdefault((zone, read.sort), read.node)
            for callee, demand in use.code.calls:
                callers[Use(callee, demand.need >= least)].append(use)
        waiting = [use for use in callers if use in self.reach]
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
