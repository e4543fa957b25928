"""A game comes out the same wherever it is played: in the job on either back end, or as a `Game`."""

from itertools import count

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.game.engine import Engine
from rulebones.interpreter.playtest.simulation import Setup, Simulation, batches, compare, playouts, simulate
from rulebones.interpreter.runtime import limits
from rulebones.interpreter.runtime.bulk.playouts import NeedsHistory
from rulebones.interpreter.runtime.errors import RuleError

MISHAPS = """game "Mishaps"
  players 2
option sides = 12
card Card
  has rank: number
deck pile of Card, hidden
  | name | rank |
  | Low  | 1    |
  | Mid  | 2    |
  | High | 3    |
zone chosen of Card, hidden
track luck = 0
track tag = 0
phase main
  shuffle pile
  deal 1 from pile to chosen
  pick drawn from 1..sides at random
  pick marked from 1..300 at random
  set luck to drawn
  set tag to marked + 0 * (1 / (luck - 1))
  ask first(players), optional
  ask last(players) for n in 1..3
  while luck is 2
    ask last(players) for m in 1..2
  if n / (luck - 3) > 0
    end game won by first(players) "ending {tag % 25}"
action guess "guess {n}" during main
  choose n in 1..3
  add n to tag
strategy peeker
  prefer guess by 6 / (luck - 4) if n is first(chosen).rank
metric share = 60 / (luck - 5)
metric label = "tag {tag}"
metric large = if tag > 100 then tag else none
metric even = tag % 2 is 0
"""
"""By its luck, a game fails before its first decision, never ends, or fails in a choice, a strategy or a metric."""

BLUFF = """game "Bluff"
  players 2
die d3: 1, 2, 3
track curious = false
player
  track code = 0, private
phase main
  roll d3 as rolled, secretly
  set last(players).code to rolled.pips
  ask last(players) for mood in [true, false]
  set curious to mood
  ask first(players) for guess in 1..3
  if guess is last(players).code
    end game won by first(players)
strategy peeker
  prefer guess during main by 1 if curious and guess is last(players).code
"""


@pytest.fixture(scope="module")
def mishaps():
    return load_text(MISHAPS)


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 60)


def figures(report):
    return {key: value for key, value in report.items() if key not in ("seconds", "engine")}


def everything(source, games, engine, jobs=1, **settings):
    rows = []
    simulation = Simulation(Setup(source, seed=1, **settings), games, rows.append, engine=engine)
    simulation.run(jobs)
    assert simulation.report()["engine"] == engine
    return figures(simulation.report()), rows, simulation.failures.examples


class Fickle:
    """Stands in for native code. It runs the job in Python, and hands it over at every mishap and at will."""

    def __init__(self, every):
        self.steps, self.every = count(1), every

    def run(self, job):
        try:
            while next(self.steps) % self.every:
                if not job.step():
                    return True
        except (RuleError, NeedsHistory):
            pass
        return False


def test_each_sort_of_mishap_is_told_and_left_out(mishaps):
    report, rows, _ = everything(mishaps, 600, "python", bots="peeker")
    places = {row.failure.split(":")[1] if "zero" in row.failure else row.failure for row in rows}
    assert places == {"", "20", "25", "31", "32", "it has not ended after 60 decisions"}
    assert (report["errors"], report["unfinished"]) == (pytest.approx(200, abs=46), pytest.approx(50, abs=27))
    taken = {name: action["count"] for name, action in report["actions"].items()}
    assert taken.pop("guess") + taken.pop("pass") == report["games"] and taken == {"n during main": report["games"]}


@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize("text", [MISHAPS, BLUFF], ids=["mishaps", "bluff"])
def test_handing_over_changes_nothing(monkeypatch, text, every):
    rules, machine, settings = load_text(text), Fickle(every), {"bots": ["peeker", "random"], "by": "winners"}
    monkeypatch.setattr(Engine, "machine", lambda *_, **__: machine)
    assert everything(rules, 200, "native", **settings) == everything(rules, 200, "python", **settings)


@pytest.mark.parametrize("every", [1, 150])
def test_handing_over_in_the_middle_of_a_search_changes_nothing(monkeypatch, every):
    rules, machine, bots = load_text(BLUFF), Fickle(every), "search:6"
    monkeypatch.setattr(Engine, "machine", lambda *_, **__: machine)
    assert everything(rules, 20, "native", bots=bots) == everything(rules, 20, "python", bots=bots)


def test_a_strategy_that_needs_the_history_only_guesses():
    report = simulate(load_text(BLUFF), 600, seed=1, bots=["peeker", "random"], by="curious", engine="python")
    assert [group["seats"][0]["win_rate"] for group in report["groups"]] == pytest.approx([1 / 3] * 2, abs=0.11)


def test_the_sizes_of_batches_change_nothing(mishaps, monkeypatch):
    def reports():
        other = mishaps.with_options({"sides": 20})
        both = simulate(mishaps, 900, seed=1, engine="python"), compare(mishaps, other, 200, seed=1, engine="python")
        return repr([*map(figures, both)])  # the order counts too

    monkeypatch.setattr(batches, "BATCH_SECONDS", 1000)
    in_large_batches = reports()
    assert "(all others)" in in_large_batches
    monkeypatch.setattr(playouts, "MOST_AT_ONCE", 3)
    assert reports() == in_large_batches
    monkeypatch.setattr(batches, "BATCH_SECONDS", 0)
    assert reports() == in_large_batches


@pytest.mark.parametrize("jobs", [1, 2])
def test_auto_turns_native_in_the_middle_of_a_run(duel, monkeypatch, jobs):
    rows, expected = [], everything(duel, 300, "python")
    monkeypatch.setattr(Engine, "machine", lambda *_, **__: Fickle(50))
    monkeypatch.setattr(batches.EngineChoice, "reconsider", turns_native_after(6))
    report = simulate(duel, 300, seed=1, jobs=jobs, each_game=rows.append)
    assert (figures(report), rows) == expected[:2]
    assert report["engine"] == "native" or jobs > 1  # a worker that was not forked lacks the stand-in


def turns_native_after(batch):
    calls = count()

    def reconsider(choice, *_):
        choice.native |= (turns := next(calls) == batch)
        return turns

    return reconsider
