import json
import os
import re
import tomllib
from html.parser import HTMLParser
from pathlib import Path

import pytest

from rulebones.interpreter.playtest.balance.overview.usage import Usage
from rulebones.repl.cli.reports.overview import report_page

ROOT = Path(__file__).parents[4]
RELICS = ROOT / "tests/interpreter/playtest/balance/overview/relics.rules"
QUICK = "--seed 1 --engine python --ladder-games 4 --budgets 2"
MARKUP = "<b id='x'>&amp;</b></title></style>"


class Read(HTMLParser):
    """A page's visible text, and its elements with their attributes."""

    def __init__(self, path="out.html"):
        super().__init__()
        self.elements, self.pieces, self.source = [], [], Path(path).read_text(encoding="utf-8")
        self.feed(self.source)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self.pieces.append(data)

    def all(self, tag):
        return [attributes for each, attributes in self.elements if each == tag]

    @property
    def sections(self):
        return [each["id"] for each in self.all("section")]


@pytest.fixture
def report(bones):
    def run(rules, flags="", status=0):
        ran = bones(f"report {QUICK} --out out.html {flags}", str(rules))
        assert ran.status == status, ran.err
        return ran, Read()

    return run


@pytest.fixture
def game(write):
    return lambda text, seats=2: write("game.rules", f'game "Test"\n  players {seats}\n{text}')


def test_the_page_has_every_section_and_needs_nothing_else(report):
    ran, page = report(RELICS, "--games 400 --set edge=70")
    assert page.sections == [
        "beside-the-base",
        "seat-advantage",
        "how-games-end",
        "skill-against-luck",
        "cards",
        "never-used",
    ]
    for told in (
        *("Games400", "Botsrandom", "Seed1", "edge = 70", "Seat 1 has a real advantage", "Every game took 2 decisions"),
        *("“seat 1 win share”, which rises by", "the highest is Crown", "The lowest is Curse", "idle relics.rules:"),
    ):
        assert told in page.text
    addresses = [value for _, each in page.elements for name, value in each.items() if name in ("href", "src")]
    assert set(addresses) == {"data:,", *(f"#{each}" for each in page.sections)}
    assert not page.all("script") and not re.search(r"url\(|@import|https?:", page.source)
    assert str(ROOT) not in page.source
    assert "Seat advantage: Seat 1 has a real advantage" in ran.out and ran.out.endswith("Wrote out.html.\n")


def test_the_json_is_all_that_the_page_is_made_from(report):
    ran, page = report("pig", "--games 30 --set goal=10 --players 3 --json")
    assert report_page(json.loads(ran.out)) == page.source
    assert {"length", "scores-and-metrics"} <= set(page.sections) and "cards" not in page.sections


def test_a_mark_stands_at_its_figure(report, game):
    ran, page = report(game("phase main\n  end game won by first(players)"), "--games 10 --json")
    first, second = page.all("circle")[:2]
    assert (first["cx"], second["cx"]) == ("100.0%", "0.0%")
    # Ten wins in ten leave a chance of 2.5% to a rate of 0.025 ** (1 / 10).
    whisker = next(each for each in page.all("line") if each["class"] == "interval")
    assert float(whisker["x1"][:-1]) == pytest.approx(100 * 0.025**0.1, abs=0.01)
    assert "100.0% (69.1% to 100.0%)" in page.text and ran.json["seats"][0]["wins"] == 10


def test_the_histogram_has_a_bar_for_each_length(report, game):
    text = "phase main\n  pick n from [1, 3, 3, 3] at random\n  repeat n times\n    ask first(players) for a in 1..2"
    _, page = report(game(f"{text}\n  end game"), "--games 400")
    short, long = sorted(
        (each for each in page.all("rect") if each["class"] == "column"), key=lambda r: float(r["x"][:-1])
    )
    assert float(long["height"][:-1]) / float(short["height"][:-1]) == pytest.approx(3, abs=0.8)
    assert "these took from 1 to 3" in page.text


def test_few_games_claim_nothing(report):
    _, page = report(RELICS, "--games 6 --set edge=55")
    for told in (
        "No seat has an advantage that",
        "do not show that skill pays",
        "none changes the chance",
        "none differs",
    ):
        assert told in page.text
    assert not page.all("em")


@pytest.mark.parametrize(("seats", "told"), [(1, "The player wins 100.0%"), (4, "always together")])
def test_players_who_win_together_have_no_seat_advantage(report, game, seats, told):
    _, page = report(game("phase main\n  end game won by players", seats), "--games 1")
    assert told in page.text and "Seat advantage" not in page.text


