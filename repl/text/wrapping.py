"""Breaks the lines of a message between words, where a terminal would break them anywhere."""

import re
from shutil import get_terminal_size
from textwrap import fill
from typing import IO

_EXCERPT = re.compile(r" *\d* \| ")


def wrapped(message: str, width: int) -> str:
    """A quoted line of source, and the marks under it, are left as they are so that they still line up."""
    return "\n".join(line if _EXCERPT.match(line) else _filled(line, width) for line in message.split("\n"))


def wrapped_for(stream: IO[str], message: str) -> str:
    """A file or a pipe gets whole lines, which can be searched."""
    return wrapped(message, get_terminal_size().columns) if stream.isatty() else message


def _filled(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    return fill(line, max(width, 1), subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
