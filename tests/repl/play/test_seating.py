from pathlib import Path

import pytest

TURNS = 'game "Turns"\n  players 1 to 2\nphase main\n  for p in players\n    ask p for n in 1..2\n'


@pytest.mark.parametrize(
    ("flags", "is_told"),
    [
        ("--bot random", True),
        ("--bot random --paused", True),
        ("--bot random --players 1", False),
        ("--bot random --players 2", False),
        ("--bot 1=random", False),
    ],
)
def test_a_bot_that_takes_the_only_seat_unasked_says_how_to_join_it(play, flags, is_told):
    Path("turns.rules").write_text(TURNS)
    assert play(f"turns.rules {flags}").errors.count("add --players 2") == is_told


def test_auto_game_says_why_it_stops_at_another_person(play):
    Path("turns.rules").write_text(TURNS)
    replies = play("turns.rules --players 2", "auto game", "auto game").replies
    assert "plays only the seat that typed it" in replies[1] and "only the seat" not in replies[2]
    assert "only the seat" not in play("turns.rules --players 2 --bot random", "auto game").text
