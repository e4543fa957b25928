"""What a session raises when it is asked for something that cannot be done."""

from typing import Literal

Obstacle = Literal["not begun", "paused", "bot", "over"]


class Refused(Exception):
    """A command or a question cannot be carried out. Nothing has changed."""


class NotNow(Refused):
    """It cannot be done at this point of play. From the `obstacle`, a front end can tell its user how to go on."""

    def __init__(self, message: str, obstacle: Obstacle) -> None:
        super().__init__(message)
        self.obstacle = obstacle


class NoSuchChoice(Refused):
    """What was typed resembles no choice closely enough. The `hint` suggests a label, if one is similar."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message, self.hint = message, hint
