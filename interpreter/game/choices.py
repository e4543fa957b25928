"""The legal choices of one decision. Nothing is made for a choice, not even its label, until someone looks at it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from ..runtime import asking
from ..runtime.loop import attempt
from ..runtime.routines import Move
from ..runtime.state import State
from .history import Past

if TYPE_CHECKING:
    from .game import Game


class Choice:
    __slots__ = ("_among", "index")

    def __init__(self, among: "Choices", index: int) -> None:
        self._among = among
        self.index = index
        """Its place among the choices."""

    @property
    def label(self) -> str:
        """As the chooser reads it. No two choices of a decision have the same one."""
        return self._among.labels[self.index]

    @property
    def note(self) -> str:
        """What it will do, where the rules say."""
        return self._among.notes[self.index]

    @property
    def action(self) -> str:
        """The action's name, the name of the value that is asked for, `pass` or `done`."""
        return str(self._among.moves[self.index][0][0].name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and self.index == other.index and self.label == other.label

    def __hash__(self) -> int:
        return self.index

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"<Choice {self.label!r}>"


class Choices(Sequence[Choice]):
    __slots__ = ("_game", "_labels", "_notes", "_past", "moves")

    def __init__(self, game: "Game", past: Past, moves: Sequence[Move]) -> None:
        self._game = game
        self._past = past
        self.moves = moves
        self._labels: list[str] | None = None
        self._notes: list[str] | None = None

    @property
    def labels(self) -> list[str]:
        if self._labels is None:
            self._labels = attempt(self._state(), asking.labels)
        return self._labels

    @property
    def notes(self) -> list[str]:
        if self._notes is None:
            self._notes = attempt(self._state(), asking.notes)
        return self._notes

    def _state(self) -> State:
        game = self._game
        return game.state if game.past is self._past else game.rules.replayer.state_at(self._past)

    def __len__(self) -> int:
        return len(self.moves)

    @overload
    def __getitem__(self, index: int) -> Choice: ...
    @overload
    def __getitem__(self, index: slice) -> list[Choice]: ...
    def __getitem__(self, index: Any) -> Any:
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
