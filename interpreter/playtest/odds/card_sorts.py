"""Finds the parts of a formula that look at one card at a time, such as `c.rank is 12 and c.suit is spades`.

Such a part tells only its own value about the card, however many fields it reads. So the cards that give the same value
for every part can be counted as one sort: here the queen of spades, and the 51 others.
"""

from collections.abc import Callable, Hashable
from typing import cast

from ... import ir
from ...game.engine import Engine
from ...ir.lowering.context import free_symbols
from ...runtime.built_ins import items, piles
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import Locals, State, Thing, Value
from ...runtime.secrets import Unseen
from .card_reads import CardReads, code_run_by

_Test = Callable[[State, Thing], Hashable]
_BY_NAME = (items.named, piles.copies)


class CardSorts:
    """`reads` is all that the formula reads of the cards, in its parts or outside them."""

    def __init__(self, engine: Engine, formula: ir.Expression, kind: ir.Kind, *, guarded: bool) -> None:
        self._engine, self._kind, self._guarded = engine, kind, guarded
        self._tests: list[_Test] = []
        self._covered: set[ir.Node] = set()
        self._names: dict[str, None] = {}
        """The names that the formula looks for."""
        self.reads = CardReads(code_run_by(engine.program, formula), kind)
        rest = code_run_by(engine.program, formula, self._is_covered)
        self._rest = CardReads([(unit, node) for unit, node in rest if not self._looks_for_a_name(node)], kind)

    def sort_of(self, state: State, card: Thing) -> Hashable:
        """A key that is equal for cards that the formula cannot tell apart."""
        name = card.name if card.name in self._names else None
        try:
            return self._rest.sort_of(state, card), name, *[test(state, card) for test in self._tests]
        except (RuleError, Unseen):  # the formula may never get as far as that part with this card
            return (self.reads.sort_of(state, card),)

    def _looks_for_a_name(self, node: ir.Node) -> bool:
        match node:
            case ir.CallBuiltIn(arguments=(_, ir.Literal(value=str(name)))) if node.function.body in _BY_NAME:
                self._names[name] = None
                return True
        return False

    def _is_covered(self, node: ir.Node) -> bool:
        """Whether the node is in a part. It is asked about each node before those under it."""
        match node:
            case _ if node in self._covered:
                pass
            case ir.Contains(left=ir.Literal(value=wanted), right=ir.Comprehension(item=item)) if wanted is not None:
                if item.type is node.left.type and (of_item := self._test_for(item)):
                    self._add(item, lambda state, card: _whether(of_item(state, card), wanted))
            case ir.Typed():
                if test := self._test_for(cast(ir.Expression, node)):
                    self._add(node, test)
        return node in self._covered

    def _add(self, part: ir.Node, test: _Test) -> None:
        self._tests.append(test)
        self._covered.update(ir.walk(part))

    def _test_for(self, node: ir.Expression) -> _Test | None:
        """If the node gives a plain value that depends on one card and on no other name, the way to work that out."""
        if node.type not in (ir.FLAG, ir.NUMBER, ir.TEXT, ir.SYMBOL) and not isinstance(node.type, ir.Enum):
            return None
        match free_symbols([node]):
            case [ir.Local() | ir.Parameter() as name] if isinstance(name.type, ir.Kind):
                # A name of a narrower kind is left alone, since the code could not be given just any of the cards.
                if self._kind.is_a(name.type) and (code := self._engine.fragment(node, (name,), guarded=self._guarded)):
                    return lambda state, card: _value(state, code, card)
        return None


def _value(state: State, code: Callable[[State, Locals], Value], card: Thing) -> Hashable:
    value = attempt(state, code, (card,))
    # A text that mentions a secret has more to it than its letters.
    return value if value is None or isinstance(value, int) or type(value) is str else object()


def _whether(value: Hashable, wanted: object) -> Hashable:
    return value == wanted if isinstance(value, int | str) else value
