"""The rules of play as a playtester reads them, from the designer's descriptions.

A phase, action or rule with no description is given as it is written, so that no rule of play is left out. What play
cannot reach, such as a helper for scenarios, is left out.
"""

import re
from collections.abc import Container, Iterable, Iterator

from attrs import frozen

from ....grammar.printer import print_declaration
from ... import ir
from ...checker.analysis import components
from ...session.words import spoken


@frozen
class Item:
    name: str
    text: str = ""
    note: str = ""
    """A few words after its name, such as when a rule applies."""
    source: str = ""
    is_heading: bool = False
    """Whether the items after it belong to it."""


@frozen
class Section:
    title: str
    items: tuple[Item, ...]


def section(title: str, items: Iterable[Item]) -> list[Section]:
    """The section, unless it would be empty."""
    found = tuple(items)
    return [Section(title, found)] if found else []


def heading(name: str) -> str:
    words = spoken(name.rpartition(".")[2])
    return words[:1].upper() + words[1:]


def _unit_heading(unit: ir.Symbol) -> str:
    return "The game" if unit.name == "main" else heading(unit.name)


def reached_in_play(program: ir.Program) -> set[ir.Unit]:
    return {unit for group in components([program.events["main"], *program.rules.values()]) for unit in group}


def rules_of_play(program: ir.Program) -> list[Section]:
    reached = reached_in_play(program)
    kinds = [kind for kind in program.thing.family() if kind.parent]
    described = [
        *section("How to play", _play(program, reached)),
        *section("Cards, pieces and players", (i for kind in kinds if not kind.is_entry for i in _kind(kind, reached))),
        *section("Cards with rules of their own", _own_rules(program)),
        *section("Abilities", (item for ability in program.abilities.values() for item in _ability(ability))),
        *section("Terms", _terms(program, reached)),
    ]
    code = [item.source for part in described for item in part.items]
    return [*described, *section("Other values", _other_values(program, reached, code))]


def _values(program: ir.Program, reached: set[ir.Unit]) -> Iterator[tuple[str, ir.Define | ir.Field]]:
    """The defines that play reaches and the tracks that players need, each with its kind's name if it has one."""
    tables = [("", [*program.values.values(), *program.functions.values()])]
    kinds = (kind for kind in program.thing.family() if kind.parent and not kind.is_entry)
    tables += ((kind.name, [*kind.members.values(), *kind.functions.values()]) for kind in kinds)
    for kind, values in tables:
        for value in values:
            is_track = isinstance(value, ir.Field) and value.changes and _is_for_play(value)
            if isinstance(value, ir.Define | ir.Field) and (
                is_track or (isinstance(value, ir.Define) and value in reached)
            ):
                yield kind, value


def _as_written(kind: str, unit: ir.Phase | ir.Behaviour | ir.Define | ir.Field) -> Item:
    return Item(_unit_heading(unit), note=spoken(kind), source=print_declaration(unit.node).rstrip("\n"))


def _other_values(program: ir.Program, reached: set[ir.Unit], code: list[str]) -> list[Item]:
    """The values with no description that printed code names, and the tracks that start at a number other than 0."""
    left = {_as_written(kind, value): value for kind, value in _values(program, reached) if not value.description}
    found = [
        item for item, value in left.items() if isinstance(value, ir.Field) and re.search(r"= -?[1-9]", item.source)
    ]
    sources = list(code)
    for source in sources:
        words = set(re.findall(r"\w+", source))
        for item in [item for item, value in left.items() if value.name.rpartition(".")[2] in words]:
            if isinstance(left.pop(item), ir.Define) and item.source not in code:
                found.append(item)
                sources.append(item.source)
    return found


def unsaid_changes(base: ir.Program, program: ir.Program, said: Container[str]) -> list[Item]:
    """The code that a variant changes, apart from that of the items that are `said` to have changed already."""

    def code(each: ir.Program) -> list[Item]:
        reached = reached_in_play(each)
        phases = (event for event in each.events.values() if isinstance(event, ir.Phase) and event in reached)
        units = [*(("", unit) for unit in (*phases, *each.behaviours)), *_values(each, reached)]
        return [_as_written(kind, unit) for kind, unit in units]

    known = set(code(base))
    return [item for item in code(program) if item not in known and item.name not in said]


