"""Uses every public name as it was released. It runs in an empty folder. Add to it, and change nothing."""

import json
import pickle
import warnings
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

from hypothesis import given, settings
from hypothesis.stateful import run_state_machine_as_test
from pytest import raises

from rulebones.interpreter import (
    Breach,
    Choice,
    Diagnostic,
    Game,
    IllegalChoice,
    Outcome,
    RulebookError,
    RuleError,
    Rules,
    SaveError,
    SaveWarning,
    SecretError,
    SetupError,
    load,
    load_text,
    resume,
)
from rulebones.interpreter.adapters.properties import game_machine, games
from rulebones.interpreter.adapters.pytest_items import ChecksOf
from rulebones.interpreter.playtest.odds import odds
from rulebones.interpreter.playtest.simulation import compare, simulate

# Rules
rules = load(name="game_of_bones", variants=["exact_fit"], options={"hand_size": 4})
assert isinstance(rules, Rules) and rules.title == "Game of Bones + Exact Fit"
assert rules.players == range(2, 5) and rules.options["hand_size"] == 4 and not rules.warnings
assert rules.scenarios and "greedy" in rules.strategies
assert pickle.loads(pickle.dumps(rules.with_options(options={"table_size": 3}))).options["table_size"] == 3

# A game
game = rules.start(players=3, seed=7, check=True)
assert isinstance(game, Game) and (game.over, game.seat, game.players, game.outcome) == (False, 0, 3, None)
choice = game.choices[1]
assert isinstance(choice, Choice) and (choice.action, choice.index) == ("play", 1) and game.prompt
assert game.evaluate(expression="[count(p.hand) for p in players]", seat=0) == [4, 4, 4]
assert json.loads(json.dumps(game.view(seat=0)))["players"][1]["zones"]["hand"] == [None] * 4
assert game.resample(seat=0, seed=1).view(0) == game.view(0)
twin = game.clone()
game.choose(choice=choice)
twin.choose(choice.label)
assert twin.view(1) == game.view(1)
twin.edit(statements="deal 1 from crypt to table", seat=None)
assert twin.evaluate("count(table)") == game.evaluate("count(table)") + 1
while not game.over:
    game.choose(game.choices[0])
assert isinstance(game.outcome, Outcome) and not game.breaches and not game.outcome.reason
assert {game.outcome.scores[seat] for seat in game.outcome.winners} == {max(game.outcome.scores)}

# Saves
game.notes["table"] = "kitchen"
game.save(path="game.json")
again = resume(path="game.json", check=True)
assert (again.outcome, again.notes["table"]) == (game.outcome, "kitchen")
saved = json.loads(Path("game.json").read_text(encoding="utf-8"))
saved["steps"][2]["choice"]["action"] = "dance"
Path("game.json").write_text(json.dumps(saved), encoding="utf-8")
with warnings.catch_warnings(record=True, action="always") as caught:
    assert resume("game.json").seat == 1
assert [each.category for each in caught] == [SaveWarning]

# Errors
FAULTY = """
game "Faulty"
  players 1
option start = 1
track n = 0
phase main
  ask first(players) for k in 0..1
  set n to start / k
  ask first(players) for last_word in 0..1
invariant small
  expect n < 2
"""
faulty = load_text(text=FAULTY, name="faulty.rules", options={"start": 2}).start(check=True)
with raises(RuleError) as failed:
    faulty.choose("0")
assert (failed.value.diagnostic.span.line, failed.value.chain) == (8, ("main",))
faulty.choose("1")
(breach,) = faulty.breaches
assert isinstance(breach, Breach) and (breach.name, breach.span.line, breach.values) == ("small", 11, (("n", "2"),))
with raises(RulebookError) as refused:
    load_text(FAULTY.replace("start / k", "strat / k"))
mistake = next(each for each in refused.value.diagnostics if each.severity == "error")
assert isinstance(mistake, Diagnostic) and "strat" in mistake.message and "start" in mistake.hint
with raises(IllegalChoice):
    faulty.choose("2")
with raises(SetupError):
    rules.start(players=9)
with raises(SecretError):
    rules.start().evaluate("[bone.value for bone in last(players).hand]", seat=0)
with raises(SaveError):
    resume("missing.json")

# Simulation
pig, rows = load("pig", options={"goal": 10}), []
bots = ["hold_at_20", lambda game, random: random.choice(game.choices)]
report = simulate(
    source=pig, games=20, players=2, bots=bots, seed=1, by="winners", jobs=1, cluster=None, each_game=rows.append
)
assert report["games"] == len(rows) == 20 and report["decisions"] == sum(row.decisions for row in rows)
assert {"seconds", "length", "endings", "actions", "metrics", "groups"} <= set(report)
assert {"win_share", "win_rate", "mean_score"} <= set(report["seats"][0])
report = compare(
    first=pig, second=pig, games=20, players=2, bots="random", seed=1, second_seed=1, level=0.1, jobs=1, cluster=None
)
assert {(each["difference"], each["real"]) for each in report["differences"]} == {(0, False)}
dice = odds(source=pig, question="2 of d6", seat=None)
assert (dice.totals["pips"][7], dice.mean("pips"), dice.at_least("pips", 12)) == (Fraction(1, 6), 7, Fraction(1, 36))
assert not dice.combinations and set(odds(rules, "1 from bone_pile").at_least_one.values()) == {Fraction(1, 5)}


# Properties
@settings(max_examples=3, deadline=None, database=None, derandomize=True)
@given(games(rules=pig, players=2, over=True))
def someone_wins(game):
    assert len(game.outcome.winners) == 1


someone_wins()
briefly = settings(max_examples=2, stateful_step_count=3, deadline=None, database=None, derandomize=True)
run_state_machine_as_test(game_machine(rules=pig, players=2), settings=briefly)
ChecksOf("game_of_bones", variants=["exact_fit"], options={"hand_size": 2}, games=5)

# Extras
table = {"rules": load("kuhn_poker"), "players": 2, "payoff": "score", "spare_actions": 0, "most_decisions": 9}
if find_spec("pyspiel"):
    from rulebones.interpreter.adapters import open_spiel

    assert open_spiel.game(**table).new_initial_state().is_chance_node()
if find_spec("pettingzoo"):
    from rulebones.interpreter.adapters import petting_zoo

    assert petting_zoo.env(**table, render_mode="ansi").possible_agents == ["player_0", "player_1"]

# What a choice involves
from rulebones.interpreter import Operand  # noqa: E402

corner = load("tic_tac_toe").start(seed=1).choices[0]
(square,) = corner.operands.values()
assert isinstance(square, Operand) and corner.owner is None
assert (square.sort, square.text, square.id, square.value) == ("cell", "A1", "squares:A1", None)
