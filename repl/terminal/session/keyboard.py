"""Where lines come from."""

import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable

from ....grammar.diagnostics import harmless
from ....interpreter.session.errors import Quit
from ..drawing.screen import Screen

LONGEST = 100_000
Completions = Callable[[str], Iterable[tuple[str, int]]]
"""From the text so far to each way of going on, with how many characters it replaces."""


class Keyboard:
    """Reads a pipe or a file, and writes each line after its prompt so that the output reads as a session."""

    interactive = False

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.lines_read = 0
        self.typed_ahead: deque[str] = deque()

    def read(self, prompt: str, completions: Completions | None = None, history: Hashable = None) -> str:
        """Raises `Quit` when there is no more. Lines are recalled only under the same `history`."""
        if self.typed_ahead:
            line = self.typed_ahead.popleft()
            self._screen.unread = 0
            self._screen.quote(prompt + line)
        else:
            line = self._line(prompt, completions, history)
        self.lines_read += 1
        self._screen.unread = 0
        return line.strip()

    def read_aside(self, prompt: str) -> str:
        """A line that leaves no trace on the screen or in the history. A pipe has none to spare."""
        return ""

    def _line(self, prompt: str, completions: Completions | None, history: Hashable) -> str:
        out = self._screen.file
        out.write(harmless(prompt))
        out.flush()
        data = rest = sys.stdin.buffer.readline(LONGEST) if sys.stdin else b""
        while len(rest) == LONGEST and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(LONGEST)
        line = data.decode("utf-8-sig", errors="replace").strip()
        self._screen.quote(line[:200])
        if not data:
            raise Quit
        return line


def keyboard_for(screen: Screen) -> Keyboard:
    if screen.terminal and sys.stdin and sys.stdin.isatty():
        from .terminal import Terminal  # prompt_toolkit is slow to import

        return Terminal(screen)
    return Keyboard(screen)
