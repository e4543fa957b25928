"""Blocks, and the statements about values and flow."""

from ...grammar import nodes
from . import effects
from .calls import MOST_LOOPS, match_arguments
from .definitions import Action, Define, Event, Field, Local, Member, Option, PhaseValue, Rule, Value, Zone
from .expressions import check, condition, conform, expect, items, mismatch, store
from .names import facts_when, is_concealed, luck_in, meaning_of, name_sought, path_of
from .scope import Scope
from .types import NUMBER, ROLL, TEXT, UNKNOWN, ListOf, Record, ZoneOf, a, fits, item_of, join

_ONLY = {
    "define": ((nodes.Let, nodes.If, nodes.Give), "a define only works out a value", "'let', 'if' and 'give'"),
    "invariant": (
        (nodes.Let, nodes.If, nodes.For, nodes.Expect),
        "an invariant only looks at the game",
        "'expect', 'let', 'if' and 'for'",
    ),
    "board": (
        (nodes.Let, nodes.If, nodes.For, nodes.Display),
        "a board only shows the game",
        "'show', 'bar', 'status', 'explain', 'let', 'if' and 'for'",
    ),
}
_MISPLACED = {
    nodes.Give: ("'give' belongs in a define", "To leave a phase, write 'stop' and its name."),
    nodes.Display: ("this line belongs in a board", "To tell the players something, write 'say'."),
    nodes.Choose: ("'choose' belongs at the start of an action", "Elsewhere, write 'ask <player> for x in xs'."),
    nodes.Require: ("'require' belongs at the start of an action", "Elsewhere, write 'if'."),
    nodes.Note: ("'note' belongs at the start of an action, or under an 'ask … for'", "Elsewhere, write 'say'."),
}


def check_block(scope: Scope, block: nodes.Block) -> None:
    """Checks statements in a scope that they may add to."""
    for statement in block:
        scope.grow(statement)
        if scope.place in _ONLY and not isinstance(statement, _ONLY[scope.place][0]):
            _, why, allowed = _ONLY[scope.place]
            scope.findings.error(statement, f"{why}, so this cannot stand in it", f"It may use {allowed}.")
            _bind_anyway(scope, statement)
        elif scope.place not in _ONLY and type(statement) in _MISPLACED:
            scope.findings.error(statement, *_MISPLACED[type(statement)])
            _bind_anyway(scope, statement)
        else:
            _check_statement(scope, statement)


def _bind_anyway(scope: Scope, statement: nodes.Statement) -> None:
    if isinstance(name := getattr(statement, "name", None), nodes.Name):
        scope.bind(name, UNKNOWN, changes=True)


def always_leaves(block: nodes.Block) -> bool:
    return any(
        all(always_leaves(branch.body) for branch in statement.branches) and always_leaves(statement.otherwise)
        if isinstance(statement, nodes.If)
        else isinstance(statement, nodes.Give | nodes.Stop | nodes.Cancel | nodes.EndGame)
        for statement in block
    )


def _check_statement(scope: Scope, node: nodes.Statement) -> None:
    match node:
        case nodes.Let():
            check_let(scope, node)
        case nodes.Change():
            _change(scope, node)
        case nodes.If():
            _if(scope, node)
        case nodes.For() | nodes.Repeat() | nodes.While() | nodes.TakeTurns():
            _loop(scope, node)
        case nodes.Do():
            _do(scope, node)
        case nodes.Stop():
            if event := scope.findings.event_named(node.event, scope.owner):
                # Being left from afar needs a frame to go on with.
                event.pauses = event.pauses or not scope.findings.final
                event.stopped = True
        case nodes.Cancel():
            _cancel(scope, node)
        case nodes.Give():
            check(scope, node.value, as_key=True)
            scope.gives.append(node.value)
        case nodes.Expect():
            condition(scope, node.condition)
            check_optional(scope, node.reason)
            scope.facts.update(facts_when(scope, node.condition))
        case nodes.Display():
            _display(scope, node)
        case nodes.Ask():
            _ask(scope, node)
        case _:
            effects.check_effect(scope, node)


def _ask(scope: Scope, node: nodes.Ask) -> None:
    before = scope.inner()
    effects.check_effect(scope, node)
    for note in node.notes:
        if node.name is None or node.source is None:
            hint = "Put it at the start of the action that it is about."
            scope.findings.error(note, "this 'ask' offers actions, which have notes of their own", hint)
            continue
        inner = before.inner()
        item = Local(node.name.text, node.name, type=item_of(scope.program.type_of[node.source]) or UNKNOWN)
        scope.program.meaning[note] = inner.names[item.name] = item
        check_note(inner, note)


