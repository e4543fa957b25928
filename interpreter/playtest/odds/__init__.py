"""The odds of dice and draws, and of any condition or number that depends on them.

icepool is slow to import, so each function that needs it imports it.
"""

from .answers import VALUE, Odds
from .asking import odds
from .questions import EXAMPLES

__all__ = ["EXAMPLES", "VALUE", "Odds", "odds"]
