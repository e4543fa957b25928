"""The details that looking up a thing, a zone or a cell gives."""

from ...game.ids import Ids
from ...runtime.boards import sheets_of
from ...runtime.live import abilities
from ...runtime.model import Cell, Player, Thing, Zone
from ...runtime.piles import copies_at
from ..declarations import keyword_meanings, members_added_by_variants
from ..records.boards import BarPanel, Meaning, PanelView, ThingDetails, ZoneDetails
from ..sight import Sight
from ..words import spoken
from .boards import run_boards
from .faces import face_of
from .panels import panel_view, shown
from .summaries import gauges, notable


def zone_details(sight: Sight, ids: Ids, zone: Zone) -> ZoneDetails:
    plan, count = zone.plan, sum(copies_at(sight.state, thing) for thing in sight.state.contents[zone.index])
    contents = panel_view(sight, ids, shown(None if zone.cells else "", zone))
    return ZoneDetails(ids.of(zone), sight.text(zone), plan.visibility, count, plan.description, contents)


def cell_details(sight: Sight, ids: Ids, cell: Cell) -> ThingDetails | Meaning:
    thing = sight.state.occupants[cell.index]
    if isinstance(thing, Thing) and sight.sees(thing):
        return thing_details(sight, ids, thing)
    holds = "something that you cannot see" if thing else "nothing"
    return Meaning(str(cell), f"a cell of {sight.text(cell.zone)}, with {holds} on it")


def thing_details(sight: Sight, ids: Ids, thing: Thing, printed: bool = False) -> ThingDetails:
    """Describes a thing with the boards of its kind, or field by field if it has none."""
    state = sight.state
    zone, cell = state.where[thing.index], state.cell_of[thing.index]
    place = "as printed" if printed else f"in {sight.text(zone)}{f' at {cell}' if cell else ''}" if zone else ""
    sheets = sheets_of(state, thing)
    fields, zones = sight.fields(thing), [own for own in thing.zones if not own.plan.bookkeeping]
    if sheets:
        # The kind's boards cannot know about fields and zones that variants add, so those are listed as well.
        added = members_added_by_variants(sight.engine, {each.span.source.name for each in sheets})
        fields = {name: value for name, value in fields.items() if name in added}
        zones = [own for own in zones if own.plan.name in added]
    levels = gauges(fields)
    values = notable(sight, {name: fields[name] for name in fields if name.removeprefix("max_") not in levels})
    if zone and zone.places and not printed and (linked := zone.neighbours[zone.places.index(thing)]):
        values.append(f"linked to {', '.join(other.name for other in linked)}")
    panels: list[PanelView] = [BarPanel(gauge.name, gauge) for gauge in levels.values()]
    panels += (panel_view(sight, ids, shown(spoken(own.plan.name), own)) for own in zones if state.contents[own.index])
    return ThingDetails(
        id=ids.of(thing),
        title=thing.name if printed else sight.text(thing),
        kind=spoken(thing.kind.name),
        place=place,
        description="" if sheets else thing.description,
        sheets=run_boards(sight, ids, sheets, thing),
        values=tuple(values),
        abilities=() if sheets else _abilities(sight, thing),
        panels=tuple(panels),
        face=None if isinstance(thing, Player) else face_of(sight, thing),
    )


def _abilities(sight: Sight, thing: Thing) -> tuple[Meaning, ...]:
    """The thing's abilities, then those of its own rules and actions that have a description."""
    texts = map(sight.text, abilities(sight.state, thing))
    keywords = (each for text in texts for each in keyword_meanings(sight.engine, text) or [Meaning(text, "")])
    own = (routine for routine in thing.kind.routines if routine.description)
    return (*keywords, *(Meaning(spoken(routine.name.rpartition(".")[2]), routine.description) for routine in own))
