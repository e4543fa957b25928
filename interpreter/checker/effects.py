"""The statements about things, chance and players."""

from collections.abc import Sequence
from typing import NamedTuple

from ...grammar import nodes
from .. import ir
from ..ir.secrecy import is_private_track
from .calls import match_arguments
from .context import Context, a
from .expressions import check, check_as, check_clauses, check_items, check_optional
from .fitting import mismatch, store
from .resolving import resolve_ability, resolve_event, resolve_kind
from .scope import Scope


def check_move(scope: Scope, node: nodes.Move) -> ir.Move | ir.MoveEach:
    if node.each is not None:
        if node.shuffled:
            scope.context.error(node, "moves that happen at once cannot be shuffled", "Put the 'for' on a line above.")
        return _move_each(scope, node, node.each)
    things, kind = check_things(scope, node.what, "'move'")
    target = _target(scope, node.target, kind, node.what)
    if node.shuffled and isinstance(target.type, ir.CellOf):
        mismatch(scope, target, "'shuffled' needs a zone")
    elif node.shuffled:
        _refuse_unshufflable(scope, target)
    return ir.Move(node.span, things, target, node.on_top, node.shuffled)


def _move_each(scope: Scope, node: nodes.Move, each: nodes.Clause) -> ir.MoveEach:
    giving, taking = scope.inner(), scope.inner()
    clauses = check_clauses(giving, node, [each])
    things, kind = check_things(giving, node.what, "'move'")
    moved = ir.Comprehension(node.span, ir.ListOf(things.type), things, clauses)
    clauses = check_clauses(taking, node, [each])
    target = _target(taking, node.target, kind, node.what)
    return ir.MoveEach(
        node.span, moved, ir.Comprehension(node.span, ir.ListOf(target.type), target, clauses), node.on_top
    )


def check_deal(scope: Scope, node: nodes.Deal) -> ir.Deal:
    count = check_as(scope, node.count, ir.NUMBER, "'deal'")
    source, kind = _zone(scope, node.source, "'deal'")
    called = check_as(scope, node.called, ir.TEXT, "'deal … of'") if node.called else None
    if called is not None:
        scope.context.names_sought.append((called, kind))
        if node.from_bottom:
            scope.context.error(
                called, "things that are dealt by name are not taken from an end", "Leave out 'from bottom'."
            )
    target = _target(scope, node.target, kind, node.source)
    return ir.Deal(node.span, count, source, target, called, node.from_bottom, node.on_top)


def check_draw(scope: Scope, node: nodes.Draw) -> ir.Draw:
    source, kind = _zone(scope, node.source, "'draw'")
    target = _target(scope, node.target, kind, node.source) if node.target else None
    if node.on_top and target is None:
        scope.context.error(node, "'on top' needs a zone to go to", "Add 'to' and the zone.")
    local = scope.bind_variable(node.name, kind)
    return ir.Draw(node.span, local, source, target, node.from_bottom, node.on_top)


def check_peek(scope: Scope, node: nodes.Peek) -> ir.Peek:
    count = check_as(scope, node.count, ir.NUMBER, "'peek'")
    source, kind = _zone(scope, node.source, "'peek'")
    local = scope.bind_variable(node.name, ir.ListOf(kind))
    return ir.Peek(node.span, local, count, source, node.from_bottom)


def check_reveal(scope: Scope, node: nodes.Reveal) -> ir.Reveal:
    things = check(scope, node.what)
    if not is_private_track(ir.unnarrowed(things)):
        _kind_of_things(scope, things, "'reveal' needs a thing, a list of things, a zone or a private track")
    return ir.Reveal(node.span, things, _players(scope, node.viewers, "'to'") if node.viewers else None)


def check_shuffle(scope: Scope, node: nodes.Shuffle) -> ir.Shuffle:
    zone, _ = _zone(scope, node.zone, "'shuffle'")
    _refuse_unshufflable(scope, zone)
    return ir.Shuffle(node.span, zone)


