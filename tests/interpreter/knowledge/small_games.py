"""Random two-player games of four cards, small enough to list every history, and full of secrets."""

from random import Random

HEAD = """
game "Small"
  players 2
card Card
  has rank: number
deck pile of Card
  | name | rank |
  | A    | 1    |
  | B    | 2    |
  | C    | 3    |
  | {last} |
die coin: 1, 2
zone bin of Card, hidden
zone table of Card
player
  zone hand of Card, private
  track code = 0, private
  track score = 0
define me = first(players)
define you = last(players)
phase main
  shuffle pile
  deal 1 from pile to me.hand
  deal {dealt} from pile to you.hand
"""
ZONES = ["pile", "bin", "table", "me.hand", "you.hand"]

# In these, P is a player and Q is the other, Z and Y are two zones, U is a zone that is not open, and N is unique.
MOVES = [
    "shuffle {Z}",
    "deal 1 from {Z} to {Y}",
    "deal 1 from {Z} to {Y}",
    "move {Z} to {Y}",
    "move {Z} to {Y}, on top",
    "move {Z} to {Y}\nshuffle {Y}",
    "peek 1 from {U} as c{N}\nreveal c{N} to {P}",
    "peek 1 from {U} as c{N}\nreveal c{N}",
    "if not empty({Z})\n  pick c{N} from {Z} at random\n  move c{N} to {Y}",
    "deal 1 from me.hand to bin\nmove bin to pile, on top\n"
    "if not empty(pile)\n  pick c{N} from pile at random\n  move c{N} to {P}.hand",
]
DEALINGS = [
    "deal 1 from {Z} to {Y}, from bottom",
    "shuffle pile\ndeal 1 from pile to table, from bottom",
    "deal 2 from {Z} to {Y}, from bottom, on top",
    "peek 1 from pile as c{N}, from bottom\nreveal c{N} to {P}",
    "move p.hand to next_player(p).hand for p in players",
    "move take(p.hand, 1) to next_player(p).hand for p in players",
    "deal 1 from pile to table\ndeal 1 from {P}.hand to table\npeek 2 from bin as c{N}\ndeal 1 from bin to {Q}.hand",
    "deal 1 from {P}.hand to table\ndeal 2 from bin to {Q}.hand",
    "move {Z} to {Y}, shuffled",
    "move {Z} to {Y}, shuffled, on top",
    "move first(supply) to {Y}\nshuffle {Y}",
]
CHOICES = [
    "ask {P} for c{N} in {P}.hand, if able\nif c{N} is not none\n  move c{N} to {Y}",
    "ask {P} for c{N} in {P}.hand, secretly, if able\nif c{N} is not none\n  move c{N} to {Y}, on top",
    "ask {P} for c{N} in {Q}.hand, if able\nif c{N} is not none\n  move c{N} to {Y}",
]
FILTERS = [
    "let l{N} = [c for c in {Z} if c.rank > 1]\n"
    "if not empty(l{N})\n  pick c{N} from l{N} at random\n  move c{N} to {Y}",
    "ask {P} for c{N} in [c for c in {P}.hand if c.rank > 1], secretly, if able\n"
    "if c{N} is not none\n  move c{N} to {Y}",
    "ask {P} for c{N} in [c for c in {P}.hand if c.rank > 1], if able\nif c{N} is not none\n  move c{N} to {Y}",
    "for c{N} in [c for p in players for c in p.hand]\n  move c{N} to next_player(c{N}.holder).hand",
]
WORKINGS = [
    "roll coin as r{N}, secretly\nadd r{N}.pips to {P}.code",
    "ask {P} for n{N} in 1..2, secretly\nadd n{N} to {P}.code",
    "ask each p{N} in players for n{N} in 1..2, secretly\n  add n{N} to p{N}.code",
    "if {P}.code > 1\n  roll coin as r{N}, secretly",
    "add sum(c.rank for c in {Q}.hand) to {P}.code",
    "if sum(c.rank for c in {P}.hand) + {P}.code > 2\n  add 1 to {P}.score",
    'if {P}.code > {Q}.code\n  say "{{{P}}} leads."',
    "move [c for c in {P}.hand if c.rank > 2] to bin",
    "move take(sorted(c for c in {P}.hand by c.rank), 1) to {Y}",
]


def small_game(seed, statements=MOVES + CHOICES + WORKINGS, copies=True):
    """A rulebook's text. The first player has a decision to make at the end."""
    random = Random(seed)
    last = "C | 3" if copies and random.random() < 0.3 else "D | 4"
    lines = []
    for number in range(random.randint(3, 6)):
        player, other = random.sample(["me", "you"], 2)
        statement = random.choice(statements)
        source = random.choice(["pile", "you.hand", *ZONES])
        target = random.choice([zone for zone in ZONES if zone != source])
        if "{Z}" not in statement:  # the card comes from a hand
            target = random.choice(["pile", "bin", "table", f"{player if '{Q}.hand' in statement else other}.hand"])
        unseen = random.choice(["pile", "bin", f"{other}.hand"])
        lines += statement.format(P=player, Q=other, Z=source, Y=target, U=unseen, N=number).split("\n")
    body = "".join(f"  {line}\n" for line in [*lines, "ask me for last_word in 1..2"])
    return HEAD.format(last=last, dealt=random.randint(1, 2)) + body


def dealing_game(seed):
    """One that also deals from the bottom, refills a deck, takes from a pile and passes hands."""
    text = small_game(seed, DEALINGS * 2 + MOVES + CHOICES[:1], copies=False)
    supply = 'deck supply of Card, in piles\n  card "E" with rank = 5, copies = 9'
    return text.replace("zone bin of Card, hidden", f"zone bin of Card, hidden, refilled from table\n{supply}")
