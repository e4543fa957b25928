from pathlib import Path
from textwrap import dedent

import pytest

from rulebones.grammar import nodes
from rulebones.interpreter.loading import load_rulebook, rulebook_from_bundle

BASE = """\
game "Base"
  "A game to vary."
  players 2 to 4

option size = 5, from 1 to 9
symbols hit, miss
enum Reach: near, far

piece Unit
  has hp = 1
  has flying = false
  define speed = 2
  show "{name}"
  rule: before turn
    say "one"
  rule: before turn
    say "two"
  action "rest a while" during turn
    say "zz"

piece Hero extends Unit

ability tough(n: number) of Unit
  rule soak: after turn
    say "soak"

deck units of Unit
  | name | hp |
  | Imp  | 1  |
  | Orc  | 2  |
  | Elk  | 3  |
  piece "Old Owl" with hp = 4
    rule hoot: after turn
      say "hoot"

zone spent of Unit

player
  define score = 0

phase main
  do turn

phase turn
  track left = 1
  say "turn"

rule first: after turn
  say "first"

rule second: after turn
  say "second"

scenario plain
  expect true
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a fresh working folder that holds `base.rules`, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(dedent(text), encoding="utf-8")
        return name

    write("base.rules", BASE)
    return write


@pytest.fixture
def variant(write):
    def variant(name, body="", of="base", header=""):
        block = f"  {header}\n" if header else ""
        return write(f"{name}.rules", f'variant "{name.upper()}" of "{of}.rules"\n{block}{dedent(body)}\n')

    return variant


@pytest.fixture
def load():
    """Loads, and holds the result to what is true of every rulebook."""

    def load(name, *variants):
        rulebook = load_rulebook(name, variants)
        again = rulebook_from_bundle(rulebook.bundle)
        assert (again.header, again.declarations) == (rulebook.header, rulebook.declarations)
        assert again.inherited_scenarios == rulebook.inherited_scenarios
        every = [node for declaration in rulebook.declarations for node in nodes.walk(declaration)]
        assert len(set(map(id, every))) == len(every)
        left_over = nodes.Include | nodes.Replace | nodes.Remove | nodes.Extend | nodes.SetOption
        assert not [node for node in every if isinstance(node, left_over)]
        return rulebook

    return load
