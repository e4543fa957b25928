"""`bones lsp`: starts the language server."""

from typing import Annotated

import typer

Stdio = Annotated[bool, typer.Option("--stdio", hidden=True)]
"""Accepted and ignored, since some editors always pass it."""


def command(stdio: Stdio = True) -> None:
    """Run a language server on standard input and output, for errors, completion, hover and definitions."""
    from ...lsp.server import make_server

    make_server().start_io()
