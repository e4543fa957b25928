"""Invariants, scenarios, possibles, metrics, strategies and boards."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.demands import Need
from ..checker.shuffles import trace_block
from .calls import owned
from .expressions import lower, probed
from .flow import block
from .linker import Linker
from .writer import ME, SELF, THEN, Lines, Writer


def link_checks(linker: Linker, guarded: Linker) -> None:
    checks, layout = linker.program.checks, linker.layout
    for check in checks["invariant"].values():
        linker.attach(layout[check], "run", partial(_build_invariant, linker, check), seldom=True)
    for check in checks["scenario"].values():
        if not check.problems:
            linker.attach(layout[check], "run", partial(_build_scenario, linker, check), seldom=True)
    for check in [*checks["possible"].values(), *checks["metric"].values()]:
        value = check.node.value if isinstance(check.node, nodes.Metric) else check.node.condition
        linker.attach(layout[check], "run", partial(_build_reading, linker, value))
    for check in checks["board"].values():
        guarded.attach(layout[check], "run", partial(_build_board, guarded, check), seldom=True)
    for check in checks["strategy"].values():
        for key, preferences in _by_choice(linker, check).items():
            guarded.put(layout[check].scorers, key, partial(_build_scorer, guarded, preferences))
            linker.put(layout[check].all_seeing, key, partial(_build_scorer, linker, preferences))


def _build_invariant(linker: Linker, invariant: checked.Check, name: str) -> Lines:
    node, writer = invariant.node, Writer(linker, invariant.node)
    writer.unit = invariant

    def write(inner: Writer) -> Lines:
        body = inner.lines("if not _0: return", lower(inner, node.condition)) if node.condition else []
        return body + block(inner, node.body, None)

    if linker.program.demands and node in linker.program.demands.probed:
        return writer.finish(name, ["state"], writer.lines("_0", probed(writer, node, lambda at: at.helper(write))))
    return writer.finish(name, ["state"], write(writer))


def _build_scenario(linker: Linker, scenario: checked.Check, name: str) -> Lines:
    writer = Writer(linker, scenario.node, segmented=True, decides=Need.ALWAYS)
    writer.unit = scenario
    trace_block(linker.program, scenario.node.body)
    return writer.finish(name, ["state", THEN], block(writer, scenario.node.body, writer.bind(THEN)))


def _build_reading(linker: Linker, node: nodes.Expression, name: str) -> Lines:
    writer = Writer(linker, node)
    return writer.finish(name, ["state"], writer.lines("return _0", lower(writer, node)))


def _build_board(linker: Linker, board: checked.Check, name: str) -> Lines:
    writer = Writer(linker, board.node)
    if board.kind:
        writer.bind(SELF)
    return writer.finish(name, ["state", "panels", *writer.locals.values()], block(writer, board.node.body, None))


def _by_choice(linker: Linker, strategy: checked.Check) -> dict[Hashable, list[nodes.Prefer]]:
    meaning, layout = linker.program.meaning, linker.layout
    found: dict[Hashable, list[nodes.Prefer]] = {}
    for node in strategy.node.preferences:
        key: Any = (layout[meaning[node.during]], node.subject.text) if node.during else layout[meaning[node.subject]]
        found.setdefault(key, []).append(node)
    return found


def _build_scorer(linker: Linker, preferences: Sequence[nodes.Prefer], name: str) -> Lines:
    writer = Writer(linker, preferences[0])
    subject = writer.meaning(preferences[0].subject)
    if isinstance(subject, checked.Action):
        body = owned(writer, subject)
        for value in subject.parameters:
            writer.bind(value)
        chosen = [writer.locals[value] for value in subject.parameters]
    else:
        body, chosen = [], ["chosen"]
        writer.locals.update({writer.meaning(node.subject): "chosen" for node in preferences})
    body += writer.lines("score = 0")
    for node in preferences:
        here = writer.at(node)
        test = lower(here, node.condition) if node.condition else True
        body += here.lines("if _0: score += _1", test, lower(here, node.score))
    return writer.finish(name, ["state", ME, *chosen], body + writer.lines("return score"))