def _refuse_unshufflable(scope: Scope, zone: ir.Expression) -> None:
    if isinstance(zone, ir.ReadZone) and (zone.zone.node.shape or zone.zone.node.in_piles):
        sort = "deck in piles" if zone.zone.node.in_piles else zone.zone.node.keyword
        scope.context.error(zone, f"a {sort} cannot be shuffled", "Shuffle a zone, and deal from it.")


def check_things(
    scope: Scope, node: nodes.Expression, who: str, *, players: bool = False
) -> tuple[ir.Expression, ir.Type]:
    """A thing, a list of things or a zone, and their kind. With `players`, they may be players."""
    things = check(scope, node)
    return things, _kind_of_things(scope, things, f"{who} needs a thing, a list of things or a zone", players)


def _kind_of_things(scope: Scope, things: ir.Expression, need: str, players: bool = False) -> ir.Type:
    kind = ir.item_of(things.type) or things.type
    if kind in (ir.UNKNOWN, ir.NOTHING) or (
        isinstance(kind, ir.Kind) and (players or kind is not scope.program.player)
    ):
        return kind
    return mismatch(scope, things, need)


def _zone(scope: Scope, node: nodes.Expression, who: str) -> tuple[ir.Expression, ir.Type]:
    zone = check(scope, node)
    return zone, zone.type.item if isinstance(zone.type, ir.ZoneOf) else mismatch(scope, zone, f"{who} needs a zone")


def _target(scope: Scope, node: nodes.Expression, kind: ir.Type, things: nodes.Node) -> ir.Expression:
    """The zone or cell that things of this kind go to."""
    target = check(scope, node)
    found = target.type
    members = found.all_members().values() if isinstance(found, ir.Kind) else ()
    if zones := [member.name for member in members if isinstance(member, ir.Zone)]:
        hint = f"Did you mean '{node.span.text}.{zones[0]}'?"
        scope.context.error(node, f"things go to a zone, but this is {a(found)}", hint)
    elif not isinstance(found, ir.ZoneOf | ir.CellOf):
        mismatch(scope, target, "things go to a zone or a cell")
    elif isinstance(kind, ir.Kind) and isinstance(found.item, ir.Kind) and not kind.overlaps(found.item):
        scope.context.error(things, f"{a(kind)} cannot go to '{node.span.text}', which holds {found.item}")
    return target


def _players(scope: Scope, node: nodes.Expression, who: str) -> ir.Expression:
    players = check(scope, node)
    if not ir.fits(ir.item_of(players.type) or players.type, scope.program.player):
        mismatch(scope, players, f"{who} needs a Player or a list of them")
    return players


def check_create(scope: Scope, node: nodes.Create) -> ir.Create | None:
    context = scope.context
    kind = resolve_kind(context, node.kind)
    if kind is not None and kind in (scope.program.player, scope.program.thing):
        context.error(node.kind, f"{a(kind)} cannot be created", "Create a kind of 'card' or 'piece'.")
        kind = None
    target = _target(scope, node.target, kind or ir.UNKNOWN, node.kind)
    if kind is None:
        if node.name is not None:
            scope.bind_variable(node.name, ir.UNKNOWN)
        return None
    if not context.read_only:
        kind.created = True
    name, given = check_settings(scope, kind, node.arguments)
    if missing := [field.name for field in required_fields(context, kind) if field not in given]:
        message = f"a new {kind} needs {' and '.join(map(repr, missing))}"
        context.error(node.kind, message, f"Write '{kind}({missing[0]} = …)'.")
    name = next((value for field, value in given.items() if field.name == "name"), name)
    fields = tuple(ir.FieldValue(value.span, field, value) for field, value in given.items())
    local = scope.bind_variable(node.name, kind) if node.name else None
    return ir.Create(node.span, kind, name, fields, target, local)


class GivenFields(NamedTuple):
    """The `field = value` list of a thing that is being made."""

    name: ir.Expression | None
    """Its built-in name, unless its kind has a field called `name`."""
    fields: dict[ir.Field, ir.Expression]


