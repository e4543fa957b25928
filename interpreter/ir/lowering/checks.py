"""The functions for invariants, scenarios, possibles, metrics, boards, faces and the score."""

from functools import partial

from ... import ir
from ...runtime import model, ordering
from .. import low
from ..order import trace_block
from .building import At, native
from .context import THIS, Context, Linkage
from .events import pausing_function
from .layout import named, setting
from .statements import PANELS, lower_block
from .strategies import link_strategy

_GUARDED = ir.Mode(guarded=True)


def link_checks(linkage: Linkage) -> None:
    program, compiled, install = linkage.program, linkage.layout.compiled, linkage.backend.install
    for invariant, made in linkage.layout.invariants.items():
        function = low.Function(invariant.node.span, (), None, partial(_invariant, linkage, invariant))
        install(made, "check", function, for_people=True)
    compiled.scenarios = {name: _scenario(linkage, each) for name, each in program.scenarios.items()}
    for name, possible in program.possibles.items():
        compiled.possibles[name] = model.Possible(*named(possible, "possible"), within=possible.node.within)
        install(compiled.possibles[name], "holds", reading_function(linkage, possible.condition, ir.PURE, as_test=True))
    for name, metric in program.metrics.items():
        compiled.metrics[name] = model.Metric(*named(metric, "metric"))
        install(compiled.metrics[name], "read", reading_function(linkage, metric.value, ir.PURE))
    compiled.strategies = {name: link_strategy(linkage, each) for name, each in program.strategies.items()}
    boards = [_board(linkage, board) for board in program.boards.values()]
    compiled.boards = tuple(board for board in boards if not board.kind)
    compiled.sheets = tuple(board for board in boards if board.kind)
    for kind, face in program.faces.items():
        compiled.faces[linkage.layout.kinds[kind]] = drawn = model.Board(face.name, "face", face.span)
        install(drawn, "draw", _drawing(linkage, face), for_people=True)
    if score := program.player.members.get("score"):
        install(compiled, "score", _score(linkage, score))


def reading_function(linkage: Linkage, node: ir.Expression, mode: ir.Mode, as_test: bool = False) -> low.Function:
    """An expression that needs nothing but the state."""
    at = At(node.span)

    def write() -> low.Block:
        code = linkage.context(mode)
        value = code.expression(code.prepared(node))
        return (at.returns(at.truth(value) if as_test else value),)

    return low.Function(at.span, (), node.type, write, optional=not as_test)


def block_function(
    linkage: Linkage, at: At, block: ir.Block, unit: ir.Unit | None, guarded: bool = False
) -> low.Function:
    """A scenario or an edit."""

    def write(code: Context, _: low.Variable) -> low.Block:
        if linkage.demands is not None:
            trace_block(linkage.program, linkage.demands, block)
        return lower_block(code, block)

    return pausing_function(linkage, unit, at, write, mode=ir.Mode(guarded, ir.Need.ALWAYS))


def _invariant(linkage: Linkage, invariant: ir.Invariant) -> low.Block:
    at, outer = At(invariant.node.span), linkage.context(ir.PURE, invariant)

    def write(code: Context) -> low.Block:
        body = lower_block(code, invariant.body)
        return (at.when(code.expression(code.prepared(invariant.condition)), *body),) if invariant.condition else body

    zones = linkage.demands and linkage.demands.probed.get(invariant)
    if not zones:
        return write(outer)
    probe = ordering.OrderProbe(at.span, tuple(linkage.layout.zones[zone] for zone in zones), False)
    linkage.backend.install(probe, "code", outer.closure(at.span, (), None, write).function)
    return (at.run(ordering.probe, at.record(probe), at.tuple_of()),)


def _scenario(linkage: Linkage, scenario: ir.Scenario) -> model.Scenario:
    options = {name: setting(value) for name, value in scenario.options.items()}
    made = model.Scenario(*named(scenario, "scenario"), players=scenario.players, options=options)
    if not scenario.problems:
        function = block_function(linkage, At(scenario.node.span), scenario.body, scenario)
        linkage.backend.install(made, "start", function, for_people=True)
    return made


def _board(linkage: Linkage, board: ir.Board) -> model.Board:
    node, layout = board.node, linkage.layout
    made = model.Board(*named(board, "board"), alone=node.alone, at_end=node.at_end, if_room=node.if_room)
    made.phases = tuple(layout.events[each] for each in board.phases)
    made.kind = layout.kinds[board.kind] if board.kind else None
    linkage.backend.install(made, "draw", _drawing(linkage, board), for_people=True)
    return made


def _drawing(linkage: Linkage, board: ir.Board | ir.Face) -> low.Function:
    at = At(board.node.span)
    panels, thing = native(list[model.Panel]), low.Variable(linkage.program.thing)

    def write() -> low.Block:
        code = linkage.context(_GUARDED, board)
        code.variables[PANELS] = panels
        return code.bind_this(at, board.kind, at.value(thing)) + lower_block(code, board.body)

    return low.Function(at.span, (panels, thing), None, write)


def _score(linkage: Linkage, score: ir.Member) -> low.Function:
    player = low.Variable(linkage.program.player, optional=False, symbol=THIS)
    span = score.node.span if isinstance(score, ir.Define | ir.Field) else score.span
    at, this = At(span), ir.This(span, player.type, implied=True)

    def write() -> low.Block:
        code = linkage.context()
        code.variables[THIS] = player
        if isinstance(score, ir.Field):
            return (at.returns(at.present(code.expression(ir.ReadField(span, ir.NUMBER, score, this)))),)
        assert isinstance(score, ir.Define)
        value: ir.Expression = ir.CallDefine(span, ir.NUMBER, score, this)
        if zones := linkage.demands and linkage.demands.probed.get(score):
            value = ir.Probe(span, ir.NUMBER, value, tuple(zones))
        return (at.returns(at.present(code.expression(value))),)

    return low.Function(span, (player,), ir.NUMBER, write, optional=False)
