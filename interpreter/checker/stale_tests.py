"""Warns where code relies on a test of a thing's kind, after a `do` or an `ask` that can change what was tested."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import ir
from .changes import symbol_at
from .context import Context, a
from .facts import unnarrowed
from .kind_checks import Reliance
from .unit_code import code_of


class _Write(NamedTuple):
    target: ir.Value
    """A track, an event's value or a zone."""
    stored: ir.Type | None = None
    """The type of what is put there, if it is simply set."""


class _Summary(NamedTuple):
    """What one unit's own code can do."""

    writes: set[_Write]
    runs: list[ir.Event | ir.Rule]


def warn_of_stale_tests(context: Context, reliances: Iterable[Reliance], inherited_scenarios: frozenset[str]) -> None:
    effects = _Effects(context.program)
    for unit, narrowing, needed in reliances:
        if isinstance(unit, ir.Scenario) and unit.name in inherited_scenarios:
            continue
        tested = unnarrowed(narrowing)
        between = (each for each in narrowing.effects_since_test() or () if isinstance(each, ir.Do | ir.Ask))
        if cause := next((each for each in between if effects.can_change(each, tested, needed)), None):
            line = f"'do {cause.event.name}'" if isinstance(cause, ir.Do) else "an 'ask'"
            was = f'"{needed.name}"' if needed.is_entry else a(needed)
            message = f"'{tested.span.text}' may no longer be {was} here, since it was tested before {line}"
            hint = "Test it again here, or keep it in a 'let' before that line and use that name."
            context.warn(tested, message, hint, (cause.span, "this can change it"))


