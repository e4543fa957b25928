"""Blocks, cut into segments wherever they can pause.

A statement that cannot pause becomes the plain Python for it. At one that can, the rest of the block becomes a new
function, a segment, and the statement is given the frame `(segment, *locals)` to go on with. A loop that can pause
becomes a segment whose body goes on with that same segment. Frames are tuples, so copies of a game share them.
"""

import ast
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.calls import MOST_LOOPS
from ..checker.statements import goes_on
from ..checker.types import Kind, item_of
from ..runtime import limits
from ..runtime.routines import Question
from . import calls, loops
from .effects import lower_effect, made, noted
from .expressions import lower, stored_list
from .writer import ME, SELF, THEN, Lines, Writer

_LOOPS = (nodes.For, nodes.Repeat, nodes.While, nodes.TakeTurns)


class Step(NamedTuple):
    """A statement that lowering adds. It is given the frame to go on with if it pauses."""

    pauses: bool
    write: Callable[[Writer, Any], Lines]


Sequel = Sequence[nodes.Statement | Step]


def block(writer: Writer, statements: Sequel, then: ast.expr | None, start: int = 0) -> Lines:
    """With a frame to go on with, the lines end by returning one. Without, they fall through."""
    body: Lines = []
    for place in range(start, len(statements)):
        node = statements[place]
        here = writer if isinstance(node, Step) else writer.at(node)
        if then is not None and pauses(writer, node):
            result = node.result if isinstance(node, nodes.Do) else node.name if isinstance(node, nodes.Ask) else None
            if place + 1 < len(statements):
                then = _rest(here, statements, place + 1, then, node if result else None)
            return body + _pausing(here, node, then)
        body += node.write(writer, None) if isinstance(node, Step) else _plain(here, node)
    return body if then is None else body + writer.lines("return _0", then)


def pauses(writer: Writer, node: nodes.Statement | Step, loops_around: int = 0) -> bool:
    match node:
        case Step():
            return node.pauses
        case nodes.Ask():
            return True
        case nodes.Do():
            return bool(writer.meaning(node.event).pauses or writer.in_scenario)
        case nodes.If():
            blocks = [node.otherwise, *(branch.body for branch in node.branches)]
            return any(pauses(writer, inner, loops_around) for each in blocks for inner in each)
        case nodes.For() | nodes.Repeat() | nodes.While() | nodes.TakeTurns():
            return loops_around >= MOST_LOOPS or any(pauses(writer, inner, loops_around + 1) for inner in node.body)
    return False


def segment(writer: Writer, write: Callable[[Writer, ast.expr], Lines]) -> ast.expr:
    """The frame of a new segment with the present locals. `write` is given that frame too, to loop with."""
    inner, name = writer.inner(), writer.linker.fresh("f")
    held = [*map(writer.name, writer.locals.values())]
    frame = writer.py("(_0, _1)", writer.name(name), held)

    def define() -> None:
        inner.define(name, ["state", "frame"], inner.lines("(_, _0) = frame", held) + write(inner, frame))

    writer.pending.append(define)
    return frame


def _rest(writer: Writer, statements: Sequel, start: int, then: ast.expr, binding: Any) -> ast.expr:
    def write(inner: Writer, _: ast.expr) -> Lines:
        if isinstance(binding, nodes.Ask) and binding.name:
            bound = inner.lines("_0 = state.result", inner.bind(inner.meaning(binding.name)))
        else:
            bound = _keep_result(inner, binding) if binding else []
        return bound + block(inner, statements, then, start)

    return segment(writer, write)


def _keep_result(writer: Writer, node: nodes.Do) -> Lines:
    if node.result is None:
        return []
    event = writer.meaning(node.event)
    layout = writer.layout[event]
    kept = "state.result" if event.guarded or goes_on(writer.unit, event) else "values[_1:_2]"
    return writer.lines(f"_0 = tuple({kept})", writer.bind(writer.meaning(node.result)), layout.first, layout.past)


