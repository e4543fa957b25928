"""Lowers the statements that change values, things and zones."""

from typing import NamedTuple, assert_never

from ... import ir
from ...runtime import (
    dealing,
    decks,
    fields,
    generated,
    lifecycle,
    live,
    model,
    ordering,
    passing,
    secrets,
    stack,
    zones,
)
from ...runtime.shadows import reveal_track
from ...runtime.texts import with_article
from .. import low
from ..secrecy import is_private_track
from . import draws, reads, shadows
from .building import At, temporary
from .context import Context
from .expressions import as_text
from .operators import combine

_Tracked = ir.ReadField | ir.ReadEventValue | ir.ReadPhaseValue
_TARGET = low.Native(model.Zone | model.Cell)


def bind(code: Context, at: At, local: ir.Local, value: low.Expression) -> low.Block:
    return (at.declare(code.bind(local), value),)


class _Track(NamedTuple):
    """A track or a parameter, as the watcher is told of it."""

    before: list[low.Statement]
    owner: low.Expression
    name: str
    slot: low.Expression


def _track(code: Context, at: At, target: _Tracked) -> _Track:
    layout, before = code.layout, list[low.Statement]()
    if not isinstance(target, ir.ReadField):
        name, owner, place = target.value.name, _running_owner(code, target), reads.event_slot(code, target)
    elif target.owner is None:
        name, owner, place = target.field.name, at.value(None), at.value(layout.fields[target.field].slot)
    else:
        name, thing = target.field.name, temporary(code.program.thing, optional=False)
        before.append(at.declare(thing, reads.owner(code, At(target.span), target.owner, name, target.field.kind)))
        owner, place = at.value(thing), reads.track_slot(code, at, at.value(thing), layout.fields[target.field])
    if not isinstance(place, low.Constant):
        before.append(at.declare(slot := temporary(ir.NUMBER, optional=False), place))
        place = at.value(slot)
    return _Track(before, owner, name, place)


def _running_owner(code: Context, name: ir.ReadEventValue | ir.ReadPhaseValue) -> low.Expression:
    """The event that a value belongs to. Of several phases that share the name, it is the one that is running."""
    at, events = At(name.span), code.layout.events
    if isinstance(name, ir.ReadEventValue):
        return at.record(events[name.value.owner])
    phases = at.tuple_of(*(at.record(events[value.owner]) for value in name.value.among))
    return at.item(phases, at.call(stack.slot_of, phases, at.tuple_of(*range(len(name.value.among)))))


def _covered(code: Context, at: At, target: _Tracked, slot: low.Expression) -> low.Block:
    """Setting a private track ends a `reveal` of it, even if the value is the same, since that is a secret too."""
    if isinstance(target, ir.ReadField):
        return (low.Store(at.span, at.slot(at.offset(slot, 1)), at.value(None)),) if target.field.private else ()
    return shadows.write(code, target, None) if target.value.private else ()


def change(code: Context, node: ir.AnyChange) -> low.Block:
    at, target = At(node.span), node.target
    if isinstance(target, ir.ReadLocal):
        variable = code.variables[target.local]
        return (at.assign(variable, _new_value(code, node, at.value(variable))),)
    before, owner, name, place = _track(code, at, target)
    new = temporary(target.type)
    return (
        *before,
        at.declare(new, _new_value(code, node, at.cast(at.slot(place), target.type))),
        *(_checks_for_each_phase(code, at, target, place, new) if isinstance(target, ir.ReadPhaseValue) else ()),
        *_covered(code, at, target, place),
        at.when(
            at.is_present(at.state("watcher", optional=True)),
            at.run(fields.assign, owner, name, place, new),
            otherwise=(low.Store(at.span, at.slot(place), at.value(new)),),
        ),
    )


def _checks_for_each_phase(
    code: Context, at: At, target: ir.ReadPhaseValue, slot: low.Expression, new: low.Variable
) -> low.Block:
    """A value that an action's phases share may be of a narrower kind in the phase that turns out to be running."""
    checks = []
    for value in target.value.among:
        held = ir.innermost(value.type)
        kind = held.item if isinstance(held, ir.ZoneOf) else held
        if isinstance(kind, ir.Kind) and not ir.fits(target.value.type, value.type):
            wanted = f"'{value.name}' is {with_article(str(value.type))} in '{value.owner.name}'"
            check = at.run(generated.check_kinds, new, at.record(code.layout.kinds[kind]), wanted)
            checks.append(at.when(at.compare(slot, "==", code.layout.slots[value]), check))
    return tuple(checks)


