"""Works out what a position's key has to say about the things that are set out."""

from collections.abc import Hashable

from ... import ir
from ...checker.unit_code import code_behind, code_of
from ...game.rules import Rules
from ...runtime.bulk.solving.keys import Makeup
from ...runtime.model import FixedValue, State, Thing, Zone
from ...runtime.references import things_among


def play_code(program: ir.Program) -> list[ir.Node]:
    """Every node of the phases, actions and rules."""
    return [node for unit in [*program.events.values(), *program.rules.values()] for node in code_of(program, unit)]


def makeup_of(rules: Rules, start: State) -> Makeup:
    compiled, zones, program, demands = start.compiled, start.zones(), rules.engine.program, rules.engine.demands
    tops = [pile.first for zone in zones for pile in zone.piles]
    things = [*dict.fromkeys([*start.players, *(each for zone in zones for each in start.contents[zone.index]), *tops])]
    named = things_among([[start.values[option.slot] for option in compiled.options.values()], *map(_printed, things)])
    named.update(place for zone in zones for place in zone.places)
    pinned = [thing for thing in things[len(start.players) :] if thing in named or thing.zones]

    sorts, numbers = [0] * len(start.where), dict[Hashable, int]()
    singled_out = {*start.players, *pinned}
    # The top of a pile has to look like the copies that are made after it, which are described in full.
    for thing in (each for each in things if each in singled_out or each not in tops):
        likeness = thing if thing in singled_out else (thing.card, thing.look)
        sorts[thing.index] = numbers.setdefault(likeness, len(numbers) + 1)

    fixed = {each.slot for each in compiled.options.values()} | {plan.slot for plan in compiled.zones}
    for name, event in compiled.events.items():
        if not _reads_its_last_run(program, program.events[name]):
            fixed.update(range(event.first, event.end))
    return Makeup(
        [slot for slot in range(compiled.slot_count) if slot not in fixed],
        [zone for plan in compiled.zones if isinstance(zone := start.values[plan.slot], Zone)],
        sorts,
        pinned,
        any(isinstance(node, ir.Reset) for node in play_code(program)),
        bool(demands and (demands.searches or any(demands.probed.values()))),
    )


def _reads_its_last_run(program: ir.Program, event: ir.Event) -> bool:
    """Whether a track starts from a later one, which still holds what the run before left there."""
    return any(
        isinstance(part, ir.ReadEventValue) and part.value in event.values[track.place :]
        for track in event.tracks
        for part in code_behind(program, program.defaults.get(track))
    )


def _printed(thing: Thing) -> list[object]:
    given = [first.value for first in thing.given.values() if isinstance(first, FixedValue)]
    return [thing.printed, given, thing.grants, thing.first_tracks]
