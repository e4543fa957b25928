"""Every bundled game and variant passes its own checks, through the pytest plugin, and variants stack."""

from itertools import combinations

import pytest

from rulebones.interpreter import RulebookError
from rulebones.interpreter.adapters.pytest_items import ChecksOf
from rulebones.interpreter.loading import Conflict, bundled, load_rulebook
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.playtest.testing.wording import finding_text
from rulebones.interpreter.rules import from_rulebook

LONG = "too_many_bones"
"""Its games take a hundred times as long as the others', so its variants get only a few."""

VARIANTS = [each for each in bundled() if each.is_variant]
PAIRS = [(one, other) for one, other in combinations(VARIANTS, 2) if one.game == other.game != "game_of_bones"]
"""tests/repl/authoring/test_stacking.py tries the pairs of Game of Bones, in both orders."""


def checks_of(rulebook):
    is_brief = rulebook.game == LONG and rulebook.is_variant
    games = 4 if is_brief else 40
    return ChecksOf(rulebook.full_name, games=games, inherited=not is_brief, possibles=not is_brief)


test_rulebooks = [checks_of(rulebook) for rulebook in bundled()]


@pytest.mark.parametrize(("one", "other"), PAIRS, ids=lambda variant: variant.name)
def test_two_variants_stack_or_are_refused_as_a_conflict(one, other):
    try:
        rules = from_rulebook(load_rulebook(one.game, [one.full_name, other.full_name]))
    except RulebookError as error:
        assert any(isinstance(found, Conflict) for found in error.diagnostics), str(error)
        return
    is_long = one.game == LONG
    brief = Settings(games=2, games_for_possibles=0, scenarios=False)
    report = run_checks(rules, brief if is_long else Settings(games=20))
    assert [finding_text(each) for each in report.failures if not (is_long and each.fault.sort == "possible")] == []
