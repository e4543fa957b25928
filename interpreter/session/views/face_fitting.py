"""Chooses the sizes of a face's words.

Lengths are in hundredths of the card's width, and follow `card.css`.
"""

from functools import lru_cache
from math import ceil, floor

from attrs import evolve

from ..records.faces import Face, Fit
from ..text_widths import BOLD, line_count, width_of, word_widths

_INSIDE_WIDTH, _INSIDE_HEIGHT = 92, 131.5
_TEXT_WIDTH, _TEXT_PADDING, _LINE_HEIGHT, _PARAGRAPH_GAP = 86, 4, 1.2, 0.35
_HEAD, _CORNER, _STATUS, _STATS_ROW, _FOOTER = 19, 19, 19, 14, 7
_FOOTER_SIZE, _PLAIN_FOOTER_WIDTH = 3.7, 64
_STATS_IN_A_ROW, _LETTERS_IN_A_ROW, _LETTERS_IN_A_CORNER = 5, 50, 8
_TITLE_SIZES = (9.0, 8.0, 7.2, 6.4, 5.6, 4.8, 4.0)
_TEXT_SIZES = ((6.2, 56), (5.6, 52), (5.0, 46), (4.6, 40), (4.3, 32), (4.0, 26), (3.7, 20), (3.4, 16), (3.1, 16))
"""Each size, with the height that it must leave for a picture. The last is 5.5 points on a printed card."""


@lru_cache(maxsize=4096)
def fitted(face: Face) -> Face:
    room = _INSIDE_WIDTH - 6 - _CORNER * len(face.corners)
    title = next((size for size in _TITLE_SIZES if _title_fits(face.title, size, room)), None)
    has_middle = bool(face.picture) or _text_height(face, 5.0) <= _room(face, 46)
    text = next((size for size, art in _TEXT_SIZES if _text_height(face, size) <= _room(face, art * has_middle)), None)
    longest = max(word_widths(face.title, bold=True), default=1.0)
    small = max(10, min(19, floor(90 / max(longest, 1)), floor(165 / max(width_of(face.title) * BOLD, 1))))
    is_footer_cut = width_of(face.footer) * BOLD * _FOOTER_SIZE > (_PLAIN_FOOTER_WIDTH if face.plain else _TEXT_WIDTH)
    overflows = text is None or (title is None and not face.plain) or is_footer_cut or _has_long_figure(face)
    return evolve(face, fit=Fit(title or _TITLE_SIZES[-1], small, text or _TEXT_SIZES[-1][0], has_middle, overflows))


def _has_long_figure(face: Face) -> bool:
    """Figures shrink to fit, so a long one is not cut off, but is too small to read."""
    most = _LETTERS_IN_A_ROW // max(1, min(len(face.stats), _STATS_IN_A_ROW))
    if any(max(len(stat.value), len(stat.label) // 2) > most for stat in face.stats):
        return True
    return not face.plain and any(len(corner.value) > _LETTERS_IN_A_CORNER for corner in face.corners)


def _title_fits(title: str, size: float, room: float) -> bool:
    widths = word_widths(title, bold=True)
    is_broken = max(widths, default=0) > room / size and size > _TITLE_SIZES[-3]
    return not is_broken and line_count(widths, room / size) * size * 1.05 <= _HEAD - 1


def _room(face: Face, picture: float) -> float:
    stats = _STATS_ROW * ceil(len(face.stats) / _STATS_IN_A_ROW)
    if face.plain:
        return _INSIDE_HEIGHT - 2 * 26 - 30 - stats  # what the two indices and the middle leave
    return _INSIDE_HEIGHT - _HEAD - stats - _FOOTER - max(picture, _STATUS if face.status else 0)


def _text_height(face: Face, size: float) -> float:
    lines = 0
    for paragraph in face.paragraphs:
        heading = word_widths(paragraph.heading, bold=True)
        lines += line_count([*heading, *word_widths(paragraph.text)], _TEXT_WIDTH / size)
    gaps = _PARAGRAPH_GAP * (len(face.paragraphs) - 1)
    return (lines * _LINE_HEIGHT + gaps) * size + _TEXT_PADDING if lines else 0
