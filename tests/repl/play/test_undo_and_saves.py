import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from rulebones.interpreter import resume
from rulebones.interpreter.game import journal, saves
from rulebones.interpreter.game.records import position

GAME = "game_of_bones --bot random --seed 5"


def table(reply):
    return reply[reply.rindex("── Player") :]


def journals(folder):
    return sorted((folder / "autosaves").glob("*.jsonl"))


def test_the_same_move_after_an_undo_meets_the_same_luck_and_bot(play):
    replies = play(GAME, "3", "undo", "7", "undo", "3").replies
    assert replies[5] == replies[1]
    assert table(replies[2]) == table(replies[0])


def test_undo_and_redo_reach_every_decision_of_a_long_game(play):
    moves = 80
    lines = [*["gamble"] * moves, *["undo"] * moves, *["redo"] * moves]
    tables = [table(reply) for reply in play("market.rules", *lines).replies[:-1]]
    assert tables[moves : 2 * moves + 1] == tables[moves::-1]
    assert tables[2 * moves :] == tables[: moves + 1]


def test_a_new_move_ends_redo(play):
    assert play("market.rules", "gamble", "undo", "log", "redo").replies[4] == "There is nothing to redo."


def test_undo_in_the_middle_of_a_choice(play):
    replies = play("market.rules", "shop", "pear", "plum", "undo", "undo", "apple, plum", "undo", "eval coins").replies
    assert "so far Pear)" in replies[4]
    assert table(replies[5]) == table(replies[7]) == table(replies[1])
    assert replies[8] == "10"


@pytest.mark.parametrize(
    ("lines", "marks"),
    [
        (["log", "undo"], 0),
        (["gamble", "undo"], 1),
        (["gamble", "gamble", "undo", "undo", "gamble"], 2),
        (["do roll d6 as r", "undo"], 1),
        (["step gamble", "step", "undo"], 1),
        (["step gamble", "undo"], 0),
    ],
)
def test_undoing_what_was_revealed_is_marked_in_the_log_and_the_save(play, lines, marks):
    assert play("market.rules", *lines, "save a.json", ":log").replies[len(lines) + 2].count("Undone") == marks
    assert len(resume("a.json").notes.get("undone_after_seeing", [])) == marks
    for way in "--resume", "--load a.json":
        assert play(way, ":log").replies[1].count("Undone") == marks


def test_leaving_in_the_middle_of_a_step_that_rolled_is_marked(play):
    play("market.rules", "step gamble", "step")
    assert "Undone" in play("--resume", ":log").replies[1]


def test_thinking_does_not_touch_the_luck(play):
    plain = play(GAME, "1", "2").replies
    thoughtful = play(GAME, "hint", "hint search:20", "why", "1", "odds 1 from bone_pile", "hint random", "2").replies
    assert "would choose" in thoughtful[2]
    assert (thoughtful[4], thoughtful[7]) == (plain[1], plain[2])


@pytest.mark.parametrize("way", ["--resume", "game_of_bones --resume", "--load a.json"])
def test_a_game_goes_on_with_its_options_bots_and_dice(play, way):
    whole = play(f"{GAME} --set hand_size=3", "1", "2", "3", "1").replies
    play(f"{GAME} --set hand_size=3", "1", "2", "save a.json")
    resumed = play(way, "3", "1", "undo 4").replies
    assert table(resumed[0]) == table(whole[2])
    assert resumed[1:3] == whole[3:5]
    assert table(resumed[3]) == table(whole[0])


def test_a_half_made_choice_and_an_edit_survive_the_rulebook(play, folder):
    play("market.rules", "do set coins to 7; for f in stall; add 1 to coins", "shop", "pear", "save a.json")
    (folder / "market.rules").unlink()
    assert str(folder) not in (folder / "a.json").read_text()
    for way in "--resume", "--load a.json":
        replies = play(way, "plum, done", "eval coins").replies
        assert "so far Pear" in replies[0]
        assert replies[2] == str(7 + 4 - 2 * 2)


def test_games_keep_apart_and_resume_takes_the_latest_of_its_rules(play, folder):
    play("market.rules", "log")
    play("pig")
    assert len(journals(folder)) == 2
    assert "Pig" in play("--resume").text
    assert play("market.rules --resume", "eval luck").replies[1] == "100"
    assert len(journals(folder)) == 2


