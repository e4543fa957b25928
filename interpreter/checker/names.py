"""What a name or a field means where it stands, and what `is` has shown about it."""

from ...grammar import nodes
from .definitions import Action, BuiltIn, Constant, Define, Event, Field, Local, Member, PhaseValue, Value, Zone
from .scope import Facts, Path, Reading, Scope
from .types import (
    DIE,
    FLAG,
    NONE,
    NOTHING,
    NUMBER,
    ROLL,
    TEXT,
    UNKNOWN,
    CellOf,
    Enum,
    Kind,
    ListOf,
    Record,
    Type,
    ZoneOf,
    a,
    join,
)

_PYTHON_NAMES = {"True": "true", "False": "false", "None": "none", "null": "none", "yes": "true", "no": "false"}


def lookup(scope: Scope, name: str) -> Value | None:
    """A designer's names come before the built-in ones, so that a new built-in breaks no rulebook."""
    program, kind = scope.program, scope.kind
    return (
        scope.names.get(name)
        or (kind and kind.member(name))
        or program.values.get(name)
        or (kind and _thing_field(scope, kind, name))
        or _built_in_values(scope).get(name)
    )


def _built_in_values(scope: Scope) -> dict[str, Value]:
    player = scope.program.player
    types = {"players": ListOf(player), "winners": ListOf(player), "chooser": player, "ended": FLAG, "ending": TEXT}
    return {name: BuiltIn(name, type=found) for name, found in (types | {"blank": ROLL}).items()}


def _thing_field(scope: Scope, kind: Kind, name: str) -> BuiltIn | None:
    match name:
        case "name" | "description":
            return BuiltIn(name, type=TEXT)
        case "cell":
            return BuiltIn(name, type=scope.findings.cell_type(kind))
        case "holder":
            return BuiltIn(name, type=scope.findings.holder_type(kind))
        case "seat" if kind is scope.program.player:
            return BuiltIn(name, type=NUMBER)
    return None


def check_name(scope: Scope, node: nodes.Name) -> Type:
    program, name = scope.program, node.text
    value = lookup(scope, name)
    enum = program.types.get(name)
    if value is None and isinstance(enum, Enum):
        value = Constant(name, enum.node, type=ListOf(enum), value=tuple(enum.words.values()))
    if value is not None:
        return use(scope, node, value)
    if name in _PYTHON_NAMES:
        return scope.findings.error(node, f"nothing is called '{name}'", f"Write '{_PYTHON_NAMES[name]}'.")
    if function := program.functions.get(name) or (scope.kind and scope.kind.function(name)):
        needs = ", ".join(parameter.name for parameter in function.parameters)
        return scope.findings.error(node, f"'{name}' needs its arguments", f"Write '{name}({needs})'.")
    known = {**_built_in_values(scope), **program.values, **(fields_of(scope, scope.kind) if scope.kind else {})}
    known |= scope.names
    elsewhere = _elsewhere(scope, name)
    return scope.findings.unknown(node, f"nothing is called '{name}' here", () if elsewhere else known, elsewhere)


def _elsewhere(scope: Scope, name: str) -> str:
    program = scope.program
    if name in program.events:
        return f"'{name}' is a phase or action: run it with 'do {name}'."
    if name in program.types:
        return f"'{name}' is a kind, not one thing. Test for it with 'is {name}'."
    if phase := _phase_with_local(scope, name):
        sees = f"only the parameters and tracks of '{phase.name}' are seen from its actions and rules"
        return f"'{name}' is local, and {sees}. Keep it in a 'track', or hand it to a phase, as in 'do turn({name})'."
    if isinstance(scope.unit, Action) and not scope.unit.phases:
        for event in program.events.values():
            if not isinstance(event, Action) and any(value.name == name for value in event.values):
                return f"'{name}' belongs to '{event.name}'. Add 'during {event.name}' to the action's first line."
    for value in scope.names.values():
        if isinstance(value.type, Kind) and value.type.member(name):
            return f"Did you mean '{value.name}.{name}'?"
    for event in program.events.values():
        if not isinstance(event, Action) and any(value.name == name for value in event.tracks):
            return f"Did you mean '{event.name}.{name}'?"
    for kind in program.thing.family():
        if name in kind.members and not kind.is_entry:
            return f"Each {kind} has its own '{name}': say which one's, as in 'x.{name}'."
    return ""


