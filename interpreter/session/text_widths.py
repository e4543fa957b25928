"""Estimates how much room words take on a page, which has no script to measure them with.

Widths are in ems. Those of letters are Arial's, rounded up, so that a text which is said to fit does fit.
"""

import unicodedata
from collections.abc import Iterable
from math import ceil

BOLD = 1.1
"""How much wider a bold word is."""
_WIDTHS = {
    **dict.fromkeys(" !',./:;I[]fijlt|", 0.28),
    **dict.fromkeys('"()*-r', 0.36),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("mwM%", 0.86),
    **dict.fromkeys("W@—…→", 1.02),
}


def width_of(text: str) -> float:
    return sum(_WIDTHS.get(letter) or _other_width(letter) for letter in text)


def word_widths(text: str, bold: bool = False) -> list[float]:
    return [width_of(word) * (BOLD if bold else 1) for word in text.split()]


def line_count(words: Iterable[float], room: float) -> int:
    """How many lines words of these widths take. A word that is wider than a line is broken."""
    lines, left = 0, 0.0
    for width in words:
        if width > left:
            taken = ceil(width * 1.08 / room) if width > room else 1
            lines, left = lines + taken, taken * room
        left = min(left - width, room) - _WIDTHS[" "]
    return lines


def _other_width(letter: str) -> float:
    if letter.isascii():
        return 0.75 if letter.isupper() or letter == "&" else 0.57
    if unicodedata.combining(letter):
        return 0
    if unicodedata.category(letter) == "So":
        return 1.25
    return 1.02 if unicodedata.east_asian_width(letter) in "WF" else 0.82 if letter.isupper() else 0.66
