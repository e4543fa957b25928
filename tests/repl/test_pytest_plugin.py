import subprocess
import sys

import pytest

pytest_plugins = ["pytester"]

RACE = """game "Race"
  players 2
track distance = 0
phase main
  take turns as runner until distance >= 5
    ask runner
action run during main
  add 2 to distance
invariant even
  expect distance % 2 is 0
invariant short
  expect distance <= {most}
invariant idle: after run if distance > 99
  expect false
possible there: distance > 4
scenario at_rest
  expect distance is 0
"""


@pytest.fixture
def run(pytester):
    pytester.makefile(".rules", race=RACE.format(most=6), part="track spare = 0")
    return lambda *arguments: pytester.runpytest("-p", "no:cacheprovider", "--rules-games=5", *arguments)


def test_a_named_file_gives_a_test_for_each_check(run, pytester):
    result = run("race.rules", "-v")
    result.assert_outcomes(passed=5, skipped=1)
    result.stdout.fnmatch_lines(["race.rules::at_rest PASSED*", "race.rules::idle SKIPPED (never*", "*free_checks P*"])
    assert not (pytester.path / "failures").exists()
    run("race.rules::even").assert_outcomes(passed=1)


def test_stray_files_are_left_alone_unless_the_settings_name_them(run, pytester):
    assert run().ret == pytest.ExitCode.NO_TESTS_COLLECTED
    pytester.makeini("[pytest]\nrules_files = *.rules")
    run().assert_outcomes(passed=5, skipped=1)


def test_a_broken_invariant_fails_alone_with_its_story_and_save(run, pytester):
    pytester.makefile(".rules", race=RACE.format(most=5))
    result = run("race.rules")
    result.assert_outcomes(passed=4, skipped=1, failed=1)
    result.stdout.fnmatch_lines(["*distance is 6", "The game (2 players, 3 choices):", "*--load*race-short.json"])
    assert (pytester.path / "failures" / "race-short.json").is_file()


def test_a_changed_scenario_is_an_expected_failure_unless_strict(run, pytester):
    pytester.makefile(".rules", flying='variant "Flying" of "race.rules"\nreplace track distance = 2')
    run("flying.rules::at_rest").assert_outcomes(xfailed=1)
    run("flying.rules::at_rest", "--rules-strict").assert_outcomes(failed=1)


def test_mistakes_are_collection_errors_without_a_traceback(run, pytester):
    pytester.makefile(".rules", typo=RACE.format(most="distanse"))
    result = run("typo.rules")
    result.stdout.fnmatch_lines(["*typo.rules:12:22: *", "Did you mean 'distance'?"])
    result.stdout.no_fnmatch_line("*Traceback*")
    run("race.rules", "--rules-seed=x").stdout.fnmatch_lines(["rules_seed needs a whole number*"])
    run("race.rules", "--rules-engine=x").stdout.fnmatch_lines(["rules_engine is auto, python or native*"])


def test_a_module_can_name_rulebooks(run, pytester):
    pytester.makepyfile("""
        from rulebones.interpreter.adapters.pytest_items import ChecksOf
        test_one = ChecksOf("race.rules", possibles=False)
        test_many = [ChecksOf("race.rules")]
    """)
    result = run("-v")
    result.assert_outcomes(passed=9, skipped=2)
    result.stdout.fnmatch_lines(["*::test_one::even*", "*::test_many[[]race[]]::there*"])


def test_the_plugin_imports_none_of_the_interpreter():
    code = "import sys, rulebones.repl.pytest_plugin; print(*sorted(m for m in sys.modules if 'rulebones.' in m))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert loaded == ["rulebones.repl", "rulebones.repl.pytest_plugin"]


@pytest.mark.slow
def test_a_possible_that_needs_other_options_is_an_expected_failure(run, pytester):
    pytester.makefile(
        ".rules", far=RACE.format(most="distance") + "option gear = 1, from 1 to 2\npossible fast: gear is 2\n"
    )
    run("far.rules::fast", "--rules-games=20").assert_outcomes(xfailed=1)
    run("far.rules::fast", "--rules-games=20", "--rules-strict").assert_outcomes(failed=1)
