"""Translates the runtime's Python source into the low IR, so that it is written once for both back ends.

The translator only spells out Python's shorthand. What an operator or a method means depends on the classes of its
operands, and the emitter settles that, as it does for a rulebook's own code. `docs/native.md` states the subset.
"""

from .scope import INFERRED, SubsetError
from .sources import Translation, translate

__all__ = ["INFERRED", "SubsetError", "Translation", "translate"]
