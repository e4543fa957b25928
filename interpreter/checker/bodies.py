"""The bodies of defines, phases, actions and rules, and the first values of fields."""

from functools import partial
from itertools import takewhile

from ...grammar import nodes
from .calls import MOST_LOOPS
from .definitions import Action, Define, Event, EventValue, Field, Local, Parameter, Rule, Unit, Value, Zone
from .expressions import check, common, condition, conform, expect, items, store
from .names import facts_when, is_concealed
from .scope import Findings, Scope
from .statements import always_leaves, check_block, check_let, check_note, check_optional
from .types import NONE, NUMBER, TEXT, UNKNOWN, Kind, Type, ZoneOf, a, fits

_OPENING = (nodes.Choose, nodes.Require, nodes.Let, nodes.Note)


def _first_value(scope: Scope, value: Value, written: nodes.TypeName | None, first: nodes.Expression | None) -> Type:
    if written is not None:
        value.type = scope.findings.written_type(written)
        if first is not None:
            check(scope, first)
            store(scope, first, value)
        return value.type
    if first is None:
        return scope.findings.error(
            value.span, f"'{value.name}' needs a type", f"Write '{value.name}: number' or the like."
        )
    found = check(scope, first)
    guess = scope.findings.guess(value)
    if guess and isinstance(found, ZoneOf):
        conform(scope, first, guess, f"'{value.name}'")
    return found


def field_type(findings: Findings, field: Field) -> Type:
    scope = Scope(findings, field.root, "define").own(field.kind, None)
    if field.overrides is None:
        return _first_value(scope, field, field.node.type, field.node.first)
    if field.node.first is not None:
        check(scope, field.node.first)
        store(scope, field.node.first, field.root)
    wanted = findings.type_of(field.root)
    if field.node.type is not None and findings.written_type(field.node.type) != wanted:
        findings.error(field.node.type, f"'{field.name}' is {a(wanted)} in '{field.root.kind}', and must stay one")
    return wanted


def parameter_type(findings: Findings, parameter: Parameter) -> Type:
    owner = parameter.owner
    scope = Scope(findings, owner if isinstance(owner, Unit) else Unit(owner.name), "define")
    if isinstance(owner, Event) and parameter in owner.tracks:
        scope.event = owner
        scope.names.update({value.name: value for value in owner.values[: parameter.place]})
    return _first_value(scope, parameter, parameter.node.type, parameter.default)


def define_type(findings: Findings, define: Define) -> Type:
    scope = Scope(findings, define, "define").own(define.kind, None)
    scope.names.update({parameter.name: parameter for parameter in define.parameters})
    wanted = [findings.type_of(parameter) for parameter in define.parameters]
    mistakes = len(findings.program.diagnostics)
    check_block(scope, define.node.body)
    if not always_leaves(define.node.body) and mistakes == len(findings.program.diagnostics) and not findings.doubtful:
        findings.error(define.span, f"'{define.name}' does not always give a value", "End it with a 'give'.")
    found = common(scope, scope.gives, "every 'give' must give the same type") if scope.gives else UNKNOWN
    root = define.root
    if root is not define:
        related = (root.span, "first declared")
        if wanted != [findings.type_of(parameter) for parameter in root.parameters]:
            findings.error(
                define.span, f"'{define.name}' must take the same parameters as in '{root.kind}'", "", related
            )
        root.inferred = True
        for given in scope.gives:
            store(scope, given, root)
    elif guess := findings.guess(define):
        for given in scope.gives:
            if isinstance(findings.program.type_of[given], ZoneOf):
                conform(scope, given, guess, f"'{define.name}'")
    return found


def check_kind(findings: Findings, kind: Kind) -> None:
    for member in [*kind.members.values(), *kind.functions.values()]:
        findings.type_of(member)
    if kind.show is not None:
        expect(Scope(findings, kind.show, "define").own(kind, None), kind.show.node.text, TEXT, "'show'")
    score = kind.members.get("score")
    if kind is findings.program.player and score is not None:
        findings.used.add(score)
        if not fits(found := findings.type_of(score), NUMBER):
            findings.error(score.span, f"a player's 'score' must be a number, but this is {a(found)}")


def check_zone(findings: Findings, zone: Zone) -> None:
    node = zone.node
    if node.holds is not None:
        expect(Scope(findings, Unit(zone.name), "define").own(zone.kind, None), node.holds, NUMBER, "'holds'")
    if node.sort == "grid" and (node.rows is None or node.columns is None):
        findings.error(node.name, f"the grid '{zone.name}' needs a size", "Add ', 4 by 4' or the like.")
    size = Unit(zone.name)
    for side in filter(None, [node.rows, node.columns]):
        expect(Scope(findings, size, "define"), side, NUMBER, "a grid's size")
    reads = list(size.calls)
    for read in reads:
        reads += [callee for callee in read.calls if callee not in reads]
    if any(isinstance(read, Field) for read in reads):
        findings.error(node.rows, "a grid's size is fixed before play", "Use numbers, options and 'count(players)'.")


def check_phase(findings: Findings, phase: Event) -> None:
    for value in phase.values:
        findings.type_of(value)
    check_block(Scope(findings, phase).see(phase), phase.node.body)


