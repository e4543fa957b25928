"""The names in view where play waits, and the expressions that gave them their values.

Play has gone on since those were worked out, so an expression counts only while it still gives what its name holds.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from ... import ir
from ...ir.lowering import LIVE, THIS
from ...runtime import model
from ...runtime.asking import Decision
from .environments import Environment, Thunk, environment_of
from .evaluator import Evaluator, Hidden, Unknown
from .written import as_written, variable


class WaitingAsk(NamedTuple):
    line: ir.Ask
    source: Thunk
    """The list that it offers."""


class Origins:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._program = evaluator, evaluator.program
        self._running = [entry for entry in evaluator.state.entries() if entry.routine is not model.TURNS]

    def waiting_ask(self, decision: Decision) -> WaitingAsk | None:
        """The `ask … for` line that play waits at."""
        entry = self._running[0]
        unit = self._unit(entry)
        for line in self._nodes(unit):
            if isinstance(line, ir.Ask) and line.wanted and line.span is decision.question.span:
                env = self._environment_at(entry, line, decision.then)
                if isinstance(player := variable(as_written(line.player)), ir.Local):
                    env = env.with_value(player, decision.player)
                return WaitingAsk(line, Thunk(line.wanted.source, self.with_phase_lists(env, unit)))
        return None

    def with_phase_lists(self, env: Environment, unit: ir.Event | ir.Rule | None) -> Environment:
        """Adds where the innermost phase's lists came from, for code that is in `unit`."""
        # To an action, a phase's list is a name in its own right. To the phase, it stands for what was passed.
        is_alias = not isinstance(unit.subject if isinstance(unit, ir.Rule) else unit, ir.Action)
        state, slots = self._evaluator.state, self._evaluator.layout.slots
        for value, origin in self._phase_lists():
            if not value.private and self._still_gives(origin, state.values[slots[value]]):
                env = env.with_origin(value, origin, is_alias=is_alias)
        return env

    def _phase_lists(self) -> Iterator[tuple[ir.EventValue, Thunk]]:
        """What may have filled each list of the innermost phase: a `do` that runs it, or a `set` of its own."""
        depth = next((place for place, entry in enumerate(self._running) if entry.routine.sort == "phase"), None)
        if depth is None:
            return
        run = self._running[depth]
        phase = self._program.events[run.routine.name]
        for caller in self._running[depth + 1 : depth + 2]:
            for line in self._nodes(self._unit(caller)):
                if isinstance(line, ir.Do) and line.event is phase and (lists := _lists_passed(line)):
                    env = self._environment_at(caller, line, run.then if isinstance(run, model.EventEntry) else None)
                    yield from ((value, Thunk(argument, env)) for value, argument in lists.items())
        for line in self._nodes(phase):
            if isinstance(line, ir.Set) and isinstance(line.target, ir.ReadEventValue):
                value = line.target.value
                if value.owner is phase and ir.item_of(value.type):
                    yield value, Thunk(line.value, Environment())

    def _unit(self, entry: model.StackEntry) -> ir.Event | ir.Rule | None:
        if isinstance(entry.routine, model.Event):
            return self._program.events[entry.routine.name]
        return self._program.rules[entry.routine.name] if isinstance(entry.routine, model.Rule) else None

    def _body(self, unit: ir.Event | ir.Rule | None) -> ir.Block:
        if isinstance(unit, ir.Rule):
            return self._program.rule_code[unit].body
        return self._program.body_of(unit) if unit else ()

    def _nodes(self, unit: ir.Event | ir.Rule | None) -> Iterator[ir.Node]:
        return ir.walk(*self._body(unit))

    def _still_gives(self, origin: Thunk, held: model.Value | model.Live) -> bool:
        with suppress(Unknown):
            return self._evaluator.value(*origin) == held
        return False

    def _environment_at(self, entry: model.StackEntry, line: ir.Statement, then: model.Frame | None) -> Environment:
        """The locals at a line that play waits in, which the frame `then` goes on from. Secret ones have no value."""
        unit, env = self._unit(entry), Environment()
        if isinstance(unit, ir.Rule) and isinstance(entry, model.RuleEntry):
            env = environment_of(unit, entry.live)
        if then is None or _ends_a_block(self._body(unit), line):  # the frame is then that of some other block
            return env
        held = self._evaluator.sight.engine.paused_locals(then)
        env = evolve(env, values={**env.values, **{name: held[name] for name in (LIVE, THIS) if name in held}})
        changed = {variable(each.target) for each in self._nodes(unit) if isinstance(each, ir.Change)}
        for each in self._nodes(unit):
            local = _local_made_by(each)
            if local is None or local not in held:
                continue
            if self._is_secret(each, env, local in changed):
                env = evolve(env, secrets=env.secrets | {local})
                continue
            if isinstance(each, ir.Let) and self._still_gives(origin := Thunk(each.value, env), held[local]):
                env = env.with_origin(local, origin)
            env = env.with_value(local, held[local])
        return env

    def _is_secret(self, line: ir.Node, env: Environment, is_changed: bool) -> bool:
        """Whether the reader may not know the local that a line makes. One that changes could hold anything."""
        if self._evaluator.sight.reader is None:
            return False
        if (isinstance(line, ir.Ask) and line.secretly) or (isinstance(line, ir.RollDice | ir.Pick) and line.secret):
            return True
        program = self._program
        if is_changed and (program.secret_values or any(zone.visibility != "open" for zone in program.zones)):
            return True
        try:
            if source := _source_of(line):
                self._evaluator.require_known(source, env)
        except Unknown as unknown:
            return isinstance(unknown, Hidden)
        return False


def _lists_passed(line: ir.Do) -> dict[ir.EventValue, ir.Expression]:
    given = zip(line.event.parameters, line.arguments, strict=True)
    return {value: node for value, node in given if not isinstance(node, ir.Default) and ir.item_of(value.type)}


def _local_made_by(node: ir.Node) -> ir.Local | None:
    if isinstance(node, ir.Let | ir.For | ir.TakeTurns | ir.Draw | ir.Peek | ir.Create | ir.RollDice | ir.Pick):
        return node.local
    if isinstance(node, ir.Ask):
        return node.wanted.local if node.wanted else None
    return node.result if isinstance(node, ir.Do) else None


def _source_of(line: ir.Node) -> ir.Expression | None:
    """The expression that a line takes its local's value from."""
    if isinstance(line, ir.For | ir.Draw | ir.Peek | ir.Pick):
        return line.source
    if isinstance(line, ir.Ask):
        return line.wanted.source if line.wanted else None
    return line.value if isinstance(line, ir.Let) else None


def _ends_a_block(body: ir.Block, line: ir.Statement) -> bool:
    blocks = [body]
    for node in ir.walk(*body):
        if isinstance(node, ir.If):
            blocks.append(node.otherwise)
        elif isinstance(node, ir.Branch | ir.Loop):
            blocks.append(node.body)
    return any(block[-1] is line for block in blocks if block)
