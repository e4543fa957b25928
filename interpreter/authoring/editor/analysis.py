"""The rulebook that a file belongs to, loaded with the editor's unsaved text."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from ....grammar.diagnostics import Diagnostic, RulebookError
from ....grammar.parser import decode
from ....grammar.source import Span
from ...checker import Checked
from ...game.engine import analyse
from ...loading import Rulebook, library, load_rulebook
from ..examining import examine

Texts = Mapping[Path, str]

_HEADER = re.compile(r"^\W*?(game|variant)\s*[\"\u201c\u201e]", re.MULTILINE)
_HEADER_WITHIN = 16_384
_FOLDERS_SEARCHED = 6
_FILES_TRIED = 100


class Analysis:
    """A game or variant as it stood at one moment. What is slow is worked out when first asked for."""

    def __init__(self, root: Path, texts: Texts) -> None:
        self.root = root
        self.rulebook: Rulebook | None = None
        self._fatal: list[Diagnostic] = []
        try:
            self.rulebook = load_rulebook(root, overlay=texts)
        except RulebookError as error:
            self._fatal = list(error.diagnostics)

    @cached_property
    def files(self) -> frozenset[Path]:
        return frozenset([self.root, *(self.rulebook.paths.values() if self.rulebook else ())])

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return examine(self.rulebook, quick=True)[0] if self.rulebook else self._fatal

    @cached_property
    def checked(self) -> Checked | None:
        """What the checker made of the rules, even if they have errors."""
        return analyse(self.rulebook)[0] if self.rulebook else None

    def path_of(self, span: Span) -> Path:
        known = self.rulebook.paths.get(span.source.name) if self.rulebook else None
        # Otherwise the name is a whole path, as the root's is, or that of a bundled file.
        return known or library.FOLDER / span.source.name


class Analyses:
    """The open files' texts, and what is known of them until something changes."""

    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self._by_root: dict[Path, Analysis] = {}
        self._roots: dict[Path, Path] = {}

    def forget(self, changed: Path) -> None:
        """A rulebook that failed to find a file may find it now, so only sound ones that do not read it are kept."""
        self._by_root = {
            root: analysis
            for root, analysis in self._by_root.items()
            if changed not in analysis.files and analysis.rulebook and not analysis.rulebook.diagnostics
        }

    def of(self, path: Path) -> Analysis | None:
        """Nothing for a spreadsheet that no rulebook reads."""
        if self._has_header(path):
            return self._at(path)
        last = self._roots.get(path)
        # While its game cannot be loaded at all, a file still belongs to it.
        if last and self._has_header(last) and (path in self._at(last).files or not self._at(last).rulebook):
            return self._at(last)
        for root in filter(self._has_header, islice(_neighbours(path), _FILES_TRIED)):
            if path in self._at(root).files:
                self._roots[path] = root
                return self._at(root)
        return self._at(path) if path.suffix == ".rules" else None

    def _at(self, root: Path) -> Analysis:
        if root not in self._by_root:
            self._by_root[root] = Analysis(root, self.texts)
        return self._by_root[root]

    def _has_header(self, path: Path) -> bool:
        return path.suffix == ".rules" and bool(_HEADER.search(self.text(path)[:_HEADER_WITHIN]))

    def text(self, path: Path) -> str:
        if path in self.texts:
            return self.texts[path]
        with suppress(OSError, RulebookError):
            if path.is_file():
                return decode(path.name, path.read_bytes()).text
        return ""


def _neighbours(path: Path) -> Iterator[Path]:
    """The rulebooks that could read a file, nearest first, and in each folder the one named after it."""
    for folder in path.parents[:_FOLDERS_SEARCHED]:
        with suppress(OSError):
            found = sorted(folder.glob("*.rules"), key=lambda each: (each != library.main_file(folder), each))
            yield from (Path(os.path.realpath(each)) for each in found)
