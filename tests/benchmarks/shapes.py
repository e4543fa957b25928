"""Rulebooks that are large in one way each. A shape is some lines, of which those with `#` are repeated and numbered.

`#` is the number of the repeat and `@` the one before it. Within a line, what stands in «» is repeated instead.
"""

import re

HEADER = 'game "Shape"\n  players 1\ncard Chip\nzone bag of Chip, in play\ntrack n = 0\nphase ping\n'
MAIN = "phase main\n  do ping\n"
ASK = "ask first(players)"

SHAPES = {
    "statements": ["phase main", "  add # to n"],
    "local names": ["phase main", "  let v# = n"],
    "local names and blocks": ["phase main", "  let v# = n\n  if v# > 0\n    add 1 to n"],
    "asks in a row": ["phase main", f"  {ASK} for v# in 1..2"],
    "asks in loops": ["phase main", f'  let v# = n\n  repeat 2 times\n    {ASK} for a in 1..2 "Well?"'],
    "a chain of else if": ["phase main\n  if n < 0\n    say n", f"  else if n is #\n    {ASK} for a in 1..2"],
    "a long list": ["phase main\n  say count([«#, »0])"],
    "a long text": ['phase main\n  say "«{n} »"'],
    "a long label": [f'phase main\n  {ASK}\naction a "«{{n}} »" during main'],
    "requirements": [f"phase main\n  {ASK}\naction a during main", "  require n < # + 1"],
    "a long expectation": [MAIN, "invariant i\n  expect all([«n < #, »true])"],
    "tracks": [MAIN, "track t# = #"],
    "tracks that follow one another": [MAIN, "track t0: number = 0", "track t#: number = t@"],
    "parameters": ["phase main\n  do wide(«#, »0)\nphase wide(«p#: number, »z: number)"],
    "fields": [MAIN, 'deck d of Wide\n  card "A"\ncard Wide', "  track f# = #"],
    "kinds": [MAIN, "card K#\nzone z# of K#"],
    "kinds that extend one another": [MAIN, "card K0", "card K# extends K@\n  track f# = 1"],
    "kinds and moves": ["card K#\nzone z# of K#\nphase p#(k: K#, z: zone of K#)\n  move k to z\n  say k.holder", MAIN],
    "fields and entries": [MAIN, "card Wide", "  has f# = #", "deck d of Wide", '  card "C#"\n    track own = 1'],
    "enum values": [MAIN, "enum E: «e#, »z"],
    "faces": ["symbols «s#, »z\ndie d: «s#, »z\nphase main\n  roll d as r"],
    "options": [MAIN, "option o# = #"],
    "rules of one event": [MAIN, "rule r#: after ping if n < #\n  add 1 to n"],
    "unnamed rules": [MAIN, "extend card Chip", "  rule: after ping\n    add # to n"],
    "replacements": [MAIN, "rule r#: instead of ping if n > 0\n  do ping"],
    "modifiers": ["define d = 1\nphase main\n  set n to d", "rule r#: modify d to result + 1"],
    "actions": [f"phase main\n  {ASK}", "action a# during main\n  add 1 to n"],
    "an action of many phases": [MAIN, "phase p#\n  track t = 1", "action a during «p#, »main"],
    "phases in a ring": [MAIN, "phase p0\n  do p1", "phase p#\n  if n > 0\n    do p@\n    do p0"],
    "defines in a ring": [MAIN, "define d0 = if n > 0 then d1 else 0", "define d# = d0 + 1"],
    "names that take their type late": ["phase main\n  let v0 = 1", "  let v# = []\n  add 1 to v#"],
    "lists ever deeper": ["phase main\n  let v0 = 1", "  let v# = [v@]"],
    "abilities": [MAIN, "ability a# of Chip\n  rule: after ping\n    add 1 to n"],
    "entries in play": [MAIN, "deck d of Chip, in play", '  card "C#"\n    rule: after ping\n      add 1 to n'],
    "decks": [MAIN, 'deck d# of Chip\n  card "C#"'],
    "rows that name rows": [
        MAIN, "card Link\n  has to: Link\ndeck d of Link\n  | name | to |\n  | C0 | |", "  | C# | C@ |"
    ],
    "extensions": [MAIN, "deck d of Chip", 'extend deck d\n  card "C#"'],
    "scenarios": [MAIN, "scenario s#\n  expect n < #"],
    "preferences": [f"phase main\n  {ASK}\naction a during main\nstrategy s", "  prefer a by #"],
    "unknown names": ["track known# = 1", "phase main", "  set n to unknown#"],
    "mistakes on one line": ["phase main\n  say [«oops#, »0]"],
    "a chain of operators": ["phase main\n  set n to «1+»1"],
    "a chain of negations": ["phase main\n  set n to «- »1"],
}  # fmt: skip


def shaped(name, repeats):
    def repeated(text, between):
        return between.join(text.replace("#", str(n)).replace("@", str(n - 1)) for n in range(1, repeats + 1))

    lines = (re.sub("«(.*?)»", lambda found: repeated(found[1], ""), line) for line in SHAPES[name])
    return HEADER + "".join((repeated(line, "\n") if "#" in line else line) + "\n" for line in lines)
