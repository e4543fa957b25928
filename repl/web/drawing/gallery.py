"""The pictures that pages have been shown, each under a random name."""

import secrets

from ...origin import Origin
from ...page.pictures import Picture, Pictures


class Gallery:
    """Only these are served, so a link gives nobody the other pictures in the rulebook's folder."""

    def __init__(self, origin: Origin | None) -> None:
        self._pictures = Pictures(origin)
        self._urls: dict[str, str] = {"": ""}
        self._by_name: dict[str, Picture] = {}

    def url(self, file: str) -> str:
        """Where a page finds a face's picture, or "" if there is none."""
        if file not in self._urls:
            name = secrets.token_hex(12)
            self._by_name[name] = self._pictures.read(file)
            self._urls[file] = f"pictures/{name}"
        return self._urls[file]

    def picture(self, name: str) -> Picture | None:
        return self._by_name.get(name)