def _phase_with_local(scope: Scope, name: str) -> Event | None:
    """A phase whose values this action or rule sees, and whose body gives the name to something."""
    if scope.event is None or (scope.unit is scope.event and not isinstance(scope.event, Action)):
        return None
    for phase in scope.event.phases if isinstance(scope.event, Action) else (scope.event,):
        lines = (part for part in nodes.walk(phase.node) if isinstance(part, nodes.Statement))
        if any(getattr(line, "name", None) == nodes.Name(name) for line in lines):
            return phase
    return None


def use(scope: Scope, name: nodes.Name, value: Value) -> Type:
    scope.findings.refer(name, value)
    if isinstance(value, Field | Define):
        scope.findings.used.add(value.root)
        scope.depend(value.root)
    if isinstance(value, PhaseValue) and value.action is not None:
        value.action.needs_phase = True
    if scope.printing and value.private:
        hint = "Everyone reads this text. Copy the value to an open track first if that is meant."
        scope.findings.warn(name, f"this prints '{value.name}', which is a secret", hint)
    return scope.findings.type_of(value.root if isinstance(value, Member) else value)


def check_qualified(scope: Scope, node: nodes.Field) -> Type | None:
    """`phase.value` and `Enum.value`, where the first name is no value that has such a field."""
    owner, findings = node.owner, scope.findings
    if not isinstance(owner, nodes.Name):
        return None
    event, enum = scope.program.events.get(owner.text), scope.program.types.get(owner.text)
    if event is None and not isinstance(enum, Enum):
        return None
    if value := lookup(scope, owner.text):
        hidden = findings.type_of(value)
        if field_of(scope, hidden, node.name.text) or not (event and field_of(scope, Record(event), node.name.text)):
            return None
    if event is not None:
        findings.program.meaning[owner] = event
        if not (scope.event is event and scope.place != "board"):
            event.reached = event.reached or not scope.findings.final
        return check_field(scope, node, Record(event))
    assert isinstance(enum, Enum)
    findings.refer(owner, enum)
    if node.name.text not in enum.words:
        return findings.unknown(node.name, f"{enum} has no '{node.name.text}'", enum.words)
    return use(scope, node.name, Constant(node.name.text, enum.node, type=enum, value=enum.words[node.name.text]))


def field_of(scope: Scope, owner: Type, name: str) -> Value | None:
    if isinstance(owner, Kind):
        return owner.member(name) or _thing_field(scope, owner, name)
    if owner is ROLL and name in scope.program.symbols:  # quicker than listing every symbol
        return _symbol_count(scope, name)
    return _other_fields(scope, owner).get(name)


def fields_of(scope: Scope, kind: Kind) -> dict[str, Value]:
    """The names worth suggesting for a thing of this kind."""
    built_in = ("name", "description", *(["seat"] if kind is scope.program.player else ["cell", "holder"]))
    found = {name: value for name in built_in if (value := _thing_field(scope, kind, name))}
    functions = {name: define for each in reversed(list(kind.lineage())) for name, define in each.functions.items()}
    return {**found, **functions, **kind.all_members()}


def _other_fields(scope: Scope, owner: Type) -> dict[str, Value]:
    if isinstance(owner, Record):
        return {value.name: value for value in owner.event.values}
    if isinstance(owner, CellOf):
        types = {"row": NUMBER, "column": NUMBER, "occupant": owner.item}
        return {name: BuiltIn(name, type=found) for name, found in types.items()}
    faces: dict[str, Value] = {"faces": BuiltIn("faces", type=ListOf(ROLL))}
    if owner is ROLL:
        return faces | {name: _symbol_count(scope, name) for name in scope.program.symbols}
    return faces if owner is DIE else {}


