"""Reading a shuffled zone in order: a statement decides the order first, and pure code is tried in other orders."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from .errors import FAULTS, Breach, Unseen, charge
from .functions import named
from .meter import INSTALMENT
from .routines import Code
from .state import State
from .texts import Told, as_seen
from .things import GRANTS, Thing, Zone, ZonePlan
from .zones import decide_top, undecided_things

SHUFFLES = "no_shuffle_ignored"
_MOST_ORDERS = 64

Zones = TypeVar("Zones")


def in_order(state: State, zones: Zones) -> Zones:
    """Decides the whole order of a zone, or of every zone in a list, and passes it on."""
    if isinstance(zones, Zone):
        if state.values[zones.slot] > 1:
            decide_top(state, zones, len(state.contents[zones.index]))
    elif isinstance(zones, tuple):
        charge(state, len(zones))
        for inner in zones:
            in_order(state, inner)
    return zones


def named_in_order(state: State, zone: Zone, name: str) -> Thing | None:
    """Searching for one of several copies decides nothing, unless they differ."""
    found = named(state, state.contents[zone.index], name)
    namesakes = [thing for thing in undecided_things(state, zone) if thing.name == name]
    if found in namesakes and any(_condition(state, thing) != _condition(state, namesakes[0]) for thing in namesakes):
        return named(state, state.contents[in_order(state, zone).index], name)
    return found


def _condition(state: State, thing: Thing) -> list[Any]:
    held = [state.contents[zone.index] for zone in thing.zones]
    return [thing.card or thing.look, *state.values[thing.at + GRANTS : thing.at + thing.kind.size], *held]


def order_rules(state: State, zones: Iterable[Zone | None]) -> None:
    """The rules of things fire in zone order, so a zone in play is decided as soon as two of its things have any."""
    for zone in dict.fromkeys(zones):
        if zone and zone.in_play and state.values[zone.slot] > 1:
            things = undecided_things(state, zone)
            charge(state, len(things))
            if sum(thing.kind.active or bool(state.values[thing.at + GRANTS]) for thing in things) > 1:
                in_order(state, zone)


def probe(state: State, always: bool, span: Span, plans: Sequence[ZonePlan], code: Code, *held: Any) -> Any:
    """Runs pure code that may see printed order. In a checked game, it is a breach if another order gives otherwise."""
    value = code(state, *held)
    if not (always or state.checking) or any(
        breach.name == SHUFFLES and breach.span == span for breach in state.breaches
    ):
        return value
    # `earlier` reads the same undecided things in a snapshot, which must put them in the same order.
    states = [state, *filter(None, (state.values[slot] for slot in state.compiled.snapshots))]
    shuffled = [(each, zone) for each in states for zone in each.zones() if zone.plan in plans]
    shuffled = [(each, zone) for each, zone in shuffled if each.values[zone.slot] > 1]
    ids = sorted({thing.id for each, zone in shuffled for thing in undecided_things(each, zone)})
    for first in [None, *ids[1 :: 1 + len(ids) // _MOST_ORDERS]] if ids else ():
        with _reordered(shuffled, first):
            differs = _reading(state, _outcome(state, code, held)) != _reading(state, value)
        if differs:
            name = shuffled[0][1].plan.name
            reason = f"this depends on the order of '{name}', and sees printed order although it is shuffled"
            hint = f"Decide the cards first, with 'peek' or 'draw' from {name}."
            state.breaches += (Breach(SHUFFLES, span, reason, (), Diagnostic(span, reason, hint)),)
            break
    return value


@contextmanager
def _reordered(shuffled: list[tuple[State, Zone]], first: int | None) -> Iterator[None]:
    """Cuts the undecided things at the one with an id, or turns them over."""
    kept = [state.contents[zone.index] for state, zone in shuffled]
    for (state, zone), things in zip(shuffled, kept, strict=True):
        undecided, above = undecided_things(state, zone), state.values[zone.slot + 1]
        undecided.sort(key=lambda thing: -thing.id if first is None else thing.id < first)
        state.contents[zone.index] = things[:above] + undecided + things[above + len(undecided) :]
    try:
        yield
    finally:
        for (state, zone), things in zip(shuffled, kept, strict=True):
            state.contents[zone.index] = things


def _outcome(state: State, code: Code, held: Sequence[Any]) -> Any:
    """What the code gives, or how it fails, at no cost to the game and with nobody watching."""
    kept = state.steps, state.meter, state.nesting, state.watcher, state.checking
    state.steps, state.meter, state.watcher, state.checking = INSTALMENT, None, None, False
    try:
        return code(state, *held)
    except (*FAULTS, Unseen) as error:
        return error
    finally:
        state.steps, state.meter, state.nesting, state.watcher, state.checking = kept


def _reading(state: State, value: Any) -> Any:
    """What can be told of a value. Face-down things in a text look the same, and so do copies that are alike."""
    if isinstance(value, tuple):
        return [_reading(state, item) for item in value]
    if isinstance(value, Thing) and (zone := state.values[value.at]) and state.values[zone.slot]:
        return zone, _condition(state, value)
    return [as_seen(value, seat) for seat in range(len(state.players))] if isinstance(value, Told) else value
