"""Each limit, with a way to write a rulebook that just meets it or just passes it."""

import re
from collections.abc import Callable
from typing import NamedTuple

HEADER = 'game "Edge"\n  players 1\ncard Chip\n  has value = 1\nzone bag of Chip\ndie d2: 1, 2\ntrack n = 0\n'
PLACE = re.compile(r"\.(rules|csv):\d+:\d+|\.json")
MEGABYTE = 2**20
PLAY = "simulate game.rules --games 1 --jobs 1 --seed 1"


class Edge(NamedTuple):
    files: Callable[[int], dict]
    most: int
    words: str
    """In the error for one more."""
    slow: bool = False
    beyond: int = 0
    """What is surely too much, where the limit counts in other units."""


def game(*lines, main=("add 1 to n",)):
    body = "".join(f"  {line}\n" for line in [*main, "ask first(players) for last in 1..2"])
    return {"game.rules": HEADER + "".join(f"{line}\n" for line in lines) + f"phase main\n{body}"}


def playing(*lines):
    return game(main=lines)


def filled(start, line, size):
    """So many bytes, of numbered lines as far as they go."""
    count = (size - len(start) - 1) // len(line.format(0))
    text = start + "".join(line.format(number) for number in range(count))
    return text.ljust(size - 1) + "\n"


def rules_of_size(size):
    rule = "phase p{0:05}(k: number)\n  if n + k > 3 and empty(bag)\n    add k * 2 to n\n"
    return {"game.rules": filled(game()["game.rules"], rule, size)}


def sheet_of_size(size):
    sheet = filled("name,value,description\n", "Card {0:06},3," + "words " * 20 + "\n", size)
    return game('deck cards of Chip from "cards.csv"') | {"cards.csv": sheet}


