"""Lowers `ask`, and the notes that say what a choice will do."""

from collections.abc import Callable, Sequence
from functools import partial

from ... import ir
from ...runtime import asking, choice_texts, limits, model, simultaneous
from .. import low
from ..passes.guards import add_guards
from . import reads
from .building import At, Operand, continuation, temporary
from .context import Context
from .effects import bind, change
from .expressions import as_text

NOTES = low.Native(list[str])
_PAIR = low.Items(low.Native(model.Value), False)


def ask(code: Context, node: ir.Ask) -> low.Block:
    at, wanted, common = At(node.span), node.wanted, _common_fields(code, node)
    if wanted is None:
        return (_deciding(at, asking.ActionDecision, *common),)
    source = reads.stored_list(code, wanted.source)
    if not wanted.several:
        asked = _deciding(at, asking.ValueDecision, *common, source)
    else:
        bounds = _bounds(code, wanted)
        asked = at.suspend(lambda then: at.call(asking.ask_several, then, *common, source, *bounds))
    return (asked, *bind(code, at, wanted.local, at.cast(at.state("answer", optional=True), wanted.local.type)))


def ask_each(code: Context, node: ir.AskEach, lower_rest: Callable[[], low.Block]) -> low.Block:
    """One loop makes each player's decision, and another runs the rest of the body with each player's answer."""
    at, wanted, then = At(node.span), node.ask.wanted, continuation()
    assert wanted is not None
    players = reads.stored_list(code, node.source)
    player = code.bind(node.local, reads.may_hold_none(node.source))
    skip = (at.unless(code.expression(node.condition), low.Continue(at.span)),) if node.condition else ()
    fields = (then, *_common_fields(code, node.ask), reads.stored_list(code, wanted.source))
    if wanted.several:
        decision = at.call(asking.TakingDecision, *fields, *_bounds(code, wanted), at.tuple_of())
    else:
        decision = at.call(asking.ValueDecision, *fields)
    decisions = temporary(low.Native(list[asking.ItemDecision]), optional=False)
    asked = (
        at.declare(decisions, low.NewBuffer(at.span)),
        low.ForEach(at.span, player, players, (*skip, at.append(decisions, decision))),
        at.returns(at.call(simultaneous.ask_together, then, decisions)),
    )
    pair = temporary(_PAIR, optional=False)
    pairs = at.cast(at.state("answer", optional=True), low.Items(_PAIR, False), optional=False)
    named = (
        at.declare(code.bind(node.local, optional=False), at.cast(at.item(pair, 0), node.local.type, optional=False)),
        *bind(code, at, wanted.local, at.cast(at.item(pair, 1, optional=True), wanted.local.type)),
    )
    return low.Suspend(at.span, then, asked), low.ForEach(at.span, pair, pairs, named + lower_rest())


def _bounds(code: Context, wanted: ir.AskFor) -> tuple[Operand, Operand]:
    """The fewest and the most items that may be taken."""
    fewest: Operand = code.expression(wanted.fewest) if wanted.fewest else 0
    return fewest, code.expression(bound) if (bound := wanted.most or wanted.fewest) else limits.ITEMS


def _common_fields(code: Context, node: ir.Ask) -> tuple[low.Expression, ...]:
    """The question, the player and the locals, which every sort of decision has."""
    at, wanted = At(node.span), node.wanted
    question = model.Question(
        wanted.local.name if wanted else "",
        "ask",
        node.span,
        phase=code.layout.events[node.phase] if node.phase else None,
        if_able=node.if_able or node.unless_forced,
        unless_forced=node.unless_forced,
        optional=node.optional,
        until_done=node.until_done,
        secretly=node.secretly,
        together=node.together,
        taking=wanted is not None and wanted.several,
        of_things=wanted is not None and isinstance(ir.item_of(wanted.source.type), ir.Kind),
        of_open_list=wanted is not None and wanted.several and not code.linkage.secrets.may_be_secret(wanted.source),
    )
    question.phases = tuple(code.layout.events[phase] for phase in node.phases)
    if wanted is not None:
        item = wanted.candidate
        others = (phase for phase in node.phases if not ir.fits(item.type, phase.questions.get(item.name, item.type)))
        question.mistyped_in = tuple(code.layout.events[phase] for phase in others)
    return at.record(question), code.expression(node.player), _link_texts(code, node, question)


def _deciding(at: At, sort: type[asking.Decision], *fields: Operand) -> low.Statement:
    then, decision = continuation(), temporary(low.Native(sort), optional=False)
    asked = low.CallMethod(at.span, at.value(decision), "ask", (at.value(low.STATE),))
    return low.Suspend(at.span, then, (at.declare(decision, at.call(sort, then, *fields)), at.returns(asked)))


def _link_texts(code: Context, node: ir.Ask, question: model.Question) -> low.Expression:
    """Gives a question its prompt and its notes. The result is the locals that they read."""
    at, wanted, backend = At(node.span), node.wanted, code.linkage.backend
    captured = code.captured([node.prompt, *(wanted.notes if wanted else ())])
    if prompt := node.prompt:
        closure = code.closure(
            at.span, captured, ir.TEXT, lambda inner: (at.returns(as_text(inner, prompt)),), optional=False
        )
        backend.install(question, "prompt", closure.function, for_people=True)
    if wanted and wanted.notes:
        item = low.Variable(low.Native(model.Value))

        def write(inner: Context) -> low.Block:
            candidate = bind(inner, at, wanted.candidate, at.cast(item, wanted.candidate.type))
            return candidate + noted(inner, at, [add_guards(note, code.linkage.secrets) for note in wanted.notes])

        closure = code.closure(at.span, captured, NOTES, write, item, optional=False)
        backend.install(question, "notes", closure.function, for_people=True)
    return at.tuple_of(*captured)


def noted(code: Context, at: At, notes: Sequence[ir.Note]) -> low.Block:
    """Returns the texts of the guarded notes that apply, less any that reads what the viewer cannot see."""
    found = temporary(NOTES, optional=False)
    body = [at.declare(found, low.NewBuffer(at.span))]
    for note in notes:
        here = At(note.span)
        closure = code.closure(note.span, code.captured([note]), ir.TEXT, partial(_note, note=note), optional=False)
        state = here.call(choice_texts.viewed_copy) if note.supposing else here.value(low.STATE)
        text = low.Invoke(note.span, closure.function, state, (closure.locals,))
        body.append(low.Try(note.span, (here.append(found, text),)))
    return (*body, at.returns(found))


def _note(code: Context, note: ir.Note) -> low.Block:
    at = At(note.span)
    supposed = change(code, note.supposing) if note.supposing else ()
    skipped = (at.unless(code.expression(note.condition), at.returns("")),) if note.condition else ()
    text = at.reused(code.expression(note.text), ir.TEXT)
    return (*supposed, *skipped, at.returns(at.choice(at.is_present(text.first), text.again, "")))