def check_note(scope: Scope, node: nodes.Note) -> None:
    if node.supposing is not None:
        scope = scope.inner()
        _change(scope, node.supposing)
    condition(scope, node.condition)
    expect(scope.inner(facts_when(scope, node.condition)), node.text, TEXT, "'note'")


def check_optional(scope: Scope, node: nodes.Expression | None) -> None:
    if node is not None:
        check(scope, node)


def check_let(scope: Scope, node: nodes.Let) -> None:
    found = check(scope, node.value)
    concealed, luck = is_concealed(scope, node.value), luck_in(scope, node.value)
    local = scope.bind(node.name, scope.findings.written_type(node.type) if node.type else found, changes=True)
    local.inferred, local.concealed, local.luck = node.type is None, concealed, luck
    if name := name_sought(scope, node.value):
        scope.facts[local, "name", name] = scope.program.thing
    if node.type is None and (guess := scope.findings.guess(local)):
        local.type = join(guess, found) or found
    if local.type != found and (node.type or isinstance(found, ZoneOf)):
        store(scope, node.value, local)


def _change(scope: Scope, node: nodes.Change) -> None:
    found = check(scope, node.value)
    narrow = check(scope, node.target)
    target = meaning_of(scope, node.target)
    if narrow is UNKNOWN:
        return
    if target is None or not target.changes or _is_kept_result(scope, node.target):
        _cannot_change(scope, node, target)
        return
    target = target.root if isinstance(target, Member) else target
    target = target.among[0] if isinstance(target, PhaseValue) and len(target.among) == 1 else target
    wanted = scope.findings.type_of(target)
    if node.verb == "set":
        store(scope, node.value, target)
    elif isinstance(wanted, ListOf):
        one = not isinstance(found, ListOf | ZoneOf) or (
            isinstance(wanted.item, ListOf | ZoneOf) and fits(found, wanted.item)
        )
        scope.program.meaning[node] = "item" if one else "items"
        store(scope, node.value, target, ListOf(found) if one else None)
    elif wanted is NUMBER or (wanted in (TEXT, ROLL) and node.verb == "add"):
        conform(scope, node.value, wanted, f"'{node.verb}'")
    else:
        hint = "Things go to a zone with 'move'." if isinstance(wanted, ZoneOf) else "Use 'set'."
        scope.findings.error(node.target, f"'{node.verb}' needs a number or a list, but this is {a(wanted)}", hint)
    if target.private:
        effects.keep_secret(scope, node.value)
    elif isinstance(target, Local):
        target.luck = (*target.luck, *luck_in(scope, node.value))[:64]
    if path := path_of(scope, node.target):
        scope.forget(path)


def _is_kept_result(scope: Scope, target: nodes.Expression) -> bool:
    return isinstance(target, nodes.Field) and isinstance(scope.program.type_of.get(target.owner), Record)


def _cannot_change(scope: Scope, node: nodes.Change, target: Value | None) -> None:
    why, hint = "cannot be changed", "Only tracks, parameters and names made by 'let' can."
    match target:
        case Field():
            why, hint = "is printed, so it cannot be changed", "Declare it with 'track' in place of 'has'."
        case Define():
            why, hint = "is a define, so it cannot be changed", "Change what it gives with a 'modify' rule."
        case Option():
            why, hint = "is an option, so it cannot be changed in play", "Copy it to a 'track'."
        case Zone():
            why, hint = "is a zone, so it cannot be changed like this", "Write 'move <thing> to <zone>'."
    scope.findings.error(node.target, f"'{node.target.span.text}' {why}", hint)


def _if(scope: Scope, node: nodes.If) -> None:
    rest = scope.inner()
    leaving = True
    for branch in node.branches:
        condition(rest, branch.condition)
        check_block(rest.inner(facts_when(rest, branch.condition)), branch.body)
        otherwise = facts_when(rest, branch.condition, False)
        rest.facts.update(otherwise)
        leaving = leaving and always_leaves(branch.body)
        if leaving:
            scope.facts.update(otherwise)
    check_block(rest, node.otherwise)