class _Effects:
    """Works out what a statement can change, through all the events and rules that it can run."""

    def __init__(self, program: ir.Program) -> None:
        self._program = program
        self._refilling = {each for zone in program.zones if zone.refill for each in (zone, zone.refill)}
        self._summaries: dict[ir.Unit, _Summary] = {}
        self._zones: dict[ir.Kind, list[ir.Zone]] = {}
        self._reads: dict[ir.Define, set[ir.Value]] = {}
        self._stores: dict[tuple[ir.Node, ir.Value], set[ir.Type | None]] = {}

    def can_change(self, statement: ir.Do | ir.Ask, tested: ir.Expression, needed: ir.Kind) -> bool:
        parts = list(ir.walk(tested))
        inner = self._read_by(parts[1:]) if isinstance(tested, ir.Place) else self._read_by(parts)
        if any(self._stored_by(statement, value) for value in inner):
            return True
        # Setting the tested value itself is harmless as long as it is given a thing of the needed kind.
        own = _places(tested) if isinstance(tested, ir.Place) else ()
        stored = (found for value in own for found in self._stored_by(statement, value))
        return not all(isinstance(found, ir.Kind) and found.is_a(needed) for found in stored)

    def _read_by(self, parts: Iterable[ir.Node]) -> set[ir.Value]:
        """The tracks, event values and zones that these nodes read, through any defines."""
        found: set[ir.Value] = set()
        for node in parts:
            found.update(self._read_directly(node))
            if isinstance(node, ir.CallDefine):
                found |= self._read_by_define(node.define)
        return found

    def _read_by_define(self, define: ir.Define) -> set[ir.Value]:
        if define not in self._reads:
            units: list[ir.Unit] = [define]
            seen = set(units)
            for unit in units:
                units += (each for each in unit.calls if each not in seen and not isinstance(each, ir.Field))
                seen.update(unit.calls)
            parts = (node for unit in units for node in code_of(self._program, unit))
            self._reads[define] = {value for node in parts for value in self._read_directly(node)}
        return self._reads[define]

    def _read_directly(self, node: ir.Node) -> Iterator[ir.Value]:
        if isinstance(node, ir.Place):
            yield from _places(node)
        if isinstance(node, ir.ReadProperty) and node.name in ("cell", "holder"):
            yield from self._zones_for(node.owner.type)
        elif isinstance(node, ir.ReadProperty) and node.name == "occupant":
            yield from self._zones_at(node.owner)
        elif isinstance(node, ir.Expression) and isinstance(node.type, ir.ZoneOf):
            yield from self._zones_at(node)

    def _stored_by(self, statement: ir.Do | ir.Ask, value: ir.Value) -> set[ir.Type | None]:
        """What the statement can put in a value. It is empty if the statement leaves the value alone."""
        if (statement, value) not in self._stores:
            writes, units = self._summarise([statement])
            seen = set[ir.Unit]()
            for unit in units:
                # Another run of an event has values of its own.
                if unit not in seen and not (isinstance(value, ir.EventValue) and unit is value.owner):
                    seen.add(unit)
                    summary = self._summary_of(unit)
                    writes |= summary.writes
                    units += summary.runs
            self._stores[statement, value] = {write.stored for write in writes if write.target is value}
        return self._stores[statement, value]

    def _summary_of(self, unit: ir.Event | ir.Rule) -> _Summary:
        if unit not in self._summaries:
            self._summaries[unit] = summary = self._summarise(self._body_of(unit), proceeding=False)
            summary.runs.extend(unit.rules if isinstance(unit, ir.Event) else ())
        return self._summaries[unit]

    def _body_of(self, unit: ir.Event | ir.Rule) -> list[ir.Statement]:
        program = self._program
        return ir.statements_in(program.rule_code[unit].body if isinstance(unit, ir.Rule) else program.body_of(unit))

    def _summarise(self, parts: Iterable[ir.Statement], proceeding: bool = True) -> _Summary:
        """With `proceeding`, a `do` that goes on with a replaced run counts that event's body as its own code."""
        summary = _Summary(set(), [])
        for node in parts:
            summary.writes.update(self._written_by(node))
            if isinstance(node, ir.Ask) and node.wanted is None and node.phase is not None:
                summary.runs.extend(node.phase.actions)
            elif isinstance(node, ir.Do) and not node.proceeds:
                summary.runs.append(node.event)
            elif isinstance(node, ir.Do) and proceeding:
                body = self._summarise(self._body_of(node.event))
                summary.writes.update(body.writes)
                summary.runs.extend(body.runs)
        return summary

    def _written_by(self, node: ir.Node) -> Iterator[_Write]:
        match node:
            case ir.Change():
                stored = node.value.type if isinstance(node, ir.Set) else None
                yield from (_Write(value, stored) for value in _places(node.target))
            case ir.Do(proceeds=True):
                for parameter, given in zip(node.event.parameters, node.arguments, strict=True):
                    if not (isinstance(given, ir.ReadEventValue) and given.value is parameter):
                        yield _Write(parameter, given.type)
            case ir.Reset() if isinstance(kind := ir.item_of(node.things.type) or node.things.type, ir.Kind):
                tracks = (field for field in self._program.fields if field.changes and field.kind)
                yield from (_Write(field) for field in tracks if field.kind and field.kind.overlaps(kind))
        yield from map(_Write, self._zones_changed_by(node))

    def _zones_changed_by(self, node: ir.Node) -> list[ir.Zone]:
        match node:
            case ir.Move():
                return self._homes_of(node.things) + self._zones_at(node.target)
            case ir.MoveEach():
                return self._zones_for(self._program.thing)
            case ir.Destroy():
                return self._homes_of(node.things)
            case ir.Deal() | ir.Draw():
                return self._with_refills(node.source) + (self._zones_at(node.target) if node.target else [])
            case ir.Peek():
                return [zone for zone in self._with_refills(node.source) if zone in self._refilling]
            case ir.Create(target=zone) | ir.Shuffle(zone=zone):
                return self._zones_at(zone)
        return []

    def _with_refills(self, source: ir.Expression) -> list[ir.Zone]:
        return [each for zone in self._zones_at(source) for each in (zone, zone.refill) if each]

    def _homes_of(self, things: ir.Expression) -> list[ir.Zone]:
        """The zones that these things may be in."""
        if isinstance(things.type, ir.ZoneOf):
            return self._zones_at(things)
        return self._zones_for(ir.item_of(things.type) or things.type)

    def _zones_at(self, place: ir.Expression) -> list[ir.Zone]:
        """The zones that a zone or a cell may be, or be part of."""
        if isinstance(place, ir.ReadZone):
            return [place.zone]
        if isinstance(place.type, ir.CellOf):
            return [zone for zone in self._zones_for(place.type.item) if zone.node.sort == "grid"]
        return self._zones_for(ir.item_of(place.type) or ir.UNKNOWN)

    def _zones_for(self, kind: ir.Type) -> list[ir.Zone]:
        if not isinstance(kind, ir.Kind):
            return []
        if kind not in self._zones:
            self._zones[kind] = [zone for zone in self._program.zones if zone.holds and zone.holds.overlaps(kind)]
        return self._zones[kind]


def _places(place: ir.Place) -> tuple[ir.Value, ...]:
    """The tracks or event values that a place may be. No other code can reach a local."""
    value = symbol_at(place)
    if isinstance(value, ir.PhaseValue):
        return value.among
    return (value,) if value.changes and not isinstance(value, ir.Local) else ()
