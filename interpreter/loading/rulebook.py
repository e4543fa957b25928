"""What loading gives: one tree with every include and variant applied, and the files that it came from."""

from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Source
from ...grammar.spreadsheets import SheetDeck
from .errors import Conflict, ReplacedDeck

EDITION = 2
"""Goes up when a correction changes how rules play, so that a game saved before it can go on as it began."""


@frozen
class Bundle:
    """All that is needed to load a rulebook again without the disk and without guessing. Keys hold no absolute path."""

    files: Mapping[str, bytes]
    """The text of each .rules file, in UTF-8."""
    root: str
    """The game or variant that was named."""
    variants: tuple[str, ...] = ()
    """The keys of the variants stacked on it, in order."""
    bases: Mapping[str, str] = {}
    """For each variant's file, the file of its base."""
    names: Mapping[str, str] = field(factory=dict, eq=False)
    """Each file's name in messages. The default is its key without `folder1/`."""
    edition: int = EDITION
    """The edition of the language's semantics that these rules are played by. Only a save has an earlier one."""
    decks: Mapping[str, SheetDeck] = {}
    """The deck read from each spreadsheet, by the file and line that name it, as in `folder1/game.rules:7`."""


@frozen
class Rulebook:
    header: nodes.Header
    """The game's header, with `players` as the variants leave it."""
    declarations: tuple[nodes.Declaration, ...]
    """No include or patch is left, and each spreadsheet is a table in its deck."""
    bundle: Bundle
    variants: tuple[nodes.Header, ...] = ()
    inherited_scenarios: frozenset[str] = frozenset()
    """The scenarios that were written without some of these variants, which may therefore change their results."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """Warnings, and errors that left enough of a tree to check the rest."""
    doubtful_names: frozenset[str] = frozenset()
    """Names that may be declared in parts dropped after an error. The checker does not report them as unknown."""
    paths: Mapping[str, Path] = field(factory=dict, eq=False)
    """The real path of each file that was read from disk, by the name of its `Source`."""
    homes: Mapping[str, Path] = field(factory=dict, eq=False)
    """The real folder of the game and then of each variant, by its file's key. Rules from a save have none."""
    base_files: frozenset[str] = field(default=frozenset(), eq=False)
    """If there are variants, the names of the base game's files."""
    sheet_decks: Mapping[Source, SheetDeck] = field(factory=dict, eq=False)
    """How each table that came from a spreadsheet was read, by the source of its span."""
    replaced_decks: tuple[ReplacedDeck, ...] = field(default=(), eq=False)
    columns_read: frozenset[tuple[str, str]] = field(default=frozenset(), eq=False)
    """Each map and column whose values an entry's `for` has written into its cards."""

    @property
    def folders(self) -> tuple[Path, ...]:
        """Where to look for a picture: in the folder of each variant, the last one first, and then in the game's."""
        return tuple(dict.fromkeys(reversed(list(self.homes.values()))))

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The errors that say that two of the variants cannot be used together."""
        return tuple(diagnostic for diagnostic in self.diagnostics if isinstance(diagnostic, Conflict))
