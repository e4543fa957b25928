"""Searches ranges of options and card numbers for the smallest change that meets some targets.

`space` lists the settings by their distance from the present one. `sampling` plays a setting's games, `targets` judges
their figures, and `hunting` looks for a game that breaks the rules. `tuner` runs the search, with `guessing` for a
space that is too large to go through. `variant` writes the answer as a rulebook, and `reports` describes it as data.
"""

from .tuner import Tuning, tune

__all__ = ["Tuning", "tune"]
