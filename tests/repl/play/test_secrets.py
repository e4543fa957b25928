"""No secret shows through the board, the log, undo, a label, a count or the debugger."""

import re
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "secrets"
SECOND_SEATS = re.compile(r"Zither|Zebra|zebra|800\d|\b21[12]\b|\b90\d\b|\b111\d\b|whisper|hush")
QUESTIONS = (
    "look", "look zones", "look hand", "look Player 2", "log all", "where", "why", "why murmurs", "why plan",
    "why hand",
    "why last(players).hand", "why last(players).plan", "trace last", "eval last(players).hand", "rules", "scenario",
    "eval last(players).plan", "eval first(last(players).hand).code", "eval [p.code for p in last(players).hand]",
    "watch last(players).plan", "watch last(players).hand", "break last(players).plan > 0", "choices",
    'do say "{last(players).hand} {last(players).plan}"', "do set murmurs to last(players).plan", "odds 1 from right",
)  # fmt: skip


@pytest.fixture(autouse=True)
def a_bot_that_keeps_its_cards(folder):
    with (folder / "spies.rules").open("a") as rules:
        rules.write("\nstrategy quiet\n  prefer note by 1\n")


def leaks(played):
    return SECOND_SEATS.findall("\n".join(played.replies))


def test_the_questions_do_find_secrets_for_an_author(play):
    found = leaks(play("spies.rules --bot quiet --author", "#1", "note", *QUESTIONS))
    assert {"Zither", "Zebra", "8001", "whisper"} <= set(found)


def test_nothing_is_told_of_a_bot(play):
    played = play(
        "spies.rules --bot quiet", "trace", "#1", "why not shout", "shout", "note", *QUESTIONS, "undo", "redo"
    )
    assert "Player 2: note" in played.text
    assert "in secret." not in played.text
    assert "Almond" in played.text
    assert "cannot see forbids it" in played.replies[3]
    assert leaks(played) == []


def test_nothing_is_told_at_any_pause(play):
    lines = [line for _ in range(14) for line in ("step", "where", "why", "trace last", "rules", "eval bid")]
    played = play("spies.rules --bot quiet", "#1", "step note", *lines)
    assert "Its cause is hidden from you" in played.text
    assert leaks(played) == []


def test_a_break_on_an_unseen_rule_stays_silent(play):
    assert "paused>" not in play("spies.rules --bot quiet", "break whisper", "#1", "note").text
    assert "paused>" in play("spies.rules --bot quiet --author", "break whisper", "#1", "note").text


def test_in_hot_seat_each_reads_only_their_own(play):
    replies = play("spies.rules", "#1", "note", "#1", "note", "log all", "undo", "log all").replies
    firsts, seconds = "\n".join([*replies[:2], *replies[4:6]]), "\n".join([*replies[2:4], *replies[6:8]])
    assert not SECOND_SEATS.search(firsts)
    assert not re.search(r"Almond|Apricot|\b111\b", seconds)
    assert "Zither" in seconds
    assert "Pass the screen to Player 2" in replies[6]


def test_how_many_were_taken_in_secret_is_secret(play, folder):
    rules = 'game "G"\n  players 2\nphase main\n  take turns as p\n    ask p for ns in 5..9, taking 0 to 4, secretly\n'
    questions = "log", "why marks", "reload", "trace last"
    rules = rules.replace("phase main\n", "track marks = 0\nphase main\n  set marks to 1\n")
    (folder / "g.rules").write_text(rules)
    assert play("g.rules", "done", *questions).replies[1:] == play("g.rules", "5, 6, 7", *questions).replies[1:]


def test_a_forced_choice_is_still_handed_over(play, folder):
    rules = 'game "G"\n  players 2\nphase main\n  take turns as p\n    ask p for n in p.seat..2, secretly\n'
    (folder / "g.rules").write_text(rules)
    assert "── Player 1" in play("g.rules --skip-forced --bot random", "1").replies[1]
    assert "── Player 2" in play("g.rules --skip-forced", "1").replies[1]


def test_a_broken_invariant_keeps_secret_values(play, folder):
    with (folder / "spies.rules").open("a") as rules:
        rules.write("\ninvariant modest\n  expect last(players).plan < 5\n")
    played = play("spies.rules --bot quiet", "#1", "note", "continue")
    assert "'modest' is broken" in played.text
    assert leaks(played) == []


def test_simultaneous_answers_show_only_when_the_screen_has_gone_round(play):
    played = play("sealed_bids.rules --players 3", "4, 1", "log", "done", "2, done")
    first, second, third = (" ".join(played.replies[place].split()) for place in (0, 1, 3))
    assert "(Players 2 and 3 have yet to choose)" in first
    assert "(Player 3 has yet to choose)" in second
    assert "to choose" not in third
    assert "Pass the screen to Player 2" in second
    assert "chooses" not in "".join(played.replies[:4])
    assert "Player 1 chooses 4\nPlayer 1 chooses 1\nPlayer 2: done\nPlayer 3 chooses 2" in played.replies[4]


def example(folder, name):
    """Copies a game about secrets into the folder, and gives its file's name."""
    return Path(shutil.copy(EXAMPLES / f"{name}.rules", folder)).name


def test_questions_about_a_rivals_hand_are_refused_or_answered_alike(play, folder):
    rules, lines = example(folder, "eval_leaks"), (EXAMPLES / "eval_leaks.txt").read_text().splitlines()
    for seed in range(4):
        *evals, why_not = play(f"{rules} --bot random --seed {seed}", *lines).replies[1:6]
        assert all("hidden from you" in reply for reply in evals)
        assert "Too early." in why_not


def test_a_failed_edit_is_no_way_to_peek(play):
    lines = (EXAMPLES / "peek_no_trace.txt").read_text().splitlines()
    for reply in play("kuhn_poker --bot random", *lines).replies[1:3]:
        assert reply.startswith("That is hidden from you.")


def test_the_cards_left_after_a_secret_discard_are_face_down_again(play, folder):
    played = play(f"{example(folder, 'shown_then_secret')} --bot random")
    assert "Revealed in Player 2's hand: 1, 2, 3" in played.text
    assert re.search(r"Player 2's hand +\[\?\] \[\?\]\n", played.text)
