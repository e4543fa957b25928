"""Saves the game after every step, to a journal of its own in the user's state folder."""

import os
import re
import secrets
import time
import zlib
from contextlib import suppress
from pathlib import Path

from attrs import asdict
from platformdirs import user_state_path

from ..interpreter import SaveError
from ..interpreter.game.journal import Journal
from ..interpreter.session import Session
from .origin import Origin

KEPT = 100
_ANYWHERE = "any"
_SERVED = "-table"


def folder() -> Path:
    return Path(os.environ.get("RULEBONES_AUTOSAVES") or user_state_path("rulebones", appauthor=False) / "autosaves")


def latest(name: str | None, served: bool = False) -> Path:
    """The journal that was last written, of these rules if they are named. With `served`, a table's comes first."""
    for path in sorted(_newest_first(), key=lambda path: served and not path.stem.endswith(_SERVED)):
        stem, place, _ = path.name.split(".", 2)
        if name is None or (stem == _stem(name) and (_ANYWHERE in (place, _place(name)) or place == _place(name))):
            return path
    raise SaveError(f"there is no game{f' of {name}' if name else ''} to resume in {folder()}")


def _newest_first() -> list[Path]:
    found = {}
    with suppress(OSError):
        for path in folder().glob("*.*.*.jsonl"):
            with suppress(OSError):  # another game may just have deleted it
                found[path] = path.stat().st_mtime_ns, path.name.split(".", 2)[2]
    return sorted(found, key=found.__getitem__, reverse=True)


def _stem(name: str) -> str:
    return re.sub(r"\W", "_", Path(os.path.abspath(name)).stem)[:40] or "game"


def _place(name: str) -> str:
    """A hash of the rulebook's path, which tells apart rulebooks of one name in different folders."""
    path = os.path.realpath(name)
    if os.path.isdir(path):
        path = os.path.join(path, os.path.basename(path) + ".rules")
    return f"{zlib.crc32(os.fsencode(path)):08x}" if os.path.isfile(path) else _ANYWHERE


class Autosave:
    """Never writes to a file that it did not make, so games that run at once cannot harm one another."""

    def __init__(self, session: Session, origin: Origin | None, replaces: Path | None = None) -> None:
        name = origin.name if origin else None
        stem = _stem(name or session.rules.rulebook.bundle.root)
        unique = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}{_SERVED * bool(session.preferences.table)}"
        self.path = folder() / f"{stem}.{_place(name) if name else _ANYWHERE}.{unique}.jsonl"
        self.working = False
        self._session, self._origin = session, origin and asdict(origin)
        self._journal = Journal(self.path, session.save_heading())
        self._replaces = replaces
        self._failed = False

    def update(self, at_prompt: bool, durable: bool = False) -> str:
        """Writes the new steps. Returns a message if saving has just failed or has just recovered.

        After a failure, it tries again only when the player is at a prompt.
        """
        if not self._session.begun or (self._failed and not at_prompt):
            return ""
        failed_before, notes = self._failed, self._session.save_notes(own=True)
        notes["play"]["source"] = self._origin
        try:
            if not self.working:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._journal.update(self._session.save_steps(), notes, durable=durable)
        except (SaveError, OSError) as error:
            self.working, self._failed = False, True
            cause = f"{self.path.parent}: {error.strerror}" if isinstance(error, OSError) else error
            return "" if failed_before else f"The autosave is failing; `save FILE` keeps the game elsewhere.\n{cause}"
        if not self.working:
            self._tidy()
        self.working, self._failed = True, False
        return "The autosave works again." if failed_before else ""

    def _tidy(self) -> None:
        for path in filter(None, [self._replaces, *_newest_first()[KEPT:]]):
            with suppress(OSError):
                path.unlink()
        self._replaces = None
