"""The tree below the root's choices.

- UCB1 selects a choice, counting only the tries in which that choice was on offer. With a strategy, its favourites are
  tried first and others are added as visits grow (progressive widening).
- A node stands for the choices that a seat has seen since the root. After a secret choice the other seats go on from
  one node, whatever was chosen, so that what they learn to do cannot depend on it (multiple-observer ISMCTS).
- While nothing is hidden and no chance has intervened, a node is one **exact** position. Its results are passed up the
  tree once they are proved (MCTS-Solver), so a forced win is taken and a forced loss is avoided.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import TypeAlias

from attrs import define, field

from ...asking import waiting_question
from ...generator import Generator
from ...model import Cell, Move, State, Strategy, Thing, Value, Zone
from ...subset import inlined
from ..bots import ranked, seeing_scores
from .evaluation import WIN

Key: TypeAlias = tuple[object, ...]

EXPLORATION = 70
"""UCB1's exploration constant, as a percentage of the range of results."""
WIDENING = 64
"""With a strategy, a node offers one more choice at this many visits, then at 4 times as many, 9 times and so on."""

_BITS = 12
_TABLE = 1024
_ROOT_LOGS: tuple[int, ...] = tuple([round(sqrt(log(max(count, 1))) * 2**_BITS) for count in range(_TABLE)])
_ROOT_LOGS_OF_POWERS: tuple[int, ...] = tuple([round(sqrt(log(_TABLE << power)) * 2**_BITS) for power in range(64)])
_INVERSE_ROOTS: tuple[int, ...] = tuple([round(2**_BITS / sqrt(max(count, 1))) for count in range(_TABLE)])


@inlined
def _root_log(count: int) -> int:
    """The square root of the logarithm, with `_BITS` binary places. It grows slowly, so large counts are rounded."""
    power = 0
    while count >= _TABLE << power:
        power += 1
    return _ROOT_LOGS_OF_POWERS[power - 1] if power else _ROOT_LOGS[count]


@inlined
def _inverse_root(count: int) -> int:
    """One over the square root, with `_BITS` binary places."""
    halvings = 0
    while count >= _TABLE:
        count, halvings = count >> 2, halvings + 1
    return _INVERSE_ROOTS[count] >> halvings


@define(eq=False)
class Node:
    """A choice, and the position that follows it."""

    seat: int
    """Who makes the choice. The results are that seat's."""
    visits: int = 0
    total: int = 0
    mean: int = 0
    doubt: int = 0
    """One over the square root of `visits`."""
    offered: int = 0
    proven: list[int] | None = None
    """The exact worth to each seat, once it is known."""
    order: list[int] | None = None
    """In an exact position, the indexes of the moves in the order that they are tried."""
    tried: "list[Node] | None" = None
    """The nodes for the first few of them."""
    children: "dict[Key, Node] | None" = None
    """In any other position, the nodes for the choices that have been tried."""

    def child(self, key: Key, seat: int) -> "Node":
        if self.children is None:
            self.children = {}
        found = self.children.get(key)
        if found is None:
            found = self.children[key] = Node(seat)
        return found


