from textwrap import dedent

import pytest

from rulebones.interpreter import SetupError, load, load_text
from rulebones.interpreter.playtest.testing.mutants import mutants_of
from rulebones.interpreter.playtest.testing.mutation import run_mutants
from rulebones.interpreter.playtest.testing.suite import Settings

RACE = dedent("""\
    game "Race"
      players 2
    player
      track score = 0
    define leader_has = max(p.score for p in players)
    define twice_that = 2 * leader_has
    phase main
      take turns as runner until leader_has >= 6
        do turn(runner)
    phase turn(runner: Player)
      ask runner
    action run during turn
      add 2 to runner.score
      say "{runner} is at {runner.score + 0}"
    action limp during turn
      add 1 to runner.score
    rule capped: after run if runner.score > 50
      set runner.score to 50
    invariant bounded
      expect twice_that <= 14
    strategy fast
      prefer run by 3
    scenario running
      do turn(first(players))
        answer "run"
      expect first(players).score is 2
""")


def verdicts(report):
    return {(mutant.change.span.line, mutant.change.words): verdict for mutant, verdict in report.verdicts}


@pytest.mark.slow
def test_mutants_are_caught_or_sorted_by_whether_play_changes():
    found = verdicts(run_mutants(load_text(RACE), Settings(), games=30))
    assert found[13, "`2` → `3`"] == ("caught", "running")
    assert found[8, "`6` → `7`"] == ("caught", "bounded")
    assert found[8, "`6` → `5`"].status == "changes play"
    assert found[16, "`1` → `2`"].status == "changes play"
    assert found[17, "`50` → `51`"].status == "plays the same"
    assert found[17, "rule dropped"].status == "plays the same"


def test_checks_strategies_texts_and_what_only_they_use_are_left_alone():
    lines = {mutant.change.span.line for mutant in mutants_of(load_text(RACE).rulebook)}
    assert lines == {4, 5, 8, 9, 11, 13, 16, 17, 18}


def test_a_mutant_that_never_ends_is_caught_and_one_that_does_not_load_is_not_counted():
    text = dedent("""\
        game "Loop"
          players 1
        track n = 0
        phase main
          while n < 2
            ask first(players) for x in [1]
            add x to n
    """)
    found = verdicts(run_mutants(load_text(text), Settings(), games=3))
    assert found[7, "line dropped"] == ("caught", "no_stall")
    assert (6, "line dropped") not in found


def test_a_sample_is_seeded_however_it_is_spread():
    samples = [run_mutants(load_text(RACE), Settings(seed=3, jobs=jobs), sample=7, games=5) for jobs in (1, 2)]
    assert len(samples[0].verdicts) == 7
    assert verdicts(samples[0]) == verdicts(samples[1])


def test_mutants_can_be_limited_to_names_and_files():
    rulebook = load("game_of_bones", ["extra_turn"]).rulebook
    assert {name for mutant in mutants_of(rulebook, ["dr*_bone", "refill"]) for name in mutant.names} == {
        "draw_bone",
        "refill",
    }
    for part in "extra_turn.rules", "variants", "variants/", "rulebooks/game_of_bones/variants/extra_turn.rules":
        assert {name for mutant in mutants_of(rulebook, [part]) for name in mutant.names} == {"go_again"}
    with pytest.raises(SetupError, match="Did you mean 'refill'"):
        mutants_of(rulebook, ["refil"])


def test_a_check_that_already_fails_catches_nothing():
    report = run_mutants(load_text(RACE.replace("score is 2", "score is 9")), Settings(), within=["run"], games=5)
    assert report.already_failing == ["running"]
    assert all(verdict.by != "running" for _, verdict in report.verdicts)


@pytest.mark.slow
def test_game_of_bones_leaves_no_survivor(monkeypatch):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.STEPS", 100_000)  # some mutants loop until they meet it
    report = run_mutants(load("game_of_bones"), Settings(), games=10)
    assert len(report.having("caught")) == len(report.verdicts) > 50