def _symbol_count(scope: Scope, name: str) -> Constant:
    return Constant(name, type=NUMBER, value=scope.program.symbols[name])


def check_field(scope: Scope, node: nodes.Field, owner: Type) -> Type:
    findings, name = scope.findings, node.name.text
    if owner in (UNKNOWN, NOTHING):
        return UNKNOWN
    if value := field_of(scope, owner, name) or field_of(scope, entry_of(scope, node.owner, owner), name):
        if scope.printing and isinstance(owner, Kind) and not value.private and is_concealed(scope, node.owner):
            hint = "Print the thing itself, which only those who see it can read, or 'reveal' it first."
            findings.warn(node, f"this prints '{name}' of a thing that is a secret", hint)
        return use(scope, node.name, value)
    written = node.owner.span.text
    if owner is NONE:
        hint = "Write its type where it is declared, or give it a zone that can hold it."
        return findings.error(node.name, f"'{written}' is always none, so it has no '{name}'", hint)
    if isinstance(owner, ListOf | ZoneOf):
        hint = f"Write 'count({written})'." if name in ("count", "length", "size", "len") else ""
        return findings.error(node.name, f"{a(owner)} has no '{name}'", hint or f"Try 'x.{name} for x in {written}'.")
    if not isinstance(owner, Kind):
        return findings.unknown(node.name, f"{a(owner)} has no '{name}'", _other_fields(scope, owner))
    if owner.function(name):
        return findings.error(node.name, f"'{name}' needs its arguments", f"Write '{written}.{name}(…)'.")
    if hint := _who_has(owner, name, written):
        return findings.error(node.name, f"{a(owner)} has no '{name}'", hint)
    return findings.unknown(node.name, f"{a(owner)} has no '{name}'", fields_of(scope, owner))


def _who_has(owner: Kind, name: str, written: str) -> str:
    having = [kind for kind in owner.family() if name in kind.members and not (kind.parent or kind).member(name)]
    kinds = [kind for kind in having if not kind.is_entry]
    if len(kinds) > 1:
        both = f"{kinds[0]} and {kinds[1]} each have their own"
        return f"{both}: test '{written} is {kinds[0]}' first, or declare it in a kind that both extend."
    if kinds:
        return f"Only {a(kinds[0])} has it: test '{written} is {kinds[0]}' first."
    if having:
        return f"""The card "{having[0].name}" has its own: test '{written}.name is "{having[0].name}"' first."""
    return ""


def entry_of(scope: Scope, node: nodes.Expression, found: Type) -> Type:
    """The kind of the deck entry that a checked expression is known by its name to be, or else its own type."""
    if not isinstance(found, Kind):
        return found
    path, name = path_of(scope, node), name_sought(scope, node)
    entries = [
        kind
        for kind in found.family()
        if kind.is_entry and (kind.name == name or (path and (*path, "name", kind.name) in scope.facts))
    ]
    # Several entries may add to one row, each under the last. Entries of different decks may share a name.
    return entries[-1] if entries and all(entries[-1].is_a(kind) for kind in entries) else found


def name_sought(scope: Scope, node: nodes.Expression) -> str | None:
    """The name in a checked `named(things, "Name")`."""
    meaning = scope.program.meaning
    if isinstance(node, nodes.Call) and node.name.text == "named" and isinstance(meaning.get(node.name), BuiltIn):
        return plain_text(meaning[node][1]) if node in meaning else None
    return None


def plain_text(node: nodes.Expression) -> str | None:
    if isinstance(node, nodes.Text) and all(isinstance(part, str) for part in node.parts):
        return "".join(map(str, node.parts))
    return None


