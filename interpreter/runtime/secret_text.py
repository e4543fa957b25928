"""Texts that mention secrets. Such a text keeps its parts, so that each seat can be shown only those it may read."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from . import limits
from .errors import too_long
from .model import EVERYONE, Thing


class Mention(NamedTuple):
    """A part of a text that only some seats may read."""

    shown: str
    hidden: str
    """What the other seats read in its place."""
    viewers: int
    thing: Thing | None = None
    """A seat that comes to see this thing by the next decision may read the part too, unless it is mixed first."""


class SecretText(str):
    """A text with at least one `Mention`. Used as a plain string it shows every secret, so use `as_seen`."""

    parts: tuple[str | Mention, ...]


def join(pieces: Sequence[str | Mention]) -> str:
    length, secret = 0, False
    for piece in pieces:
        length += len(piece.shown) if isinstance(piece, Mention) else len(piece)
        secret = secret or isinstance(piece, Mention | SecretText)
    if length > limits.ITEMS:
        too_long()
    if not secret:
        return "".join(cast(Sequence[str], pieces))
    parts: list[str | Mention] = []
    for piece in pieces:
        if isinstance(piece, SecretText):
            parts += piece.parts
        else:
            parts.append(piece)
    text = "".join([part if isinstance(part, str) else part.shown for part in parts])
    joined = SecretText(text)
    joined.parts = tuple(parts)
    return joined


def as_seen(text: str, seat: int | None) -> str:
    """The text as a seat may read it. If `seat` is `None`, it shows only what everyone may read."""
    if not isinstance(text, SecretText):
        return text
    readings: list[str] = []
    for part in text.parts:
        if isinstance(part, str):
            readings.append(part)
        elif part.viewers == EVERYONE if seat is None else part.viewers >> seat & 1:
            readings.append(as_seen(part.shown, seat))
        else:
            readings.append(part.hidden)
    return "".join(readings)
