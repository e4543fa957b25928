"""The ways in which loading fails."""

from attrs import define, field, frozen

from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.source import Source, Span

MOST_ERRORS = 100


@frozen
class Restocked:
    """A deck that a variant has replaced from a spreadsheet."""

    deck: str
    sheet: Span
    rows_before: int
    rows: int
    lost: tuple[str, ...]
    """The names of the cards that it no longer has."""
    lost_cells: frozenset[str]
    """What its other cells said that none says now."""
    unused_scripts: tuple[str, ...]
    borrowed_scripts: tuple[tuple[str, str], ...]
    """Each card that has the script of another name, with that name."""


@frozen
class Conflict(Diagnostic):
    """Two variants cannot be used together, though each may be sound alone."""


class UnreadableRulebook(RulebookError):
    """A game or variant that the user named is missing or cannot be read, so there is no line to point at."""

    def __str__(self) -> str:
        return "\n".join(line for found in self.diagnostics for line in (found.message, found.hint) if line)


class Refusal(Exception):
    """Why a file cannot be had. Whoever catches it knows the line that asked for the file."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message, self.hint = message, hint

    def at(self, span: Span) -> Diagnostic:
        return Diagnostic(span, self.message, self.hint)


@define
class Findings:
    """What is wrong so far."""

    diagnostics: list[Diagnostic] = field(factory=list)
    doubtful_names: set[str] = field(factory=set)
    lost_a_file: bool = False
    restocked: list[Restocked] = field(factory=list)
    _errors: int = 0

    def add(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics += diagnostics
        self._errors += sum(diagnostic.severity == "error" for diagnostic in diagnostics)

    @property
    def full(self) -> bool:
        """Whether there is so much wrong that looking for more, and for fixes, would only waste time."""
        return self._errors >= MOST_ERRORS


def start_of(name: str) -> Span:
    """The place to give for a file whose text cannot be shown."""
    return Span(Source(name, ""), 1, 1, 1, 1)
