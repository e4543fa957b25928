"""Searches ranges of options and card numbers for the smallest change that meets some targets.

`space` lists the settings by their distance from the present one. `sampling` plays a setting's games, `targets` judges
their figures, and `hunting` looks for a game that breaks the rules. `search` picks the settings to try, with
`guessing` for a space that is too large to go through. `tuner` runs it, and gives its answer as a rulebook (`variant`)
and as data (`describing`, in the shape of `reports`).
"""

from .tuner import Tuning, tune

__all__ = ["Tuning", "tune"]
