"""`ask`, and the notes that say what a choice will do."""

from ...grammar import nodes
from .. import ir
from .changes import check_change
from .expressions import check, check_as, check_guard, check_items, check_optional
from .fitting import conform
from .scope import Scope


def check_ask(scope: Scope, node: nodes.Ask, together: bool = False) -> ir.Ask:
    scope.unit.pauses = True
    if (node.secretly or together) and not scope.context.read_only:
        scope.program.secret_values = True
    player = _player(scope, node.player)
    fewest = check_as(scope, node.fewest, ir.NUMBER, "'taking'") if node.fewest else None
    most = check_as(scope, node.most, ir.NUMBER, "'taking'") if node.most else None
    prompt, wanted = check_optional(scope, node.prompt), None
    if node.name is None or node.source is None:
        if together:
            hint = "Add 'for x in <list>', and act on each player's x in the lines under it."
            scope.context.error(node, "'ask each' asks for a value, since actions cannot happen at once", hint)
        else:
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
        local = scope.bind_variable(node.name, ir.ListOf(item) if several else item)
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
        together=together,
    )
    scope.record(ask)
    return ask


def check_ask_each(outer: Scope, inner: Scope, node: nodes.AskEach) -> ir.AskEach:
    """The line itself, as a loop whose body is just the `ask`. Its names are bound in `inner`, for the block."""
    context, player = outer.context, outer.program.player
    players = conform(outer, check(outer, node.players), ir.ListOf(player), "'ask each'")
    local = inner.bind(node.name, player)
    # What the condition shows may not hold in the block, which has run for other players since the test.
    facts = dict(inner.facts)
    condition = check_guard(inner, node.condition)
    ask = check_ask(inner, node.ask, together=True)
    inner.facts = facts
    if ask.wanted and not context.read_only:
        for phase in outer.phases:
            context.choosers.setdefault((phase, ask.wanted.local.name), {}).setdefault(local.name, local)
    return ir.AskEach(node.span, local, players, condition, (ask,))


def _player(scope: Scope, node: nodes.Expression) -> ir.Expression:
    player = check(scope, node)
    if player.type != ir.ListOf(scope.program.player):
        return conform(scope, player, scope.program.player, "'ask'")
    listed = node.span.text
    hint = f"Put it under 'for p in {listed}' to ask each in turn, write 'ask each p in {listed}' to ask all at once, "
    hint += f"or ask 'first({listed})'."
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
