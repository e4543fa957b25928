"""The names in view where play waits, and the expressions that gave them their values.

Play has gone on since those were worked out, so an expression counts only while it still gives what its name holds.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve

from ....grammar import nodes
from ...checker import definitions as checked
from ...checker.types import item_of
from ...lowering.fragments import paused_locals, statements_before
from ...runtime.asking import Decision
from ...runtime.model import EventEntry, Frame, Question, RuleEntry, StackEntry
from .evaluator import Evaluator, Hidden, Place, Scope, Unknown, scope_of


class Origins:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.program = evaluator, evaluator.program
        self._running = [entry for entry in evaluator.state.entries() if entry.routine.sort != "turns"]

    def _unit(self, entry: StackEntry) -> Any:
        return (self.program.events if entry.routine.sort in ("phase", "action") else self.program.rules).get(
            entry.routine.name
        )

    def of_question(self, question: Question, frame: Decision) -> Place | None:
        """The waiting `ask … for` line."""
        unit = self._unit(self._running[0])
        for line in nodes.walk(unit.node) if unit else ():
            if isinstance(line, nodes.Ask) and line.span is question.span:
                scope = self._at(self._running[0], line, frame.then)
                if isinstance(player := self.evaluator.meaning(line.player), checked.Local):
                    scope = scope.given(player, frame.player)
                return Place(line, self.of_phase(scope))
        return None

    def of_phase(self, scope: Scope) -> Scope:
        """Adds where the innermost phase's lists came from: a `set` of its own, or the `do` that ran it."""
        depth = next((place for place, entry in enumerate(self._running) if entry.routine.sort == "phase"), None)
        if depth is None:
            return scope
        phase, origins = self._unit(self._running[depth]), list[tuple[Any, Place]]()
        for caller in filter(self._unit, self._running[depth + 1 : depth + 2]):
            for line in nodes.walk(self._unit(caller).node):
                if isinstance(line, nodes.Do) and self.evaluator.meaning(line.event) is phase:
                    given = zip(phase.parameters, self.program.meaning[line], strict=True)
                    if lists := [(value, node) for value, node in given if node and item_of(value.type)]:
                        run = self._running[depth]
                        outer = self._at(caller, line, run.then if isinstance(run, EventEntry) else None)
                        origins += ((value, Place(node, outer)) for value, node in lists)
        for line in nodes.walk(phase.node):
            if isinstance(line, nodes.Change) and line.verb == "set":
                value = self.evaluator.meaning(line.target)
                origins += (
                    [(value, Place(line.value, Scope()))] if value in phase.values and item_of(value.type) else []
                )
        names = [self.program.meaning.get(part) for part in nodes.walk(scope.unit.node)]
        for value, origin in origins:
            if not value.private and self._gives(
                origin, self.evaluator.state.values[self.evaluator.layout.slots[value]]
            ):
                # An action has names of its own for its phases' values.
                views = [name for name in names if isinstance(name, checked.PhaseValue) and value in name.among]
                scope = evolve(scope, origins={**scope.origins, **dict.fromkeys([value, *views], origin)})
        return scope

    def _gives(self, origin: Place, held: Any) -> bool:
        with suppress(Unknown):
            return bool(self.evaluator.value(*origin) == held)
        return False

    def _at(self, entry: StackEntry, line: nodes.Node, rest: Frame | None) -> Scope:
        """The locals at a line of something that is running, but for those that the reader may not know."""
        unit = self._unit(entry)
        before = statements_before(unit.node.body, line) or []
        held = paused_locals(self.program, before, rest) if rest and _goes_on(unit.node, line) else {}
        scope = scope_of(unit, entry.live) if isinstance(entry, RuleEntry) else Scope(unit)
        scope = evolve(scope, values={**scope.values, **{name: held[name] for name in held if isinstance(name, str)}})
        changed = [
            self.evaluator.meaning(each.target) for each in nodes.walk(unit.node) if isinstance(each, nodes.Change)
        ]
        for each in before:
            name = each.result if isinstance(each, nodes.Do) else getattr(each, "name", None)
            if name is None or (local := self.evaluator.meaning(name)) not in held:
                continue
            if self._is_secret(each, scope, local in changed):
                scope = evolve(scope, secrets=scope.secrets | {local})
                continue
            if isinstance(each, nodes.Let) and self._gives(origin := Place(each.value, scope), held[local]):
                scope = evolve(scope, origins={**scope.origins, local: origin})
            scope = scope.given(local, held[local])
        return scope

    def _is_secret(self, line: nodes.Node, scope: Scope, changed: bool) -> bool:
        if self.evaluator.sight.reader is None:
            return False
        if getattr(line, "secretly", False) or line in self.program.secret:
            return True
        compiled = self.evaluator.state.compiled
        if changed and (compiled.secret_values or any(zone.visibility != "open" for zone in self.program.zones)):
            return True
        try:
            if source := line.value if isinstance(line, nodes.Let) else getattr(line, "source", None):
                self.evaluator.value(source, scope)
        except Unknown as unknown:
            return isinstance(unknown, Hidden)
        return False


def _goes_on(routine: nodes.Node, line: nodes.Node) -> bool:
    """Whether its block has more lines. If not, the frame to go on with belongs to some other block."""
    blocks: Sequence[Any] = [getattr(node, part, ()) for node in nodes.walk(routine) for part in ("body", "otherwise")]
    return not any(isinstance(block, tuple) and block and block[-1] is line for block in blocks)
