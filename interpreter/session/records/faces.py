"""What is drawn on a card or a piece, at the table and in print."""

from attrs import frozen


@frozen
class Figure:
    """A short value and its label, in a corner or among the stats."""

    value: str
    label: str = ""
    percent: int | None = None
    """How full it is, if it is a bar."""


@frozen
class Paragraph:
    text: str
    heading: str = ""


@frozen
class Fit:
    """The sizes at which a face's words fit on it, in hundredths of the card's width."""

    title: float = 8.0
    small_title: float = 16.0
    """For a card that is drawn too small for its text."""
    text: float = 5.0
    has_middle: bool = True
    """Whether its text leaves room for a picture, or for a large number or letter in place of one."""
    overflows: bool = False
    """Whether some words are cut off even at the smallest size."""


@frozen(cache_hash=True)
class Face:
    title: str
    kind: str
    kind_number: int
    """The kind's place among the rulebook's declarations, so that each kind can be given a look of its own."""
    paragraphs: tuple[Paragraph, ...] = ()
    picture: str = ""
    """The picture's file, by the name that `Pictures.read` takes, or "" if there is none."""
    colour: str = ""
    """A colour as `#rrggbb`, or "" to leave the colour to the kind."""
    corners: tuple[Figure, ...] = ()
    """At most two. The first is the card's main number."""
    stats: tuple[Figure, ...] = ()
    status: str = ""
    """Its present state. A printed card has none."""
    footer: str = ""
    plain: bool = False
    """Whether it is drawn as a playing card is, with no title."""
    back: str = ""
    """The title for its printed back, or "" to leave that to its deck."""
    fit: Fit = Fit()
    mistake: str = ""
    """What went wrong in the rulebook's `face`, and where. The lines before it have been drawn."""

    @property
    def has_light_colour(self) -> bool:
        """Whether words on its colour are more legible in black than in white."""
        red, green, blue = bytes.fromhex(self.colour[1:] or "000000")
        return 0.299 * red + 0.587 * green + 0.114 * blue > 150
