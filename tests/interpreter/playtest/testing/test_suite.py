"""Shrinking, known failures, possibles, coverage and spreading."""

import json
from itertools import count
from types import SimpleNamespace

import pytest

from rulebones.interpreter import SetupError, load, resume
from rulebones.interpreter.playtest.testing import playing, search
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks

BROKEN = """
    variant "Broken" of "game_of_bones"
    replace rule complete: after play if skeleton.total > skeleton.needs
      do claim(wizard, skeleton)
"""
MENDED = BROKEN.replace(" > ", " >= ")


@pytest.mark.parametrize("seed", range(3))
def test_a_broken_claim_shrinks_to_two_choices(check, seed):
    # No bone is worth 7, the least that a skeleton needs, so one choice cannot do it.
    (failure,) = check(BROKEN, 20, seed=seed).failures
    assert (failure.fault.name, failure.decisions, failure.setup) == ("nothing_complete_is_left", 2, (2, {}))
    values = dict(failure.fault.values)
    assert values["skeleton.total"] == values["skeleton.needs"]
    game = resume(failure.save, check=True)
    assert not game.breaches and game.evaluate("sum(s.total for s in table)") > 0
    game.choose(failure.next_step.split('"')[1])
    assert [breach.name for breach in game.breaches] == ["nothing_complete_is_left"]


def test_known_failures_are_tried_first_against_the_rules_as_they_are_now(check):
    (failure,) = check(BROKEN, 20).failures
    (failure.save.parent / "game_of_bones_broken-notes.json").write_text('{"rulebones_save": 1, "notes": []}')
    again = check(BROKEN, 0)
    assert [(each.known, each.decisions) for each in again.failures] == [(True, 2)]
    mended = check(MENDED, 0)
    assert (mended.retried, mended.failures) == (1, [])
    assert check(BROKEN, 0, players=3).retried == 0


def test_a_damaged_known_failure_is_passed_over(check):
    (failure,) = check(BROKEN, 20).failures
    saved = json.loads(failure.save.read_text())
    saved["steps"][1] = {"choice": {"action": 3, "with": 5}, "chance": [{}, None]}
    failure.save.write_text(json.dumps(saved))
    assert {each.fault.name for each in check(MENDED, 0).failures} == set()


@pytest.mark.slow
def test_distinct_faults_are_reported_separately_and_only_picks_one(check):
    text = BROKEN + "    invariant no_claims\n      expect all(empty(p.army) for p in players)"
    assert {each.fault.name for each in check(text, 20).failures} == {"no_claims", "nothing_complete_is_left"}
    report = check(text, 20, only="no_claims")
    assert ([each.fault.name for each in report.failures], report.scenarios) == (["no_claims"], [])
    assert check(text, only="overshooting_claims").games == 0
    with pytest.raises(SetupError, match="Did you mean 'no_claims'"):
        check(text, only="no_claim")


def test_a_changed_scenario_fails_only_when_strict(check):
    text = 'variant "Small" of "game_of_bones"\nset hand_size to 4'
    assert "changed" in {result.status for result in check(text, 0).scenarios}
    assert not check(text, 0).failures
    assert {each.fault.sort for each in check(text, 0, strict=True).failures} == {"scenario"}


@pytest.mark.slow
def test_possibles_get_a_game_or_are_reported(check, tmp_path):
    text = MENDED + "    possible thirteen: any(count(p.army) is 13 for p in players)"
    report = check(text, 20, examples=tmp_path / "examples")
    assert [each.fault.message for each in report.failures] == ["'thirteen' was never reached in 200 games"]
    (claim,) = (each for each in report.possibles if each.fault.name == "some_wizard_claims_a_skeleton")
    game = resume(claim.save)
    game.choose(claim.next_step.split('"')[1])
    assert (claim.decisions, game.evaluate("sum(p.score for p in players)")) == (2, 1)


