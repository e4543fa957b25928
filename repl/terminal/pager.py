"""Pauses the output before any of it scrolls away unread."""

from collections.abc import Callable

from .drawing.screen import Screen
from .keyboard import Keyboard

_PROMPT = "-- Enter shows more, and q skips to the end -- "


class Pager:
    """Anything but Enter or `q` at a pause is kept for the next prompt, so a player can type ahead."""

    def __init__(self, screen: Screen, keyboard: Keyboard, is_read: Callable[[], bool]) -> None:
        self._screen, self._keyboard, self._is_read = screen, keyboard, is_read
        self._skipping_since: int | None = None

    def __call__(self) -> None:
        keyboard = self._keyboard
        if self._is_read() and self._skipping_since != keyboard.lines_read and not keyboard.typed_ahead:
            line = keyboard.read_aside(_PROMPT)
            if line.casefold() == "q":
                self._skipping_since = keyboard.lines_read
            elif line:
                keyboard.typed_ahead.appendleft(line)
        self._screen.unread = 0
