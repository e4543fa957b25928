"""The functions for an action's choices: listing them, labelling one, and saying why the others are not offered."""

from functools import partial
from typing import Literal, get_args

from ... import ir
from ...runtime import duplicate_choices, errors, firing, limits, model, texts
from .. import low
from ..passes.masking import mask_label
from . import reads
from .building import At, Operand, native, temporary
from .context import Context, Linkage
from .effects import bind
from .expressions import as_text
from .labels import default_label, what_label_tells
from .layout import HookKey
from .questions import NOTES, noted
from .statements import lower_block

_Purpose = Literal["offer", "guarded_offer", "explain"]
"""The attribute of `model.Action` that a function is for."""
_PURPOSES: tuple[_Purpose, ...] = get_args(_Purpose)


def link_action(linkage: Linkage, action: ir.Action) -> None:
    made, span, install = linkage.layout.actions[action], action.node.span, linkage.backend.install
    live, move = native(model.LiveAction), native(model.Move)
    early = _merged_early(linkage, action)
    for purpose in _PURPOSES:
        found = native(list[model.Refusal] if purpose == "explain" else list[model.Move])
        write = _Offer(linkage, action, early, live, found, purpose).body
        install(made, purpose, low.Function(span, (live, found), None, write), for_people=purpose != "offer")
    label = low.Function(span, (move,), ir.TEXT, partial(_label, linkage, action, move), optional=False)
    install(made, "label", label, for_people=True)
    if linkage.program.action_code[action].notes:
        notes = low.Function(span, (move,), NOTES, partial(_notes, linkage, action, move), optional=False)
        install(made, "notes", notes, for_people=True)
    made.label_tells_action, made.label_tells_all = what_label_tells(linkage.program, action)
    kinds = [action.kind, *(value.type for value in action.parameters if value not in early)]
    made.may_be_alike = any(map(linkage.kinds.may_be_alike, kinds))
    # A list can hold one value twice, and a thing can have one ability twice.
    sources = (line.source for line in linkage.program.action_code[action].heading if isinstance(line, ir.Choose))
    if made.may_be_alike or action.ability is not None or not all(map(_has_no_repeats, sources)):
        made.may_repeat = True
        for phase in made.phases:
            phase.merges = True


def _has_no_repeats(source: ir.Expression) -> bool:
    match source:
        case ir.Comprehension(clauses=(clause,)):
            item = ir.unnarrowed(source.item)
            return isinstance(item, ir.ReadLocal) and item.local is clause.local and _has_no_repeats(clause.source)
        case ir.CallBuiltIn():
            return source.function.distinct
        case ir.ReadGame():
            return source.name == "players"
    return isinstance(source, ir.Range | ir.ReadZone | ir.Literal)


def _merged_early(linkage: Linkage, action: ir.Action) -> list[ir.EventValue]:
    """The `choose` names whose duplicates can be dropped at once, because nothing later could tell them apart."""
    heading, found = linkage.program.action_code[action].heading, []
    for place, line in enumerate(heading):
        if not isinstance(line, ir.Choose) or line.condition or not reads.is_zone(line.source):
            continue
        value, kind = line.value, line.value.type
        if not isinstance(kind, ir.Kind) or not linkage.kinds.may_be_alike(kind) or action.rules_at("forbid"):
            continue
        is_read = any(isinstance(part, ir.ReadEventValue) and part.value is value for part in ir.walk(*heading[place:]))
        others = [action.kind, *(other.type for other in action.parameters if other is not value)]
        if not is_read and not any(isinstance(other, ir.Kind) and other.overlaps(kind) for other in others):
            found.append(value)
    return found


