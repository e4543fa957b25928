"""Warnings about `instead of` rules."""

from collections.abc import Iterable, Iterator

from ...grammar import nodes
from .analysis import components
from .definitions import Define, Event, EventValue, Program, Rule
from .scope import Findings
from .statements import always_leaves


def warn_of_hidden_replacements(findings: Findings, event: Event) -> None:
    """A later `instead of` that applies whenever an earlier one does, and never goes on to it."""
    rules = sorted(
        event.timed("instead of") + event.timed("afresh"), key=lambda rule: (rule.afresh, rule.node.priority)
    )
    winners: dict[tuple[object, ...], Rule] = {}
    for rule in reversed(rules):
        owner = (rule.kind, rule.ability)
        keys = [(None, None, None), (*owner, None), (*owner, rule.node.condition)]
        if winner := next((winners[key] for key in keys if key in winners), None):
            hint = f"Give '{winner.name}' an 'if', or let it go on with 'do {event.name}'."
            message = f"'{rule.name}' never applies: '{winner.name}' always replaces '{event.name}' first"
            findings.warn(rule.span, message, hint, (winner.span, "that rule"))
        elif not any(isinstance(part, nodes.Do) and part.event.text == event.name for part in nodes.walk(rule.node)):
            winners[keys[-1]] = rule


def warn_of_stale_runs(findings: Findings, event: Event) -> None:
    """Inside `instead of`, a plain `do` of the event goes on with the same run, which is seldom meant twice."""
    shared = [
        *["its tracks are not set again"] * bool(event.tracks),
        *["its 'before' and 'after' rules run only once"] * bool(event.timed("before") or event.timed("after")),
        *["what is granted during it lasts through both"] * event.grants,
        *[f"'stop {event.name}' ends both"] * event.stopped,
    ]
    for rule in event.timed("instead of") if shared else ():
        runs = _runs(findings.program, event, rule.node.body)
        stale = [
            (run, track)
            for run in _does(findings.program, event, [rule.node])
            for track in event.tracks
            if _is_stale(findings.program, rule, run, track)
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
        findings.warn(run, message, hint)


def _does(program: Program, event: Event, within: Iterable[nodes.Node]) -> Iterator[nodes.Do]:
    parts = (part for node in within for part in nodes.walk(node))
    return (part for part in parts if isinstance(part, nodes.Do) and program.meaning.get(part.event) is event)


def _runs(program: Program, event: Event, block: nodes.Block) -> list[nodes.Do]:
    """The first two `do` lines of the event that one way through the block can meet."""
    found: list[nodes.Do] = []
    leaving: list[nodes.Do] = []
    for line in block:
        if isinstance(line, nodes.If):
            ways = [line.otherwise, *(branch.body for branch in line.branches)]
            met = [(found + _runs(program, event, way), always_leaves(way)) for way in ways]
            leaving = max([leaving, *(runs for runs, leaves in met if leaves)], key=len)
            found = max([found, *(runs for runs, leaves in met if not leaves)], key=len)
        elif isinstance(line, nodes.For | nodes.Repeat | nodes.While | nodes.TakeTurns):
            found += _runs(program, event, line.body) * (1 if always_leaves(line.body) else 2)
        else:
            found += _does(program, event, [line])
    return max(found, leaving, key=len)[:2]


def _is_stale(program: Program, rule: Rule, run: nodes.Do, track: EventValue) -> bool:
    """Whether the track was worked out from a parameter that the rule, or this `do` in it, changes."""
    read = _names_in(program, track.node)
    defines = (unit for group in components(each for each in read if isinstance(each, Define)) for unit in group)
    read |= {name for define in defines for name in _names_in(program, define.node)}
    targets = (part.target for part in nodes.walk(rule.node) if isinstance(part, nodes.Change))
    changed = {program.meaning.get(each.name if isinstance(each, nodes.Field) else each) for each in targets}
    pairs = zip(program.meaning[run], track.owner.parameters, strict=True)
    changed |= {each for value, each in pairs if value is None or program.meaning.get(value) is not each}
    return any(each in read and each in changed for each in track.owner.parameters)


def _names_in(program: Program, node: nodes.Node) -> set[object]:
    return {program.meaning.get(part) for part in nodes.walk(node) if isinstance(part, nodes.Name)}
