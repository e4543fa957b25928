"""One thing or zone, looked at closely."""

from collections.abc import Set
from itertools import chain

from rich.text import Text

from ....interpreter.runtime.live import abilities
from ....interpreter.runtime.model import Panel, Thing, Zone
from ....interpreter.session.sight import Sight
from ....interpreter.session.words import spoken
from .arrangement import arranged
from .board import drawn, groups
from .default_board import notable, shown
from .glossary import Meaning, keyword_meanings
from .layout import styled
from .panels import bars
from .screen import Screen

_WIDEST_SHEET = 120


def zone_details(screen: Screen, sight: Sight, zone: Zone) -> list[Text]:
    count = len(sight.state.contents[zone.index])
    lines = [styled(sight.text(zone), "bold") + styled(f" ({zone.plan.visibility}, {count} in it)", "dim")]
    lines += [styled(f"  {zone.plan.description}", "italic")] if zone.plan.description else []
    contents = arranged(sight, [shown(None if zone.cells else "", zone)], screen.width)
    return [part for line in lines for part in screen.wrap(line)] + contents


def thing_details(screen: Screen, sight: Sight, thing: Thing, printed: bool = False) -> list[Text]:
    """By its kind's boards if it has any, and otherwise field by field."""
    state, width = sight.state, min(screen.width, _WIDEST_SHEET) - 2
    zone, cell = state.where[thing.index], state.cell_of[thing.index]
    place = "as printed" if printed else f"in {sight.text(zone)}{f' at {cell}' if cell else ''}" if zone else ""
    about = ", ".join(filter(None, [spoken(thing.kind.name), place]))
    title = screen.wrap(styled(thing.name if printed else sight.text(thing), "bold") + styled(f" ({about})", "dim"))
    if sheets := sight.state.compiled.sheets_of(thing):
        sheet = [Text("  ") + line for line in drawn(sight, groups(sight, sheets, thing), width)]
        newer = _added_by_variants(sight, {each.span.source.name for each in sheets})
        return title + sheet + _fields(screen, sight, thing, newer)
    described = screen.wrap(styled(f"  {thing.description}", "italic")) if thing.description else []
    return title + described + _fields(screen, sight, thing)


def _added_by_variants(sight: Sight, sheet_files: Set[str]) -> Set[str]:
    """The names of the fields and zones that the author of the sheets cannot have known."""
    known = sight.engine.rulebook.base_files
    if not known:
        return set()
    members = chain.from_iterable(kind.members.values() for kind in sight.engine.program.thing.family())
    return {member.name for member in members if member.root.span.source.name not in known | sheet_files}


def _fields(screen: Screen, sight: Sight, thing: Thing, only: Set[str] | None = None) -> list[Text]:
    fields = {name: value for name, value in sight.fields(thing).items() if only is None or name in only}
    barred = bars(fields)
    notes = notable(sight, {name: fields[name] for name in fields if name.removeprefix("max_") not in barred})
    lines = [styled("  " + " · ".join(notes))] if notes else []
    lines += (Text("  ") + meaning.line() for meaning in (_powers(sight, thing) if only is None else ()))
    panels = [Panel("bar", "", spoken(name), now, most) for name, (now, most) in barred.items()]
    zones = (own for own in thing.zones if sight.state.contents[own.index] and not own.plan.bookkeeping)
    panels += (shown(spoken(own.plan.name), own) for own in zones if only is None or own.plan.name in only)
    held = [Text("  ") + line for line in arranged(sight, panels, screen.width - 2)]
    return [part for line in lines for part in screen.wrap(line)] + held


def _powers(sight: Sight, thing: Thing) -> list[Meaning]:
    texts = map(sight.text, abilities(sight.state, thing))
    found = [each for text in texts for each in keyword_meanings(sight.engine.program, text) or [Meaning(text, "")]]
    own = (routine for routine in thing.kind.routines if routine.description)
    return found + [Meaning(spoken(routine.name.rpartition(".")[2]), routine.description) for routine in own]
