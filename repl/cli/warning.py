"""The warnings that every command shows, since they may change a deck or a result. `bones check` lists the rest too."""

import sys
from collections.abc import Iterable

from ...grammar.diagnostics import Diagnostic


def worth_showing(found: Iterable[Diagnostic]) -> list[str]:
    """Each once, although two sets of rules may share a file."""
    return list(dict.fromkeys(str(each) for each in found if each.severity == "warning" and not each.cosmetic))


def show_warnings(found: Iterable[Diagnostic]) -> bool:
    """Says whether there were any."""
    texts = worth_showing(found)
    for text in texts:
        print(text, end="\n\n", file=sys.stderr, flush=True)
    return bool(texts)
