"""The functions that score a choice by a strategy's `prefer` lines, and those of the strategies that it extends.

The arguments are data, which each function is given, so other arguments need no new code.
"""

from collections.abc import Sequence

from ... import ir
from ...runtime import model
from .. import low
from .building import At, native, temporary
from .context import Context, Linkage, free_symbols
from .effects import bind
from .layout import named
from .offers import bind_move


def link_strategy(linkage: Linkage, strategy: ir.Strategy) -> model.Strategy:
    by_choice: dict[tuple[model.Event, str], list[ir.Preference]] = {}
    events, written = linkage.layout.events, linkage.program.strategy_code
    for preference in (line for each in reversed(strategy.lineage()) for line in written[each].preferences):
        subject = preference.subject
        key = (events[subject.phase], subject.local.name) if isinstance(subject, ir.Answer) else (events[subject], "")
        by_choice.setdefault(key, []).append(preference)
    made = model.Strategy(*named(strategy, "strategy"), arguments=(None,) * len(strategy.parameters))
    made.for_actions, made.for_answers = [None for _ in events], [{} for _ in events]
    for (event, answer), preferences in by_choice.items():
        scorer = model.Scorer()
        if answer:
            made.for_answers[event.number][answer] = scorer
        else:
            made.for_actions[event.number] = scorer
        linkage.backend.install(scorer, "guarded", _scorer(linkage, strategy, preferences, ir.Mode(guarded=True)))
        linkage.backend.install(scorer, "all_seeing", _scorer(linkage, strategy, preferences, ir.PURE))
    return made


def _scorer(
    linkage: Linkage, strategy: ir.Strategy, preferences: Sequence[ir.Preference], mode: ir.Mode
) -> low.Function:
    at, subject = At(preferences[0].span), preferences[0].subject
    move, arguments = native(model.Move), native(model.Arguments)

    def write() -> low.Block:
        code, score = linkage.context(mode), temporary(ir.NUMBER, optional=False)
        body = [*_bind_parameters(code, strategy, preferences, arguments), at.declare(score, 0)]
        body += bind_move(code, subject, move) if isinstance(subject, ir.Action) else ()
        for preference in map(code.prepared, preferences):
            body += _preference(code, preference, move, score)
        return (*body, at.returns(score))

    return low.Function(at.span, (move, arguments), ir.NUMBER, write, optional=False)


def _bind_parameters(
    code: Context, strategy: ir.Strategy, preferences: Sequence[ir.Preference], arguments: low.Variable
) -> low.Block:
    """Gives a value to each parameter that the lines need. Those of a base come from the `extends` that names it."""
    passed: dict[ir.Parameter, ir.Expression] = {}
    for each in strategy.lineage():
        if each.base is not None:
            passed.update(zip(each.base.parameters, code.program.strategy_code[each].arguments, strict=True))
    needed = set(free_symbols(preferences))
    for parameter, value in reversed(passed.items()):
        needed.update(free_symbols([value] if parameter in needed else []))
    body: list[low.Statement] = []
    for parameter in (each for each in (*strategy.parameters, *passed) if each in needed):
        at, variable = At(parameter.span), code.bind(parameter)
        if parameter in passed:
            body.append(at.declare(variable, code.expression(code.prepared(passed[parameter]))))
            continue
        body.append(at.declare(variable, at.cast(at.item(arguments, parameter.place, optional=True), parameter.type)))
        if parameter in code.program.defaults:
            default = code.expression(code.prepared(ir.Default(at.span, parameter.type, parameter)))
            body.append(at.unless(at.is_present(variable), at.assign(variable, default)))
    return tuple(body)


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
