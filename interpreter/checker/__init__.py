"""Names and types: finds every mistake that it can in a tree, and tells lowering what each name means."""

from collections.abc import Sequence

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ..runtime.values import PIPS
from . import bodies, checks
from .analysis import analyse
from .cells import Reader
from .decks import check_cards
from .declaring import all_behaviours, declare
from .definitions import Action, Constant, Event, Program, Unit
from .entries import warn_of_lost_cards
from .expressions import check as check_expression
from .replacements import warn_of_hidden_replacements, warn_of_stale_runs
from .scope import Findings, Scope
from .shuffles import trace_shuffles
from .statements import check_block
from .types import SYMBOL, Kind, Type
from .unused import warn_of_unused

MOST_PLAYERS = 100
_MOST_RUNS = 8


def check(
    header: nodes.Header,
    declarations: Sequence[nodes.Declaration],
    inherited_scenarios: frozenset[str] = frozenset(),
    doubtful: frozenset[str] = frozenset(),
    base_files: frozenset[str] = frozenset(),
    decides_order: bool = True,
) -> Program:
    """The program can be lowered only if its `diagnostics` hold no error."""
    guesses = _first_guesses(declarations, doubtful)
    for _ in range(_MOST_RUNS):
        findings = _declared(declarations, doubtful, guesses)
        _check_bodies(findings, header, inherited_scenarios)
        if not findings.unsettled:
            break
    else:
        findings.error(header, "the types in these rules do not settle", "Write the type of each 'none' and '[]'.")
    program = findings.program
    members = [
        member for kind in program.thing.family() for member in [*kind.members.values(), *kind.functions.values()]
    ]
    roots = [member for member in members if member.overrides is None]
    analyse(findings, [*program.values.values(), *roots, *program.functions.values(), *program.events.values()])
    if not doubtful and not any(found.severity == "error" for found in program.diagnostics):
        warn_of_unused(findings, base_files)
        for event in program.events.values():
            warn_of_hidden_replacements(findings, event)
            warn_of_stale_runs(findings, event)
        for zone in program.zones:
            warn_of_lost_cards(findings, zone)
        program.demands = trace_shuffles(findings, decides_order)
    program.diagnostics = list(dict.fromkeys(program.diagnostics))
    return program


def _first_guesses(declarations: Sequence[nodes.Declaration], doubtful: frozenset[str]) -> dict[int, Type]:
    """The types of the defines that call themselves, which would otherwise cost a second run over all the rules."""
    guesses: dict[int, Type] = {}
    if recursive := [each for each in declarations if isinstance(each, nodes.Define) and _calls_itself(each)]:
        findings = _declared(declarations, doubtful, guesses)
        for define in filter(None, (findings.program.functions.get(each.name.text) for each in recursive)):
            findings.type_of(define)
    return guesses


def _calls_itself(define: nodes.Define) -> bool:
    return bool(define.parameters) and any(
        isinstance(part, nodes.Call) and part.name == define.name for part in nodes.walk(define)
    )


def _declared(
    declarations: Sequence[nodes.Declaration], doubtful: frozenset[str], guesses: dict[int, Type]
) -> Findings:
    thing = Kind("Thing")
    player = Kind("Player", parent=thing)
    findings = Findings(Program(thing, player, types={"Player": player}), doubtful, guesses)
    declare(findings, declarations)
    findings.program.values.setdefault("pips", Constant("pips", type=SYMBOL, value=PIPS))
    return findings


def _check_bodies(findings: Findings, header: nodes.Header, inherited_scenarios: frozenset[str]) -> None:
    program = findings.program
    for value in [*program.values.values(), *program.functions.values()]:
        findings.type_of(value)
    for kind in program.thing.family():
        bodies.check_kind(findings, kind)
    for ability in program.abilities.values():
        for parameter in ability.parameters:
            findings.type_of(parameter)
    reader = Reader(findings)
    for zone in program.zones:
        bodies.check_zone(findings, zone)
        check_cards(findings, zone, reader)
    for event in program.events.values():
        if not isinstance(event, Action):
            bodies.check_phase(findings, event)
    for behaviour in all_behaviours(findings):
        if isinstance(behaviour, Action):
            bodies.check_action(findings, behaviour)
        else:
            bodies.check_rule(findings, behaviour)
    players = _check_header(findings, header)
    for scenario in program.checks["scenario"].values():
        checks.check_scenario(findings, scenario, players, scenario.name in inherited_scenarios)
    for sort, check_one in checks.OTHERS.items():
        for each in program.checks[sort].values():
            check_one(findings, each)


def _check_header(findings: Findings, header: nodes.Header) -> nodes.Players:
    main = findings.program.events.get("main")
    if main is None or isinstance(main, Action):
        if "main" not in findings.doubtful:
            findings.error(header, "there is no 'phase main'", "The game starts there: add one.")
    elif main.parameters:
        findings.error(main.span, "'main' cannot have parameters", "Use an 'option' or a 'track'.")
    else:
        main.pauses = True  # the loop starts it with a frame, even if it asks nothing
    players = header.players
    if players is None:
        if "players" not in findings.doubtful:
            findings.error(header, "the game does not say how many can play", "Add 'players 2 to 4' under it.")
    elif not 1 <= players.fewest <= players.most <= MOST_PLAYERS:
        findings.error(players, f"the players must go from fewest to most, within the limit of 1 to {MOST_PLAYERS}")
    return players or nodes.Players(1, MOST_PLAYERS)


def check_typed(program: Program, typed: nodes.Expression | nodes.Block, running: Sequence[Event], unit: Unit) -> None:
    """Checks what someone typed during a game, where the running events' values are in view."""
    findings = Findings(program, final=True)
    for event in program.events.values():
        if isinstance(event, Action) and event.kind and event.node.name:
            findings.owned_actions.setdefault(event.node.name.text, []).append(event)
    kept, program.diagnostics = program.diagnostics, []
    try:
        scope = Scope(findings, unit, event=next((e for e in reversed(running) if not isinstance(e, Action)), None))
        scope.names.update({value.name: value for event in running for value in event.values})
        if isinstance(typed, nodes.Expression):
            check_expression(scope, typed)
        else:
            check_block(scope, typed)
        errors: list[Diagnostic] = [found for found in program.diagnostics if found.severity == "error"]
    finally:
        program.diagnostics = kept
    if errors:
        raise RulebookError(errors)
