"""Checks a block, and gives its typed IR. Branches, loops and a board's lines are here too."""

from typing import NamedTuple, assert_never

from attrs import evolve

from ...grammar import nodes
from .. import ir
from ..runtime import limits
from . import effects, faces
from .asking import check_ask, check_ask_each
from .changes import check_change, check_let
from .events import check_cancel, check_do, check_stop
from .expressions import check, check_as, check_condition, check_guard, check_items, check_optional
from .facts import Point
from .fitting import conform, mismatch
from .narrowing import facts_when
from .scope import BodySort, Scope
from .syntax import always_leaves, name_bound_by


class _Restriction(NamedTuple):
    allowed: tuple[type[nodes.Statement], ...]
    reason: str
    keywords: str


_RESTRICTIONS: dict[BodySort, _Restriction] = {
    "define": _Restriction(
        (nodes.Let, nodes.If, nodes.Give), "a define only works out a value", "'let', 'if' and 'give'"
    ),
    "invariant": _Restriction(
        (nodes.Let, nodes.If, nodes.For, nodes.Expect),
        "an invariant only looks at the game",
        "'expect', 'let', 'if' and 'for'",
    ),
    "board": _Restriction(
        (nodes.Let, nodes.If, nodes.For, nodes.Display),
        "a board only shows the game",
        "'show', 'bar', 'status', 'explain', 'let', 'if' and 'for'",
    ),
    "face": _Restriction(
        (nodes.Let, nodes.If, nodes.For, nodes.Display), "a face only shows its card", faces.FACE_KEYWORDS
    ),
}
_MISPLACED: dict[type[nodes.Statement], tuple[str, str]] = {
    nodes.Give: ("'give' belongs in a define", "To leave a phase, write 'stop' and its name."),
    nodes.Display: ("this line belongs in a board", "To tell the players something, write 'say'."),
    nodes.Choose: ("'choose' belongs at the start of an action", "Elsewhere, write 'ask <player> for x in xs'."),
    nodes.Require: ("'require' belongs at the start of an action", "Elsewhere, write 'if'."),
    nodes.Note: ("'note' belongs at the start of an action, or under an 'ask … for'", "Elsewhere, write 'say'."),
}


def check_block(scope: Scope, block: nodes.Block) -> ir.Block:
    """The statements may add names and facts to the scope. One with a mistake may be left out of the result."""
    restriction = _RESTRICTIONS.get(scope.body.sort)
    checked = []
    for node in block:
        scope.count(node, may_pause=isinstance(node, (nodes.Ask, nodes.AskEach, nodes.Do)))
        if restriction and not isinstance(node, restriction.allowed):
            message = f"{restriction.reason}, so this cannot stand in it"
            _refuse(scope, node, message, f"It may use {restriction.keywords}.")
        elif statement := _statement(scope, node):
            checked.append(statement)
    return tuple(checked)


def _refuse(scope: Scope, node: nodes.Statement, message: str, hint: str) -> None:
    """Its name is bound all the same, so that using the name is no further mistake."""
    scope.context.error(node, message, hint)
    if name := name_bound_by(node):
        scope.bind(name, ir.UNKNOWN, changes=True)


