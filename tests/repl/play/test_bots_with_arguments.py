"""Bots with arguments at the prompt, and in saves."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stall(folder):
    text = (Path(__file__).parents[2] / "examples/stall.rules").read_text(encoding="utf-8")
    (folder / "stall.rules").write_text(text.replace("Salt, Fine: 1=", "Salt:1:a"), encoding="utf-8")


def test_hint_and_auto_take_arguments(play):
    played = play("stall.rules", "hint plus(Long Rope)", "hint", "hint plus(Lanp)", "auto choice plus(Cook's Pie, 9)")
    assert "plus(Long Rope) would choose 2) buy Long Rope" in played.replies[1]
    assert "roper would choose" in played.replies[2]
    assert "Did you mean 'Lamp'?" in played.replies[3]
    assert "buy Cook's Pie" in played.replies[4].partition("──")[0]


@pytest.mark.parametrize("again", ["--load begun.json", "--resume"])
def test_a_save_keeps_a_bots_arguments(play, again):
    play("stall.rules --bot 2=plus(Salt:1:a,bonus=9)", "save begun.json")
    assert "Player 2: buy Salt:1:a" in play(again, "1").replies[1]
