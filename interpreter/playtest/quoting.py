"""Quotes the words of a command that is printed for the user to paste into a shell."""

import re
import shlex
import sys


def shell_word(word: object) -> str:
    """Gives a word or a path as cmd.exe needs it on Windows, and as a POSIX shell needs it elsewhere."""
    text = str(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:/\\-]+", text):
        return text
    # cmd.exe expands %NAME% even between quotes, so each percent sign is escaped outside them.
    return "^%".join(map(_in_double_quotes, text.split("%")))


def _in_double_quotes(text: str) -> str:
    """Windows reads a backslash before a quote as an escape, and two quotes between quotes as one."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'
