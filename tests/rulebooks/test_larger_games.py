"""The bundled games that are too slow for test_bundled.py pass their own checks, apart from Too Many Bones."""

import pytest

from rulebones.interpreter.adapters.pytest_items import ChecksOf
from rulebones.interpreter.loading import bundled

from .test_bundled import SMALL

pytestmark = pytest.mark.slow

test_rulebooks = [
    ChecksOf(each.full_name, games=40) for each in bundled() if each.game not in (*SMALL, "too_many_bones")
]
