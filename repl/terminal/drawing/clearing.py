"""Clears the screen in a way that works on each sort of terminal."""

import subprocess
from contextlib import suppress

from rich.console import Console

_LONGEST_WINDOWS_SCROLLBACK = 9_999
_TALLEST_WINDOW = 200


def clear(console: Console, *, scrollback: bool) -> None:
    file = console.file
    if console.legacy_windows:
        # The classic console prints escape codes instead of obeying them, and rich's own `clear` does nothing there.
        file.flush()
        if not _cls():
            file.write("\n" * (_LONGEST_WINDOWS_SCROLLBACK if scrollback else _TALLEST_WINDOW))
    elif console.is_dumb_terminal:
        file.write("\n" * _TALLEST_WINDOW)
    else:
        file.write("\x1b[H\x1b[2J" + ("\x1b[3J" if scrollback else ""))
    file.flush()


def _cls() -> bool:
    """Has cmd.exe blank the console's whole buffer, and says whether it did. Some sites forbid cmd.exe."""
    with suppress(OSError):
        return subprocess.call("cls", shell=True, stdin=subprocess.DEVNULL) == 0
    return False
