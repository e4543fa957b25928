"""Fails if any modules import each other, directly or not, even inside a function or under TYPE_CHECKING.

import-linter's `acyclic_siblings` compares the children of each package, so it misses a cycle between a package's
`__init__` and a module inside it.
"""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph(*sys.argv[1:], cache_dir=None)
imports = {module: sorted(graph.find_modules_directly_imported_by(module)) for module in sorted(graph.modules)}
try:
    TopologicalSorter(imports).prepare()
except CycleError as error:
    sys.exit(f"These modules import each other: {' -> '.join(reversed(error.args[1]))}")
