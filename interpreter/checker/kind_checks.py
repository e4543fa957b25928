"""Makes narrowing sound, by putting an `ir.Narrow` wherever code relies on a kind that its types do not guarantee.

Code relies on a kind where it reads a member that only that kind has, and where it stores or passes a thing as that
kind. Elsewhere a thing that has changed since its test does no harm, and is left alone.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar, cast

from .. import ir
from ..runtime.built_ins import Takes, tables
from .changes import symbol_at
from .context import AnyParameter, Context
from .facts import Narrowed, unnarrowed
from .type_flow import TypeFlow, widened

_Node = TypeVar("_Node", bound=ir.Node)
_MAKING_TABLES = (tables.WRITTEN_OUT, tables.COLLECTED)


class Reliance(NamedTuple):
    """A narrowing that may be out of date, and the kind that some code needs it to give."""

    unit: ir.Unit
    narrowing: Narrowed
    needed: ir.Kind


def add_kind_checks(context: Context) -> list[Reliance]:
    """Rewrites the code of a program that has no errors."""
    program, found = context.program, list[Reliance]()
    if not context.narrowing_units:
        return found
    # Strategies come last, since what an `ask` offers may be widened first.
    events: list[ir.Unit] = [*program.phase_code, *program.action_code, *program.rule_code]
    others: list[ir.Unit] = [*program.define_code, *program.modifier_code, *program.invariants.values()]
    others += [*program.possibles.values(), *program.metrics.values(), *program.boards.values()]
    others += program.faces.values()
    others += [scenario for scenario in program.scenarios.values() if not scenario.problems]
    for unit in [*events, *others, *program.strategies.values()]:
        if unit in context.narrowing_units or isinstance(unit, ir.Strategy):
            checks = KindChecks(context, unit)
            checks.rewrite_unit()
            found += checks.reliances
    _rewrite_values(context)
    return found


def _rewrite_values(context: Context) -> None:
    """Rewrites first values, defaults and the like. They hold no statements, so there is nothing to warn of."""
    program = context.program

    def rewritten(value: ir.Expression, wanted: ir.Type = ir.UNKNOWN) -> ir.Expression:
        return value if isinstance(value, ir.Literal) else KindChecks(context, ir.Unit("")).expression(value, wanted)

    def of_card(value: ir.Printed | ir.Expression, wanted: ir.Type) -> ir.Printed | ir.Expression:
        return value if isinstance(value, ir.Printed) else rewritten(value, wanted)

    program.first_values = {field: rewritten(value, field.root.type) for field, value in program.first_values.items()}
    program.defaults = {parameter: rewritten(value, parameter.type) for parameter, value in program.defaults.items()}
    program.shows = {kind: rewritten(value) for kind, value in program.shows.items()}
    program.capacities = {zone: rewritten(value) for zone, value in program.capacities.items()}
    for size in program.grid_sizes.values():
        size.rows, size.columns = rewritten(size.rows), size.columns and rewritten(size.columns)
    for code in program.card_code.values():
        code.fields = {field: of_card(value, field.type) for field, value in code.fields.items()}
        code.copies = code.copies and rewritten(code.copies)
        code.abilities = [
            (ability, tuple(map(of_card, values, (parameter.type for parameter in ability.parameters))))
            for ability, values in code.abilities
        ]


class KindChecks:
    """Rewrites the code of one unit."""

    def __init__(self, context: Context, unit: ir.Unit) -> None:
        self._context, self._program, self._unit = context, context.program, unit
        self._flow = TypeFlow(self._program, ())
        self._offered: dict[ir.EventValue, ir.Type] = {}
        """What each `choose` line's source was thought to hold."""
        self.reliances: list[Reliance] = []

    def expression(self, value: ir.Expression, wanted: ir.Type = ir.UNKNOWN) -> ir.Expression:
        self._insert([value])
        return _finished(self._require(value, wanted))

    def nodes(self, roots: Sequence[_Node]) -> tuple[_Node, ...]:
        self._insert(roots)
        return tuple(map(_finished, roots))

    def rewrite_unit(self) -> None:
        program, unit = self._program, self._unit
        match unit:
            case ir.Phase():
                program.phase_code[unit] = self.nodes(program.phase_code[unit])
            case ir.Action():
                self._distrust_parameters(program.action_code[unit])
                (program.action_code[unit],) = self.nodes([program.action_code[unit]])
            case ir.Rule(hook="modify"):
                (program.modifier_code[unit],) = self.nodes([program.modifier_code[unit]])
            case ir.Rule():
                (program.rule_code[unit],) = self.nodes([program.rule_code[unit]])
            case ir.Define():
                program.define_code[unit] = self.nodes(program.define_code[unit])
            case ir.Invariant():
                unit.condition, unit.body = unit.condition and self.expression(unit.condition), self.nodes(unit.body)
            case ir.Scenario() | ir.Board() | ir.Face():
                unit.body = self.nodes(unit.body)
            case ir.Possible():
                unit.condition = self.expression(unit.condition)
            case ir.Metric():
                unit.value = self.expression(unit.value)
            case ir.Strategy():
                code = program.strategy_code[unit]
                _widen_answers(code)
                code.arguments = tuple(map(self.expression, code.arguments))
                code.preferences = self.nodes(code.preferences)

    def _distrust_parameters(self, code: ir.ActionCode) -> None:
        """Takes back the narrowing of the `choose` names in the heading, the label and the notes.

        These are also worked out for the choices that fail the heading's tests, to explain why they are refused.
        """
        chooses = (line for line in code.heading if isinstance(line, ir.Choose))
        self._offered = {line.value: ir.item_of(line.source.type) or ir.UNKNOWN for line in chooses}
        _widen_reads([*code.heading, code.label, *code.notes], self._offered)

    def _insert(self, roots: Iterable[ir.Node]) -> None:
        self._flow = TypeFlow(self._program, roots)
        self._flow.widen()
        for node in self._flow.nodes:
            if isinstance(node, ir.Typed):
                self._check_operands(node)
            else:
                self._check_statement(node)

    def _check_operands(self, node: ir.Typed) -> None:
        match node:
            case ir.ReadField(field=member) | ir.ReadZone(zone=member) | ir.CallDefine(define=member):
                if node.owner is not None and member.kind is not None:
                    node.owner = self._require(node.owner, member.kind)
                if isinstance(node, ir.CallDefine):
                    node.arguments = self._arguments(node.arguments, node.define.parameters)
            case ir.ReadProperty(name="seat"):
                node.owner = self._players(node.owner)
            case ir.CallBuiltIn(type=ir.TableOf(value=held), arguments=(*rest, last)) if (
                node.function is tables.WITH_VALUE
            ):
                node.arguments = (*rest, self._require(last, held))
            case ir.CallBuiltIn(type=ir.TableOf(value=held), arguments=(listed, *rest)) if (
                node.function in _MAKING_TABLES
            ):
                node.arguments = (self._require(listed, ir.ListOf(held)), *rest)
            case ir.CallBuiltIn() if Takes.PLAYER in node.function.takes:
                pairs = zip(node.arguments, node.function.takes, strict=True)
                node.arguments = tuple(self._players(each) if takes is Takes.PLAYER else each for each, takes in pairs)

    def _check_statement(self, node: ir.Node) -> None:
        unit = self._unit
        match node:
            case ir.Set() | ir.Add() | ir.Append() if not isinstance(node.target, ir.ReadLocal):
                wanted = symbol_at(node.target).type
                wanted = (ir.item_of(wanted) or wanted) if isinstance(node, ir.Append) else wanted
                node.value = self._require(node.value, wanted)
            case ir.Give() if isinstance(unit, ir.Define):
                node.value = self._require(node.value, unit.root.type)
            case ir.ModifierCode():
                node.value = self._require(node.value, node.result.type)
            case ir.FieldValue():
                node.value = self._require(node.value, node.field.type)
            case ir.Do():
                node.arguments = self._arguments(node.arguments, node.event.parameters)
            case ir.Grant():
                node.arguments = self._arguments(node.arguments, node.ability.parameters)
            case ir.Choose() if node.value.type == self._offered[node.value]:  # otherwise the heading tests each
                node.source = self._require(node.source, ir.ListOf(node.value.type))
            case ir.Ask():
                node.player = self._players(node.player)
                if node.wanted and not self._context.read_only:
                    item = node.wanted.candidate
                    for phase in node.phases:
                        phase.questions[item.name] = widened(phase.questions[item.name], item.type)
            case ir.PassTurn():
                node.player = self._players(node.player)
            case ir.TakeTurns():
                node.first = node.first and self._players(node.first)
            case ir.EndGame():
                node.winners = node.winners and self._players(node.winners)
            case ir.Reveal():
                node.viewers = node.viewers and self._players(node.viewers)

    def _arguments(
        self, arguments: Sequence[ir.Expression], parameters: Sequence[AnyParameter]
    ) -> tuple[ir.Expression, ...]:
        return tuple(map(self._require, arguments, (parameter.type for parameter in parameters)))

    def _players(self, value: ir.Expression) -> ir.Expression:
        player = self._program.player
        return self._require(value, ir.ListOf(player) if isinstance(value.type, ir.ListOf) else player)

    def _require(self, value: ir.Expression, wanted: ir.Type) -> ir.Expression:
        kind = ir.innermost(wanted)
        if not isinstance(kind, ir.Kind) or ir.fits(unnarrowed(value).type, wanted):
            return value
        if isinstance(value.type, ir.ZoneOf):
            return value  # a zone is never narrowed, and refuses things of the wrong kind
        if ir.fits(value.type, wanted):
            return ir.Narrow(value.span, wanted, value, certain=True)
        self.reliances += (Reliance(self._unit, each, kind) for each in self._flow.narrowings_behind(value))
        return _checked(value, wanted)


