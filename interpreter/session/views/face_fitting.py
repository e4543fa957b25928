"""Chooses the sizes of a face's words, since a page has no script to measure them with.

Lengths are in hundredths of the card's width, and follow `card.css`. Widths of letters are those of Arial, rounded up,
so that a text which is said to fit does fit.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from math import ceil, floor

from attrs import evolve

from ..records.faces import Face, Fit

_INSIDE_WIDTH, _INSIDE_HEIGHT = 92, 131.5
_TEXT_WIDTH, _TEXT_PADDING, _LINE_HEIGHT, _PARAGRAPH_GAP = 86, 4, 1.2, 0.35
_HEAD, _CORNER, _STATUS, _STATS_ROW, _FOOTER = 19, 19, 19, 14, 7
_FOOTER_SIZE, _PLAIN_FOOTER_WIDTH = 3.7, 64
_STATS_IN_A_ROW = 5
_TITLE_SIZES = (9.0, 8.0, 7.2, 6.4, 5.6, 4.8, 4.0)
_TEXT_SIZES = ((6.2, 56), (5.6, 52), (5.0, 46), (4.6, 40), (4.3, 32), (4.0, 26), (3.7, 20), (3.4, 16), (3.1, 16))
"""Each size, with the height that it must leave for a picture. The last is 5.5 points on a printed card."""
_BOLD = 1.1
_WIDTHS = {
    **dict.fromkeys(" !',./:;I[]fijlt|", 0.28),
    **dict.fromkeys('"()*-r', 0.36),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("mwM%", 0.86),
    **dict.fromkeys("W@—…", 1.02),
}


@lru_cache(maxsize=4096)
def fitted(face: Face) -> Face:
    room = _INSIDE_WIDTH - 6 - _CORNER * len(face.corners)
    title = next((size for size in _TITLE_SIZES if _title_fits(face.title, size, room)), None)
    has_middle = bool(face.picture) or _text_height(face, 5.0) <= _room(face, 46)
    text = next((size for size, art in _TEXT_SIZES if _text_height(face, size) <= _room(face, art * has_middle)), None)
    longest = max(map(_width, face.title.split()), default=1.0) * _BOLD
    small = max(10, min(19, floor(90 / max(longest, 1)), floor(165 / max(_width(face.title) * _BOLD, 1))))
    is_footer_cut = _width(face.footer) * _BOLD * _FOOTER_SIZE > (_PLAIN_FOOTER_WIDTH if face.plain else _TEXT_WIDTH)
    overflows = text is None or (title is None and not face.plain) or is_footer_cut
    return evolve(face, fit=Fit(title or _TITLE_SIZES[-1], small, text or _TEXT_SIZES[-1][0], has_middle, overflows))


def _title_fits(title: str, size: float, room: float) -> bool:
    widths = [_width(word) * _BOLD for word in title.split()]
    is_broken = max(widths, default=0) > room / size and size > _TITLE_SIZES[-3]
    return not is_broken and _lines(widths, room / size) * size * 1.05 <= _HEAD - 1


def _room(face: Face, picture: float) -> float:
    stats = _STATS_ROW * ceil(len(face.stats) / _STATS_IN_A_ROW)
    if face.plain:
        return _INSIDE_HEIGHT - 2 * 26 - 30 - stats  # what the two indices and the middle leave
    return _INSIDE_HEIGHT - _HEAD - stats - _FOOTER - max(picture, _STATUS if face.status else 0)


def _text_height(face: Face, size: float) -> float:
    lines = 0
    for paragraph in face.paragraphs:
        heading = [_width(word) * _BOLD for word in paragraph.heading.split()]
        lines += _lines([*heading, *map(_width, paragraph.text.split())], _TEXT_WIDTH / size)
    gaps = _PARAGRAPH_GAP * (len(face.paragraphs) - 1)
    return (lines * _LINE_HEIGHT + gaps) * size + _TEXT_PADDING if lines else 0


def _lines(words: Iterable[float], room: float) -> int:
    """How many lines words of these widths take. A word that is wider than a line is broken."""
    lines, left = 0, 0.0
    for width in words:
        if width > left:
            taken = ceil(width / room * (1.08 if width > room else 1))
            lines, left = lines + taken, taken * room
        left = min(left - width, room) - _WIDTHS[" "]
    return lines


def _width(word: str) -> float:
    return sum(_WIDTHS.get(letter) or _other_width(letter) for letter in word)


def _other_width(letter: str) -> float:
    if letter.isascii():
        return 0.73 if letter.isupper() or letter == "&" else 0.57
    if unicodedata.combining(letter):
        return 0
    if unicodedata.category(letter) == "So":
        return 1.25
    return 1.02 if unicodedata.east_asian_width(letter) in "WF" else 0.8 if letter.isupper() else 0.64
