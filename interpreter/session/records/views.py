"""A position as one reader may know it, with the choices if they are that reader's to make."""

from attrs import frozen

from ...game.operands import Operand
from ...runtime import limits
from .boards import BoardView
from .faces import Face


@frozen
class ChoiceView:
    index: int
    """What to pass to `Session.choose`."""
    label: str
    action: str
    """The action's name, the name of the value that is asked for, `pass` or `done`."""
    note: str
    """The rulebook's note on what the choice will do, or an empty text."""
    owner: Operand | None
    """The thing whose action it is."""
    operands: tuple[tuple[str, Operand], ...]
    """The things, cells and values that it involves, each paired with its name in the rules. Ids match the boards'."""
    copies: int = 1
    """Where several items are to be taken, how many alike it stands for. It is 1 if that could be a secret."""


@frozen
class SelectionView:
    """Progress through a question that takes several items, one choice at a time."""

    taken: tuple[Operand, ...]
    fewest: int
    most: int

    @property
    def how_many(self) -> str:
        if self.most >= limits.ITEMS:  # the rules set no limit
            return f"{self.fewest} or more" if self.fewest else "any number"
        return str(self.most) if self.fewest == self.most else f"{self.fewest} to {self.most}"


@frozen
class DecisionView:
    prompt: str
    choices: tuple[ChoiceView, ...]
    secret: bool
    """The other players will not be told the answer."""
    selection: SelectionView | None
    seat: int
    """The seat that chooses."""
    together: bool
    """Other players are asked at the same time, and nobody is told an answer until all have given theirs."""


@frozen
class SeatView:
    id: str | None
    """The player's id as a thing."""
    name: str
    bot: str | None


@frozen
class View:
    seats: tuple[SeatView, ...]
    waiting: tuple[int, ...]
    """The seats that the game waits for. There are none at the end, or in the middle of a step."""
    phases: tuple[str, ...]
    """The running phases, outermost first, without `main`."""
    boards: tuple[BoardView, ...]
    decision: DecisionView | None
    """Present only if it is the reader's to make."""
    result: str | None
    """How the game came out, once it is over."""
    answer: str | None = None
    """The reader's own answer to a simultaneous question, while others have yet to give theirs."""


@frozen
class PieceView:
    """How a card or a piece looks."""

    face: Face
    seat: int | None
    """The player that one of its fields names, as a stone's `owner` does."""


@frozen
class StoryLine:
    sort: str
    """`choice`, `secret`, `said`, `roll`, `move`, `change`, `edit`, `end`, or `mark` for an undo after a reveal."""
    text: str
    items: tuple[str, ...] = ()
    """What is listed after the text: the faces rolled, or the things moved."""


@frozen
class ScenarioText:
    text: str
    secret: bool
    """Whether the text names something that the session's reader may not know."""
    problem: str
    """Why it would not pass if it were pasted at the end of the rules, or "" if it would."""


@frozen
class UndoView:
    """What it would mean to take back one seat's last choice."""

    step: str
    """That choice, in words that everyone may read. It is empty if it was made in secret."""
    private: bool
    """It was part of an answer that the rules have not yet acted on, so it concerns nobody else."""
    revealing: bool
    """Something has been rolled, drawn or shown since."""


@frozen
class Hint:
    bot: str
    index: int
    label: str
