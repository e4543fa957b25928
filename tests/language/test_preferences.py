"""Which `ask` a `prefer … during` line scores. The cases cannot check this, since a scenario runs no bot."""

from random import Random

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.bots.players import score_choices

SEVERAL_PHASES = """\
game "Bids"
  players 1
phase main
  do buying
  do selling
phase buying
  ask first(players), unless forced
phase selling
  ask first(players), unless forced
action bid during buying, selling
  ask first(players) for price in 1..3
strategy trader
  prefer price during buying by -price
  prefer price during selling by 10 * price
"""

ONE_NAME = """\
game "Loot"
  players 1
card Sword
  has edge: number
card Shield
  has weight: number
deck swords of Sword, open
  | name  | edge |
  | Sabre | 4    |
deck shields of Shield, open
  | name  | weight |
  | Targe | 9      |
phase main
  ask first(players) for prize in swords
  ask first(players) for prize in 1..2
  ask first(players) for prize in shields
strategy trader
  prefer prize during main by prize.weight
  prefer prize during main by 100
"""


def scores_at_each_decision(rules):
    game, found = rules.start(seed=1), []
    while not game.over:
        found.append(score_choices(game, rules.compiled.strategies["trader"], Random(1)))
        game.choose(game.choices[0])
    return found


def test_an_ask_in_an_action_of_several_phases_is_scored_for_the_one_that_is_running():
    assert scores_at_each_decision(load_text(SEVERAL_PHASES)) == [[-1, -2, -3], [10, 20, 30]]


def test_a_line_that_reads_the_item_skips_an_ask_of_another_type_and_warns():
    rules = load_text(ONE_NAME)
    assert scores_at_each_decision(rules) == [[100], [100, 100], [109]]
    assert [warning.span.line for warning in rules.warnings if "does not score" in warning.message] == [18]
