"""For one seed, both back ends give the same report and save the same games."""

from pathlib import Path
from textwrap import dedent

import pytest
from attrs import astuple

from rulebones.interpreter import load, load_text, resume
from rulebones.interpreter.loading.library import bundled
from rulebones.interpreter.playtest.bots.arguments import example_strategies
from rulebones.interpreter.playtest.testing import suite
from rulebones.interpreter.playtest.testing.coverage import coverables
from rulebones.interpreter.playtest.testing.mutation import run_mutants
from rulebones.interpreter.playtest.testing.suite import Settings, run_checks
from rulebones.interpreter.runtime.bulk.testing import costs
from rulebones.interpreter.runtime.bulk.testing.novelty import Archive
from rulebones.interpreter.runtime.bulk.testing.styles import Style
from rulebones.interpreter.runtime.bulk.testing.trials import Trials
from rulebones.repl.cli.reports import testing, testing_mutants

pytest.importorskip("wasmtime")

GAMES = [each.name for each in bundled() if not each.is_variant]
EXAMPLES = Path(__file__).parents[3] / "examples"
CLUMSY = sorted((EXAMPLES / "clumsy").glob("*.rules"))

RACE = """
    game "Race"
      players 1 to 3
    option goal = 8, from 3 to 12
    die d4: 1, 2, 3, 4
    track jammed = false
    player
      track score = 0
    phase main
      take turns as runner until any(p.score >= goal for p in players) and not jammed
        do turn(runner)
    phase turn(runner: Player)
      ask runner
    action run during turn
      roll d4 as rolled
      add rolled.pips to runner.score
    action walk during turn
      add 1 to runner.score
    strategy quick
      prefer run by 1
    metric best = max(p.score for p in players)
    possible exact: any(p.score is goal for p in players)
"""
FAULTS = {
    "invariant": ("invariant near\n  expect all(p.score < goal + 3 for p in players)", "near"),
    "rule error": ("rule odd: after walk\n  add 0 / (runner.score - 7) to runner.score", "no_rule_error"),
    "label": ('action rest "rest {1 / (runner.score - 5)}" during turn\n  add 1 to runner.score', "no_rule_error"),
    "metric": ("metric share = 1 / (first(players).score - 9)", "no_rule_error"),
    "dead end": (
        "rule a: forbid run if runner.score is 2\nrule b: forbid walk if runner.score is 2",
        "no_dead_end",
    ),
    "stall": ("action jam during turn\n  require runner.score is 2\n  set jammed to true", "no_stall"),
    "runaway": ("rule spin: after walk\n  while runner.score is 5\n    set jammed to false", "no_rule_error"),
    "huge number": (
        "track big = 0\nrule huge: after walk if runner.score is 6\n  set big to 9000000000000000000\n"
        "invariant small\n  expect big is 0 or goal < 12",
        "small",
    ),
}


def race(more=""):
    return load_text(dedent(RACE).lstrip() + more)


def agreed(rules, folder, **settings):
    """The report that both engines give."""
    reports = []
    for engine in "python", "native":
        report = testing.as_json(run_checks(rules, Settings(seed=3, failures=folder, engine=engine, **settings)))
        assert report.pop("engine") == engine and report.pop("seconds") > 0
        saves = {path.name: path.read_text() for path in folder.glob("*.json")}
        reports.append(report | {"saves": saves})
        for name in saves:
            (folder / name).unlink()
    assert reports[0] == reports[1]
    return reports[0]


@pytest.mark.parametrize(
    "fault", [pytest.param(name, marks=() if name == "invariant" else pytest.mark.slow) for name in FAULTS]
)
def test_a_failure(fault, tmp_path, monkeypatch, short_limit):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.STEPS", 100_000)
    text, name = FAULTS[fault]
    report = agreed(race(text), tmp_path, games=40 if fault == "invariant" else 300)
    assert [failure["name"] for failure in report["failures"]] == [name] and report["saves"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [*GAMES, *CLUMSY], ids=lambda name: Path(name).stem)
def test_a_rulebook(name, tmp_path):
    games = 60 if name == "too_many_bones" else 150
    assert agreed(load(name), tmp_path, games=games, games_for_possibles=0, scenarios=False)["games"] == games


@pytest.mark.slow
def test_a_failure_after_a_simultaneous_question_is_shrunk_and_replays(tmp_path):
    text = (EXAMPLES / "sealed_bids.rules").read_text(encoding="utf-8")
    rules = load_text(f"{text}\ninvariant modest\n  expect sum(p.bid for p in players) < 12")
    (saved,) = agreed(rules, tmp_path, games=200)["saves"].values()
    (tmp_path / "failure.json").write_text(saved)
    game = resume(tmp_path / "failure.json")
    assert (game.players, game.waiting, game.view(0)["answer"] in ([2, 4], [4, 2])) == (2, [1], True)
    game.choose(game.choices[1])
    assert game.evaluate("[p.bid for p in players]") == [6, 6]


@pytest.mark.slow
def test_the_default_search(tmp_path, monkeypatch):
    monkeypatch.setattr(suite, "BUDGET", 3 * costs.SECOND)
    assert agreed(race(), tmp_path)["games"] > 3200  # so its later batches were steered, by positions too


@pytest.mark.slow
def test_a_strategy_that_reads_a_secret_roll(tmp_path):
    guessing = """
        game "Guessing"
          players 2
        player
          track picked = 0, private
        phase main
          repeat 3 times
            pick n from 1..3 at random, secretly
            set last(players).picked to n
            ask first(players)
        action guess "guess {number}" during main
          choose number in 1..3
        strategy peeking
          prefer guess by 1 if number is last(players).picked
    """
    rules = load_text(dedent(guessing).lstrip())
    assert rules.compiled.secret_values and agreed(rules, tmp_path, games=100)["passed"]


@pytest.mark.slow
def test_mutants():
    rules = race("invariant near\n  expect all(p.score < goal + 4 for p in players)")
    python, native = (
        testing_mutants.as_json(run_mutants(rules, Settings(engine=engine), within=["run", "walk"], games=12))
        for engine in ("python", "native")
    )
    assert (python.pop("engine"), native.pop("engine")) == ("python", "native")
    assert python == native and python["caught"] and python["survivors"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [*GAMES, *CLUMSY], ids=lambda name: Path(name).stem)
def test_native_code_plays_every_style_to_the_end_and_counts_the_same_work(name):
    rules = load(name)
    styles = [Style(policy, duration=50) for policy in ("by action", "tastes", "curious", "first", "last")]
    styles += [Style(luck=luck, retries=2) for luck in ("fair", "loaded", "high", "low")]
    styles += [Style(policy, next(iter(rules.compiled.actions), ""), duration=50) for policy in ("favour", "avoid")]
    styles += [Style("strategy", each.name, arguments=each.arguments) for each in example_strategies(rules)]
    start = rules.initial_state(rules.players[0])
    python, native = (
        Trials(start, styles, 5, 50, limit=2000, steers=True, positions=Archive(), missing=set(coverables(rules)))
        for _ in range(2)
    )
    while python.step():
        pass
    assert rules.engine.machine(Trials).run(native)
    assert astuple(python.totals) == astuple(native.totals) and python.totals.games == 50
    assert astuple(python.landmarks) == astuple(native.landmarks)
    assert (python.missing, python.last_trail) == (native.missing, native.last_trail)
