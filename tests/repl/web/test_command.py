"""`bones serve` as a user runs it: its flags, stopping and resuming, and reloading."""

import io
import re
import signal
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from rulebones.interpreter import load, resume
from rulebones.repl.web.hosting import Hosting

from .clients import PATIENCE, until

BIDS = Path(__file__).parents[2] / "examples/sealed_bids.rules"


def test_it_prints_one_line_of_links_and_listens_only_here(launch):
    table = launch("game_of_bones --players 3 --bot 2=greedy --set hand_size=1 --with short_game --port 0")
    assert [seat is None for seat in table.seats] == [False, True, False]
    listening = [
        each.laddr.ip for each in psutil.net_connections() if (each.pid, each.status) == (table.host.pid, "LISTEN")
    ]
    assert listening == ["127.0.0.1"]
    assert len({label.split()[1] for label in table.seats[0].choices}) == 1
    assert table.save.stat().st_mode & 0o077 == 0
    table.host.send_signal(signal.SIGINT)
    out, errors = table.host.communicate(timeout=PATIENCE)
    assert (table.host.returncode, out, errors.strip()) == (
        130,
        "",
        "`bones serve --resume` goes on from here, with the same links.",
    )


def test_it_prints_the_links_for_people(bones, monkeypatch):
    monkeypatch.setattr(Hosting, "serve", lambda *_: None)
    rows = [
        line.split("  ")[1]
        for line in bones("serve pig --players 3 --bot 2=random --port 0").out.splitlines()
        if "/t/" in line
    ]
    assert rows == ["Player 1", "Player 3", "Spectators", "Every seat"]


@pytest.mark.slow
def test_nothing_is_lost_to_a_kill(launch, bones, monkeypatch):
    table = launch(f"'{BIDS}' --players 3 --bot 3=search:999999999 --port 0")
    first, second, _ = table.seats
    first.choose("4", "done")
    second.choose("1")
    seen = [first.text, second.text]
    thinkers = until(psutil.Process(table.host.pid).children)
    table.host.kill()
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in thinkers))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"roll\n")))
    bones("play pig")  # a later game at the prompt is not the one to resume
    again = launch("--resume")
    assert [again.seats[0].url, again.seats[1].url, again.spectator.url] == [first.url, second.url, table.spectator.url]
    assert [first.text, second.text] == seen
    second.choose("2")


@pytest.mark.slow
def test_a_game_goes_between_the_table_and_the_prompt(launch, bones, monkeypatch):
    table = launch("tic_tac_toe --port 0")
    table.seats[0].choose("B2")
    table.host.kill()
    table.host.wait()
    assert "B2" not in resume(table.save).choices.labels
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"A1\nsave shared.json\n")))
    bones("play --resume")
    assert urlsplit(table.seats[0].url).path.split("/")[2] not in Path("shared.json").read_text()
    launch("tic_tac_toe --resume")
    assert table.seats[0].log == ["Player 1: B2", "Player 2: A1"]
    loaded = launch("--load shared.json --port 0")
    assert len(loaded.seats[0].choices) == 7


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name the rules"),
        ("--resume", "no game to resume"),
        ("pig --bot 3=random", "a seat from 1 to 2"),
        ("pig --bot nobody --port 0", "no bot 'nobody'"),
        ("pig --host ''", "--host takes an address"),
        ("pig --public-url table.example", "--public-url takes an address"),
        ("pig --port 70000", "65535"),
        ("pig --pace inf", "--pace takes a number"),
        ("--load pig.json --author", "--author needs the rulebook"),
    ],
)
def test_wrong_flags_are_explained(bones, arguments, words):
    load("pig").start().save("pig.json")
    ran = bones(f"serve {arguments}")
    assert (ran.status, ran.out, words in " ".join(ran.err.split())) == (2, "", True)


def test_the_manuals_commands_serve(bones, monkeypatch):
    serve, root = Hosting.serve, Path(__file__).parents[3]
    monkeypatch.setattr(Hosting, "serve", lambda hosting, pace: (hosting.stop(), serve(hosting, pace)))
    text = "".join((root / name).read_text(encoding="utf-8") for name in ("README.md", "docs/serving.md"))
    commands = re.findall("^bones (serve .*)", text, re.MULTILINE)
    assert len(commands) > 3
    for command in commands:
        ran = bones(f"{command} --port 0")
        assert (ran.status, "is on the table. A link is the key to its seat" in ran.out) == (0, True), command


