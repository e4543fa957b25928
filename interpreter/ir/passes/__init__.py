"""The passes, which settle what a rulebook means once for every back end. Each runs on one function at a time.

On the typed tree: `ordering`, `guards`, `masking` and `kind_tests`. Then `lowering` gives the low IR, and `finish`
runs the rest.
"""

from .. import low
from .checks import add_checks
from .lifting import lift_inlines
from .pauses import split_at_pauses
from .steps import count_steps


def parts_of(function: low.Function) -> list[low.Definition]:
    """A function with its meaning spelt out, followed by its continuations."""
    return split_at_pauses(function, add_checks(count_steps(function, function.write())))


def finish(function: low.Function) -> list[low.Definition]:
    """The same for a back end that has no statements inside expressions. Helpers follow the part that they were in."""
    return [lifted for part in parts_of(function) for lifted in lift_inlines(part)]
