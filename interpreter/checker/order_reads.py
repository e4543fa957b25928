"""Goes through declarations and statements, and puts a demand for order on each of their expressions."""

from collections.abc import Iterable

from ...grammar import nodes
from .definitions import Action, Check, Define, Event, Field, Program, Rule, Unit, Zone
from .demands import ALWAYS, FOR_RESULT, NEVER, Code, Demand, Demands, Link, PureRoot
from .order_expressions import OrderInExpressions
from .order_free_loops import is_order_free
from .types import NONE, Enum, Kind, Simple, item_of

_ROLES = {"invariant": "an invariant", "board": "a board", "possible": "a 'possible'", "metric": "a metric"}

Operands = list[tuple[nodes.Expression | None, Demand]]


class OrderReads(OrderInExpressions):
    def __init__(self, program: Program, demands: Demands) -> None:
        super().__init__(program, demands)
        self.roots: list[PureRoot] = []
        self.shuffled: set[Zone] = set()
        self.statements = self._code
        self._said: list[Code] = []
        self._unit: Unit | None = None
        self._result = ALWAYS
        """The demand on what `give` gives."""

    def of_program(self) -> None:
        program, family = self.program, self.program.thing.family()
        members = [member for kind in family for member in [*kind.members.values(), *kind.functions.values()]]
        for member in [*program.values.values(), *program.functions.values(), *members]:
            if isinstance(member, Define):
                self._define(member)
            elif isinstance(member, Field):
                self._keep(member.node.first, ALWAYS)
            elif isinstance(member, Zone):
                self._pure(member.node.holds, "'holds'")
        for kind in family:
            self._pure(kind.show.node.text if kind.show else None, "a 'show' line")
        for card in (card for zone in program.zones for card in zone.cards):
            for value in card.given.values():
                self._keep(value if isinstance(value, nodes.Expression) else None, ALWAYS)
        for ability in program.abilities.values():
            for parameter in ability.parameters:
                self._keep(parameter.default, ALWAYS)
        if isinstance(score := program.player.members.get("score"), Define):
            self.roots.append(PureRoot(score.node, Code(calls=[(self.demands.defines[score], NEVER)]), "a score", None))
        for event in program.events.values():
            self._event(event)
        for rule in program.rules.values():
            self._rule(rule)
        for sort, table in program.checks.items():
            for check in table.values() if sort != "scenario" else ():
                self._check(sort, check)
        self._solve(list(self.demands.defines.values()))

    def of_block(self, block: nodes.Block) -> None:
        """A scenario or an edit, which comes after the rest and must not change how that plays."""
        self._is_late = True
        self._block(block)
        self._solve([])

    def _solve(self, defines: list[Code]) -> None:
        self.demands.solve(self._links, [self.statements, *self._said, *defines, *(root.code for root in self.roots)])

    # Declarations

    def _define(self, define: Define) -> None:
        self._aliases.update(zip(define.parameters, define.root.parameters, strict=True))
        self._enter_define(define.root)
        for parameter in define.parameters:
            self._keep(parameter.default, self._anywhere(self._demand_of(parameter)))
        self._block(define.node.body)
        self._code = self.statements

    def _enter_define(self, root: Define) -> None:
        self._code, self._result = self.demands.defines[root], self._demand_of(root)
        self._links.append(Link(self._result, FOR_RESULT, FOR_RESULT))

    def _event(self, event: Event) -> None:
        self._unit = event
        for value in event.values:
            self._keep(value.default, self._demand_of(value))
        if not isinstance(event, Action):
            self._block(event.node.body)
            return
        self._block([*(line for line in event.heading if isinstance(line, nodes.Let)), *event.body])
        self._role = "the opening of an action"
        self._block([*event.heading, *event.notes])
        self._pure(event.node.label, "a label")
        self._role = ""

    def _rule(self, rule: Rule) -> None:
        self._unit, node = rule, rule.node
        if rule.timing == "forbid":
            self._pure(node.condition, "a 'forbid' rule")
        elif rule.timing == "modify":
            define = rule.subject
            self._aliases[rule.locals[0]] = define
            self._aliases.update(zip(reversed(rule.locals), reversed(define.parameters), strict=False))
            self._enter_define(define)
            self._read(node.condition, ALWAYS)
            self._keep(node.value, self._result)
            self._code = self.statements
        else:
            self._read(node.condition, ALWAYS)
            self._block(node.body)

    def _check(self, sort: str, check: Check) -> None:
        self._unit, node = check, check.node
        if sort == "strategy":
            for part in (part for line in node.preferences for part in (line.condition, line.score)):
                self._pure(part, "a strategy")
        else:
            self._role = _ROLES[sort]
            self._pure(getattr(node, "condition", None) or getattr(node, "value", None), self._role)
            self._block(getattr(node, "body", ()))
            self._role = ""

    # Statements

    def _block(self, block: Iterable[nodes.Node]) -> None:
        for node in block:
            parts = list(nodes.children(node))
            for operand, demand in self._operands(node, [part for part in parts if isinstance(part, nodes.Expression)]):
                if self._role:
                    self._pure(operand, self._role, demand)
                else:
                    self._read(operand, demand)
            self._block(part for part in parts if isinstance(part, nodes.Statement | nodes.Branch | nodes.Cue))

    def _operands(self, node: nodes.Node, given: list[nodes.Expression]) -> Operands:
        """A statement's own expressions, each with its demand."""
        meaning = self.program.meaning
        unordered: nodes.Expression | None = None
        match node:
            case nodes.Let():
                return self._handed_on([node.value], [self._demand_of(meaning[node.name])])
            case nodes.Give():
                return self._handed_on([node.value], [self._result])
            case nodes.Change():
                return self._change(node)
            case nodes.Do():
                return self._handed_on(meaning[node], map(self._demand_of, meaning[node.event].parameters))
            case nodes.For():
                # A loop in pure code has no way to carry anything from one item to the next.
                is_free = self._role or (self._holds_things(node.source) and is_order_free(self.program, node))
                return [(node.source, NEVER if is_free else ALWAYS), (node.condition, ALWAYS)]
            case nodes.Expect():
                self._pure(node.condition, self._role or "an 'expect'")
                return []
            case nodes.Note():
                for part in given:
                    self._pure(part, "a note")
                return []
            case nodes.Say():
                self._say(node)
                return []
            case nodes.Ask():
                self._pure(node.prompt, "a prompt")
                others = [(part, ALWAYS) for part in given if part is not node.prompt and part is not node.source]
                return [*others, (node.source, NEVER if self._holds_things(node.source) else ALWAYS)]
            case nodes.Shuffle():
                self.shuffled.update(self._zones(node.zone))
            case nodes.Choose():
                is_free = self._holds_things(node.source) or self._is_labelled(node)
                return [(node.source, NEVER if is_free else ALWAYS), (node.condition, ALWAYS)]
            case nodes.Pick():
                unordered = node.source
            case nodes.Display():
                unordered = node.value
            case nodes.Destroy() | nodes.Reset():
                unordered = node.what
            case nodes.Grant() | nodes.Revoke():
                unordered = node.target
        given += [argument.value for argument in getattr(node, "arguments", ())]
        return self._handed_on(given, (NEVER if part is unordered else ALWAYS for part in given))

    def _holds_things(self, source: nodes.Expression | None) -> bool:
        """Unseen things are offered in an order that says nothing, which is not so for values made from them."""
        return source is not None and isinstance(item_of(self._type(source) or NONE), Kind)

    def _is_labelled(self, line: nodes.Choose) -> bool:
        """Whether the chooser reads the value itself, and so need not go by its place among the choices."""
        assert self._unit is not None
        label, value, source = self._unit.node.label, self.program.meaning[line.name], line.source
        may_be_masked = isinstance(source, nodes.Comprehension) and isinstance(source.item, nodes.Text)
        if may_be_masked or not isinstance(value.type, Simple | Enum):
            return False
        return label is None or any(self.program.meaning.get(part) is value for part in nodes.children(label))

    def _handed_on(self, values: Iterable[nodes.Expression | None], demands: Iterable[Demand]) -> Operands:
        return [(value, self._kept(value, demand)) for value, demand in zip(values, demands, strict=True) if value]

    def _say(self, node: nodes.Say) -> None:
        """Its text has code of its own, since lowering skips one that decides nothing when nobody listens."""
        self._code = self.demands.said[node] = Code()
        self._printed(node.text)
        self._said.append(self._code)
        self.statements.calls.append((self._code, ALWAYS))
        self._code = self.statements

    def _change(self, node: nodes.Change) -> Operands:
        field = node.target if isinstance(node.target, nodes.Field) else None
        demand = self._demand_of(self.program.meaning.get(field.name if field else node.target))
        if node.verb == "set":
            demand = self._kept(node.value, demand)
        elif self.program.meaning.get(node) == "item":
            demand = self._kept(node.value, ALWAYS)
        elif node.verb == "subtract":
            demand = NEVER
        return [(field and field.owner, ALWAYS), (node.value, demand)]

    def _pure(self, node: nodes.Expression | None, role: str, demand: Demand = ALWAYS) -> None:
        if node is not None:
            outer, self._code = self._code, Code()
            self._read(node, demand)
            if self._code.reads or self._code.calls:
                self.roots.append(PureRoot(node, self._code, role, self._unit))
            self._code = outer
