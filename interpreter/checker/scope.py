"""Where the checker stands, and what it has found so far.

Types are worked out when first needed. Two things cannot be settled in one go: a define that uses itself, and a name
such as `let best = none` that takes its type from a later line. Each leaves a guess in `Findings.guesses`, and the
whole check is run again until the guesses stand still.
"""

from collections.abc import Iterable
from typing import Any

from attrs import define, field, frozen

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, did_you_mean
from ...grammar.source import Span
from ..runtime import limits
from .definitions import Ability, Action, Define, Definition, Event, Local, PhaseValue, Program, Unit, Value
from .types import (
    DIE,
    FLAG,
    NONE,
    NUMBER,
    ROLL,
    SYMBOL,
    TEXT,
    UNKNOWN,
    CellOf,
    Enum,
    Key,
    Kind,
    ListOf,
    Record,
    Type,
    ZoneOf,
    join,
)

_SIMPLE = {str(simple): simple for simple in (NUMBER, TEXT, FLAG, SYMBOL, DIE, ROLL)}
_PYTHON_TYPES = {"int": "number", "str": "text", "string": "text", "bool": "flag", "boolean": "flag"}
_MOST_SUGGESTIONS = 200


@define(eq=False)
class Findings:
    program: Program
    doubtful: frozenset[str] = frozenset()
    """Names that a line with a syntax error may have declared."""
    guesses: dict[int, Type] = field(factory=dict)
    unsettled: bool = False
    final: bool = False
    """The program is already lowered, and what is checked now must fit it as it is."""
    inferring: list[Value] = field(factory=list)
    guessed: set[Value] = field(factory=set)
    used: set[Any] = field(factory=set)
    owned_actions: dict[str, list[Action]] = field(factory=dict)
    entry_kinds: dict[int, Kind] = field(factory=dict)

    def error(self, place: nodes.Node | Span, message: str, hint: str = "", *related: tuple[Span, str]) -> Type:
        span = place if isinstance(place, Span) else place.span
        self.program.diagnostics.append(Diagnostic(span, message, hint, related=related))
        return UNKNOWN

    def warn(self, place: nodes.Node | Span, message: str, hint: str = "", *related: tuple[Span, str]) -> None:
        span = place if isinstance(place, Span) else place.span
        self.program.diagnostics.append(Diagnostic(span, message, hint, "warning", related))

    def suggest(self, word: str, known: Iterable[str]) -> str:
        # Comparing every mistake with every name is slow, and nobody reads the thousandth hint.
        return did_you_mean(word, known) if len(self.program.diagnostics) < _MOST_SUGGESTIONS else ""

    def unknown(self, name: nodes.Name, message: str, known: Iterable[str], hint: str = "") -> Type:
        known = self.program.known[name] = known if isinstance(known, dict) else list(known)
        if name.text in self.doubtful:
            return UNKNOWN
        return self.error(name, message, self.suggest(name.text, known) or hint)

    def refer(self, name: nodes.Node, meaning: Any) -> None:
        self.program.meaning[name] = meaning
        self.used.add(meaning)

    def type_of(self, value: Value) -> Type:
        if value.type is not None:
            return value.type
        if value in self.inferring:
            self.guessed.add(value)
            return self.guess(value) or UNKNOWN
        if len(self.inferring) > limits.DEFINE_DEPTH:
            return self.error(value.span, f"this passes the limit of defines {limits.DEFINE_DEPTH} deep")
        assert value.infer is not None
        self.inferring.append(value)
        found = value.infer()
        self.inferring.pop()
        guess = self.guess(value)
        value.type = (guess and join(guess, found)) or found
        if value in self.guessed and value.type != (guess or UNKNOWN):
            self.widen(value, value.type)
        return value.type

    def guess(self, value: Value) -> Type | None:
        guess = self.guesses.get(id(value.node))
        return guess and self._renewed(guess)

    def widen(self, value: Value, wider: Type) -> None:
        self.guesses[id(value.node)] = value.type = wider
        self.unsettled = True

    def _renewed(self, old: Type) -> Type:
        """A type from the last run, in this run's kinds."""
        match old:
            case Kind(is_entry=True):
                return self.entry_kinds[id(old.node)]
            case Kind(parent=None):
                return self.program.thing
            case Kind() | Enum():
                return self.program.types[old.name]
            case ListOf() | ZoneOf() | CellOf():
                remake: Any = type(old)
                renewed: Type = remake(self._renewed(old.item))
                return renewed
            case Key():
                return Key(tuple(map(self._renewed, old.parts)))
            case Record():
                return Record(self.program.events[old.event.name])
        return old

    def written_type(self, written: nodes.TypeName) -> Type:
        name, types = written.name, self.program.types
        if name.text in types and written.of is None:
            self.refer(name, types[name.text])
            return types[name.text]
        if name.text in ("list", "zone"):
            if written.of is None:
                return self.error(written, f"a {name.text} of what?", f"Write '{name.text} of' and a type.")
            item = self.written_type(written.of)
            if name.text == "list" or item is UNKNOWN:
                return ListOf(item)
            return ZoneOf(item) if isinstance(item, Kind) else self.error(written.of, "a zone holds a kind of thing")
        if written.of is not None:
            return self.error(written, f"'{name.text}' takes no 'of'", "Only 'list' and 'zone' do.")
        built_in = _SIMPLE | {"Cell": self.cell_type(), "Thing": self.program.thing}
        if name.text in _PYTHON_TYPES:
            return self.error(name, f"there is no type '{name.text}'", f"Write '{_PYTHON_TYPES[name.text]}'.")
        return built_in.get(name.text) or self.unknown(name, f"there is no type '{name.text}'", [*types, *built_in])

    def kind_named(self, name: nodes.Name) -> Kind | None:
        found = self.written_type(nodes.TypeName(name, span=name.span))
        if isinstance(found, Kind):
            return found
        if found is not UNKNOWN:
            self.error(name, f"'{name.text}' is not a kind of thing", "Declare one with 'card' or 'piece'.")
        return None

    def cell_type(self, standing: Kind | None = None) -> CellOf:
        """A cell of any grid, or of one that can hold this kind."""
        found: Type = NONE
        for zone in self.program.zones:
            if zone.node.sort == "grid" and zone.holds and (standing is None or zone.holds.overlaps(standing)):
                found = join(found, zone.holds) or found
        return CellOf(found)

    def holder_type(self, kind: Kind) -> Type:
        found: Type = NONE
        for zone in self.program.zones:
            if zone.kind and zone.holds and zone.holds.overlaps(kind):
                found = join(found, zone.kind) or found
        return found

    def ability_named(self, name: nodes.Name) -> Ability | None:
        ability = self.program.abilities.get(name.text)
        if ability is None:
            self.unknown(name, f"there is no ability '{name.text}'", self.program.abilities)
        else:
            self.refer(name, ability)
        return ability

    def event_named(self, name: nodes.Name, owner: Kind | Ability | None = None) -> Event | None:
        owned = self.owned_actions.get(name.text, [])
        own = [
            action
            for action in owned
            if (action.ability is owner if action.ability else isinstance(owner, Kind) and owner.is_a(action.kind))  # type: ignore[arg-type]
        ]
        events = self.program.events
        found: list[Event] = [*own] or ([events[name.text]] if name.text in events else [*owned])
        if len(found) == 1:
            self.refer(name, found[0])
            return found[0]
        if found:
            places = [(event.span, "one is") for event in found]
            self.error(name, f"several actions are called '{name.text}'", "Give each its own name.", *places)
        else:
            is_define = name.text in self.program.functions or isinstance(self.program.values.get(name.text), Define)
            hint = f"'{name.text}' is a define: use it in an expression." if is_define else ""
            self.unknown(name, f"there is no phase or action '{name.text}'", [*events, *self.owned_actions], hint)
        return None

    def phase_named(self, name: nodes.Name) -> Event | None:
        event = self.event_named(name)
        if isinstance(event, Action):
            self.error(name, f"'{name.text}' is an action, and a phase is needed here")
            return None
        return event

    def claim(self, table: dict[str, Any], definition: Definition | Kind | Enum, name: nodes.Node) -> bool:
        """Enters a name in its namespace, unless it is taken."""
        self.program.meaning[name] = definition
        first = table.setdefault(definition.name, definition)
        if first is not definition:
            place = getattr(first.node, "name", None) or first.node
            related = [(place.span, "first declared")] if place else []
            self.error(name, f"'{definition.name}' is declared twice", "Rename one of them.", *related)
        return first is definition


