"""Recognises the `for` loops that only count, test or change each thing by itself, and so go alike in any order."""

from ... import ir
from ...runtime.built_ins import Gives, Takes

_HARMLESS = (ir.For, ir.If, ir.Let, ir.Change)
_OWN, _TOTAL = "each thing's own", "a total"


def is_order_free(loop: ir.For) -> bool:
    """Whether no turn of the loop can read what another wrote, and the order of their writing cannot show."""
    parts = list(ir.walk(loop.condition, *loop.body))
    if any(isinstance(part, ir.Statement) and not isinstance(part, _HARMLESS) for part in parts):
        return False
    changes = [part for part in parts if isinstance(part, ir.Change)]
    ways: dict[ir.Value, set[object]] = {}
    for change in changes:
        if _is_own(change.target, loop):
            way: object = _OWN
        elif not isinstance(change, ir.Set) and change.target.type is ir.NUMBER:
            way = _TOTAL
        elif isinstance(change, ir.Set) and isinstance(change.value, ir.Literal) and _is_count_or_flag(change.value):
            way = change.value.value
        else:
            return False
        ways.setdefault(_symbol(change.target), set()).add(way)
    targets = {change.target for change in changes}
    for part in parts:
        if _may_read_anything(part):
            return False
        if isinstance(part, ir.Place) and part not in targets and _symbol(part) in ways:  # noqa: SIM102
            if not (_is_own(part, loop) and ways[_symbol(part)] == {_OWN}):
                return False
    return all(len(each) == 1 for each in ways.values())


def _is_count_or_flag(literal: ir.Literal) -> bool:
    return literal.type in (ir.NUMBER, ir.FLAG) and isinstance(literal.value, int) and literal.value >= 0


def _is_own(place: ir.Place, loop: ir.For) -> bool:
    owner = place.owner and ir.unnarrowed(place.owner) if isinstance(place, ir.ReadField) else None
    return isinstance(owner, ir.ReadLocal) and owner.local is loop.local


def _symbol(place: ir.Place) -> ir.Value:
    if isinstance(place, ir.ReadLocal):
        return place.local
    if isinstance(place, ir.ReadField):
        return place.field
    return place.value.among[0] if isinstance(place, ir.ReadPhaseValue) else place.value


def _may_read_anything(part: ir.Node) -> bool:
    """It runs other code of the rulebook: a define, an action's heading, a zone's `holds` or a thing's `show`."""
    if isinstance(part, ir.CallBuiltIn):
        function = part.function
        return Takes.ZONE in function.takes or (function.gives is Gives.TEXT and Takes.LIST in function.takes)
    return isinstance(part, ir.CallDefine | ir.Can | ir.Text)
