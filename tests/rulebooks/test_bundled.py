"""The small bundled games and their variants pass their own checks, through the pytest plugin.

The others take longer, and are in test_larger_games.py and test_too_many_bones_variants.py.
"""

from rulebones.interpreter.adapters.pytest_items import ChecksOf
from rulebones.interpreter.loading import bundled

SMALL = ("game_of_bones", "kuhn_poker", "pig", "tic_tac_toe")

test_rulebooks = [ChecksOf(each.full_name, games=40) for each in bundled() if each.game in SMALL]
