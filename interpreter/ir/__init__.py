"""The typed intermediate representation (IR) that the checker returns.

Every name in it is resolved to a symbol, and every expression has its type. Nodes compare by identity. `passes` turns
this tree into the plain functions of `low`, which is all that a back end reads.
"""

from .expressions import *
from .program import *
from .statements import *
from .symbols import *
from .trees import *
from .types import *
