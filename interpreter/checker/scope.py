"""What is in view at one place in the code."""

import typing
from collections.abc import Callable
from functools import partial

from attrs import define, field

from ...grammar import nodes
from ...grammar.source import Span
from .. import ir
from ..runtime import limits
from .context import Context
from .facts import CallPath, Effect, Facts, Path, Point

BodySort = typing.Literal["play", "define", "invariant", "scenario", "board", "face"]


@define(eq=False)
class Body:
    """What all the scopes of one piece of code share."""

    sort: BodySort
    """Which statements may stand in it."""
    gives: list[ir.Give] = field(factory=list)
    saved_names: int = 0
    """The number of names in view, summed over the places where it may pause, since each place saves them all."""


@define(eq=False)
class Scope:
    context: Context
    unit: ir.Unit
    body: Body
    kind: ir.Kind | None = None
    """What `self` is."""
    owner: ir.Kind | ir.Ability | None = None
    event: ir.Event | None = None
    names: dict[str, ir.Value] = field(factory=dict)
    facts: Facts = field(factory=dict)
    point: Point = field(factory=Point)
    loops: int = 0
    exits: list[Point] | None = None
    """The places that `break` out of the innermost loop. It is `None` where there is no loop that may be left."""

    @classmethod
    def of(cls, context: Context, unit: ir.Unit, sort: BodySort) -> "Scope":
        """The outermost scope of a piece of code."""
        return cls(context, unit, Body(sort))

    @property
    def program(self) -> ir.Program:
        return self.context.program

    @property
    def phases(self) -> tuple[ir.Phase, ...]:
        """The phases that this code may be running in, as far as its declaration says."""
        if isinstance(self.event, ir.Action):
            return self.event.phases
        return (self.event,) if isinstance(self.event, ir.Phase) else ()

    def inner(self, facts: Facts | None = None) -> "Scope":
        return Scope(
            self.context, self.unit, self.body, self.kind, self.owner, self.event, dict(self.names),
            self.facts | (facts or {}), self.point, self.loops, self.exits,
        )  # fmt: skip

    def knowing(self, facts: Facts) -> "Scope":
        """The scope for an expression that a test guards."""
        return self.inner(facts) if facts else self

    def bind(self, name: nodes.Name, found: ir.Type, *, changes: bool = False) -> ir.Local:
        local = self.names[name.text] = ir.Local(name.text, span=name.span, type=found, changes=changes)
        self.context.mention(name, local)
        return local

    def bind_variable(self, name: nodes.Name, found: ir.Type) -> ir.Local:
        """A local with no written type, which `set` may change and so widen."""
        local = self.bind(name, found, changes=True)
        self.context.widenable.add(local)
        if guess := self.context.guess(local, self.kind):
            local.type = ir.join(guess, found) or found
        return local

    def forget(self, changed: Path) -> None:
        """Drops what was known of a path that has been set, and of the calls that read it."""
        self.facts = {
            path: fact
            for path, fact in self.facts.items()
            if path[: len(changed)] != changed and not (isinstance(path[0], CallPath) and changed[-1] in path[0].reads)
        }

    def record(self, effect: Effect) -> None:
        """Notes a statement that could make a fact untrue."""
        self.point = Point([self.point], effect)

    def see(self, event: ir.Event) -> "Scope":
        """Brings an event's values into view: for an action, its phases' too."""
        self.see_phases_of(event).names.update({value.name: value for value in event.values})
        return self

    def see_phases_of(self, event: ir.Event) -> "Scope":
        self.event = event
        if isinstance(event, ir.Action):
            self.names.update(shared_values(self.context, event.phases, event.span))
        return self

    def own(self, kind: ir.Kind | None, ability: ir.Ability | None = None) -> "Scope":
        """Makes this the code of a kind or of an ability."""
        self.kind, self.owner = kind, ability or kind
        if ability is not None:
            self.names.update({parameter.name: parameter for parameter in ability.parameters})
        return self

    def count(self, node: nodes.Node, may_pause: bool = False) -> None:
        """Counts a statement or a value toward the size of its declaration."""
        unit, body = self.unit, self.body
        before = unit.size + body.saved_names // 4
        unit.size += 1
        if may_pause:
            body.saved_names += len(self.names)
        if before <= limits.PARTS < unit.size + body.saved_names // 4:
            message = f"'{unit.name}' passes the limit of {limits.PARTS:,} statements and values in one declaration"
            self.context.error(node, message, "Split it into phases or defines.")

    def depend(self, callee: ir.Unit) -> None:
        self.unit.calls[callee] = self.unit.calls.get(callee, 0) + 1


CheckExpression = Callable[[Scope, nodes.Expression], ir.Expression]
"""`expressions.check`, as it is handed to the modules that it calls."""


def shared_values(context: Context, phases: tuple[ir.Phase, ...], blame: Span | None = None) -> dict[str, ir.Value]:
    """The values that all of these phases have. `blame` is where to report one whose types differ."""
    tables = [{value.name: value for value in phase.values} for phase in phases]
    shared: dict[str, ir.Value] = {}
    for name, first in tables[0].items() if tables else ():
        if all(name in table for table in tables):
            among = tuple(table[name] for table in tables)
            private = any(each.private for each in among)
            value = shared[name] = ir.PhaseValue(
                name, among, span=first.span, description=first.description, changes=True, private=private
            )
            context.pending[value] = partial(_shared_type, context, among, blame or first.span)
    return shared


def _shared_type(context: Context, among: tuple[ir.EventValue, ...], blame: Span) -> ir.Type:
    found: ir.Type | None = context.type_of(among[0])
    for other in among[1:]:
        found = found and ir.join(found, context.type_of(other))
    phases = " and ".join(repr(value.owner.name) for value in among)
    if isinstance(found, ir.ListOf) and any(isinstance(each.type, ir.ZoneOf) for each in among):
        message = f"'{among[0].name}' is a zone in one of {phases} and a list in another"
        context.warn(blame, message, "This action can use it only while it is a list. Give it one type in all of them.")
    return found or context.error(blame, f"'{among[0].name}' has different types in {phases}")
