"""A rulebook that has been checked and linked once, whatever its settings and its number of players."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from attrs import evolve

from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.parser import parse_block, parse_expression
from ...grammar.source import Source
from .. import ir
from ..backends.pause_points import PausePoint
from ..backends.python import PythonBackend, TypedSource
from ..backends.wasm import Entered, Machine, Machines
from ..checker import Checked, check, check_expression, check_statements
from ..ir.kinds import KindFacts, has_no_zones
from ..ir.lowering import Linker
from ..ir.order import Demands, searches_changed_by, trace_program
from ..loading import Rulebook
from ..runtime.bulk.job import Job
from ..runtime.errors import RuleError
from ..runtime.model import Frame, Live, Locals, Segment, Setting, State, Value
from ..runtime.recursion import deep_recursion
from ..runtime.setup import set_up
from .card_numbers import CardNumbers
from .reprinting import changes_in, copies_in, reprints
from .settings import runtime_options

ExpressionCode = Callable[[State], Value]
StatementsCode = Callable[[State, Frame], Frame | None]
Kept = TypeVar("Kept")

_MOST_KEPT = 256
_STATES_KEPT = 32
_ENTERED = "<typed>"
"""The file name that errors give to code that a user entered."""


def analyse(rulebook: Rulebook) -> tuple[Checked, Demands | None]:
    """Checks a rulebook. Gives the typed IR with all its diagnostics, and where shuffled zones have to be decided.

    The second result is `None` if the rulebook has errors.
    """
    with deep_recursion():
        checked = check(
            rulebook.header,
            rulebook.declarations,
            rulebook.inherited_scenarios,
            rulebook.doubtful_names,
            rulebook.base_files,
            rulebook.bundle.edition,
        )
        found, demands = [*rulebook.diagnostics, *checked.diagnostics], None
        if not rulebook.doubtful_names and all(each.severity != "error" for each in checked.diagnostics):
            demands, warnings = trace_program(checked.program, decides=rulebook.bundle.edition > 1, copies={})
            found += dict.fromkeys(warnings)
    return evolve(checked, diagnostics=in_reading_order(found)), demands


class Engine:
    def __init__(self, rulebook: Rulebook) -> None:
        checked, demands = analyse(rulebook)
        if any(diagnostic.severity == "error" for diagnostic in checked.diagnostics):
            raise RulebookError(checked.diagnostics)
        self.rulebook, self.program, self.warnings = rulebook, checked.program, checked.diagnostics
        self.card_numbers = CardNumbers(self.program, rulebook.columns_read)
        self._kinds = KindFacts(self.program)
        self._as_printed = self
        self._relinked: dict[Hashable, Engine] = {}
        self._link(demands)

    def _link(self, demands: Demands | None) -> None:
        self.demands = demands
        self._backend = PythonBackend()
        with deep_recursion():
            self._linker = Linker(self.program, self.demands, self._backend)
        self.layout = self._linker.layout
        self.compiled = self.layout.compiled
        self._machines = Machines(
            self.program, self.demands, self.layout, self._backend.pause_points, self._description
        )
        self._initial_states = WeakValueDictionary[str, State]()
        self._latest_states = deque[State](maxlen=_STATES_KEPT)
        """These stay in `_initial_states`, as does any that a `Rules` still holds."""
        self._expressions: dict[Hashable, Entered] = {}
        self._statements: dict[Hashable, StatementsCode] = {}
        self._fragments: dict[Hashable, Callable[[State, Locals], Value] | None] = {}

    def for_options(self, options: Mapping[str, Setting]) -> "Engine":
        """The engine that plays by these settings, which is nearly always this one.

        Once copies of a card can come to differ, a search for it by name may have to decide a shuffle. That is settled
        in the code, so settings that give such a card its second copy, or take it away, get code of their own.
        """
        usual, copies = self._as_printed, copies_in(changes_in(self.card_numbers, options))
        changed = usual.demands and searches_changed_by(self.program, usual.demands, copies)
        if not changed:
            return usual
        if changed not in self._relinked:
            with deep_recursion():
                demands, _ = trace_program(self.program, decides=True, copies=copies)
            other = copy(usual)
            other._link(demands)
            _keep(self._relinked, changed, other)
        return self._relinked[changed]

    def initial_state(self, players: int, options: Mapping[str, Setting]) -> State:
        """The state after set-up and before play. It is cached, so clone it before playing."""
        key = repr((players, options))
        if (state := self._initial_states.get(key)) is None:
            changes = changes_in(self.card_numbers, options)
            held = runtime_options(self.compiled, options)
            try:
                state = set_up(self.compiled, players, held, reprints(self.layout, changes))
            except RuleError as error:
                raise RulebookError([error.diagnostic]) from None
            state.added_copies = any(
                copies > card.copies and has_no_zones(card.kind) and not self._kinds.may_be_alike(card.kind)
                for card, copies in copies_in(changes).items()
            )
            self._initial_states[key] = state
            self._latest_states.append(state)
        return state

    def compile_all(self, *, for_bots: bool = False) -> None:
        """Compiles ahead of time what is usually compiled on first use. `for_bots` leaves out what only people need."""
        self._backend.compile_all(for_bots=for_bots)

    def machine(self, job: type[Job], *, profiled: bool = False, expression: ExpressionCode | None = None) -> Machine:
        """The native code for a class of job, which is compiled or read from the cache. It may raise `Unavailable`.

        `expression` is code from `compile_expression` that the job may hold.
        """
        entered = next((each for each in self._expressions.values() if each.code is expression), None)
        return self._machines.get(job, profiled, entered)

    def seconds_to_compile(self, job: type[Job]) -> float:
        """Roughly how long `machine` would take now."""
        return self._machines.seconds_to_get(job)

    def _description(self) -> str:
        """A mutant has its original's files, and a tree says nothing of lines, so both are needed."""
        assumed = self.demands.copies if self.demands else {}
        copies = [assumed.get(card) for card in self.program.card_code] if assumed else []
        with deep_recursion():
            return repr((self.rulebook.header, self.rulebook.declarations, self.rulebook.bundle, copies))

    def annotated_source(self) -> str:
        """All the generated code as annotated Python, for a type checker or a reader."""
        source = TypedSource()
        with deep_recursion():
            Linker(self.program, self.demands, source)
        return source.text()

    def compile_expression(self, state: State, text: str, *, guarded: bool) -> ExpressionCode:
        """Compiles an expression that a user entered. It may read the values of the running phases and actions.

        Code that is `guarded` raises `Unseen` in place of reading what `state.viewer` cannot see.
        """
        running = self._running_events(state)
        key = (text, guarded, *dict.fromkeys(reversed(running)))
        if key not in self._expressions:
            with deep_recursion():
                value = check_expression(self.program, parse_expression(Source(_ENTERED, text)), running)
                code = self._backend.compile(self._linker.expression(value, guarded))
                _keep(self._expressions, key, Entered(text, value, code))
        return self._expressions[key].code

    def compile_formula(
        self, state: State, text: str, given: tuple[ir.Local, ...], *, guarded: bool
    ) -> tuple[ir.Expression, Callable[[State, Locals], Value]]:
        """Like `compile_expression`, but the code also takes a value for each given name. Gives the typed IR too."""
        with deep_recursion():
            node = parse_expression(Source(_ENTERED, text))
            value = check_expression(self.program, node, self._running_events(state), given)
            return value, self._backend.compile(self._linker.formula(value, given, guarded))

    def compile_statements(self, state: State, text: str, *, guarded: bool) -> StatementsCode:
        """Like `compile_expression`, for statements."""
        running = self._running_events(state)
        key = (text, guarded, *dict.fromkeys(reversed(running)))
        if key not in self._statements:
            with deep_recursion():
                block = self.checked_statements(state, text)
                code = cast(StatementsCode, self._backend.compile(self._linker.statements(block, guarded)))
                _keep(self._statements, key, code)
        return self._statements[key]

    def checked_statements(self, state: State, text: str) -> ir.Block:
        with deep_recursion():
            return check_statements(self.program, parse_block(Source(_ENTERED, text)), self._running_events(state))

    def _running_events(self, state: State) -> list[ir.Event]:
        return [self.program.events[routine.name] for routine in state.running() if routine.sort in ("phase", "action")]

    def fragment(
        self, node: ir.Expression, given: tuple[ir.Value, ...] = (), *, guarded: bool = False
    ) -> Callable[[State, Locals], Value] | None:
        """Compiles one expression from inside the rules. The code takes a value for each of the `given` symbols.

        Returns `None` if the expression reads a local variable that is not among them.
        """
        key = (node, given, guarded)
        if key not in self._fragments:
            function = self._linker.fragment(node, given, guarded)
            self._fragments[key] = self._backend.compile(function) if function else None
        return self._fragments[key]

    def pause_point(self, segment: Segment) -> PausePoint:
        """Where in the rules a continuation goes on."""
        return self._backend.pause_points[segment.code]

    def paused_locals(self, frame: Frame) -> dict[ir.Value, Value | Live]:
        """The values of the rulebook's local variables that a frame holds, including the hidden `THIS` and `LIVE`."""
        kept = self._backend.kept_by(frame).items()
        return {variable.symbol: cast(Value | Live, value) for variable, value in kept if variable.symbol}


def _keep(kept: dict[Hashable, Kept], key: Hashable, value: Kept) -> None:
    """Adds to a cache, and drops its oldest entry if it is full."""
    if len(kept) >= _MOST_KEPT:
        del kept[next(iter(kept))]
    kept[key] = value


def in_reading_order(diagnostics: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    files = {name: place for place, name in enumerate(dict.fromkeys(each.span.source.name for each in diagnostics))}
    return tuple(sorted(diagnostics, key=lambda each: (files[each.span.source.name], each.span.line, each.span.column)))
