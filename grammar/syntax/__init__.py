"""What the rest of the project needs to know about the syntax, derived from `rules.lark`.

Call `syntax()` instead of listing keywords. `derive` works the facts out with Lark, which is slow, so they are kept in
the cache and a warm run never imports it.
"""

import pickle
from functools import cache
from pathlib import Path

from .. import cache as disk_cache
from .facts import BlockRule, LineRule, Phrases, Syntax

__all__ = ["GRAMMAR_FILE", "BlockRule", "LineRule", "Phrases", "Syntax", "grammar_text", "syntax"]

GRAMMAR_FILE = Path(__file__).parent.parent / "rules.lark"


def grammar_text() -> str:
    return GRAMMAR_FILE.read_text(encoding="utf-8")


@cache
def syntax() -> Syntax:
    text = grammar_text()
    key = disk_cache.key("syntax", text)
    if saved := disk_cache.read(key):
        cached: Syntax = pickle.loads(saved)
        return cached
    from .derive import derive

    derived = derive(text)
    disk_cache.write(key, pickle.dumps(derived))
    return derived
