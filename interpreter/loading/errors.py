"""The errors of loading, and the findings that it collects on the way."""

from attrs import define, field, frozen

from ...grammar.diagnostics import Diagnostic, RulebookError
from ...grammar.source import Source, Span

MAX_ERRORS = 100


@frozen
class ReplacedDeck:
    """A deck that a variant has replaced from a spreadsheet."""

    deck: str
    sheet: Span
    rows_before: int
    rows: int
    lost: tuple[str, ...]
    """The names of the cards that it no longer has."""
    lost_cells: frozenset[str]
    """The texts, other than names, that were in the old deck's cells and are in none of the new one's."""
    unused_scripts: tuple[str, ...]
    borrowed_scripts: tuple[tuple[str, str], ...]
    """Each card that takes another card's script through `script_of`, with that card's name."""


@frozen
class Conflict(Diagnostic):
    """Two variants cannot be used together, though each may be sound alone."""


class UnreadableRulebook(RulebookError):
    """A game or variant that the user named is missing or cannot be read, so there is no line to point at."""

    def __str__(self) -> str:
        return "\n".join(line for found in self.diagnostics for line in (found.message, found.hint) if line)


class FileUnavailable(Exception):
    """A file cannot be found or read. The code that catches this adds the span of the line that asked for the file."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message, self.hint = message, hint

    def at(self, span: Span) -> Diagnostic:
        return Diagnostic(span, self.message, self.hint)


@define
class LoadFindings:
    """What loading has found so far, apart from the tree."""

    diagnostics: list[Diagnostic] = field(factory=list)
    doubtful_names: set[str] = field(factory=set)
    lost_a_file: bool = False
    replaced_decks: list[ReplacedDeck] = field(factory=list)
    awaiting: set[Span] = field(factory=set)
    """Each `extend card` for a card that is only made once the variants have been applied."""
    _errors: int = 0

    def add(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics += diagnostics
        self._errors += sum(diagnostic.severity == "error" for diagnostic in diagnostics)

    @property
    def full(self) -> bool:
        """Whether the limit on errors is reached, after which loading stops looking for more."""
        return self._errors >= MAX_ERRORS


def start_of(name: str) -> Span:
    """A span for an error about a file whose text is not available."""
    return Span(Source(name, ""), 1, 1, 1, 1)
