"""One line of a rulebook's board, as a record."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from ...game.ids import Ids
from ...runtime.model import Panel, Player, Thing, Value, Zone
from ...runtime.piles import copies_at
from ...runtime.values import Roll
from ..declarations import keyword_meanings, kind_number
from ..records.boards import (
    BarPanel,
    CardsPanel,
    DicePanel,
    Gauge,
    GlossaryPanel,
    GridPanel,
    ItemView,
    ListPanel,
    MapPanel,
    Occupant,
    PanelView,
    PlaceView,
    TablePanel,
    TextPanel,
    ThingView,
)
from ..sight import Sight
from ..words import spoken
from .summaries import gauges, on_each_place

_MOST_ITEMS = 1000


def shown(title: str | None, value: Value) -> Panel:
    """The panel that a board's `show` line would make for this value."""
    return Panel("show", "", title, value, None)


def panel_view(sight: Sight, ids: Ids, panel: Panel) -> PanelView:
    value = panel.value
    if not isinstance(panel.title, str | None):
        return _headed_table(sight, ids, panel, panel.title)
    title = None if panel.title is None else sight.text(panel.title)
    if isinstance(value, Zone) and value.cells:
        return _grid(sight, ids, panel, title, value)
    if isinstance(value, Zone) and value.places and panel.style == "show":
        return _map(sight, ids, panel, title, value)
    zone = ids.of(value) if isinstance(value, Zone) else None
    contents = sight.state.contents[value.index] if isinstance(value, Zone) else value
    items = contents if isinstance(contents, tuple | list | range) else None
    if panel.style == "explain":
        texts = dict.fromkeys(map(sight.text, [value] if items is None else items[:_MOST_ITEMS]))
        meanings = (meaning for text in texts for meaning in keyword_meanings(sight.engine, text))
        return GlossaryPanel(title, tuple(dict.fromkeys(meanings)))
    if items is not None and any(isinstance(caption.text, tuple) for caption in panel.captions or ()):
        return TablePanel(title, _items(sight, ids, panel, items), zone)
    if title is None and not isinstance(value, str):
        title = (sight.text(value) if isinstance(value, Zone) else spoken(panel.written)) or None
    if panel.style == "bar" and isinstance(value, int):
        return BarPanel(title, Gauge(title or "", value, panel.most or 0))
    if isinstance(value, Roll):
        return DicePanel(title, tuple(map(str, value.faces)))
    if items is None:
        return TextPanel(title, sight.text(value))
    return _list(sight, ids, panel, title, items, zone)


def _headed_table(sight: Sight, ids: Ids, panel: Panel, headings: Sequence[str]) -> TablePanel:
    """Only a table has room for headings, so a grid or a map that is given some is listed as one too."""
    value, texts = panel.value, tuple(map(sight.text, headings))
    if isinstance(value, Zone):
        return TablePanel(None, _items(sight, ids, panel, sight.state.contents[value.index]), ids.of(value), texts)
    return TablePanel(None, _items(sight, ids, panel, value if isinstance(value, Sequence) else ()), None, texts)


def _list(
    sight: Sight, ids: Ids, panel: Panel, title: str | None, items: Sequence[Value], zone: str | None
) -> PanelView:
    first, truncated = items[:_MOST_ITEMS], bool(items[_MOST_ITEMS : _MOST_ITEMS + 1])
    if (items or isinstance(panel.value, Zone)) and all(
        isinstance(item, Thing) and not isinstance(item, Player) for item in first
    ):
        things = [item for item in items if isinstance(item, Thing)]
        seen = [thing for thing in things if sight.sees(thing)]
        cards = _items(sight, ids, panel, seen)
        return CardsPanel(title, cards, len(things) - len(seen), bool(panel.captions), zone, truncated)
    if items and all(isinstance(item, Roll) for item in first) and not panel.captions:
        return DicePanel(title, tuple(map(str, first)), truncated)
    return ListPanel(title, _items(sight, ids, panel, first), zone, truncated)


def _grid(sight: Sight, ids: Ids, panel: Panel, title: str | None, zone: Zone) -> GridPanel:
    occupants, captions = [], _captions(panel)
    for cell in zone.cells:
        if thing := sight.state.occupants[cell.index]:
            item = _item(sight, ids, captions, thing) if sight.sees(thing) else ItemView(("?",))
            occupants.append(Occupant(ids.of(cell), cell.row, cell.column, item))
    letters = {cell.column: str(cell).rstrip("0123456789") for cell in zone.cells}
    rows = [[cell.column for cell in row] for _, row in groupby(zone.cells, lambda cell: cell.row)]
    columns, spans = tuple(letters[column] for column in sorted(letters)), tuple((row[0], row[-1]) for row in rows)
    return GridPanel(title, ids.of(zone), len(rows), columns, tuple(occupants), zone.plan.shape or "square", spans)


def _map(sight: Sight, ids: Ids, panel: Panel, title: str | None, zone: Zone) -> MapPanel:
    captions = _captions(panel)
    contents = on_each_place(sight, zone) if panel.captions is None else {}
    places = (
        PlaceView(_item(sight, ids, captions, place), tuple(contents.get(place, ())), links)
        for place, links in zip(zone.places, zone.links, strict=True)
    )
    return MapPanel(title, ids.of(zone), tuple(places))


def _captions(panel: Panel) -> dict[Value, Value]:
    return dict(panel.captions or ())


def _items(sight: Sight, ids: Ids, panel: Panel, values: Sequence[Value]) -> tuple[ItemView, ...]:
    captions = _captions(panel)
    return tuple(_item(sight, ids, captions, value) for value in values[:_MOST_ITEMS])


def _item(sight: Sight, ids: Ids, captions: Mapping[Value, Value], value: Value) -> ItemView:
    if captions and value in captions:
        caption = captions[value]
        texts = tuple(map(sight.text, caption if isinstance(caption, tuple) else [caption])) or ("",)
    else:
        texts = (sight.text(value),)
    if not isinstance(value, Thing) or not sight.sees(value):
        return ItemView(texts)
    zone = sight.state.where[value.index]
    pile = copies_at(sight.state, value) if zone and zone.piles else None
    kind, levels = value.kind.name, tuple(gauges(sight.fields(value)).values())
    return ItemView(texts, ThingView(ids.of(value), value.name, kind, kind_number(sight.engine, kind), levels), pile)
