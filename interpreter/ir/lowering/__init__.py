"""Lowering: the typed IR to the low one, and the rulebook's symbols to the runtime's records."""

from .context import LIVE, THIS, Backend
from .linker import Linker

__all__ = ["LIVE", "THIS", "Backend", "Linker"]
