"""What the checker records for editors: what each name refers to, and what an unknown one could have been."""

from attrs import define, frozen

from ...grammar import nodes
from .. import ir
from ..runtime.built_ins import BuiltIn


@define(eq=False, repr=False)
class BuiltInValue(ir.Value):
    """A built-in name such as `players`, or a built-in field such as `holder`."""


Referent = ir.Symbol | BuiltIn


@frozen
class UnknownName:
    name: nodes.Name
    candidates: dict[str, ir.Symbol | None]
    """The names that could stand there, each with its symbol if that was at hand."""
    is_expression: bool
    """It stands alone as a value, so a call or a keyword could stand there too."""
