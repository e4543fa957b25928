"""What observes or tests a game: invariants, scenarios, possibles, metrics, strategies, boards and faces."""

from ...grammar import nodes
from .. import ir
from .context import Context, a
from .expressions import check, check_as, check_condition, check_guard
from .fitting import mismatch
from .options import option_value
from .resolving import resolve_event, resolve_kind, resolve_phase
from .scope import Scope, shared_values
from .statements import check_block
from .strategies import check_base, check_parameters, report_hidden_parameters, strategy_scope


def check_observers(context: Context, players: nodes.Players, inherited_scenarios: frozenset[str]) -> None:
    """These come after the rules, since a strategy needs every `ask` to have been seen."""
    program = context.program
    for scenario in program.scenarios.values():
        _scenario(context, scenario, players, scenario.name in inherited_scenarios)
    for invariant in program.invariants.values():
        _invariant(context, invariant)
    for possible in program.possibles.values():
        possible.condition = check_condition(Scope.of(context, possible, "define"), possible.node.condition)
    for metric in program.metrics.values():
        _metric(context, metric)
    for strategy in program.strategies.values():
        check_parameters(context, strategy)
    for strategy in program.strategies.values():
        arguments = check_base(context, strategy)
        preferences = (_preference(context, strategy, each) for each in strategy.node.preferences)
        program.strategy_code[strategy] = ir.StrategyCode(strategy.span, arguments, tuple(filter(None, preferences)))
    for board in program.boards.values():
        _board(context, board)
    for face in program.faces.values():
        face.body = check_block(Scope.of(context, face, "face").own(face.kind), face.node.body)


def _invariant(context: Context, invariant: ir.Invariant) -> None:
    node, scope = invariant.node, Scope.of(context, invariant, "invariant")
    if node.after is not None:
        invariant.after = resolve_event(context, node.after)
        if invariant.after is None:
            return
        scope.see(invariant.after)
    invariant.condition = check_guard(scope, node.condition)
    invariant.body = check_block(scope, node.body)


def _scenario(context: Context, scenario: ir.Scenario, players: nodes.Players, inherited: bool) -> None:
    start = len(context.diagnostics)
    scenario.pauses = True
    for setting in scenario.node.settings:
        _scenario_setting(context, scenario, setting, players)
    scenario.body = check_block(Scope.of(context, scenario, "scenario"), scenario.node.body)
    if inherited:
        # Its author could not know of the variants, so it is changed by them rather than wrong.
        scenario.problems = tuple(found for found in context.diagnostics[start:] if found.severity == "error")
        del context.diagnostics[start:]


def _scenario_setting(context: Context, scenario: ir.Scenario, setting: nodes.Argument, players: nodes.Players) -> None:
    name, value, values = setting.name, setting.value, context.program.values
    if name is None:
        context.error(setting, "say what this sets", "Write 'players = 3' or 'option = value'.")
    elif isinstance(option := values.get(name.text), ir.Option):
        context.refer(name, option)
        scenario.options[name.text] = option_value(context, option, value)
    elif name.text != "players":
        options = [each.name for each in values.values() if isinstance(each, ir.Option)]
        context.unknown(name, f"there is no option '{name.text}'", [*options, "players"])
    elif isinstance(value, nodes.Number) and players.fewest <= value.value <= players.most:
        scenario.players = value.value
    else:
        context.error(value, f"this game is for {players.fewest} to {players.most} players")


def _metric(context: Context, metric: ir.Metric) -> None:
    scope = Scope.of(context, metric, "define")
    metric.value = check(scope, metric.node.value)
    if isinstance(metric.value.type, ir.ResultOf):
        mismatch(scope, metric.value, "a metric needs a value")


def _preference(context: Context, strategy: ir.Strategy, node: nodes.Prefer) -> ir.Preference | None:
    scope = strategy_scope(context, strategy)
    subject = (
        _preferred_answer(scope, node.subject, node.during) if node.during else _preferred_action(scope, node.subject)
    )
    if subject is None:
        return None
    report_hidden_parameters(scope, strategy, node)
    condition = check_guard(scope, node.condition)
    preference = ir.Preference(node.span, subject, condition, check_as(scope, node.score, ir.NUMBER, "'by'"))
    if isinstance(subject, ir.Answer):
        _warn_of_other_types(context, preference, subject)
    return preference


def _warn_of_other_types(context: Context, preference: ir.Preference, answer: ir.Answer) -> None:
    """A line that reads the item cannot score an `ask` that has the same name but offers another type."""
    item = answer.local
    if any(isinstance(part, ir.ReadLocal) and part.local is item for part in ir.walk(preference)):
        offered = context.asked[answer.phase, item.name]
        if other := next((each for each in offered if not ir.fits(each.type, item.type)), None):
            message = f"this takes '{item.name}' for {a(item.type)}, so it does not score the 'ask' for {a(other.type)}"
            context.warn(item.span, message, "Give each 'ask' a name of its own.", (other.span, "that 'ask'"))


def _preferred_action(scope: Scope, name: nodes.Name) -> ir.Action | None:
    context = scope.context
    if name.text in ("pass", "done") and name.text not in (*context.program.events, *context.owned_actions):
        hint = "Give the other choices more than 0 to take them first, or less than 0 to avoid them."
        context.error(name, f"'{name.text}' is no action, and always scores 0", hint)
        return None
    event = resolve_event(context, name)
    if isinstance(event, ir.Action):
        scope.see(event).own(event.kind, event.ability)
        return event
    if event is not None:
        hint = f"For an 'ask … for x' in it, write 'prefer x during {event.name} by …'."
        context.error(name, f"'{event.name}' is a phase, and 'prefer' needs an action", hint)
    return None


def _preferred_answer(scope: Scope, name: nodes.Name, during: nodes.Name) -> ir.Answer | None:
    phase = resolve_phase(scope.context, during)
    if phase is None:
        return None
    if name.text not in phase.questions:
        scope.context.unknown(name, f"'{phase.name}' has no 'ask … for {name.text}'", list(phase.questions))
        return None
    choosers = scope.context.choosers.get((phase, name.text), {})
    scope.see(phase).names.update(choosers)
    return ir.Answer(phase, scope.bind(name, phase.questions[name.text]), tuple(choosers.values()))


def _board(context: Context, board: ir.Board) -> None:
    node, scope = board.node, Scope.of(context, board, "board")
    board.phases = tuple(filter(None, (resolve_phase(context, name) for name in node.during)))
    if node.kind is not None:
        board.kind = resolve_kind(context, node.kind)
        if board.kind is not None:
            board.body = check_block(scope.own(board.kind), node.body)
    elif len(board.phases) == len(node.during):
        scope.names = shared_values(context, board.phases)
        board.body = check_block(scope, node.body)
