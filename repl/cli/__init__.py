"""The `bones` command: its subcommands and their reports."""

from .app import main

__all__ = ["main"]
