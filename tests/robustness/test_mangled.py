"""A damaged rulebook, spreadsheet or save gets a message that says where, and leaves the terminal alone."""

import io
import json
import random
import re
from pathlib import Path

import openpyxl
import pytest

from rulebones.grammar.limits import find_control_character
from rulebones.interpreter import load

from .mangling import VALUES, bytes_mangled, json_mangled, text_mangled

EXAMPLES = {path.name: path.read_text() for path in sorted(Path(__file__).parent.parent.glob("examples/*.rules"))}
PLAY = "1\n1\nlook\nhistory\nundo\n1\nsave again.json\n"
GAME = """
game "Hoard"
  players 2
option motto = "Onward"
option prize = "Ring", from pile
enum Shine: dull, bright
symbols hit
card Gem
  has worth: number
  has shine = dull
  has cursed = false
  has luck: die
  has twin: Gem
  has sizes: list of number
  show "{name} {worth} {description}"
ability heavy(weight: number) of Gem
  rule: after take
    say "{self} weighs {weight}. {motto}"
deck pile of Gem from "SHEET"
player
  zone hand of Gem, private, in play
phase take(p: Player)
  ask p for how in ["quickly", motto]
  draw gem from pile to p.hand
  roll gem.luck as rolled
  pick extra from 1..6 at random
phase main
  shuffle pile
  take turns as p until empty(pile)
    do take(p)
"""
SHEET = """name,copies,worth,shine,cursed,luck,twin,sizes,abilities,description
Ring,2,5,bright,yes,"hit, hit 2, blank",Crown,"1, 2",heavy 1,Small and round
Crown,1,9,dull,no,"1, 2, 3",,3,,
Pebble,4,0,,,blank,Pebble,,"heavy 2, heavy 3",Just a stone
"""


def hoard(sheet, name="gems.csv"):
    return {"game.rules": GAME.replace("SHEET", name), name: sheet}


@pytest.fixture
def tries(effort, first_seed):
    return lambda count: (random.Random(f"{first_seed} {number}") for number in range(count * effort))


def judge(ran, statuses, place, files):
    told = f"{ran.output}\n{files}"
    assert ran.status in statuses and "Traceback" not in ran.output, told
    assert not find_control_character(ran.output), ascii(told)
    assert ran.status == 0 or re.search(place, ran.output), told
    return ran.status


@pytest.mark.slow
def test_rulebooks(bones, tries):
    statuses = set()
    for rng in tries(16):
        name = rng.choice(list(EXAMPLES))
        files = EXAMPLES | {name: text_mangled(EXAMPLES[name], rng)}
        command = rng.choice([f"check {name}", f"play {name} --seed 1", f"simulate {name} --games 2 --jobs 1 --seed 1"])
        ran = bones(files, command, PLAY, STEPS=100_000, DECISIONS=2000)
        statuses.add(judge(ran, (0, 1), r"\.rules:\d+:\d+: |has not ended", files[name]))
    assert statuses == {0, 1}


@pytest.mark.slow
def test_spreadsheets(bones, tries):
    statuses = set()
    for rng in tries(12):
        files = hoard(text_mangled(SHEET, rng))
        ran = bones(files, "play game.rules --seed 1", PLAY)
        statuses.add(judge(ran, (0, 1), r"(gems\.csv|game\.rules):\d+:\d+: ", files["gems.csv"]))
    assert statuses == {0, 1}


def test_workbooks(bones, tries):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "worth"])
    book.active.append(["Ring", 5])
    book.save(saved)
    for rng in tries(2):
        ran = bones(hoard(bytes_mangled(saved.getvalue(), rng), "gems.xlsx"), "check game.rules")
        judge(ran, (0, 1), r"gems\.xlsx:\d+:\d+: ", "")


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hoard")
    for name, text in hoard(SHEET).items():
        (folder / name).write_text(text)
    game = load(folder / "game.rules").start(seed=1)
    game.choose("quickly")
    game.edit("set take.p to take.p")
    game = game.resample(0, seed=1)
    game.choose("Onward")
    game.save(folder / "game.json")
    return (folder / "game.json").read_text()


@pytest.mark.slow
def test_saves(bones, tries, save):
    statuses = set()
    for rng in tries(20):
        damaged = rng.choice([json_mangled, json_mangled, json_mangled, text_mangled])(save, rng)
        statuses.add(judge(bones({"a.json": damaged}, "play --load a.json", PLAY), (0, 2), r"a\.json", damaged))
    assert statuses == {0, 2}


@pytest.mark.slow
def test_saves_with_a_journal_and_the_prompts_own_notes(bones, tries, save):
    for rng in tries(8):
        notes = {"play": {"bots": {"1": rng.choice(["random", *VALUES])}}, "message": rng.choice(VALUES)}
        change = json.dumps({"keep": 2, "steps": json.loads(save)["steps"][2:], "notes": notes})
        damaged = save + json_mangled(change, rng)
        judge(bones({"a.json": damaged}, "play --load a.json", PLAY), (0, 2), r"a\.json", damaged)
