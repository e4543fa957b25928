"""The functions for phases, actions and rules.

An event takes its place on the stack, sets its values, runs its `before` rules, its body or a replacement, its `after`
rules and its invariants, and leaves the stack.
"""

from collections.abc import Callable
from functools import partial

from ....grammar.source import NOWHERE
from ... import ir
from ...runtime import events, firing, model, snapshots, stack
from ...runtime.shadows import begin_event
from .. import low
from .building import FRAME, At, continuation, native, temporary
from .context import LIVE, Context, Linkage
from .layout import HookKey
from .shadows import report_test
from .statements import lower_block

IN_PLAY = ir.Mode(decides=ir.Need.ALWAYS)


def pausing_function(
    linkage: Linkage,
    unit: ir.Unit | None,
    at: At,
    write: Callable[[Context, low.Variable], low.Block],
    *more: low.Variable,
    mode: ir.Mode = IN_PLAY,
    steps: int = 0,
) -> low.Function:
    """A function that takes a continuation first, and ends by going on with it."""
    then = continuation()

    def body() -> low.Block:
        return (*write(linkage.context(mode, unit, pauses=True), then), at.returns(then))

    return low.Function(at.span, (then, *more), FRAME, body, pauses=True, steps=steps)


def entry_function(linkage: Linkage, event: ir.Event) -> low.Function:
    at = At(event.span)
    live = [native(model.LiveAction)] if isinstance(event, ir.Action) else []
    given = tuple([temporary(value.type) for value in event.parameters])

    def write(code: Context, then: low.Variable | None) -> low.Block:
        start = code.bind_live(at, event, live[0]) if isinstance(event, ir.Action) else ()
        return start + _whole_event(code, event, then, given)

    if event.pauses:
        return pausing_function(linkage, event, at, write, *live, *given, steps=event.steps)
    return low.Function(
        at.span, (*live, *given), None, lambda: write(linkage.context(IN_PLAY, event), None), steps=event.steps
    )


def link_event(linkage: Linkage, event: ir.Event) -> None:
    at, made, install = At(event.span), linkage.layout.events[event], linkage.backend.install
    if event.pauses or isinstance(event, ir.Action):
        install(made, "finish", pausing_function(linkage, event, at, lambda code, _: _ending(code, event)))
    if made.instead_hook >= 0:
        live = low.Variable(low.Native(model.Live))

        def body(code: Context, _: low.Variable) -> low.Block:
            start: low.Block = ()
            if isinstance(event, ir.Action):
                own = native(model.Live)
                start = (at.declare(own, at.cast(live, own.type, optional=False)), *code.bind_live(at, event, own))
            return start + lower_block(code, linkage.program.body_of(event))

        install(made, "body", pausing_function(linkage, event, at, body, live))
    if isinstance(event, ir.Action):
        move = temporary(low.Native(model.Move), optional=False)

        def perform(code: Context, then: low.Variable) -> low.Block:
            own, given = (
                native(model.Live),
                tuple([temporary(each.type) for each in event.parameters]),
            )
            start = (
                at.declare(own, at.attribute(move, "live")),
                low.Unpack(at.span, given, at.attribute(move, "values")),
            )
            return (*start, *code.bind_live(at, event, own), *_whole_event(code, event, then, given))

        install(made, "perform", pausing_function(linkage, event, at, perform, move, steps=event.steps))


def _whole_event(
    code: Context, event: ir.Event, then: low.Variable | None, given: tuple[low.Variable, ...]
) -> low.Block:
    at, layout = At(event.span), code.layout
    made = at.record(layout.events[event])
    body = [_opening(layout.events[event], then)]
    for value, argument in zip(event.parameters, given, strict=True):
        body.append(low.Store(at.span, at.slot(layout.slots[value]), at.value(argument)))
    if layout.events[event].end > layout.events[event].past:
        body.append(at.run(begin_event, made))
    for track in event.tracks:
        written = code.program.defaults.get(track)
        first = (
            code.expression(code.prepared(written))
            if written
            else low.Constant(at.span, ir.default_of(track.type), track.type)
        )
        body.append(low.Store(at.span, at.slot(layout.slots[track]), first))
    body.append(at.notify("entered", made))
    if event.has_snapshot:
        # Only invariants can look back, so a game that is not checked takes no snapshot.
        kept = at.choice(at.state("checking"), at.call(snapshots.snapshot), None)
        body.append(low.Store(at.span, at.item(at.state("snapshots"), layout.events[event].number), kept))
    if event.recursive or event.tall:
        body.append(at.suspend(at.value))  # going by way of the trampoline keeps Python's stack flat
    if event.rules_at("afresh"):
        hook = layout.hooks[HookKey(event, "afresh")]
        body.append(at.suspend(lambda after: at.call(firing.replace_whole, after, made, hook)))
    body += _firing(code, event, "before")
    if event.rules_at("instead of"):
        body.append(at.suspend(lambda after: at.call(firing.replace, after, made, code.variables.get(LIVE))))
    else:
        body += lower_block(code, code.program.body_of(event))
    return (*body, *_ending(code, event))


