"""The state of one run of the checker: the program so far, its diagnostics, and type inference.

A symbol's type is inferred when it is first needed. Two things cannot be inferred in one go: a define that uses
itself, and a name such as `let best = none` that takes its type from a later line. Each leaves a guess, and the whole
check is run again until no guess changes.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from attrs import define, field

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, did_you_mean
from ...grammar.source import Span
from .. import ir
from ..runtime import limits
from ..runtime.texts import with_article
from .references import Referent, UnknownName

_MAX_SUGGESTIONS = 200

AnySymbol = TypeVar("AnySymbol", bound=ir.Symbol)
Located = nodes.Node | ir.Node | Span
AnyParameter = ir.Parameter | ir.EventValue


class GuessKey(NamedTuple):
    """Identifies a declaration from one run to the next."""

    kind: str
    """Several deck entries can hold copies of one declaration."""
    name: str
    span: Span


def a(described: ir.Type) -> str:
    """A type as a message names it, such as "a number"."""
    return "none" if described is ir.NONE else with_article(str(described))


@define(eq=False)
class Context:
    program: ir.Program
    doubtful: frozenset[str] = frozenset()
    """Names that a line with a mistake may have declared, so that missing them is no further mistake."""
    read_only: bool = False
    """The code was typed during a game. It must fit the program as it is, and leave it unchanged."""
    diagnostics: list[Diagnostic] = field(factory=list)
    references: list[tuple[Span, Referent]] = field(factory=list)
    unknown_names: list[UnknownName] = field(factory=list)
    used: set[ir.Symbol] = field(factory=set)

    pending: dict[ir.Value, Callable[[], ir.Type]] = field(factory=dict)
    """How to infer each type that has not been needed yet."""
    inferring: list[ir.Value] = field(factory=list)
    guesses: dict[GuessKey, ir.Type] = field(factory=dict)
    guessed: dict[ir.Value, set[ir.Value]] = field(factory=dict)
    """Each value that was used during its own inference, with the values whose code used it."""
    unsettled: bool = False
    """A guess has changed, so the check must be run again."""
    widenable: set[ir.Value] = field(factory=set)
    """Values with no written type, which widen to take what is stored in them."""

    owned_actions: dict[str, list[ir.Action]] = field(factory=dict)
    """The actions of kinds and abilities, by the name that they are written with."""
    defaulted: set[AnyParameter] = field(factory=set)
    left_out: list[ir.Default] = field(factory=list)
    stopped: set[ir.Event] = field(factory=set)
    """The events that some `stop` names."""
    asked: dict[tuple[ir.Phase, str], list[ir.Local]] = field(factory=dict)
    """For each phase and name, the item that each `ask … for` of that name offers."""
    choosers: dict[tuple[ir.Phase, str], dict[str, ir.Local]] = field(factory=dict)
    """For each phase and name, what the `ask each` lines for that name call the player."""
    narrowing_units: set[ir.Unit] = field(factory=set)
    """The units in whose code a thing may be of another kind than its type says. See `kind_checks`."""
    names_sought: list[tuple[ir.Expression, ir.Type]] = field(factory=list)
    """The names that `copies` and `deal … of` look for, each with the kind of thing that it looks among."""
    built_in_values: dict[str, ir.Value] = field(factory=dict)
    roll_fields: dict[str, ir.Value] = field(factory=dict)

    @property
    def has_errors(self) -> bool:
        return any(found.severity == "error" for found in self.diagnostics)

    def error(self, place: Located, message: str, hint: str = "", *related: tuple[Span, str]) -> ir.Type:
        """Reports a mistake, and gives the type of one."""
        self.diagnostics.append(Diagnostic(_span_of(place), message, hint, related=related))
        return ir.UNKNOWN

    def warn(self, place: Located, message: str, hint: str = "", *related: tuple[Span, str]) -> None:
        self.diagnostics.append(Diagnostic(_span_of(place), message, hint, "warning", related))

    def suggest(self, word: str, known: Iterable[str]) -> str:
        # Comparing every mistake with every name is slow, and nobody reads the thousandth hint.
        return did_you_mean(word, known) if len(self.diagnostics) < _MAX_SUGGESTIONS else ""

    def unknown(
        self, name: nodes.Name, message: str, known: Iterable[str], hint: str = "", *, is_expression: bool = False
    ) -> ir.Type:
        """Reports a name that is not among the known ones. The hint is for when none of them is close."""
        table = known if isinstance(known, Mapping) else dict.fromkeys(known)
        candidates = {word: found if isinstance(found, ir.Symbol) else None for word, found in table.items()}
        self.unknown_names.append(UnknownName(name, candidates, is_expression))
        if name.text in self.doubtful:
            return ir.UNKNOWN
        return self.error(name, message, self.suggest(name.text, candidates) or hint)

    def mention(self, name: nodes.Name, referent: Referent) -> None:
        """Records what a name stands for, where that does not count as using it."""
        self.references.append((name.span, referent))

    def refer(self, name: nodes.Name, symbol: ir.Symbol) -> None:
        self.references.append((name.span, symbol))
        self.used.add(symbol)

    def declare(self, table: dict[str, AnySymbol], symbol: AnySymbol) -> bool:
        """Enters a symbol in its namespace, unless its name is taken."""
        if not (isinstance(symbol, ir.Rule | ir.Action) and symbol.node.name is None):
            self.references.append((symbol.span, symbol))
        first = table.setdefault(symbol.name, symbol)
        if first is not symbol:
            is_built_in = isinstance(first, ir.Kind) and first.node is None
            related = [] if is_built_in else [(first.span, "first declared")]
            self.error(symbol.span, f"'{symbol.name}' is declared twice", "Rename one of them.", *related)
        return first is symbol

    def has_default(self, parameter: AnyParameter) -> bool:
        return parameter in self.defaulted or parameter in self.program.defaults

    def default(self, span: Span, parameter: AnyParameter) -> ir.Default:
        """An argument that is left out. Its parameter's type may not be inferred until later."""
        self.left_out.append(ir.Default(span, parameter.type, parameter))
        return self.left_out[-1]

    def type_of(self, value: ir.Value) -> ir.Type:
        infer = self.pending.get(value)
        if infer is None:
            return value.type
        if value in self.inferring:
            self.guessed.setdefault(value, set()).add(self.inferring[-1])
            return self.guess(value) or ir.UNKNOWN
        if len(self.inferring) > limits.DEFINE_DEPTH:
            return self.error(value.span, f"this passes the limit of defines {limits.DEFINE_DEPTH} deep")
        self.inferring.append(value)
        found = infer()
        self.inferring.pop()
        guess = self.guess(value)
        self.set_type(value, (guess and ir.join(guess, found)) or found)
        if value in self.guessed and value.type != (guess or ir.UNKNOWN):
            self.widen(value, value.type)
        return value.type

    def set_type(self, value: ir.Value, found: ir.Type) -> None:
        value.type = found
        self.pending.pop(value, None)

    def guess(self, value: ir.Value, inside: ir.Kind | None = None) -> ir.Type | None:
        """The type that an earlier try found. For a local, `inside` is the kind whose code declares it."""
        return self.guesses.get(_key(value, inside)) if self.guesses else None

    def widen(self, value: ir.Value, wider: ir.Type, inside: ir.Kind | None = None) -> None:
        self.set_type(value, wider)
        self.guesses[_key(value, inside)] = wider
        self.unsettled = True

    def guess_for_retry(self, value: ir.Value, found: ir.Type) -> bool:
        """Whether only the value's own code used it before it had a type. If so, `found` is the guess for a retry."""
        if self.guessed.get(value) != {value} or found is ir.UNKNOWN or self.guess(value):
            return False
        self.guesses[_key(value, None)] = found
        return True

    def inherit_guesses(self, earlier: "Context") -> None:
        """Takes over the last run's guesses. Each run declares the same symbols afresh, in the same order."""
        program = self.program
        kinds = dict(zip(earlier.program.thing.family(), program.thing.family(), strict=True))

        def renewed(old: ir.Type) -> ir.Type:
            match old:
                case ir.Kind():
                    return kinds[old]
                case ir.Enum():
                    return program.types[old.name]
                case ir.ZoneOf():
                    return ir.ZoneOf(kinds[old.item])
                case ir.ListOf() | ir.CellOf():
                    return type(old)(renewed(old.item))
                case ir.TableOf():
                    return ir.TableOf(renewed(old.key), renewed(old.value))
                case ir.Key():
                    return ir.Key(tuple(map(renewed, old.parts)))
                case ir.ResultOf():
                    return ir.ResultOf(program.events[old.event.name])
            return old

        self.guesses = {key: renewed(guess) for key, guess in earlier.guesses.items()}


def _span_of(place: Located) -> Span:
    return place if isinstance(place, Span) else place.span


def _key(value: ir.Value, inside: ir.Kind | None) -> GuessKey:
    match value:
        case ir.Local():
            kind = inside
        case ir.Member():
            kind = value.kind
        case ir.Parameter() if not isinstance(value.owner, ir.Strategy):
            kind = value.owner.kind
        case _:
            kind = None
    return GuessKey(kind.name if kind else "", value.name, value.span)
