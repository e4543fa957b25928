"""Works out what a formula can tell about the cards that it is given.

Cards that it cannot tell apart are counted as one sort, so a flush in five of 52 takes 56 hands and not 2,598,960. Any
use of a card that is not known here is taken to tell everything about it.
"""

from collections.abc import Callable, Hashable, Iterator

from ... import ir
from ...checker.unit_code import code_of
from ...runtime.built_ins import Gives, Takes, items, piles, totals
from ...runtime.fields import field_value
from ...runtime.model import Field, State, Thing, Value

Code = list[tuple[ir.Unit | None, ir.Node]]
"""Nodes, each with the define or the rule that it stands in."""

_HANDS_ON = (ir.Let, ir.Give, ir.ModifierCode, ir.Clause, ir.Comprehension, ir.MakeList, ir.Conditional)
_COMPARING = (items.distinct, items.position)
_COUNTING = (totals.count, totals.empty)


def code_run_by(
    program: ir.Program, formula: ir.Expression, leaves_out: Callable[[ir.Node], bool] = lambda _: False
) -> Code:
    """The formula, and each define that it may call, with its overrides and its `modify` rules."""
    code: Code = [(None, node) for node in ir.walk(formula) if not leaves_out(node)]
    reached: set[ir.Define] = set()
    for _, node in code:
        if isinstance(node, ir.CallDefine) and (define := node.define) not in reached:
            reached.add(define)
            units = (define, *define.overridden, *define.modifiers)
            code += [(unit, part) for unit in units for part in code_of(program, unit) if not leaves_out(part)]
    return code


class CardReads:
    def __init__(self, code: Code, kind: ir.Kind) -> None:
        self._kind = kind
        self.fields: dict[str, ir.Field] = {}
        self._properties: set[str] = set()
        self._reads_kind = False
        self._comparison: ir.Node | None = None
        self.unknown_use: ir.Node | None = None
        """A place that may tell any card from any other, as asking where it lies does."""
        for _, node in code:
            if any(self._holds_cards(part) for part in ir.children(node)):
                self._note(node)
        if any(self._gives_other_cards(unit, node) for unit, node in code):
            self.unknown_use = self.unknown_use or self._comparison

    def sort_of(self, state: State, card: Thing) -> Hashable:
        """A key that is equal for cards that the formula cannot tell apart."""
        if self.unknown_use:
            return card
        values = tuple([(field.name, _exactly(value, field)) for field, value in self.values_of(state, card)])
        return self._reads_kind and card.kind.number, *[getattr(card, name) for name in self._properties], values

    def values_of(self, state: State, card: Thing) -> Iterator[tuple[Field, Value]]:
        read = (field for field in card.kind.fields if field.name in self.fields and not field.private)
        return ((field, field_value(state, card, field)) for field in read)

    def _note(self, node: ir.Node) -> None:
        match node:
            case ir.ReadField() if not node.field.private:
                known = self.fields.get(node.field.name)
                self.fields[node.field.name] = known if known and known.changes else node.field
            case ir.ReadProperty(name="name" | "description"):
                self._properties.add(node.name)
            case ir.IsKind() | ir.Narrow():
                self._reads_kind = True
            case ir.CallDefine():
                if self._holds_cards(node.owner) and (node.define.overridden or node.define.modifiers):
                    self._reads_kind = True
            case ir.Same() if ir.NONE in (node.left.type, node.right.type):
                pass
            case ir.Same() | ir.Contains() | ir.Combine(operator="-"):
                self._comparison = self._comparison or node
            case ir.Combine() if isinstance(node.type, ir.ListOf):
                pass
            case ir.CallBuiltIn() if node.function.body in _COMPARING:
                self._comparison = self._comparison or node
            case ir.CallBuiltIn() if node.function.body in (items.named, piles.copies):
                self._properties.add("name")
            case ir.CallBuiltIn() if node.function.body in _COUNTING or _picks_items(node):
                pass
            case _ if not isinstance(node, _HANDS_ON):
                self.unknown_use = self.unknown_use or node

    def _holds_cards(self, node: ir.Node | None) -> bool:
        """Whether its value may be, or hold, the cards that were given. A zone does so only for others to compare."""
        inner = ir.innermost(node.type) if isinstance(node, ir.Typed) else None
        return isinstance(inner, ir.Kind) and inner.overlaps(self._kind)

    def _gives_other_cards(self, unit: ir.Unit | None, node: ir.Node) -> bool:
        """Whether it may bring in a card from the game, which a given card could be compared with."""
        if isinstance(node, ir.Typed) and isinstance(inner := ir.innermost(node.type), ir.ZoneOf):
            return inner.item.overlaps(self._kind)
        if not self._holds_cards(node):
            return False
        match node:
            case ir.This():
                return not isinstance(unit, ir.Define)
            case ir.ReadLocal():
                return isinstance(node.local, ir.Parameter) and isinstance(node.local.owner, ir.Ability)
            case ir.CallBuiltIn():
                return not _picks_items(node) and node.function.body is not items.named
        return not isinstance(node, (*_HANDS_ON, ir.CallDefine, ir.Combine, ir.Narrow, ir.Default))


def _picks_items(node: ir.CallBuiltIn) -> bool:
    """Whether it only gives some of the items of a list."""
    gives, takes = node.function.gives, set(node.function.takes)
    return gives in (Gives.ITEM, Gives.ITEMS) and takes <= {Takes.LIST, Takes.KEYED, Takes.NUMBER}


def _exactly(value: Value, field: Field) -> Hashable:
    """Equal values can still differ, as two rolls with the same total do. A track may hold a secret."""
    if isinstance(value, tuple):
        return tuple([_exactly(item, field) for item in value])
    if value is None or isinstance(value, int) or type(value) is str:
        return value
    return object() if field.tracked else id(value)