def meaning_of(scope: Scope, node: nodes.Expression) -> Value | None:
    """What a checked name or field refers to."""
    name = node.name if isinstance(node, nodes.Field) else node
    found = scope.program.meaning.get(name) if isinstance(name, nodes.Name) else None
    return found if isinstance(found, Value) else None


def is_concealed(scope: Scope, node: nodes.Expression) -> bool:
    """Whether a checked expression plainly gives things out of a hidden or private zone."""
    if isinstance(node, nodes.Comprehension):
        return is_concealed(scope, node.item)
    if isinstance(node, nodes.Call):
        return isinstance(scope.program.meaning.get(node.name), BuiltIn) and any(
            is_concealed(scope, argument.value) for argument in node.arguments[:1]
        )
    value = meaning_of(scope, node)
    return value is not None and (value.visibility != "open" if isinstance(value, Zone) else value.concealed)


def luck_in(scope: Scope, node: nodes.Expression) -> tuple[nodes.Statement, ...]:
    found = (scope.program.meaning.get(part) for part in nodes.walk(node) if isinstance(part, nodes.Name))
    return tuple({id(origin): origin for local in found if isinstance(local, Local) for origin in local.luck}.values())


def path_of(scope: Scope, node: nodes.Expression) -> Path | None:
    if isinstance(node, nodes.Self):
        return ("self",)
    if isinstance(node, nodes.Field):
        if isinstance(scope.program.meaning.get(node.owner), Event):
            return (meaning_of(scope, node),)
        start = path_of(scope, node.owner)
        return start and (*start, node.name.text)
    if isinstance(node, nodes.Call):
        found = (scope.program.meaning.get(part) for part in nodes.walk(node) if isinstance(part, nodes.Name))
        own = {id(part.name) for part in nodes.walk(node) if isinstance(part, nodes.Clause)}
        names = (each for each in found if isinstance(each, Value) and not isinstance(each, BuiltIn | Constant))
        return (Reading(node, frozenset(each for each in names if id(each.node) not in own)),)
    value = meaning_of(scope, node)
    if value is not None and is_of_self(value):
        return ("self", value.name)
    return None if value is None else (value.name if isinstance(value, BuiltIn) else value,)


def is_of_self(value: Value) -> bool:
    if isinstance(value, BuiltIn):
        return value.name in ("name", "description", "cell", "holder", "seat")
    return isinstance(value, Member) and value.kind is not None


def facts_when(scope: Scope, condition: nodes.Expression | None, holds: bool = True) -> Facts:
    """The kinds that a checked condition shows things to have."""
    match condition:
        case nodes.Unary(operator="not"):
            return facts_when(scope, condition.operand, not holds)
        case nodes.Binary(operator="and" | "or") if (condition.operator == "and") == holds:
            return facts_when(scope, condition.left, holds) | facts_when(scope, condition.right, holds)
        case nodes.Binary(operator="and" | "or"):
            # Either side may be the reason, so only what both show is known.
            left, right = facts_when(scope, condition.left, holds), facts_when(scope, condition.right, holds)
            joined = {path: join(kind, right[path]) for path, kind in left.items() if path in right}
            return {path: kind for path, kind in joined.items() if isinstance(kind, Kind)}
        case nodes.Binary(operator="is" | "is not") if (condition.operator == "is") == holds:
            kind, path = scope.program.meaning.get(condition.right), path_of(scope, condition.left)
            if isinstance(kind, Kind) and path:
                return {path: kind}
            if path and path[-1] == "name" and (name := plain_text(condition.right)):
                return {(*path, name): scope.program.thing}
    return {}


def narrowed(scope: Scope, node: nodes.Expression, found: Type) -> Type:
    kind = scope.facts.get(path_of(scope, node) or ()) if scope.facts and isinstance(found, Kind) else None
    return kind if kind and isinstance(found, Kind) and kind.is_a(found) else found
