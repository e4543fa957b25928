"""What to draw for a rulebook that does not say: its values, its zones and its players."""

from collections.abc import Iterator
from contextlib import suppress

from ....grammar.diagnostics import RulebookError
from ...game.errors import SecretError
from ...runtime.errors import RuleError
from ...runtime.fields import game_zone
from ...runtime.model import Caption, Panel, Player, Thing, Zone
from ..sight import Sight
from ..words import spoken
from .panels import shown
from .summaries import MOST_DETAILED, tracks_and_abilities


def default_panels(sight: Sight) -> Iterator[Panel]:
    state = sight.state
    for name, value in (sight.tracks() | sight.phase_values()).items():
        if not isinstance(value, Thing) and value is not False and value not in (None, "", ()):
            yield Panel("status", name, None, f"{spoken(name)} {sight.text(value)}", None)
    zones: list[Zone] = [game_zone(state, plan) for plan in state.compiled.zones if not plan.bookkeeping]
    drawn: set[Zone] = set()
    for zone in zones:
        things = state.contents[zone.index]
        if not (zone.places or zone.piles) and zone.plan.cards and len(things) > MOST_DETAILED:
            continue
        if zone.cells or any(map(sight.sees, things)):
            drawn.add(zone)
            yield shown(spoken(zone.plan.name).capitalize() if not zone.cells else None, zone)
        if zone.cells or (zone.in_play and not zone.places):
            standing = {thing: _standing(sight, thing) for thing in filter(sight.sees, things[:MOST_DETAILED])}
            if captions := {thing: text for thing, text in standing.items() if text}:
                yield Panel("show", "", "", list(captions), None, [Caption(*each) for each in captions.items()])
    piles = [zone for zone in zones if zone not in drawn]
    counts = [f"{count} in {spoken(zone.plan.name)}" for zone in piles if (count := len(state.contents[zone.index]))]
    if counts:
        yield shown("Piles", counts)
    for player in state.players:
        yield from _player(sight, player)


def _standing(sight: Sight, thing: Thing) -> str:
    """A thing's tracks, abilities and holdings on one line, or "" if it has none."""
    notes = tracks_and_abilities(sight, thing)
    notes += (sight.text(held) for zone in thing.zones for held in sight.state.contents[zone.index][:MOST_DETAILED])
    return f"{thing.name}: {', '.join(notes)}" if notes else ""


def _player(sight: Sight, player: Player) -> Iterator[Panel]:
    fields = sight.fields(player, tracked_only=True)
    if "score" not in fields and sight.state.compiled.score:
        with suppress(RuleError, RulebookError, SecretError):
            fields["score"] = sight.evaluate(f"item(players, {player.seat}).score")
    if fields:
        yield shown(player.name, [f"{spoken(name)} {sight.text(value)}" for name, value in fields.items()])
    for zone in player.zones:
        if (zone.cells or sight.state.contents[zone.index]) and not zone.plan.bookkeeping:
            yield shown(sight.text(zone), zone)
