"""Reads the pictures that faces name.

A face holds only a picture's name, so saves hold no pictures and name no folder. The name is looked up in the folder
of each variant, the last one first, and then in the game's.
"""

import os
import re
import stat
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from attrs import field, frozen

from ...grammar.diagnostics import did_you_mean, harmless

MAX_PICTURE_BYTES = 10_000_000

_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "image/svg+xml": re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?=<).*?<svg[\s>]", re.DOTALL),
}
_ENDINGS = {"image/png": b"IEND", "image/jpeg": b"\xff\xd9"}
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_FORMATS = "A picture is a PNG, JPEG, GIF, WebP or SVG file."
_WHERE = "A picture must be in or below the folder of the game or of one of its variants."


@frozen
class Picture:
    media_type: str
    data: bytes = field(repr=False)


class PictureError(Exception):
    """A picture cannot be read. The message names it as the rulebook does, and gives no path of this machine."""

    def __init__(self, message: str, hint: str = "") -> None:
        self.message, self.hint = harmless(message), harmless(hint)
        super().__init__(f"{self.message}. {self.hint}".strip())


def find_picture(folders: Sequence[Path], name: str) -> Path:
    """The real path of a picture's file."""
    written = PureWindowsPath(name)  # which takes either slash
    if not name.isprintable() or written.anchor or ".." in written.parts:
        raise PictureError(f"the picture '{name}' is not in the rulebook's folder", _WHERE)
    if written.suffix.lower() not in _SUFFIXES:
        raise PictureError(f"'{name}' is not the name of a picture", _FORMATS)
    for folder in folders:
        if os.path.lexists(given := folder.joinpath(*written.parts)):
            path = Path(os.path.realpath(given))
            if not path.is_relative_to(folder):
                raise PictureError(f"the picture '{name}' is a link to a file outside the rulebook's folder", _WHERE)
            return path
    if not folders:
        raise PictureError(f"these rules have no folder in which to find the picture '{name}'")
    siblings = [each for folder in folders for each in _names_in(folder.joinpath(*written.parts[:-1]))]
    raise PictureError(f"there is no picture '{name}'", did_you_mean(written.name, siblings) or _WHERE)


def read_picture(folders: Sequence[Path], name: str) -> Picture:
    path = find_picture(folders, name)
    try:
        # Checked before opening, because opening a pipe waits for a writer.
        if not stat.S_ISREG(path.stat().st_mode):
            raise PictureError(f"the picture '{name}' is not a regular file")
        with path.open("rb") as file:
            data = file.read(MAX_PICTURE_BYTES + 1)
    except OSError as error:
        raise PictureError(f"cannot read the picture '{name}': {error.strerror}") from None
    if len(data) > MAX_PICTURE_BYTES:
        hint = "A card is printed sharply from 750 by 1050 pixels."
        raise PictureError(f"the picture '{name}' is over the limit of {MAX_PICTURE_BYTES // 1_000_000} MB", hint)
    for media_type, signature in _SIGNATURES.items():
        if signature.match(data):
            if _ENDINGS.get(media_type, b"") not in data:
                raise PictureError(f"the picture '{name}' is cut short", "Save or copy it again.")
            return Picture(media_type, data)
    raise PictureError(f"the file '{name}' does not hold a picture", _FORMATS)


def _names_in(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if name.lower().endswith(_SUFFIXES)]
    except OSError:
        return []
