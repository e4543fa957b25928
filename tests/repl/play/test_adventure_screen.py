"""Too Many Bones can be played from its screen: the notes are true, and the words can be looked up."""

import re
from functools import cache
from random import Random

import pytest

from rulebones.interpreter import load, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.runtime.model import Watcher

pytestmark = pytest.mark.slow
IN_BATTLE = ["hunt Mother", "2", "Quillow", "Brannock", "train HP", "train HP", "Take a lesson"]
IN_BATTLE += ["train Dex", "train HP"] * 2 + ["rest", "rest", "Tip", "A4", "B3"]
IN_BATTLE += ['do do given_loot(last(gearlocs), "Turnip Broth")']
GAME = "too_many_bones --seed 1 --author"


@cache
def adventure():
    return load("too_many_bones")


class FirstRoll(Watcher):
    """Counts the dice of the first Gearloc's roll that it hears."""

    def __init__(self):
        self.dice, self.over = [], False

    def rolled(self, state, dice, roll, hidden):
        running = [routine.name for routine in state.running()]
        self.over |= "roll_gearloc_dice" not in running
        if not self.over and running.count("roll_skill") <= 1:  # a second one is a reroll
            self.dice += (die.name or "skill" for die in dice)


def dice_promised(note):
    parts = re.search(r"[Rr]oll (.*)\.", note)[1].split(", ")
    basic = {"atk": "attack_die", "def": "defence_die"}
    counted = (re.fullmatch(r"(\d+) (atk|def)", part) for part in parts if part != "no dice")
    return sorted(die for found in counted for die in ([basic[found[2]]] * int(found[1]) if found else ["skill"]))


def test_an_attack_rolls_the_dice_that_its_note_names():
    compared = 0
    for seed in range(6):
        rules = adventure().with_options({"party_size": 1 + seed % 4})
        game, bot, random = rules.start(seed=seed), bot_named(rules, "veteran"), Random(seed)
        while not game.over:
            for choice in game.choices:
                if choice.action in ("attack_foe", "defend") and (promised := dice_promised(choice.note)):
                    trial = game.clone()
                    trial.state.watcher = heard = FirstRoll()
                    trial.choose(choice.label)
                    assert sorted(heard.dice[: len(promised)]) == promised, choice.note
                    compared += 1
            game.choose(game.choices[bot(game, random)])
    assert compared > 500


@pytest.mark.parametrize("dice", range(5))
def test_training_says_its_chance(dice):
    text = f"""variant "V" of "too_many_bones"
replace phase main
  do given_recruit(attack = {dice}, defence = {dice}) as recruit
  do training_attempt(recruit.unit)"""
    notes = {choice.label: choice.note for choice in load_text(text).start(seed=0).choices}
    assert notes["train Atk"].startswith(f"{(5 / 6) ** dice:.0%} ")
    assert notes["train Def"].startswith(f"{(8 / 9) ** dice:.0%} ")
    assert notes["train HP"].startswith("100% ")


def test_the_battle_shows_each_unit_in_full_and_whose_turn_it_is(play):
    screen = play(GAME, *IN_BATTLE).replies[len(IN_BATTLE)]
    assert re.search(r"▸ \d +Quillow +A4 +█+ 7/7 +Atk 2 +Def 0 +ranged", screen)
    assert re.search(r"  5 +Lurcher +[A-D]2 +█+ 2/2 +Atk 1 +Def 0 +melee +loping 2", screen)


def test_a_knocked_out_gearloc_stays_on_the_screen(play):
    screen = play(GAME, *IN_BATTLE, "do do damage(last(gearlocs), 99)").replies[len(IN_BATTLE) + 1]
    assert re.search(r"Brannock .* 0/8 .* knocked out", screen)


def test_a_large_terminal_explains_the_keywords_and_the_dice(play, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    monkeypatch.setenv("LINES", "60")
    screen = play(GAME, *IN_BATTLE).replies[len(IN_BATTLE)]
    assert all(part in screen for part in ("loping 2: Moves 2 cells", "Plumb Shot", "Mother Sump"))


def test_look_gives_a_character_sheet_and_an_overview(play):
    lines = "look Brannock", "look", "look Backup Plan"
    sheet, table, plan = play(GAME, *IN_BATTLE, *lines).replies[len(IN_BATTLE) + 1 :][:3]
    assert all(part in sheet for part in ("Dex 4, Atk 1, Def 2", "Innate", "Rivet Punch", "Piledriver", "Loot"))
    assert not any(part in sheet for part in ("intent", "controller", "this much", "[hit]"))
    assert all(part in table for part in ("Brannock's skills", "Brannock's loot", "Mother Sump"))
    assert plan.startswith("Backup Plan: ") and "Skerrit" not in plan


def test_every_word_of_the_game_can_be_looked_up(play):
    program = adventure().engine.program
    seen = play(f"{GAME} --set party_size=2 --no-check", *["auto choice"] * 250).text
    places = re.findall(r"^── Player 1 · (.*?) ─", seen, re.MULTILINE)
    headings = {phase for place in places for phase in place.split(" › ")}  # noqa: RUF001
    cards = [card for zone in program.zones for card in zone.cards]
    words = {
        *headings,
        *(card.name for card in cards),
        *(ability.name.replace("_", " ") for card in cards for ability, _ in program.card_code[card].abilities),
        *(name for name in program.symbols if name != "pips"),
        *(word for name in ("Status", "Reach", "Stat", "Slot", "Preference") for word in program.types[name].words),
        *("Day", "Progress", "Round", "Queue", "Bones", "Ready", "Active", "Locked", "Banked", "Innate", "Party"),
        *("attack", "target", "defend", "pick dice", "move", "apply", "finish", "end turn", "bank", "scout", "search"),
        *("mire", "brigand", "clockwork", "gloom", "crag", "size", "defeat"),
    }
    replies = play(GAME, *IN_BATTLE, *(f":look {word}" for word in sorted(words))).replies[len(IN_BATTLE) + 1 :]
    failed = [
        word
        for word, reply in zip(sorted(words), replies, strict=False)
        if re.match("# |Nothing in|The rules use", reply)
    ]
    assert len(headings) > 15 and len(replies) >= len(words) and failed == []
    assert not any(re.search(r"\[(and )?ailment\]|rules:\d", reply) for reply in replies)


def test_the_end_has_a_summary(play):
    ending = play(f"{GAME} --set party_size=2", "auto game").replies[1].partition("── The end")[2]
    assert all(part in ending for part in ("Day ", "Tyrant", "Encounters won", "Skills", "Game over"))
