"""What a command gives back: notices of what it did, and a request if it cannot finish without an answer."""

from typing import Literal

from attrs import frozen

from .citations import Citation
from .explanations import StopReason, TraceLine
from .views import StoryLine


@frozen
class RollRequest:
    """Answer with the face that came up at the table."""

    die: str
    """Empty if it has no name."""
    faces: tuple[str, ...]


@frozen
class CardRequest:
    """Answer with the card that came up at the table."""

    origin: str
    """Such as "From deck to Player 1's hand"."""
    cards: tuple[str, ...]
    choice: str
    """The choice that began the step, if it was a choice of this card."""


@frozen
class OutcomeRequest:
    """The rules act on a card that stays face down. Answer with what follows, its place as in `#2`, or the card."""

    pile: str
    outcomes: tuple[str, ...]


@frozen
class HandOverRequest:
    """The next card is for another person's eyes. Answer, with nothing, once they alone are looking."""

    seat: int


@frozen
class PauseRequest:
    """The debugger has stopped inside a step. `Session.resume` goes on."""


TableRequest = RollRequest | CardRequest | OutcomeRequest | HandOverRequest
"""A request about real dice or cards, which `Session.answer` answers."""
Request = TableRequest | PauseRequest


@frozen
class News:
    """What has happened since the reader was last told."""

    lines: tuple[StoryLine, ...]


@frozen
class Watched:
    expression: str
    old: str | None
    new: str
    citation: Citation | None


@frozen
class Stopped:
    reasons: tuple[StopReason, ...]


@frozen
class ScenarioFailed:
    """Play is paused at the failure, so that it can be looked into."""

    message: str


@frozen
class StepFailed:
    """A rule error. The game is as it was before the step, and play is held."""

    message: str


@frozen
class TooManyDecisions:
    """Play is held, since this many decisions in a row were made by no person."""

    count: int


@frozen
class AnswerRefused:
    """The request is made again."""

    sort: Literal["roll", "card"]
    reason: str
    dropped: tuple[str, ...] = ()
    """The answers that came after it."""


@frozen
class UnusedAnswers:
    sort: Literal["roll", "card"]
    answers: tuple[str, ...]


@frozen
class CardNotTurnedUp:
    """The card was accepted, but with it in that place the rules do not show it."""

    card: str


@frozen
class Undone:
    step: str
    marked: bool
    """Something had been revealed, so the log notes the undo."""


@frozen
class Misfit:
    """The first step that edited rules do not allow. It and all later ones were dropped."""

    number: int
    step: str
    cause: str


@frozen
class Reloaded:
    steps: int
    """How many there were before."""
    misfit: Misfit | None
    problems: tuple[str, ...] = ()


Notice = (
    News
    | TraceLine
    | Watched
    | Stopped
    | ScenarioFailed
    | StepFailed
    | TooManyDecisions
    | AnswerRefused
    | UnusedAnswers
    | CardNotTurnedUp
    | Undone
)


@frozen
class Update:
    """It holds only what `Session.reader` may know."""

    notices: tuple[Notice, ...]
    """In the order in which they arose."""
    request: Request | None