def _loop(scope: Scope, node: nodes.For | nodes.Repeat | nodes.While | nodes.TakeTurns) -> None:
    inner = scope.inner()
    inner.loops += 1
    if inner.loops > MOST_LOOPS:
        if scope.place in _ONLY:
            scope.findings.error(node, f"this passes the limit of {MOST_LOOPS} loops inside one another")
        # Its outer loops are then cut into segments.
        scope.unit.pauses = True
    match node:
        case nodes.For():
            item = items(scope, node.source, "'for'")
            inner.bind(node.name, item, concealed=is_concealed(scope, node.source)).luck = luck_in(scope, node.source)
            condition(inner, node.condition)
            inner.facts.update(facts_when(inner, node.condition))
        case nodes.Repeat():
            expect(scope, node.count, NUMBER, "'repeat'")
        case nodes.While():
            condition(scope, node.condition)
            inner.facts.update(facts_when(scope, node.condition))
        case nodes.TakeTurns():
            if node.first is not None:
                expect(scope, node.first, scope.program.player, "'from'")
            inner.bind(node.name, scope.program.player)
            condition(inner, node.until)
    check_block(inner, node.body)


def _do(scope: Scope, node: nodes.Do) -> None:
    event = scope.findings.event_named(node.event, scope.owner)
    if event is None:
        for argument in node.arguments:
            check(scope, argument.value)
    else:
        scope.program.meaning[node] = match_arguments(scope, node.event, node.arguments, event.parameters)
        _check_afresh(scope, node, event)
        if not goes_on(scope.unit, event):
            scope.depend(event)
            _check_owner(scope, node, event)
    for cue in node.script:
        if scope.place != "scenario":
            scope.findings.error(cue, f"'{cue.verb}' belongs under a 'do' in a scenario")
        for text in cue.texts:
            check(scope, text)
    if node.result is not None:
        scope.bind(node.result, Record(event) if event else UNKNOWN)


def goes_on(unit: object, event: Event) -> bool:
    """Whether a `do` of this event here goes on with the run that an `instead of` rule has taken over."""
    return isinstance(unit, Rule) and unit.hook == "instead of" and unit.subject is event


def _check_afresh(scope: Scope, node: nodes.Do, event: Event) -> None:
    rule = scope.unit
    replaced = isinstance(rule, Rule) and rule.timing == "instead of" and rule.subject is event
    if node.afresh and not replaced:
        hint = "Leave it out: anywhere else, 'do' runs an event afresh already."
        scope.findings.error(node, f"'afresh' belongs in a rule that is 'instead of {node.event.text}'", hint)
    elif isinstance(rule, Rule) and replaced and rule.afresh and not node.afresh:
        message = f"this rule runs '{node.event.text}' afresh elsewhere, so it must here too"
        scope.findings.error(node, message, "Add ', afresh'.")


def _check_owner(scope: Scope, node: nodes.Do, event: Event) -> None:
    if isinstance(event, Action) and event.kind is not None:
        own = scope.owner is event.ability if event.ability else scope.kind and scope.kind.is_a(event.kind)
        if not own:
            hint = "Move what it does into a phase, and 'do' that."
            scope.findings.error(node.event, f"'{event.name}' belongs to a thing, so only that thing can 'do' it", hint)


def _cancel(scope: Scope, node: nodes.Cancel) -> None:
    rule = scope.unit
    if not isinstance(rule, Rule) or rule.timing != "before":
        scope.findings.error(
            node, "'cancel' belongs in a 'before' rule", "To leave a phase, write 'stop' and its name."
        )
    elif rule.subject is not None:
        rule.subject.pauses = True
        if node.event and scope.findings.event_named(node.event, scope.owner) not in (rule.subject, None):
            scope.findings.error(node.event, f"this rule can only cancel '{rule.subject.name}'")


def _display(scope: Scope, node: nodes.Display) -> None:
    if node.style == "bar":
        for part in filter(None, [node.value, node.most]):
            expect(scope, part, NUMBER, "'bar'")
    elif node.caption is not None:
        inner = scope.inner()
        item = Local("it", node.value, type=items(scope, node.value, "'show … by'"))
        scope.program.meaning[node] = inner.names["it"] = item
        if check(inner, node.caption) != ListOf(TEXT):
            conform(inner, node.caption, TEXT, "'by'")
    elif isinstance(check(scope, node.value), Record):
        mismatch(scope, node.value, f"'{node.style}' needs a value")
    check_optional(scope, node.title)
