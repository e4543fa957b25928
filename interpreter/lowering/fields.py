"""The code that components need: first values, `show`, capacities, grid sizes and cards' settings."""

from functools import partial
from typing import Any

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.demands import Need
from ..checker.types import FLAG, NUMBER, ROLL, TEXT, Kind, ListOf, Type
from ..runtime.routines import Grant
from ..runtime.values import BLANK
from .expressions import lower
from .linker import Linker
from .writer import SELF, Lines, Writer

_BLANKS: dict[Any, Any] = {NUMBER: 0, FLAG: False, TEXT: "", ROLL: BLANK}


def blank_value(found: Type | None) -> Any:
    return () if isinstance(found, ListOf) else _BLANKS.get(found)


def build_value(
    linker: Linker, node: nodes.Expression, name: str, masking: bool = False, decides: Need | None = None
) -> Lines:
    """A function of the state and `self`."""
    writer = Writer(linker, node, decides=decides)
    writer.masking = masking
    writer.bind(SELF)
    return writer.finish(name, ["state", SELF], writer.lines("return _0", lower(writer, node)))


def _put_value(linker: Linker, table: dict[Any, Any], key: Any, value: Any) -> None:
    if isinstance(value, nodes.Number | nodes.Flag):
        table[key] = value.value
    elif isinstance(value, nodes.Expression):
        linker.put(table, key, partial(build_value, linker, value, decides=Need.ALWAYS))
    else:
        table[key] = _with_cards(linker, value)


def _with_cards(linker: Linker, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_with_cards(linker, item) for item in value)
    return linker.layout[value] if isinstance(value, checked.Card) else value


def link_components(linker: Linker) -> None:
    program, layout = linker.program, linker.layout
    for field in program.order:
        if field.kind is None:
            _put_value(linker, layout.compiled.tracks, layout[field], field.node.first or blank_value(field.type))
    for kind in program.thing.family():
        _link_kind(linker, kind)
    for zone in program.zones:
        plan, node = layout[zone], zone.node
        if node.holds is not None:
            linker.attach(plan, "holds", partial(build_value, linker, node.holds))
        if node.sort == "grid":
            linker.attach(plan, "size", partial(_build_size, linker, node))
        for card in zone.cards:
            _link_card(linker, card)


def _link_kind(linker: Linker, kind: Kind) -> None:
    layout, made = linker.layout, linker.layout[kind]
    for member in kind.all_members().values():
        if not isinstance(member, checked.Field):
            continue
        while member.node.first is None and member.overrides is not None:
            member = member.overrides
        key = layout[member.root]
        if member.kind is kind:
            _put_value(linker, made.fields, key, member.node.first or blank_value(member.root.type))
        else:
            made.fields[key] = layout[member.kind].fields[key]
    if kind.show is not None:
        linker.attach(made, "show", partial(build_value, linker, kind.show.node.text, masking=True))
    elif kind.parent is not None:
        made.show = layout[kind.parent].show


def _build_size(linker: Linker, node: Any, name: str) -> Lines:
    writer = Writer(linker, node)
    return writer.finish(
        name, ["state"], writer.lines("return _0 + 0, _1 + 0", lower(writer, node.rows), lower(writer, node.columns))
    )


def _link_card(linker: Linker, card: checked.Card) -> None:
    layout = linker.layout
    made = layout[card]
    for field, value in card.given.items():
        _put_value(linker, made.given, layout[field], value)
    for ability, values in card.grants:
        given: dict[int, Any] = {}
        for place, (value, parameter) in enumerate(zip(values, ability.parameters, strict=True)):
            _put_value(linker, given, place, parameter.default if value is None else value)
        made.grants += (Grant(layout[ability], tuple(given.values())),)
