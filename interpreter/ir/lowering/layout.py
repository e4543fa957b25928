"""Gives every symbol its record in the runtime, and every value its slot. No code is written here."""

from typing import NamedTuple

from ....grammar.source import Span
from ... import ir
from ...runtime import model


class HookKey(NamedTuple):
    subject: ir.Event | ir.Define | None
    hook: ir.Hook


class Layout:
    def __init__(self, program: ir.Program) -> None:
        self._program = program
        self._slot_count = 0
        self.slots: dict[ir.Option | ir.EventValue, int] = {}
        self.shadow_slots: dict[ir.EventValue, int] = {}
        self.hooks: dict[HookKey, int] = {}
        """The place in `state.rules` of each list of live rules."""
        self.fields: dict[ir.Field, model.Field] = {}
        self.kinds: dict[ir.Kind, model.Kind] = {}
        self.zones: dict[ir.Zone, model.ZonePlan] = {}
        self.cards: dict[ir.Card, model.Card] = {}
        self.events: dict[ir.Event, model.Event] = {}
        self.actions: dict[ir.Action, model.Action] = {}
        self.rules: dict[ir.Rule, model.Rule] = {}
        self.abilities: dict[ir.Ability, model.Ability] = {}
        self.invariants = {each: model.Invariant(*named(each, "invariant")) for each in program.invariants.values()}
        self._number_kind(program.thing)
        self._fields_and_zones()
        self._rules()
        action_lists = self._events()
        for rule, made in self.rules.items():
            if rule.role is not None:
                made.about, made.slot = rule.role.place, self.slots[rule.role]
        self._fill_kinds()
        self.compiled = self._compiled(action_lists)

    def _slot(self) -> int:
        self._slot_count += 1
        return self._slot_count - 1

    def _number_kind(self, kind: ir.Kind) -> None:
        parent = self.kinds[kind.parent] if kind.parent else None
        made = self.kinds[kind] = model.Kind(str(kind), len(self.kinds), 0, parent, kind.declared.description)
        for child in kind.children:
            self._number_kind(child)
        made.past, made.created = len(self.kinds), kind.created

    def _fields_and_zones(self) -> None:
        for field in self._program.fields:
            made = self.fields[field] = model.Field(field.name, field.changes, field.private)
            made.slot, made.bookkeeping = 0 if field.kind else self._slot(), field.node.bookkeeping
            if field.private and not field.kind:
                self._slot()  # for its shadow
        of_game = {zone: order for order, zone in enumerate(z for z in self._program.zones if z.kind is None)}
        for number, zone in enumerate(self._program.zones):
            assert zone.holds is not None
            for card in zone.cards:
                self.cards[card] = model.Card(
                    card.name, self.kinds[card.kind], card.copies, {}, (), card.description, card.span
                )
            self.zones[zone] = model.ZonePlan(
                zone.name,
                self.kinds[zone.holds],
                of_game.get(zone, number),
                zone.visibility,
                zone.node.in_play,
                slot=0 if zone.kind else self._slot(),
                cards=tuple(self.cards[card] for card in zone.cards),
                span=zone.span,
                description=zone.description,
                bookkeeping=zone.node.bookkeeping,
                shape=zone.node.shape,
                links=zone.links,
                is_the_games=zone.kind is None,
                in_piles=zone.node.in_piles,
            )
        for zone, plan in self.zones.items():
            plan.refill = self.zones[zone.refill] if zone.refill else None

    def _rules(self) -> None:
        for number, rule in enumerate(self._program.rules.values()):
            assert rule.subject is not None
            self.rules[rule] = model.Rule(
                *named(rule, rule.timing),
                number=number,
                subject=rule.subject.name,
                hook=self.hooks.setdefault(HookKey(rule.subject, rule.hook), len(self.hooks)),
                # Replacements are tried from the last, and every other sort from the first.
                rank=rule.node.priority if rule.timing == "instead of" else -rule.node.priority,
                afresh=rule.hook == "afresh",
                pauses=rule.pauses,
            )

    def _events(self) -> int:
        """Gives the number of lists in `state.actions`."""
        lists = 0
        for number, event in enumerate(self._program.events.values()):
            if isinstance(event, ir.Action):
                made: model.Event = self.actions.setdefault(event, model.Action(*named(event, "action")))
            else:
                made = model.Event(*named(event, "phase"))
            self.events[event] = made
            made.number, made.first = number, self._slot_count
            self.slots.update({value: self._slot() for value in event.values})
            made.past = self._slot_count
            if any(value.private or value in self._program.secret_flow.followed for value in event.values):
                self.shadow_slots.update({value: self._slot() for value in event.values})
            made.end = self._slot_count
            made.names = tuple(value.name for value in event.values)
            made.private = frozenset(value.name for value in event.values if value.private)
            made.bookkeeping = frozenset(value.name for value in event.values if value.bookkeeping)
            made.rolls_for_each = bool(event.values) and _rolls_for_each(self._program, event)
            made.saves_values, made.nests = event.saves_values, event.recursive
            made.ends_grants, made.takes_snapshot = event.has_grants, event.has_snapshot
            made.instead_hook = self.hooks.get(HookKey(event, "instead of"), -1)
            if not (isinstance(event, ir.Action) and event.phases):
                made.offers, lists = lists, lists + 1
        for action, record in self.actions.items():
            record.phases, record.needs_phase = tuple(self.events[phase] for phase in action.phases), action.needs_phase
            record.hooks = tuple(phase.offers for phase in record.phases) or (record.offers,)
        for invariant, check in self.invariants.items():
            if invariant.after is not None:
                self.events[invariant.after].invariants += (check,)
        for ability in self._program.abilities.values():
            routines = tuple(map(self._routine, ability.behaviours))
            self.abilities[ability] = model.Ability(*named(ability, "ability"), routines=routines)
        return lists

    def _routine(self, behaviour: ir.Behaviour) -> model.Rule | model.Action:
        return self.actions[behaviour] if isinstance(behaviour, ir.Action) else self.rules[behaviour]

    def _fill_kinds(self) -> None:
        """Parents come first, so a kind's own fields and zones follow those that it inherits."""
        gifted = {ability.kind for ability in self._program.abilities.values()}
        for kind, made in self.kinds.items():
            if parent := made.parent:
                made.printed_count, made.track_count = parent.printed_count, parent.track_count
                made.zones, made.routines, made.has_secrets = parent.zones, parent.routines, parent.has_secrets
            for member in kind.members.values():
                if isinstance(member, ir.Zone):
                    self.zones[member].offset = len(made.zones)
                    made.zones += (self.zones[member],)
                elif isinstance(member, ir.Field) and member.overrides is None:
                    self.fields[member].offset = made.track_count if member.changes else made.printed_count
                    made.track_count += member.changes * (2 if member.private else 1)  # a private one has a shadow
                    made.printed_count += not member.changes
                    made.has_secrets |= member.private
            made.routines += tuple(map(self._routine, kind.behaviours))
            needs_play = any(isinstance(each, model.Action) or each.about < 0 for each in made.routines)
            made.active = needs_play or any(plan.in_play for plan in made.zones)
            made.constant = not made.track_count and gifted.isdisjoint(kind.lineage())
        for made in reversed(self.kinds.values()):
            if made.parent:
                made.parent.constant &= made.constant

    def _compiled(self, action_lists: int) -> model.CompiledRules:
        program = self._program
        rules: list[list[model.LiveRule]] = [[] for _ in self.hooks]
        actions: list[list[model.LiveAction]] = [[] for _ in range(action_lists)]
        for routine in sorted(map(self._routine, program.behaviours), key=lambda routine: routine.rank):
            if isinstance(routine, model.Rule):
                rules[routine.hook].append(model.LiveRule(routine, None, ()))
            else:
                for hook in routine.hooks:
                    actions[hook].append(model.LiveAction(routine, None, ()))
        subjects: list[set[int]] = [set() for _ in self.hooks]
        for rule in (rule for rule in self.rules.values() if rule.about >= 0):
            subjects[rule.hook].add(rule.about)
        options = {name: self._option(each) for name, each in program.values.items() if isinstance(each, ir.Option)}
        standing = [each for each in program.invariants.values() if each.after is None]
        secret_values = program.secret_values or any(field.private for field in program.fields)
        return model.CompiledRules(
            self.kinds[program.player],
            self.events[program.events["main"]],
            self._slot_count,
            tuple(map(tuple, rules)),
            tuple(map(tuple, actions)),
            tuple(tuple(sorted(places)) for places in subjects),
            options,
            order=tuple(self.fields.values()),
            zones=tuple(plan for zone, plan in self.zones.items() if zone.kind is None),
            dice=program.dice,
            events={event.name: event for event in self.events.values()},
            actions={action.name: action for action in self.actions.values()},
            rules={rule.name: rule for rule in self.rules.values()},
            invariants={invariant.name: invariant for invariant in self.invariants.values()},
            always=tuple(self.invariants[each] for each in standing if not each.node.at_end),
            at_end=tuple(self.invariants[each] for each in standing if each.node.at_end),
            secret_values=secret_values,
            has_piles=any(zone.node.in_piles for zone in program.zones),
            lingers=bool(program.lingering),
            covers_reveals=secret_values and program.edition > 1,
            has_secrets=secret_values
            or any(zone.visibility != "open" for zone in program.zones)
            or any(value.private for event in program.events.values() for value in event.values),
        )

    def _option(self, option: ir.Option) -> model.Option:
        slot = self.slots[option] = self._slot()
        values = {name: self.cards[each] if isinstance(each, ir.Card) else each for name, each in option.values.items()}
        default = setting(option.default)
        return model.Option(
            option.name, option.sort, default, slot, option.span, option.description, option.low, option.high, values
        )


def setting(value: ir.Setting) -> model.Setting:
    return tuple(value) if isinstance(value, list) else value


def named(symbol: ir.Symbol, sort: str) -> tuple[str, str, Span, str]:
    """The fields that every routine starts with."""
    return symbol.name, sort, symbol.span, symbol.description


def _rolls_for_each(program: ir.Program, event: ir.Event) -> bool:
    """Whether it rolls in a loop over things or players, so that the log cannot tell whom a roll is for."""

    def goes_through_things(node: ir.Statement) -> bool:
        if isinstance(node, ir.For):
            return isinstance(ir.item_of(node.source.type), ir.Kind)
        return isinstance(node, ir.TakeTurns)

    loops = (node for node in ir.statements_in(program.body_of(event)) if isinstance(node, ir.Loop))
    return any(
        isinstance(node, ir.RollDice)
        for loop in filter(goes_through_things, loops)
        for node in ir.statements_in(loop.body)
    )
