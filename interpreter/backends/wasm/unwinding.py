"""Carries a `Jump` or an `Unseen` out through the calls that lead to it.

WebAssembly's own exceptions take as long as a small game does. So raising one sets the global `$raised`, and branches
to the innermost block called `$unwind`: that of a `try`, or else of the whole function. This pass adds the same branch
after each call of a function that can raise.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

RAISE = "global.set $raised br $unwind"
CHECK = "global.get $raised i32.wrap_i64 br_if $unwind"
"""The emitter puts this after an indirect call."""

_CALL = re.compile(r" call (\$\S+)")


def with_checks(functions: Sequence[str]) -> list[str]:
    """Each text starts with `(func` and a name."""
    callers: defaultdict[str, list[str]] = defaultdict(list)
    raising = []
    for text in functions:
        name = text.split(" ", 2)[1]
        raising += [name] * (RAISE in text or CHECK in text)
        for callee in set(_CALL.findall(text)):
            callers[callee].append(name)
    found = set(raising)
    for name in raising:
        raising += (new := set(callers[name]) - found)
        found |= new
    return [_CALL.sub(lambda call: f"{call[0]} {CHECK}" if call[1] in found else call[0], text) for text in functions]
