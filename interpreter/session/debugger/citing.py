"""Turns happenings, their causes and broken invariants into records that hold only what one reader may know."""

from collections.abc import Sequence
from itertools import takewhile

from ....grammar.diagnostics import RulebookError
from ....grammar.source import Span
from ...game.errors import SecretError
from ...runtime.errors import Breach, RuleError
from ...runtime.model import Rule
from ...runtime.ordering import SHUFFLES
from ..narration import Reader, reading, sees
from ..records.citations import Citation, cite
from ..records.explanations import Caller, InvariantBroken, Location, ShuffleIgnored, TraceLine
from ..sight import Sight
from .tracer import Cause, Happening, causes, owner_of, owner_viewers

_MOST_CALLERS = 30


def citation_of(happening: Happening, reader: Reader, quoted: bool = True) -> Citation | None:
    return cite(happening.span, quoted) if happening.span and sees(reader, happening.cause_viewers) else None


def trace_line(happening: Happening, reader: Reader) -> TraceLine:
    follows = sees(reader, happening.cause_viewers)
    depth = max(0, len(happening.causes) - (happening.sort in ("enter", "turn"))) if follows else 0
    return TraceLine(reading(happening.text, reader), depth, citation_of(happening, reader, quoted=False))


def caller(cause: Cause, reader: Reader) -> Caller:
    """A running phase, action or rule as a record. Only a rule's description is included."""
    description = cause.routine.description if isinstance(cause.routine, Rule) else ""
    return Caller(reading(cause.text, reader), cite(cause.routine.span), description)


def _location(span: Span | None, chain: Sequence[Cause], reader: Reader) -> Location:
    callers = tuple(caller(cause, reader) for cause in reversed(chain[-_MOST_CALLERS:]))
    return Location(cite(span) if span else None, callers, len(chain) - len(callers))


def location_of(happening: Happening, reader: Reader) -> Location | None:
    if not sees(reader, happening.cause_viewers):
        return None
    chain = happening.causes
    is_own_cause = bool(chain) and chain[-1].text is happening.text
    return _location(happening.span, chain[:-1] if is_own_cause else chain, reader)


def current_location(sight: Sight, span: Span | None) -> Location:
    """The running phases, actions and rules, cut off at the first rule of a thing that the reader cannot see."""
    state, reader = sight.state, sight.reader
    hidden = {entry.routine for entry in state.entries() if not sees(reader, owner_viewers(state, owner_of(entry)))}
    chain = list(takewhile(lambda each: each.routine not in hidden, causes(state)))
    return _location(span if len(chain) == len(state.running()) else None, chain, reader)


def breach_reason(sight: Sight, breach: Breach) -> InvariantBroken | ShuffleIgnored:
    """Describes a broken invariant, with only those of its values that the reader could work out."""

    def known(written: str, value: str) -> bool:
        try:
            return sight.reader is None or sight.text(sight.evaluate(written)) == value
        except (RulebookError, RuleError, SecretError):
            return False

    if breach.name == SHUFFLES:
        return ShuffleIgnored(str(breach.reason), cite(breach.span))
    values = tuple((written, str(value)) for written, value in breach.values if known(written, value))
    reason = str(breach.reason) if sight.reader is None else None
    return InvariantBroken(breach.name, reason, cite(breach.span), values, len(values) < len(breach.values))
