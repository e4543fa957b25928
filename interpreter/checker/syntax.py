"""Questions that the syntax tree can answer before any name is resolved."""

from collections.abc import Sequence

from ...grammar import nodes
from .. import ir

_BINDS_A_NAME = (
    nodes.Let
    | nodes.For
    | nodes.TakeTurns
    | nodes.Draw
    | nodes.Peek
    | nodes.Create
    | nodes.Roll
    | nodes.Pick
    | nodes.Ask
    | nodes.AskEach
    | nodes.Choose
)
_LEAVES = (
    *(nodes.Give, nodes.Stop, nodes.Cancel, nodes.EndGame, nodes.Break),
    *(ir.Give, ir.Stop, ir.Cancel, ir.EndGame, ir.Break),
)


def plain_text(node: nodes.Expression) -> str | None:
    """The words of a text that has no `{…}` in it."""
    if isinstance(node, nodes.Text) and all(isinstance(part, str) for part in node.parts):
        return "".join(map(str, node.parts))
    return None


def name_bound_by(node: nodes.Node) -> nodes.Name | None:
    return node.name if isinstance(node, _BINDS_A_NAME) else None


def free_names(node: nodes.Node) -> set[str]:
    """The names that are read as values, less any that a comprehension inside binds."""
    found: set[str] = set()
    bound: set[str] = set()
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, nodes.Name):
            found.add(part.text)
            continue
        label = part.name if isinstance(part, nodes.Field | nodes.Call | nodes.Argument) else None
        waiting += (child for child in nodes.children(part) if child is not label)
        if isinstance(part, nodes.Clause):
            bound.add(part.name.text)
    return found - bound


def always_leaves(block: Sequence[nodes.Statement | ir.Statement]) -> bool:
    """Whether play can never go on to the line after this block."""
    return any(
        all(always_leaves(branch.body) for branch in statement.branches) and always_leaves(statement.otherwise)
        if isinstance(statement, nodes.If | ir.If)
        else isinstance(statement, _LEAVES)
        for statement in block
    )
