"""Follows secrets through the rules: through names, parameters, defines and the results of phases.

One walk over the code builds a graph of what each value is worked out from (see `ir/secrecy.py`). The graph then says
which rolls and picks end up in a secret place and so must not be narrated, which names need a record in play of who
knows them, and which `say` lines print a secret.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from attrs import evolve

from .. import ir
from ..ir.secrecy import (
    Held,
    Name,
    SecretFacts,
    Sources,
    break_tests,
    is_open_track,
    names_set_under,
    names_told,
    symbols_of,
)
from .context import Context

_Graph = Mapping[Hashable, Sources]
_Chance = ir.RollDice | ir.Pick
_Shown = dict[Hashable, Sources]
"""What the statements so far have shown. A name that was told has no sources left, and the `Held` of one whose things
were moved has those of the place that they went to."""


def follow_secrets(context: Context) -> None:
    """Fills in `program.secret_flow`, and marks the secret rolls and picks."""
    program = context.program
    values = [*program.fields, *(value for event in program.events.values() for value in event.values)]
    origins: Sources = {value for value in values if value.private}
    origins |= {zone for zone in program.zones if zone.visibility != "open"}
    if origins or program.secret_values:
        flow = _Flow(program)
        flow.walk_program()
        flow.settle(origins)
        flow.warn(context, origins | flow.unseen_actors)


def hide_stored_chances(program: ir.Program, block: ir.Block) -> None:
    """Marks the rolls and picks of an edit that it stores where not everyone sees them."""
    flow = _Flow(evolve(program, secret_flow=ir.SecretFlow()))
    flow.walk_routine(block)
    flow.hide_stored_chances()


def _behind(graph: _Graph, start: Iterable[Hashable]) -> Sources:
    """These nodes, and all that can be reached from them."""
    found = set(start)
    waiting = [*found]
    while waiting:
        new = graph.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


class _Flow:
    def __init__(self, program: ir.Program) -> None:
        self._program, self._facts, self._result = program, SecretFacts(program), program.secret_flow
        self._released = program.edition == 1
        """The fresh deals in a format 1 save depend on what was secret in its version, which followed only locals."""
        self.unseen_actors = {kind for kind in program.thing.family() if self._facts.kinds.may_act_unseen(kind)}
        self._copied = defaultdict[Hashable, Sources](set)
        """What each node's value is worked out from."""
        self._swayed = defaultdict[Hashable, Sources](set)
        """What else may bear on it. These routes are too loose to warn of, or to hide a roll for."""
        self._chances: dict[Hashable, _Chance] = {}
        self._answers: Sources = set()
        self._stored: Sources = set()
        """What is written where not everyone sees it."""
        self._printed: Sources = set()
        """The locals that labels and notes read, and those that tests read, for a trace's sake."""
        self._says: list[tuple[ir.Say, Sources]] = []
        """Each `say`, with the zones and tracks that its own routine has revealed before it."""
        self._revealed_here: Sources = set()
        self._revealed: Sources = set()
        self._define: ir.Define | None = None

    # Building the graph

    def walk_program(self) -> None:
        program = self._program
        for field, first in program.first_values.items():
            self._read(first, {})
            self._swayed[Held(field.root)] |= self._facts.holders(first)
        for value, default in program.defaults.items():
            self._read(default, {})
            if isinstance(value, ir.EventValue) and value not in value.owner.parameters:
                self._swayed[Held(value)] |= self._facts.holders(default)
                if value.private:
                    self._store(default)
        for define, block in program.define_code.items():
            self._define = define.root
            self._block(block, {})
        self._define = None
        for rule, modifier in program.modifier_code.items():
            assert isinstance(rule.subject, ir.Define)
            for part in filter(None, (modifier.condition, modifier.value)):
                self._read(part, {})
                self._assign(rule.subject, part)
            self._swayed[rule.subject].add(rule.kind)
        for block in program.phase_code.values():
            self.walk_routine(block)
        for action, code in program.action_code.items():
            self._action(action, code)
        for rule, written in program.rule_code.items():
            if written.condition is not None:
                self._read(written.condition, {})
                if rule.hook == "forbid":
                    self._swayed[rule.subject] |= {rule.kind, *self._facts.sources(written.condition)}
            self.walk_routine(written.body)

    def walk_routine(self, block: ir.Block) -> None:
        self._revealed_here = set()
        self._block(block, {})

    def _action(self, action: ir.Action, code: ir.ActionCode) -> None:
        self._swayed[action].add(action.kind)
        for line in code.heading:
            self._read(line, {})
            for part in ir.children(line):
                assert isinstance(part, ir.Expression)
                self._swayed[action] |= self._facts.sources(part)
            if isinstance(line, ir.Let):
                self._assign(line.local, line.value)
            elif isinstance(line, ir.Choose):
                self._copied[Held(line.value)] |= self._facts.holders(line.source)
        self._print(code.label, *code.notes)
        self.walk_routine(code.body)

    def _print(self, *texts: ir.Node | None) -> None:
        for text in filter(None, texts):
            self._read(text, {})
            self._printed.update(part.local for part in ir.walk(text) if isinstance(part, ir.ReadLocal))

    def _read(self, node: ir.Node, shown: _Shown) -> None:
        """Notes what has been shown of the names in an expression, and follows the loops inside it."""
        parts = [*ir.walk(node)]
        for part in parts if shown else ():
            if isinstance(part, Name):
                symbol = symbols_of(part)[0]
                if symbol in shown and not self._released:
                    self._result.told.add(part.span)
                if Held(symbol) in shown:
                    self._result.moved[part.span] = frozenset(shown[Held(symbol)])
        for part in parts:
            if isinstance(part, ir.Clause):
                self._copied[Held(part.local)] |= self._facts.holders(part.source)

    def _assign(self, name: ir.Value, value: ir.Expression) -> None:
        self._copied[name] |= self._facts.sources(value)
        self._copied[Held(name)] |= self._facts.holders(value)

    def _block(self, block: ir.Block, shown: _Shown) -> _Shown:
        for node in block:
            if isinstance(node, ir.If | ir.Loop):
                shown = self._compound(node, shown)
                continue
            self._read(node, shown)
            if isinstance(node, ir.Say):
                self._says.append((node, {*self._revealed_here}))
            self._simple(node, shown)
            shown.update((symbols_of(name)[0], set()) for name in names_told(node) if isinstance(name, ir.ReadLocal))
        return shown

    def _compound(self, node: ir.If | ir.Loop, shown: _Shown) -> _Shown:
        changed = [symbol for place in names_set_under(node) if isinstance(place, Name) for symbol in symbols_of(place)]
        if isinstance(node, ir.If):
            tests = [branch.condition for branch in node.branches]
            blocks = [*(branch.body for branch in node.branches), node.otherwise]
        else:
            tests, blocks = [part for part in ir.children(node) if isinstance(part, ir.Expression)], [node.body, ()]
            shown = {key: found for key, found in shown.items() if key not in (*changed, *map(Held, changed))}
        for test in tests:
            self._read(test, shown)
        if self._define is None and self._facts.has_rivals_secrets:
            self._printed.update(part.local for part in ir.walk(*tests) if isinstance(part, ir.ReadLocal))
        if isinstance(node, ir.For):
            self._assign(node.local, node.source)
        tests += () if isinstance(node, ir.If) else break_tests(node.body)
        deciding = {source for test in tests for source in self._facts.sources(test)}
        for name in [*changed, *([self._define] if self._define else [])]:
            (self._copied if name is self._define else self._swayed)[name] |= deciding
        first, *others = [self._block(block, dict(shown)) for block in blocks]
        in_all = (key for key in first if all(key in other for other in others))
        return {key: first[key].union(*(other[key] for other in others)) for key in in_all}

    def _simple(self, node: ir.Statement, shown: _Shown) -> None:
        holders = self._facts.holders
        match node:
            case ir.Let():
                self._assign(node.local, node.value)
            case ir.Give() if self._define:
                self._assign(self._define, node.value)
            case ir.Change():
                self._change(node, shown)
            case ir.Do():
                for parameter, argument in zip(node.event.parameters, node.arguments, strict=True):
                    self._assign(parameter, argument)
            case ir.Draw():
                self._copied[Held(node.local)] |= holders(node.target or node.source)
            case ir.Peek():
                self._copied[Held(node.local)] |= holders(node.source)
            case ir.Move() if isinstance(name := ir.unnarrowed(node.things), Name):
                shown[Held(symbols_of(name)[0])] = holders(node.target)
            case ir.Reveal() if node.viewers is None:
                self._reveal(ir.unnarrowed(node.things), shown)
            case ir.Create():
                self._create(node)
            case ir.RollDice() | ir.Pick():
                self._chances[node.local] = node
                if isinstance(node, ir.Pick):
                    self._copied[Held(node.local)] |= holders(node.source)
            case ir.Ask():
                self._ask(node)

    def _change(self, node: ir.Change, shown: _Shown) -> None:
        target = node.target
        symbols = (target.field,) if isinstance(target, ir.ReadField) else symbols_of(target)
        for symbol in symbols:
            if symbol.private:
                self._store(node.value)
            if isinstance(symbol, ir.Field) or symbol.private or is_open_track(symbol):
                self._swayed[Held(symbol)] |= self._facts.holders(node.value)
            else:
                self._assign(symbol, node.value)
            shown.pop(symbol, None)
            shown.pop(Held(symbol), None)

    def _store(self, value: ir.Expression) -> None:
        sources = self._facts.sources(value)
        if self._released:  # that version followed a name only as far as the lines above had taken it
            locals_only: _Graph = {key: found for key, found in self._copied.items() if isinstance(key, ir.Local)}
            sources = _behind(locals_only, (part.local for part in ir.walk(value) if isinstance(part, ir.ReadLocal)))
        self._stored |= sources

    def _reveal(self, what: ir.Expression, shown: _Shown) -> None:
        revealed: Sources = set()
        if isinstance(what, ir.ReadZone | ir.ReadField):
            revealed = {what.zone if isinstance(what, ir.ReadZone) else what.field}
        elif isinstance(what, Name):
            shown[Held(symbols_of(what)[0])] = set()
            revealed = {symbol for symbol in symbols_of(what) if symbol.private}
        self._revealed_here |= revealed
        self._revealed |= revealed

    def _create(self, node: ir.Create) -> None:
        holders = self._facts.holders(node.target)
        is_unseen = any(isinstance(each, ir.Zone) for each in _behind(self._copied, holders))
        if node.local is not None:
            self._copied[Held(node.local)] |= holders
        for given in node.fields:
            self._swayed[Held(given.field)] |= self._facts.holders(given.value)
            if is_unseen or given.field.private:
                self._store(given.value)
        if is_unseen and node.name is not None:
            self._store(node.name)

    def _ask(self, node: ir.Ask) -> None:
        wanted = node.wanted
        if wanted is not None:
            for local in wanted.local, wanted.candidate:
                self._copied[Held(local)] |= self._facts.holders(wanted.source)
        if node.secretly and wanted is not None:
            self._answers.add(wanted.local)
        elif node.secretly and node.phase is not None:
            self._answers.update(value for action in node.phase.actions for value in action.parameters)
        self._print(*(wanted.notes if wanted else ()))

    # What follows from the graph

    def hide_stored_chances(self) -> None:
        stored = self._stored if self._released else _behind(self._copied, self._stored)
        for local in stored.intersection(self._chances):
            self._chances[local].secret = self._program.secret_values = True

    def settle(self, origins: Sources) -> None:
        result = self._result
        self.hide_stored_chances()
        behind, ahead = defaultdict[Hashable, Sources](set), defaultdict[Hashable, Sources](set)
        for node, sources in (*self._copied.items(), *self._swayed.items()):
            behind[node] |= sources
            for source in sources:
                ahead[source].add(node)
        secret_chances = (local for local, chance in self._chances.items() if chance.secret)
        result.reached = _behind(ahead, [*origins, *self.unseen_actors, *self._answers, *secret_chances])
        parameters = [value for event in self._program.events.values() for value in event.parameters]
        result.followed = {value for value in parameters if value in result.reached}
        for name in _behind(behind, [*parameters, *self._printed]) & result.reached:
            if isinstance(name, ir.Local):
                result.followed.add(name)
                result.shadows[name] = ir.Local(f"shadow of {name.name}")

    def warn(self, context: Context, origins: Sources) -> None:
        for say, revealed in self._says:
            for part in ir.walk(say.value):
                routes = _behind(self._copied, self._facts.own_sources(part))
                # Which routine runs first is not known, so beyond its own a `say` is given the benefit of the doubt.
                is_indirect = any(not isinstance(getattr(each, "name", None), ir.Local | str) for each in routes)
                is_indirect |= any(isinstance(each, ir.Define | ir.EventValue) and not each.private for each in routes)
                secrets = routes & origins - (self._revealed if is_indirect else revealed)
                if secrets and isinstance(part, ir.Expression) and (warning := _warning(part, secrets)):
                    context.warn(part, *warning)


