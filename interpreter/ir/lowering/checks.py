"""The functions for invariants, scenarios, possibles, metrics, strategies, boards and the score."""

from collections.abc import Sequence
from functools import partial

from ... import ir
from ...runtime import model, ordering
from .. import low
from ..order import trace_block
from .building import At, native, temporary
from .context import THIS, Context, Linkage, free_symbols
from .effects import bind
from .events import pausing_function
from .layout import named, setting
from .offers import bind_move
from .statements import PANELS, lower_block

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
    compiled.strategies = {name: _strategy(linkage, each) for name, each in program.strategies.items()}
    boards = [_board(linkage, board) for board in program.boards.values()]
    compiled.boards = tuple(board for board in boards if not board.kind)
    compiled.sheets = tuple(board for board in boards if board.kind)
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


def _strategy(linkage: Linkage, strategy: ir.Strategy) -> model.Strategy:
    by_choice: dict[tuple[model.Event, str], list[ir.Preference]] = {}
    for preference in strategy.preferences:
        subject, events = preference.subject, linkage.layout.events
        key = (events[subject.phase], subject.local.name) if isinstance(subject, ir.Answer) else (events[subject], "")
        by_choice.setdefault(key, []).append(preference)
    made = model.Strategy(*named(strategy, "strategy"))
    made.for_actions, made.for_answers = [None for _ in linkage.layout.events], [{} for _ in linkage.layout.events]
    for (event, answer), preferences in by_choice.items():
        scorer = model.Scorer()
        if answer:
            made.for_answers[event.number][answer] = scorer
        else:
            made.for_actions[event.number] = scorer
        linkage.backend.install(scorer, "guarded", _scorer(linkage, preferences, _GUARDED))
        linkage.backend.install(scorer, "all_seeing", _scorer(linkage, preferences, ir.PURE))
    return made


def _scorer(linkage: Linkage, preferences: Sequence[ir.Preference], mode: ir.Mode) -> low.Function:
    at, move, subject = At(preferences[0].span), native(model.Move), preferences[0].subject

    def write() -> low.Block:
        code, score = linkage.context(mode), temporary(ir.NUMBER, optional=False)
        body = [*(bind_move(code, subject, move) if isinstance(subject, ir.Action) else ()), at.declare(score, 0)]
        for preference in map(code.prepared, preferences):
            body += _preference(code, preference, move, score)
        return (*body, at.returns(score))

    return low.Function(at.span, (move,), ir.NUMBER, write, optional=False)


def _preference(code: Context, node: ir.Preference, move: low.Variable, score: low.Variable) -> low.Block:
    at, answer = At(node.span), node.subject

    def scored() -> low.Statement:
        added = at.assign(score, at.offset(score, code.expression(node.score)))
        return at.when(code.expression(node.condition), added) if node.condition else added

    if not isinstance(answer, ir.Answer):
        return (scored(),)
    read, chooser = free_symbols([node]), at.item(at.state("players"), at.state("seat"))
    named = tuple(at.declare(code.bind(name, optional=False), chooser) for name in answer.choosers if name in read)
    if answer.local not in read:
        return (*named, scored())
    question = at.cast(at.attribute(at.attribute(move, "live"), "routine"), low.Native(model.Question), optional=False)
    chosen = at.cast(at.item(at.attribute(move, "values"), 0, optional=True), answer.local.type)
    mistyped = at.compare(at.record(code.layout.events[answer.phase]), "in", at.attribute(question, "mistyped_in"))
    return (*named, at.unless(mistyped, *bind(code, at, answer.local, chosen), scored()))


def _board(linkage: Linkage, board: ir.Board) -> model.Board:
    at, node, layout = At(board.node.span), board.node, linkage.layout
    panels, thing = native(list[model.Panel]), low.Variable(linkage.program.thing)

    def write() -> low.Block:
        code = linkage.context(_GUARDED, board)
        code.variables[PANELS] = panels
        return code.bind_this(at, board.kind, at.value(thing)) + lower_block(code, board.body)

    made = model.Board(*named(board, "board"), alone=node.alone, at_end=node.at_end, if_room=node.if_room)
    made.phases = tuple(layout.events[each] for each in board.phases)
    made.kind = layout.kinds[board.kind] if board.kind else None
    linkage.backend.install(made, "draw", low.Function(at.span, (panels, thing), None, write), for_people=True)
    return made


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