class _Offer:
    """Writes a function that goes through an action's heading, and appends each legal move, or else each refusal."""

    def __init__(
        self,
        linkage: Linkage,
        action: ir.Action,
        early: list[ir.EventValue],
        live: low.Variable,
        found: low.Variable,
        purpose: _Purpose,
    ) -> None:
        self._linkage, self._action, self._early = linkage, action, early
        self._live, self._found = live, found
        self._explains, self._guarded = purpose == "explain", purpose == "guarded_offer"
        self._counters: list[low.Statement] = []

    def body(self) -> low.Block:
        code = self._linkage.context(ir.Mode(self._guarded), self._action)
        start = code.bind_live(At(self._action.span), self._action, self._live)
        self._counters = []
        lines = self._lines(code, code.program.action_code[self._action].heading)
        return (*start, *self._counters, *lines)

    def _lines(self, code: Context, heading: tuple[ir.HeadingLine, ...]) -> low.Block:
        body: list[low.Statement] = []
        for place, written in enumerate(heading):
            at, line = At(written.span), code.prepared(written)
            if isinstance(line, ir.Let):
                body += bind(code, at, line.local, code.expression(line.value))
            elif isinstance(line, ir.Require):
                body.append(self._require(code, at, line.condition, line.reason))
            else:
                return (*body, *self._choose(code, line, heading[place + 1 :]))
        return (*body, *self._accept(code))

    def _require(self, code: Context, at: At, condition: ir.Expression, reason: ir.Expression | None) -> low.Statement:
        why = as_text(code, reason) if reason and self._explains else f"It needs: {condition.span.text}"
        return at.unless(code.expression(condition), *self._refuse(code, at, why))

    def _refuse(self, code: Context, at: At, reason: Operand) -> low.Block:
        chosen = [value for value in self._action.parameters if value in code.variables]
        leave = low.Continue(at.span) if chosen else low.Return(at.span, None)
        if not self._explains:
            return (leave,)
        move = self._move(code, at) if len(chosen) == len(self._action.parameters) else None
        return at.append(self._found, at.call(model.Refusal, move, reason, at.record(at.span))), leave

    def _move(self, code: Context, at: At) -> low.Expression:
        return at.call(model.Move, self._live, at.tuple_of(*(code.variables[each] for each in self._action.parameters)))

    def _choose(self, code: Context, line: ir.Choose, rest: tuple[ir.HeadingLine, ...]) -> low.Block:
        at, value, source = At(line.span), line.value, line.source
        optional = reads.may_hold_none(source)
        candidates = temporary(low.Items(value.type, optional), optional=False)
        body = [at.declare(candidates, at.cast(at.present(self._candidates(code, at, line)), candidates.type))]
        if self._explains:
            body.append(at.unless(candidates, *self._refuse(code, at, f"There is no {value.name} to choose.")))
        if value is not self._action.parameters[0] or not reads.is_zone(source):
            tried = temporary(ir.NUMBER, optional=False)
            self._counters.append(at.declare(tried, 0))
            count = at.call(errors.length, candidates) if reads.may_be_range(source) else at.length(candidates)
            body.append(at.assign(tried, at.offset(tried, count)))
            body.append(at.when(at.compare(tried, ">", limits.COMBINATIONS), at.run(errors.too_many_combinations)))
        variable = code.bind(value, optional)
        inside = (self._require(code, at, line.condition, None),) if line.condition else ()
        return (*body, low.ForEach(at.span, variable, at.value(candidates), inside + self._lines(code, rest)))

    def _candidates(self, code: Context, at: At, line: ir.Choose) -> low.Expression:
        source = line.source
        if line.value in self._early:
            return at.call(duplicate_choices.distinct_things, code.expression(source))
        is_open = isinstance(source, ir.ReadZone) and source.zone.visibility == "open"
        is_in_view = isinstance(source, ir.ReadZone) and is_open and source.zone.kind in (None, code.program.player)
        if not is_in_view and code.linkage.kinds.may_be_unseen(ir.item_of(source.type)):
            return at.call(duplicate_choices.shuffle_unseen, reads.items(code, source))
        return reads.items(code, source)

    def _accept(self, code: Context) -> low.Block:
        at = At(self._action.node.span)
        if not self._action.rules_at("forbid"):
            return () if self._explains else (at.append(self._found, self._move(code, at)),)
        given = code.layout.hooks[HookKey(self._action, "forbid")], self._move(code, at), self._found
        if self._guarded:
            return (at.run(firing.guarded_offer_unless_forbidden, *given),)
        return (at.run(firing.refuse_if_forbidden if self._explains else firing.offer_unless_forbidden, *given),)


def bind_move(code: Context, action: ir.Action, move: low.Variable) -> low.Block:
    """Starts a function that is given one of an action's moves."""
    at, live = At(action.span), native(model.Live)
    start = at.declare(live, at.attribute(move, "live"))
    return (start, *code.bind_live(at, action, live), *code.bind_chosen(at, action, move))


def _label(linkage: Linkage, action: ir.Action, move: low.Variable) -> low.Block:
    at, code, written = At(action.node.span), linkage.context(ir.PURE, action), linkage.program.action_code[action]
    lets = [line for line in written.heading if isinstance(line, ir.Let)]
    body = bind_move(code, action, move) + lower_block(code, lets)
    if written.label is not None:
        label = mask_label(code.prepared(written.label), written.heading, linkage.secrets)
        return (*body, at.returns(as_text(code, label)))
    parts: list[Operand] = [default_label(action)]
    for value in action.parameters:
        parts += " ", code.variables[value]
    return (*body, at.returns(at.call(texts.interpolate, at.tuple_of(*parts))))


def _notes(linkage: Linkage, action: ir.Action, move: low.Variable) -> low.Block:
    at, written = At(action.node.span), linkage.program.action_code[action]
    code = linkage.context(ir.Mode(guarded=True), action)
    start = bind_move(code, action, move)
    lets = lower_block(code, (line for line in written.heading if isinstance(line, ir.Let)))
    notes = noted(code, at, [*map(code.prepared, written.notes)])
    return (*start, low.Try(at.span, lets + notes, (at.returns(low.NewBuffer(at.span)),)))
