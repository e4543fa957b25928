"""`bones lsp`"""

from typing import Annotated

import typer

Stdio = Annotated[bool, typer.Option("--stdio", hidden=True)]
"""Some editors add this unasked."""


def command(stdio: Stdio = True) -> None:
    """Serve an editor over standard input and output: errors as you type, completion, hover and definitions."""
    from ...lsp.server import make_server

    make_server().start_io()