def _plain(writer: Writer, node: nodes.Statement) -> Lines:
    if isinstance(node, nodes.If):
        return _if(writer, node, None)
    if isinstance(node, nodes.Do):
        return _do(writer, node, None) + _keep_result(writer, node)
    if not isinstance(node, _LOOPS):
        return lower_effect(writer, node)
    inner = writer.inner()
    charge = inner.charge(loops.weight([*_own_parts(node)]))
    if isinstance(node, nodes.While):
        return inner.lines("while _0:\n _1", lower(inner, node.condition), charge + block(inner, node.body, None))
    if isinstance(node, nodes.TakeTurns):
        start, turn = _turns(inner, node)
        body = charge + turn(inner, inner.lines("break")) + block(inner, node.body, None)
        return start + inner.lines("while True:\n _0", body) + _end_turns(inner)
    source = _loop_items(inner, node)
    variable = inner.bind(inner.meaning(node.name)) if isinstance(node, nodes.For) else inner.temporary()
    body = charge + _filter(inner, node, inner.lines("continue")) + block(inner, node.body, None)
    return inner.lines("for _0 in _1:\n _2", variable, source, body)


def _own_parts(node: nodes.Node) -> list[nodes.Node]:
    """What each turn of a loop works out, without the loops inside it, which are charged for themselves."""
    parts: list[nodes.Node] = []
    for child in nodes.children(node):
        if isinstance(child, nodes.If | nodes.Branch):
            parts += _own_parts(child)
        elif not isinstance(child, _LOOPS):
            parts.append(child)
    return parts


def _loop_items(writer: Writer, node: nodes.For | nodes.Repeat) -> ast.expr:
    if isinstance(node, nodes.For):
        return stored_list(writer, node.source)
    return writer.py("range(_0)", lower(writer, node.count))


def _filter(writer: Writer, node: nodes.For | nodes.Repeat, skip: Lines) -> Lines:
    condition = node.condition if isinstance(node, nodes.For) else None
    return writer.lines("if not _0:\n _1", lower(writer, condition), skip) if condition else []


def _turns(writer: Writer, node: nodes.TakeTurns) -> tuple[Lines, Callable[[Writer, Lines], Lines]]:
    """The lines before the loop, and a writer of those that start a turn or else leave."""
    first = lower(writer, node.first) if node.first else writer.py("state.players[0]")
    player, passing = writer.bind(writer.meaning(node.name)), writer.program.passes_turns
    start = writer.lines("_0 = _1.previous" + "\nbegin_turns(state)" * passing, player, first)

    def turn(inner: Writer, leave: Lines) -> Lines:
        body = inner.lines("_0 = next_turn(state, _0)" if passing else "_0 = _0.next", player)
        if node.until is not None:
            body += inner.lines("if _0:\n _1", lower(inner, node.until), leave)
        return body + inner.watched("turn_began(state, _0)", player)

    return start, turn


def _end_turns(writer: Writer) -> Lines:
    return writer.lines("close(state)") if writer.program.passes_turns else []


def _if(writer: Writer, node: nodes.If, then: ast.expr | None) -> Lines:
    tests = [lower(writer, branch.condition) for branch in node.branches]
    blocks = [block(writer.inner(), branch.body, then) for branch in node.branches]
    return calls.branching(writer, tests, blocks, block(writer.inner(), node.otherwise, then))


def _pausing(writer: Writer, node: Any, then: ast.expr) -> Lines:
    match node:
        case Step():
            return node.write(writer, then)
        case nodes.Ask():
            return _ask(writer, node, then)
        case nodes.Do():
            return _do(writer, node, then)
        case nodes.If():
            return _if(writer, node, then)
    inner, leave = writer.inner(), writer.lines("return _0", then)
    start: Lines = []
    if isinstance(node, nodes.TakeTurns):
        start, turn = _turns(inner, node)
    elif not isinstance(node, nodes.While):
        source, held, place = _loop_items(inner, node), inner.bind(), inner.bind()
        start = inner.lines("_0 = _1\n_2 = 0", held, source, place)

    def write(head: Writer, again: ast.expr) -> Lines:
        body = head.charge(loops.weight(_own_parts(node)))
        if isinstance(node, nodes.TakeTurns):
            body += turn(head, _end_turns(head) + leave)
        elif isinstance(node, nodes.While):
            body += head.lines("if not _0:\n _1", lower(head, node.condition), leave)
        else:
            body += head.lines("if not _0[_1 : _1 + 1]:\n _2", held, place, leave)
            if isinstance(node, nodes.For):
                body += head.lines("_0 = _1[_2]", head.bind(head.meaning(node.name)), held, place)
            body += head.lines("_0 += 1", place) + _filter(head, node, head.lines("return _0", again))
        return body + block(head, node.body, again)

    return start + inner.lines("return _0", segment(inner, write))


