"""Rebuilds the names in scope where play is waiting, with the expressions that gave them their values.

The state may have changed since an expression ran, so it is used only if it still gives the value that its name holds.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from ... import ir
from ...ir.lowering import LIVE, THIS
from ...runtime import model
from ...runtime.asking import Decision
from ...runtime.simultaneous import Gathering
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
        self._running = [entry for entry in evaluator.state.entries() if not isinstance(entry, model.LoopEntry)]

    def waiting_ask(self, decision: Decision) -> WaitingAsk | None:
        """The `ask … for` line that play waits at."""
        entry = self._running[0]
        unit = self._unit(entry)
        for line in self._nodes(unit):
            if isinstance(line, ir.Ask) and line.wanted and line.span is decision.question.span:
                then = decision.then.then if isinstance(decision.then, Gathering) else decision.then
                env = self._environment_at(entry, line, then)
                if isinstance(player := variable(as_written(line.player)), ir.Local):
                    env = env.with_value(player, decision.player)
                return WaitingAsk(line, Thunk(line.wanted.source, self.with_phase_lists(env, unit)))
        return None

    def with_phase_lists(self, env: Environment, unit: ir.Event | ir.Rule | None) -> Environment:
        """Adds the origins of the innermost phase's list values to an environment, for code that is in `unit`."""
        # Explanations for an action call a phase's list by its name. Those for the phase say what was passed.
        is_alias = not isinstance(unit.subject if isinstance(unit, ir.Rule) else unit, ir.Action)
        state, slots = self._evaluator.state, self._evaluator.layout.slots
        for value, origin in self._phase_lists():
            if not value.private and self._still_gives(origin, state.values[slots[value]]):
                env = env.with_origin(value, origin, is_alias=is_alias)
        return env

    def _phase_lists(self) -> Iterator[tuple[ir.EventValue, Thunk]]:
        """The expressions that may have set each list of the innermost phase: arguments of a `do`, or a `set`."""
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
        """The environment at a line where play is waiting, read from `then`, the frame that continues after it.

        A local that is secret from the reader is given no value.
        """
        unit, env = self._unit(entry), Environment()
        if isinstance(unit, ir.Rule) and isinstance(entry, model.RuleEntry):
            env = environment_of(unit, entry.live)
        if then is None or _ends_a_block(self._body(unit), line):  # that frame belongs to an outer block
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
        """Whether the local that a line declares may be secret from the reader. One that is changed later may be."""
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
