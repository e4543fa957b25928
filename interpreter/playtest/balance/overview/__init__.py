"""The figures of `bones report`: one game seen from every side, and a variant beside its base.

`study` runs the stages in turn. Besides a simulation, a comparison and a study of the cards, they are `usage`, which
finds what was never used, and `ladder`, whose size `rungs` decides. `reports` describes the result.
"""

from .bases import base_of
from .rungs import LadderSize
from .study import GAMES, Overview, overview, usual_players

__all__ = ["GAMES", "LadderSize", "Overview", "base_of", "overview", "usual_players"]
