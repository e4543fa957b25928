"""The functions that components need: first values, `show` texts, capacities, grid sizes and cards' own values."""

from collections.abc import Callable

from ... import ir
from ...runtime import model
from .. import low
from ..passes.masking import mask_show
from .building import At
from .context import Context, Linkage
from .expressions import as_text

_EARLY = ir.Mode(early=True)


def link_components(linkage: Linkage) -> None:
    program, layout = linkage.program, linkage.layout
    firsts: dict[ir.Field, model.FirstValue] = {}
    for field in (each for each in [*program.values.values(), *program.members()] if isinstance(each, ir.Field)):
        if (written := program.first_values.get(field)) is not None:
            firsts[field] = _first_value(linkage, written, field.kind)
        else:
            firsts[field] = firsts[field.overrides] if field.overrides else model.FixedValue(ir.default_of(field.type))
    layout.compiled.tracks = {layout.fields[field]: firsts[field] for field in program.fields if field.kind is None}
    order = {field: place for place, field in enumerate(program.fields)}
    shows = {kind: _show(linkage, kind, text) for kind, text in program.shows.items()}
    for kind, made in layout.kinds.items():
        own = [member for member in kind.all_members().values() if isinstance(member, ir.Field)]
        made.fields = {
            layout.fields[each.root]: firsts[each] for each in sorted(own, key=lambda each: order[each.root])
        }
        if show := next((shows[each] for each in kind.lineage() if each in shows), None):
            linkage.backend.install(made, "show", show, for_people=True)
    for zone in program.zones:
        _link_zone(linkage, zone)
    for card, values in program.card_code.items():
        _link_card(linkage, card, values)


def _of_thing(
    linkage: Linkage,
    at: At,
    kind: ir.Kind | None,
    mode: ir.Mode,
    result: ir.Type,
    give: Callable[[Context], low.Expression],
) -> low.Function:
    """A function of the thing that it is about, or of `None` for the game itself."""
    thing = low.Variable(linkage.program.thing)

    def write() -> low.Block:
        code = linkage.context(mode)
        return (*code.bind_this(at, kind, at.value(thing)), at.returns(give(code)))

    return low.Function(at.span, (thing,), result, write)


def _first_value(linkage: Linkage, node: ir.Expression, kind: ir.Kind | None) -> model.FirstValue:
    if isinstance(node, ir.Literal):
        return model.FixedValue(node.value)
    mode, value = _EARLY._replace(decides=ir.Need.ALWAYS), model.ComputedValue()
    function = _of_thing(
        linkage, At(node.span), kind, mode, node.type, lambda code: code.expression(code.prepared(node))
    )
    linkage.backend.install(value, "code", function)
    return value


def _show(linkage: Linkage, kind: ir.Kind, text: ir.Expression) -> low.Function:
    def give(code: Context) -> low.Expression:
        return as_text(code, mask_show(code.prepared(text), linkage.secrets))

    function = _of_thing(linkage, At(text.span), kind, _EARLY, ir.TEXT, give)
    function.optional = False
    return function


def _link_zone(linkage: Linkage, zone: ir.Zone) -> None:
    plan, at = linkage.layout.zones[zone], At(zone.node.span)
    if capacity := linkage.program.capacities.get(zone):
        here = At(capacity.span)
        holds = _of_thing(
            linkage,
            here,
            zone.kind,
            _EARLY,
            ir.NUMBER,
            lambda code: here.present(code.expression(code.prepared(capacity))),
        )
        holds.optional = False
        linkage.backend.install(plan, "holds", holds)
    if size := linkage.program.grid_sizes.get(zone):

        def write() -> low.Block:
            code = linkage.context(_EARLY)
            sides = (code.expression(code.prepared(side)) for side in (size.rows, size.columns or size.rows))
            return (at.returns(at.call(model.GridSize, *sides)),)

        linkage.backend.install(
            plan, "size", low.Function(at.span, (), low.Native(model.GridSize), write, optional=False)
        )


def _link_card(linkage: Linkage, card: ir.Card, values: ir.CardCode) -> None:
    layout = linkage.layout

    def printed(value: ir.CellValue) -> model.Printed:
        if isinstance(value, tuple):
            return tuple([printed(item) for item in value])
        return layout.cards[value] if isinstance(value, ir.Card) else value

    def card_value(value: ir.Printed | ir.Expression) -> model.CardValue:
        if not isinstance(value, ir.Printed):
            return _first_value(linkage, value, card.kind)
        if isinstance(value.value, ir.Card | tuple):
            return model.NamedCards(printed(value.value))
        return model.FixedValue(value.value)

    made = layout.cards[card]
    if (copies := values.copies) is not None:
        at = At(copies.span)

        def count() -> low.Block:
            code = linkage.context(_EARLY)
            return (at.returns(at.present(code.expression(code.prepared(copies)))),)

        linkage.backend.install(made, "count", low.Function(at.span, (), ir.NUMBER, count, optional=False))
    made.given = {layout.fields[field]: card_value(value) for field, value in values.fields.items()}
    made.grants = tuple(
        model.PrintedGrant(layout.abilities[ability], tuple(map(card_value, given)))
        for ability, given in values.abilities
    )
