"""Widens the types in one piece of code until they hold whatever has happened since a test.

The checker trusts a test such as `target is Mage` for all the code that it guards, though a `do` in between may set
`target` to another kind of thing. The narrow type then spreads into locals and lists. This module takes each doubtful
narrowing back, and follows the wider type to wherever the narrow one went.

Fields, parameters and the results of defines keep their types, because `kind_checks` tests what is stored in them.
The exception is a cell: any cell may be stored as any other, so a stored one may be of any grid.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import ir
from ..runtime.built_ins import Gives
from .facts import Narrowed
from .resolving import cell_type, holder_type, place_type

_STORED = ir.ReadLocal | ir.ReadField | ir.ReadEventValue | ir.ReadPhaseValue | ir.ReadResult | ir.CallDefine


class Inflow(NamedTuple):
    """An expression that a value may come from, and the type that the value has if it does."""

    expression: ir.Expression
    type: ir.Type


class TypeFlow:
    def __init__(self, program: ir.Program, roots: Iterable[ir.Node | None]) -> None:
        self._program = program
        self.nodes = [node for root in roots if root is not None for node in _children_first(root)]
        self._bindings: dict[ir.Value, list[ir.Node]] = {}
        for node in self.nodes:
            if isinstance(node, Narrowed):
                node.certain = _is_certain(node)
            for local, _ in _bound_by(node):
                self._bindings.setdefault(local, []).append(node)

    def widen(self) -> None:
        """Goes through the code until no local's type changes."""
        changed = True
        while changed:
            changed = False
            for node in self.nodes:
                if isinstance(node, ir.Typed):
                    self._widen_expression(node)
                    continue
                for local, source in _bound_by(node):
                    before, local.type = local.type, widened(local.type, source.type)
                    changed = changed or local.type != before

    def _widen_expression(self, node: ir.Typed) -> None:
        if isinstance(node, ir.ReadLocal) and node.local in self._bindings:
            node.type = widened(node.type, node.local.type)
        elif isinstance(node, _STORED):
            node.type = self._of_any_grid(node.type)
        else:
            for source in self._sources(node):
                node.type = widened(node.type, source.type)

    def _of_any_grid(self, found: ir.Type) -> ir.Type:
        if isinstance(found, ir.ListOf):
            return ir.ListOf(self._of_any_grid(found.item))
        return cell_type(self._program) if isinstance(found, ir.CellOf) else found

    def narrowings_behind(self, value: ir.Expression) -> list[Narrowed]:
        """The doubtful narrowings that a value's narrow type came from."""
        found: list[Narrowed] = []
        waiting, followed = [value], set[ir.Value]()
        for node in waiting:
            if isinstance(node, Narrowed):
                found += [] if node.certain else [node]
            elif not isinstance(node, ir.ReadLocal):
                waiting += (source.expression for source in self._sources(node))
            elif node.local not in followed:
                followed.add(node.local)
                bindings = self._bindings.get(node.local, ())
                waiting += (source.expression for binding in bindings for _, source in _bound_by(binding))
        return found

    def _sources(self, node: ir.Typed) -> list[Inflow]:
        match node:
            case Narrowed(thing=inner, certain=False) | ir.Earlier(value=inner):
                return [Inflow(inner, inner.type)]
            case ir.Conditional():
                return [Inflow(way, way.type) for way in (node.chosen, node.otherwise)]
            case ir.MakeList():
                return [Inflow(item, ir.ListOf(item.type)) for item in node.items]
            case ir.Comprehension():
                return [Inflow(node.item, ir.ListOf(node.item.type))]
            case ir.Combine():
                return [_items(node.left), _items(node.right)] if node.operator == "+" else [_items(node.left)]
            case ir.CallBuiltIn() if node.function.gives is Gives.ITEM:
                return [_item(node.arguments[0])]
            case ir.CallBuiltIn() if node.function.gives is Gives.ITEMS:
                return [_items(node.arguments[0])]
            case ir.CallBuiltIn() if node.function.gives is Gives.PLACES:
                places = ((each, place_type(self._program, each.type)) for each in node.arguments)
                return [Inflow(each, ir.ListOf(place)) for each, place in places if place]
            case ir.CallBuiltIn() if node.function.gives is Gives.GROUPS:
                place = place_type(self._program, _item(node.arguments[0]).type)
                return [Inflow(node.arguments[0], ir.ListOf(ir.ListOf(place)))] if place else []
            case ir.ReadProperty(name="occupant", owner=ir.Typed(type=ir.CellOf(item=held))):
                return [Inflow(node.owner, held)]
            case ir.ReadProperty(name="cell", owner=ir.Typed(type=ir.Kind() as kind)):
                return [Inflow(node.owner, cell_type(self._program, kind))]
            case ir.ReadProperty(name="holder", owner=ir.Typed(type=ir.Kind() as kind)):
                return [Inflow(node.owner, holder_type(self._program, kind))]
        return []


def widened(found: ir.Type, other: ir.Type) -> ir.Type:
    """Only kinds are ever in doubt, so every other type stays as it is."""
    return (ir.join(found, other) or found) if isinstance(ir.innermost(other), ir.Kind | ir.CellOf) else found


def _children_first(node: ir.Node) -> Iterator[ir.Node]:
    """Each node after its operands. A loop's source, which gives its local a type, also comes before its body."""
    waiting = [(node, False)]
    while waiting:
        node, is_ready = waiting.pop()
        if is_ready:
            yield node
        elif isinstance(node, ir.For):
            waiting += [(child, False) for child in reversed(ir.children(node)[1:])]
            waiting += [(node, True), (node.source, False)]
        else:
            waiting.append((node, True))
            waiting += [(child, False) for child in reversed(ir.children(node))]


def _is_certain(node: Narrowed) -> bool:
    """Whether the test must still hold. That is so only of `self`, and of a local that has not been set since."""
    if node.fact is None or not node.fact.reliable:
        return False
    thing = node.thing
    if not isinstance(thing, ir.ReadLocal):
        return isinstance(thing, ir.This)
    effects = node.effects_since_test() if thing.local.changes else []
    if effects is None:
        return False
    targets = (effect.target for effect in effects if isinstance(effect, ir.Change))
    return not any(isinstance(target, ir.ReadLocal) and target.local is thing.local for target in targets)


def _item(source: ir.Expression) -> Inflow:
    return Inflow(source, ir.item_of(source.type) or ir.UNKNOWN)


def _items(source: ir.Expression) -> Inflow:
    return Inflow(source, ir.ListOf(_item(source).type))


def _bound_by(node: ir.Node) -> list[tuple[ir.Value, Inflow]]:
    """The locals that a node stores something in, each with what it stores."""
    if isinstance(node, ir.Typed):
        return []
    match node:
        case ir.Let(local=local) | ir.Set(target=ir.ReadLocal(local=local)):
            return [(local, Inflow(node.value, node.value.type))]
        case ir.Add(target=ir.ReadLocal(local=local)):
            return [(local, _items(node.value))]
        case ir.Append(target=ir.ReadLocal(local=local)):
            return [(local, Inflow(node.value, ir.ListOf(node.value.type)))]
        case ir.For() | ir.Clause() | ir.Pick():
            return [(node.local, _item(node.source))]
        case ir.AskFor():
            return [
                (node.local, (_items if node.several else _item)(node.source)),
                (node.candidate, _item(node.source)),
            ]
        case ir.Display(caption=ir.Caption(item=item)):
            return [(item, _item(node.value))]
    return []
