"""The page that `bones print` writes: sheets of paper with the rules, the cards and their backs."""

from .page import Paper, PrintPage

__all__ = ["Paper", "PrintPage"]
