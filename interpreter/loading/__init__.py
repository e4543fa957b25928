"""Finds and reads files, and applies includes and variants."""

from .errors import Conflict, UnreadableRulebook
from .library import Bundled, bundled
from .loader import files_to_watch, load_rulebook, rulebook_from_bundle, rulebook_from_text, with_lines
from .rulebook import Bundle, Rulebook

__all__ = [
    "Bundle",
    "Bundled",
    "Conflict",
    "Rulebook",
    "UnreadableRulebook",
    "bundled",
    "files_to_watch",
    "load_rulebook",
    "rulebook_from_bundle",
    "rulebook_from_text",
    "with_lines",
]