def _checked(value: ir.Expression, wanted: ir.Type) -> ir.Expression:
    """A thing with a check of its kind, or a list with a check of each item's."""
    if ir.fits(value.type, wanted):
        return value
    if not isinstance(wanted, ir.ListOf):
        return ir.Narrow(value.span, wanted, value, certain=False)
    match value:
        case ir.MakeList():
            return ir.MakeList(value.span, wanted, tuple(_checked(item, wanted.item) for item in value.items))
        case ir.Comprehension():
            return ir.Comprehension(value.span, wanted, _checked(value.item, wanted.item), value.clauses, value.key)
        case ir.Conditional():
            chosen, otherwise = _checked(value.chosen, wanted), _checked(value.otherwise, wanted)
            return ir.Conditional(value.span, wanted, value.condition, chosen, otherwise)
    if not isinstance(value.type, ir.ListOf):
        return value  # the word `none`, in place of a list
    local = ir.Local("item", span=value.span, type=value.type.item)
    item = _checked(ir.ReadLocal(value.span, local.type, local), wanted.item)
    return ir.Comprehension(value.span, wanted, item, (ir.Clause(value.span, local, value),))


def _widen_answers(strategy: ir.StrategyCode) -> None:
    for preference in strategy.preferences:
        if isinstance(answer := preference.subject, ir.Answer):
            answer.local.type = answer.phase.questions[answer.local.name]
            _widen_reads([preference], {answer.local: answer.local.type})


def _widen_reads(
    roots: Sequence[ir.Node | None], types: Mapping[ir.EventValue, ir.Type] | Mapping[ir.Local, ir.Type]
) -> None:
    wider: dict[ir.Value, ir.Type] = dict(types.items())
    for node in ir.walk(*roots):
        if isinstance(node, ir.ReadLocal | ir.ReadEventValue) and symbol_at(node) in wider:
            node.type = widened(node.type, wider[symbol_at(node)])


def _finished(node: _Node) -> _Node:
    """The node without the checker's own `Narrowed` nodes."""
    return cast(_Node, _without_narrowed(node))


def _without_narrowed(node: ir.Node) -> ir.Node:
    return ir.map_children(unnarrowed(node) if isinstance(node, Narrowed) else node, _without_narrowed)
