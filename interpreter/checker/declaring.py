"""Enters every declaration in its namespace before any code is checked, so that their order does not matter."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar, assert_never

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.naming import member_names
from .. import ir
from ..runtime.values import PIPS, Die, EnumValue, Roll, face
from . import bodies
from .actions import ActionChecker
from .attaching import all_behaviours, attach
from .context import Context
from .decks import declare_cards
from .lookup import declare_built_ins
from .options import check_option
from .resolving import resolve_kind

_DEEPEST_KIND = 32
_MOST_FIELDS = 1_000_000

_Symbol = TypeVar("_Symbol", bound=ir.Symbol)
_Parameter = TypeVar("_Parameter", ir.Parameter, ir.EventValue)
_BehaviourNode = nodes.Rule | nodes.Modify | nodes.Action
_MemberNode = nodes.Value | nodes.Define | nodes.Zone
_ObserverNode = nodes.Invariant | nodes.Scenario | nodes.Possible | nodes.Metric | nodes.Strategy | nodes.Board


def _placed(symbol: _Symbol, node: nodes.Node, name: nodes.Name | None) -> _Symbol:
    """Gives a symbol the place and the description of its declaration."""
    symbol.span = (name or node).span
    symbol.description = node.description if isinstance(node, nodes.Declaration) else ""
    return symbol


class Declarer:
    """Builds the symbol table, and keeps the code that no symbol holds until it is checked."""

    def __init__(self, context: Context) -> None:
        self.context, self.program = context, context.program
        self.shows: dict[ir.Kind, nodes.Show] = {}
        self.actions: dict[ir.Action, ActionChecker] = {}

    def declare(self, declarations: Sequence[nodes.Declaration]) -> None:
        context, program = self.context, self.program
        blocks = self._types(declarations)
        self._symbols(declarations)
        declare_built_ins(context)
        for kind in program.thing.family():
            for block in blocks.get(kind, ()):
                self._members(kind, block.members)
        for node, name in zip(declarations, member_names("", declarations), strict=True):
            self._top_level(node, name)
        for zone in list(program.zones):
            declare_cards(context, zone, self._entry_kind)
        _limit_fields(program)
        for behaviour in all_behaviours(program):
            attach(context, behaviour)
        program.values.setdefault("pips", ir.Constant("pips", PIPS, type=ir.SYMBOL))

    def _types(self, declarations: Sequence[nodes.Declaration]) -> dict[ir.Kind, list[nodes.Kind]]:
        """Gives the blocks of each kind. Only the player can have several."""
        context, program = self.context, self.program
        blocks: dict[ir.Kind, list[nodes.Kind]] = {program.player: []}
        for node in declarations:
            if isinstance(node, nodes.Kind) and node.sort == "player":
                if program.player.node is None:
                    _placed(program.player, node, node.name).node = node
                blocks[program.player].append(node)
            elif isinstance(node, nodes.Kind):
                kind = _placed(ir.Kind(node.name.text, node, program.thing), node, node.name)
                if context.declare(program.types, kind):
                    blocks[kind] = [node]
            elif isinstance(node, nodes.Enum):
                self._enum(node)
        _link_parents(context, blocks)
        return blocks

    def _enum(self, node: nodes.Enum) -> None:
        enum = _placed(ir.Enum(node.name.text, node), node, node.name)
        if self.context.declare(self.program.types, enum):
            for place, name in enumerate(node.values):
                word = enum.words[name.text] = EnumValue(place, name.text)
                self.context.declare(self.program.values, ir.Constant(name.text, word, span=name.span, type=enum))

    def _symbols(self, declarations: Sequence[nodes.Declaration]) -> None:
        symbols = self.program.symbols
        symbols["pips"] = PIPS
        for name in (name for node in declarations if isinstance(node, nodes.Symbols) for name in node.names):
            word = symbols.setdefault(name.text, EnumValue(len(symbols), name.text))
            self.context.declare(self.program.values, ir.Constant(name.text, word, span=name.span, type=ir.SYMBOL))

    def _top_level(self, node: nodes.Declaration, name: str) -> None:
        context, program = self.context, self.program
        if isinstance(node, _MemberNode):
            self._member(None, node)
        elif isinstance(node, _BehaviourNode):
            program.behaviours.append(self._behaviour(node, name, None, None))
        elif isinstance(node, _ObserverNode):
            self._observer(node)
        elif isinstance(node, nodes.Phase):
            self._phase(node)
        elif isinstance(node, nodes.Ability):
            self._ability(node)
        elif isinstance(node, nodes.Option):
            option = _placed(ir.Option(node.name.text, node), node, node.name)
            context.pending[option] = partial(check_option, context, option)
            context.declare(program.values, option)
        elif isinstance(node, nodes.Die):
            die = program.dice[node.name.text] = Die(node.name.text, tuple(map(self._face, node.faces)))
            context.declare(program.values, _placed(ir.Constant(die.name, die, type=ir.DIE), node, node.name))
        elif isinstance(node, nodes.Term):
            context.declare(program.terms, _placed(ir.Term(node.name.text, node), node, node.name))
            if not node.description:
                context.error(node.name, "this term does not say what it means", "Indent a text under it.")
        elif isinstance(node, nodes.Show | nodes.Table | nodes.Entry):
            context.error(node, f"this belongs in the block of a {'kind' if isinstance(node, nodes.Show) else 'deck'}")

    def _observer(self, node: _ObserverNode) -> None:
        program, name, unchecked = self.program, node.name.text, ir.Invalid(node.span, ir.UNKNOWN)

        def enter(table: dict[str, _Symbol], symbol: _Symbol) -> None:
            self.context.declare(table, _placed(symbol, node, node.name))

        match node:
            case nodes.Invariant():
                enter(program.invariants, ir.Invariant(name, node))
            case nodes.Scenario():
                enter(program.scenarios, ir.Scenario(name, node))
            case nodes.Possible():
                enter(program.possibles, ir.Possible(name, node, unchecked))
            case nodes.Metric():
                enter(program.metrics, ir.Metric(name, node, unchecked))
            case nodes.Strategy():
                enter(program.strategies, ir.Strategy(name, node))
            case nodes.Board():
                enter(program.boards, ir.Board(name, node))
            case _:
                assert_never(node)

    def _face(self, node: nodes.Face) -> Roll:
        symbols = self.program.symbols
        for name in (mark.symbol for mark in node.marks if mark.symbol and mark.symbol.text not in symbols):
            hint = f"Declare it with 'symbols {name.text}'."
            self.context.unknown(name, f"there is no symbol '{name.text}'", symbols, hint)
        return face((symbols.get(mark.symbol.text, PIPS) if mark.symbol else PIPS, mark.amount) for mark in node.marks)

    def _parameters(self, owner: ir.Define | ir.Ability) -> tuple[ir.Parameter, ...]:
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
        context.declare(taken, _placed(value, node, node.name))
        return value

    def _phase(self, node: nodes.Phase) -> None:
        phase, taken, values = _placed(ir.Phase(node.name.text, node), node, node.name), dict[str, ir.Value](), []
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
        ability = _placed(ir.Ability(node.name.text, node, resolve_kind(context, node.kind)), node, node.name)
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
            elif not isinstance(node, nodes.Show):
                self.context.error(node, "this cannot stand in a kind's block", "Move it out, to the left margin.")
            elif kind in self.shows:
                first = (self.shows[kind].span, "the first")
                self.context.error(node, f"'{kind.name}' has two 'show' lines", "", first)
            else:
                self.shows[kind] = node

    def _entry_kind(self, parent: ir.Kind, entry: nodes.Entry) -> ir.Kind:
        kind = _placed(ir.Kind(entry.name.text, entry, parent, is_entry=True), entry, entry.name)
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
        _placed(member, node, node.name).kind = kind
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
            context.error(node.name, "only the game and its players can have a deck", "Write 'zone'.")
        visibility = node.visibility or ("hidden" if node.sort == "deck" else "open")
        zone = ir.Zone(node.name.text, node, holds, visibility, type=ir.ZoneOf(holds) if holds else ir.UNKNOWN)
        self.program.zones.append(zone)
        return zone

    def _behaviour(
        self, node: _BehaviourNode, name: str, kind: ir.Kind | None, ability: ir.Ability | None
    ) -> ir.Behaviour:
        context, program = self.context, self.program
        if not isinstance(node, nodes.Action):
            hook: ir.Hook = node.timing if isinstance(node, nodes.Rule) else "modify"
            rule = _placed(ir.Rule(name, node, hook, kind, ability), node, node.name)
            _rename_if_taken(rule, program.rules)
            context.declare(program.rules, rule)
            return rule
        action = _placed(ir.Action(name, node, kind, ability), node, node.name)
        self.actions[action] = ActionChecker(context, action)
        _rename_if_taken(action, program.events)
        context.declare(program.events, action)
        if kind is not None and node.name is not None:
            context.owned_actions.setdefault(node.name.text, []).append(action)
        return action


def _link_parents(context: Context, blocks: dict[ir.Kind, list[nodes.Kind]]) -> None:
    program = context.program
    for kind, written in blocks.items():
        if written and (name := written[0].parent) and (parent := resolve_kind(context, name)):
            if parent.is_a(kind):
                context.error(name, f"'{kind}' extends itself", "A kind cannot be among its own parents.")
            elif parent is program.player:
                context.error(name, "nothing can extend Player", "Add to players in a 'player' block.")
            else:
                kind.parent = parent
    for kind, written in blocks.items():
        if len(list(kind.lineage())) > _DEEPEST_KIND + 1:
            context.error(written[0].name, f"this passes the limit of kinds {_DEEPEST_KIND} deep")
            kind.parent = program.thing
        assert kind.parent is not None
        kind.parent.children.append(kind)


def _limit_fields(program: ir.Program) -> None:
    """Every kind and entry has all the fields of those above it, so a short text can ask for very many."""
    counts: dict[ir.Kind | None, int] = {None: 0}
    total = 0
    for kind in program.thing.family():
        counts[kind] = counts[kind.parent] + len(kind.members)
        total += counts[kind]
        if total > _MOST_FIELDS and kind.node is not None:
            message = f"this passes the limit of {_MOST_FIELDS:,} fields in all kinds and entries together"
            raise RulebookError([Diagnostic(kind.node.span, message)])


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
