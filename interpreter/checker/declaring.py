"""Enters every declaration in its namespace, before any body is looked at, so that order does not matter."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.naming import member_names
from ..runtime.values import PIPS, Die, Word, face
from . import bodies
from .decks import declare_cards
from .definitions import (
    Ability,
    Action,
    Behaviour,
    Check,
    Constant,
    Define,
    Definition,
    Event,
    EventValue,
    Field,
    Member,
    Option,
    Parameter,
    Program,
    Rule,
    Show,
    Zone,
)
from .options import check_option
from .scope import Findings
from .types import DIE, SYMBOL, UNKNOWN, Enum, Kind, ZoneOf

CHECK_SORTS = {
    nodes.Invariant: "invariant",
    nodes.Scenario: "scenario",
    nodes.Possible: "possible",
    nodes.Metric: "metric",
    nodes.Strategy: "strategy",
    nodes.Board: "board",
}
_DEEPEST_KIND = 32
_MOST_FIELDS = 1_000_000


def declare(findings: Findings, declarations: Sequence[nodes.Declaration]) -> None:
    program = findings.program
    program.checks = {sort: {} for sort in CHECK_SORTS.values()}
    blocks = _declare_types(findings, declarations)
    _declare_symbols(findings, declarations)
    for kind in program.thing.family():
        for block in blocks.get(kind, ()):
            declare_members(findings, kind, kind.name, block.members)
    for node, name in zip(declarations, member_names("", declarations), strict=True):
        _declare_one(findings, node, name)
    for zone in list(program.zones):
        declare_cards(findings, zone, partial(_entry_kind, findings))
    _limit_fields(program)
    for behaviour in all_behaviours(findings):
        _attach(findings, behaviour)


def _limit_fields(program: Program) -> None:
    """Every kind and entry has all the fields of those above it, so a short text can ask for very many."""
    counts: dict[Kind | None, int] = {None: 0}
    total = 0
    for kind in program.thing.family():
        counts[kind] = counts[kind.parent] + len(kind.members)
        total += counts[kind]
        if total > _MOST_FIELDS and kind.node is not None:
            message = f"this passes the limit of {_MOST_FIELDS:,} fields in all kinds and entries together"
            raise RulebookError([Diagnostic(kind.node.span, message)])


def all_behaviours(findings: Findings) -> list[Behaviour]:
    program = findings.program
    owners: list[Kind | Ability] = [*program.thing.family(), *program.abilities.values()]
    return program.behaviours + [behaviour for owner in owners for behaviour in owner.behaviours]


def _declare_types(findings: Findings, declarations: Sequence[nodes.Declaration]) -> dict[Kind, list[nodes.Kind]]:
    program = findings.program
    blocks: dict[Kind, list[nodes.Kind]] = {program.player: []}
    for node in declarations:
        if isinstance(node, nodes.Kind) and node.sort == "player":
            program.player.node = program.player.node or node
            blocks[program.player].append(node)
        elif isinstance(node, nodes.Kind):
            if findings.claim(program.types, kind := Kind(node.name.text, node, program.thing), node.name):
                blocks[kind] = [node]
        elif isinstance(node, nodes.Enum) and findings.claim(
            program.types, enum := Enum(node.name.text, node), node.name
        ):
            for place, value in enumerate(node.values):
                word = enum.words[value.text] = Word(place, value.text)
                findings.claim(program.values, Constant(value.text, value, type=enum, value=word), value)
    for kind, written in blocks.items():
        if written and (name := written[0].parent) and (parent := findings.kind_named(name)):
            if parent.is_a(kind):
                findings.error(name, f"'{kind}' extends itself", "A kind cannot be among its own parents.")
            elif parent is program.player:
                findings.error(name, "nothing can extend Player", "Add to players in a 'player' block.")
            else:
                kind.parent = parent
    for kind, written in blocks.items():
        if len(list(kind.lineage())) > _DEEPEST_KIND + 1:
            findings.error(written[0].name, f"this passes the limit of kinds {_DEEPEST_KIND} deep")
            kind.parent = program.thing
        assert kind.parent is not None
        kind.parent.children.append(kind)
    return blocks


def _declare_symbols(findings: Findings, declarations: Sequence[nodes.Declaration]) -> None:
    program = findings.program
    program.symbols["pips"] = PIPS
    for name in (name for node in declarations if isinstance(node, nodes.Symbols) for name in node.names):
        word = program.symbols.setdefault(name.text, Word(len(program.symbols), name.text))
        findings.claim(program.values, Constant(name.text, name, type=SYMBOL, value=word), name)


def _declare_one(findings: Findings, node: nodes.Declaration, name: str) -> None:
    program = findings.program
    match node:
        case nodes.Option():
            option = Option(node.name.text, node)
            option.infer = partial(check_option, findings, option)
            findings.claim(program.values, option, node.name)
        case nodes.Die():
            die = program.dice[node.name.text] = Die(node.name.text, tuple(_face(findings, f) for f in node.faces))
            findings.claim(program.values, Constant(die.name, node, type=DIE, value=die), node.name)
        case nodes.Phase():
            _declare_phase(findings, node)
        case nodes.Ability():
            _declare_ability(findings, node)
        case nodes.Term():
            findings.claim(program.terms, Definition(node.name.text, node), node.name)
            if not node.description:
                findings.error(node.name, "this term does not say what it means", "Indent a text under it.")
        case nodes.Value() | nodes.Define() | nodes.Zone():
            _declare_member(findings, None, node)
        case nodes.Rule() | nodes.Modify() | nodes.Action():
            program.behaviours.append(_behaviour(findings, node, name, None, None))
        case _ if type(node) in CHECK_SORTS:
            check: Any = node
            findings.claim(program.checks[CHECK_SORTS[type(node)]], Check(check.name.text, node), check.name)
        case nodes.Show() | nodes.Table() | nodes.Entry():
            findings.error(node, f"this belongs in the block of a {'kind' if isinstance(node, nodes.Show) else 'deck'}")


def _face(findings: Findings, node: nodes.Face) -> Any:
    symbols = findings.program.symbols
    for name in (mark.symbol for mark in node.marks if mark.symbol and mark.symbol.text not in symbols):
        findings.unknown(name, f"there is no symbol '{name.text}'", symbols, f"Declare it with 'symbols {name.text}'.")
    return face((symbols.get(mark.symbol.text, PIPS) if mark.symbol else PIPS, mark.amount) for mark in node.marks)


def _parameters(findings: Findings, owner: Any, written: Sequence[Any], make: type[Parameter]) -> tuple[Any, ...]:
    """Also for a phase's tracks, which follow its parameters."""
    found: dict[str, Parameter] = {}
    for place, node in enumerate(written):
        first = node.default if isinstance(node, nodes.Parameter) else node.first
        value = make(node.name.text, node, owner=owner, place=place, default=first, inferred=node.type is None)
        value.changes, value.private = make is EventValue, getattr(node, "private", False)
        value.infer = partial(bodies.parameter_type, findings, value)
        if not findings.claim(found, value, node.name):
            found[f"{value.name} {place}"] = value
    return tuple(found.values())


