"""Every bundled game and variant passes its own checks, through the pytest plugin.

Too Many Bones and its variants take longer, and are in test_too_many_bones_variants.py.
"""

from rulebones.interpreter.adapters.pytest_items import ChecksOf
from rulebones.interpreter.loading import bundled

test_rulebooks = [ChecksOf(each.full_name, games=40) for each in bundled() if each.game != "too_many_bones"]
