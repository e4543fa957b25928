"""Warns of the faces that go wrong on a deck's cards, and of pictures that cannot be read."""

from collections.abc import Iterable, Iterator, Sequence

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from .. import ir
from ..game.game import Rules
from ..loading.pictures import PictureError, read_picture
from .printed_cards import PrintedCard

_MOST_WARNINGS = 20


def face_warnings(rules: Rules, cards: Sequence[PrintedCard]) -> list[Diagnostic]:
    """A picture is known if a `picture` line gives it outright, or if one of these cards shows it."""
    found = [*_mistakes(cards), *_unreadable(rules, [*_written_pictures(rules), *_shown_pictures(cards)])]
    return found[:_MOST_WARNINGS]


def _mistakes(cards: Sequence[PrintedCard]) -> Iterator[Diagnostic]:
    """Only the first card that each line fails on is named."""
    places: set[Span] = set()
    for card in cards:
        if (mistake := card.mistake) and mistake.span not in places:
            places.add(mistake.span)
            message = f"the face of '{card.name}' goes wrong: {mistake.message}"
            yield Diagnostic(mistake.span, message, mistake.hint, "warning", cosmetic=True)


def _written_pictures(rules: Rules) -> Iterator[tuple[str, Span]]:
    for face in rules.engine.program.faces.values():
        for line in ir.walk(*face.body):
            if isinstance(line, ir.Display) and line.style == "picture" and isinstance(line.value, ir.Literal):
                yield str(line.value.value or ""), line.value.span


def _shown_pictures(cards: Sequence[PrintedCard]) -> Iterator[tuple[str, Span]]:
    return ((card.face.picture, card.thing.card.span) for card in cards if card.thing.card)


def _unreadable(rules: Rules, pictures: Iterable[tuple[str, Span]]) -> Iterator[Diagnostic]:
    folders, tried = rules.rulebook.folders, {""}
    for name, span in pictures if folders else ():
        if name not in tried:
            tried.add(name)
            try:
                read_picture(folders, name)
            except PictureError as error:
                yield Diagnostic(span, error.message, error.hint, "warning", cosmetic=True)