def _firing(code: Context, event: ir.Event, hook: ir.Hook) -> low.Block:
    """Runs the event's `before` or `after` rules."""
    at, rules = At(event.span), event.rules_at(hook)
    if not rules:
        return ()
    place = code.layout.hooks[HookKey(event, hook)]
    if any(rule.pauses or rule.kind for rule in rules):
        given = place, code.layout.events[event].first
        if any(rule.pauses for rule in rules):
            firing_all = at.suspend(lambda then: at.call(firing.fire_pausing, then, *given))
        else:
            firing_all = at.run(firing.fire, *given)
        has_own = any(rule.role for rule in rules)
        return (firing_all if has_own else at.when(at.item(at.state("rules"), place), firing_all),)
    # The game's own rules are always live, so their order is known now.
    conditions = {code.layout.rules[rule]: code.program.rule_code[rule].condition for rule in rules}
    body: list[low.Statement] = []
    for live in code.layout.compiled.live_rules[place]:
        fired, condition = at.run(firing.fire_one, at.record(live)), conditions[live.routine]
        condition = condition and code.prepared(condition)
        body += (*report_test(code, condition), at.when(code.expression(condition), fired) if condition else fired)
    return tuple(body)


def _ending(code: Context, event: ir.Event) -> low.Block:
    """What follows the event's body. A `stop` goes straight here."""
    at, made = At(event.span), code.layout.events[event]
    checks = [at.when(at.state("checking"), at.run(events.check_event, at.record(made)))] if made.invariants else []
    return (*_firing(code, event, "after"), *checks, *_closing(at, made))


def _opening(event: model.Event, then: low.Variable | None) -> low.Statement:
    at = At(NOWHERE)  # running an event once too often is the fault of the line that runs it
    if event.saves_values:
        return at.run(stack.open_saving, at.record(event), then)
    entry = at.call(model.EventEntry, at.state("stack", optional=True), at.record(event), then, None)
    return low.Store(at.span, at.state("stack"), entry)


def _closing(at: At, event: model.Event) -> low.Block:
    """Most events have no saved values to put back, and only leave the stack."""
    if event.saves_values:
        return (at.run(stack.close),)
    entry = at.cast(at.state("stack", optional=True), low.Native(model.StackEntry), optional=False)
    below = at.attribute(entry, "below", optional=True)
    return at.notify("left", at.record(event)), low.Store(at.span, at.state("stack"), below)


def link_rule(linkage: Linkage, rule: ir.Rule) -> None:
    at, made, install = At(rule.node.span), linkage.layout.rules[rule], linkage.backend.install
    written, live = linkage.program.rule_code[rule], native(model.LiveRule)

    def test(code: Context) -> low.Statement:
        return at.returns(at.truth(code.expression(code.prepared(written.condition))) if written.condition else True)

    def applies() -> low.Block:
        code = linkage.context(IN_PLAY, rule)
        start = code.bind_live(at, rule, live)
        return (*start, *report_test(code, written.condition and code.prepared(written.condition)), test(code))

    def run(code: Context, _: low.Variable | None = None) -> low.Block:
        return code.bind_live(at, rule, live) + lower_block(code, written.body)

    if rule.hook == "forbid":
        move = native(model.Move)

        def forbids(guarded: bool) -> low.Block:
            code = linkage.context(ir.Mode(guarded), rule)
            assert isinstance(rule.subject, ir.Event)
            return (*code.bind_live(at, rule, live), *code.bind_chosen(at, rule.subject, move), test(code))

        for attribute, guarded in ("forbids", False), ("guarded_forbids", True):
            function = low.Function(at.span, (live, move), ir.FLAG, partial(forbids, guarded), optional=False)
            install(made, attribute, function, for_people=guarded)
        return
    if written.condition is not None:
        install(made, "applies", low.Function(at.span, (live,), ir.FLAG, applies, optional=False))
    if rule.pauses:
        install(made, "start", pausing_function(linkage, rule, at, run, live, steps=rule.steps))
    else:
        function = low.Function(at.span, (live,), None, lambda: run(linkage.context(IN_PLAY, rule)), steps=rule.steps)
        install(made, "run", function)
