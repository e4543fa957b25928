"""A rulebook with dice, a standard pack and the usual hands."""

SUITS = ("clubs", "diamonds", "hearts", "spades")
PACK = "\n".join(f"  | {rank} of {suit} | {rank} | {suit} |" for suit in SUITS for rank in range(2, 15))
TABLE = f"""game "Table"
  players 2
option needed = 5
enum Suit: {", ".join(SUITS)}
symbols hit, guard
die d4: 1, 2, 3, 4
die d6: 1, 2, 3, 4, 5, 6
die fight: hit, hit, hit 2, hit + guard, guard, blank
card Card
  has rank: number
  has suit: Suit
deck pack of Card
  | name | rank | suit |
{PACK}
player
  zone hand of Card, private
  track bid = 2, private
track lying: roll

define groups(values: list of number) = sorted(count(v for v in values if v is n) for n in distinct(values))
define pips_of(dice: roll) = [f.pips for f in dice.faces]
define full_house(dice: roll) = groups(pips_of(dice)) is [2, 3]
define of_a_kind(dice: roll) = max(groups(pips_of(dice))) >= needed
define run(values: list of number) = count(distinct(values)) is 5 and max(values) - min(values) is 4
define flush(cards: list of Card) = count(distinct(c.suit for c in cards)) is 1
define straight(cards: list of Card) = run([c.rank for c in cards]) or sorted(c.rank for c in cards) is [2, 3, 4, 5, 14]
define lies_high = lying.pips > 7

phase main
  shuffle pack
  for p in players
    deal 4 from pack to p.hand
  ask first(players) for n in 1..2
  peek 2 from pack as top
  reveal first(top) to first(players)
  ask first(players) for m in 1..2
"""
