"""Says why a value is `none`, for the functions that give `none` for only one reason."""

from collections.abc import Callable

from ...runtime import tables
from ...runtime.built_ins import grids, places
from .. import low

_NO_WAY = "no way joins the two places"
_CAUSES: dict[Callable[..., object], str] = {
    tables.look_up: "the table has no value for that key",
    places.distance_on_map: _NO_WAY,
    places.distance_through: _NO_WAY,
    grids.cell: "the grid has no such cell",
}


def cause_of_none(value: low.Expression) -> str:
    """A clause such as "no way joins the two places", or an empty text if the cause is not known."""
    while isinstance(value, low.Cast | low.Keep):
        value = value.value
    return _CAUSES.get(value.function, "") if isinstance(value, low.Call) else ""
