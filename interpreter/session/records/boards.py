"""The table as one reader may see it: boards, their panels, and the items on those.

Every thing, zone and cell has an id, by which a choice points to it. A thing keeps its id for as long as it stays in
the reader's sight. The id is `None` for whatever the reader cannot see, for a card as it is printed, and for a thing
that came into sight during a step that is not over.
"""

from attrs import frozen

from .faces import Face


@frozen
class Meaning:
    """A word of the game, with its author's description."""

    word: str
    text: str


@frozen
class Gauge:
    """A number and the most that it can be."""

    name: str
    value: int
    most: int


@frozen
class ThingView:
    id: str | None
    name: str
    kind: str
    kind_number: int
    """The kind's place among the rulebook's declarations, so that each kind can be given a look of its own."""
    gauges: tuple[Gauge, ...]


@frozen
class ItemView:
    """One entry of a panel."""

    texts: tuple[str, ...]
    """Its text. A board may give an item several captions, which become a table's columns or a cell's lines."""
    thing: ThingView | None = None
    """Present if it is a thing that the reader sees."""
    pile: int | None = None
    """If it is the top of a pile, how many copies the pile has."""


@frozen
class TextPanel:
    title: str | None
    """In every panel, `None` means that the contents need no title, and "" that the author asked for a blank one."""
    text: str


@frozen
class ListPanel:
    title: str | None
    items: tuple[ItemView, ...]
    zone: str | None = None
    """The id of the zone, in every panel that shows one."""
    truncated: bool = False


@frozen
class CardsPanel:
    title: str | None
    cards: tuple[ItemView, ...]
    unseen: int
    """How many more there are, face down."""
    captioned: bool
    """Whether the board gives the cards captions, in place of their usual text."""
    zone: str | None = None
    truncated: bool = False


@frozen
class DicePanel:
    title: str | None
    faces: tuple[str, ...]
    truncated: bool = False


@frozen
class BarPanel:
    title: str | None
    gauge: Gauge


@frozen
class TablePanel:
    title: str | None
    rows: tuple[ItemView, ...]
    zone: str | None = None
    headings: tuple[str, ...] = ()


@frozen
class GlossaryPanel:
    title: str | None
    meanings: tuple[Meaning, ...]


@frozen
class Occupant:
    cell: str | None
    """The cell's id: its zone's id, a colon and its name, as in `mat:B3`."""
    row: int
    column: int
    """Rows and columns count from 1."""
    item: ItemView


@frozen
class GridPanel:
    title: str | None
    zone: str | None
    rows: int
    columns: tuple[str, ...]
    """The letter of each column."""
    occupants: tuple[Occupant, ...]
    shape: str = "square"
    """Or for hexes `rhombus`, `hexagon`, `staggered rows` or `staggered columns`.

    Each row of the first two lies half a cell to the right of the row above. In the others, the even rows lie half a
    cell to the right, or the even columns half a cell down.
    """
    spans: tuple[tuple[int, int], ...] = ()
    """The first and the last column of each row. Only a hexagon's rows differ."""


@frozen
class PlaceView:
    item: ItemView
    contents: tuple[str, ...]
    """Its tracks, what its zones hold and who is there. It is empty if the board gives the places captions."""
    links: tuple[int, ...]
    """The places that it is linked to, by their index in the panel's `places`."""


@frozen
class MapPanel:
    title: str | None
    zone: str | None
    places: tuple[PlaceView, ...]


LinePanel = TextPanel | ListPanel | CardsPanel | DicePanel | BarPanel
PanelView = LinePanel | TablePanel | GlossaryPanel | GridPanel | MapPanel


@frozen
class BoardView:
    """What one `board` of the rulebook shows."""

    status: tuple[str, ...]
    """Short texts for a status line."""
    panels: tuple[PanelView, ...]
    if_room: bool = False
    """It may be left out when space is short."""


@frozen
class ThingDetails:
    id: str | None
    title: str
    kind: str
    place: str
    """Such as "in mat at B3" or "as printed". It is empty for a player."""
    description: str
    sheets: tuple[BoardView, ...]
    """The boards of its kind. If there are any, the fields below hold only what variants add."""
    values: tuple[str, ...]
    abilities: tuple[Meaning, ...]
    panels: tuple[PanelView, ...]
    """Its gauges, and the zones that it holds."""
    face: Face | None = None
    """A player has none."""


@frozen
class ZoneDetails:
    id: str | None
    title: str
    visibility: str
    count: int
    description: str
    contents: PanelView


Details = ThingDetails | ZoneDetails | Meaning | BoardView
"""An answer to looking something up."""
