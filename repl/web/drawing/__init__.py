"""Draws pages from one reader's view. The templates escape every value, so a rulebook's text stays text."""

from .pages import POLICY, Pages

__all__ = ["POLICY", "Pages"]
