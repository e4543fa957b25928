"""Reads the lines that a player types or pipes in."""

import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable

from ...grammar.diagnostics import harmless
from .drawing.screen import Screen
from .errors import Quit

LONGEST = 100_000
Completions = Callable[[str], Iterable[tuple[str, int]]]
"""Gives the completions of the text so far, each with how many characters it replaces."""


class Keyboard:
    """Reads from a pipe or a file, and echoes each line after its prompt so that the output reads as a transcript."""

    interactive = False

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.lines_read = 0
        self.typed_ahead: deque[str] = deque()

    def read(self, prompt: str, completions: Completions | None = None, history: Hashable = None) -> str:
        """Reads a line, or raises `Quit` at the end of input. Each value of `history` keeps its own earlier lines."""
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
        """Reads a line that leaves no trace on the screen or in the history. Piped lines are not used for this."""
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
