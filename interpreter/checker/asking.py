"""`ask`, and the notes that say what a choice will do."""

from ...grammar import nodes
from .. import ir
from .changes import check_change
from .expressions import check, check_as, check_guard, check_items, check_optional
from .fitting import conform
from .scope import Scope
from .secrecy import is_concealed, note_secret_values


def check_ask(scope: Scope, node: nodes.Ask) -> ir.Ask:
    scope.unit.pauses = True
    if node.secretly:
        note_secret_values(scope)
    player = _player(scope, node.player)
    fewest = check_as(scope, node.fewest, ir.NUMBER, "'taking'") if node.fewest else None
    most = check_as(scope, node.most, ir.NUMBER, "'taking'") if node.most else None
    prompt, wanted = check_optional(scope, node.prompt), None
    if node.name is None or node.source is None:
        _ask_for_action(scope, node)
    else:
        source, item = check_items(scope, node.source, "'ask … for'")
        name, several = node.name.text, node.until_done or fewest is not None
        candidate = ir.Local(name, span=node.name.span, type=item)
        for phase in () if scope.context.read_only else scope.phases:
            phase.questions[name] = ir.join(phase.questions.get(name, item), item) or item
            scope.context.asked.setdefault((phase, name), []).append(candidate)
        noting = scope.inner()
        noting.names[name] = candidate
        local = scope.bind_variable(node.name, ir.ListOf(item) if several else item, is_concealed(scope, source))
        notes = tuple(check_note(noting, note) for note in node.notes)
        wanted = ir.AskFor(node.span, local, source, several, fewest, most, candidate, notes)
    ask = ir.Ask(
        node.span,
        player,
        wanted,
        prompt,
        scope.phases,
        if_able=node.if_able,
        optional=node.optional,
        until_done=node.until_done,
        unless_forced=node.unless_forced,
        secretly=node.secretly,
    )
    scope.record(ask)
    return ask


def _player(scope: Scope, node: nodes.Expression) -> ir.Expression:
    player = check(scope, node)
    if player.type != ir.ListOf(scope.program.player):
        return conform(scope, player, scope.program.player, "'ask'")
    hint = f"Put it under 'for p in {node.span.text}' to ask each, or ask 'first({node.span.text})'."
    scope.context.error(node, "'ask' needs one Player, but this is a list of them", hint)
    return player


def _ask_for_action(scope: Scope, node: nodes.Ask) -> None:
    context = scope.context
    if node.fewest is not None:
        context.error(node, "'taking' needs values to take", "Write 'ask <player> for xs in <list>, taking …'.")
    if len(scope.phases) == 1:
        phase = scope.phases[0]
        for action in phase.actions:
            scope.depend(action)
        lenient = node.if_able or node.unless_forced or node.optional or node.until_done
        if not phase.actions and not lenient and not context.doubtful:
            hint = f"Add an action 'during {phase.name}', or ask for a value with 'ask <player> for x in xs'."
            context.warn(node, f"no action is offered during '{phase.name}'", hint)
    else:
        hint = "Move this 'ask' into a phase, and 'do' that."
        context.error(node, "'ask' offers the actions of its phase, and this is not in just one", hint)
    for note in node.notes:
        hint = "Put it at the start of the action that it is about."
        context.error(note, "this 'ask' offers actions, which have notes of their own", hint)


def check_note(scope: Scope, node: nodes.Note) -> ir.Note:
    scope = scope.inner()
    supposing = check_change(scope, node.supposing) if node.supposing else None
    condition = check_guard(scope, node.condition)
    return ir.Note(node.span, check_as(scope, node.text, ir.TEXT, "'note'"), condition, supposing)
