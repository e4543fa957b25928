"""The odds of dice and draws."""

from .questions import EXAMPLES, Odds, odds

__all__ = ["EXAMPLES", "Odds", "odds"]