def _do(writer: Writer, node: nodes.Do, then: ast.expr | None) -> Lines:
    event = writer.meaning(node.event)
    given = calls.arguments(writer, node, event.parameters)
    if goes_on(writer.unit, event):
        return writer.lines("return proceed(state, _0, me, (_1,))", then, given)
    body: Lines = []
    if isinstance(event, checked.Action):
        given.insert(0, _owner(writer, event))
        body = writer.lines("within_phase(state, _0)", made(writer, node.event)) if event.needs_phase else []
    if writer.in_scenario:
        cues = [
            writer.py(
                "Cue(_0, _1, _2)", cue.verb, lower(writer, text) if text else "", writer.constant((text or cue).span)
            )
            for cue in node.script
            for text in cue.texts or [None]
        ]
        scripted = writer.temporary()
        body += writer.lines(
            "_0 = begin_script(state, _1, _2, (_3,))", scripted, then, writer.constant(node.span), cues
        )
        then = scripted
    if node.afresh:
        then = writer.py("(take_tracks, _0, _1, _2)", then, made(writer, node.event), len(event.parameters))
    # What a seat types is lowered apart from the rules, and has no name for their functions.
    name = writer.linker.names.get(event)
    run = writer.name(name) if name else writer.py("_0.run", made(writer, node.event))
    if event.pauses:
        return body + writer.lines("return _0(state, _1, _2)", run, then, given)
    body += writer.lines("_0(state, _1)", run, given)
    return body + writer.lines("return _0", then) if then else body


def _owner(writer: Writer, action: checked.Action) -> ast.expr:
    if action.kind is None:
        return writer.constant(None)
    arguments = writer.py("me[2]" if action.ability else "()")
    return writer.py("(_0, _1, _2)", writer.constant(writer.layout[action]), writer.local(SELF), arguments)


def _ask(writer: Writer, node: nodes.Ask, then: ast.expr) -> Lines:
    phases = writer.meaning(node)
    taking = node.name is not None and (node.until_done or node.fewest is not None)
    question = Question(
        node.name.text if node.name else "",
        "ask",
        node.span,
        phase=writer.layout[phases[0]] if len(phases) == 1 else None,
        if_able=node.if_able or node.unless_forced,
        unless_forced=node.unless_forced,
        optional=node.optional,
        until_done=node.until_done,
        secretly=node.secretly,
        taking=taking,
        of_things=node.source is not None and isinstance(item_of(writer.type_of(node.source)), Kind),
    )
    scope = writer.inner()
    scope.locals = {
        key: name
        for key, name in writer.locals.items()
        if (node.prompt or node.notes) and key != THEN and (key != ME or SELF in writer.locals)
    }
    if prompt := node.prompt:
        writer.linker.attach(
            question, "prompt", scope.separately(lambda inner: inner.lines("return _0", lower(inner, prompt)))
        )
    if node.notes:
        _link_notes(scope.inner(), question, node.notes)
    common = [
        then,
        writer.constant(question),
        lower(writer, node.player),
        writer.py("(_0,)", [*map(writer.local, scope.locals)]),
    ]
    is_bare = not (node.optional or node.until_done or node.unless_forced)
    if node.source is None and is_bare and question.phase and question.phase.pairs:
        return writer.lines("pairs = _0.pairs\nreturn pairs(state, _1)", writer.constant(question.phase), common)
    if node.source is None:
        return writer.lines("return ask_action(state, _0)", common)
    if not taking:
        return writer.lines("return ask_value(state, _0, _1)", common, stored_list(writer, node.source))
    most = node.most or node.fewest
    bounds = (lower(writer, node.fewest), lower(writer, most)) if node.fewest and most else (0, limits.ITEMS)
    return writer.lines("return ask_several(state, _0, _1, _2, _3)", common, stored_list(writer, node.source), *bounds)


def _link_notes(scope: Writer, question: Question, notes: Sequence[nodes.Note]) -> None:
    scope.linker = scope.linker.guarded_twin
    scope.bind("chosen")

    def write(inner: Writer) -> Lines:
        inner.locals.update({inner.meaning(note): "chosen" for note in notes})
        return noted(inner, notes)

    scope.linker.attach(question, "notes", scope.separately(write), seldom=True)
