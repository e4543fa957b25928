"""The statements that run or leave an event: `do`, `stop` and `cancel`."""

from ...grammar import nodes
from .. import ir
from .calls import match_arguments
from .expressions import check
from .resolving import resolve_event
from .scope import Scope


def check_do(scope: Scope, node: nodes.Do) -> ir.Do | None:
    event, rule = resolve_event(scope.context, node.event, scope.owner), scope.unit
    proceeds = isinstance(rule, ir.Rule) and rule.hook == "instead of" and rule.subject is event
    if event is None:
        arguments = tuple(check(scope, argument.value) for argument in node.arguments)
    else:
        arguments = match_arguments(scope, node.event, node.arguments, event.parameters, check)
        _check_afresh(scope, node, event)
        if not proceeds:
            scope.depend(event)
            _check_owner(scope, node, event)
    cues = tuple(_cue(scope, cue) for cue in node.script)
    result = scope.bind(node.result, ir.ResultOf(event) if event else ir.UNKNOWN) if node.result else None
    if event is None:
        return None
    run = ir.Do(node.span, event, arguments, result, cues, node.afresh, proceeds)
    scope.record(run)
    return run


def _cue(scope: Scope, node: nodes.Cue) -> ir.Cue:
    if scope.body.sort != "scenario":
        scope.context.error(node, f"'{node.verb}' belongs under a 'do' in a scenario")
    return ir.Cue(node.span, node.verb, tuple(check(scope, text) for text in node.texts))


def _check_afresh(scope: Scope, node: nodes.Do, event: ir.Event) -> None:
    hook = scope.unit.hook if isinstance(scope.unit, ir.Rule) and scope.unit.subject is event else None
    if node.afresh and hook not in ("instead of", "afresh"):
        hint = "Leave it out: anywhere else, 'do' runs an event afresh already."
        scope.context.error(node, f"'afresh' belongs in a rule that is 'instead of {node.event.text}'", hint)
    elif hook == "afresh" and not node.afresh:
        message = f"this rule runs '{node.event.text}' afresh elsewhere, so it must here too"
        scope.context.error(node, message, "Add ', afresh'.")


def _check_owner(scope: Scope, node: nodes.Do, event: ir.Event) -> None:
    if isinstance(event, ir.Action) and event.kind is not None:
        is_own = scope.owner is event.ability if event.ability else scope.kind and scope.kind.is_a(event.kind)
        if not is_own:
            hint = "Move what it does into a phase, and 'do' that."
            scope.context.error(node.event, f"'{event.name}' belongs to a thing, so only that thing can 'do' it", hint)


def check_stop(scope: Scope, node: nodes.Stop) -> ir.Stop | None:
    event = resolve_event(scope.context, node.event, scope.owner)
    if event is None:
        return None
    if not scope.context.read_only:
        event.pauses = True  # whoever stops it needs its continuation to go on with
    scope.context.stopped.add(event)
    return ir.Stop(node.span, event)


def check_cancel(scope: Scope, node: nodes.Cancel) -> ir.Cancel | None:
    context, rule = scope.context, scope.unit
    if not (isinstance(rule, ir.Rule) and rule.hook == "before" and isinstance(rule.subject, ir.Event)):
        context.error(node, "'cancel' belongs in a 'before' rule", "To leave a phase, write 'stop' and its name.")
        return None
    rule.subject.pauses = True
    if node.event and resolve_event(context, node.event, scope.owner) not in (rule.subject, None):
        context.error(node.event, f"this rule can only cancel '{rule.subject.name}'")
    return ir.Cancel(node.span, rule.subject)