def _declare_phase(findings: Findings, node: nodes.Phase) -> None:
    phase = Event(node.name.text, node)
    values = _parameters(findings, phase, [*node.parameters, *node.tracks], EventValue)
    phase.parameters, phase.tracks = values[: len(node.parameters)], values[len(node.parameters) :]
    findings.claim(findings.program.events, phase, node.name)


def _declare_ability(findings: Findings, node: nodes.Ability) -> None:
    ability = Ability(node.name.text, node, findings.kind_named(node.kind))
    ability.parameters = _parameters(findings, ability, node.parameters, Parameter)
    if not findings.claim(findings.program.abilities, ability, node.name) or ability.kind is None:
        return
    for member, name in zip(node.members, member_names(ability.name, node.members), strict=True):
        if isinstance(member, nodes.Rule | nodes.Modify | nodes.Action):
            ability.behaviours.append(_behaviour(findings, member, f"{ability.name}.{name}", ability.kind, ability))
        else:
            findings.error(member, "an ability holds only rules and actions", f"Declare this in '{ability.kind}'.")


def declare_members(findings: Findings, kind: Kind, owner: str, members: Sequence[nodes.Declaration]) -> None:
    for node, name in zip(members, member_names(owner, members), strict=True):
        if isinstance(node, nodes.Rule | nodes.Modify | nodes.Action):
            kind.behaviours.append(_behaviour(findings, node, f"{owner}.{name}", kind, None))
        elif isinstance(node, nodes.Value | nodes.Define | nodes.Zone):
            _declare_member(findings, kind, node)
        elif not isinstance(node, nodes.Show):
            findings.error(node, "this cannot stand in a kind's block", "Move it out, to the left margin.")
        elif kind.show is not None:
            findings.error(node, f"'{owner}' has two 'show' lines", "", (kind.show.span, "the first"))
        else:
            kind.show = Show(f"{owner}.show", node)


def _entry_kind(findings: Findings, parent: Kind, entry: nodes.Entry) -> Kind:
    kind = findings.entry_kinds[id(entry)] = Kind(entry.name.text, entry, parent, is_entry=True)
    parent.children.append(kind)
    declare_members(findings, kind, kind.name, entry.members)
    return kind


def _declare_member(findings: Findings, kind: Kind | None, node: nodes.Value | nodes.Define | nodes.Zone) -> None:
    program, name = findings.program, node.name.text
    member: Member
    table: dict[str, Any] = kind.members if kind else program.values
    inherited = kind.parent.member(name) if kind and kind.parent else None
    if isinstance(node, nodes.Value):
        member = Field(name, node, changes=node.sort == "track", private=node.private, inferred=node.type is None)
        member.infer = partial(bodies.field_type, findings, member)
        if kind is None and node.sort == "has":
            findings.error(
                node, "'has' belongs in the block of a kind", "For the game itself, write 'define' or 'track'."
            )
    elif isinstance(node, nodes.Define):
        member = Define(name, node)
        member.parameters = _parameters(findings, member, node.parameters, Parameter)
        member.infer = partial(bodies.define_type, findings, member)
        if node.parameters:
            table = kind.functions if kind else program.functions
            inherited = kind.parent.function(name) if kind and kind.parent else None
    else:
        member = _zone(findings, kind, node)
    member.kind = kind
    if findings.claim(table, member, node.name) and inherited is not None:
        _override(findings, member, inherited)