def _statement(scope: Scope, node: nodes.Statement) -> ir.Statement | None:
    match node:
        case nodes.Let():
            return check_let(scope, node)
        case nodes.Change():
            return check_change(scope, node)
        case nodes.If():
            return _if(scope, node)
        case nodes.Do():
            return check_do(scope, node)
        case nodes.Give() if scope.body.sort == "define":
            scope.body.gives.append(ir.Give(node.span, check(scope, node.value, as_key=True)))
            return scope.body.gives[-1]
        case nodes.Expect():
            condition, reason = check_condition(scope, node.condition), check_optional(scope, node.reason)
            scope.facts.update(facts_when(scope, node.condition))
            return ir.Expect(node.span, condition, reason)
        case nodes.For() | nodes.Repeat() | nodes.While() | nodes.TakeTurns() | nodes.AskEach():
            return _loop(scope, node)
        case nodes.Break():
            return _break(scope, node)
        case nodes.Stop():
            return check_stop(scope, node)
        case nodes.Cancel():
            return check_cancel(scope, node)
        case nodes.Ask():
            return check_ask(scope, node)
        case nodes.Say():
            return effects.check_say(scope, node)
        case nodes.Move():
            return effects.check_move(scope, node)
        case nodes.Deal(each=nodes.Clause() as each):
            return _loop(
                scope, nodes.For(each.name, each.source, (evolve(node, each=None),), each.condition, span=node.span)
            )
        case nodes.Deal():
            return effects.check_deal(scope, node)
        case nodes.Draw():
            return effects.check_draw(scope, node)
        case nodes.Peek():
            return effects.check_peek(scope, node)
        case nodes.Reveal():
            return effects.check_reveal(scope, node)
        case nodes.Shuffle():
            return effects.check_shuffle(scope, node)
        case nodes.Create():
            return effects.check_create(scope, node)
        case nodes.Destroy():
            return ir.Destroy(node.span, effects.check_things(scope, node.what, "'destroy'")[0])
        case nodes.Reset():
            return ir.Reset(node.span, effects.check_things(scope, node.what, "'reset'", players=True)[0])
        case nodes.Grant():
            return effects.check_grant(scope, node)
        case nodes.Revoke():
            return effects.check_revoke(scope, node)
        case nodes.Roll() | nodes.Pick():
            return effects.check_chance(scope, node)
        case nodes.PassTurn():
            return effects.check_pass_turn(scope, node)
        case nodes.EndGame():
            return effects.check_end_game(scope, node)
        case nodes.Display() if scope.body.sort == "face" and node.style in ("bar", "status", "explain"):
            return _display(scope, node)
        case nodes.Display() if scope.body.sort == "face" or node.style in faces.FACE_STYLES:
            return faces.check_face_line(scope, node)
        case nodes.Display() if scope.body.sort == "board":
            return _display(scope, node)
        case nodes.Give() | nodes.Display() | nodes.Choose() | nodes.Require() | nodes.Note():
            _refuse(scope, node, *_MISPLACED[type(node)])
            return None
        case _:
            assert_never(node)


def _if(scope: Scope, node: nodes.If) -> ir.If:
    rest, branches, ends = scope.inner(), [], []
    for branch in node.branches:
        condition = check_condition(rest, branch.condition)
        inner = rest.inner(facts_when(rest, branch.condition))
        branches.append(ir.Branch(branch.span, condition, check_block(inner, branch.body)))
        if not always_leaves(branch.body):
            ends.append(inner.point)
        failed = facts_when(rest, branch.condition, False)
        rest.facts.update(failed)
        if not ends:  # every branch so far leaves, so the lines after the `if` run only if all their tests failed
            scope.facts.update(failed)
    otherwise = check_block(rest, node.otherwise)
    if not always_leaves(node.otherwise):
        ends.append(rest.point)
    if any(end is not scope.point for end in ends):
        scope.point = Point(ends)
    return ir.If(node.span, tuple(branches), otherwise)