def check_settings(scope: Scope, kind: ir.Kind, settings: Sequence[nodes.Argument]) -> GivenFields:
    context, own_name = scope.context, None
    given: dict[ir.Field, ir.Expression] = {}
    fields = {name: member.root for name, member in kind.all_members().items() if isinstance(member, ir.Field)}
    for setting in settings:
        name = setting.name
        if name is None:
            context.error(setting, "say which field this is for", "Write 'field = value'.")
        elif field := fields.get(name.text):
            if field in given:
                context.error(name, f"'{name.text}' is given twice")
            context.refer(name, field)
            given[field] = store(scope, check(scope, setting.value), field)
        elif name.text == "name":
            own_name = check_as(scope, setting.value, ir.TEXT, "'name'")
        else:
            context.unknown(name, f"{a(kind)} has no '{name.text}' to give", fields)
            for field in fields.values():  # any of them may have been meant, so none is reported as missing
                given.setdefault(field, ir.Invalid(setting.span, ir.UNKNOWN))
    return GivenFields(own_name, given)


def required_fields(context: Context, kind: ir.Kind) -> list[ir.Field]:
    """Printed numbers and enum values have no natural blank, so each thing must give them."""
    return [
        member.root
        for member in kind.all_members().values()
        if isinstance(member, ir.Field) and not member.changes and member.node.first is None
        if (found := context.type_of(member.root)) is ir.NUMBER or isinstance(found, ir.Enum)
    ]


def check_grant(scope: Scope, node: nodes.Grant) -> ir.Grant | None:
    ability, things = _ability_and_bearers(scope, node)
    arguments = match_arguments(scope, node.ability, node.arguments, ability.parameters, check) if ability else ()
    during = resolve_event(scope.context, node.during, scope.owner) if node.during else None
    if during is not None and not scope.context.read_only:
        during.has_grants = True
    return ir.Grant(node.span, ability, arguments, things, during) if ability else None


def check_revoke(scope: Scope, node: nodes.Revoke) -> ir.Revoke | None:
    ability, things = _ability_and_bearers(scope, node)
    return ir.Revoke(node.span, ability, things) if ability else None


def _ability_and_bearers(scope: Scope, node: nodes.Grant | nodes.Revoke) -> tuple[ir.Ability | None, ir.Expression]:
    ability = resolve_ability(scope.context, node.ability)
    things, kind = check_things(scope, node.target, "an ability", players=True)
    if ability and ability.kind and isinstance(kind, ir.Kind) and not kind.overlaps(ability.kind):
        scope.context.error(things, f"'{ability.name}' is for {a(ability.kind)}, but this is {a(kind)}")
    return ability, things


def check_chance(scope: Scope, node: nodes.Roll | nodes.Pick) -> ir.RollDice | ir.Pick:
    chance: ir.RollDice | ir.Pick
    if isinstance(node, nodes.Roll):
        count = check_as(scope, node.count, ir.NUMBER, "'roll'") if node.count else None
        dice = check(scope, node.dice)
        if not ir.fits(ir.item_of(dice.type) or dice.type, ir.DIE):
            mismatch(scope, dice, "'roll' needs a die or a list of dice")
        chance = ir.RollDice(node.span, scope.bind_variable(node.name, ir.ROLL), dice, count, node.secretly)
    else:
        source, item = check_items(scope, node.source, "'pick'")
        local = scope.bind_variable(node.name, item)
        chance = ir.Pick(node.span, local, source, node.secretly)
    if node.secretly and not scope.context.read_only:
        scope.program.secret_values = True
    return chance


def check_say(scope: Scope, node: nodes.Say) -> ir.Say:
    return ir.Say(node.span, check(scope, node.text))


def check_pass_turn(scope: Scope, node: nodes.PassTurn) -> ir.PassTurn:
    if not scope.context.read_only:
        scope.program.passes_turns = True
    return ir.PassTurn(node.span, check_as(scope, node.player, scope.program.player, "'pass turn to'"))


def check_end_game(scope: Scope, node: nodes.EndGame) -> ir.EndGame:
    winners = _players(scope, node.winners, "'won by'") if node.winners else None
    return ir.EndGame(node.span, winners, check_optional(scope, node.reason))
