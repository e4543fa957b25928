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
    """The die's name, or an empty text if it has none."""
    faces: tuple[str, ...]


@frozen
class CardRequest:
    """Answer with the card that came up at the table."""

    origin: str
    """Such as "From deck to Player 1's hand"."""
    cards: tuple[str, ...]
    choice: str
    """The story's line for the choice that began the step, if that choice names this card. Otherwise it is empty."""


@frozen
class OutcomeRequest:
    """What happens next depends on a card that stays face down.

    Answer with one of the `outcomes`, with its number as in `#2`, or with the name of the card.
    """

    pile: str
    outcomes: tuple[str, ...]


@frozen
class HandOverRequest:
    """Only this seat may see the next card. Call `answer` with no arguments once its person has the screen."""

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
    """A watched expression has a new value."""

    expression: str
    old: str | None
    new: str
    citation: Citation | None


@frozen
class Stopped:
    """The debugger has paused or held play."""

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
    """An answer cannot be right, so the request is made again."""

    sort: Literal["roll", "card"]
    reason: str
    dropped: tuple[str, ...] = ()
    """Any later answers on the same line, which were not used."""


@frozen
class UnusedAnswers:
    """More answers were given than the step had dice or cards."""

    sort: Literal["roll", "card"]
    answers: tuple[str, ...]


@frozen
class CardNotTurnedUp:
    """The answer was accepted, but with that card in that place, the rules do not turn it face up after all."""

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
    """How many steps the game had before the reload."""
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
    """The result of a command. It holds only what `Session.reader` may know."""

    notices: tuple[Notice, ...]
    """In the order in which they arose."""
    request: Request | None