def test_a_port_in_use_is_explained(bones):
    with socket.create_server(("127.0.0.1", 0)) as other:
        ran = bones(f"serve pig --port {other.getsockname()[1]}")
    assert (ran.status, "is in use" in ran.err) == (2, True)
    assert not list(Path().glob("autosaves/*"))


COUNTING = """
    game "Counting"
      players 2
    include "parts/step.rules"
    player
      track code = 0, private
    track total = 0
    phase main
      set first(players).code to 777
      take turns as p
        ask p for n in 1..{most} "Add"
        add n * step to total
"""


@pytest.fixture
def authored(serve, write):
    write("parts/step.rules", "define step = 1")
    table = serve(write("counting.rules", COUNTING.format(most=3)), author=True)
    table.seats[0].choose("1")
    table.seats[1].choose("3")
    return table


def test_saving_any_file_of_the_rules_reloads_them(authored, write):
    stale = authored.seats[0].page()
    write("parts/step.rules", "define step = 10")
    until(lambda: "total 40" in authored.spectator.text)
    assert authored.seats[0].send("choose", stale, choice=0).status == 409
    assert "777" in authored.seats[0].text
    assert "777" not in authored.seats[1].text
    (save,) = Path("autosaves").iterdir()
    assert resume(save).evaluate("total") == 40


def test_a_mistake_is_shown_and_the_game_goes_on(authored, write):
    write("parts/step.rules", "define step = nothing_much")
    until(lambda: "nothing_much" in authored.seats[1].text)
    assert "step.rules:1" in authored.seats[1].text
    authored.seats[0].choose("2")
    write("parts/step.rules", "define step = 1")
    until(lambda: "mistake" not in authored.seats[1].text)
    assert "total 6" in authored.spectator.text


def test_moves_that_an_edit_drops_come_back_when_it_is_put_right(authored, write):
    write("counting.rules", COUNTING.format(most=2))
    until(lambda: "went back to before move 3 of 3" in authored.spectator.text)
    assert sorted(resume(save).evaluate("total") for save in Path("autosaves").iterdir()) == [1, 4]
    write("counting.rules", COUNTING.format(most=4))
    until(lambda: "total 4" in authored.spectator.text)
    assert len(authored.seats[0].choices) == 4


@pytest.mark.slow
def test_dropped_moves_come_back_after_a_restart_unless_someone_has_moved(launch, write):
    write("parts/step.rules", "define step = 1")
    table = launch(f"{write('counting.rules', COUNTING.format(most=3))} --author --port 0")
    table.seats[0].choose("3")
    write("counting.rules", COUNTING.format(most=2))
    until(lambda: "went back" in table.spectator.text)
    table.host.kill()
    table.host.wait()
    write("counting.rules", COUNTING.format(most=3))
    launch("--resume --author")
    until(lambda: "total 3" in table.spectator.text)
    write("counting.rules", COUNTING.format(most=2))
    until(lambda: "went back" in table.spectator.text)
    table.seats[0].choose("1")
    write("counting.rules", COUNTING.format(most=3))
    until(lambda: "still fits" in table.spectator.text)
    assert [line for line in table.spectator.log if "chooses" in line] == ["Player 1 chooses 1"]


def test_an_edit_that_loses_a_seat_or_a_bot_is_a_mistake(serve, write):
    write("parts/step.rules", "define step = 1\nstrategy keen\n  prefer n during main by n")
    table = serve(write("counting.rules", COUNTING.format(most=3)), bots={1: "keen"}, author=True)
    write("parts/step.rules", "define step = 1")
    until(lambda: "there is no bot 'keen'" in table.spectator.text)
    write("counting.rules", COUNTING.format(most=3).replace("players 2", "players 3"))
    until(lambda: "is for 3 players, not 2" in table.spectator.text)
    assert "bot: keen" in table.spectator.text


def test_a_picture_that_is_saved_is_drawn(serve, write):
    rules = 'game "Art"\n  players 1\ncard Card\n  face\n    picture "art/a.svg"\ndeck hand of Card, open\n  card "A"\n'
    write("art/a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    me = serve(write("art.rules", rules + "phase main\n  ask first(players) for n in 1..2"), author=True).seats[0]

    def picture():
        return me.request(re.search(r'src="(pictures/\w+)"', me.page())[1]).text

    assert "<svg" in picture()
    write("art/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" id="new"/>')
    until(lambda: 'id="new"' in picture())
