"""Goes through declarations and statements, and puts a demand for order on each of their expressions."""

from collections.abc import Iterable
from typing import assert_never

from ... import ir
from .demands import ALWAYS, FOR_RESULT, NEVER, Code, Demand, Demands, Link, PureRoot
from .expressions import OrderInExpressions
from .free_loops import is_order_free


class OrderInStatements(OrderInExpressions):
    def __init__(self, program: ir.Program, demands: Demands) -> None:
        super().__init__(program, demands)
        self.roots: list[PureRoot] = []
        self.shuffled: set[ir.Zone] = {zone for zone in self.hidden if zone.refill}
        self.statements = self._code
        self._said: list[Code] = []
        self._unit: ir.Unit | None = None
        self._result = ALWAYS
        """The demand on what `give` gives."""

    def of_program(self) -> None:
        self._components()
        for event in self.program.events.values():
            self._event(event)
        for rule in self.program.rules.values():
            self._rule(rule)
        self._checks()
        self._solve(list(self.demands.defines.values()))

    def of_block(self, block: ir.Block) -> None:
        """A scenario or an edit."""
        self._is_late = True
        self._block(block)
        self._solve([])

    def _solve(self, defines: list[Code]) -> None:
        self.demands.solve(self._links, [self.statements, *self._said, *defines, *(root.code for root in self.roots)])

    # Declarations

    def _components(self) -> None:
        program = self.program
        for member in [*program.values.values(), *program.functions.values(), *program.members()]:
            if isinstance(member, ir.Define):
                self._define(member)
            elif isinstance(member, ir.Field):
                self._keep(program.first_values.get(member), ALWAYS)
            elif isinstance(member, ir.Zone):
                self._pure(program.capacities.get(member), "'holds'")
        for kind in program.thing.family():
            self._pure(program.shows.get(kind), "a 'show' line")
        for card in program.card_code.values():
            for value in card.fields.values():
                self._keep(None if isinstance(value, ir.Printed) else value, ALWAYS)
        for ability in program.abilities.values():
            for parameter in ability.parameters:
                self._keep(program.defaults.get(parameter), ALWAYS)
        if isinstance(score := program.player.members.get("score"), ir.Define):
            self.roots.append(PureRoot(score, Code(calls=[(self.demands.defines[score], NEVER)]), "a score", None))

    def _define(self, define: ir.Define) -> None:
        self._aliases.update(zip(define.parameters, define.root.parameters, strict=True))
        self._enter_define(define.root)
        for parameter in define.parameters:
            self._keep(self.program.defaults.get(parameter), self._anywhere(self._demand_of(parameter)))
        self._block(self.program.define_code[define])
        self._code = self.statements

    def _enter_define(self, root: ir.Define) -> None:
        self._code, self._result = self.demands.defines[root], self._demand_of(root)
        self._links.append(Link(self._result, FOR_RESULT, FOR_RESULT))

    def _event(self, event: ir.Event) -> None:
        self._unit = event
        for value in event.values:
            self._keep(self.program.defaults.get(value), self._demand_of(value))
        self._block(self.program.body_of(event))
        if isinstance(event, ir.Action):
            code = self.program.action_code[event]
            self._role = "the opening of an action"
            for line in code.heading:
                self._heading_line(line, code.label)
            for note in code.notes:
                self._note_line(note)
            self._pure(code.label, "a label")
            self._role = ""

    def _heading_line(self, line: ir.HeadingLine, label: ir.Expression | None) -> None:
        match line:
            case ir.Let():
                self._statement(line)
            case ir.Require():
                self._operands(line.condition, line.reason)
            case ir.Choose():
                self._operand(line.source, NEVER if _holds_things(line.source) or _is_labelled(line, label) else ALWAYS)
                self._operand(line.condition, ALWAYS)
            case _:
                assert_never(line)

    def _rule(self, rule: ir.Rule) -> None:
        self._unit = rule
        if isinstance(define := rule.subject, ir.Define):
            modifier = self.program.modifier_code[rule]
            self._aliases[modifier.result] = define
            self._aliases.update(zip(modifier.parameters, define.parameters, strict=True))
            self._enter_define(define)
            self._read(modifier.condition, ALWAYS)
            self._keep(modifier.value, self._result)
            self._code = self.statements
        elif rule.hook == "forbid":
            self._pure(self.program.rule_code[rule].condition, "a 'forbid' rule")
        else:
            self._read(self.program.rule_code[rule].condition, ALWAYS)
            self._block(self.program.rule_code[rule].body)

    def _checks(self) -> None:
        program = self.program
        for invariant in program.invariants.values():
            self._check(invariant, "an invariant", invariant.condition, invariant.body)
        for possible in program.possibles.values():
            self._check(possible, "a 'possible'", possible.condition)
        for metric in program.metrics.values():
            self._check(metric, "a metric", metric.value)
        for strategy, code in program.strategy_code.items():
            self._unit = strategy
            for value in (*map(program.defaults.get, strategy.parameters), *code.arguments):
                self._pure(value, "a strategy")
            for preference in code.preferences:
                self._pure(preference.condition, "a strategy")
                self._pure(preference.score, "a strategy")
        for board in program.boards.values():
            self._check(board, "a board", None, board.body)
        for face in program.faces.values():
            self._check(face, "a face", None, face.body)

    def _check(self, unit: ir.Unit, role: str, value: ir.Expression | None, body: ir.Block = ()) -> None:
        self._unit, self._role = unit, role
        self._pure(value, role)
        self._block(body)
        self._role = ""

    # Statements

    def _block(self, block: Iterable[ir.Statement]) -> None:
        for node in block:
            self._statement(node)

    def _statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Let():
                self._handed_on(node.value, self._demand_of(node.local))
            case ir.Set() | ir.Add() | ir.Subtract() | ir.Append() | ir.Remove():
                self._change(node)
            case ir.If():
                for branch in node.branches:
                    self._operands(branch.condition)
                    self._block(branch.body)
                self._block(node.otherwise)
            case ir.Give():
                self._handed_on(node.value, self._result)
            case ir.Do():
                for value, parameter in zip(node.arguments, node.event.parameters, strict=True):
                    self._handed_on(value, self._demand_of(parameter))
                self._operands(*(text for cue in node.cues for text in cue.texts))
            case ir.For():
                # A loop in pure code has no way to carry anything from one item to the next.
                is_free = self._role or (_holds_things(node.source) and is_order_free(node))
                self._operand(node.source, NEVER if is_free else ALWAYS)
                self._operand(node.condition, ALWAYS)
                self._block(node.body)
            case ir.Repeat() | ir.While() | ir.TakeTurns():
                self._own_operands(node)
                self._block(node.body)
            case ir.Expect():
                self._pure(node.condition, self._role or "an 'expect'")
            case ir.Say():
                self._say(node)
            case ir.Ask():
                self._ask(node)
            case ir.Shuffle():
                self.shuffled.update(self._zones(node.zone))
                self._own_operands(node)
            case ir.Move(shuffled=True):
                self.shuffled.update(self._zones(node.target))
                self._own_operands(node)
            case ir.Pick():
                self._own_operands(node, unordered=node.source)
            case ir.Display():
                self._own_operands(node, unordered=node.value)
                self._operands(node.caption.value if node.caption else None)
            case ir.Destroy() | ir.Reset() | ir.Grant() | ir.Revoke():
                self._own_operands(node, unordered=node.things)
            case ir.Create():
                self._own_operands(node)
                self._operands(*(each.value for each in node.fields))
            case ir.Move() | ir.MoveEach() | ir.Deal() | ir.Draw() | ir.Peek() | ir.Reveal() | ir.RollDice():
                self._own_operands(node)
            case ir.Break() | ir.PassTurn() | ir.Stop() | ir.Cancel() | ir.EndGame():
                self._own_operands(node)
            case _:
                assert_never(node)

    def _own_operands(self, node: ir.Statement, unordered: ir.Expression | None = None) -> None:
        for part in ir.children(node):
            if isinstance(part, ir.Expression):
                self._handed_on(part, NEVER if part is unordered else ALWAYS)

    def _operands(self, *nodes: ir.Expression | None) -> None:
        for node in filter(None, nodes):
            self._handed_on(node, ALWAYS)

    def _handed_on(self, node: ir.Expression, demand: Demand) -> None:
        self._operand(node, self._kept(node, demand))

    def _operand(self, node: ir.Expression | None, demand: Demand) -> None:
        if self._role:
            self._pure(node, self._role, demand)
        else:
            self._read(node, demand)

    def _ask(self, node: ir.Ask) -> None:
        self._pure(node.prompt, "a prompt")
        self._operand(node.player, ALWAYS)
        if wanted := node.wanted:
            self._operands(wanted.fewest, wanted.most)
            self._operand(wanted.source, NEVER if _holds_things(wanted.source) else ALWAYS)
            for note in wanted.notes:
                self._note_line(note)

    def _note_line(self, note: ir.Note) -> None:
        self._pure(note.text, "a note")
        self._pure(note.condition, "a note")
        if note.supposing is not None:
            self._change(note.supposing)

    def _say(self, node: ir.Say) -> None:
        """Each `say` is traced by itself, so that one which decides no order can be skipped when nobody listens."""
        self._code = self.demands.said[node] = Code()
        self._printed(node.value)
        self._said.append(self._code)
        self.statements.calls.append((self._code, ALWAYS))
        self._code = self.statements

    def _change(self, node: ir.AnyChange) -> None:
        if isinstance(node.target, ir.ReadField):
            self._operand(node.target.owner, ALWAYS)
        match node:
            case ir.Set():
                self._handed_on(node.value, self._demand_on(node.target))
            case ir.Add():
                self._operand(node.value, self._demand_on(node.target))
            case ir.Subtract():
                self._operand(node.value, NEVER)
            case ir.Append() | ir.Remove():
                self._handed_on(node.value, ALWAYS)
            case _:
                assert_never(node)

    def _demand_on(self, target: ir.Place) -> Demand:
        """How much the order of a list matters once it is stored in this place."""
        if isinstance(target, ir.ReadLocal):
            return self._demand_of(target.local)
        if not isinstance(target, ir.ReadEventValue):
            return ALWAYS
        event = self._unit.subject if isinstance(self._unit, ir.Rule) else self._unit
        is_its_phases = isinstance(event, ir.Action) and target.value.owner is not event and not target.qualified
        return ALWAYS if is_its_phases else self._demand_of(target.value)

    def _pure(self, node: ir.Expression | None, role: str, demand: Demand = ALWAYS) -> None:
        """Traces an expression that must not decide any order. `role` is what a warning calls it."""
        if node is not None:
            outer, self._code = self._code, Code()
            self._read(node, demand)
            if self._code.reads or self._code.calls:
                self.roots.append(PureRoot(node, self._code, role, self._unit))
            self._code = outer


def _holds_things(source: ir.Expression) -> bool:
    """Whether the items are things. Unseen things are shuffled before they are offered, so their order is no matter.

    Values that are worked out from them, such as their ranks, are offered in the order of the list.
    """
    return isinstance(ir.item_of(source.type), ir.Kind)


def _is_labelled(line: ir.Choose, label: ir.Expression | None) -> bool:
    """Whether the label shows the chosen value, so that the order of the choices cannot affect which is chosen."""
    may_be_masked = isinstance(line.source, ir.Comprehension) and isinstance(line.source.item, ir.Text)
    if may_be_masked or not isinstance(line.value.type, ir.Simple | ir.Enum):
        return False
    parts = ir.children(label) if label else ()
    return label is None or any(isinstance(part, ir.ReadEventValue) and part.value is line.value for part in parts)
