"""Too Many Bones and each variant pass their own checks, and the variants stack. A variant gets only a few games."""

from itertools import combinations
from pathlib import Path

import pytest

from rulebones.interpreter import RulebookError, load, load_text
from rulebones.interpreter.adapters.pytest_items import ChecksOf
from rulebones.interpreter.game.rules import from_rulebook
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.loading import Conflict, bundled, load_rulebook
from rulebones.interpreter.playtest.testing.messages import finding_text
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks

pytestmark = pytest.mark.slow

VARIANTS = [each for each in bundled() if each.is_variant and each.game == "too_many_bones"]

test_game = ChecksOf("too_many_bones", games=40)
test_variants = [ChecksOf(each.full_name, games=4, inherited=False, possibles=False) for each in VARIANTS]


@pytest.mark.parametrize(("one", "other"), list(combinations(VARIANTS, 2)), ids=lambda variant: variant.name)
def test_two_variants_stack_or_are_refused_as_a_conflict(one, other):
    try:
        rules = from_rulebook(load_rulebook(one.game, [one.full_name, other.full_name]))
    except RulebookError as error:
        assert any(isinstance(found, Conflict) for found in error.diagnostics), str(error)
        return
    report = run_checks(rules, Settings(games=2, games_for_possibles=0, scenarios=False))
    assert [finding_text(each) for each in report.failures if each.fault.sort != "possible"] == []


def own_results(file):
    rules = load(Path(__file__).with_name(file))
    own = sorted(set(rules.scenarios) - set(load("too_many_bones").scenarios))
    return [(result.status, result.problem) for result in (run_scenario(rules, name) for name in own)]


def test_cards_answer_fatigue_and_cannot_reduce_it():
    assert own_results("fatigue.rules") == [("passed", None)] * 3


def test_rules_on_loot_and_chests_hold_at_every_moment_in_camp():
    assert own_results("strict_camp.rules") == [("passed", None)] * 4


@pytest.mark.parametrize("action", ["use_loot", "try_chest"])
def test_a_variant_may_remove_an_action_that_the_camp_asks_about(action):
    rules = load_text(f'variant "Less" of "too_many_bones"\nremove action {action}\nremove strategy veteran\n')
    report = run_checks(rules, Settings(games=5, games_for_possibles=0, scenarios=False))
    assert [finding_text(each) for each in report.failures if each.fault.sort != "possible"] == []