def test_a_game_whose_autosave_was_taken_over_writes_it_again(play, folder):
    play("market.rules", "log", lambda: journals(folder)[0].unlink(), "log")
    assert resume(journals(folder)[0]).evaluate("luck") == 200


def test_a_journal_cut_at_any_byte_after_its_first_line_opens_at_a_whole_step(play, folder):
    play("market.rules", "log", "log", "undo", "log", "log")
    data, seen = journals(folder)[0].read_bytes(), []
    for end in range(data.index(b"\n"), len(data) + 1, 13):
        (folder / "cut").write_bytes(data[:end])
        seen.append(resume("cut").evaluate("luck"))
    seen.append(resume(journals(folder)[0]).evaluate("luck"))
    assert [luck for at, luck in enumerate(seen) if seen[at - 1 : at] != [luck]] == [0, 100, 200, 100, 200, 300]


def test_a_damaged_journal_opens_at_the_last_good_step_and_is_kept(play, folder):
    play("market.rules", "log", "log", "log")
    (path,) = journals(folder)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:2], "{oops\n", *lines[3:]]))
    replies = play("--resume", "eval luck").replies
    assert "damaged" in replies[0]
    assert replies[1] == "100"
    assert path.exists()


@pytest.mark.parametrize(("change", "message"), [({"rulebones_save": 99}, "newer"), ({"steps": 3}, "damaged")])
def test_a_bad_save_leaves_the_game_alone(play, folder, change, message):
    play("market.rules", "save a.json")
    (folder / "a.json").write_text(json.dumps(json.loads((folder / "a.json").read_text()) | change))
    replies = play("market.rules", "log", "load a.json", "eval luck").replies
    assert message in replies[2]
    assert replies[3] == "100"


def test_save_never_overwrites_other_files(play, folder):
    before = (folder / "market.rules").read_text()
    replies = play("market.rules", "save market.rules", "save no/such/folder.json", "save", "save").replies
    assert "left alone" in replies[1]
    assert "cannot save here" in replies[2]
    assert replies[3:5] == ["Saved to market-1.json", "Saved to market-2.json"]
    assert (folder / "market.rules").read_text() == before


def test_an_unwritable_folder_is_told_once_and_play_goes_on(play, folder):
    (folder / "autosaves").write_text("a file")
    played = play("market.rules", "log", "log", (folder / "autosaves").unlink, "log", "eval luck")
    assert played.text.count("The autosave is failing") == 1
    assert "works again" in played.text
    assert resume(journals(folder)[0]).evaluate("luck") == 300


def test_a_full_disk_harms_no_earlier_save(play, folder, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    def fill():
        monkeypatch.setattr(saves.os, "fsync", full)
        monkeypatch.setattr(journal.Path, "open", full)

    played = play("market.rules", "log", "save a.json", fill, "log", "save a.json")
    monkeypatch.undo()
    for reply in played.replies[3], played.replies[4]:
        assert "No space left" in " ".join(reply.split())  # where it wraps depends on the folder's name
    assert [resume(path).evaluate("luck") for path in (folder / "a.json", *journals(folder))] == [100, 100]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_killed_at_random_moments_the_autosave_is_the_same_game(play, folder):
    chance = random.Random(1)
    arguments = "market.rules --seed 1"
    (folder / "moves").write_text("gamble\nsave a.json\ngamble\nundo\n" * 5000)
    for _ in range(3):
        for path in journals(folder):
            path.unlink()
        with (folder / "moves").open() as moves:
            command = [sys.executable, "-m", "rulebones.repl", "play", *arguments.split()]
            process = subprocess.Popen(command, stdin=moves, stdout=subprocess.DEVNULL)
        while not (journals(folder) and (folder / "a.json").exists()) and process.poll() is None:
            time.sleep(0.01)
        time.sleep(chance.random() / 5)
        process.send_signal(signal.SIGKILL)
        assert process.wait() == -signal.SIGKILL
        for path in journals(folder)[0], folder / "a.json":
            found = resume(path)
            expected = found.rules.start(seed=1)
            while expected.state.luck != found.state.luck:
                expected.choose("gamble")
            assert position(expected.state) == position(found.state)
