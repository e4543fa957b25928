"""Works out a board's shape from its line, and refuses what does not go with its keyword."""

from typing import cast

from ..nodes import Shape
from ..source import Span
from ..syntax import syntax
from .fragments import Fields
from .tokens import mistake


def shape_of(keywords: str, fields: Fields, name: Span) -> Shape | None:
    """`keywords` start the line, and `fields` are what the rest of it gives."""
    is_grid, is_hexagon = keywords.endswith("grid"), "rows" in fields and "columns" not in fields
    if keywords != "hex grid" and (is_hexagon or "shape" in fields):
        raise mistake(name, "only a hex grid can have this shape", _form("hex"))
    if ("rows" in fields) != is_grid:
        message = "a grid needs its size" if is_grid else "only a grid has rows and columns"
        raise mistake(name, message, _form("hex" if keywords == "hex grid" else "grid"))
    if is_hexagon and "shape" in fields:
        raise mistake(name, "a hexagon cannot be staggered", _form("hex"))
    if keywords == "map" and ("holds" in fields or "in_piles" in fields or fields.get("visibility", "open") != "open"):
        hint = "For what is hidden or limited at a place, give its kind a zone."
        raise mistake(name, "a map is always open, and holds just its places", hint)
    usual = {"grid": "square", "hex grid": "hexagon" if is_hexagon else "rhombus", "map": "map"}
    return cast(Shape | None, fields.get("shape", usual.get(keywords)))


def _form(keyword: str) -> str:
    return f"The form is: {syntax().usage[keyword]}"
