"""The number of the save format, at the import path that released programs use."""

from .game.saves import FORMAT

__all__ = ["FORMAT"]
