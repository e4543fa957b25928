"""The statements about things, chance and players."""

from collections.abc import Sequence

from ...grammar import nodes
from .calls import match_arguments
from .definitions import Action, Event, Field, Zone
from .expressions import check, conform, expect, items, mismatch, store
from .names import is_concealed, luck_in, meaning_of
from .scope import Scope
from .types import DIE, NOTHING, NUMBER, ROLL, TEXT, UNKNOWN, CellOf, Kind, ListOf, Type, ZoneOf, a, fits, item_of, join


def check_effect(scope: Scope, node: nodes.Statement) -> None:
    match node:
        case nodes.Move():
            _target(scope, node.target, _things(scope, node.what, "'move'"), node.what)
            _now_seen(scope, node.what, not is_concealed(scope, node.target))
        case nodes.Deal():
            expect(scope, node.count, NUMBER, "'deal'")
            _target(scope, node.target, _zone(scope, node.source, "'deal'"), node.source)
        case nodes.Draw():
            item = _zone(scope, node.source, "'draw'")
            if node.target is not None:
                _target(scope, node.target, item, node.source)
            _bind(scope, node.name, item, is_concealed(scope, node.target or node.source))
        case nodes.Peek():
            expect(scope, node.count, NUMBER, "'peek'")
            _bind(scope, node.name, ListOf(_zone(scope, node.source, "'peek'")), is_concealed(scope, node.source))
        case nodes.Reveal():
            _things(scope, node.what, "'reveal'")
            if node.viewers is not None:
                _players(scope, node.viewers, "'to'")
            _now_seen(scope, node.what, node.viewers is None)
        case nodes.Shuffle():
            _zone(scope, node.zone, "'shuffle'")
            if isinstance(zone := meaning_of(scope, node.zone), Zone) and zone.node.sort == "grid":
                scope.findings.error(node.zone, "a grid cannot be shuffled", "Shuffle a zone, and deal from it.")
        case nodes.Create():
            _create(scope, node)
        case nodes.Destroy():
            _things(scope, node.what, "'destroy'")
        case nodes.Reset():
            _things(scope, node.what, "'reset'", players=True)
        case nodes.Grant() | nodes.Revoke():
            _grant(scope, node)
        case nodes.Roll() | nodes.Pick():
            _chance(scope, node)
        case nodes.Ask():
            _ask(scope, node)
        case nodes.Say():
            _public_text(scope, node.text)
        case nodes.PassTurn():
            expect(scope, node.player, scope.program.player, "'pass turn to'")
            scope.program.passes_turns = scope.program.passes_turns or not scope.findings.final
        case nodes.EndGame():
            if node.winners is not None:
                _players(scope, node.winners, "'won by'")
            if node.reason is not None:
                check(scope, node.reason)
        case _:
            raise AssertionError(node)


def _bind(scope: Scope, name: nodes.Name, found: Type, concealed: bool = False) -> None:
    local = scope.bind(name, found, changes=True, concealed=concealed)
    local.inferred = True
    if guess := scope.findings.guess(local):
        local.type = join(guess, found) or found


def _now_seen(scope: Scope, what: nodes.Expression, seen: bool) -> None:
    if seen and (value := meaning_of(scope, what)) is not None:
        value.concealed = False


def _public_text(scope: Scope, text: nodes.Expression) -> None:
    inner = scope.inner()
    inner.printing = scope.place != "scenario"
    check(inner, text)


def keep_secret(scope: Scope, stored: nodes.Expression) -> None:
    """A roll that goes where not everyone sees it must not be narrated either."""
    for origin in luck_in(scope, stored):
        scope.program.secret[origin] = scope.program.secret_values = True


def _things(scope: Scope, node: nodes.Expression, who: str, players: bool = False) -> Type:
    """The kind of a thing, or of the things in a list or zone."""
    found = check(scope, node)
    item = item_of(found) or found
    if item in (UNKNOWN, NOTHING) or (isinstance(item, Kind) and (players or item is not scope.program.player)):
        return item
    return mismatch(scope, node, f"{who} needs a thing, a list of things or a zone")


def _zone(scope: Scope, node: nodes.Expression, who: str) -> Type:
    found = check(scope, node)
    return found.item if isinstance(found, ZoneOf) else mismatch(scope, node, f"{who} needs a zone")


def _target(scope: Scope, node: nodes.Expression, item: Type, what: nodes.Node) -> None:
    found = check(scope, node)
    if isinstance(found, Kind) and (zones := [m.name for m in found.all_members().values() if isinstance(m, Zone)]):
        scope.findings.error(
            node, f"things go to a zone, but this is {a(found)}", f"Did you mean '{node.span.text}.{zones[0]}'?"
        )
    elif not isinstance(found, ZoneOf | CellOf):
        mismatch(scope, node, "things go to a zone or a cell")
    elif isinstance(item, Kind) and isinstance(found.item, Kind) and not item.overlaps(found.item):
        scope.findings.error(what, f"{a(item)} cannot go to '{node.span.text}', which holds {found.item}")


def _players(scope: Scope, node: nodes.Expression, who: str) -> None:
    found = check(scope, node)
    if not fits(item_of(found) or found, scope.program.player):
        mismatch(scope, node, f"{who} needs a Player or a list of them")