def test_a_short_search_goes_on_until_it_reaches_a_possible(check):
    text = """
        game "Chance"
          players 1
        phase main
          pick n from 1..20 at random
          ask first(players) for guess in 1..2
          end game won by (if n is 7 then players else [])
        possible won: not empty(winners)
    """
    reports = [check(text, 1, seed=seed) for seed in range(3)]
    assert [(report.games, report.failures) for report in reports] == [(1, [])] * 3
    assert 0 < max(report.more_games for report in reports) < 199


RARE = """
game "Chance"
  players 1
track n = 0
phase main
  pick drawn from 1..20 at random
  set n to drawn
  ask first(players) for guess in 1..2
possible seven: n is 7, within 400 games
possible beyond: n is 21, within 50 games
"""


def failed(report):
    return [each.fault.name for each in report.failures]


def test_a_rare_possible_fails_only_a_search_that_was_long_enough(check):
    short, long = check(RARE, 49), check(RARE, 50)
    assert (failed(short), short.more_games) == ([], 0) and "beyond" in short.not_seen
    assert failed(long) == ["beyond"]


def test_a_rare_possible_that_is_asked_for_by_name_gets_its_games(check):
    assert [each.fault.name for each in check(RARE, 1, only="seven").possibles] == ["seven"]
    assert failed(check(RARE, 1, only="beyond")) == ["beyond"]


def test_a_variant_may_rule_out_a_rare_possible_of_its_game_but_not_its_own(tmp_path):
    (tmp_path / "chance.rules").write_text(RARE)
    (tmp_path / "v.rules").write_text('variant "V" of "chance.rules"\npossible own: n is 22, within 50 games')
    rules = load(tmp_path / "v.rules")
    report = run_checks(rules, Settings(games=50))
    assert failed(report) == ["own"] and "beyond" in report.not_seen
    assert failed(run_checks(rules, Settings(games=50, strict=True))) == ["beyond", "own"]


def test_coverage_lists_what_neither_search_nor_scenarios_reach(check):
    report = check(
        MENDED
        + """
    deck box of Bone
      card "Spare" with value = 9
    phase unused
      say "never"
    phase only_in_a_scenario
      say "once"
    action cheat during turn if false
      do unused
    rule dormant: after play if bone.value > 5
      say "never"
    rule idle: modify finished to true if false
    invariant vacuous: after play if bone.value > 5
      expect false
    scenario visit
      do only_in_a_scenario
    """,
        30,
    )
    assert {part[:2] for part in report.unreached} == {
        ("card", "Spare"),
        ("phase", "unused"),
        ("action", "cheat"),
        ("rule", "dormant"),
        ("rule", "idle"),
        ("invariant", "vacuous"),
    }


@pytest.mark.slow
def test_exactly_the_games_asked_for_are_played_with_one_result_however_they_are_spread(check):
    text = BROKEN + "    invariant small\n      expect all(count(p.army) < 8 for p in players)"
    reports = [check(text, 77, seed=5, jobs=jobs) for jobs in (1, 2)]
    assert [report.games for report in reports] == [77, 77]
    assert reports[0].decisions == reports[1].decisions
    assert [each.fault.name for each in reports[0].failures] == [each.fault.name for each in reports[1].failures]


def test_a_time_budget_ends_the_search(monkeypatch):
    clock = SimpleNamespace(time=count().__next__)  # a second passes whenever it is read
    for module in playing, search:
        monkeypatch.setattr(module, "time", clock)
    report = run_checks(load("tic_tac_toe"), Settings(games=10**12, seconds=50))
    assert 0 < report.games <= 50


@pytest.mark.slow
def test_a_late_day_of_too_many_bones_is_reached(tmp_path):
    variant = tmp_path / "late.rules"
    variant.write_text('variant "Late" of "too_many_bones"\npossible late: day >= 8')
    report = run_checks(load(variant), Settings(games=200, only="late", examples=None))
    assert [each.fault.name for each in report.possibles] == ["late"]
