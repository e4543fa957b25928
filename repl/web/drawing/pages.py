"""The pages of a table, and the parts of them that change as it is played."""

from collections.abc import Sequence
from contextlib import suppress
from zlib import crc32

from markupsafe import Markup

from ....interpreter.session import ONLOOKER, Refused, Viewpoint
from ....interpreter.session.records.boards import Details, ThingDetails, ZoneDetails
from ...page import environment
from ..links import Visitor
from ..table import Table
from .arrangement import FACE_DOWN, thing_ids
from .artist import Artist
from .gallery import Gallery
from .scene import Scene

POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; style-src 'unsafe-inline';"
    " form-action 'self'; base-uri 'none'"
)
_PARTS = ("seats", "boards", "choices", "log")
_MOST_DETAILS = 3


class Pages:
    """A part depends only on its reader, so it is drawn once for each change, however many pages show it."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._current_artist = Artist(table.session, table.origin)
        self._version = -1
        self._parts: dict[int, dict[str, Markup]] = {}
        self._scenes: dict[int, Scene] = {}

    @property
    def _artist(self) -> Artist:
        if self._current_artist.rules is not self._table.session.rules:
            self._current_artist = Artist(self._table.session, self._table.origin)
        return self._current_artist

    @property
    def gallery(self) -> Gallery:
        return self._artist.gallery

    def reload_pictures(self) -> None:
        self._current_artist = Artist(self._table.session, self._table.origin)

    def _fill(self, template: str, **values: object) -> str:
        shared = {"draw": self._artist, "title": self._table.session.rules.title, "policy": POLICY}
        return environment(__package__).get_template(f"{template}.html").render(shared | values)

    def parts(self, reader: int) -> dict[str, Markup]:
        """Each part's HTML, by the id of the element that holds it."""
        if self._version != self._table.version:
            self._version, self._parts, self._scenes = self._table.version, {}, {}
        if reader not in self._parts:
            values = self._scene(reader).values(reader) | _controls(self._table, reader)
            self._parts[reader] = {name: _stamped(self._fill(name, **values)) for name in _PARTS}
        return self._parts[reader]

    def _scene(self, reader: int) -> Scene:
        session = self._table.session
        if not (session.secretive or session.asking_together or reader in session.waiting):
            reader = ONLOOKER  # who sees just the same, so the boards need be run only once
        if reader not in self._scenes:
            self._scenes[reader] = Scene(self._table, session.seen_by(reader))
        return self._scenes[reader]

    def table(self, visitor: Visitor, reader: int) -> str:
        return self._fill("table", parts=self.parts(reader), seats=visitor.seats, reader=reader)

    def whole_log(self, reader: int) -> str:
        return self._fill("whole_log", log=self._table.session.seen_by(reader).log(), reader=None, is_whole_log=True)

    def rules(self, reader: int) -> str:
        session = self._table.session
        viewpoint = session.seen_by(reader)
        meanings = viewpoint.rules_in_force()
        if session.asking_secretly and not viewpoint.deciding:  # the running phases could say what is being asked
            meanings = meanings[: 1 + len(session.rules.rulebook.variants)]
        return self._fill("rules", meanings=meanings)

    def refusal(self, message: str, can_return: bool) -> str:
        """It does not name the game, since it may go to a stranger."""
        return self._fill("refusal", message=message, can_return=can_return, title="Rulebones")

    # What hovering or tapping shows

    def about_word(self, reader: int, word: str) -> str:
        viewpoint = self._table.session.seen_by(reader)
        found = viewpoint.look_up(word)
        return self._about(viewpoint, found, [] if found else [f"Nothing is called '{word[:60]}'."])

    def about_item(self, reader: int, ids: Sequence[str], picked: Sequence[str], why_not: bool) -> str:
        """A cell that is taken has its occupant's id first, and then its own."""
        viewpoint = self._table.session.seen_by(reader)
        if ids and ids[0].startswith(FACE_DOWN):
            return self._about(viewpoint, [], ["It lies face down."])
        with suppress(Refused):
            found = [viewpoint.details(each) for each in ids[:1]]
            return self._about(viewpoint, found, self._why_not(viewpoint, ids, picked) if why_not else [])
        return self._about(viewpoint, [], ["That is no longer in sight."])

    def _why_not(self, viewpoint: Viewpoint, ids: Sequence[str], picked: Sequence[str]) -> Sequence[str]:
        if viewpoint.deciding:
            usual = (
                "No choice involves this together with what you picked." if picked else "No choice involves this now."
            )
            return viewpoint.why_not_pointed(ids, picked) or [usual]
        if viewpoint.reader == ONLOOKER:
            return []
        return ["The game is over." if self._table.session.over else "It is not your turn to choose."]

    def _about(self, viewpoint: Viewpoint, found: Sequence[Details], remarks: Sequence[str]) -> str:
        # Copies of a card would each say the same.
        distinct = {each.title if isinstance(each, ThingDetails) else each: each for each in reversed(found)}
        details = [*distinct.values()][::-1][:_MOST_DETAILS]
        panels = [each.contents for each in details if isinstance(each, ZoneDetails)]
        panels += (panel for each in details if isinstance(each, ThingDetails) for panel in each.panels)
        return self._fill("about", details=details, remarks=remarks, pieces=viewpoint.pieces(thing_ids(panels)))


def _controls(table: Table, reader: int) -> dict[str, object]:
    """What a page shows of the table, apart from the game."""
    request = table.undo_request
    return {
        "reader": None if reader == ONLOOKER else reader,
        "ticket": "" if reader == ONLOOKER else table.ticket(reader),
        "hint": table.hints.get(reader),
        "awaits_hint": table.hints.get(reader, 0) is None,
        "notices": table.notices,
        "rules_error": table.rules_error,
        "is_unsaved": not table.autosave.working,
        "stalled": table.stalled,
        "undo_request": request,
        "undo": table.session.preview_undo(request.seat) if request else None,
    }


def _stamped(html: str) -> Markup:
    """A checksum at the start lets the page see that it has this part already."""
    return Markup(f"<!--{crc32(html.encode(errors='replace')):08x}-->{html}")
