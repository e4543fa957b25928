"""`former`: a variant may remove or replace a card's rule or define after its work has moved into a field."""

import pytest

from rulebones.interpreter import RulebookError, load
from rulebones.interpreter.loading.diff import diff

GAME = """game "Base"
  players 1
track score = 0
card Charm
  has bonus = 0
  has limit = 0
  define cap = limit
  rule pays: after turn
    add bonus to score
deck charms of Charm, open, in play
  | name | bonus | limit |
  | Ring | 1     | 5     |
  | Bell | 10    | 6     |
phase turn
  say "A turn."
phase main
  do turn
  end game
"""
FORMERS = 'former rule "Ring".after_turn with bonus = 0\nformer define "Ring".cap with limit = 0\n'
NEW_RULE = "rule: after turn\n    add 100 to score"


@pytest.fixture
def play(write, variant):
    def play(*bodies, formers=FORMERS):
        write("base.rules", GAME + formers)
        return load("base.rules", [variant(f"v{number}", body) for number, body in enumerate(bodies)]).start()

    return play


@pytest.mark.parametrize(
    ("body", "score", "cap"),
    [
        ("", 11, 5),
        ('remove rule "Ring".after_turn', 10, 5),
        ('replace rule "Ring".after_turn: after turn\n  add 100 to score', 110, 5),
        ('extend card "Ring"\n  remove rule after_turn', 10, 5),
        (f'extend card "Ring"\n  {NEW_RULE}', 111, 5),
        (f'extend card "Ring"\n  {NEW_RULE}\nremove rule "Ring".after_turn_2', 11, 5),
        ('remove define "Ring".cap', 11, 0),
        ('replace define "Ring".cap = 9', 11, 9),
        ('remove define "Ring".cap\nremove rule "Ring".after_turn', 10, 0),
        ('extend card "Ring" with bonus = 3\nremove rule "Ring".after_turn', 13, 5),
        ('replace card "Ring" with bonus = 2, limit = 7', 12, 7),
        ('remove card "Ring"', 10, 6),
    ],
)
def test_a_former_member_is_patched_as_if_it_were_there(play, body, score, cap):
    assert play(body).evaluate("[score, first(charms).cap]") == [score, cap]


def test_two_variants_conflict_over_a_former_rule(play):
    with pytest.raises(RulebookError, match=r"conflict: 'V1' removes 'Ring\.after_turn'"):
        play('remove rule "Ring".after_turn', 'remove rule "Ring".after_turn')


def test_a_variant_may_have_former_members_of_its_own(write, variant):
    write("base.rules", GAME)
    variant("middle", 'former rule "Bell".chime with bonus = 0')
    assert load("middle.rules").start().evaluate("score") == 11
    assert load(variant("top", 'remove rule "Bell".chime', of="middle")).start().evaluate("score") == 1


def test_lines_that_no_variant_needs_leave_no_trace(write, load):
    assert diff(load(write("plain.rules", GAME)), load(write("base.rules", GAME + FORMERS))) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('former rule "Rung".after_turn with bonus = 0', 'there is no card "Rung"'),
        ("former rule after_turn with bonus = 0", "'former' takes a card's rule or define"),
        ('former phase "Ring".turn with bonus = 0', "'former' takes a card's rule or define"),
        (FORMERS + FORMERS, "\"Ring\" has a 'cap' already"),
    ],
)
def test_a_wrong_line_is_reported(play, line, message):
    with pytest.raises(RulebookError, match=message):
        play(formers=line + "\n")
