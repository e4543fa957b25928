"""The functions that templates draw with. They hold what stays the same for as long as the rules do."""

from functools import lru_cache
from zlib import crc32

from markupsafe import Markup

from ....interpreter.session import ONLOOKER, Session
from ....interpreter.session.records.boards import Gauge, ItemView, MapPanel
from ....interpreter.session.records.faces import Face
from ...origin import Origin
from ...page import environment
from ...page.pictures import Pictures
from .arrangement import die_id
from .gallery import Gallery
from .grids import grid_layout, is_mark
from .maps import MOST_PLACES, MapLayout, map_layout
from .words import SEAT_COLOURS, Vocabulary

_PIPS = {"1": "4", "2": "26", "3": "246", "4": "0268", "5": "02468", "6": "023568"}
"""The spots of each face, in a square of nine."""


class Artist:
    grid_layout, is_mark, die_id = staticmethod(grid_layout), staticmethod(is_mark), staticmethod(die_id)

    def __init__(self, session: Session, origin: Origin | None) -> None:
        self.rules, onlooker = session.rules, session.seen_by(ONLOOKER)
        self.words = Vocabulary(onlooker.keywords(), onlooker.card_names(), session.players).marked
        self.gallery = Gallery(Pictures(self.rules.rulebook if self.rules.rulebook.folders else origin))
        self.front = lru_cache(maxsize=2048)(self._front)
        faces = (str(face) for die in self.rules.compiled.dice.values() for face in die.faces)
        self._has_pips = all(face in _PIPS for face in faces if face.isdecimal())

    def _front(self, face: Face) -> Markup:
        macros = vars(environment(__package__).get_template("card.html").module)
        return Markup(macros["front"](face, self.gallery.url(face.picture)))

    def pips(self, face: str) -> str:
        """Numbers are drawn as spots only if the game has no die with more than six."""
        return _PIPS.get(face, "") if self._has_pips else ""

    @staticmethod
    def die_hue(told: str) -> int:
        """A colour for the die that a line of the log names, so that two sorts of dice look different."""
        return crc32(told.partition(" for ")[0].encode()) * 47 % 360

    @staticmethod
    def sort(record: object) -> str:
        return type(record).__name__

    @staticmethod
    def seat_class(seat: int | None) -> str:
        return "" if seat is None else f"seat-{seat % SEAT_COLOURS}"

    @staticmethod
    def gauge_in(item: ItemView, text: str) -> Gauge | None:
        """The thing's gauge whose figures the text shows, as in `3/4`."""
        gauges = item.thing.gauges if item.thing else ()
        return next((gauge for gauge in gauges if f"{gauge.value}/{gauge.most}" in text), None)

    @staticmethod
    def percent(gauge: Gauge) -> int:
        return max(0, min(100, round(100 * gauge.value / gauge.most))) if gauge.most > 0 else 0

    @staticmethod
    def map_layout(panel: MapPanel) -> MapLayout | None:
        return (
            map_layout(tuple(place.links for place in panel.places)) if 0 < len(panel.places) <= MOST_PLACES else None
        )
