"""Measures what getting each card does to the chance of winning. docs/cards.md explains the method."""

from .study import EXPLORING, CardStudy, study_cards

__all__ = ["EXPLORING", "CardStudy", "study_cards"]
