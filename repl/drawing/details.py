"""One thing or zone, looked at closely."""

from rich.text import Text

from ...interpreter.runtime.book import Panel
from ...interpreter.runtime.live import abilities
from ...interpreter.runtime.routines import Ability, Action, Rule
from ...interpreter.runtime.things import CELL, GRANTS, Thing, Zone
from .board import arranged
from .default_board import notable, shown
from .layout import spoken, styled
from .panels import bars
from .screen import Screen
from .sight import Sight


def zone_details(screen: Screen, sight: Sight, zone: Zone) -> list[Text]:
    count = len(sight.state.contents[zone.index])
    lines = [styled(sight.text(zone), "bold") + styled(f" ({zone.plan.visibility}, {count} in it)", "dim")]
    lines += [styled(f"  {zone.plan.description}", "italic")] if zone.plan.description else []
    contents = arranged(sight, [shown(None if zone.cells else "", zone)], screen.width)
    return [part for line in lines for part in screen.wrap(line)] + contents


def thing_details(screen: Screen, sight: Sight, thing: Thing) -> list[Text]:
    values = sight.state.values
    zone, cell = values[thing.at], values[thing.at + CELL]
    place = f", in {sight.text(zone)}{f' at {cell}' if cell else ''}" if zone else ""
    lines = [styled(sight.text(thing), "bold") + styled(f" ({spoken(thing.kind.name)}{place})", "dim")]
    lines += [styled(f"  {thing.description}", "italic")] if thing.description else []
    fields = sight.fields(thing)
    barred = bars(fields)
    if notes := notable(sight, {name: fields[name] for name in fields if name.removeprefix("max_") not in barred}):
        lines.append(styled("  " + " · ".join(notes)))
    grants = zip(abilities(sight.state, thing), values[thing.at + GRANTS], strict=True)
    lines += (_power(sight.text(name), grant.ability) for name, grant in grants)
    lines += (_power(spoken(own.name.rpartition(".")[2]), own) for own in thing.kind.routines if own.description)
    panels = [Panel("bar", "", spoken(name), now, most) for name, (now, most) in barred.items()]
    panels += (shown(spoken(own.plan.name), own) for own in thing.zones if sight.state.contents[own.index])
    held = [Text("  ") + line for line in arranged(sight, panels, screen.width - 2)]
    return [part for line in lines for part in screen.wrap(line)] + held


def _power(name: str, routine: Ability | Rule | Action) -> Text:
    return styled(f"  {name}", "cyan") + styled(f": {routine.description}" if routine.description else "")
