"""Finds the game or variant that a file belongs to, and checks it with the editor's unsaved text."""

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
from ..diagnosis import diagnose

Texts = Mapping[Path, str]
"""The text of each open file, which takes the place of what is on disk."""

_HEADER = re.compile(r"^\W*?(game|variant)\s*[\"\u201c\u201e]", re.MULTILINE)
_HEADER_WITHIN = 16_384
_FOLDERS_SEARCHED = 6
_FILES_TRIED = 100


class Analysis:
    """One version of a game or variant, whose header is in the file `root`. It is checked on first use."""

    def __init__(self, root: Path, texts: Texts) -> None:
        self.root = root
        self.rulebook: Rulebook | None = None
        self._load_errors: list[Diagnostic] = []
        try:
            self.rulebook = load_rulebook(root, overlay=texts)
        except RulebookError as error:
            self._load_errors = list(error.diagnostics)

    @cached_property
    def files(self) -> frozenset[Path]:
        return frozenset([self.root, *(self.rulebook.paths.values() if self.rulebook else ())])

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return diagnose(self.rulebook, quick=True).diagnostics if self.rulebook else self._load_errors

    @cached_property
    def checked(self) -> Checked | None:
        """The checker's output, which exists even if the rules have errors."""
        return analyse(self.rulebook)[0] if self.rulebook else None

    def path_of(self, span: Span) -> Path:
        known = self.rulebook.paths.get(span.source.name) if self.rulebook else None
        # Any other name is a bundled file's, or an absolute path, which `/` leaves as it is.
        return known or library.FOLDER / span.source.name


class AnalysisCache:
    """Holds the open files' texts, and keeps each analysis until one of its files changes."""

    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self._by_root: dict[Path, Analysis] = {}
        self._last_root_of: dict[Path, Path] = {}

    def invalidate(self, changed: Path) -> None:
        """Drops the analyses that read a file, and those with loading problems, which that file may have mended."""
        self._by_root = {
            root: analysis
            for root, analysis in self._by_root.items()
            if changed not in analysis.files and analysis.rulebook and not analysis.rulebook.diagnostics
        }

    def for_file(self, path: Path) -> Analysis | None:
        """The analysis of the rulebook that a file is part of. None for a spreadsheet that no rulebook reads."""
        if self._has_header(path):
            return self._for_root(path)
        last = self._last_root_of.get(path)
        # A game that does not load has no list of files, so a file stays with the game that last read it.
        if last and self._has_header(last):
            analysis = self._for_root(last)
            if path in analysis.files or analysis.rulebook is None:
                return analysis
        for root in filter(self._has_header, islice(_nearby_rulebooks(path), _FILES_TRIED)):
            if path in self._for_root(root).files:
                self._last_root_of[path] = root
                return self._for_root(root)
        return self._for_root(path) if path.suffix == ".rules" else None

    def _for_root(self, root: Path) -> Analysis:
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


def _nearby_rulebooks(path: Path) -> Iterator[Path]:
    """The rulebooks that might read a file, nearest folder first. One that is named after its folder comes first."""
    for folder in path.parents[:_FOLDERS_SEARCHED]:
        with suppress(OSError):
            found = sorted(folder.glob("*.rules"), key=lambda each: (each != library.main_file(folder), each))
            yield from (Path(os.path.realpath(each)) for each in found)
