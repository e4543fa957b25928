"""Phases, actions and rules.

An event is: take its place on the stack, set its values, `before` rules, its body or a replacement, `after` rules,
its invariants, leave.
"""

import ast
from collections.abc import Sequence
from functools import partial

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.demands import Need
from .calls import owned
from .expressions import lower
from .fields import blank_value
from .flow import Sequel, Step, block, segment
from .linker import Linker
from .writer import ME, THEN, Lines, Writer


def link_event(linker: Linker, event: checked.Event) -> None:
    made = linker.layout[event]
    linker.function(event, partial(build_event, linker, event, False), holder=made)
    if event.pauses or isinstance(event, checked.Action):
        linker.attach(made, "finish", partial(_build_finish, linker, event))
    if made.instead:
        linker.attach(made, "body", partial(_build_body, linker, event))


def build_event(linker: Linker, event: checked.Event, chosen: bool, name: str) -> Lines:
    """With `chosen`, an action as a player's move starts it: always with a frame, and with its values in the move."""
    segmented = chosen or event.pauses
    writer, made = Writer(linker, event.node, segmented=segmented, decides=Need.ALWAYS), linker.layout[event]
    writer.unit, this = event, writer.constant(made)
    then = writer.bind(THEN) if segmented else None
    body = owned(writer, event) if isinstance(event, checked.Action) else []
    given = [linker.fresh("p") for _ in event.parameters]
    parameters = ["state", *[THEN] * segmented, *(["move_"] if chosen else [ME] * (ME in writer.locals) + given)]
    if chosen:
        body = writer.lines("(me, _0) = move_", [*map(writer.name, given)]) + body
    opening = "open_event(state, _0, _1)" if event.guarded else "state.stack = (_0, state.stack, None, _1)"
    body += writer.at_caller().lines(opening, this, then) + writer.at_caller().charge(event.steps)
    firsts = [*map(writer.name, given), *(_first_value(writer, track) for track in event.tracks)]
    for value, first in zip(event.values, firsts, strict=True):
        body += writer.lines("values[_0] = _1", linker.layout.slots[value], first)
    body += writer.watched("entered(state, _0)", this)
    if event.remembers:
        body += writer.lines("values[_0] = snapshot(state) if state.checking else None", made.earlier)
    middle: Sequel = [Step(True, partial(_replace, event))] if made.instead else _own_body(event)
    whole = [Step(True, partial(_replace_whole, event))] if event.timed("afresh") else []
    steps = [*whole, *_firing(linker, event, "before"), *middle, *_ending(linker, event)]
    if event.recursive or event.tall:
        # Going by way of the loop keeps Python's own stack flat.
        return writer.finish(
            name,
            parameters,
            body + writer.lines("return _0", segment(writer, lambda inner, _: block(inner, steps, then))),
        )
    return writer.finish(name, parameters, body + block(writer, steps, then))


def _first_value(writer: Writer, track: checked.EventValue) -> ast.expr:
    return lower(writer, track.default) if track.default else writer.constant(blank_value(track.type))


def _own_body(event: checked.Event) -> Sequence[nodes.Statement]:
    if isinstance(event, checked.Action):
        return [*(line for line in event.heading if isinstance(line, nodes.Let)), *event.body]
    body: nodes.Block = event.node.body
    return body


def _replace_whole(event: checked.Event, writer: Writer, then: ast.expr) -> Lines:
    made, hook = writer.constant(writer.layout[event]), writer.layout.slots[event, "afresh"]
    return writer.lines("return replace_whole(state, _0, _1, _2)", then, made, hook)


def _replace(event: checked.Event, writer: Writer, then: ast.expr) -> Lines:
    made = writer.layout[event]
    owner = writer.local(ME) if ME in writer.locals else None
    return writer.lines(
        "return replace(state, _0, _1, _2, values[_3], len(values[_3]))",
        then,
        writer.constant(made),
        owner,
        made.instead,
    )


def _firing(linker: Linker, event: checked.Event, timing: str) -> list[Step]:
    rules = event.timed(timing)

    def write(writer: Writer, then: ast.expr | None) -> Lines:
        hook = linker.layout.slots[event, timing]
        if then is not None:
            return writer.lines("return fire_pausing(state, _0, _1, values[_1]) if values[_1] else _0", then, hook)
        if any(rule.kind for rule in rules):
            return writer.lines("if values[_0]: fire(state, _0)", hook)
        # The game's own rules are always live, so their order is known now.
        conditions = {linker.layout[rule]: rule.node.condition for rule in rules}
        body: Lines = []
        for live in linker.layout.values[hook]:
            test = lower(writer, condition) if (condition := conditions[live[0]]) else True
            body += writer.lines("if _0: fire_one(state, _1)", test, writer.constant(live))
        return body

    return [Step(any(rule.pauses for rule in rules), write)] if rules else []


def _ending(linker: Linker, event: checked.Event) -> list[Step]:
    def leave(writer: Writer, _: None) -> Lines:
        made = linker.layout[event]
        this = writer.constant(made)
        test = "values[_1] is not None" if event.remembers else "state.checking"
        body = writer.lines(f"if {test}: check(state, _0.invariants)", this, made.earlier) if event.invariants else []
        if event.guarded:
            return body + writer.lines("close(state)")
        return body + writer.watched("left(state, _0)", this) + writer.lines("state.stack = state.stack[1]")

    return [*_firing(linker, event, "after"), Step(False, leave)]


def _build_finish(linker: Linker, event: checked.Event, name: str) -> Lines:
    writer = Writer(linker, event.node, segmented=True, decides=Need.ALWAYS)
    return writer.finish(name, ["state", THEN], block(writer, _ending(linker, event), writer.bind(THEN)))


def _build_body(linker: Linker, event: checked.Event, name: str) -> Lines:
    writer = Writer(linker, event.node, segmented=True, decides=Need.ALWAYS)
    writer.unit = event
    body = owned(writer, event) if isinstance(event, checked.Action) else []
    return writer.finish(name, ["state", THEN, ME], body + block(writer, _own_body(event), writer.bind(THEN)))


def link_rule(linker: Linker, rule: checked.Rule) -> None:
    made = linker.layout[rule]
    if rule.node.condition is not None or rule.timing == "forbid":
        linker.attach(made, "applies", partial(_build_condition, linker, rule))
    if rule.timing != "forbid":
        linker.attach(made, "run", partial(_build_rule, linker, rule))


def _build_condition(linker: Linker, rule: checked.Rule, name: str) -> Lines:
    writer = Writer(linker, rule.node, decides=None if rule.timing == "forbid" else Need.ALWAYS)
    body = owned(writer, rule)
    # A choice that is being weighed has not been made, so its values are in no slots.
    chosen = rule.subject.parameters if rule.timing == "forbid" else ()
    for value in chosen:
        writer.bind(value)
    test = lower(writer, rule.node.condition) if rule.node.condition else True
    return writer.finish(
        name, ["state", ME, *(writer.locals[value] for value in chosen)], body + writer.lines("return _0", test)
    )


def _build_rule(linker: Linker, rule: checked.Rule, name: str) -> Lines:
    writer = Writer(linker, rule.node, segmented=rule.pauses, decides=Need.ALWAYS)
    body = owned(writer, rule) + writer.charge(rule.steps)
    then = writer.bind(THEN) if rule.pauses else None
    return writer.finish(name, ["state", *[THEN] * rule.pauses, ME], body + block(writer, rule.node.body, then))