def _new_value(code: Context, node: ir.AnyChange, old: low.Expression) -> low.Expression:
    at = At(node.span)
    match node:
        case ir.Set():
            return code.expression(node.value)
        case ir.Add() | ir.Subtract():
            value = reads.items(code, node.value)
        case ir.Append() | ir.Remove():
            value = at.tuple_of(reads.comparable(code, node.value))
        case _:
            assert_never(node)
    return combine(at, "+" if isinstance(node, ir.Add | ir.Append) else "-", node.target.type, old, value)


def _may_not_fit(code: Context, moved: ir.Type, target: ir.Expression) -> bool:
    """Whether the declarations leave open that the target refuses what is moved."""
    kind = ir.item_of(moved) or moved
    if not isinstance(kind, ir.Kind):
        return False
    if isinstance(target, ir.ReadZone):
        return not (target.zone.holds and kind.is_a(target.zone.holds))
    # The target may be any zone or grid that its type allows, and some of those may take less.
    wanted = target.type.item if isinstance(target.type, ir.ZoneOf) else code.program.thing
    places = (zone for zone in code.program.zones if isinstance(target.type, ir.ZoneOf) or zone.node.sort == "grid")
    return any(zone.holds and zone.holds.is_a(wanted) and not kind.is_a(zone.holds) for zone in places)


def _fitting(
    code: Context, at: At, moved: low.Expression, found: ir.Type, target: ir.Expression
) -> tuple[low.Expression, low.Expression]:
    """What is moved and where to, with a check in play unless the declarations show that it fits."""
    place = code.expression(target)
    if not _may_not_fit(code, found, target):
        return moved, place
    first, again = at.reused(place, _TARGET)
    if isinstance(found, ir.ZoneOf):
        return at.call(zones.fitting_zone, moved, first), again
    return at.call(zones.fitting_things if isinstance(found, ir.ListOf) else zones.fitting_thing, moved, first), again


def move(code: Context, node: ir.Move) -> low.Block:
    at, found = At(node.span), node.things.type
    if node.shuffled:
        return (at.run(passing.move_shuffled, code.expression(node.things), code.expression(node.target), node.on_top),)
    moved, target = _fitting(code, at, code.expression(node.things), found, node.target)
    if isinstance(found, ir.ZoneOf):
        return (at.run(decks.move_zone, moved, target, node.on_top),)
    return (at.run(zones.move_all if isinstance(found, ir.ListOf) else zones.move, moved, target, node.on_top),)


def deal(code: Context, node: ir.Deal) -> low.Block:
    at = At(node.span)
    count = at.reused(code.expression(node.count), ir.NUMBER)
    source, target = _fitting(code, at, code.expression(node.source), node.source.type, node.target)
    if node.called is not None:
        dealt = at.run(dealing.deal_by_name, count.again, source, target, code.expression(node.called), node.on_top)
    elif node.on_top or node.from_bottom or _may_have_more(code, node.source):
        dealt = at.run(
            dealing.deal_from_end, count.again, source, target, node.from_bottom, node.on_top, draws.drawer(code)
        )
    else:
        dealt = at.run(decks.deal, count.again, source, target, draws.drawer(code))
    return (at.when(at.compare(count.first, ">", 0), dealt),)


def _may_have_more(code: Context, source: ir.Expression) -> bool:
    """Whether a zone may have more things to give than are in its list."""
    possible = [source.zone] if isinstance(source, ir.ReadZone) else code.program.zones
    return any(zone.refill or zone.node.in_piles for zone in possible)


def peek(code: Context, node: ir.Peek) -> low.Block:
    at, given = At(node.span), (code.expression(node.count), code.expression(node.source))
    if node.from_bottom or _may_have_more(code, node.source):
        seen = at.call(dealing.peek_at_end, *given, node.from_bottom)
    else:
        seen = at.call(decks.peek, *given)
    things = temporary(node.local.type, optional=False)
    return at.declare(things, seen), draws.tell(code, node, things), *bind(code, at, node.local, at.value(things))


