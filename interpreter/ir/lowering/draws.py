"""Tells the ledger of each card that a statement turns up, and whom it is for. See `runtime/bulk/cards/ledger.py`.

Whom a draw is for must not depend on the card that comes, or the draw would be no fair trial of that card. So the zone
that it goes to counts only if the rulebook moves it there whatever it is.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ... import ir
from ...runtime import decks, ordering
from ...runtime.model import Drawing
from .. import low
from .building import At, Operand
from .context import Context

_Naming = ir.Draw | ir.Peek | ir.Pick | ir.Let
_Straight = _Naming | ir.Change | ir.Say | ir.Reveal | ir.RollDice | ir.Deal | ir.Move
"""The statements that always go on to the next."""


@contextmanager
def looping(code: Context, local: ir.Local) -> Iterator[None]:
    """In the body of a loop over players, draws are for the loop's player."""
    outer = code.drawer
    code.drawer = local if local.type is code.program.player else outer
    yield
    code.drawer = outer


def find_sure_moves(code: Context, block: Sequence[ir.Statement]) -> None:
    """Notes the statements and expressions whose cards the block goes on to move, whatever they are."""
    for place, node in enumerate(block):
        if isinstance(node, ir.Move):
            code.surely_moved.add(ir.unnarrowed(node.things))
        elif isinstance(node, ir.Draw) and node.target is not None:
            code.surely_moved.add(node)
        elif isinstance(node, _Naming) and _is_moved(node.local, block, place + 1):
            code.surely_moved.add(ir.unnarrowed(node.value) if isinstance(node, ir.Let) else node)


def _is_moved(local: ir.Local, block: Sequence[ir.Statement], start: int) -> bool:
    told = {local}
    for place in range(start, len(block)):
        node = block[place]
        if isinstance(node, ir.Move) and _reads(node.things, told):
            things = ir.unnarrowed(node.things)
            return isinstance(things, ir.ReadLocal) and things.local is local and not _reads(node.target, told)
        if not isinstance(node, _Straight):
            return False
        if isinstance(node, ir.Let) and _reads(node.value, told):
            told.add(node.local)
    return False


def _reads(node: ir.Node, names: set[ir.Local]) -> bool:
    return any(isinstance(part, ir.ReadLocal) and part.local in names for part in ir.walk(node))


def drawer(code: Context) -> Operand:
    return code.variables.get(code.drawer) if code.drawer else None


def drawing(code: Context, node: ir.Node) -> low.Expression:
    return At(node.span).record(Drawing(node.span.line, node in code.surely_moved))


def told(code: Context, node: ir.Node, drawn: Operand) -> low.Expression:
    """The card or the cards that were drawn, once the ledger has heard of them."""
    return At(node.span).call(decks.tell_ledger, drawn, drawer(code), drawing(code, node))


def tell(code: Context, node: ir.Node, drawn: low.Variable) -> low.Statement:
    at = At(node.span)
    return at.when(at.is_present(at.state("ledger", optional=True)), low.Evaluate(at.span, told(code, node, drawn)))


def tell_turn(at: At, player: Operand) -> low.Statement:
    ledger = at.state("ledger", optional=True)
    call = low.CallMethod(at.span, ledger, "turn_is", at.values((low.STATE, player)))
    return at.when(at.is_present(ledger), low.Evaluate(at.span, call))


def at_top_of(code: Context, loop: ir.For | ir.TakeTurns) -> low.Block:
    """A loop that goes down a shuffled zone, and moves each card, draws those cards."""
    if not isinstance(loop, ir.For) or loop.condition or not _is_moved(loop.local, loop.body, 0):
        return ()
    source = loop.source.zone if isinstance(loop.source, ir.ZoneAsList) else loop.source
    if not (isinstance(source, ir.CallRuntime) and source.function is ordering.in_order):
        return ()
    code.surely_moved.add(loop)
    return (tell(code, loop, code.variables[loop.local]),)