def _create(scope: Scope, node: nodes.Create) -> None:
    kind = scope.findings.kind_named(node.kind)
    if kind in (scope.program.player, scope.program.thing):
        scope.findings.error(node.kind, f"{a(kind)} cannot be created", "Create a kind of 'card' or 'piece'.")
        kind = None
    _target(scope, node.target, kind or UNKNOWN, node.kind)
    if kind is not None:
        kind.created = kind.created or not scope.findings.final
        given = scope.program.meaning[node] = check_settings(scope, kind, node.arguments)
        if missing := [repr(field.name) for field in required_fields(scope, kind) if field not in given]:
            example = f"{kind}({missing[0][1:-1]} = …)"
            scope.findings.error(node.kind, f"a new {kind} needs {' and '.join(missing)}", f"Write '{example}'.")
        for field, value in given.items():
            if is_concealed(scope, node.target) or (isinstance(field, Field) and field.private):
                keep_secret(scope, value)
    if node.name is not None:
        _bind(scope, node.name, kind or UNKNOWN, is_concealed(scope, node.target))


def check_settings(scope: Scope, kind: Kind, settings: Sequence[nodes.Argument]) -> dict[Field | str, nodes.Expression]:
    """`field = value` for a new thing. Its built-in name is keyed by the text `name`."""
    given: dict[Field | str, nodes.Expression] = {}
    fields = {name: member.root for name, member in kind.all_members().items() if isinstance(member, Field)}
    for setting in settings:
        name = setting.name
        if name is None:
            scope.findings.error(setting, "say which field this is for", "Write 'field = value'.")
        elif name.text in fields:
            if fields[name.text] in given:
                scope.findings.error(name, f"'{name.text}' is given twice")
            scope.findings.refer(name, fields[name.text])
            check(scope, setting.value)
            store(scope, setting.value, fields[name.text])
            given[fields[name.text]] = setting.value
        elif name.text == "name":
            expect(scope, setting.value, TEXT, "'name'")
            given["name"] = setting.value
        else:
            scope.findings.unknown(name, f"{a(kind)} has no '{name.text}' to give", fields)
            given.update(dict.fromkeys(fields.values(), setting.value) | given)
    return given


def required_fields(scope: Scope, kind: Kind) -> list[Field]:
    """Printed numbers and enum values have no natural blank, so each thing must give them."""
    return [
        member.root
        for member in kind.all_members().values()
        if isinstance(member, Field) and not member.changes and member.node.first is None
        if (found := scope.findings.type_of(member.root)) is NUMBER or hasattr(found, "words")
    ]


def _grant(scope: Scope, node: nodes.Grant | nodes.Revoke) -> None:
    ability = scope.findings.ability_named(node.ability)
    kind = _things(scope, node.target, "an ability", players=True)
    if ability and ability.kind and isinstance(kind, Kind) and not kind.overlaps(ability.kind):
        scope.findings.error(node.target, f"'{ability.name}' is for {a(ability.kind)}, but this is {a(kind)}")
    if isinstance(node, nodes.Grant):
        if ability is not None:
            scope.program.meaning[node] = match_arguments(scope, node.ability, node.arguments, ability.parameters)
        if node.during and (event := scope.findings.event_named(node.during, scope.owner)):
            event.grants = event.grants or not scope.findings.final


def _chance(scope: Scope, node: nodes.Roll | nodes.Pick) -> None:
    if isinstance(node, nodes.Roll):
        if node.count is not None:
            expect(scope, node.count, NUMBER, "'roll'")
        if not fits(item_of(found := check(scope, node.dice)) or found, DIE):
            mismatch(scope, node.dice, "'roll' needs a die or a list of dice")
        _bind(scope, node.name, ROLL)
    else:
        _bind(scope, node.name, items(scope, node.source, "'pick'"), is_concealed(scope, node.source))
    scope.names[node.name.text].luck = (node,)
    scope.program.secret_values |= node.secretly


def _ask(scope: Scope, node: nodes.Ask) -> None:
    scope.unit.pauses = True
    scope.program.secret_values |= node.secretly
    if check(scope, node.player) == ListOf(scope.program.player):
        written = node.player.span.text
        hint = f"Put it under 'for p in {written}' to ask each, or ask 'first({written})'."
        scope.findings.error(node.player, "'ask' needs one Player, but this is a list of them", hint)
    else:
        conform(scope, node.player, scope.program.player, "'ask'")
    for bound in filter(None, [node.fewest, node.most]):
        expect(scope, bound, NUMBER, "'taking'")
    if node.prompt is not None:
        check(scope, node.prompt)
    phases = scope.event.phases if isinstance(scope.event, Action) else (scope.event,) if scope.event else ()
    scope.program.meaning[node] = phases
    if node.name is None or node.source is None:
        _ask_for_action(scope, node, phases)
        return
    item = items(scope, node.source, "'ask … for'")
    for phase in phases:
        phase.questions[node.name.text] = join(phase.questions.get(node.name.text, item), item) or item
    several = node.until_done or node.fewest is not None
    _bind(scope, node.name, ListOf(item) if several else item, is_concealed(scope, node.source))


def _ask_for_action(scope: Scope, node: nodes.Ask, phases: tuple[Event, ...]) -> None:
    if node.fewest is not None:
        scope.findings.error(node, "'taking' needs values to take", "Write 'ask <player> for xs in <list>, taking …'.")
    if len(phases) != 1:
        hint = "Move this 'ask' into a phase, and 'do' that."
        scope.findings.error(node, "'ask' offers the actions of its phase, and this is not in just one", hint)
        return
    phase = phases[0]
    phase.offers = True
    for action in phase.actions:
        scope.depend(action)
    lenient = node.if_able or node.unless_forced or node.optional or node.until_done
    if not phase.actions and not lenient and not scope.findings.doubtful:
        hint = f"Add an action 'during {phase.name}', or ask for a value with 'ask <player> for x in xs'."
        scope.findings.warn(node, f"no action is offered during '{phase.name}'", hint)
