"""What the translator knows while it works on one function."""

import ast
import builtins
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from .....grammar.source import Source, Span
from ....ir import low
from ....ir.lowering.building import At
from ..annotations import resolved

INFERRED = low.Native(object)
"""The type of a variable with no annotation, whose shape is that of whatever it is given."""


class SubsetError(Exception):
    """The runtime uses something that native code cannot do. This is a fault in Rulebones, and not in a rulebook."""

    def __init__(self, span: Span, what: str) -> None:
        super().__init__(f"{span.source.name}:{span.line}: {what} is outside the native subset\n{span.line_text}")


class Scope(ABC):
    def __init__(self, source: Source, function: ast.FunctionDef, names: Mapping[str, object]) -> None:
        self.source, self.names = source, names
        self.variables: dict[str, low.Variable] = {}
        self.starred: dict[str, tuple[low.Variable, ...]] = {}
        """The variables that a parameter such as `*arguments` stands for."""
        self.cleanups: list[list[ast.stmt]] = []
        """The `finally` blocks around the present statement, outermost first."""
        self.stores = Counter(
            [each.arg for each in (*function.args.posonlyargs, *function.args.args)] + stored_names(function)
        )

    @abstractmethod
    def expression(self, node: ast.expr) -> low.Expression: ...

    def optional(self, *nodes: ast.expr | None) -> list[low.Expression | None]:
        return [self.expression(node) if node else None for node in nodes]

    def at(self, node: ast.expr | ast.stmt) -> At:
        end = node.end_lineno or node.lineno, (node.end_col_offset or 0) + 1
        return At(Span(self.source, node.lineno, node.col_offset + 1, *end))

    def refuse(self, node: ast.expr | ast.stmt, what: str = "") -> SubsetError:
        return SubsetError(self.at(node).span, what or f"'{type(node).__name__}'")

    def annotation(self, node: ast.expr) -> object:
        return resolved(ast.unparse(node), self.names)

    def is_global(self, node: ast.expr) -> bool:
        """Whether it names something outside the function, such as `len` or `limits.ITEMS`."""
        if isinstance(node, ast.Attribute):
            return self.is_global(node.value) and isinstance(self.global_value(node.value), type(ast) | type)
        return isinstance(node, ast.Name) and node.id not in self.variables and node.id not in self.stores

    def global_value(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return getattr(self.global_value(node.value), node.attr)
        assert isinstance(node, ast.Name)
        return self.names[node.id] if node.id in self.names else getattr(builtins, node.id)

    def set_name(self, at: At, name: str, value: low.Expression, annotation: object = object) -> low.Statement:
        """A name that is set in only one place is declared there, which tells the emitter that it keeps its value."""
        variable = self.variables.setdefault(name, low.Variable(low.Native(annotation), optional=False))
        return at.declare(variable, value) if self.stores[name] == 1 else at.assign(variable, value)

    @contextmanager
    def own_names(self, *targets: ast.expr) -> Iterator[None]:
        """The names of a comprehension or a lambda, which hide those outside it."""
        names = [name for target in targets for name in stored_names(target)]
        outer = self.variables, self.stores
        self.variables = {name: each for name, each in self.variables.items() if name not in names}
        self.stores = Counter({**self.stores, **dict.fromkeys(names, 1)})
        yield
        self.variables, self.stores = outer


def stored_names(root: ast.AST) -> list[str]:
    """Each name once for each place that sets it, leaving out a comprehension's own names."""
    found, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.append(node.id)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            found.append(node.name)
        waiting += [node.iter, *node.ifs] if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return found


def temporary() -> low.Variable:
    return low.Variable(INFERRED, optional=False)
