"""The lines of a `face` that a board does not have."""

from typing import get_args

from ...grammar import nodes
from ...grammar.colours import colour_called, colour_hint
from .. import ir
from .expressions import check, check_as, check_optional
from .fitting import mismatch
from .scope import Scope

FACE_STYLES: tuple[str, ...] = get_args(nodes.FaceStyle)
FACE_KEYWORDS = f"{', '.join(map(repr, FACE_STYLES))}, 'bar', 'status', 'explain', 'let', 'if' and 'for'"


def check_face_line(scope: Scope, node: nodes.Display) -> ir.Display | None:
    context = scope.context
    if scope.body.sort != "face":
        context.error(node, f"'{node.style}' belongs in a face", "Indent it under a 'face', in the block of a kind.")
        return None
    if node.style == "show":
        context.error(node, "'show' cannot stand in a face", f"It may use {FACE_KEYWORDS}.")
        return None
    is_name = node.style in ("picture", "back")
    value = check_as(scope, node.value, ir.TEXT, f"'{node.style}'") if is_name else check(scope, node.value)
    if isinstance(value.type, ir.ResultOf):
        mismatch(scope, value, f"'{node.style}' needs a value")
    elif node.style == "colour":
        _check_colour(scope, node.value, value)
    assert not isinstance(node.title, nodes.ListOf)
    return ir.Display(node.span, node.style, value, None, check_optional(scope, node.title), None)


def _check_colour(scope: Scope, node: nodes.Expression, value: ir.Expression) -> None:
    if not (isinstance(value.type, ir.Enum) or ir.fits(value.type, ir.TEXT)):
        mismatch(scope, value, "'colour' needs a text or an enum value")
    elif isinstance(value, ir.Literal) and value.value and not colour_called(name := str(value.value)):
        scope.context.error(node, f"there is no colour '{name}'", colour_hint(name))
