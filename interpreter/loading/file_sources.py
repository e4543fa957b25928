"""Where a rulebook's files come from: the disk, or a bundle (the copy that a save holds).

A file is identified by a key, `label/path/below`, where the label stands for the folder of one game or variant. So a
key reveals nothing about the machine, and an included file's key can be computed from its includer's without the disk.
"""

import os
import posixpath
import stat
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Protocol

from ...grammar.diagnostics import did_you_mean
from ...grammar.sheets.request import SheetRequest
from ...grammar.spreadsheets import SheetDeck
from . import library
from .errors import FileUnavailable
from .rulebook import EDITION, Bundle


class FileSource(Protocol):
    edition: int

    def read(self, key: str, most: int) -> bytes | str:
        """The file's bytes, or its text if that is already decoded. It need read no more than `most` + 1 bytes."""

    def sheet_deck(self, place: str, key: str, request: SheetRequest) -> SheetDeck | None:
        """The deck that the line at `place` takes from a spreadsheet, if it is stored and need not be read again."""

    def base_of(self, key: str, written: str) -> str:
        """The key of the base that a variant's header names."""

    def name(self, key: str) -> str:
        """The file's name in messages."""


class BundleFiles:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.edition = bundle.edition

    def read(self, key: str, most: int) -> str:
        if key not in self._bundle.files:
            raise FileUnavailable(f"'{self.name(key)}' is not among the files kept with these rules")
        return self._bundle.files[key].decode(errors="replace")

    def sheet_deck(self, place: str, key: str, request: SheetRequest) -> SheetDeck | None:
        return self._bundle.decks.get(place)

    def base_of(self, key: str, written: str) -> str:
        if key not in self._bundle.bases:
            raise FileUnavailable(f"'{written}' is not among the files kept with these rules")
        return self._bundle.bases[key]

    def name(self, key: str) -> str:
        # Messages leave out the label of the user's first folder.
        return _printable(self._bundle.names.get(key, key.removeprefix("folder1/")))


class DiskFiles:
    edition = EDITION

    def __init__(self, overlay: Mapping[Path, str] | None = None) -> None:
        self._overlay = {_real(path): text for path, text in (overlay or {}).items()}
        self._folders = {name: path.parent for name, path in library.bundled_files().items() if "/" not in name}
        self._games = frozenset(self._folders)
        self._shown: dict[str, str] = {}
        """Each game's or variant's folder as the user wrote it, by the folder's key."""
        self._names: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self.paths: dict[str, Path] = {}
        """The real path of every file asked for, found or not, by key."""

    def hold(self, text: str, name: str) -> str:
        """Registers a rulebook that is given as text, and returns its key."""
        key = f"text/{PurePath(name).name}"
        self._texts[key], self._names[key] = text, name
        return key

    def find(self, given: str | os.PathLike[str], *, stacked_on: str = "") -> str:
        """The key of what the user named: a file, a folder or a bundled name."""
        written = os.fspath(given)
        inside = os.path.join(written, library.main_file(_real(written)).name)
        is_folder = os.path.isdir(written)
        if self._exists(inside if is_folder else written):
            return self._enter(inside if is_folder else written)
        name = written.removesuffix(".rules") if stacked_on else written
        if path := library.find_bundled(name, stacked_on.partition("/")[0]):
            return self._enter_bundled(path)
        if self._exists(f"{written}.rules"):
            return self._enter(f"{written}.rules")
        self.paths[written] = _real(inside if is_folder else written)
        if is_folder:
            raise FileUnavailable(
                f"the folder '{_printable(written)}' holds no '{_printable(os.path.basename(inside))}'"
            )
        raise FileUnavailable(
            f"there is no file or bundled rulebook '{_printable(written)}'", library.suggest_bundled(written)
        )

    def base_of(self, key: str, written: str) -> str:
        if not written.endswith(".rules"):
            if path := library.find_bundled(written, key.partition("/")[0]):
                return self._enter_bundled(path)
            hint = f"{library.suggest_bundled(written)} A file's path ends in .rules."
            raise FileUnavailable(f"there is no bundled game or variant '{written}'", hint)
        written = written.replace("\\", "/")
        if key in self._texts and not os.path.isabs(written):
            raise FileUnavailable(f"rules given as text have no folder in which to find '{written}'")
        path = _real(self.paths.get(key, Path()).parent / written)
        if path.suffix != ".rules":
            raise FileUnavailable(f"'{written}' is a link to something that is not a .rules file")
        return self._enter(path, os.path.normpath(os.path.join(os.path.dirname(self.name(key)), written)))

    def name(self, key: str) -> str:
        if key in self._names:
            return _printable(self._names[key])
        folder = posixpath.dirname(key)
        while folder and folder not in self._shown:
            folder = posixpath.dirname(folder)
        return _printable(os.path.join(self._shown[folder], key[len(folder) + 1 :]) if folder else key)

    def sheet_deck(self, place: str, key: str, request: SheetRequest) -> None:
        return None

    def read(self, key: str, most: int) -> bytes | str:
        if key in self._texts:
            return _encodable(self._texts[key])
        label, _, below = key.partition("/")
        if label not in self._folders:
            raise FileUnavailable(f"rules given as text have no folder in which to find '{below}'")
        path = _real(self._folders[label] / below)
        if not path.is_relative_to(self._folders[label]):
            raise FileUnavailable(
                f"'{self.name(key)}' is a link to a file outside the rulebook's folder", KEEP_TOGETHER
            )
        self.paths[key] = path
        if path in self._overlay:
            return _encodable(self._overlay[path])
        try:
            return _read_regular(path, most, self.name(key))
        except FileNotFoundError:
            raise FileUnavailable(f"there is no file '{self.name(key)}'", _suggest_sibling(path)) from None
        except OSError as error:
            raise FileUnavailable(f"cannot read '{self.name(key)}': {error.strerror}") from None

    def _exists(self, path: str) -> bool:
        return os.path.exists(path) or _real(path) in self._overlay

    def _enter_bundled(self, path: Path) -> str:
        return self._enter(path, path.relative_to(library.FOLDER).as_posix())

    def _enter(self, given: str | Path, shown: str = "") -> str:
        path, shown = _real(given), shown or str(given)
        key = self._key(path)
        self._names.setdefault(key, shown)
        self._shown.setdefault(posixpath.dirname(key), os.path.dirname(shown))
        return key

    def _key(self, path: Path) -> str:
        for label, folder in self._folders.items():
            if path.parent == folder or (label in self._games and path.is_relative_to(folder)):
                return f"{label}/{path.relative_to(folder).as_posix()}"
        label = f"folder{len(self._folders) - len(self._games) + 1}"
        self._folders[label] = path.parent
        return f"{label}/{path.name}"


KEEP_TOGETHER = "Includes and spreadsheets must be in or below the folder of the game or variant that names them."


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _real(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError:
        raise FileUnavailable(f"'{_printable(os.fspath(path))}' cannot be a file's name") from None


def _read_regular(path: Path, most: int, name: str) -> bytes:
    # Checked before opening, because opening a pipe waits for a writer.
    if not stat.S_ISREG(path.stat().st_mode):
        raise FileUnavailable(f"'{name}' is not a regular file")
    with path.open("rb") as file:
        return file.read(most + 1)


def _suggest_sibling(path: Path) -> str:
    try:
        siblings = [name for name in os.listdir(path.parent) if name.lower().endswith(path.suffix.lower())]
    except OSError:
        return ""
    return _printable(did_you_mean(path.name, siblings))


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)
