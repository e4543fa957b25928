"""Lowers blocks, and the statements about flow."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import assert_never

from ... import ir
from ...runtime import (
    chance,
    errors,
    events,
    firing,
    generated,
    lifecycle,
    limits,
    lists,
    live,
    model,
    passing,
    script,
    stack,
)
from .. import low
from . import draws, effects, reads, shadows
from .building import At, continuation, temporary
from .context import LIVE, THIS, Context
from .effects import bind
from .expectations import expect
from .expressions import as_text
from .questions import ask, ask_each

PANELS = ir.Local("panels")
"""The key, in `Context.variables`, of the list that a board appends to."""


def lower_block(code: Context, block: Iterable[ir.Statement]) -> low.Block:
    """Runs the passes on the typed IR too, so it is for a block as the checker gave it."""
    return _block(code, [code.prepared(node) for node in block])


def _block(code: Context, block: Sequence[ir.Statement]) -> low.Block:
    draws.find_sure_moves(code, block)
    if not shadows.are_kept(code):
        return tuple([line for node in block for line in _statement(code, node)])
    body: list[low.Statement] = []
    for written in block:
        node = shadows.with_plain_loop(code, written)
        before, after = shadows.around(code, node)
        lower = partial(_statement, code, node)
        lines = shadows.with_breaks(code, node, lower) if isinstance(node, ir.Loop) else lower()
        body += *before, *lines, *shadows.of_new_local(code, node), *after
    return tuple(body)


def _statement(code: Context, node: ir.Statement) -> low.Block:
    at, lower, layout = At(node.span), code.expression, code.layout
    match node:
        case ir.Let():
            return bind(code, at, node.local, lower(node.value))
        case ir.Set() | ir.Add() | ir.Subtract() | ir.Append() | ir.Remove():
            return effects.change(code, node)
        case ir.If():
            branches = [low.Branch(at.span, lower(each.condition), _block(code, each.body)) for each in node.branches]
            return (low.If(at.span, tuple(branches), _block(code, node.otherwise)),)
        case ir.Give():
            return (at.returns(lower(node.value)),)
        case ir.Do():
            return _do(code, node)
        case ir.AskEach():
            first, rest = node.ask, node.body[1:]
            with draws.looping(code, node.local):
                return ask_each(code, node, lambda: shadows.of_new_local(code, first, node.local) + _block(code, rest))
        case ir.For():
            return _for(code, node)
        case ir.Repeat():
            turns = at.call(lists.turns, lower(node.count))
            return (
                low.ForEach(at.span, temporary(ir.NUMBER, optional=False), turns, _block(code, node.body), lazy=True),
            )
        case ir.While():
            test = *shadows.report_test(code, node.condition), at.unless(lower(node.condition), low.Break(at.span))
            return (low.Loop(at.span, (*test, *_block(code, node.body))),)
        case ir.TakeTurns():
            return _take_turns(code, node)
        case ir.Break():
            return (low.Break(at.span),)
        case ir.PassTurn():
            return (at.run(stack.pass_turn, lower(node.player)),)
        case ir.Stop():
            return _leave(code, at, at.call(events.stop, at.record(layout.events[node.event])))
        case ir.Cancel():
            return _leave(code, at, at.call(events.cancel, at.record(layout.events[node.event])))
        case ir.EndGame():
            winners = reads.several(code, node.winners) if node.winners else at.tuple_of()
            return _leave(code, at, at.call(events.end_game, winners, lower(node.reason) if node.reason else ""))
        case ir.Move():
            return effects.move(code, node)
        case ir.MoveEach():
            return (at.run(passing.move_at_once, lower(node.things), lower(node.targets), node.on_top),)
        case ir.Deal():
            return effects.deal(code, node)
        case ir.Draw():
            return effects.draw(code, node)
        case ir.Peek():
            return effects.peek(code, node)
        case ir.Reveal():
            return effects.reveal(code, node)
        case ir.Shuffle():
            return effects.shuffle(code, node)
        case ir.Create():
            return effects.create(code, node)
        case ir.Destroy():
            return (at.run(lifecycle.destroy, reads.several(code, node.things)),)
        case ir.Reset():
            return effects.reset(code, node)
        case ir.Grant():
            return effects.grant(code, node)
        case ir.Revoke():
            return (at.run(live.revoke, reads.several(code, node.things), at.record(layout.abilities[node.ability])),)
        case ir.RollDice():
            count = lower(node.count) if node.count else 1
            return bind(code, at, node.local, at.call(chance.roll, reads.several(code, node.dice), count, node.secret))
        case ir.Pick():
            items = reads.stored_list(code, node.source)
            picked = at.call(chance.pick, items, node.secret, draws.drawer(code), draws.drawing(code, node))
            return bind(code, at, node.local, at.cast(picked, node.local.type))
        case ir.Ask():
            return ask(code, node)
        case ir.Say() if node.decides:
            # The game must go the same way whether or not anyone listens.
            text = temporary(ir.TEXT, optional=False)
            return at.declare(text, as_text(code, node.value)), at.notify("said", text)
        case ir.Say():
            watcher = at.state("watcher", optional=True)
            listens = at.both(at.is_present(watcher), at.attribute(watcher, "listens"))
            return (at.when(listens, at.notify("said", as_text(code, node.value))),)
        case ir.Expect():
            return expect(code, node)
        case ir.Display():
            return _display(code, node)
        case _:
            assert_never(node)


def _leave(code: Context, at: At, frame: low.Expression) -> low.Block:
    """Goes on with a frame, and not with the next statement."""
    return (at.returns(frame) if code.pauses else at.run(events.jump, frame),)


def _for(code: Context, node: ir.For) -> low.Block:
    at, source = At(node.span), reads.stored_list(code, node.source)
    variable = code.bind(node.local, reads.may_hold_none(node.source))
    skip = (at.unless(code.expression(node.condition), low.Continue(at.span)),) if node.condition else ()
    source = at.call(stack.begin_together, source) if node.together else source
    loop = low.ForEach(at.span, variable, source, skip + _loop_body(code, node), reads.may_be_range(node.source))
    return (loop, at.run(stack.close)) if node.together else (loop,)


def _take_turns(code: Context, node: ir.TakeTurns) -> low.Block:
    at, passes = At(node.span), code.program.passes_turns
    first = code.expression(node.first) if node.first else at.item(at.state("players"), 0)
    player = code.bind(node.local, optional=False)
    turn = (
        at.assign(player, at.call(stack.next_turn, player) if passes else at.attribute(player, "next")),
        *shadows.report_test(code, node.until),
        *([at.when(code.expression(node.until), low.Break(at.span))] if node.until else []),
        at.notify("turn_began", player),
        draws.tell_turn(at, player),
        *_loop_body(code, node),
    )
    start, loop = at.declare(player, at.attribute(first, "previous")), low.Loop(at.span, turn)
    loops = (at.run(stack.begin_turns), loop, at.run(stack.close)) if passes else (loop,)
    return start, *loops, draws.tell_turn(at, None)


def _loop_body(code: Context, node: ir.For | ir.TakeTurns) -> low.Block:
    with draws.looping(code, node.local):
        return draws.at_top_of(code, node) + _block(code, node.body)


def _do(code: Context, node: ir.Do) -> low.Block:
    at, event = At(node.span), node.event
    record, arguments = at.record(code.layout.events[event]), [code.expression(each) for each in node.arguments]
    if node.proceeds:
        given = code.variables[LIVE], at.tuple_of(*arguments)
        body: low.Block = (at.suspend(lambda then: at.call(firing.proceed, then, *given)),)
    elif isinstance(event, ir.Action):
        body = _run(code, node, [_live_action(code, at, event), *arguments])
        body = (at.run(stack.within_phase, record), *body) if event.needs_phase else body
    else:
        body = _run(code, node, arguments)
    if node.result is None:
        return body
    return body + bind(code, at, node.result, at.call(generated.result_of, record, event.saves_values or node.proceeds))


def _run(code: Context, node: ir.Do, arguments: list[low.Expression]) -> low.Block:
    at, event, entry = At(node.span), node.event, code.linkage.entry(node.event)
    in_scenario = isinstance(code.unit, ir.Scenario)
    if not (event.pauses or in_scenario):
        return (low.Evaluate(at.span, at.invoke(entry, *arguments)),)
    after = then = continuation()
    body: list[low.Statement] = []
    if in_scenario:
        scripted = at.call(script.begin_script, then, at.record(node.span), _cues(code, node))
        body.append(at.declare(then := continuation(), scripted))
    if node.afresh:
        taking = at.call(firing.TakeTracks, then, at.record(code.layout.events[event]), len(event.parameters))
        body.append(at.declare(then := continuation(), taking))
    if event.pauses:
        body.append(at.returns(at.invoke(entry, then, *arguments)))
    else:
        body += low.Evaluate(at.span, at.invoke(entry, *arguments)), at.returns(then)
    return (low.Suspend(at.span, after, tuple(body)),)


def _cues(code: Context, node: ir.Do) -> low.Expression:
    at, cues = At(node.span), []
    for cue in node.cues:
        cues += [at.call(model.Cue, cue.verb, code.expression(text), at.record(text.span)) for text in cue.texts]
        cues += [] if cue.texts else [at.call(model.Cue, cue.verb, "", at.record(cue.span))]
    return at.tuple_of(*cues)


def _live_action(code: Context, at: At, action: ir.Action) -> low.Expression:
    made = code.layout.actions[action]
    if action.kind is None:
        return at.record(model.LiveAction(made, None, ()))
    arguments = at.attribute(code.variables[LIVE], "arguments") if action.ability else at.tuple_of()
    return at.call(model.LiveAction, at.record(made), code.variables[THIS], arguments)


def _display(code: Context, node: ir.Display) -> low.Block:
    at, panels = At(node.span), code.variables[PANELS]
    title = code.optional(node.title)
    value, most = code.expression(node.value), at.present(code.expression(node.most)) if node.most else None
    captions = _captions(code, node.value, node.caption) if node.caption else None
    shown = at.present(value) if node.style == "bar" else value
    panel = at.call(model.Panel, node.style, node.value.span.text, title, shown, most, captions)
    room = at.when(at.compare(at.length(panels), ">=", limits.PANELS), at.run(errors.board_too_long))
    return room, low.Try(at.span, (at.append(panels, panel),))


def _captions(code: Context, shown: ir.Expression, caption: ir.Caption) -> low.Expression:
    at, found = At(caption.span), temporary(low.Native(list[model.Caption]), optional=False)
    source, item = reads.items(code, shown), code.bind(caption.item)
    each = low.Try(at.span, (at.append(found, at.call(model.Caption, item, code.expression(caption.value))),))
    loop = low.ForEach(at.span, item, source, (each,), reads.may_be_range(shown))
    body = at.declare(found, low.NewBuffer(at.span)), loop, at.returns(found)
    return low.Inline(at.span, body, found.type, optional=False)
