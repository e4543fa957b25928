import os
import re
from pathlib import Path

import pytest

from rulebones.interpreter import load

DUEL = """
game "Duel"
  players 2
option bonus = 0, from -9 to 9
option noise = 0
card Weapon
  has power: number
deck weapons of Weapon
  | name      | copies | power |
  | Old Sword | 1      | 2     |
  | Stick     | 3      | 0     |
track strength = 0
phase main
  pick weapon from weapons at random
  set strength to weapon.power + bonus
  end game won by if strength > 0 then first(players) else last(players)
metric edge = bonus + noise
metric best = max(weapon.power for weapon in weapons)
"""
QUICK = "--seed 1 --games 40 --test-games 20 --engine python"
BONUS = f"--vary bonus=-3..3 --target edge=2..2.5 {QUICK}"


@pytest.fixture(autouse=True)
def duel(write):
    write("games/duel.rules", DUEL)


def test_the_variant_loads_from_wherever_it_is_written(bones, monkeypatch):
    os.mkdir("far away")
    ran = bones(f"tune games/duel.rules {BONUS} --set noise=1 --out 'far away/even.rules' --json")
    assert (ran.status, ran.json["met"], ran.json["settings"]) == (0, True, {"bonus": 1})
    monkeypatch.chdir("far away")
    assert load("even.rules").options == {"bonus": 1, "noise": 1}
    text = Path("even.rules").read_text()
    assert 'variant "Even" of "../games/duel.rules"' in text and "edge from 2 to 2.5" in text and "bot random" in text


def test_a_cards_numbers_are_tuned_and_only_changes_are_written(bones):
    """Seat 1 wins with the sword, so 1 sword among 3 sticks gives 25%, among 1 stick 50%, and among 2 sticks 33%."""
    vary = "--vary Stick.copies=1..5 --vary 'Old Sword.power=1..4'"
    ran = bones(f"tune games/duel.rules {vary} --target wins=42%..58% {QUICK} --out even.rules")
    assert "The smallest change that meets the target is Stick.copies=1, Old Sword.power=2 (2 steps)." in ran.out
    assert load("even.rules").setting("Stick.copies") == 1
    assert 'extend card "Old Sword"' not in Path("even.rules").read_text()


@pytest.mark.parametrize("stack", ["--with noisy.rules", "--with noisy.rules --with sharp.rules"])
def test_stacked_variants_are_part_of_the_file(bones, write, stack):
    write("noisy.rules", 'variant "Noisy" of "games/duel.rules"\nset noise to -1\n')
    write("sharp.rules", 'variant "Sharp" of "games/duel.rules"\nset bonus to 1\nextend card "Stick" with power = 7\n')
    assert bones(f"tune games/duel.rules {stack} {BONUS} --out even.rules").status == 0
    rules = load("even.rules")
    assert rules.options == {"bonus": 3, "noise": -1} and rules.setting("Stick.power") == 7 * ("sharp" in stack)


def test_no_answer_writes_nothing_and_exits_with_1(bones):
    ran = bones(f"tune games/duel.rules --vary bonus=-3..3 --target edge=5.. {QUICK} --out even.rules")
    assert ran.status == 1 and not os.path.exists("even.rules")
    assert "No setting meets the target. The nearest is bonus=3.\nEvery setting was tried." in ran.out


def test_only_a_variant_that_tuning_wrote_is_replaced(bones, write):
    write("mine.rules", 'variant "Mine" of "games/duel.rules"\n')
    os.link("games/duel.rules", "link.rules")
    for _ in range(2):
        assert bones(f"tune games/duel.rules {BONUS} --out even.rules").status == 0
    for rules, out in [("games/duel.rules", "mine.rules"), ("even.rules", "even.rules"), ("even.rules", "link.rules")]:
        before = Path(out).read_text()
        ran = bones(f"tune {rules} {BONUS} --out {out}")
        assert ran.status == 2 and ran.err.startswith(out) and Path(out).read_text() == before


@pytest.mark.parametrize(
    ("written", "low", "high"),
    [
        ("10%..90%", 0.1, 0.9),
        ("10..90%", 0.1, 0.9),
        (".1...9", 0.1, 0.9),
        ("..57.7%", None, 0.577),
        ("0.1..", 0.1, None),
    ],
)
def test_the_forms_of_a_target(bones, written, low, high):
    target = bones(f"tune games/duel.rules --vary bonus=0..0 --target wins={written} {QUICK} --json").json["targets"]
    assert (target["wins"]["low"], target["wins"]["high"]) == (low, high)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary bonus=0..3 --target wins=45..55", "0%..100%"),
        ("--vary bonus=0..3 --target wins=0.45..55%", "on both ends"),
        ("--vary bonus=0..3 --target wins", "as in wins=45%..55%"),
        ("--vary bonus=0..3 --target edge=1%..2%", "leave out the %"),
        ("--vary bonus=0..3 --target edge=1..2 --target edge=2..3", "twice"),
        ("--vary bonus=0..30 --target edge=1..2", "from -9 to 9"),
        ("--vary bonus=3..0 --target edge=1..2", "from low to high"),
        ("--vary bonus=0..3 --target edge=1..2 --games 0", "from 1 up"),
        ("--vary bonus=0..3 --target edge=1..2 --out nowhere/even.rules", "no such folder"),
        ("--vary bonus=0..3 --target edge=1..2 --out games", "not a file"),
    ],
)
def test_a_wrong_call_is_explained(bones, flags, message):
    ran = bones(f"tune games/duel.rules {flags}")
    assert ran.status == 2 and message in ran.err


def test_the_bundled_variant_is_the_one_that_the_manual_shows_being_found():
    root = Path(__file__).parents[4]
    variant = (root / "rulebooks/game_of_bones/variants/fair_start.rules").read_text(encoding="utf-8")
    assert f"$ cat fair_start.rules\n{variant}```" in (root / "docs/tuning.md").read_text(encoding="utf-8")


def test_games_that_nobody_wins_are_pointed_out(bones, write):
    """Each seat wins 3 games in 10, and nobody wins the other 4."""
    rules = """
        game "Drawish"
          players 2
        option edge = 3
        phase main
          pick drawn from 1..10 at random
          if drawn <= 4
            end game
          end game won by if drawn <= 4 + edge then first(players) else last(players)
    """
    out = bones(f"tune {write('d.rules', rules)} --vary edge=3..4 --target wins=25%..35% --seed 1 --test-games 10").out
    unwon, even = map(float, re.search(r"nobody wins ([\d.]+)% .*\n.* even when wins is ([\d.]+)%", out).groups())
    assert abs(unwon - 40) < 5 and abs(even - 30) < 2.5
