"""Code that acts for one seat cannot learn where a card went by comparing lists, or by asking what is legal."""

import pytest

from rulebones.interpreter import SecretError, load_text

RULES = """\
game "Wanted"
  players 2
card Card
  has rank: number
deck pile of Card
  | name  | rank |
  | Ace   | 1    |
  | Two   | 2    |
  | Three | 3    |
deck spares of Card, open
  | name | rank |
  | Ten  | 10   |
player
  zone hand of Card, private
track ace = named(pile, "Ace")
track wanted = [ace]
define me = first(players)
define you = last(players)
phase main
  deal 1 from pile to you.hand
  deal 1 from pile to me.hand
  ask me for n in [1]
    note "{count(wanted)} left", supposing wanted = wanted - you.hand
action boast
  require first(you.hand).rank is 1
action bluff
  "Always possible, but for the rule below."
rule: forbid bluff if first(you.hand).rank is 1
action lead
  choose card in me.hand if card.rank is 2
"""


@pytest.fixture(scope="module")
def game():
    return load_text(RULES).start(seed=1)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("you.hand is [ace]", True),
        ("[ace] is not you.hand", False),
        ("count(you.hand - [ace])", 0),
        ("count([ace] - you.hand)", 0),
        ("count(distinct(you.hand + [ace]))", 1),
        ("[ace] in [take(you.hand, 1)]", True),
        ("position([take(you.hand, 1)], [ace])", 1),
        ("can(boast)", True),
        ("can(bluff)", False),
    ],
)
def test_only_the_seat_that_holds_the_card_is_answered(game, expression, value):
    assert game.evaluate(expression, seat=1) == value
    with pytest.raises(SecretError):
        game.evaluate(expression, seat=0)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("you.hand is []", False),
        ("[] is you.hand", False),
        ("you.hand is pile", False),
        ("you.hand in [pile, you.hand]", True),
        ("count(you.hand - spares - me.hand)", 1),
        ("count(me.hand - you.hand)", 1),
        ("take(me.hand, 1) is you.hand", False),
        ("count(distinct(you.hand))", 1),
        ("can(lead)", True),
    ],
)
def test_what_depends_on_no_secret_is_answered(game, expression, value):
    assert game.evaluate(expression, seat=0) == value


def test_a_note_that_would_tell_is_left_out(game):
    assert game.choices[0].note == ""