def _play(program: ir.Program, reached: set[ir.Unit]) -> Iterator[Item]:
    """Each phase with its actions, and each rule after the phase or action that it bears on."""
    following: dict[ir.Unit | None, list[ir.Behaviour]] = {}
    for each in program.behaviours:
        leader = each.subject if isinstance(each, ir.Rule) else next(iter(each.phases), None)
        following.setdefault(leader, []).append(each)

    def after(leader: ir.Unit | None) -> Iterator[Item]:
        for behaviour in following.pop(leader, []):
            yield _behaviour(behaviour)
            yield from after(behaviour)

    phases = [event for event in program.events.values() if isinstance(event, ir.Phase)]
    for phase in sorted(phases, key=lambda each: each.name != "main"):
        if phase in reached:
            yield Item(_unit_heading(phase), phase.description, source=_source(phase), is_heading=True)
            yield from after(phase)
        else:
            following.pop(phase, None)
    if following:
        yield Item("Other rules", is_heading=True)
        for subject in list(following):
            yield from after(subject)


def _behaviour(each: ir.Behaviour) -> Item:
    if isinstance(each, ir.Action):
        return Item(heading(each.name), each.description, "action", _source(each))
    verb = {"forbid": "forbids", "modify": "changes"}.get(each.timing, each.timing)
    when = f"{verb} {heading(each.subject.name).lower() if each.subject else ''}"
    if each.node.name is None:
        return Item(heading(when), each.description, source=_source(each))
    return Item(heading(each.name), each.description, when, _source(each))


def _source(unit: ir.Phase | ir.Behaviour | ir.Define) -> str:
    return "" if unit.description else print_declaration(unit.node).rstrip("\n")


def _kind(kind: ir.Kind, reached: set[ir.Unit]) -> Iterator[Item]:
    items = []
    for member in [*kind.members.values(), *kind.functions.values()]:
        if isinstance(member, ir.Define) and member.name == "score":
            items.append(Item("Score", member.description, source=_source(member)))
        elif member.description and (member in reached or not isinstance(member, ir.Define)) and _is_for_play(member):
            items.append(Item(heading(member.name), member.description))
    items += map(_behaviour, kind.behaviours)
    if kind.description or items:
        yield Item(heading(kind.name), kind.description, is_heading=True)
        yield from items


def _is_for_play(value: ir.Value) -> bool:
    return not (isinstance(value, ir.Field | ir.Zone) and value.node.bookkeeping)


def _own_rules(program: ir.Program) -> Iterator[Item]:
    """Only the cards with no description, since the others say on their faces what they do."""
    cards = (card for zone in program.zones for card in zone.cards if not card.description and card.kind.is_entry)
    for card in {card.kind: card for card in cards}.values():
        if behaviours := [each for kind in card.kind.lineage() if kind.is_entry for each in kind.behaviours]:
            yield Item(card.name, is_heading=True)
            yield from map(_behaviour, behaviours)


def _ability(ability: ir.Ability) -> Iterator[Item]:
    note = ", ".join(spoken(parameter.name) for parameter in ability.parameters)
    source = "" if ability.description else print_declaration(ability.node).rstrip("\n")
    yield Item(heading(ability.name), ability.description, note, source)


def _terms(program: ir.Program, reached: set[ir.Unit]) -> list[Item]:
    values = [*program.values.values(), *program.functions.values()]
    told = [each for each in values if isinstance(each, ir.Define | ir.Field) and each in reached and each.description]
    items = [Item(heading(each.name), each.description) for each in told if _is_for_play(each)]
    enums = (each for each in program.types.values() if isinstance(each, ir.Enum) and each.description)
    items += (Item(heading(each.name), each.description, ", ".join(map(spoken, each.words))) for each in enums)
    items += (Item(spoken(each.name[:1].upper() + each.name[1:]), each.description) for each in program.terms.values())
    return sorted(items, key=lambda item: item.name.casefold())