def _loop(scope: Scope, node: nodes.For | nodes.Repeat | nodes.While | nodes.TakeTurns | nodes.AskEach) -> ir.Loop:
    """What is worked out once is checked in the outer scope, and what is worked out at each turn in the inner."""
    inner = scope.inner()
    inner.loops += 1
    inner.point = head = Point([scope.point])
    inner.exits = None if isinstance(node, nodes.AskEach) else []
    if inner.loops > limits.LOOPS:
        if scope.body.sort in _RESTRICTIONS:
            scope.context.error(node, f"this passes the limit of {limits.LOOPS} loops inside one another")
        scope.unit.pauses = True  # its outer loops then become functions of their own
    loop: ir.Loop
    match node:
        case nodes.For():
            source, item = check_items(scope, node.source, "'for'")
            local = inner.bind(node.name, item)
            loop = ir.For(node.span, local, source, check_guard(inner, node.condition), (), node.together)
            if node.together:
                _check_together(scope, source, item)
        case nodes.Repeat():
            loop = ir.Repeat(node.span, check_as(scope, node.count, ir.NUMBER, "'repeat'"), ())
        case nodes.While():
            loop = ir.While(node.span, check_condition(inner, node.condition), ())
            inner.facts.update(facts_when(inner, node.condition))
        case nodes.TakeTurns():
            first = check_as(scope, node.first, scope.program.player, "'from'") if node.first else None
            local = inner.bind(node.name, scope.program.player)
            loop = ir.TakeTurns(node.span, local, first, check_condition(inner, node.until) if node.until else None, ())
        case nodes.AskEach():
            loop = check_ask_each(scope, inner, node)
        case _:
            assert_never(node)
    loop.body += check_block(inner, node.body)
    if not always_leaves(node.body):
        head.before.append(inner.point)
    scope.point = Point([head, *inner.exits]) if inner.exits else head
    return loop


def _break(scope: Scope, node: nodes.Break) -> ir.Break | None:
    if scope.exits is not None:
        scope.exits.append(scope.point)
        return ir.Break(node.span)
    if scope.loops:
        scope.context.error(node, "'break' cannot leave an 'ask each'", "Its block runs once for every player.")
    else:
        scope.context.error(node, "there is no loop here to leave", "To leave a phase, write 'stop' and its name.")
    return None


def _check_together(scope: Scope, source: ir.Expression, item: ir.Type) -> None:
    if scope.body.sort in _RESTRICTIONS:
        scope.context.error(source, "nothing leaves play here, so 'together' has no effect", "Leave it out.")
    elif not isinstance(item, ir.Kind):
        mismatch(scope, source, "'together' needs things")
    elif not scope.context.read_only:
        scope.program.lingering.add(item)
    elif not scope.program.lingering:
        scope.context.error(source, "no loop in these rules goes through things 'together', so an edit cannot either")


def _display(scope: Scope, node: nodes.Display) -> ir.Display:
    most, caption = None, None
    if node.style == "bar":
        value = check_as(scope, node.value, ir.NUMBER, "'bar'")
        most = check_as(scope, node.most, ir.NUMBER, "'bar'") if node.most else None
    elif node.caption is not None:
        value, held = check_items(scope, node.value, "'show … by'")
        inner = scope.inner()
        item = inner.names["it"] = ir.Local("it", span=node.value.span, type=held)
        text = check(inner, node.caption)
        if text.type != ir.ListOf(ir.TEXT):
            text = conform(inner, text, ir.TEXT, "'by'")
        caption = ir.Caption(text.span, item, text)
    else:
        value = check(scope, node.value)
        if isinstance(value.type, ir.ResultOf):
            mismatch(scope, value, f"'{node.style}' needs a value")
    return ir.Display(node.span, node.style, value, most, _title(scope, node, caption), caption)


def _title(scope: Scope, node: nodes.Display, caption: ir.Caption | None) -> ir.Expression | None:
    if not isinstance(node.title, nodes.ListOf):
        return check_optional(scope, node.title)
    headings = len(node.title.items)
    if caption is None or caption.value.type == ir.TEXT:
        hint = 'Give a text for each column, as in: show players by ["{it}", "{it.seat}"] as ["Who", "Seat"]'
        scope.context.error(node.title.span, "only a table has headings", hint)
    elif isinstance(node.caption, nodes.ListOf) and (columns := len(node.caption.items)) != headings:
        message = f"each column needs one heading, but 'by' lists {columns} and 'as' lists {headings}"
        scope.context.error(node.title.span, message, 'Write "" for a column with no heading.')
    return check_as(scope, node.title, ir.ListOf(ir.TEXT), "'as'")
