"""The legal choices of one decision. Labels and the like are worked out only when read, since bots seldom read them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar, overload

from ..runtime import choice_texts
from ..runtime.asking import Decision
from ..runtime.loop import attempt
from ..runtime.model import Frame, Move, State
from .history import Past
from .ids import Ids
from .operands import Operand, operands_of, owner_of

Result = TypeVar("Result")


class Positions(Protocol):
    """The part of `Game` that choices use. A label may be read after the game has moved on, so they ask by `Past`."""

    def state_at(self, past: Past) -> State: ...
    def ids_at(self, past: Past, seat: int) -> Ids: ...


class Choice:
    __slots__ = ("_among", "index")

    def __init__(self, among: "Choices", index: int) -> None:
        self._among = among
        self.index = index
        """Its index among the choices."""

    @property
    def label(self) -> str:
        """The text that the chooser reads. No two choices of a decision have the same label."""
        return self._among.labels[self.index]

    @property
    def note(self) -> str:
        """What the choice will do, if the rulebook says, and otherwise an empty text."""
        return self._among.notes[self.index]

    @property
    def action(self) -> str:
        """The action's name, the name of the value that is asked for, `pass` or `done`."""
        return str(self._among.moves[self.index].live.routine.name)

    @property
    def operands(self) -> dict[str, Operand]:
        """What is chosen, by the name in each `choose` line, or by the name of the value that is asked for."""
        return self._among.describe(self.index, operands_of)

    @property
    def owner(self) -> Operand | None:
        """The thing whose action this is, if it is declared in a kind or an ability."""
        return self._among.describe(self.index, owner_of)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and self.index == other.index and self.label == other.label

    def __hash__(self) -> int:
        return self.index

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"<Choice {self.label!r}>"


class Choices(Sequence[Choice]):
    __slots__ = ("_frame", "_game", "_labels", "_notes", "_past", "moves")

    def __init__(self, game: Positions, past: Past, moves: Sequence[Move], frame: Frame | None = None) -> None:
        self._frame = frame
        self._game = game
        self._past = past
        self.moves = moves
        self._labels: list[str] | None = None
        self._notes: list[str] | None = None

    @property
    def simultaneous_seat(self) -> int | None:
        """The seat that these choices are for, if they belong to a simultaneous question."""
        frame = self._frame
        return frame.player.index if isinstance(frame, Decision) and frame.question.together else None

    @property
    def labels(self) -> list[str]:
        if self._labels is None:
            self._labels = attempt(self._game.state_at(self._past), choice_texts.labels) if self.moves else []
        return self._labels

    @property
    def notes(self) -> list[str]:
        if self._notes is None:
            self._notes = attempt(self._game.state_at(self._past), choice_texts.notes) if self.moves else []
        return self._notes

    def describe(self, index: int, read: Callable[[State, Move, Ids], Result]) -> Result:
        state = self._game.state_at(self._past)
        return attempt(state, read, state.moves[index], self._game.ids_at(self._past, state.seat))

    def __len__(self) -> int:
        return len(self.moves)

    @overload
    def __getitem__(self, index: int) -> Choice: ...
    @overload
    def __getitem__(self, index: slice) -> list[Choice]: ...
    def __getitem__(self, index: int | slice) -> Choice | list[Choice]:
        if type(index) is int and 0 <= index < len(self.moves):
            return Choice(self, index)
        places = range(len(self.moves))[index]
        return [Choice(self, place) for place in places] if isinstance(places, range) else Choice(self, places)

    def __iter__(self) -> Iterator[Choice]:
        return (Choice(self, index) for index in range(len(self.moves)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choices | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
