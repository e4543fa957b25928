"""A rulebook checked and lowered once, whatever its options and players."""

from collections.abc import Mapping
from typing import Any

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.parser import parse_block, parse_expression
from ...grammar.source import Source
from ..checker import check, check_typed
from ..checker.analysis import components
from ..checker.definitions import Event, Unit
from ..loading import Rulebook
from ..lowering import Lowered
from ..lowering.fragments import Fragments
from ..runtime.errors import RuleError
from ..runtime.recursion import deep_recursion
from ..runtime.routines import Code
from ..runtime.setup import set_up
from ..runtime.state import State
from .settings import runtime_options

_MOST_KEPT = 256


class Engine:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        with deep_recursion():
            self.program = check(
                rulebook.header,
                rulebook.declarations,
                rulebook.inherited_scenarios,
                rulebook.doubtful_names,
                rulebook.base_files,
                decides_order=rulebook.bundle.edition > 1,
            )
            found = in_reading_order([*rulebook.diagnostics, *self.program.diagnostics])
            if any(diagnostic.severity == "error" for diagnostic in found):
                raise RulebookError(found)
            self.warnings = found
            self.lowered = Lowered(self.program)
        self.compiled = self.lowered.compiled
        self.fragments = Fragments(self.lowered.all_seeing)
        self._initial_states: dict[str, State] = {}
        self._typed: dict[tuple[Any, ...], Code] = {}

    def initial_state(self, players: int, options: Mapping[str, Any]) -> State:
        """The components laid out, to be cloned for each game."""
        key = repr((players, options))
        if key not in self._initial_states:
            _make_room(self._initial_states)
            try:
                self._initial_states[key] = set_up(self.compiled, players, runtime_options(self.compiled, options))
            except RuleError as error:
                raise RulebookError([error.diagnostic]) from None
        return self._initial_states[key]

    def typed(self, state: State, text: str, *, statements: bool, guarded: bool) -> Code:
        """The code for an expression or statements, which see the values of what is running."""
        names = [routine.name for routine in state.running() if routine.sort in ("phase", "action")]
        key = (text, statements, guarded, *dict.fromkeys(reversed(names)))
        if key not in self._typed:
            _make_room(self._typed)
            source, unit = Source("<typed>", text), Unit("")
            running = [self.program.events[name] for name in names]
            with deep_recursion():
                tree = parse_block(source) if statements else parse_expression(source)
                check_typed(self.program, tree, running, unit)
                if isinstance(tree, nodes.Expression):
                    self._typed[key] = self.lowered.expression(tree, guarded)
                else:
                    _refuse_nesting(tree, unit, running)
                    self._typed[key] = self.lowered.statements(tree, guarded)
        return self._typed[key]


def _refuse_nesting(tree: nodes.Block, unit: Unit, running: list[Event]) -> None:
    """An event that the rules never run inside itself has only one set of slots."""
    for group in components([unit]):
        for event in group:
            if isinstance(event, Event) and event in running and not event.guarded:
                message = f"this would run '{event.name}' inside itself, which these rules never do"
                raise RulebookError([Diagnostic(tree[0].span, message)])


def _make_room(kept: dict[Any, Any]) -> None:
    if len(kept) >= _MOST_KEPT:
        del kept[next(iter(kept))]


def in_reading_order(diagnostics: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    files = {name: place for place, name in enumerate(dict.fromkeys(each.span.source.name for each in diagnostics))}
    return tuple(sorted(diagnostics, key=lambda each: (files[each.span.source.name], each.span.line, each.span.column)))
