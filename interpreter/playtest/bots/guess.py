"""The game that a user's bot is handed."""

from contextlib import suppress
from typing import Any

from ....grammar.diagnostics import RulebookError
from ...game.choices import Choices
from ...game.errors import SecretError
from ...game.game import Game
from ...game.records import Json, Record
from ...runtime.errors import RuleError


class Guess(Game):
    """A fresh deal for the deciding seat. It costs a replay, so it is put off while the bot reads what it sees."""

    __slots__ = ("_real", "_seed")

    def __init__(self, game: Game, seed: int) -> None:
        self.rules, self._notes, self._ids = game.rules, None, None
        self._real: Game | None = game.clone()
        self._seed = seed

    def __getattr__(self, name: str) -> Any:
        """Python calls this for the slots that are still empty."""
        if name not in ("start", "state", "past") or self._real is None:
            raise AttributeError(f"'Game' object has no attribute {name!r}")
        dealt = self._real.resample(self._real.state.seat, self._seed)
        self.start, self.state, self.past, self._real = dealt.start, dealt.state, dealt.past, None
        return getattr(self, name)

    @property
    def over(self) -> bool:
        return self._real.over if self._real else super().over

    @property
    def seat(self) -> int | None:
        return self._real.seat if self._real else super().seat

    @property
    def players(self) -> int:
        return self._real.players if self._real else super().players

    @property
    def choices(self) -> Choices:
        return self._real.choices if self._real else super().choices

    @property
    def prompt(self) -> str:
        return self._real.prompt if self._real else super().prompt

    def view(self, seat: int) -> Record:
        return self._real.view(seat) if self._real and seat == self._real.seat else super().view(seat)

    def evaluate(self, expression: str, seat: int | None = None) -> Json:
        if self._real and seat in (None, self._real.seat):
            with suppress(SecretError, RuleError, RulebookError):
                value = self._real.evaluate(expression, self._real.seat)
                if seat is not None or isinstance(value, int):  # a text is censored for a seat
                    return value
        return super().evaluate(expression, seat)
