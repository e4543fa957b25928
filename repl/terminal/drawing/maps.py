"""A map, as a list of its places with what is on each and where it leads."""

from rich.text import Text

from ....interpreter.session.records.boards import ItemView, MapPanel, PlaceView, TablePanel
from .layout import beside, clipped, flow, styled
from .panels import rows, title_of
from .tables import fits, table

_GAP = 3


def place_list(panel: MapPanel, width: int, roomy: bool, whole: bool, packed: bool) -> list[Text]:
    """As room runs short, the places go side by side, then lose their links, and at last run on from one another."""
    title = [clipped(title_of(panel), width)] if panel.title else []
    cells = rows(TablePanel(None, tuple(map(_item, panel.places))))
    if packed:
        return flow([*title, *(Text(" ").join(filter(None, row)) for row in cells)], width, " · ")
    if whole:
        widest = max(map(len, cells))
        links = (_links(panel, place) for place in panel.places)
        cells = [[*row, *[Text()] * (widest - len(row)), linked] for row, linked in zip(cells, links, strict=True)]
    return title + (table(cells, width, whole) if roomy else _side_by_side(cells, width, whole))


def _item(place: PlaceView) -> ItemView:
    return ItemView((*place.item.texts, ", ".join(place.contents)), place.item.thing)


def _links(panel: MapPanel, place: PlaceView) -> Text:
    things = (panel.places[other].item.thing for other in place.links)
    return styled(f"→ {', '.join(thing.name for thing in things if thing)}" if place.links else "", "dim")


def _side_by_side(cells: list[list[Text]], width: int, whole: bool) -> list[Text]:
    """The rows in as many columns as fit."""
    for count in range(min(len(cells), width // (2 * _GAP)), 1, -1):
        height = -(-len(cells) // count)
        parts = [cells[start : start + height] for start in range(0, len(cells), height)]
        lines: list[Text] = []
        for part in parts:
            at = max(line.cell_len for line in lines) + _GAP if lines else 0
            if not fits(part, width - at):
                break
            lines = beside(lines, table(part, width - at, whole), at) if lines else table(part, width, whole)
        else:
            return lines
    return table(cells, width, whole)
