"""Checks a whole rulebook: declares its symbols, checks their code, then analyses the result."""

from collections.abc import Sequence

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.source import Span
from .. import ir
from . import bodies
from .analysis import analyse
from .attaching import all_behaviours
from .card_names import find_card_names
from .cells import CellParser
from .context import Context
from .decks import check_cards, fill_in_defaults
from .declaring import Declarer
from .entries import warn_of_lost_cards, warn_of_unknown_names
from .kind_checks import add_kind_checks
from .maps import check_links
from .observers import check_observers
from .references import Referent, UnknownName
from .replacements import warn_of_hidden_replacements, warn_of_stale_runs
from .secrecy import follow_secrets
from .stale_tests import warn_of_stale_tests
from .unit_code import code_behind
from .unused import warn_of_unused
from .zones import check_piles, check_refill

_MAX_PLAYERS = 100
_MAX_RUNS = 8


@frozen(eq=False)
class Checked:
    program: ir.Program
    """Its code is whole, and can be compiled, only if no diagnostic is an error."""
    diagnostics: tuple[Diagnostic, ...]
    references: Sequence[tuple[Span, Referent]]
    """Where each name is written, declarations too, and what it stands for."""
    unknown_names: Sequence[UnknownName]


def check(
    header: nodes.Header,
    declarations: Sequence[nodes.Declaration],
    inherited_scenarios: frozenset[str] = frozenset(),
    doubtful: frozenset[str] = frozenset(),
    base_files: frozenset[str] = frozenset(),
    edition: int = 0,
) -> Checked:
    """The arguments are those of a loaded `Rulebook`."""
    context = _run(header, declarations, inherited_scenarios, doubtful, None)
    for _ in range(_MAX_RUNS - 1):
        if context.unsettled:
            context = _run(header, declarations, inherited_scenarios, doubtful, context)
    if context.unsettled:
        context.error(header, "the types in these rules do not settle", "Write the type of each 'none' and '[]'.")
    program = context.program
    program.edition = edition
    roots = [member for member in program.members() if member.overrides is None]
    analyse(context, [*program.values.values(), *roots, *program.functions.values(), *program.events.values()])
    for default in context.left_out:
        default.type = default.parameter.type
    if not context.has_errors:
        reliances = add_kind_checks(context)
        fill_in_defaults(program)
        follow_secrets(context)
        find_card_names(context, base_files)
        if not doubtful:
            _warn(context, base_files)
            warn_of_stale_tests(context, reliances, inherited_scenarios)
    return Checked(program, tuple(dict.fromkeys(context.diagnostics)), context.references, context.unknown_names)


def _run(
    header: nodes.Header,
    declarations: Sequence[nodes.Declaration],
    inherited_scenarios: frozenset[str],
    doubtful: frozenset[str],
    earlier: Context | None,
) -> Context:
    thing = ir.Kind("Thing")
    player = ir.Kind("Player", parent=thing)
    context = Context(ir.Program(thing, player, types={"Player": player}), doubtful)
    declarer = Declarer(context)
    declarer.declare(declarations)
    if earlier is not None:
        context.inherit_guesses(earlier)
    _check_code(context, declarer)
    check_observers(context, _check_header(context, header), inherited_scenarios)
    return context


def _check_code(context: Context, declarer: Declarer) -> None:
    program = context.program
    for value in [*program.values.values(), *program.functions.values()]:
        context.type_of(value)
    for kind in program.thing.family():
        bodies.check_kind(context, kind, declarer.shows.get(kind))
    for ability in program.abilities.values():
        for parameter in ability.parameters:
            context.type_of(parameter)
    parser = CellParser(context)
    for zone in program.zones:
        bodies.check_zone(context, zone)
        check_cards(context, zone, parser)
        check_links(context, zone)
        check_refill(context, zone)
        check_piles(context, zone)
    for event in program.events.values():
        if isinstance(event, ir.Phase):
            bodies.check_phase(context, event)
    for behaviour in all_behaviours(program):
        if isinstance(behaviour, ir.Action):
            declarer.actions[behaviour].check()
        else:
            bodies.check_rule(context, behaviour)


def _check_header(context: Context, header: nodes.Header) -> nodes.Players:
    main = context.program.events.get("main")
    if not isinstance(main, ir.Phase):
        if "main" not in context.doubtful:
            context.error(header, "there is no 'phase main'", "The game starts there: add one.")
    elif main.parameters:
        context.error(main.span, "'main' cannot have parameters", "Use an 'option' or a 'track'.")
    else:
        main.pauses = True  # the runtime starts it with a continuation, even if it asks nothing
    players = header.players
    if players is None:
        if "players" not in context.doubtful:
            context.error(header, "the game does not say how many can play", "Add 'players 2 to 4' under it.")
    elif not 1 <= players.fewest <= players.most <= _MAX_PLAYERS:
        context.error(players, f"the players must go from fewest to most, within the limit of 1 to {_MAX_PLAYERS}")
    return players or nodes.Players(1, _MAX_PLAYERS)


def _warn(context: Context, base_files: frozenset[str]) -> None:
    warn_of_unused(context, base_files)
    for event in context.program.events.values():
        warn_of_hidden_replacements(context, event)
        warn_of_stale_runs(context, event)
        _warn_of_early_reads(context, event)
    for zone in context.program.zones:
        warn_of_lost_cards(context, zone)
    warn_of_unknown_names(context)


def _warn_of_early_reads(context: Context, event: ir.Event) -> None:
    """A phase's tracks get their first values in order, so one cannot be worked out from itself or a later one."""
    for track in event.tracks:
        first = context.program.defaults.get(track)
        read = {part.value for part in code_behind(context.program, first) if isinstance(part, ir.ReadEventValue)}
        if first and (later := next((each for each in event.values[track.place :] if each in read), None)):
            message = f"this reads '{event.name}.{later.name}' before this run of '{event.name}' has set it"
            context.warn(first, message, "A track's first value may use the parameters and the tracks above it.")
