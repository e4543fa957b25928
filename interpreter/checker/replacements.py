"""Warnings about `instead of` rules."""

from collections.abc import Iterable

from ...grammar import nodes
from .. import ir
from .changes import symbol_at
from .context import Context
from .syntax import always_leaves
from .unit_code import code_behind, code_of


def warn_of_hidden_replacements(context: Context, event: ir.Event) -> None:
    """Warns of an `instead of` rule that never runs, because another always comes first and never goes on to it."""
    rules = event.rules_at("instead of") + event.rules_at("afresh")
    rules = [rule for rule in rules if rule.role is None]  # those apply to some runs only, and are tried first
    rules.sort(key=lambda rule: (rule.hook == "afresh", rule.node.priority))
    winners: dict[tuple[ir.Kind | None, ir.Ability | None, nodes.Expression | None], ir.Rule] = {}
    for rule in reversed(rules):
        keys = [(None, None, None), (rule.kind, rule.ability, None), (rule.kind, rule.ability, rule.node.condition)]
        if winner := next((winners[key] for key in keys if key in winners), None):
            hint = f"Give '{winner.name}' an 'if', or let it go on with 'do {event.name}'."
            message = f"'{rule.name}' never applies: '{winner.name}' always replaces '{event.name}' first"
            context.warn(rule.span, message, hint, (winner.span, "that rule"))
        elif not any(isinstance(part, nodes.Do) and part.event.text == event.name for part in nodes.walk(rule.node)):
            winners[keys[-1]] = rule


def warn_of_stale_runs(context: Context, event: ir.Event) -> None:
    """Inside `instead of`, a plain `do` of the event goes on with the same run, which is seldom meant twice."""
    program = context.program
    shared = [
        *["its tracks are not set again"] * bool(event.tracks),
        *["its 'before' and 'after' rules run only once"] * bool(event.rules_at("before") or event.rules_at("after")),
        *["what is granted during it lasts through both"] * event.has_grants,
        *[f"'stop {event.name}' ends both"] * (event in context.stopped),
    ]
    for rule in event.rules_at("instead of") if shared else ():
        runs = _first_runs(program.rule_code[rule].body)
        stale = [
            (run, track)
            for run in _runs_among(code_of(program, rule))
            for track in event.tracks
            if _is_stale(program, rule, run, track)
        ]
        if len(runs) > 1:
            run, message = runs[1], f"this goes on with the same '{event.name}' a second time: {', and '.join(shared)}"
        elif stale:
            run, message = stale[0][0], f"'{stale[0][1].name}' keeps the first value that it had from the old arguments"
        else:
            continue
        hint = (
            f"To run it as a new event, write '{run.span.text}, afresh', and the same for each 'do {event.name}' here."
        )
        context.warn(run, message, hint)


def _runs_among(parts: Iterable[ir.Node]) -> list[ir.Do]:
    return [part for part in parts if isinstance(part, ir.Do) and part.proceeds]


def _first_runs(block: ir.Block) -> list[ir.Do]:
    """The first two `do` lines of the replaced event that one way through the block can meet."""
    found: list[ir.Do] = []
    leaving: list[ir.Do] = []
    for line in block:
        if isinstance(line, ir.If):
            ways = [line.otherwise, *(branch.body for branch in line.branches)]
            met = [(found + _first_runs(way), always_leaves(way)) for way in ways]
            leaving = max([leaving, *(runs for runs, leaves in met if leaves)], key=len)
            found = max([found, *(runs for runs, leaves in met if not leaves)], key=len)
        elif isinstance(line, ir.Loop):
            found += _first_runs(line.body) * (1 if always_leaves(line.body) else 2)
        else:
            found += _runs_among([line])
    return max(found, leaving, key=len)[:2]


def _is_stale(program: ir.Program, rule: ir.Rule, run: ir.Do, track: ir.EventValue) -> bool:
    """Whether the track was worked out from a parameter that the rule, or this `do` in it, changes."""
    parts = code_behind(program, program.defaults.get(track))
    read = {part.value for part in parts if isinstance(part, ir.ReadEventValue)}
    changed = {symbol_at(part.target) for part in code_of(program, rule) if isinstance(part, ir.Change)}
    for parameter, given in zip(run.event.parameters, run.arguments, strict=True):
        given = given.thing if isinstance(given, ir.Narrow) else given
        if not (isinstance(given, ir.ReadEventValue) and given.value is parameter and not given.qualified):
            changed.add(parameter)
    return any(each in read and each in changed for each in run.event.parameters)
