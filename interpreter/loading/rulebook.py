"""What loading gives: one tree with every include and variant applied, and the files that it came from."""

from collections.abc import Mapping

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic


@frozen
class Bundle:
    """Every file of a rulebook, enough to load it again with no disk. Keys hold no absolute path."""

    files: Mapping[str, bytes]
    root: str
    """The game or variant that was named."""
    variants: tuple[str, ...] = ()
    """Those stacked on it, in order."""
    bases: Mapping[str, str] = {}
    """For each variant's file, the file of its base."""


@frozen
class Rulebook:
    header: nodes.Header
    """The game's, with `players` as the variants leave it."""
    declarations: tuple[nodes.Declaration, ...]
    """No include or patch is left, and each spreadsheet is a table in its deck."""
    bundle: Bundle
    variants: tuple[nodes.Header, ...] = ()
    inherited_scenarios: frozenset[str] = frozenset()
    """Scenarios whose authors did not have the whole stack of variants before them."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """Warnings, and errors that left enough of a tree to check the rest."""
