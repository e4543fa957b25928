"""Writes lines to the terminal. All output goes through here, and no text is ever read as markup."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import IO

from rich.console import Console
from rich.text import Text

from ...text.wrapping import wrapped
from .clearing import clear
from .layout import styled

_PLAIN_MARKS = str.maketrans("─│┌┬┐├┼┤└┴┘█░·›→…×▸", "-|+++++++++#..>>~x>")  # noqa: RUF001
_WIDEST = 200
_WIDEST_PROSE = 120


class Screen:
    def __init__(self, file: IO[str] | None = None, *, terminal: bool | None = None) -> None:
        self.file = file or sys.stdout
        self.terminal = self.file.isatty() if terminal is None else terminal
        coloured = self.terminal and not os.environ.get("NO_COLOR")
        self.console = Console(file=self.file, color_system="auto" if coloured else None, force_terminal=self.terminal)
        self._unicode = self.console.encoding.startswith("utf")
        self.unread = 0
        """The rows that were written since a line was last typed."""
        self.pause: Callable[[], None] = lambda: None
        """Called before an unread row would scroll away."""

    @property
    def width(self) -> int:
        return max(10, min(_WIDEST, self.console.width if self.terminal else _from_environment("COLUMNS", 80)))

    @property
    def height(self) -> int:
        return max(8, self.console.height if self.terminal else _from_environment("LINES", 24))

    def show(self, lines: Iterable[Text]) -> None:
        """Writes lines that already fit the width, keeping them together on one page if they fit on one."""
        lines, page = list(lines), self.height - 1
        if len(lines) <= page < self.unread + len(lines):
            self.pause()
        for line in lines:
            if self.unread >= page:
                self.pause()
            line.rstrip()
            self.unread += 1 + max(0, line.cell_len - 1) // self.console.width if self.terminal else 1
            if not self._unicode:
                line.plain = line.plain.translate(_PLAIN_MARKS)
            if self.console.color_system:
                self.console.print(line, soft_wrap=True)
            else:
                self.file.write(line.plain + "\n")

    def show_wrapped(self, lines: Iterable[Text]) -> None:
        self.show(part for line in lines for part in self.wrap(line))

    def say(self, text: str, style: str = "") -> None:
        self.show_wrapped(styled(line, style) for line in text.split("\n"))

    def quote(self, text: str, style: str = "") -> None:
        """Writes text without wrapping it, for source code and for messages that point into it."""
        self.show(styled(line, style) for line in text.split("\n"))

    def explain(self, text: str, style: str = "") -> None:
        """Writes a message that may quote source code. On a terminal, its other lines are broken between words."""
        self.quote(wrapped(text, self.width) if self.terminal else text, style)

    def wrap(self, line: Text) -> list[Text]:
        """Wraps a long line, indenting its later parts under the first."""
        width = min(self.width, _WIDEST_PROSE)
        if line.cell_len <= width:
            return [line]
        margin = min(len(line) - len(line.plain.lstrip()), width // 3)
        parts = line[margin:].wrap(self.console, width - margin - 2)
        return [Text(" " * (margin + 2 * bool(place))) + part for place, part in enumerate(parts)]

    def clear(self, *, scrollback: bool = True) -> None:
        """Clears the screen. By default it also clears the scrollback, which holds what the last player saw."""
        self.unread = 0
        if self.terminal:
            clear(self.console, scrollback=scrollback)


def _from_environment(name: str, default: int) -> int:
    value = os.environ.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 6 else default
