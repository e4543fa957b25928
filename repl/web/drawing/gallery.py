"""The pictures that pages have been shown, each under a random name."""

import secrets
from pathlib import Path

from ...page.pictures import Picture, PictureError, Pictures
from ..notices import tell_host
from ..stamps import Stamp, stamp


class Gallery:
    """Only these are served, so a link gives nobody the other pictures in the rulebook's folder."""

    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        self._urls: dict[str, str] = {"": ""}
        self._stamps: dict[Path, Stamp] = {}
        self._by_name: dict[str, Picture] = {}

    def url(self, file: str) -> str:
        """Where a page finds a face's picture, or "" if there is none."""
        if file not in self._urls:
            name = secrets.token_hex(12)
            try:
                self._stamps |= {folder / file: stamp(folder / file) for folder in self._pictures.folders()}
                self._by_name[name], self._urls[file] = self._pictures.read(file), f"pictures/{name}"
            except PictureError as error:
                self._urls[file] = ""
                tell_host(f"A card is drawn without its picture: {error}")
        return self._urls[file]

    def is_stale(self) -> bool:
        """Whether a picture that a face has asked for has been saved, made or removed since."""
        return any(stamp(path) != earlier for path, earlier in self._stamps.items())

    def picture(self, name: str) -> Picture | None:
        return self._by_name.get(name)
