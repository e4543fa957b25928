"""Ties each action to its phases, and each rule to its event or define."""

from collections.abc import Mapping

from ...grammar import nodes
from .. import ir
from .context import Context
from .resolving import resolve_event, resolve_kind, resolve_phase


def all_behaviours(program: ir.Program) -> list[ir.Behaviour]:
    owners: list[ir.Kind | ir.Ability] = [*program.thing.family(), *program.abilities.values()]
    return program.behaviours + [behaviour for owner in owners for behaviour in owner.behaviours]


def attach(context: Context, behaviour: ir.Behaviour) -> None:
    if isinstance(behaviour, ir.Action):
        phases = (resolve_phase(context, name) for name in behaviour.node.during)
        behaviour.phases = tuple(dict.fromkeys(filter(None, phases)))
        for phase in behaviour.phases:
            phase.actions.append(behaviour)
        return
    node = behaviour.node
    if isinstance(node, nodes.Modify):
        behaviour.subject = _attach_modifier(context, behaviour, node)
    else:
        behaviour.subject = _attach_rule(context, behaviour, node)
    if behaviour.subject is not None:
        behaviour.subject.calls[behaviour] = 1


def _attach_rule(context: Context, rule: ir.Rule, node: nodes.Rule) -> ir.Event | None:
    event = resolve_event(context, node.event, rule.ability or rule.kind)
    if event is None:
        return None
    event.rules.append(rule)
    if node.timing == "forbid" and not isinstance(event, ir.Action):
        hint = f"To skip it, write 'before {event.name}' and 'cancel'."
        context.error(node.event, f"'{event.name}' is a phase, and only an action can be forbidden", hint)
    if node.timing == "instead of":
        event.pauses = rule.pauses = True
        if any(isinstance(part, nodes.Do) and part.afresh for part in nodes.walk(node)):
            rule.hook = "afresh"
    return event


def _attach_modifier(context: Context, rule: ir.Rule, node: nodes.Modify) -> ir.Define | None:
    program, name = context.program, node.define.text
    kind = resolve_kind(context, node.kind) if node.kind else None
    if node.kind and kind is None:
        return None
    tables: list[Mapping[str, ir.Value]] = [program.functions, program.values] if kind is None else []
    owner = kind or rule.kind
    for each in owner.lineage() if owner else ():
        tables += [each.functions, each.members]
    found = next((table[name] for table in tables if name in table), None)
    if isinstance(found, ir.Define):
        context.mention(node.define, found)
        found.root.modifiers.append(rule)
        return found.root
    if found is not None:
        hint = f"Add 'define some_name = {name}', use that in the rules, and modify it."
        context.error(node.define, f"'{name}' is not a define, so it cannot be modified", hint)
    else:
        known = [name for table in tables for name, each in table.items() if isinstance(each, ir.Define)]
        owners = (each for each in program.thing.family() if name in each.members or name in each.functions)
        hint = next((f"Did you mean '{each}.{name}'?" for each in owners), "")
        context.unknown(node.define, f"there is no define '{name}'", () if hint else known, hint)
    return None
