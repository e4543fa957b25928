"""What the debugger finds: traces, causes, and the reasons for a pause."""

from attrs import frozen

from .citations import Citation


@frozen
class TraceLine:
    text: str
    depth: int
    """How many phases, actions and rules it lies inside."""
    citation: Citation | None


@frozen
class Caller:
    """A running phase, action or rule, with its values."""

    text: str
    citation: Citation
    description: str


@frozen
class Location:
    """A line of the rules, and how play came to it."""

    citation: Citation | None
    callers: tuple[Caller, ...]
    """Innermost first."""
    left_out: int


@frozen
class Modification:
    """What one `modify` rule made of a value."""

    subject: str
    old: str
    new: str
    rule: Caller


@frozen
class LastChange:
    text: str
    location: Location | None
    """`None` if the cause is hidden from the reader."""
    when: str
    """Such as 'after "Player 1: roll", 2 steps ago'. It is empty for the step under way."""


@frozen
class Why:
    value: str = ""
    """Such as "coins is 6", if the question was an expression."""
    modifications: tuple[Modification, ...] = ()
    change: LastChange | None = None
    since: str = ""
    """A later move of a thing, which changed what the expression refers to but set no value."""
    remark: str = ""
    """A sentence that says that nothing has changed, if that is so."""


@frozen
class Reason:
    heading: str
    """The first words of `text`, which name what was refused. It is empty if nothing was refused."""
    text: str
    citations: tuple[Citation, ...]


@frozen
class WhyNot:
    reasons: tuple[Reason, ...]
    left_out: int = 0
    """How many more refusals there were."""


@frozen
class BreakReached:
    number: int | None
    """The breakpoint's number, from 1. It is `None` for the temporary breakpoint of `resume_until`."""
    written: str


@frozen
class EventReached:
    text: str
    citation: Citation | None


@frozen
class InvariantBroken:
    name: str
    reason: str | None
    """Why it is broken. This may hold secrets, so it is `None` unless the reader is an author."""
    citation: Citation
    values: tuple[tuple[str, str], ...]
    """Each part of the failed `expect` that the reader could work out, with its value."""
    values_hidden: bool


@frozen
class ShuffleIgnored:
    reason: str
    citation: Citation


StopReason = BreakReached | EventReached | InvariantBroken | ShuffleIgnored