@frozen
class Reading:
    """A call, which is the same as another that is written alike and whose names mean the same."""

    call: nodes.Call
    values: frozenset[Value]


Path = tuple[Any, ...]
"""A name or a `Reading`, and the fields read from it."""
Facts = dict[Path, Kind]
"""The kind that each path is known to have. A path that ends `"name", "Wand"` says that its thing has that name."""


@define(eq=False)
class Scope:
    findings: Findings
    unit: Unit
    place: str = "play"
    """`play`, `define`, `invariant`, `scenario` or `board`: which statements may stand here."""
    kind: Kind | None = None
    """What `self` is."""
    owner: Kind | Ability | None = None
    event: Event | None = None
    names: dict[str, Value] = field(factory=dict)
    facts: Facts = field(factory=dict)
    gives: list[nodes.Expression] = field(factory=list)
    printing: bool = False
    loops: int = 0

    @property
    def program(self) -> Program:
        return self.findings.program

    def inner(self, facts: Facts | None = None) -> "Scope":
        return Scope(
            self.findings, self.unit, self.place, self.kind, self.owner, self.event, dict(self.names),
            self.facts | (facts or {}), self.gives, self.printing, self.loops,
        )  # fmt: skip

    def bind(self, name: nodes.Name, found: Type, *, changes: bool = False, concealed: bool = False) -> Local:
        local = Local(name.text, name, type=found, changes=changes, concealed=concealed)
        self.program.meaning[name] = self.names[name.text] = local
        return local

    def forget(self, changed: Path) -> None:
        """Drops what was known of a path that has been set, and of the calls that read it."""
        self.facts = {
            path: kind
            for path, kind in self.facts.items()
            if path[: len(changed)] != changed and not (isinstance(path[0], Reading) and changed[-1] in path[0].values)
        }

    def see(self, event: Event) -> "Scope":
        """Brings an event's values into view: for an action, its phases' too."""
        self.event = event
        if isinstance(event, Action):
            self.names.update(shared_values(self.findings, event.phases, event))
        self.names.update({value.name: value for value in event.values})
        return self

    def own(self, kind: Kind | None, ability: Ability | None) -> "Scope":
        self.kind, self.owner = kind, ability or kind
        if ability is not None:
            self.names.update({parameter.name: parameter for parameter in ability.parameters})
        return self

    def grow(self, node: nodes.Node) -> None:
        """Counts a statement or a value toward the size of its declaration."""
        unit = self.unit
        before = unit.size + unit.carried // 4
        unit.size += 1
        if isinstance(node, nodes.Ask | nodes.Do):
            unit.carried += len(self.names)
        if before <= limits.PARTS < unit.size + unit.carried // 4:
            message = f"'{unit.name}' passes the limit of {limits.PARTS:,} statements and values in one declaration"
            self.findings.error(node, message, "Split it into phases or defines.")

    def depend(self, callee: Unit) -> None:
        self.unit.calls[callee] = self.unit.calls.get(callee, 0) + 1


def shared_values(findings: Findings, phases: tuple[Event, ...], action: Action | None = None) -> dict[str, Value]:
    """The values that all of these phases have."""
    tables = [{value.name: value for value in phase.values} for phase in phases]

    def shared(name: str) -> PhaseValue:
        among = tuple(table[name] for table in tables)

        def infer() -> Type:
            found: Type | None = findings.type_of(among[0])
            for other in among[1:]:
                found = found and join(found, findings.type_of(other))
            message = f"'{name}' has different types in {' and '.join(repr(phase.name) for phase in phases)}"
            return found or findings.error(action.span if action else among[0].span, message)

        private = any(value.private for value in among)
        return PhaseValue(name, among[0].node, infer=infer, changes=True, private=private, action=action, among=among)

    return {name: shared(name) for name in (tables[0] if tables else ()) if all(name in table for table in tables)}
