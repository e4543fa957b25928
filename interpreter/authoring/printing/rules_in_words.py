"""The rules of play as a playtester reads them, from the designer's descriptions.

A phase, action or rule with no description is given as it is written, so that no rule of play is left out. What play
cannot reach, such as a helper for scenarios, is left out.
"""

from collections.abc import Iterable, Iterator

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


def reached_in_play(program: ir.Program) -> set[ir.Unit]:
    return {unit for group in components([program.events["main"], *program.rules.values()]) for unit in group}


def rules_of_play(program: ir.Program) -> list[Section]:
    reached = reached_in_play(program)
    kinds = [kind for kind in program.thing.family() if kind.parent]
    return [
        *section("How to play", _play(program, reached)),
        *section("Cards, pieces and players", (i for kind in kinds if not kind.is_entry for i in _kind(kind, reached))),
        *section("Cards with rules of their own", _own_rules(program)),
        *section("Abilities", (item for ability in program.abilities.values() for item in _ability(ability))),
        *section("Terms", _terms(program, reached)),
    ]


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
            name = "The game" if phase.name == "main" else heading(phase.name)
            yield Item(name, phase.description, source=_source(phase), is_heading=True)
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