def test_different_bots_are_named_and_not_taken_for_the_seats(report):
    ran, page = report("pig", "--games 10 --set goal=10 --alone --bot 2=hold_at_20")
    assert "Botsrandom, hold_at_20" in page.text and "measures the bots as well as the seats" in page.text
    assert "beside-the-base" not in page.sections and "chose at random" not in ran.out


def test_many_cards_and_endings_are_cut_to_the_most_telling(report, game):
    rows = "".join(f"  | Card {number} |\n" for number in range(60))
    text = f"card Card\ndeck pile of Card\n  | name |\n{rows}player\n  zone hand of Card\nphase main\n  shuffle pile\n"
    text += (
        '  draw card from pile to first(players).hand\n  pick p from players at random\n  end game won by p "{card}"'
    )
    _, page = report(game(text), "--games 300")
    assert "(all others)" in page.text and "A table of the 60 measured cards" in page.text
    assert len(page.all("circle")) <= 2 + 11 + 1 + 16


def test_a_rulebooks_text_stays_text(report, write):
    text = RELICS.read_text(encoding="utf-8").replace("Relics", MARKUP).replace("Crown ", MARKUP)
    text = text.replace("The first seat holds out.", MARKUP).replace("Seat 1 draws", MARKUP)
    _, page = report(write("a&b'.rules", text), "--games 50")
    assert page.text.count(MARKUP) >= 5 and "a&b'.rules" in page.text
    assert [each for each in page.all("b") if each] == [] and len(page.all("title")) == 1


def test_games_that_broke_are_told_before_any_figure(report):
    ran, page = report(RELICS, "--games 50 --set fault=30", status=1)
    notice = re.search(r"Of 50 games, \d+ met a rule error", page.text)
    assert notice and notice.start() < page.text.index("Seat advantage")
    assert "relics.rules:30" in page.text and str(ROOT) not in page.source
    assert Path(re.search(r"bones play --load (\S+)", ran.out)[1]).exists()


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("while true\n    ask first(players) for n in 1..2", "Of 5 games, 5 never ended."),
        ("set zero to 1 / zero", "Of 20 games, 20 met a rule error."),
    ],
)
def test_a_page_is_written_even_if_no_game_finishes(report, game, monkeypatch, body, told):
    monkeypatch.setattr("rulebones.interpreter.runtime.limits.DECISIONS", 30)
    _, page = report(game(f"track zero = 0\nphase main\n  {body}\n  end game"), "--games 20", status=1)
    assert told in page.text and not page.sections


def test_a_game_that_the_ladder_gives_up_is_told_but_is_no_failure(report, game):
    text = "phase main\n  while true\n    ask first(players) for n in 1..2\n    if n is 2\n      end game\n"
    _, page = report(game(f"{text}strategy stubborn\n  prefer n during main by -n", 1), "--games 20")
    assert "Of 5 games with stubborn on the ladder, 5 went on too long to finish." in page.text


def test_ctrl_c_writes_a_partial_page(report, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Usage, "merge", interrupt)
    ran, page = report(RELICS, "--games 50", status=130)
    assert "This report is partial." in ran.out and "Partial balance report" in page.text
    assert page.sections == ["seat-advantage", "how-games-end", "cards"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--out report.html"),
        ("--out game.rules", "must end in .html"),
        ("--out missing/out.html", "no such folder"),
        ("--out folder.html", "not a file"),
        (f"--out {'x' * 300}.html", "cannot write here"),
        ("--out out.html --budgets 4,many", "whole numbers with commas"),
        ("--out out.html --games 0", "from 1 up"),
        ("--out out.html --bot nobody", "no bot 'nobody'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_call_is_refused_before_any_game(bones, game, monkeypatch, flags, message):
    monkeypatch.delattr("rulebones.interpreter.playtest.balance.overview.Overview.run")
    name = game("phase main\n  end game")
    Path("folder.html").mkdir()
    Path("out.html").write_text("kept")
    ran = bones(f"report {name} {flags}")
    assert ran.status == 2 and message in ran.err
    assert sorted(os.listdir()) == ["folder.html", "game.rules", "out.html"] and Path("out.html").read_text() == "kept"


def test_every_template_is_installed():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    folders = list((ROOT / "repl").rglob("templates"))
    assert folders
    for folder in folders:
        package = ".".join(["rulebones", *folder.parent.relative_to(ROOT).parts])
        taken = {path for pattern in setuptools["package-data"][package] for path in folder.parent.glob(pattern)}
        assert package in setuptools["packages"] and taken == set(folder.rglob("*"))
