"""Enters every declaration in its namespace before any code is checked, so that their order does not matter."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar, assert_never

from ...grammar import nodes
from ...grammar.naming import member_names
from .. import ir
from ..runtime.values import PIPS, Die, Roll, face
from . import bodies
from .actions import ActionChecker
from .attaching import all_behaviours, attach
from .context import AnySymbol, Context
from .decks import declare_cards
from .declaring_types import declare_symbols, declare_types, limit_fields, placed
from .lookup import declare_built_ins
from .options import check_option
from .resolving import resolve_kind

_Parameter = TypeVar("_Parameter", ir.Parameter, ir.EventValue)
_BehaviourNode = nodes.Rule | nodes.Modify | nodes.Action
_MemberNode = nodes.Value | nodes.Define | nodes.Zone


class Declarer:
    """Builds the symbol table, and keeps the code that no symbol holds until it is checked."""

    def __init__(self, context: Context) -> None:
        self.context, self.program = context, context.program
        self.shows: dict[ir.Kind, nodes.Show] = {}
        self.actions: dict[ir.Action, ActionChecker] = {}

    def declare(self, declarations: Sequence[nodes.Declaration]) -> None:
        context, program = self.context, self.program
        blocks = declare_types(context, declarations)
        declare_symbols(context, declarations)
        declare_built_ins(context)
        for kind in program.thing.family():
            for block in blocks.get(kind, ()):
                self._members(kind, block.members)
        for node, name in zip(declarations, member_names("", declarations), strict=True):
            self._top_level(node, name)
        for zone in list(program.zones):
            declare_cards(context, zone, self._entry_kind)
        limit_fields(program)
        for behaviour in all_behaviours(program):
            attach(context, behaviour)
        program.values.setdefault("pips", ir.Constant("pips", PIPS, type=ir.SYMBOL))

    def _top_level(self, node: nodes.Declaration, name: str) -> None:
        context, program, unchecked = self.context, self.program, ir.Invalid(node.span, ir.UNKNOWN)

        def enter(table: dict[str, AnySymbol], symbol: AnySymbol, written: nodes.Name) -> None:
            context.declare(table, placed(symbol, node, written))

        match node:
            case nodes.Value() | nodes.Define() | nodes.Zone():
                self._member(None, node)
            case nodes.Rule() | nodes.Modify() | nodes.Action():
                program.behaviours.append(self._behaviour(node, name, None, None))
            case nodes.Phase():
                self._phase(node)
            case nodes.Ability():
                self._ability(node)
            case nodes.Option():
                option = ir.Option(node.name.text, node)
                context.pending[option] = partial(check_option, context, option)
                enter(program.values, option, node.name)
            case nodes.Die():
                die = program.dice[node.name.text] = Die(node.name.text, tuple(map(self._face, node.faces)))
                enter(program.values, ir.Constant(die.name, die, type=ir.DIE), node.name)
            case nodes.Term():
                enter(program.terms, ir.Term(node.name.text, node), node.name)
                if not node.description:
                    context.error(node.name, "this term does not say what it means", "Indent a text under it.")
            case nodes.Invariant():
                enter(program.invariants, ir.Invariant(node.name.text, node), node.name)
            case nodes.Scenario():
                enter(program.scenarios, ir.Scenario(node.name.text, node), node.name)
            case nodes.Possible():
                enter(program.possibles, ir.Possible(node.name.text, node, unchecked), node.name)
            case nodes.Metric():
                enter(program.metrics, ir.Metric(node.name.text, node, unchecked), node.name)
            case nodes.Strategy():
                strategy = ir.Strategy(node.name.text, node)
                strategy.parameters = self._parameters(strategy)
                enter(program.strategies, strategy, node.name)
            case nodes.Board():
                enter(program.boards, ir.Board(node.name.text, node), node.name)
            case nodes.Show() | nodes.CardFace():
                context.error(node, "this belongs in the block of a kind")
            case nodes.Table() | nodes.Entry() | nodes.Link():
                context.error(node, "this belongs in the block of a deck")
            case nodes.Kind() | nodes.Enum() | nodes.Symbols():
                pass  # these are declared before all others
            case nodes.Header() | nodes.Include() | nodes.Former():
                pass  # loading has dealt with these
            case nodes.Replace() | nodes.Remove() | nodes.Extend() | nodes.SetOption():
                pass  # loading has applied the patches
            case _:
                assert_never(node)

    def _face(self, node: nodes.Face) -> Roll:
        symbols = self.program.symbols
        for name in (mark.symbol for mark in node.marks if mark.symbol and mark.symbol.text not in symbols):
            hint = f"Declare it with 'symbols {name.text}'."
            self.context.unknown(name, f"there is no symbol '{name.text}'", symbols, hint)
        return face((symbols.get(mark.symbol.text, PIPS) if mark.symbol else PIPS, mark.amount) for mark in node.marks)

    def _parameters(self, owner: ir.Define | ir.Ability | ir.Strategy) -> tuple[ir.Parameter, ...]:
        written, taken = owner.node.parameters, dict[str, ir.Value]()
        return tuple(
            self._parameter(taken, ir.Parameter(node.name.text, owner, place), node)
            for place, node in enumerate(written)
        )

    def _parameter(
        self, taken: dict[str, ir.Value], value: _Parameter, node: nodes.Parameter | nodes.Value
    ) -> _Parameter:
        context = self.context
        context.pending[value] = partial(bodies.parameter_type, context, value, node)
        if node.type is None:
            context.widenable.add(value)
        if isinstance(node, nodes.Parameter) and node.default is not None:
            context.defaulted.add(value)
        context.declare(taken, placed(value, node, node.name))
        return value

    def _phase(self, node: nodes.Phase) -> None:
        phase, taken, values = placed(ir.Phase(node.name.text, node), node, node.name), dict[str, ir.Value](), []
        written: list[nodes.Parameter | nodes.Value] = [*node.parameters, *node.tracks]
        for place, line in enumerate(written):
            value = ir.EventValue(line.name.text, phase, place, changes=True)
            if isinstance(line, nodes.Value):
                value.private, value.bookkeeping = line.private, line.bookkeeping
            values.append(self._parameter(taken, value, line))
        phase.parameters, phase.tracks = tuple(values[: len(node.parameters)]), tuple(values[len(node.parameters) :])
        self.context.declare(self.program.events, phase)

    def _ability(self, node: nodes.Ability) -> None:
        context = self.context
        ability = placed(ir.Ability(node.name.text, node, resolve_kind(context, node.kind)), node, node.name)
        ability.parameters = self._parameters(ability)
        if not context.declare(self.program.abilities, ability) or ability.kind is None:
            return
        for member, name in zip(node.members, member_names(ability.name, node.members), strict=True):
            if isinstance(member, _BehaviourNode):
                ability.behaviours.append(self._behaviour(member, f"{ability.name}.{name}", ability.kind, ability))
            else:
                context.error(member, "an ability holds only rules and actions", f"Declare this in '{ability.kind}'.")

    def _members(self, kind: ir.Kind, members: Sequence[nodes.Declaration]) -> None:
        for node, name in zip(members, member_names(kind.name, members), strict=True):
            if isinstance(node, _BehaviourNode):
                kind.behaviours.append(self._behaviour(node, f"{kind.name}.{name}", kind, None))
            elif isinstance(node, _MemberNode):
                self._member(kind, node)
            elif isinstance(node, nodes.CardFace):
                self._card_face(kind, node)
            elif not isinstance(node, nodes.Show):
                self.context.error(node, "this cannot stand in a kind's block", "Move it out, to the left margin.")
            elif kind in self.shows:
                first = (self.shows[kind].span, "the first")
                self.context.error(node, f"'{kind.name}' has two 'show' lines", "", first)
            else:
                self.shows[kind] = node

    def _card_face(self, kind: ir.Kind, node: nodes.CardFace) -> None:
        if first := self.program.faces.get(kind):
            self.context.error(node, f"'{kind.name}' has two faces", "Join them into one.", (first.span, "the first"))
        else:
            self.program.faces[kind] = ir.Face(f"{kind.name}.face", node, kind, span=node.span)

    def _entry_kind(self, parent: ir.Kind, entry: nodes.Entry) -> ir.Kind:
        kind = placed(ir.Kind(entry.name.text, entry, parent, is_entry=True), entry, entry.name)
        parent.children.append(kind)
        self._members(kind, entry.members)
        return kind

    def _member(self, kind: ir.Kind | None, node: _MemberNode) -> None:
        context, program = self.context, self.program
        member: ir.Member
        if isinstance(node, nodes.Value):
            member = self._field(kind, node)
        elif isinstance(node, nodes.Define):
            member = ir.Define(node.name.text, node)
            member.parameters = self._parameters(member)
            context.pending[member] = partial(bodies.define_type, context, member)
        else:
            member = self._zone(kind, node)
        placed(member, node, node.name).kind = kind
        parent = kind and kind.parent
        inherited: ir.Member | None
        if isinstance(member, ir.Define) and member.parameters:
            is_entered = context.declare(kind.functions if kind else program.functions, member)
            inherited = parent.function(member.name) if parent else None
        else:
            is_entered = context.declare(kind.members, member) if kind else context.declare(program.values, member)
            inherited = parent.member(member.name) if parent else None
        if is_entered and inherited is not None:
            _override(context, member, inherited)

    def _field(self, kind: ir.Kind | None, node: nodes.Value) -> ir.Field:
        context = self.context
        field = ir.Field(node.name.text, node, changes=node.sort == "track", private=node.private)
        context.pending[field] = partial(bodies.field_type, context, field)
        if node.type is None:
            context.widenable.add(field)
        if kind is None and node.sort == "has":
            hint = "For the game itself, write 'define' or 'track'."
            context.error(node, "'has' belongs in the block of a kind", hint)
        return field

    def _zone(self, owner: ir.Kind | None, node: nodes.Zone) -> ir.Zone:
        context, player = self.context, self.program.player
        holds = resolve_kind(context, node.kind) if node.kind else None
        if holds is player:
            context.error(node.kind or node, "a zone cannot hold players", "Keep them in a 'track … : list of Player'.")
        if node.sort == "deck" and owner not in (None, player):
            context.error(node.name, f"only the game and its players can have a {node.keyword}", "Write 'zone'.")
        visibility = node.visibility or ("hidden" if node.keyword == "deck" and not node.in_piles else "open")
        zone = ir.Zone(node.name.text, node, holds, visibility, type=ir.ZoneOf(holds) if holds else ir.UNKNOWN)
        self.program.zones.append(zone)
        return zone

    def _behaviour(
        self, node: _BehaviourNode, name: str, kind: ir.Kind | None, ability: ir.Ability | None
    ) -> ir.Behaviour:
        context, program = self.context, self.program
        if not isinstance(node, nodes.Action):
            hook: ir.Hook = node.timing if isinstance(node, nodes.Rule) else "modify"
            rule = placed(ir.Rule(name, node, hook, kind, ability), node, node.name)
            _rename_if_taken(rule, program.rules)
            context.declare(program.rules, rule)
            return rule
        action = placed(ir.Action(name, node, kind, ability), node, node.name)
        self.actions[action] = ActionChecker(context, action)
        _rename_if_taken(action, program.events)
        context.declare(program.events, action)
        if kind is not None and node.name is not None:
            context.owned_actions.setdefault(node.name.text, []).append(action)
        return action


def _override(context: Context, member: ir.Member, inherited: ir.Member) -> None:
    if type(member) is not type(inherited) or isinstance(member, ir.Zone) or member.changes != inherited.changes:
        related = (inherited.span, "first declared")
        context.error(member.span, f"'{inherited.kind}' already has '{member.name}'", "Rename one of them.", related)
        return
    member.overrides, member.private = inherited, inherited.private
    if isinstance(member, ir.Define):
        member.root.overridden.append(member)
        member.root.calls[member] = 1


def _rename_if_taken(behaviour: ir.Behaviour, taken: Mapping[str, ir.Rule | ir.Event]) -> None:
    """Cards in different decks may share a name, and a made-up name must not clash with a written one."""
    name, count = behaviour.name, 1
    while first := taken.get(behaviour.name):
        owner = first.kind if isinstance(first, ir.Behaviour) else None
        if behaviour.node.name and owner is behaviour.kind:
            return  # the author declared it twice, which is reported
        count += 1
        behaviour.name = f"{name}_{count}"
