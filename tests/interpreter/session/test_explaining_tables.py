"""A table's own syntax is explained as it was written, by `why not` and by an `expect` that fails."""

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.session.sight import Sight
from rulebones.interpreter.session.why_not.refusals import refusal

RULES = """game "Purses"
  players 2
enum Box: ones, twos
track purse: table of Box to number = [ones: 1]
track debts: table of Player to number
track wanted = twos
phase main
  ask first(players)
action wait "wait" during main
  "Nothing happens."
"""


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("require purse[ones] > 2", "the value for ones in purse is 1, which is not more than 2."),
        ("require purse[wanted] is not none", "the value for wanted (twos) in purse is none."),
        ("choose b in [twos] if purse[b] is not none", "the value for twos in purse is none."),
        ("require twos in purse", "twos is not among the keys of purse (ones)."),
        ("require first(players) in debts", "Player 1 is not among the keys of debts."),
        ("require count(purse) > 2", "the count of the keys of purse is 1,"),
        ("require empty(purse)", "ones is among the keys of purse."),
        ("choose p in debts", "there is nothing in debts."),
        ("require (purse - [ones: 3])[ones] >= 0", "the value for ones in (purse - [ones: 3]) is -2,"),
        ("require purse + purse is [twos: 1]", "purse + purse is [ones: 2], not [twos: 1]."),
        ("require sum(purse for p in players) is []", "the sum of purse over players is [ones: 2],"),
        ("require [n: 2 * n for n in 1..2][2] < 4", "in the table of 2 * n over 1 to 2 by n is 4,"),
    ],
)
def test_why_not(line, reason):
    game = load_text(f'{RULES}action buy "buy" during main\n  {line}\n').start(players=2, seed=1)
    assert reason in refusal(Sight(game.rules.engine, game.state, game.seat), game, "buy")


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        ("purse[ones] is 2", ["purse[ones] is 1", "purse is [ones: 1]"]),
        ("purse[wanted] is 2", ["purse[wanted] is none", "purse is [ones: 1]", "wanted is twos"]),
        ("count(purse) is 2", ["count(purse) is 1", "purse is [ones: 1]"]),
        ("twos in purse", ["purse is [ones: 1]"]),
        ("empty(purse - [twos: 3])", ["purse - [twos: 3] is [ones: 1, twos: -3]", "purse is [ones: 1]"]),
        ("empty([n: 5 for n in 1..2])", ["[n: 5 for n in 1..2] is [1: 5, 2: 5]"]),
    ],
)
def test_a_failed_expect(condition, values):
    result = run_scenario(load_text(f"{RULES}scenario s\n  expect {condition}\n"), "s")
    assert [line.strip() for line in result.problem.hint.splitlines()] == values


def test_a_sum_does_not_tell_whether_a_secret_key_equals_another():
    secrets = """card Card
deck pack of Card
  card "A"
  card "B"
zone hole of Card, hidden
track notes: list of table of text to number
rule: before main
  shuffle pack
  deal 1 from pack to hole
  set notes to [["{first(hole)}": 1], ["A": 1]]
action buy "buy" during main
  require count(sum(notes)) > 2
"""
    game = load_text(RULES + secrets).start(players=2, seed=1)
    assert "something that you cannot see" in refusal(Sight(game.rules.engine, game.state, game.seat), game, "buy")
