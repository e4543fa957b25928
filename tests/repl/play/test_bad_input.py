"""Mangled lines, and files from strangers: no traceback, no change, and nothing that a terminal would obey."""

import json
import re
from random import Random

import pytest

from rulebones.repl.terminal import dialogue
from rulebones.repl.terminal.verbs.registry import VERBS

OBEYED = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
POISON = "\x1b]0;x\x07\x9b2J\r\u202e"
ARGUMENTS = [
    *["not", "if", "1", "2", "-1", "#", ":", ",", ";", '"', "(", "{", "\\", "²", "٣", "x9", "all", "on", "last", "."],
    *["mat", "hero", "hero.hp", "damage", "round", "is", "to", "set", "roll", "destroy", "stop", "battle", "step to"],
    *["\x00", POISON, "\t", "[bold]", "漢字", "~nobody", "1..999999999999", "1/0", "end game", "(" * 300, "a" * 300],
    *["set hero.hp to 1", "destroy hero", "3 of attack_die", "coins", "stall", "hand", "players", "a.json", "choice"],
]
QUESTIONS = "look", "look zones", "rules", "rules all", "log all", "where", "why", "trace last", "scenario", "save"


def mangled(random):
    if random.random() < 0.05:
        return random.randbytes(random.randrange(1, 20)).replace(b"\n", b"")
    verbs = [name for name in VERBS if name not in ("quit", "hint", "auto")] + ["hint random", "auto choice random"]
    first = random.choice(verbs if random.random() < 0.8 else ARGUMENTS)
    return " ".join([first, *random.choices(ARGUMENTS, k=random.choice([0, 0, 1, 1, 1, 2, 3]))])


@pytest.mark.parametrize("arguments", ["skirmish.rules", "market.rules --real-dice", "spies.rules", "pig --bot random"])
def test_mangled_lines_never_crash_and_one_that_is_refused_changes_nothing(play, monkeypatch, arguments):
    obey, refusals = dialogue.Dialogue._obey, []

    def position(session):
        return session._timeline.state, [*session.save_steps()]

    def watched(self, line):
        before = position(self.session)
        try:
            obey(self, line)
        except (dialogue.Refused, dialogue.RulebookError, dialogue.SecretError, dialogue.SetupError):
            refusals.append(line)
            assert position(self.session) == before, line
            raise

    monkeypatch.setattr(dialogue.Dialogue, "_obey", watched)
    for seed in range(2):
        random = Random(f"{arguments} {seed}")
        played = play(arguments, *(mangled(random) for _ in range(80)))
        assert (played.status, played.errors) == (0, "")
        assert not OBEYED.search(played.text)
    assert len(refusals) > 20


@pytest.mark.parametrize(
    "files",
    [
        {"g.rules": f'game "G{POISON}"\nphase main\n  say "x"\n'},
        {"g.rules": f'game "G"\n  players 1\nphase main\n  ask first(players) for n in 1..2  # {POISON}\n'},
        {"g.rules": 'game "G"\n  players 1\ncard C\ndeck d of C from "d.csv", open\n', "d.csv": f'name\n"A{POISON}"\n'},
        {
            "g.rules": 'game "G"\n  players 1\ncard C\ndeck d of C from "d.csv", open\n',
            "d.csv": f'name,"{POISON}"\nA,1\n',
        },
    ],
)
def test_a_strangers_rulebook_cannot_steer_the_terminal(play, folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    played = play("g.rules", *QUESTIONS)
    assert "g.rules" in played.text + played.errors or "d.csv" in played.errors
    assert not OBEYED.search(played.text + played.errors)


@pytest.fixture
def tampered(play, folder):
    """Opens a save in which `log` was chosen once, after a change to it."""
    play("market.rules", "do set coins to 9", "log", "save a.json")

    def load(change, *lines):
        saved = json.loads((folder / "a.json").read_text())
        (folder / "b.json").write_text(json.dumps(saved | change(saved)))
        played = play("--load b.json", *lines)
        assert not OBEYED.search(played.text + played.errors)
        return played

    return load


def renamed(saved):
    (text,) = saved["rules"]["files"].values()
    return {"rules": saved["rules"] | {"root": f"a/{POISON}.rules", "files": {f"a/{POISON}.rules": text}}}


def with_step(step):
    return lambda saved: {"steps": [saved["steps"][0], step]}


@pytest.mark.parametrize(
    "change",
    [
        renamed,
        with_step({"edit": f"set coins to 9  # {POISON}"}),
        with_step({"edit": f'say "{POISON}"'}),
        with_step({"choice": [POISON]}),
        lambda _: {"options": {POISON: POISON}},
        lambda _: {"options": {"price": POISON}},
        lambda _: {"notes": {"message": POISON}},
        lambda _: {"notes": {"play": {"bots": {"0": POISON}}}},
    ],
)
def test_a_strangers_save_cannot_steer_the_terminal(tampered, change):
    assert tampered(change, *QUESTIONS, "trip", "undo", "reload").status in (0, 2)


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    "notes",
    [
        {"play": 3},
        {"play": {"bots": {"0": "gone", "9": "random"}}},
        {"play": {"bots": {"0": "search:999999999:999999999"}}},
        {"message": [1], "undone_after_seeing": [-5, "x", 10**30, *range(50_000)]},
        {"deep": nested(600)},
    ],
)
def test_senseless_notes_neither_stop_a_save_from_opening_nor_set_a_bot_going(tampered, notes):
    assert tampered(lambda _: {"notes": notes}, "eval luck", ":log", "save c.json").replies[1] == "100"


def test_a_save_does_not_say_how_long_a_bot_thinks(tampered):
    assert "Player 1 (search)" in tampered(lambda _: {"notes": {"play": {"bots": {"0": "search:999999999"}}}}).text


def test_a_saves_notes_neither_name_files_to_read_nor_lift_secrecy(play, folder):
    play("spies.rules --author --bot random")
    (journal,) = (folder / "autosaves").iterdir()
    assert "spies.rules" in json.loads(journal.read_text().partition("\n")[0])["notes"]["play"]["source"]["name"]
    played = play(f"--load autosaves/{journal.name}", "reload", "look zones")
    assert "Say where the edited ones are" in played.replies[1]
    assert "Zebra" not in played.text
