"""The pictures of a rulebook's faces, for a page to show."""

from pathlib import Path

from ...interpreter import RulebookError
from ...interpreter.loading import Rulebook, load_rulebook
from ...interpreter.loading.pictures import Picture, PictureError, read_picture
from ..origin import Origin

__all__ = ["Picture", "PictureError", "Pictures"]


class Pictures:
    """Reads pictures from the folders of the rulebook that the user named, whichever rules the faces came from.

    An SVG file may hold scripts, which a browser runs unless it is shown as an image. So serve a picture with the
    header `Content-Security-Policy: sandbox`, and never put its text in a page.
    """

    def __init__(self, source: Origin | Rulebook | None) -> None:
        self._origin = source.anchored() if isinstance(source, Origin) else None
        self._folders = source.folders if isinstance(source, Rulebook) else ()

    def read(self, name: str) -> Picture:
        """The picture that a face names, as it is on the disk now. Raises `PictureError` if it cannot be had."""
        return read_picture(self.folders(), name)

    def folders(self) -> tuple[Path, ...]:
        if self._origin and not self._folders:
            try:
                self._folders = load_rulebook(self._origin.name, self._origin.variants, for_play=True).folders
            except RulebookError:
                raise PictureError("the rulebook can no longer be read, so its pictures cannot be found") from None
        return self._folders
