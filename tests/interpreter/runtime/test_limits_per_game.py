"""Each game has limits of its own, whatever other games in the process are doing."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rulebones.interpreter import RuleError, load_text
from rulebones.interpreter.runtime import limits
from rulebones.interpreter.runtime.recursion import deep_recursion

HOARD = """
game "Hoard"
  players 1
card Chest
  has coins: list of number
zone vault of Chest
track n = 0
track coins = [x for x in 1..10000]
phase main
  while true
    ask first(players)
action keep during main
  create Chest(coins = coins + [1]) in vault
action share during main
  create Chest(coins = coins) in vault
  set n to count(coins + [1])
action spend during main
  repeat 100 times
    set n to count(coins + [1])
action write during main
  let line = join(coins, "")
  let lines = ["{line}{x}" for x in 1..200]
"""
LIST_BYTES = 10_000 * 32
MEGABYTES = 4
FITTING = (MEGABYTES << 20) // LIST_BYTES
"""How many such lists fit within the limit."""


@pytest.fixture
def rules(monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTES", MEGABYTES)
    return load_text(HOARD)


def lists_kept(game, between=lambda: None):
    """How many the game keeps before it runs out of memory."""
    for kept in range(10 * FITTING):
        try:
            game.choose("keep")
        except RuleError as error:
            assert f"limit of {MEGABYTES} MB of memory for one game" in str(error)
            return kept
        between()
    pytest.fail("the game never ran out of memory")


def test_a_game_that_keeps_too_much_is_stopped_at_the_same_point_each_time(rules):
    kept = lists_kept(rules.start(seed=0))
    assert FITTING - 1 <= kept < 3 * FITTING
    # The process has already grown by this much once, which must not excuse the second game.
    assert lists_kept(rules.start(seed=0)) == kept


def test_two_games_that_take_turns_do_not_count_against_each_other(rules):
    alone, modest = lists_kept(rules.start(seed=0)), rules.start(seed=0)
    for _ in range(FITTING - 3):
        modest.choose("keep")
    assert lists_kept(rules.start(seed=0), between=lambda: modest.choose("spend")) == alone


def test_games_in_threads_do_not_count_against_each_other(rules):
    alone = lists_kept(rules.start(seed=0))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lists_kept, [rules.start(seed=0) for _ in range(3)])) == [alone] * 3


@pytest.mark.parametrize("choice", ["share", "spend"])
def test_lists_that_are_shared_or_dropped_do_not_add_up(rules, choice):
    game = rules.start(seed=0)
    for _ in range(10 * FITTING):
        game.choose(choice)
    assert not game.over


def test_a_list_counts_while_it_is_being_built(rules):
    # 200 texts of 38,894 digits are 7.8 MB, and the state never holds them.
    with pytest.raises(RuleError, match="MB of memory") as raised:
        rules.start(seed=0).choose("write")
    assert raised.value.diagnostic.span.line == len(HOARD.splitlines())


def test_a_lower_step_limit_holds_for_one_game_and_its_copies(rules):
    hasty, other = rules.start(seed=0), rules.start(seed=0)
    hasty.state.step_limit = 5_000  # `spend` joins 100 lists, at a step for every 64 items
    for game in hasty.clone(), hasty, hasty:  # the last shows that a failed choice does not reset the limit
        with pytest.raises(RuleError, match="steps between two decisions"):
            game.choose("spend")
        other.choose("spend")


MIRRORS = """
game "Mirrors"
  players 1
card Mirror
  show "{[self]}"
zone hall of Mirror
grid floor of Mirror, 30 by 30
track n = 0
phase main
  create Mirror in hall
  ask first(players)
action look during main
  set n to count(["{first(hall)}"])
action wonder during main
  require n is 0 or can(wonder)
action ponder during main
  set n to 1
  set n to if can(wonder) then 2 else 3
action survey during main
  set n to count(lines(floor, 5))
"""


@pytest.mark.parametrize(("choice", "line"), [("look", 'show "{[self]}"'), ("ponder", "require n is 0 or can(wonder)")])
def test_endless_recursion_is_stopped_even_while_another_game_compiles(choice, line):
    game = load_text(MIRRORS).start(seed=0)
    with deep_recursion(), pytest.raises(RuleError, match="goes round in circles") as raised:
        game.choose(choice)
    assert raised.value.diagnostic.span.line_text.strip() == line


def test_the_first_game_does_not_pay_for_a_cache_that_later_games_use():
    game = load_text(MIRRORS).start(seed=0)
    game.state.step_limit = 5_000  # the lines hold over 14,000 cells
    game.choose("survey")
    assert game.evaluate("n") == 2 * 30 * 26 + 2 * 26 * 26
