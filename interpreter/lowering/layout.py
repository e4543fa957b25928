"""Gives every definition its runtime object and its slots. No code is written here."""

from typing import Any

from ...grammar import nodes
from ...grammar.source import Span
from ..checker import definitions as checked
from ..checker import types
from ..checker.demands import Need
from ..runtime import compiled_rules as compiled
from ..runtime import routines, things
from ..runtime.values import UNSET

HOOKS = ("afresh", "before", "instead of", "after", "forbid")


class Layout:
    def __init__(self, program: checked.Program) -> None:
        self.program = program
        self.values: list[Any] = [0, UNSET]
        self.made: dict[Any, Any] = {}
        """The runtime's object for each of the checker's."""
        self.slots: dict[Any, int] = {}
        """By option or event value, or by (subject, timing) for a hook."""
        self.methods: dict[tuple[checked.Define, Need | None], int] = {}
        self._families: dict[types.Kind, frozenset[type]] = {}
        self._unseen: dict[types.Kind, bool] = {}
        self.members = [
            member for kind in program.thing.family() for member in [*kind.members.values(), *kind.functions.values()]
        ]
        self._kinds()
        self._zones()
        self._events()
        self._rules()
        self._checks()
        self._fill_kinds()
        self.compiled = self._book()

    def __getitem__(self, definition: Any) -> Any:
        return self.made[definition]

    def _slot(self, first: Any = None) -> int:
        self.values.append(first)
        return len(self.values) - 1

    def _kinds(self) -> None:
        program = self.program
        for number, field in enumerate(program.order):
            made = self.made[field] = things.Field(field.name, field.changes, field.private, f"f{number}")
            made.slot = self._slot() if field.kind is None else 0
            made.bookkeeping = field.node.bookkeeping
        zone_numbers = {zone: number for number, zone in enumerate(program.zones)}
        for kind in program.thing.family():
            made_kind = self.made[kind] = things.Kind(str(kind), getattr(kind.declared.node, "description", ""))
            made_kind.created = kind.created
            own = [
                f"z{zone_numbers[member]}" if isinstance(member, checked.Zone) else self.made[member].attribute
                for member in kind.members.values()
                if member.overrides is None and not isinstance(member, checked.Define)
            ]
            base = things.Player if kind is program.player else kind.parent and self.made[kind.parent].make
            made_kind.make = type("Thing", (base,), {"__slots__": own, "kind": made_kind}) if base else things.Thing

    def _zones(self) -> None:
        top_level = [zone for zone in self.program.zones if zone.kind is None]
        orders = {zone: order for order, zone in enumerate(top_level)}
        for number, zone in enumerate(self.program.zones):
            self.made[zone] = things.ZonePlan(
                zone.name,
                self.made[zone.holds],
                orders.get(zone, number),
                zone.visibility,
                zone.node.in_play,
                attribute=f"z{number}",
                slot=self._slot() if zone.kind is None else 0,
                span=zone.span,
                description=zone.description,
                bookkeeping=zone.node.bookkeeping,
            )

    def _events(self) -> None:
        for event in self.program.events.values():
            is_action = isinstance(event, checked.Action)
            make = routines.Action if is_action else routines.Event
            made = self.made[event] = make(*_identity(event, "action" if is_action else "phase"), pauses=event.pauses)
            made.names = tuple(value.name for value in event.values)
            made.private = frozenset(value.name for value in event.values if value.private)
            made.bookkeeping = frozenset(track.name for track in event.tracks if track.node.bookkeeping)
            made.rolls_for_each = bool(event.values) and _rolls_for_each(self.program, event.node)
            made.guarded, made.nests, made.first = event.guarded, event.recursive, len(self.values)
            self.slots.update({value: self._slot(UNSET) for value in event.values})
            made.grants = self._slot(UNSET) if event.grants else 0
            made.earlier = self._slot() if event.remembers else 0
            made.past = len(self.values)
            self.slots.update({(event, timing): self._slot(()) for timing in HOOKS if event.timed(timing)})
            made.instead = self.slots.get((event, "instead of"), 0)
            made.offers = self._slot(()) if not isinstance(event, checked.Action) or not event.phases else 0
        for event in self.program.events.values():
            if isinstance(event, checked.Action):
                action = self.made[event]
                action.phases = tuple(self.made[phase] for phase in event.phases)
                action.hooks = tuple(phase.offers for phase in action.phases) or (action.offers,)
                action.needs_phase = event.needs_phase

    def _rules(self) -> None:
        for rule in self.program.rules.values():
            key = (rule.subject, rule.hook)
            if key not in self.slots:
                self.slots[key] = self._slot(())
            # Replacements are tried from the last, and every other sort from the first.
            rank = rule.node.priority if rule.timing == "instead of" else -rule.node.priority
            self.made[rule] = routines.Rule(
                *_identity(rule, rule.timing),
                pauses=rule.pauses,
                subject=rule.subject.name,
                hooks=(self.slots[key],),
                rank=rank,
                afresh=rule.afresh,
            )
        for ability in self.program.abilities.values():
            own = tuple(self.made[behaviour] for behaviour in ability.behaviours)
            self.made[ability] = routines.Ability(*_identity(ability, "ability"), routines=own)
        lists: dict[int, list[Any]] = {}
        for behaviour in sorted((self.made[each] for each in self.program.behaviours), key=lambda r: r.rank):
            for hook in behaviour.hooks:
                lists.setdefault(hook, []).append((behaviour, None, ()))
        for hook, lives in lists.items():
            self.values[hook] = tuple(lives)

    def _checks(self) -> None:
        makers: dict[str, type[routines.Routine]] = {
            "scenario": compiled.Scenario,
            "strategy": routines.Strategy,
            "board": compiled.Board,
            "possible": compiled.Possible,
        }
        for sort, table in self.program.checks.items():
            for check in table.values():
                made = self.made[check] = makers.get(sort, routines.Routine)(*_identity(check, sort))
                if isinstance(made, compiled.Board):
                    made.phases, made.alone = tuple(self.made[phase] for phase in check.events), check.node.alone
                    made.kind, made.at_end = self.made.get(check.kind), check.node.at_end
                    made.if_room = check.node.if_room
                elif isinstance(made, compiled.Possible):
                    made.within = check.node.within
                elif isinstance(made, compiled.Scenario):
                    made.options = dict(check.settings)
                    made.players = made.options.pop("", None)
        for event in self.program.events.values():
            self.made[event].invariants = tuple(self.made[invariant] for invariant in event.invariants)

    def _fill_kinds(self) -> None:
        order = {field: place for place, field in enumerate(self.program.order)}
        gifted = {ability.kind for ability in self.program.abilities.values()}
        family = self.program.thing.family()
        for kind in family:
            made, members = self.made[kind], kind.all_members().values()
            fields = sorted(
                (member.root for member in members if isinstance(member, checked.Field)), key=order.__getitem__
            )
            made.fields = dict.fromkeys(self.made[field] for field in fields)
            made.printed = tuple(field.attribute for field in made.fields if not field.tracked)
            made.tracked = tuple(field.attribute for field in made.fields if field.tracked)
            made.size += len(made.tracked)
            made.has_secrets = any(field.private for field in made.fields)
            made.zones = tuple(self.made[member] for member in members if isinstance(member, checked.Zone))
            made.shareable = not made.zones and all(
                field.type in (types.NUMBER, types.FLAG) or isinstance(field.type, types.Kind | types.Enum)
                for field in fields
            )
            made.routines = tuple(
                self.made[each] for owner in reversed(list(kind.lineage())) for each in owner.behaviours
            )
            made.active = bool(made.routines) or any(plan.in_play for plan in made.zones)
            made.constant = made.size == things.TRACKS and gifted.isdisjoint(kind.lineage())
        for kind in reversed(family):
            self.made[kind].constant &= all(self.made[child].constant for child in kind.children)

    def _book(self) -> compiled.CompiledRules:
        program, checks = self.program, self.program.checks

        def table(definitions: dict[str, Any]) -> dict[str, Any]:
            return {name: self.made[definition] for name, definition in definitions.items()}

        for zone in program.zones:
            for card in zone.cards:
                self.made[card] = things.Card(
                    card.name, self.made[card.kind], card.copies, {}, (), card.text, card.span
                )
            self.made[zone].cards = tuple(self.made[card] for card in zone.cards)
        options = {
            name: self._option(value) for name, value in program.values.items() if isinstance(value, checked.Option)
        }
        events, standing = table(program.events), [each for each in checks["invariant"].values() if not each.events]
        return compiled.CompiledRules(
            self.made[program.player],
            events["main"],
            self.values,
            options,
            order=tuple(self.made[field] for field in program.order),
            zones=tuple(self.made[zone] for zone in program.zones if zone.kind is None),
            dice=program.dice,
            events=events,
            actions={name: event for name, event in events.items() if isinstance(event, routines.Action)},
            rules=table(program.rules),
            hooks=frozenset(hook for made in self.made.values() for hook in getattr(made, "hooks", ())),
            invariants=table(checks["invariant"]),
            always=tuple(self.made[each] for each in standing if not each.node.at_end),
            at_end=tuple(self.made[each] for each in standing if each.node.at_end),
            snapshots=tuple(event.earlier for event in events.values() if event.earlier),
            scenarios=table(checks["scenario"]),
            possibles=table(checks["possible"]),
            metrics=table(checks["metric"]),
            strategies=table(checks["strategy"]),
            boards=tuple(self.made[board] for board in checks["board"].values() if not board.kind),
            sheets=tuple(self.made[board] for board in checks["board"].values() if board.kind),
            secret_values=program.secret_values or any(field.private for field in program.order),
        )

    def _option(self, option: checked.Option) -> compiled.Option:
        slot = self.slots[option] = self._slot()
        values = {
            name: self.made[value] if isinstance(value, checked.Card) else value
            for name, value in option.values.items()
        }
        return compiled.Option(
            option.name,
            option.sort,
            option.default,
            slot,
            option.span,
            option.description,
            option.low,
            option.high,
            values,
        )

    def method(self, define: checked.Define, guarded: bool, decides: Need | None = None) -> str:
        """A kind's define is a method of its things, so that a kind under it can have its own."""
        return f"{'s' if guarded else 'd'}{self.methods.setdefault((define.root, decides), len(self.methods))}"

    def family(self, kind: types.Kind) -> frozenset[type]:
        """The classes of a kind and of those under it."""
        if kind not in self._families:
            self._families[kind] = frozenset(self.made[each].make for each in kind.family())
        return self._families[kind]

    def may_be_unseen(self, kind: types.Kind) -> bool:
        if kind not in self._unseen:
            self._unseen[kind] = self._is_in_closed_zone(kind)
        return self._unseen[kind]

    def _is_in_closed_zone(self, kind: types.Kind) -> bool:
        kinds = [kind]
        for each in kinds:
            for zone in self.program.zones:
                if zone.holds and zone.holds.overlaps(each):
                    if zone.visibility != "open":
                        return True
                    kinds += [zone.kind] if zone.kind and zone.kind not in kinds else []
        return False

    def may_be_alike(self, kind: types.Kind) -> bool:
        plain = {each for each in kind.family() if not self.made[each].zones}
        names = [
            card.name
            for zone in self.program.zones
            for card in zone.cards
            if card.kind in plain
            for _ in range(min(2, card.copies))
        ]
        return any(each.created for each in plain) or len(set(names)) < len(names)


def _identity(definition: checked.Definition, sort: str) -> tuple[str, str, Span, str]:
    return definition.name, sort, definition.span, definition.description


def _rolls_for_each(program: checked.Program, node: nodes.Node) -> bool:
    def goes_through_things(part: nodes.Node) -> bool:
        if isinstance(part, nodes.For):
            return isinstance(types.item_of(program.type_of[part.source]), types.Kind)
        return isinstance(part, nodes.TakeTurns)

    loops = filter(goes_through_things, nodes.walk(node))
    return any(isinstance(part, nodes.Roll) for loop in loops for part in nodes.walk(loop))