@define(eq=False)
class Tree:
    strategy: Strategy | None
    generator: Generator
    graded: bool
    """Whether one win can be worth more than another."""
    views: list[Node]
    """In the present try, the node that each seat goes on from, unless the position is exact."""
    top: Node
    """What the other seats go on from if the choice at the root is secret."""
    path: list[Node] = field(factory=list)
    """The choices of the present try."""
    least: int = 0
    most: int = -WIN
    """The range of the results so far."""

    def enter(self, state: State, node: Node) -> None:
        """Begins a try with this choice of the deciding seat."""
        self.path.clear()
        self.path.append(node)
        others = self.top if is_secret(state) else node
        for seat in range(len(self.views)):
            self.views[seat] = node if seat == state.seat else others

    def select_exactly(self, state: State) -> int:
        """Adds a choice to the path from an exact position, and gives its index."""
        parent = self.path[-1]
        if parent.order is None or parent.tried is None:
            parent.order, parent.tried = self._ranked(state), []
        order, tried = parent.order, parent.tried
        if len(tried) < self._width(parent, len(order)):
            place = len(tried)
            tried.append(Node(state.seat))
        else:
            place = self.most_promising(tried, parent.visits)
        node = tried[place]
        self.path.append(node)
        for seat in range(len(self.views)):
            self.views[seat] = node
        return order[place]

    def select(self, state: State) -> int:
        """Adds a choice to the path from any position, and gives its index."""
        seat, moves = state.seat, state.moves
        parent, order = self.views[seat], self._ranked(state)
        offered: list[Node] = []
        keys: list[Key] = []
        for place in range(self._width(self.path[-1], len(order))):
            keys.append(_key(state, moves[order[place]]))
            node = parent.child(keys[-1], seat)
            node.offered += 1
            offered.append(node)
            if not node.visits:
                break
        place = self.most_promising(offered, 0) if offered[-1].visits else len(offered) - 1
        self.path.append(offered[place])
        secret = is_secret(state)
        for other, view in enumerate(self.views):
            if secret and other != seat:
                self.views[other] = view.child((seat,), seat)
            else:
                self.views[other] = offered[place] if view is parent else view.child(keys[place], seat)
        return order[place]

    def back_up(self, worths: list[int]) -> None:
        """Counts the result of the present try."""
        if self.most < self.least:
            self.least = self.most = worths[0]
        for worth in worths:
            self.least, self.most = min(self.least, worth), max(self.most, worth)
        path = self.path
        for node in path:
            node.visits += 1
            node.total += worths[node.seat]
            node.mean, node.doubt = node.total // node.visits, _inverse_root(node.visits)
        while len(path) > 1 and path[-1].proven is not None:
            node = path.pop()
            path[-1].proven = node.proven if self.is_won(node) else _best_proven(path[-1])

    def is_won(self, node: Node) -> bool:
        """Whether the choice is proved to give the best result that there can be."""
        return node.proven is not None and node.proven[node.seat] >= WIN and not self.graded

    def _ranked(self, state: State) -> list[int]:
        if self.strategy is not None and len(state.moves) > 1:
            return ranked(seeing_scores(state, self.strategy), self.generator)
        order = list(range(len(state.moves)))
        self.generator.shuffle(order)
        return order

    def _width(self, parent: Node, choices: int) -> int:
        if self.strategy is None:
            return choices
        width = 1
        while width < choices and width * width * WIDENING <= parent.visits:
            width += 1
        return width

    def most_promising(self, nodes: list[Node], offered: int) -> int:
        """UCB1. `offered` is how often all of them were on offer, or 0 if each has its own count."""
        reach = ((self.most - self.least) or WIN) * EXPLORATION // 100
        shared = reach * _root_log(offered) >> _BITS
        best, highest = 0, -2 * WIN
        for place, node in enumerate(nodes):
            if node.proven is not None:
                priority = node.proven[node.seat] - 1  # on a tie, prefer an unproved choice
            else:
                bonus = shared if offered else reach * _root_log(node.offered) >> _BITS
                priority = node.mean + (bonus * node.doubt >> _BITS)
            if priority > highest:
                best, highest = place, priority
        return best


def is_secret(state: State) -> bool:
    """Whether the other seats will not see what is chosen now."""
    question = waiting_question(state)
    return question is not None and (question.secretly or question.together)


def _best_proven(parent: Node) -> list[int] | None:
    """The worths after the best choice from an exact position, if all its choices are proved."""
    assert parent.order is not None and parent.tried is not None
    if len(parent.tried) < len(parent.order):
        return None
    best: list[int] | None = None
    for node in parent.tried:
        if node.proven is None:
            return None
        if best is None or node.proven[node.seat] > best[node.seat]:
            best = node.proven
    return best


def _key(state: State, move: Move) -> Key:
    """Identifies a choice across fresh deals. The part that differs most often comes first, to tell keys apart soon."""
    live, values = move.live, move.values
    chosen = _part(state, values[0]) if len(values) == 1 else _parts(state, values)
    return chosen, live.routine, state.seat, _part(state, live.owner), _parts(state, live.arguments)


def _parts(state: State, values: Sequence[Value]) -> Key:
    return tuple([_part(state, value) for value in values]) if values else ()


def _part(state: State, value: Value) -> object:
    """A deal may have an identical card in place of another, and has its own copy of whatever was created in play."""
    if isinstance(value, Thing):
        if value.unique or not value.kind.constant:
            return value.id
        return value.look, _part(state, state.where[value.index]), _part(state, state.cell_of[value.index])
    if isinstance(value, Zone | Cell):
        return value.index
    if isinstance(value, int):
        return int(value)
    return _parts(state, value) if isinstance(value, tuple | list) else value
