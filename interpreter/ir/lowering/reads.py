"""Lowers the reading of names and fields, and the ways in which a zone stands for a list."""

from typing import assert_never

from ... import ir
from ...runtime import fields, generated, lists, model, stack
from ...runtime.built_ins.dice import amount
from .. import low
from .building import At
from .context import LIVE, Context, is_ability_parameter


def read_local(code: Context, node: ir.ReadLocal) -> low.Expression:
    at = At(node.span)
    if isinstance(node.local, ir.Parameter) and is_ability_parameter(node.local):
        arguments = at.attribute(code.variables[LIVE], "arguments")
        return at.cast(at.item(arguments, node.local.place, optional=True), node.type)
    return at.value(code.variables[node.local])


def narrow(code: Context, at: At, node: ir.Narrow, kind: ir.Type, member: str = "") -> low.Expression:
    thing = code.expression(node.thing)
    if not node.certain and isinstance(kind, ir.Kind):
        thing = at.call(generated.still_of_kind, thing, at.record(code.layout.kinds[kind]), node.span.text, member)
    return at.cast(thing, node.type)


def owner(code: Context, at: At, node: ir.Expression, member: str, kind: ir.Kind | None = None) -> low.Expression:
    """What a field is read from, checked to be there. It need only be of the `kind` that declares the field."""
    value = narrow(code, at, node, kind or node.type, member) if isinstance(node, ir.Narrow) else code.expression(node)
    return low.CheckPresent(at.span, value, node.span.text, member)


def read_field(code: Context, node: ir.ReadField) -> low.Expression:
    at, field = At(node.span), code.layout.fields[node.field]
    if node.owner is None:
        return at.cast(at.slot(field.slot), node.type)
    thing = owner(code, at, node.owner, field.name, node.field.kind)
    if field.tracked:
        return at.cast(at.slot(track_slot(code, at, thing, field)), node.type)
    if code.mode.early:
        return at.cast(at.call(fields.printed_field, thing, field.offset), node.type)
    return at.cast(at.item(at.attribute(thing, "printed"), field.offset, optional=True), node.type)


def track_slot(code: Context, at: At, thing: low.Expression, field: model.Field) -> low.Expression:
    if code.mode.early:
        return at.call(fields.track_slot, thing, field.offset)
    return at.offset(at.attribute(thing, "at"), field.offset)


def read_zone(code: Context, node: ir.ReadZone) -> low.Expression:
    at, plan = At(node.span), code.layout.zones[node.zone]
    if node.owner is None:
        if code.mode.early:
            return at.call(fields.game_zone, at.record(plan))
        return at.cast(at.slot(plan.slot), node.type, optional=False)
    thing = owner(code, at, node.owner, plan.name, node.zone.kind)
    if code.mode.early:
        return at.call(fields.own_zone, thing, plan.offset)
    return at.item(at.attribute(thing, "zones"), plan.offset)


def event_slot(code: Context, node: ir.ReadEventValue | ir.ReadPhaseValue) -> low.Expression:
    at, layout = At(node.span), code.layout
    if isinstance(node, ir.ReadPhaseValue):
        phases = at.tuple_of(*(at.record(layout.events[value.owner]) for value in node.value.among))
        found = at.call(stack.slot_of, phases, at.tuple_of(*(layout.slots[value] for value in node.value.among)))
        for value in node.value.among:
            if isinstance(value.type, ir.ZoneOf) and isinstance(node.value.type, ir.ListOf):
                found = at.call(generated.list_slot, found, layout.slots[value], value.name, value.owner.name)
        return found
    slot, event = layout.slots[node.value], layout.events[node.value.owner]
    if not node.qualified:
        return at.value(slot)
    runs = (
        at.item(at.state("runs"), event.number) if event.saves_values else at.call(stack.is_running, at.record(event))
    )
    return at.choice(runs, slot, at.call(stack.not_running, at.record(event)))


def read_game(node: ir.ReadGame) -> low.Expression:
    at = At(node.span)
    match node.name:
        case "players":
            return at.state("players")
        case "chooser":
            return at.item(at.state("players"), at.state("seat"))
        case "winners":
            return at.call(generated.winners)
        case "ended":
            return at.is_present(at.state("ending", optional=True))
        case "ending":
            return at.call(generated.ending)
        case _:
            assert_never(node.name)


def read_property(code: Context, node: ir.ReadProperty) -> low.Expression:
    at = At(node.span)
    value = owner(code, at, node.owner, node.name)
    match node.name:
        case "name" | "description" | "seat" | "row" | "column" | "faces":
            return at.attribute(value, node.name)
        case "cell":
            return at.item(at.state("cell_of"), at.attribute(value, "index"), optional=True)
        case "occupant":
            return at.cast(at.item(at.state("occupants"), at.attribute(value, "index"), optional=True), node.type)
        case "holder":
            return at.cast(at.call(generated.holder, value), node.type)
        case _:
            assert_never(node.name)


def read_amount(code: Context, node: ir.ReadAmount) -> low.Expression:
    at = At(node.span)
    return at.call(amount, owner(code, at, node.owner, node.symbol.name), at.record(node.symbol.value))


# Lists


def is_zone(node: ir.Expression) -> bool:
    return isinstance(node.type, ir.ZoneOf)


def items(code: Context, node: ir.Expression) -> low.Expression:
    """A list, or the contents of a zone. Those are not copied, so they must be read before anything moves."""
    if not is_zone(node):
        return code.expression(node)
    at = At(node.span)
    if isinstance(node, ir.ReadZone) and node.owner is None and not code.mode.early:
        return at.item(at.state("contents"), code.layout.zones[node.zone].order)
    return at.item(at.state("contents"), at.attribute(code.expression(node), "index"))


def stored_list(code: Context, node: ir.Expression) -> low.Expression:
    """A list that later moves do not change."""
    return At(node.span).call(lists.frozen, items(code, node)) if is_zone(node) else code.expression(node)


def several(code: Context, node: ir.Expression) -> low.Expression:
    """The value as a list. A single item becomes a list of one."""
    if isinstance(node.type, ir.ListOf | ir.ZoneOf):
        return stored_list(code, node)
    return At(node.span).tuple_of(code.expression(node))


def comparable(code: Context, node: ir.Expression) -> low.Expression:
    """A range never equals a tuple, so a list inside a list or a key is always a tuple."""
    if isinstance(node.type, ir.ListOf) and not isinstance(node, ir.MakeList | ir.Comprehension | ir.ZoneAsList):
        return At(node.span).call(lists.written_out, code.expression(node))
    return code.expression(node)


def may_be_range(node: ir.Expression) -> bool:
    return ir.item_of(node.type) is ir.NUMBER and not isinstance(node, ir.MakeList | ir.Comprehension)


def may_hold_none(node: ir.Expression) -> bool:
    is_players = isinstance(node, ir.ReadGame) and node.name == "players"
    return not (is_zone(node) or is_players or isinstance(node, ir.Range))


def may_be_long(*parts: ir.Expression) -> bool:
    """Whether any is a list or a text whose length is not plain to see."""
    return any(
        may_be_long(*part.items)
        if isinstance(part, ir.MakeList)
        else isinstance(part.type, ir.ListOf | ir.TableOf)
        or (part.type is ir.TEXT and not isinstance(part, ir.Literal))
        for part in parts
    )