def draw(code: Context, node: ir.Draw) -> low.Block:
    at, drawn = At(node.span), temporary(code.program.thing)
    source = code.expression(node.source)
    if node.from_bottom or _may_have_more(code, node.source):
        body = [at.declare(drawn, at.call(dealing.draw_from_end, source, node.from_bottom))]
    else:
        body = [at.declare(drawn, at.call(decks.draw, source))]
    body.append(draws.tell(code, node, drawn))
    if node.target is not None:
        moved, target = _fitting(code, at, at.value(drawn), ir.item_of(node.source.type) or ir.NOTHING, node.target)
        place = at.call(dealing.place_of, drawn) if node.from_bottom else 0
        body.append(at.when(at.is_present(drawn), at.run(zones.move, moved, target, node.on_top, place)))
    return (*body, *bind(code, at, node.local, at.value(drawn)))


def reveal(code: Context, node: ir.Reveal) -> low.Block:
    """A private track that holds things shows both them and itself. Edition 1 could show only the things."""
    at, what = At(node.span), ir.unnarrowed(node.things)
    if not is_private_track(what):
        return _reveal_things(code, node)
    kind = ir.item_of(what.type) or what.type
    holds_things = isinstance(kind, ir.Kind) and kind is not code.program.player
    if holds_things and code.program.edition == 1:
        return _reveal_things(code, node)
    assert isinstance(what, _Tracked)
    before, owner, name, slot = _track(code, at, what)
    things = _reveal_things(code, node) if holds_things else ()
    return (*things, *before, at.run(reveal_track, owner, name, slot, _viewers(code, node)))


def _viewers(code: Context, node: ir.Reveal) -> low.Expression | None:
    return At(node.span).present(reads.several(code, node.viewers)) if node.viewers else None


def _reveal_things(code: Context, node: ir.Reveal) -> low.Block:
    at, viewers = At(node.span), _viewers(code, node)
    if not reads.is_zone(node.things):
        return (at.run(secrets.reveal, reads.several(code, node.things), viewers),)
    # Seeing a shuffled zone settles its order.
    zone = at.reused(code.expression(node.things), node.things.type)
    count = at.length(at.item(at.state("contents"), at.attribute(zone.first, "index")))
    return (at.run(secrets.reveal, at.call(decks.peek, count, zone.again), viewers),)


def create(code: Context, node: ir.Create) -> low.Block:
    at, layout = At(node.span), code.layout
    name = as_text(code, node.name) if node.name else node.kind.name
    given = at.tuple_of(*(at.record(layout.fields[each.field]) for each in node.fields))
    values = at.tuple_of(*(code.expression(each.value) for each in node.fields))
    target = at.reused(code.expression(node.target), _TARGET)
    thing = at.call(lifecycle.create, at.record(layout.kinds[node.kind]), name, given, values, target.first)
    if _may_not_fit(code, node.kind, node.target):
        thing = at.call(zones.fitting_thing, thing, target.again)
    return bind(code, at, node.local, thing) if node.local else (low.Evaluate(at.span, thing),)


def shuffle(code: Context, node: ir.Shuffle) -> low.Block:
    at = At(node.span)
    zone = at.reused(code.expression(node.zone), node.zone.type)
    return (at.run(decks.shuffle, zone.first), *[at.run(ordering.order_rules, zone.again)] * _orders_rules(code))


def reset(code: Context, node: ir.Reset) -> low.Block:
    at = At(node.span)
    things = at.reused(reads.several(code, node.things), ir.ListOf(code.program.thing))
    return (
        at.run(lifecycle.reset, things.first),
        *[at.run(ordering.order_rules_around, things.again)] * _orders_rules(code),
    )


def grant(code: Context, node: ir.Grant) -> low.Block:
    at, layout = At(node.span), code.layout
    assert node.ability.kind is not None
    things = at.reused(reads.several(code, node.things), ir.ListOf(code.program.thing))
    arguments = at.tuple_of(*map(code.expression, node.arguments))
    until = at.record(layout.events[node.during]) if node.during else None
    given = at.call(model.Grant, at.record(layout.abilities[node.ability]), arguments, until)
    granting = at.run(live.grant, things.first, at.record(layout.kinds[node.ability.kind]), given)
    return (granting, *[at.run(ordering.order_rules_around, things.again)] * _orders_rules(code))


def _orders_rules(code: Context) -> bool:
    """Whether a shuffled zone can be in play. Rules fire in the zone's order, which must then be decided."""
    decides = code.mode.decides is not None and code.linkage.demands is not None
    return decides and any(zone.visibility == "hidden" and zone.node.in_play for zone in code.program.zones)
