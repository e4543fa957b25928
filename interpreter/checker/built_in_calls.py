"""Calls of built-in functions, checked from what each declares that it takes and gives."""

import re
from typing import assert_never

from attrs import define, field

from ...grammar import nodes
from ...grammar.spreadsheets import column_number
from .. import ir
from ..runtime.built_ins import BuiltIn, Gives, Takes, grids, piles, tables, totals
from .context import a
from .fitting import conform, item_type, mismatch, unify
from .resolving import place_type, resolve_ability, resolve_event
from .scope import CheckExpression, Scope
from .syntax import plain_text
from .tables import as_keys

_PLAIN = {Takes.NUMBER: ir.NUMBER, Takes.TEXT: ir.TEXT, Takes.SYMBOL: ir.SYMBOL, Takes.ROLL: ir.ROLL, Takes.DIE: ir.DIE}
_EITHER_ORDER = (Takes.LIST, Takes.THINGS)
_CHECKED_LAST = (*_EITHER_ORDER, Takes.ZONE, Takes.GRID)
_CELL_NAME = re.compile(r"([A-Za-z]{1,4})([1-9][0-9]{0,5})")


def check_built_in_call(scope: Scope, node: nodes.Call, function: BuiltIn, check: CheckExpression) -> ir.Expression:
    context, name, takes = scope.context, node.name.text, function.takes
    context.mention(node.name, function)
    if keyword := next((argument.name for argument in node.arguments if argument.name), None):
        hint = "Write 'x for x in xs by key'." if keyword.text == "key" else f"Write '{function.usage}'."
        return ir.Invalid(node.span, context.error(keyword, f"'{name}' takes no named arguments", hint))
    written = [argument.value for argument in node.arguments]
    if function.body is grids.cell and len(written) == 2 and isinstance(text := written[1], nodes.Text):
        if not (parts := _CELL_NAME.fullmatch(plain_text(text) or "")):
            hint = f"""Write a column's letter and a row's number, as in "D1", or write '{function.usage}'."""
            return ir.Invalid(node.span, context.error(text, "'cell' needs a cell's name that is written out", hint))
        written[1:] = [nodes.Number(each, span=text.span) for each in (int(parts[2]), column_number(parts[1].upper()))]
    if function.longer and len(written) > len(takes):
        takes, function = function.longer.takes, function.longer
    if len(written) != len(takes) and not (takes == (Takes.ORDERED,) and written):
        message = f"'{name}' takes {len(takes)} argument{'s' * (len(takes) > 1)}, not {len(written)}"
        return ir.Invalid(node.span, context.error(node, message, f"Write '{function.usage}'."))
    return _Call(scope, node, function, check, written, f"'{name}'").checked()


