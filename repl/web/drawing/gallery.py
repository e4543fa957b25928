"""The pictures that pages have been shown, each under a random name."""

import secrets

from ...page.pictures import Picture, PictureError, Pictures
from ..notices import tell_host


class Gallery:
    """Only these are served, so a link gives nobody the other pictures in the rulebook's folder."""

    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        self._urls: dict[str, str] = {"": ""}
        self._by_name: dict[str, Picture] = {}

    def url(self, file: str) -> str:
        """Where a page finds a face's picture, or "" if there is none."""
        if file not in self._urls:
            name = secrets.token_hex(12)
            try:
                self._by_name[name], self._urls[file] = self._pictures.read(file), f"pictures/{name}"
            except PictureError as error:
                self._urls[file] = ""
                # The host may be a player, and the file's name could say what is in a rival's hand.
                tell_host(f"A card is drawn without its picture, which `bones check` can name: {error}")
        return self._urls[file]

    def picture(self, name: str) -> Picture | None:
        return self._by_name.get(name)
