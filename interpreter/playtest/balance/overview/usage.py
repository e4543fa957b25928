"""Finds the actions, cards, rules and endings that none of a setup's games used."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple, Self

from .....grammar.source import Span
from ....runtime.bulk.testing.coverage import Coverable
from ....runtime.bulk.watched_playouts import WatchedPlayouts
from ....runtime.model import Action, Card, Rule
from ...engines import EngineName
from ...simulation.batches import Failures, Machines, Run
from ...simulation.playouts import portions
from ...simulation.setup import Setup
from ...testing.coverage import coverables, without_copies
from .endings import ending_lines
from .reports import PartReport, UnusedPartsReport, UnusedReport
from .watching import Watched


class _Missing(NamedTuple):
    """Indexes into `_parts` and `ending_lines`, which are the same in every process."""

    parts: frozenset[int]
    endings: frozenset[int]
    failures: Failures
    handed_over: int


class Usage(Run[_Missing]):
    """Plays the same games as a `Simulation` of the setup, and stops early once everything has been used."""

    def __init__(self, setup: Setup, games: int, engine: EngineName = "auto") -> None:
        watched = copy(setup)
        watched.job = WatchedPlayouts
        super().__init__([watched], games, engine)
        self._parts, self._endings = _parts(setup), ending_lines(setup.rules)
        self._missing_parts = frozenset(range(len(self._parts)))
        self._missing_endings = frozenset(range(len(self._endings)))
        self._failures, self._spared = Failures(), 0

    def run(self, jobs: int = 1, cluster: str | None = None, progress: Callable[[Self], None] | None = None) -> None:
        self._play(_play_batch, jobs, cluster, progress)

    def merge(self, totals: _Missing) -> None:
        self._missing_parts &= totals.parts
        self._missing_endings &= totals.endings
        self._failures.merge(totals.failures)
        self.handed_over += totals.handed_over
        if not self._missing_parts and not self._missing_endings and not self._spared:
            self._spared, self.wanted = self.wanted, self.played

    def failure_counts(self) -> Sequence[Failures]:
        return [self._failures]

    def report(self, taken: Mapping[str, int]) -> UnusedReport:
        """`taken` says how often each action on offer was chosen. A rule may run such an action that no bot chose."""
        missing = {self._parts[number] for number in self._missing_parts}
        actions = [part for part in self._parts if isinstance(part, Action)]
        missing.update(action for action in actions if action.phases and taken.get(action.name) == 0)

        def unused(sort: type[Coverable]) -> UnusedPartsReport:
            parts = [part for part in self._parts if isinstance(part, sort)]
            return _parts_report([(part.name, part.span) for part in parts if part in missing], len(parts))

        endings = [self._endings[number] for number in sorted(self._missing_endings)]
        return {
            "games": self._spared or self.played,
            "actions": unused(Action),
            "cards": unused(Card),
            "rules": unused(Rule),
            "endings": _parts_report([(line.name, line.span) for line in endings], len(self._endings)),
        }


def _parts(setup: Setup) -> list[Coverable]:
    parts = coverables(setup.rules)
    absent = without_copies(parts, setup.initial_state)
    return [
        part for number, part in enumerate(parts) if isinstance(part, Action | Card | Rule) and number not in absent
    ]


def _parts_report(never: Iterable[tuple[str, Span]], among: int) -> UnusedPartsReport:
    parts: list[PartReport] = [{"name": name, "file": span.source.name, "line": span.line} for name, span in never]
    return {"among": among, "never": parts}


def _play_batch(setups: Sequence[Setup], machines: Machines, numbers: range) -> _Missing:
    (setup,), (machine,) = setups, machines
    parts, reasons, failures, handed_over = _parts(setup), set[str](), Failures(), 0
    missing = set(parts)
    for portion in portions(numbers):
        played = Watched(setup, machine, portion, missing)
        missing, handed_over = played.missing, handed_over + played.handed_over
        reasons.update(played.finished.reasons)
        for failure in played.failures:
            failures.add(failure)
    lines = enumerate(ending_lines(setup.rules))
    return _Missing(
        frozenset(number for number, part in enumerate(parts) if part in missing),
        frozenset(number for number, line in lines if not any(map(line.could_give, reasons))),
        failures,
        handed_over,
    )
