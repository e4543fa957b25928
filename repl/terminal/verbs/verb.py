"""A command of the prompt, and the functions that parse commands' arguments."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ....interpreter.session import Refused
from ..terminal import Terminal


class Verb(NamedTuple):
    run: Callable[[Terminal, str], None]
    """The function that carries the command out. Its docstring is the command's help."""
    form: str
    """How the command is written: its name, then its arguments."""
    offers: Callable[[Terminal], Iterable[str]] = lambda _: ()
    """Gives the completions for the command's argument."""
    leaves_step: bool = False
    """Whether a paused step must be given up before the command runs."""

    @property
    def name(self) -> str:
        return self.form.split()[0]

    def obey(self, terminal: Terminal, argument: str) -> None:
        wanted = self.form.partition(" ")[2]
        if (argument and not wanted) or (wanted and not argument and not wanted.startswith("[")):
            raise Refused(f"Write: {self.form}")
        self.run(terminal, argument)


def count_in(text: str, default: int) -> int:
    if text and not (text.isdecimal() and len(text) < 10 and int(text)):
        raise Refused(f"'{text[:60]}' is not a number from 1 up.")
    return int(text) if text else default


def switched(text: str, now: bool) -> bool:
    if text not in ("", "on", "off"):
        raise Refused("Write `on` or `off`.")
    return text == "on" if text else not now


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "\"'" else text


def path_in(text: str) -> Path:
    try:
        return Path(unquoted(text)).expanduser()
    except RuntimeError:  # `~name` for a user who does not exist
        return Path(text)
