"""`earlier`, of things that were created or destroyed since the event began."""

import pytest

from rulebones.interpreter import load_text

GAME = """game "Earlier"
  players 1
piece Token
  track hp = 3
  zone bag of Token
  grid deck of Token, 1 by 2
  define healthy = hp > 2
zone mat of Token, in play
ability tough of Token
  "Does nothing."
track victim: Token
phase main
  create Token(hp = 9) in mat as old
  set victim to old
  repeat CHURN times
    create Token(hp = 7) in mat as passing
    destroy passing
  ask first(players) for n in 1..2
  do spawn
phase spawn
  destroy victim
  create Token in mat as fresh
  set fresh.hp to 1
  grant tough to fresh
  create Token in fresh.bag
  create Token in fresh.deck
invariant look_back: after spawn
  for t in mat
    expect TEST
"""


@pytest.mark.parametrize("churn", ["0", "100"], ids=["in new slots", "in the slots of a destroyed thing"])
@pytest.mark.parametrize(
    "test",
    [
        "earlier(t.hp) is 3 and earlier(t.healthy) and t.hp is 1",
        "earlier(t not in mat and t.holder is none and t.cell is none)",
        "earlier(empty(t.bag) and cell(t.deck, 1, 1).occupant is none and not has_ability(t, tough))",
        'earlier("{t}") is "Token"',
        "all(earlier(inner.hp) is 3 for inner in t.bag)",
        "earlier(victim.hp is 9 and victim in mat) and victim not in mat",
    ],
)
def test_a_new_thing_was_in_no_zone_and_as_it_was_created(test, churn):
    for wanted, broken in (test, 0), (f"not ({test})", 1):
        game = load_text(GAME.replace("TEST", wanted).replace("CHURN", churn)).start(check=True)
        game.choose("1")
        assert len(game.breaches) == broken
