"""The passes, which settle what a rulebook means once for every back end. Each runs on one function at a time.

On the typed tree: `ordering`, `guards`, `masking` and `kind_tests`. Then `lowering` gives the low IR, and `finish`
runs the rest.
"""

from .. import low
from .checks import add_checks
from .lifting import lift_inlines
from .pauses import split_at_pauses
from .steps import count_steps


def finish(function: low.Function) -> list[low.Definition]:
    """A function as a back end takes it, followed by its continuations and the helpers that were lifted out of it."""
    body = add_checks(count_steps(function, function.write()))
    return [lifted for part in split_at_pauses(function, body) for lifted in lift_inlines(part)]
