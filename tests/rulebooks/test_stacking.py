from itertools import permutations

import pytest

from rulebones.interpreter.loading import bundled

VARIANTS = [each.name for each in bundled() if each.is_variant and each.game == "game_of_bones"]
CONFLICTS = [{"grave_robbers", "teams"}, {"grave_robbers", "fair_start"}]
"""Both score in their own way, or both set the size of a hand."""

PAIRS = [
    pytest.param(*pair, marks=() if pair[0] == "teams" else pytest.mark.slow) for pair in permutations(VARIANTS, 2)
]


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_two_variants_of_game_of_bones_pass_together_or_conflict(bones, first, second):
    ran = bones("test", "game_of_bones", "--with", first, "--with", second, "--games", "25", "--seed", "1")
    if {first, second} in CONFLICTS:
        assert ran.status == 1 and "conflict" in ran.err
    else:
        assert ran.status == 0, ran.out + ran.err
