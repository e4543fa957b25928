"""The lists that come before the rules of play: what is in the box, its settings, and what a variant changes in it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ... import ir
from ...checker.unit_code import code_of
from ...game.game import Rules
from ...playtest.plurals import counted
from ...runtime.model import Setting, Zone
from ...runtime.values import Die
from ...session.words import spoken
from .card_list import ListedCard
from .changes import CardChange
from .rules_in_words import Item, heading, reached_in_play


def components(rules: Rules, players: int, cards: Sequence[ListedCard]) -> Iterator[Item]:
    state, copies = rules.initial_state(players), Counter[str]()
    for each in cards:
        copies[each.card.deck] += each.copies
    zones = {zone.plan: zone for zone in state.zones() if zone.holder is None or zone.holder in state.players}
    for plan, zone in zones.items():
        notes = [counted(copies[plan.name], "card")] if plan.cards and copies[plan.name] else []
        notes += [_size(zone)] if zone.cells else []
        if notes or (plan.description and zone.holder is None and not plan.bookkeeping):
            shared_out = ["shared out among the players" if plan.cards else "one for each player"] * bool(zone.holder)
            yield Item(heading(plan.name), f"{plan.description} {_links(zone)}".strip(), ", ".join(notes + shared_out))
    program = rules.engine.program
    code = [part for unit in reached_in_play(program) for part in code_of(program, unit)]
    yield from _dice(program, code, cards)
    made = {part.kind for part in code if isinstance(part, ir.Create)}
    for kind in filter(made.__contains__, program.thing.family()):
        yield Item(heading(kind.name), "These are made during play and are not printed, so bring some counters.")


def _dice(program: ir.Program, code: Iterable[ir.Node], cards: Iterable[ListedCard]) -> Iterator[Item]:
    """The named dice that play or a card uses, which leaves out those of scenarios."""
    values: list[object] = [part.value for part in code if isinstance(part, ir.Literal)]
    values += (value for each in cards for value in each.sight.fields(each.card.thing).values())
    used = {value.name for value in values if isinstance(value, Die)}
    for die in (die for die in program.dice.values() if die.name in used):
        faces = f"Its faces are: {', '.join(map(str, die.faces))}."
        yield Item(heading(die.name), f"{program.values[die.name].description} {faces}".strip(), "a die")


def _size(zone: Zone) -> str:
    rows = max(cell.row for cell in zone.cells)
    if zone.plan.shape == "hexagon":
        return f"a hexagon of {counted(len(zone.cells), 'hex', 'hexes')}"
    return f"a grid of {rows} by {zone.columns} {'hexes' if zone.has_hexes else 'squares'}"


def _links(zone: Zone) -> str:
    pairs = zip(zone.places, zone.neighbours, strict=True)
    return " ".join(f"{place.name} is linked to {', '.join(e.name for e in near)}." for place, near in pairs if near)


def by_players(cards: Iterable[ListedCard]) -> Iterator[Item]:
    """The cards whose copies depend on the number of players, apart from each player's own."""
    for each in cards:
        if len(set(each.by_players.values())) > 1 and not each.card.owner:
            runs = (list(run) for _, run in groupby(each.by_players.items(), key=lambda pair: pair[1]))
            parts = (f"{run[0][1] or 'none'} for {players_in_words(run[0][0], run[-1][0])}" for run in runs)
            yield Item(each.full_label, "; ".join(parts).capitalize() + ".")


def players_in_words(fewest: int, most: int) -> str:
    return counted(most, "player") if fewest == most else f"{fewest} to {most} players"


def settings(rules: Rules) -> Iterator[Item]:
    for name, value in rules.options.items():
        option = rules.compiled.options.get(name)
        if option is None:  # a card's number
            yield Item(name, note=_setting(value))
        else:
            yield Item(
                heading(name), option.description, spoken(str(value)) if option.sort == "enum" else _setting(value)
            )


def _setting(value: Setting) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | str):
        return str(value)
    return ", ".join(value or ()) or "none"


def change_item(change: CardChange) -> Item:
    before, after = (counted(number, "copy", "copies") for number in (change.before, change.after))
    text = {
        "added": f"New. Add {after}.",
        "changed": f"Changed: {'; '.join(change.reasons)}. Take out {before} and add {after}.",
        "more": f"Add {change.after - change.before:,} more, to make {after}.",
        "fewer": f"Take out {change.before - change.after:,}, to leave {after}.",
        "removed": f"Removed. Take out {before}.",
    }
    return Item(change.card.full_label, text[change.change], heading(change.card.card.deck).lower())