def sheet_of_cells(cells):
    columns = [f"c{number}" for number in range(100)]
    rows = [",".join(columns), *[",".join("1" * 100)] * -(-cells // 100)]
    kind = ["card Wide", *(f"  has {column} = 0" for column in columns)]
    return game(*kind, 'deck cards of Wide from "cards.csv"') | {"cards.csv": "\n".join(rows)}


def patterns(count):
    reads = [f'  read "{{n}}{"+" * length}" as n' for length in range(1, count + 1)]
    sheet = "name,value\n" + "".join(f"C{length},1{'+' * length}\n" for length in range(1, count + 1))
    return game('deck cards of Chip from "cards.csv"', *reads) | {"cards.csv": sheet}


def fields(entries):
    """A kind of 1,000 fields, and entries that have one more. `Chip` has one too, so 998 entries make 999,999."""
    kind = ["card Wide", *(f"  has f{n} = 0" for n in range(1000))]
    return game(*kind, "deck d of Wide", *(f'  card "C{n}"\n    track own = 1' for n in range(entries)))


def includes(depth):
    files = {f"{n}.rules": f'include "{n + 1}.rules"' if n < depth else "" for n in range(1, depth + 1)}
    return game('include "1.rules"') | files


def bases(depth):
    names = ["game", *range(depth)]
    variants = {f"{names[n]}.rules": f'variant "V{n}" of "{n}.rules"' for n in range(depth)}
    return variants | {f"{depth - 1}.rules": game()["game.rules"]}


def chain(sort, depth):
    if sort == "define":
        return [*(f"define v{n} = v{n + 1} + 1" for n in range(1, depth)), f"define v{depth} = n"]
    return [*(f"phase p{n}\n  do p{n + 1}" for n in range(1, depth)), f"phase p{depth}\n  add 1 to n"]


def offering(*heading):
    return game("action act during main", *(f"  {line}" for line in heading), main=["ask first(players)"])


def doubled(name, first, size):
    """Lines that make a list or a text of that length."""
    lines = [f"let {name} = {first}"]
    for bit in f"{size:b}"[1:]:
        lines += [f"add {name} to {name}", *[f"add {first} to {name}"] * int(bit)]
    return lines


RECURSION = "phase dive(k: number)\n  if k > 1\n    do dive(k - 1)"
COUNTDOWN = "define down(k: number) = if k > 1 then down(k - 1) else 0"

EDGES = {
    "size of rules": Edge(rules_of_size, MEGABYTE, "1 MB", slow=True),
    "size of spreadsheets": Edge(sheet_of_size, 10 * MEGABYTE, "10 MB", slow=True),
    "cells of spreadsheets": Edge(sheet_of_cells, 1_000_000, "1,000,000 cells", slow=True),
    "patterns of a spreadsheet": Edge(patterns, 50, "50 texts with braces"),
    "blocks": Edge(lambda n: playing(*(" " * k + "repeat 1 times" for k in range(n - 1)), " " * n + "say n"), 50, "50"),
    "expressions": Edge(lambda n: playing("set n to n" + " + n" * n), 200, "200"),
    "nested comprehensions": Edge(lambda n: playing("let xs = " + "[x for x in " * n + "bag" + "]" * n), 200, "200"),
    "includes": Edge(includes, 32, "32"),
    "bases": Edge(bases, 32, "32"),
    "subkinds": Edge(lambda n: game("card K0", *(f"card K{k + 1} extends K{k}" for k in range(n - 1))), 32, "32"),
    "values in a declaration": Edge(lambda n: playing(f"let xs = [{'n, ' * n}n]"), 49_900, "50,000", True, 50_000),
    "choose lines": Edge(lambda n: offering(*(f"choose c{k} in 1..1" for k in range(n))), 16, "16"),
    "players": Edge(lambda n: {"game.rules": game()["game.rules"].replace("players 1", f"players {n}")}, 100, "100"),
    "copies": Edge(lambda n: game("deck cards of Chip", f'  card "A" with copies = {n - 1}'), 100_000, "100,000", True),
    "fields": Edge(fields, 998, "1,000,000 fields", slow=True),
    "create": Edge(lambda n: playing(f"repeat {n - 1} times", "  create Chip in bag"), 100_000, "100,000", True),
    "grid cells": Edge(lambda n: game(f"grid mat of Chip, 1 by {n - 1}"), 100_000, "100,000", slow=True),
    "lists": Edge(lambda n: playing(*doubled("xs", "[1]", n)), 1_000_000, "1,000,000"),
    "comprehensions": Edge(lambda n: playing(f"let xs = [x for x in 1..{n}]"), 1_000_000, "1,000,000"),
    "texts": Edge(lambda n: playing(*doubled("t", '"a"', n)), 1_000_000, "1,000,000"),
    "ranges": Edge(lambda n: playing(f"set n to count(0..{n - 1}) - last(1..{n - 1})"), 2**63 - 1, "64 bits"),
    "combinations": Edge(lambda n: offering(f"choose a in 1..{n}", "require a < 3"), 1_000_000, "1,000,000"),
    "choices of an action": Edge(lambda n: offering(f"choose a in 1..{n}"), 100_000, "100,000"),
    "choices of a value": Edge(lambda n: playing(f"ask first(players) for a in 1..{n}"), 100_000, "100,000"),
    "steps": Edge(lambda n: playing(f"repeat {n} times", "  set n to 1"), 9_999_900, "10,000,000", True, 10_000_001),
    "frames": Edge(lambda n: game(RECURSION, main=[f"do dive({n})"]), 1000, "1,000"),
    "a chain of phases": Edge(lambda n: game(*chain("phase", n), main=["do p1"]), 999, "1,000"),
    "recursive defines": Edge(lambda n: game(COUNTDOWN, main=[f"set n to down({n})"]), 100, "100"),
    "a chain of defines": Edge(lambda n: game(*chain("define", n), main=["set n to v1"]), 100, "100"),
    "numbers": Edge(lambda n: playing(f"set n to {n - 1}", "add 1 to n"), 2**63 - 1, "64 bits"),
    "dice": Edge(lambda n: playing(f"roll {n} of d2 as rolled"), 10_000, "10,000"),
    "decisions": Edge(
        lambda n: playing(f"repeat {n - 1} times", "  ask first(players) for a in 1..2"), 100_000, "100,000", True
    ),
}
