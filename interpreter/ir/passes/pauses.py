"""Cuts a function into continuations wherever it can pause, so that a waiting game is plain data.

At a `Suspend`, the rest of the block becomes a new function, a segment. Its frame holds that function and the variables
that are in scope, and is handed to whatever the statement starts. A loop that can pause becomes a segment whose body
goes on with that same segment. Every segment returns the next frame to the trampoline in `runtime.loop`. Frames never
change, so copies of a game share them.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve

from ....grammar.source import Span
from ... import ir
from ...runtime import limits
from ...runtime.lists import has_index
from ...runtime.model import Frame, Segment
from .. import low

Scope = tuple[low.Variable, ...]


class _Exits(NamedTuple):
    """The frames that code goes on with when it leaves a block."""

    end: low.Expression | None
    """None where the block cannot reach its end."""
    on_break: low.Expression | None = None
    on_continue: low.Expression | None = None


def split_at_pauses(function: low.Function, body: low.Block) -> list[low.Definition]:
    if not function.pauses:
        return [low.Definition(function, body)]
    splitter, scope = _Splitter(), tuple(each for each in function.parameters if not each.temporary)
    found = [low.Definition(function, splitter.block(body, 0, scope, _Exits(None)))]
    while splitter.waiting:  # a queue and not recursion, since a block may pause thousands of times
        segment = splitter.waiting.popleft()
        found.append(low.Definition(segment, segment.write()))
    return found


class _Splitter:
    def __init__(self) -> None:
        self.waiting: deque[low.Function] = deque()

    def block(self, body: low.Block, start: int, scope: Scope, exits: _Exits) -> low.Block:
        done: list[low.Statement] = []
        for place in range(start, len(body)):
            node = body[place]
            if _pauses(node):
                after = self._rest(body, place + 1, scope, exits, node.span)
                return (*done, *self._pausing(node, scope, exits._replace(end=after)))
            done.append(_leaving(node, exits))
            scope += _declared(node)
        if exits.end is None or (done and isinstance(done[-1], low.Return)):
            return tuple(done)
        return (*done, low.Return(exits.end.span, exits.end))

    def _rest(self, body: low.Block, start: int, scope: Scope, exits: _Exits, span: Span) -> low.Expression | None:
        """The frame that runs a block from `start`."""
        if start == len(body):
            return exits.end
        if isinstance(last := body[start], low.Return) and isinstance(last.value, low.Read):
            return last.value
        return self._segment(span, scope, lambda _: self.block(body, start, scope, exits))

    def _segment(self, span: Span, scope: Scope, write: Callable[[low.Expression], low.Block]) -> low.Expression:
        """The frame of a new segment. `write` is given that frame too, so that it can loop."""
        own = low.Variable(low.Native(Segment), optional=False)
        unpack = low.Unpack(span, scope, low.Attribute(span, low.Read(span, own), "locals"))
        function = low.Function(span, (own,), low.Native(Frame), lambda: (unpack, *write(frame)), kept=scope)
        kept = low.Tuple(span, tuple([low.Read(span, variable) for variable in scope]))
        frame: low.Expression = low.Call(span, Segment, (low.FunctionValue(span, function), kept))
        self.waiting.append(function)
        return frame

    def _pausing(self, node: low.Statement, scope: Scope, exits: _Exits) -> low.Block:
        span = node.span
        match node:
            case low.Suspend() if exits.end is not None:
                return (low.Declare(span, node.then, exits.end), *node.body)
            case low.If():
                branches = [evolve(each, body=self.block(each.body, 0, scope, exits)) for each in node.branches]
                return (low.If(span, tuple(branches), self.block(node.otherwise, 0, scope, exits)),)
            case low.Loop():
                return (self._loop(span, node.body, scope, exits),)
            case low.ForEach():
                items = low.Variable(low.type_of_items(node), optional=False)
                index = low.Variable(ir.NUMBER, optional=False)
                start = low.Declare(span, items, node.source), low.Declare(span, index, low.Constant(span, 0))
                body = _next_item(node, items, index) + node.body
                return (*start, self._loop(span, body, (*scope, items, index), exits))
        raise AssertionError(f"{type(node).__name__} cannot pause here")

    def _loop(self, span: Span, body: low.Block, scope: Scope, exits: _Exits) -> low.Return:
        def write(again: low.Expression) -> low.Block:
            return self.block(body, 0, scope, _Exits(again, on_break=exits.end, on_continue=again))

        return low.Return(span, self._segment(span, scope, write))


def _pauses(node: low.Statement, loops_around: int = 0) -> bool:
    """Loops that are nested very deeply are cut up too, since a back end may limit how deep they go."""
    if isinstance(node, low.Loop | low.ForEach):
        loops_around += 1
    inside = (each for block in low.blocks_of(node) for each in block)
    return isinstance(node, low.Suspend) or loops_around > limits.LOOPS or any(_pauses(s, loops_around) for s in inside)


def _declared(node: low.Statement) -> Scope:
    declared = (
        (node.variable,) if isinstance(node, low.Declare) else node.variables if isinstance(node, low.Unpack) else ()
    )
    return tuple([variable for variable in declared if not variable.temporary])


def _leaving(node: low.Statement, exits: _Exits) -> low.Statement:
    """Where the loop around a statement has become a segment, its `Break` and `Continue` return frames."""
    match node:
        case low.Break() | low.Continue():
            return low.Return(node.span, exits.on_break if isinstance(node, low.Break) else exits.on_continue)
        case low.If() if exits.on_continue is not None:
            branches = [evolve(each, body=tuple(_leaving(line, exits) for line in each.body)) for each in node.branches]
            return low.If(node.span, tuple(branches), tuple(_leaving(line, exits) for line in node.otherwise))
    return node


def _next_item(loop: low.ForEach, items: low.Variable, index: low.Variable) -> low.Block:
    span = loop.span
    listed, place = low.Read(span, items), low.Read(span, index)
    more: low.Expression = low.Comparison(span, "<", place, low.Length(span, listed))
    more = low.Call(span, has_index, (listed, place)) if loop.lazy else more
    return (
        low.If(span, (low.Branch(span, low.Not(span, more), (low.Break(span),)),)),
        low.Declare(span, loop.variable, low.Item(span, listed, place, loop.variable.optional)),
        low.Assign(span, index, low.Operation(span, "+", place, low.Constant(span, 1), bounded=True)),
    )