def _warning(part: ir.Expression, secrets: Sources) -> tuple[str, str] | None:
    """The message and the hint for a part of a `say` that reads these secrets."""
    to_copy = "Everyone reads this text. Copy the value to an open track first if that is meant."
    match part:
        case ir.ReadField() if part.field in secrets:
            return f"this prints '{part.field.name}', which is a secret", to_copy
        case ir.ReadField():
            hint = "Print the thing itself, which only those who see it can read, or 'reveal' it first."
            return f"this prints '{part.field.name}' of a thing that is a secret", hint
        case ir.ReadLocal() | ir.ReadEventValue() | ir.ReadPhaseValue() | ir.ReadResult():
            symbol: ir.Value = symbols_of(part)[0]
            if symbol.private:
                return f"this prints '{symbol.name}', which is a secret", to_copy
            if is_open_track(symbol) or isinstance(ir.item_of(part.type) or part.type, ir.Kind):
                return None
        case ir.CallDefine() if not isinstance(ir.item_of(part.type) or part.type, ir.Kind):
            symbol = part.define
        case _:
            return None
    # A zone or a track says more than the kind of a thing that may lie face down.
    _, origin = min((isinstance(each, ir.Kind), each.name) for each in secrets if isinstance(each, ir.Symbol))
    return f"this prints '{symbol.name}', which is worked out from a secret in '{origin}'", to_copy
