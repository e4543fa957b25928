"""Turns a function of the low IR into WebAssembly text, whether it came from a rulebook or from the runtime.

It goes through the function once. Each expression gives an `Operand`, which says what is known of its value, and the
code around it is chosen to suit: constants are folded, tests that cannot fail are dropped, and small functions are
inlined with their arguments' shapes. None of that changes what the function means.

Nothing from a rulebook appears in the text. Its names become numbers, and its values lie in the memory image.
"""

from .callees import Callee, rules_callee, runtime_callee
from .functions import emit_function
from .writer import Symbols

__all__ = ["Callee", "Symbols", "emit_function", "rules_callee", "runtime_callee"]
