"""Loads `Rules` from files or from a text."""

from collections.abc import Mapping, Sequence
from os import PathLike

from ...grammar.tree_cache import collector_paused
from ..loading import Bundle, Rulebook, load_rulebook, rulebook_from_bundle, rulebook_from_text
from .engine import Engine
from .game import Rules

__all__ = ["Rules", "from_bundle", "from_rulebook", "load", "load_text"]

Path = str | PathLike[str]


def load(name: Path, variants: Sequence[Path] = (), options: Mapping[str, object] | None = None) -> "Rules":
    """A bundled name or a path, with variants stacked on it in order. Raises `RulebookError` with every mistake."""
    stack = [variants] if isinstance(variants, str | PathLike) else variants
    with collector_paused():
        return from_rulebook(load_rulebook(name, stack), options)


def load_text(text: str, name: str = "rules.rules", options: Mapping[str, object] | None = None) -> "Rules":
    """Like `load`, from the text of a game or of a variant of a bundled game."""
    return from_rulebook(rulebook_from_text(text, name), options)


def from_rulebook(rulebook: Rulebook, options: Mapping[str, object] | None = None) -> "Rules":
    with collector_paused():
        rules = Rules(Engine(rulebook), options or {})
    rules.initial_state(rules.players[0])  # mistakes in laying out the components are mistakes in the rulebook
    return rules


def from_bundle(bundle: Bundle, options: Mapping[str, object] | None = None) -> "Rules":
    return from_rulebook(rulebook_from_bundle(bundle), options)