def split_action(findings: Findings, action: Action) -> None:
    """Parts the lines that say which choices there are from those that carry one out."""
    node = action.node
    opening = list(takewhile(lambda line: isinstance(line, _OPENING), node.body))
    action.notes = tuple(line for line in opening if isinstance(line, nodes.Note))
    heading = [line for line in opening if not isinstance(line, nodes.Note)]
    action.body = node.body[len(opening) :]
    worded = (part for text in filter(None, [node.label, *action.notes]) for part in _free_parts(text))
    labelled = {part.text for part in worded if isinstance(part, nodes.Name)}
    while heading and isinstance(last := heading[-1], nodes.Let) and last.name.text not in labelled:
        action.body = (heading.pop(), *action.body)
    chosen: dict[str, EventValue] = {}
    for line in heading:
        if isinstance(line, nodes.Choose):
            value = EventValue(line.name.text, line, owner=action, place=len(chosen), changes=True)
            value.infer = partial(_chosen_type, findings, action, value)
            findings.claim(chosen, value, line.name)
    action.parameters = tuple(chosen.values())
    # A `choose` that comes too late is reported once, not again wherever its name is used before it.
    findings.doubtful |= {line.name.text for line in action.body if isinstance(line, nodes.Choose)}
    if len(chosen) > MOST_LOOPS:
        findings.error(action.span, f"this passes the limit of {MOST_LOOPS} 'choose' lines")
    if node.condition is not None:
        late = any(isinstance(part, nodes.Name) and part.text in chosen for part in _free_parts(node.condition))
        heading.insert(len(heading) if late else 0, nodes.Require(node.condition, span=node.condition.span))
    action.heading = tuple(heading)


def _free_parts(node: nodes.Node) -> list[nodes.Node]:
    parts = list(nodes.walk(node))
    labels = {id(part.name) for part in parts if isinstance(part, nodes.Field | nodes.Call | nodes.Argument)}
    bound = {part.name.text for part in parts if isinstance(part, nodes.Clause)}
    return [part for part in parts if id(part) not in labels and getattr(part, "text", None) not in bound]


def _chosen_type(findings: Findings, action: Action, value: EventValue) -> Type:
    _check_heading(findings, action)
    return value.type or UNKNOWN


def _check_heading(findings: Findings, action: Action) -> None:
    if action.scope is not None:
        return
    parameters, action.parameters = action.parameters, ()
    scope = action.scope = Scope(findings, action).see(action).own(action.kind, action.ability)
    action.parameters = parameters
    if len(action.phases) < len(set(action.node.during)):
        # A phase is misspelt, so whatever it would have brought into view is in doubt too.
        findings.doubtful |= {part.text for part in nodes.walk(action.node) if isinstance(part, nodes.Name)}
    for line in action.heading:
        if isinstance(line, nodes.Let):
            check_let(scope, line)
        elif isinstance(line, nodes.Require):
            condition(scope, line.condition)
            check_optional(scope, line.reason)
            scope.facts.update(facts_when(scope, line.condition))
        elif isinstance(line, nodes.Choose):
            value = scope.program.meaning[line.name]
            value.type, value.concealed = items(scope, line.source, "'choose'"), is_concealed(scope, line.source)
            scope.names[value.name] = value
            condition(scope, line.condition)
            scope.facts.update(facts_when(scope, line.condition))
            scope.program.type_of[line] = value.type
    for value in action.parameters:
        value.type = scope.facts.get((value,), value.type)


def check_action(findings: Findings, action: Action) -> None:
    _check_heading(findings, action)
    check_optional(action.scope, action.node.label)
    for note in action.notes:
        check_note(action.scope, note)
    check_block(action.scope.inner(), action.body)


def check_rule(findings: Findings, rule: Rule) -> None:
    if rule.subject is None:
        return
    node, scope = rule.node, Scope(findings, rule)
    if isinstance(node, nodes.Modify):
        _check_modify(scope, rule)
        return
    condition(scope.see(rule.subject).own(rule.kind, rule.ability), node.condition)
    if rule.timing == "forbid" and node.body:
        findings.error(node.body[0], "a 'forbid' rule does nothing but forbid", "Its block may hold only its reason.")
    else:
        check_block(scope.inner(facts_when(scope, node.condition)), node.body)


def _check_modify(scope: Scope, rule: Rule) -> None:
    findings, node, define = scope.findings, rule.node, rule.subject
    found = findings.type_of(define)
    owner = [Local("it", node.define, type=findings.program.meaning.get(node.kind) if node.kind else define.kind)]
    parameters = [Local(each.name, each.node, type=findings.type_of(each)) for each in define.parameters]
    rule.locals = (Local("result", node.define, type=found), *(owner if define.kind else ()), *parameters)
    scope.names.update({local.name: local for local in rule.locals})
    condition(scope.own(rule.kind, rule.ability), node.condition)
    inner = scope.inner(facts_when(scope, node.condition))
    check(inner, node.value)
    define.inferred = define.inferred or found is NONE or not isinstance(found, Kind)
    store(inner, node.value, define)
