"""When all pass cards at once, nobody can pass on a card that they have only just been given."""

from random import Random

from rulebones.interpreter import load_text

PASSING = """game "Passing"
  players 4
card Card
deck pack of Card
  card "{rank}" for rank in 1..24
zone table of Card
player
  zone hand of Card, private
phase main
  shuffle pack
  deal 6 from pack to p.hand for p in players
  ask each p in players for cards in p.hand, taking 3
    move cards to next_player(p).hand
  repeat 6 times
    for p in players
      ask p for card in p.hand
      move card to table
"""


def test_a_deal_is_found_without_trial_and_error():
    game, random = load_text(PASSING).start(seed=1), Random(1)
    while not game.over:
        game.choose(random.choice(game.choices))
    for seat in range(4):
        for seed in range(3):
            dealer = game.rules.knower.deal(game.past, seat, seed, patience=0)
            # One replay has 37 steps. Each of the rivals' 27 choices may be mended once, going back at most 12 steps.
            assert not dealer.anchored and dealer.work <= 37 + 27 * 13
            assert game.dealt_by(dealer).view(seat) == game.view(seat)
