"""Checks the file that a command is to write its HTML page to."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from ...interpreter import SetupError
from .reports.simulate_csv import check_writable


def check_page_file(out: Path, what: str) -> None:
    """The suffix keeps a slip of the hand from replacing a rulebook. Only making a file shows that one can be made."""
    target = Path(os.path.realpath(out))
    if {out.suffix.lower(), target.suffix.lower()} - {".html", ".htm"}:
        raise SetupError(f"{out}: {what} is an HTML page, so its file's name must end in .html")
    check_writable(out)
    try:
        TemporaryFile(dir=target.parent).close()
        with suppress(FileNotFoundError):
            target.open("r+b").close()
    except OSError as error:
        raise SetupError(f"{out}: cannot write here: {error.strerror}") from None
