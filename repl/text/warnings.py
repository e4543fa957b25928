"""Warnings that may affect a deck or a result. Every command shows these; only `bones check` lists cosmetic ones."""

import sys
from collections.abc import Iterable

from ...grammar.diagnostics import Diagnostic


def worth_showing(found: Iterable[Diagnostic]) -> list[str]:
    """Drops duplicates, which arise when two sets of rules share a file."""
    return list(dict.fromkeys(str(each) for each in found if each.severity == "warning" and not each.cosmetic))


def new_warnings(before: Iterable[Diagnostic], after: Iterable[Diagnostic]) -> list[str]:
    """Those that an edit has brought. One that has only moved to another line is not new."""
    known = {(each.message, each.span.text) for each in before}
    return worth_showing(each for each in after if (each.message, each.span.text) not in known)


def show_warnings(found: Iterable[Diagnostic]) -> bool:
    """Prints them on standard error, and returns whether there were any."""
    texts = worth_showing(found)
    for text in texts:
        print(text, end="\n\n", file=sys.stderr, flush=True)
    return bool(texts)
