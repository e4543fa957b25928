"""Generates small games about secrets, each of which keeps a ledger of what every player has seen.

A game is a few parts, run one after another. Each part writes in `p.ledger` exactly what player `p` would learn at a
real table. So two histories differ only in what a seat has not seen when that seat's ledgers are equal, and this does
not rest on anything that the interpreter thinks a seat sees.
"""

from random import Random
from textwrap import dedent, indent

COMMON = """\
game "Ledger"
  players 2
card Card
  has rank: number
  show "{name}/{rank}"
deck pile of Card
  | name  | rank |
  | Ace   | 1    |
  | Two   | 2    |
  | Three | 3    |
  card "Ace"
    rule: modify might to result + 10
    rule: forbid knock
    when weigh
      do stow(holder, holder.bid)
die coin: 0, 1
zone table of Card
zone bin of Card, hidden
track ace = named(pile, "Ace")
track pot = 0
track motto = ""
track code = 0, private
player
  zone hand of Card, private, in play
  track bid = 0, private
  track ledger: list of text, private, as bookkeeping
  define strength = sum(c.rank for c in hand)
define me = first(players)
define you = last(players)
define might(p: Player) = p.seat
define doubled(n: number) = 2 * n
phase learn(who: list of Player, fact: text)
  for p in who
    add fact to p.ledger
phase wait(p: Player)
  ask p for n in [0]
phase show_number(p: Player, n: number)
  ask p
action go_on "go on {n} {ace in you.hand} {doubled(me.bid)} {you.strength}" during show_number
  note "It is {n}."
  do learn(players, "went on")
action knock "knock" during show_number
  require me.strength > you.strength, "You are weaker."
  require pot > 50, "Too early."
phase stow(p: Player, n: number)
  set p.bid to n
phase weigh(card: Card)
  "Only the Ace has anything to say."
phase duel(p: Player)
  ask p, secretly
action feint "feint {n}" during duel
  choose n in 1..2
  do learn([p], "feint {n}")
  set p.bid to n
  do wait(next_player(p))
phase main
  shuffle pile
  for p in players
    draw c from pile to p.hand
    do learn([p], "dealt {c.name}")
"""

PARTS = {
    "a secret bid": """
        ask P for b in 1..2, secretly
        set P.bid to b
        do learn([P], "bid {b}")
    """,
    "a question for one hand only": """
        ask P for c in P.hand if c.rank is 2, optional, secretly
        do learn([P], "held back {c is none}")
        roll coin as tossed
        if tossed.pips is 1
          do learn(players, "heads")
    """,
    "secret tries": """
        let tries = 0
        while tries < 2
          ask P for again in [true, false], secretly
          do learn([P], "again {again}")
          add (if again then 1 else 2) to tries
        add 1 to pot
    """,
    "a roll stowed by another phase": """
        roll coin as tossed
        do stow(P, tossed.pips)
        do learn([P], "stowed {P.bid}")
    """,
    "a hand's strength as a parameter": """
        let n = doubled(P.strength)
        do show_number(Q, n)
    """,
    "a bid as a parameter": """
        ask P for b in 1..2, secretly
        do learn([P], "thought of {b}")
        do show_number(Q, b)
    """,
    "a count kept in a let": """
        let odd = 0
        for c in P.hand if c.rank % 2 is 1
          add 1 to odd
        ask Q for n in [1]
          note "{odd} odd"
        do show_number(Q, odd)
    """,
    "a count that a secret cuts short": """
        let steps = 0
        for n in 1..3
          if P.strength is n
            break
          set steps to n
        do show_number(Q, steps)
    """,
    "a secret kept in a table": """
        let worth = [1: 0]
        add P.strength to worth[1]
        do show_number(Q, worth[1])
    """,
    "a hidden card's own text": """
        do weigh(first(P.hand))
    """,
    "a secret action": """
        do duel(P)
    """,
    "a text that names a card": """
        set motto to "I hold {first(P.hand)}"
        say motto
    """,
    "a branch that shows nothing": """
        if ace in P.hand
          do stow(P, 7)
          add 1 to pot
        else
          do stow(P, 8)
          add 1 to pot
        do learn([P], "stowed {P.bid}")
    """,
    "a revealed bid": """
        reveal P.bid to Q
        do learn([Q], "shown the bid {P.bid}")
    """,
    "a secret code": """
        pick n from 1..2 at random
        set code to n
        reveal code to P
        do learn([P], "code {n}")
    """,
    "a card put away": """
        for c in take(P.hand, 1)
          move c to bin
    """,
    "a card played": """
        for c in take(P.hand, 1)
          do learn(players, "played {c.name}")
          move c to table
    """,
}

EXPRESSIONS = (
    "me.hand", "you.hand", "pile", "bin", "me.bid", "you.bid", "code", "me.strength", "you.strength", "might(me)",
    "n", "b", "ace", "ace.rank", "ace.holder", "ace in you.hand", "ace in me.hand", "ace in pile", "ace in bin",
    "you.hand is [ace]", "count(me.hand - [ace])", "count([ace] - you.hand)", "position(bin, ace)",
    "count(distinct(you.hand + [ace]))", "first(you.hand) is ace", 'named(you.hand, "Ace") is none', "can(knock)",
    "motto", 'motto is "I hold Ace/1"', 'motto in ["I hold Two/2"]', 'count(distinct([motto, "I hold Ace/1"]))',
    'join(you.hand, "") is "Ace/1"', '"{you.hand}" < "B"',
)  # fmt: skip

FAILING_EDITS = (
    "draw c from you.hand to table; expect c.rank is 0",
    "move ace to table; let x = 1 / (count(you.hand) - count(me.hand)); expect false",
    "reveal you.bid; expect you.bid is 99",
    "expect first(you.hand) is none and first(me.hand) is none and false",
    "expect count(you.hand) is 9, motto",
)


def game_of(parts: list[tuple[str, int]]) -> str:
    """Each part comes with the seat that plays `P` in it. The other seat is `Q`."""
    phases, calls = [], []
    for number, (name, seat) in enumerate(parts):
        body = indent(dedent(PARTS[name]).strip(), "  ")
        phases.append(f"phase part_{number}(P: Player, Q: Player)\n{body}\n")
        who = "me, you" if seat == 0 else "you, me"
        calls.append(f'  do learn(players, "part {number}")\n  do part_{number}({who})\n')
    ending = '  do learn(players, "last")\n  do wait(me)\n  do learn(players, "end")\n  do wait(you)\n'
    return COMMON + "".join(calls) + ending + "".join(phases)


def generated_game(seed: int) -> str:
    random = Random(seed)
    return game_of([(name, random.randrange(2)) for name in random.sample(sorted(PARTS), 3)])
