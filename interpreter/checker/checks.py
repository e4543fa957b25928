"""Invariants, scenarios, possibles, metrics, strategies and boards."""

from ...grammar import nodes
from .definitions import Action, Check, Option
from .expressions import check, condition, expect, mismatch
from .names import facts_when
from .options import option_value
from .scope import Findings, Scope, shared_values
from .statements import check_block
from .types import NUMBER, Record


def check_invariant(findings: Findings, invariant: Check) -> None:
    node, scope = invariant.node, Scope(findings, invariant, "invariant")
    if node.after is not None:
        event = findings.event_named(node.after)
        if event is None:
            return
        invariant.events = (event,)
        event.invariants.append(invariant)
        scope.see(event)
    condition(scope, node.condition)
    check_block(scope.inner(facts_when(scope, node.condition)), node.body)


def check_scenario(findings: Findings, scenario: Check, players: nodes.Players, inherited: bool) -> None:
    diagnostics = findings.program.diagnostics
    start = len(diagnostics)
    scenario.pauses = True
    for setting in scenario.node.settings:
        _scenario_setting(findings, scenario, setting, players)
    check_block(Scope(findings, scenario, "scenario"), scenario.node.body)
    if inherited:
        # Its author could not know of the variants, so it is changed by them rather than wrong.
        scenario.problems = tuple(found for found in diagnostics[start:] if found.severity == "error")
        del diagnostics[start:]


def _scenario_setting(findings: Findings, scenario: Check, setting: nodes.Argument, players: nodes.Players) -> None:
    options = {name: value for name, value in findings.program.values.items() if isinstance(value, Option)}
    name, value = setting.name, setting.value
    if name is None:
        findings.error(setting, "say what this sets", "Write 'players = 3' or 'option = value'.")
    elif name.text in options:
        findings.refer(name, options[name.text])
        findings.type_of(options[name.text])
        scenario.settings[name.text] = option_value(findings, options[name.text], value)
    elif name.text != "players":
        findings.unknown(name, f"there is no option '{name.text}'", [*options, "players"])
    elif isinstance(value, nodes.Number) and players.fewest <= value.value <= players.most:
        scenario.settings[""] = value.value
    else:
        findings.error(value, f"this game is for {players.fewest} to {players.most} players")


def check_possible(findings: Findings, possible: Check) -> None:
    condition(Scope(findings, possible, "define"), possible.node.condition)


def check_metric(findings: Findings, metric: Check) -> None:
    scope = Scope(findings, metric, "define")
    if isinstance(check(scope, metric.node.value), Record):
        mismatch(scope, metric.node.value, "a metric needs a value")


def check_strategy(findings: Findings, strategy: Check) -> None:
    for preference in strategy.node.preferences:
        scope = Scope(findings, strategy, "define")
        if _see_choice(scope, preference):
            condition(scope, preference.condition)
            expect(scope.inner(facts_when(scope, preference.condition)), preference.score, NUMBER, "'by'")


def _see_choice(scope: Scope, preference: nodes.Prefer) -> bool:
    findings, subject = scope.findings, preference.subject
    if preference.during is None:
        if subject.text in ("pass", "done") and subject.text not in (*findings.program.events, *findings.owned_actions):
            hint = "Give the other choices more than 0 to take them first, or less than 0 to avoid them."
            findings.error(subject, f"'{subject.text}' is no action, and always scores 0", hint)
            return False
        action = findings.event_named(subject)
        if isinstance(action, Action):
            scope.see(action).own(action.kind, action.ability)
        elif action is not None:
            hint = f"For an 'ask … for x' in it, write 'prefer x during {action.name} by …'."
            findings.error(subject, f"'{action.name}' is a phase, and 'prefer' needs an action", hint)
        return isinstance(action, Action)
    phase = findings.phase_named(preference.during)
    if phase is None:
        return False
    if subject.text not in phase.questions:
        findings.unknown(subject, f"'{phase.name}' has no 'ask … for {subject.text}'", phase.questions)
        return False
    scope.see(phase).bind(subject, phase.questions[subject.text])
    return True


def check_board(findings: Findings, board: Check) -> None:
    board.events = tuple(filter(None, map(findings.phase_named, board.node.during)))
    if board.node.kind is not None:
        board.kind = findings.kind_named(board.node.kind)
        if board.kind is not None:
            check_block(Scope(findings, board, "board").own(board.kind, None), board.node.body)
    elif len(board.events) == len(board.node.during):
        check_block(Scope(findings, board, "board", names=shared_values(findings, board.events)), board.node.body)


# Scenarios come before these, and strategies need every `ask` to have been seen.
OTHERS = {
    "invariant": check_invariant,
    "possible": check_possible,
    "metric": check_metric,
    "strategy": check_strategy,
    "board": check_board,
}