def _zone(findings: Findings, owner: Kind | None, node: nodes.Zone) -> Zone:
    holds = findings.kind_named(node.kind) if node.kind else None
    if holds is findings.program.player:
        findings.error(node.kind or node, "a zone cannot hold players", "Keep them in a 'track … : list of Player'.")
    if node.sort == "deck" and owner not in (None, findings.program.player):
        findings.error(node.name, "only the game and its players can have a deck", "Write 'zone'.")
    visibility = node.visibility or ("hidden" if node.sort == "deck" else "open")
    zone = Zone(node.name.text, node, type=ZoneOf(holds) if holds else UNKNOWN, holds=holds, visibility=visibility)
    findings.program.zones.append(zone)
    return zone


def _override(findings: Findings, member: Member, inherited: Member) -> None:
    if type(member) is not type(inherited) or isinstance(member, Zone) or member.changes != inherited.changes:
        related = (inherited.span, "first declared")
        findings.error(member.span, f"'{inherited.kind}' already has '{member.name}'", "Rename one of them.", related)
        return
    member.overrides, member.private = inherited, inherited.private
    if isinstance(member, Define):
        member.root.overridden.append(member)
        member.root.calls[member] = 1


def _behaviour(findings: Findings, node: Any, name: str, kind: Kind | None, ability: Ability | None) -> Behaviour:
    program = findings.program
    if not isinstance(node, nodes.Action):
        timing = node.timing if isinstance(node, nodes.Rule) else "modify"
        rule = Rule(name, node, kind=kind, ability=ability, timing=timing)
        findings.claim(program.rules, _unique(program.rules, rule), node.name or node)
        return rule
    action = Action(name, node, kind=kind, ability=ability)
    bodies.split_action(findings, action)
    findings.claim(program.events, _unique(program.events, action), node.name or node)
    if kind is not None and node.name is not None:
        findings.owned_actions.setdefault(node.name.text, []).append(action)
    return action


def _unique(taken: dict[str, Any], behaviour: Behaviour) -> Behaviour:
    """Cards in different decks may share a name, and a made-up name must not clash with a written one."""
    name, count = behaviour.name, 1
    while (first := taken.get(behaviour.name)) and not (
        behaviour.node.name and getattr(first, "kind", None) is behaviour.kind
    ):
        count += 1
        behaviour.name = f"{name}_{count}"
    return behaviour


def _attach(findings: Findings, behaviour: Behaviour) -> None:
    """Ties an action to its phases, and a rule to its event or define."""
    node = behaviour.node
    if isinstance(behaviour, Action):
        behaviour.phases = tuple(dict.fromkeys(filter(None, map(findings.phase_named, node.during))))
        for phase in behaviour.phases:
            phase.actions.append(behaviour)
        return
    if isinstance(node, nodes.Modify):
        subject: Any = _modified(findings, behaviour)
        if subject is not None:
            subject.modifiers.append(behaviour)
    elif subject := findings.event_named(node.event, behaviour.ability or behaviour.kind):
        subject.rules.append(behaviour)
        if behaviour.timing == "forbid" and not isinstance(subject, Action):
            hint = f"To skip it, write 'before {subject.name}' and 'cancel'."
            findings.error(node.event, f"'{subject.name}' is a phase, and only an action can be forbidden", hint)
        if behaviour.timing == "instead of":
            subject.pauses = behaviour.pauses = True
            behaviour.afresh = any(isinstance(part, nodes.Do) and part.afresh for part in nodes.walk(node))
    behaviour.subject = subject
    if subject is not None:
        subject.calls[behaviour] = 1


def _modified(findings: Findings, rule: Rule) -> Define | None:
    program, node = findings.program, rule.node
    name = node.define.text
    kind = findings.kind_named(node.kind) if node.kind else None
    if node.kind and kind is None:
        return None
    tables: list[dict[str, Any]] = [program.functions, program.values] if kind is None else []
    owner = kind or rule.kind
    tables += [table for each in (owner.lineage() if owner else ()) for table in (each.functions, each.members)]
    found = next((table[name] for table in tables if name in table), None)
    if isinstance(found, Define):
        findings.program.meaning[node.define] = found
        modified: Define = found.root
        return modified
    if found is not None:
        hint = f"Add 'define some_name = {name}', use that in the rules, and modify it."
        findings.error(node.define, f"'{name}' is not a define, so it cannot be modified", hint)
    else:
        known = [name for table in tables for name, each in table.items() if isinstance(each, Define)]
        owners = (each for each in program.thing.family() if name in each.members or name in each.functions)
        hint = next((f"Did you mean '{each}.{name}'?" for each in owners), "")
        findings.unknown(node.define, f"there is no define '{name}'", () if hint else known, hint)
    return None
