"""Reading a shuffled zone in order.

A shuffle leaves a hidden zone's order undecided (see `decks.py`). A statement decides the order before it reads it.
Code that may not change the game, such as a requirement, cannot do that, so it sees the things in printed order. When
invariants are being checked, such code is run again with other orders, and a different result is reported as a breach.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from attrs import define

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from . import limits
from .decks import decide_all, undecided_things
from .errors import Breach
from .fields import tracks_of
from .locating import RULE_FAILURES
from .meter import charge
from .model import Locals, State, Thing, Value, Zone, ZonePlan, no_code
from .secret_text import SecretText, as_seen
from .secrets import Unseen
from .subset import python_only

SHUFFLES = "no_shuffle_ignored"
"""The name of that breach."""
_MOST_ORDERS = 64

Zones = TypeVar("Zones", bound=Value)


def in_order(state: State, zones: Zones) -> Zones:
    """Decides the whole order of a zone, or of every zone in a list however deep. Returns its argument."""
    if isinstance(zones, Zone):
        if state.undecided[zones.index] > 1:
            decide_all(state, zones)
    elif isinstance(zones, tuple):
        charge(state, len(zones))
        for inner in zones:
            in_order(state, inner)
    return zones


def in_order_if_namesakes_differ(state: State, zone: Zone, found: Thing) -> bool:
    """Decides a zone's order if a search by name could have found a thing that differs from `found`.

    Returns whether it did. If all undecided things of that name are alike, it does not matter which comes first.
    """
    namesakes = [thing for thing in undecided_things(state, zone) if thing.name == found.name]
    differ = found in namesakes and any(_condition(state, each) != _condition(state, found) for each in namesakes)
    if differ:
        in_order(state, zone)
    return differ


def _condition(state: State, thing: Thing) -> list[object]:
    """All that could tell a thing from another copy of it."""
    held = [state.contents[zone.index] for zone in thing.zones]
    return [thing.card or thing.look, state.grants[thing.index], tracks_of(state, thing), held]


def order_rules(state: State, zone: Zone | None) -> None:
    """Decides the order of a zone in play if two of its undecided things have rules, since those fire in zone order."""
    if zone is not None and zone.in_play and state.undecided[zone.index] > 1:
        things = undecided_things(state, zone)
        charge(state, len(things))
        if len([thing for thing in things if thing.kind.active or state.grants[thing.index]]) > 1:
            in_order(state, zone)


def order_rules_around(state: State, things: Sequence[Thing | None]) -> None:
    """Calls `order_rules` for each zone that these things are in."""
    for zone in dict.fromkeys([state.where[thing.index] for thing in things if thing is not None]):
        order_rules(state, zone)


@define(eq=False)
class OrderProbe:
    """An expression that may read the shuffled zones of `plans` in order, at a point where it cannot decide them."""

    span: Span
    plans: tuple[ZonePlan, ...]
    always: bool
    """Whether other orders are tried even when invariants are not checked. It is set for a scenario's own lines."""
    code: Callable[[State, Locals], Value] = no_code


class _Shuffled(NamedTuple):
    state: State
    zone: Zone


def probe(state: State, probed: OrderProbe, locals: Locals) -> Value:
    """Evaluates the expression. If invariants are checked, it notes a breach when another order changes the result."""
    value = probed.code(state, locals)
    if probed.always or state.checking:
        _try_other_orders(state, probed, locals, value)
    return value


def _try_other_orders(state: State, probed: OrderProbe, locals: Locals, value: Value) -> None:
    span = probed.span
    if state.breaches and _is_noted(state, span):
        return
    # `earlier` may read the same undecided things in a snapshot, so the snapshots are reordered in the same way.
    shuffled = [
        _Shuffled(each, zone)
        for each in [state, *[snapshot for snapshot in state.snapshots if snapshot]]
        for zone in each.zones()
        if zone.plan in probed.plans and each.undecided[zone.index] > 1
    ]
    ids = sorted({thing.id for each in shuffled for thing in undecided_things(each.state, each.zone)})
    stride = 1 + len(ids) // _MOST_ORDERS
    cuts = [number for place, number in enumerate(ids[1:]) if place % stride == 0]
    kept = [each.state.contents[each.zone.index] for each in shuffled]
    for first in [None, *cuts] if ids else ():
        _reorder(shuffled, first)
        try:
            differs = _observable(state, _outcome(state, probed, locals)) != _observable(state, value)
        finally:
            for each, things in zip(shuffled, kept, strict=True):
                each.state.contents[each.zone.index] = things
        if differs:
            _note_breach(state, span, shuffled[0].zone.plan.name)
            return


@python_only
def _is_noted(state: State, span: Span) -> bool:
    return any(breach.name == SHUFFLES and breach.span == span for breach in state.breaches)


@python_only
def _note_breach(state: State, span: Span, zone: str) -> None:
    reason = f"this depends on the order of '{zone}', and sees printed order although it is shuffled"
    hint = f"Decide the cards first, with 'peek' or 'draw' from {zone}."
    state.breaches += (Breach(SHUFFLES, span, reason, (), Diagnostic(span, reason, hint)),)


def _reorder(shuffled: list[_Shuffled], first: int | None) -> None:
    """Gives each zone a new list, cut so that the undecided thing with the id `first` is on top. `None` reverses."""
    for each in shuffled:
        state, zone = each.state, each.zone
        things, undecided = state.contents[zone.index], undecided_things(state, zone)
        undecided.sort(key=lambda thing: -thing.id if first is None else int(thing.id < first))
        above = state.above_undecided[zone.index]
        state.contents[zone.index] = things[:above] + undecided + things[above + len(undecided) :]


def _outcome(state: State, probed: OrderProbe, locals: Locals) -> Value | Exception:
    """The expression's value or its error. It uses none of the game's steps, and the watcher is not told."""
    steps, meter, until_measuring = state.steps, state.meter, state.until_measuring
    nesting, watcher, checking = state.nesting, state.watcher, state.checking
    state.steps, state.meter, state.watcher, state.checking = limits.INSTALMENT, None, None, False
    try:
        return probed.code(state, locals)
    except (*RULE_FAILURES, Unseen) as error:
        return error
    finally:
        state.steps, state.meter, state.until_measuring = steps, meter, until_measuring
        state.nesting, state.watcher, state.checking = nesting, watcher, checking


def _observable(state: State, value: Value | Exception) -> object:
    """A key that is equal for values that no player could tell apart, such as two copies of a face-down card."""
    if isinstance(value, tuple):
        return [_observable(state, item) for item in value]
    if isinstance(value, Thing) and (zone := state.where[value.index]) and state.undecided[zone.index]:
        return zone, _condition(state, value)
    return [as_seen(value, seat) for seat in range(len(state.players))] if isinstance(value, SecretText) else value
