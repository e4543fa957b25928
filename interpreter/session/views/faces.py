"""A thing's face, as one reader may know it.

A face is made of parts. Each part comes from the most specific kind whose `face` gives it, or else from the default.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ....grammar.colours import colour_called, colour_hint
from ....grammar.diagnostics import Diagnostic
from ...game.errors import SecretError
from ...runtime.boards import faces_of
from ...runtime.errors import RuleError
from ...runtime.model import EVERYONE, Panel, Thing, Value
from ..records.faces import Face, Figure, Paragraph
from ..sight import Sight
from .default_face import bar, default_face
from .face_facts import FaceFacts, face_facts
from .face_fitting import fitted

_PARTS = {"bar": "stat", "explain": "text"}
"""The lines that go into another line's part."""


def face_of(sight: Sight, thing: Thing, printed: bool = False) -> Face:
    """The reader must be able to see the thing. A `printed` face leaves out what only play can tell."""
    facts = face_facts(sight.engine)
    parts, mistake = _written_parts(sight, thing)
    face = default_face(sight, facts, thing, printed, with_fields=not ("corner" in parts or "stat" in parts))
    if not parts and not mistake:
        return fitted(face)

    def last(part: str, default: str) -> str:
        return _text(sight, parts[part][-1].value) if part in parts else default

    corners, stats = (tuple(_figures(sight, parts.get(part, ()), printed)) for part in ("corner", "stat"))
    title = last("title", "" if face.plain else face.title)
    picture = last("picture", "")
    usual_text = tuple(each for each in face.paragraphs if not ("." in each.text and picture.endswith(each.text)))
    statuses = (_text(sight, panel.value) for panel in parts.get("status", ()))
    return fitted(
        Face(
            title=title or face.title,
            kind=face.kind,
            kind_number=face.kind_number,
            paragraphs=tuple(_paragraphs(sight, facts, parts["text"])) if "text" in parts else usual_text,
            picture=picture,
            colour=colour_called(last("colour", face.colour)),
            corners=corners[:2] or face.corners,
            stats=(*corners[2:], *stats) or face.stats,
            status=face.status if printed or "status" not in parts else " · ".join(filter(None, statuses)),
            footer=last("footer", face.footer if title else ""),
            plain=not title,
            back=last("back", ""),
            mistake=f"{mistake.span}: {mistake.message}" if mistake else "",
        )
    )


def face_mistake(sight: Sight, thing: Thing) -> Diagnostic | None:
    return _written_parts(sight, thing)[1]


def _written_parts(sight: Sight, thing: Thing) -> tuple[dict[str, list[Panel]], Diagnostic | None]:
    """Runs the faces of a thing's kinds. One that reads a secret, or has a mistake, stops at that line."""
    state, parts, mistake = sight.state, dict[str, list[Panel]](), None
    revealed = state.revealed[thing.index]
    if sight.reader is None:  # an author sees every card, though code runs as the seat that is to choose
        state.revealed[thing.index] = EVERYONE
    try:
        for written in faces_of(state, thing):
            panels: list[Panel] = []
            try:
                with suppress(SecretError):
                    sight.run(written.draw, panels, thing)
            except RuleError as error:
                mistake = mistake or error.diagnostic
            own: dict[str, list[Panel]] = {}
            for panel in panels:
                own.setdefault(_PARTS.get(panel.style, panel.style), []).append(panel)
            if "colour" in own and (name := _text(sight, own["colour"][-1].value)) and not colour_called(name):
                mistake = mistake or Diagnostic(written.span, f"there is no colour '{name}'", colour_hint(name))
            parts |= own
    finally:
        state.revealed[thing.index] = revealed
    return parts, mistake


def _text(sight: Sight, value: Value) -> str:
    if type(value) is int:
        return str(value)
    return "" if value is None or value == () else sight.contents_or_text(value)


def _label(sight: Sight, panel: Panel) -> str:
    return sight.text(panel.title) if panel.title else ""


def _figures(sight: Sight, panels: Sequence[Panel], printed: bool) -> Iterator[Figure]:
    for panel in panels:
        if panel.most is not None and isinstance(panel.value, int):
            label = _label(sight, panel)
            yield Figure(str(panel.most), label) if printed else bar(panel.value, panel.most, label)
        elif text := _text(sight, panel.value):
            yield Figure(text, _label(sight, panel))


def _paragraphs(sight: Sight, facts: FaceFacts, panels: Sequence[Panel]) -> Iterator[Paragraph]:
    for panel in panels:
        if panel.style == "explain":
            words = panel.value if isinstance(panel.value, tuple | list) else [panel.value]
            for word in dict.fromkeys(filter(None, (_text(sight, each) for each in words))):
                yield from facts.meanings(sight, word)
        elif text := _text(sight, panel.value):
            yield Paragraph(text, _label(sight, panel))