@define
class _Call:
    scope: Scope
    node: nodes.Call
    function: BuiltIn
    check: CheckExpression
    written: list[nodes.Expression]
    who: str
    values: list[ir.Expression] = field(factory=list)
    """The arguments in declared order, if they had to be checked first to find that order."""
    item: ir.Type = ir.NOTHING
    """What its list holds. For a function of a board, the type of its cells or places."""
    failed: bool = False
    """A mistake leaves the result's type unknown."""

    def checked(self) -> ir.Expression:
        span, takes = self.node.span, self.function.takes
        if takes[0] in _EITHER_ORDER:
            self.values = [self.check(self.scope, each) for each in self.written]
            if self.function.body in (totals.count, totals.empty):
                self.values = [as_keys(self.values[0])]
            if len(takes) == 2 and not self._is_list_first(*self.values) and self._is_list_first(*self.values[::-1]):
                self.values.reverse()
        places = [*range(1, len(takes)), 0] if takes[0] in _CHECKED_LAST else range(len(takes))
        by_place = {place: self._argument(place) for place in places}
        arguments = tuple(by_place[place] for place in range(len(takes)))
        if self.failed:
            return ir.Invalid(span, ir.UNKNOWN)
        found = self._result(arguments[0])
        if self.function.body is piles.copies:
            self.scope.context.names_sought.append((arguments[1], self.item))
        if takes == (Takes.PAST_VALUE,) and self.scope.event:
            return ir.Earlier(span, found, arguments[0], self.scope.event)
        match arguments:
            case (ir.Named(symbol=ir.Action() as action),) if takes == (Takes.ACTION,):
                return ir.Can(span, found, action, self._owner_of(action))
        return ir.CallBuiltIn(span, found, self.function, arguments)

    def _is_list_first(self, first: ir.Expression, second: ir.Expression) -> bool:
        item = ir.item_of(first.type)
        return item is not None and (self.function.takes[1] is not Takes.ITEM or ir.can_equal(item, second.type))

    def _value(self, place: int) -> ir.Expression:
        return self.values[place] if self.values else self.check(self.scope, self.written[place])

    def _argument(self, place: int) -> ir.Expression:
        scope, takes = self.scope, self.function.takes[place]
        match takes:
            case Takes.NUMBER | Takes.TEXT | Takes.SYMBOL | Takes.ROLL | Takes.DIE:
                return conform(scope, self._value(place), _PLAIN[takes], self.who)
            case Takes.THING:
                return conform(scope, self._value(place), scope.program.thing, self.who)
            case Takes.PLAYER:
                return conform(scope, self._value(place), scope.program.player, self.who)
            case Takes.PLACE:
                return self._place(self._value(place))
            case Takes.PLACES:
                return self._places(ir.as_list(self._value(place)))
            case Takes.ZONE | Takes.GRID:
                return self._zone(self._value(place), "grid" if takes is Takes.GRID else "zone")
            case Takes.LIST | Takes.THINGS:
                return self._list(self._value(place), of_things=takes is Takes.THINGS)
            case Takes.TABLE:
                return self._table(self._value(place))
            case Takes.ITEM:
                return self._member(self._value(0), self._value(place))
            case Takes.AMOUNTS:
                return self._amounts(self._items(place))
            case Takes.FLAGS:
                return self._flags(self._items(place))
            case Takes.ORDERED:
                return self._ordered(self._items(place) if len(self.written) == 1 else self._gathered())
            case Takes.KEYED:
                return self._keyed(self._items(place))
            case Takes.ABILITY | Takes.EVENT | Takes.ACTION:
                return self._named(self.written[place], takes)
            case Takes.PAST_VALUE:
                return self._past(self._value(place))
            case _:
                assert_never(takes)

    def _result(self, first: ir.Expression) -> ir.Type:
        gives = self.function.gives
        match gives:
            case Gives.NUMBER:
                return ir.NUMBER
            case Gives.FLAG:
                return ir.FLAG
            case Gives.TEXT:
                return ir.TEXT
            case Gives.TEXTS:
                return ir.ListOf(ir.TEXT)
            case Gives.ROLL:
                return ir.ROLL
            case Gives.ROLLS:
                return ir.ListOf(ir.ROLL)
            case Gives.PLAYER:
                return self.scope.program.player
            case Gives.ITEM | Gives.CELL:
                return self.item
            case Gives.ITEMS | Gives.PLACES | Gives.VALUES:
                return ir.ListOf(self.item)
            case Gives.LINES | Gives.GROUPS:
                return ir.ListOf(ir.ListOf(self.item))
            case Gives.TOTAL:
                return self.item if self.item is ir.ROLL or isinstance(self.item, ir.TableOf) else ir.NUMBER
            case Gives.ARGUMENT:
                return first.type
            case _:
                assert_never(gives)

    def _fail(self, place: nodes.Node | ir.Node, message: str, hint: str) -> None:
        self.scope.context.error(place, message, hint)
        self.failed = True

    def _place(self, value: ir.Expression) -> ir.Expression:
        place = place_type(self.scope.program, value.type)
        if place is None and isinstance(value.type, ir.Kind):
            has_grid = any(zone.node.sort == "grid" for zone in self.scope.program.zones)
            hint = f"Did you mean '{value.span.text}.cell'?" if has_grid else f"No map holds {a(value.type)}."
            self.scope.context.error(value, f"{self.who} needs a Cell or a place on a map", hint)
        elif place is None:
            mismatch(self.scope, value, f"{self.who} needs a Cell or a place on a map")
        self._on_the_same_board(value, place)
        return value

    def _places(self, value: ir.Expression) -> ir.Expression:
        item = ir.item_of(value.type)
        place = place_type(self.scope.program, item) if item else None
        if place is None and isinstance(item, ir.Kind):
            hint = "For the cells that they stand on, write '[x.cell for x in …]'."
            self._fail(value, f"{self.who} needs cells or places on a map, but this is {a(value.type)}", hint)
        elif place is None and item not in (ir.NOTHING, ir.UNKNOWN):
            mismatch(self.scope, value, f"{self.who} needs a list of cells or of places on a map")
        if item is not ir.NOTHING:
            self._on_the_same_board(value, place)
        return value

    def _on_the_same_board(self, value: ir.Expression, place: ir.Type | None) -> None:
        if place is None:
            self.failed = True
        elif self.item is not ir.NOTHING and isinstance(place, ir.CellOf) != isinstance(self.item, ir.CellOf):
            self._fail(value, f"{self.who} cannot mix the cells of a grid with the places of a map", "")
        else:
            self.item = ir.join(self.item, place) or self.item

    def _zone(self, value: ir.Expression, sort: str) -> ir.Expression:
        if not isinstance(value.type, ir.ZoneOf):
            held = mismatch(self.scope, value, f"{self.who} needs a {sort}")
        elif sort == "grid" and isinstance(value, ir.ReadZone) and value.zone.node.sort != "grid":
            held = self.scope.context.error(value, f"'{value.zone.name}' is not a grid")
        else:
            held = value.type.item
        self.item = ir.CellOf(held)
        return value

    def _list(self, value: ir.Expression, of_things: bool) -> ir.Expression:
        if not self.failed:
            self.item = ir.item_of(value.type) or mismatch(self.scope, value, f"{self.who} needs a list or a zone")
        if of_things and not isinstance(self.item, ir.Kind) and self.item not in (ir.UNKNOWN, ir.NOTHING):
            self.item = mismatch(self.scope, value, f"{self.who} needs things")
        return value

    def _table(self, value: ir.Expression) -> ir.Expression:
        found = value.type
        self.item = (
            found.value if isinstance(found, ir.TableOf) else mismatch(self.scope, value, f"{self.who} needs a table")
        )
        return value

    def _member(self, among: ir.Expression, value: ir.Expression) -> ir.Expression:
        if not self._is_list_first(among, value):
            message = f"{a(value.type)} has no position in {a(among.type)}"
            self._fail(self.node, message, f"Write '{self.function.usage}'.")
        return ir.as_list(value) if isinstance(ir.item_of(among.type), ir.ListOf) else value

    def _items(self, place: int) -> ir.Expression:
        value = self._value(place)
        self.item = item_type(self.scope, value, self.who)
        return value

    def _gathered(self) -> ir.Expression:
        """Several arguments, as one list."""
        values = [self.check(self.scope, each) for each in self.written]
        self.item, items = unify(self.scope, values, f"{self.who} compares values of one type")
        return ir.MakeList(self.node.span, ir.ListOf(self.item), items)

    def _amounts(self, value: ir.Expression) -> ir.Expression:
        if isinstance(self.item, ir.TableOf):
            self.function = tables.TOTAL
            if self.item.value not in (ir.NUMBER, ir.UNKNOWN):
                self._fail(value, f"only tables of numbers can be added, but this is {a(ir.ListOf(self.item))}", "")
        elif self.item not in (ir.NUMBER, ir.ROLL, ir.UNKNOWN, ir.NOTHING):
            hint = f"Write '{self.function.name}(x.field for x in xs)'."
            if self.item is ir.FLAG:
                hint = "Count with 'count(x for x in xs if …)'."
            self._fail(value, f"{self.who} needs numbers, but this is {a(ir.ListOf(self.item))}", hint)
        return value

    def _flags(self, value: ir.Expression) -> ir.Expression:
        if self.item not in (ir.FLAG, ir.UNKNOWN, ir.NOTHING):
            hint = f"Write '{self.function.name}(<condition> for x in xs)', or use 'empty(…)'."
            self.scope.context.error(value, f"{self.who} needs flags, but this is {a(ir.ListOf(self.item))}", hint)
        return value

    @property
    def _has_key(self) -> bool:
        return isinstance(self.written[0], nodes.Comprehension) and self.written[0].key is not None

    def _ordered(self, value: ir.Expression) -> ir.Expression:
        if self._has_key or not ir.is_ordered(self.item):
            name = self.function.name
            better = "highest" if name == "max" else "lowest"
            hint = f"To find the things with the {name}, write '{better}(x for x in xs by …)'."
            self._fail(self.written[0], f"{self.who} needs plain numbers, but this gives {a(self.item)}", hint)
        return value

    def _keyed(self, value: ir.Expression) -> ir.Expression:
        if not (self._has_key or ir.is_ordered(self.item)):
            hint = f"Write '{self.function.name}(x for x in xs by …)'."
            self.scope.context.error(value, f"{self.who} needs a 'by' to order {self.item}", hint)
        return value

    def _named(self, name: nodes.Expression, takes: Takes) -> ir.Expression:
        context = self.scope.context
        symbol: ir.Ability | ir.Event | None = None
        if not isinstance(name, nodes.Name):
            context.error(name, f"{self.who} needs a plain name here", "Leave out any quotes or arguments.")
        elif takes is Takes.ABILITY:
            symbol = resolve_ability(context, name)
        else:
            symbol = resolve_event(context, name, self.scope.owner)
        if takes is Takes.ACTION and isinstance(symbol, ir.Phase):
            context.error(name, f"'{symbol.name}' is a phase, and {self.who} needs an action")
        return ir.Named(name.span, ir.NONE, symbol) if symbol else ir.Invalid(name.span, ir.UNKNOWN)

    def _owner_of(self, action: ir.Action) -> ir.This | None:
        """`self`, if this is a define, rule, action or preference of a thing that has the action."""
        scope = self.scope
        ability = scope.owner if isinstance(scope.owner, ir.Ability) else None
        if not isinstance(scope.unit, ir.Define | ir.Rule | ir.Action | ir.Strategy) or ability is not action.ability:
            return None
        if scope.kind and action.kind and scope.kind.is_a(action.kind):
            return ir.This(self.node.span, scope.kind, implied=True)
        return None

    def _past(self, value: ir.Expression) -> ir.Expression:
        if isinstance(self.scope.unit, ir.Invariant) and self.scope.event:
            self.scope.event.has_snapshot = True
        else:
            hint = "It is for 'invariant name: after <event>'."
            self._fail(self.node.name, f"{self.who} has no event to look back to here", hint)
        return ir.as_list(value)
