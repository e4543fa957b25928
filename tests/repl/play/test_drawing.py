import pytest
from rich.cells import cell_len

WIDE = """game "漢字 [bold]"
  players 1
piece Tile
  track hp = 3
  has max_hp = 4
deck tiles of Tile, open
  | copies | name                     |
  | 40     | 龍龍龍龍龍龍龍龍 [red]🎲 |
grid field of Tile, 30 by 40
phase main
  deal 20 from tiles to field
  ask first(players)
action mark "印をつける {place}" during main
  choose place in cells(field)
"""


def decisions(played):
    return [reply[reply.rindex("── Player") :].splitlines() for reply in played.replies if "── Player" in reply]


@pytest.mark.parametrize(("columns", "rows"), [(80, 24), (40, 16), (20, 10)])
@pytest.mark.parametrize("rules", ["game_of_bones --players 4 --set table_size=12", "skirmish.rules", "wide.rules"])
def test_every_decision_fits(play, folder, monkeypatch, rules, columns, rows):
    (folder / "wide.rules").write_text(WIDE, encoding="utf-8")
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", str(rows))
    drawn = decisions(play(f"{rules} --seed 1", *["1"] * 10))
    assert drawn
    assert max(map(len, drawn)) < rows
    assert max(cell_len(line) for lines in drawn for line in lines) <= columns


@pytest.mark.slow
def test_an_adventure_fits_80_by_24_with_every_choice_shown(play):
    played = play("too_many_bones --players 4 --seed 1 --no-check", *["auto choice"] * 150)
    drawn = decisions(played)
    assert any("┌" in line for lines in drawn for line in lines)
    assert max(map(len, drawn)) < 24
    assert max(cell_len(line) for lines in drawn for line in lines) <= 80
    assert "`choices` lists" not in played.text


def test_names_are_never_markup_and_a_cut_list_can_be_seen_whole(play, folder):
    (folder / "wide.rules").write_text(WIDE, encoding="utf-8")
    replies = play("wide.rules", "choices").replies
    assert "漢字 [bold]" in replies[0]
    assert "`choices` lists all 1200" in replies[0]
    assert "1200) 印をつける AN30" in replies[1]


def test_a_grid_is_a_grid(play):
    rows = [line for line in play("tic_tac_toe", "B1", "A3").replies[2].splitlines() if "│" in line]
    assert rows == ["1 │   │ X │   │", "2 │   │   │   │", "3 │ O │   │   │"]


def test_boards_follow_the_phase_and_draw_bars_and_dice(play, folder):
    with (folder / "market.rules").open("a") as rules:
        rules.write(
            '\nboard purse\n  status "Luck {luck}"\n  bar coins of 20 as "Purse"\n'
            "phase dicing\n  track thrown: roll\n  roll 2 of d6 as r\n  set thrown to r\n"
            "  ask first(players) for n in [1]\n"
            'action dice "dice" during main\n  do dicing\n'
            'board cup during dicing, alone\n  show thrown as "Cup"\n'
        )
    replies = play("market.rules --real-dice", "dice", "2 5").replies
    assert "Purse  █████░░░░░ 10/20" in replies[0]
    assert "Cup  [2] [5]" in replies[2]
    assert "Luck 0" in replies[2]
    assert "Purse" not in replies[2]


def test_long_names_give_way_to_what_tells_them_apart(play, folder):
    rules = (folder / "skirmish.rules").read_text()
    assert "Troll 4/4 │" in play("skirmish.rules").text
    (folder / "skirmish.rules").write_text(rules.replace("Reed Adder", "Reed Troll"))
    text = play("skirmish.rules").text
    assert "│Mud Troll 4│" in text
    assert "│Reed Tro… 2│" in text


def test_a_label_that_is_wider_than_the_screen_is_shown_whole(play, folder, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    label = "龍" * 25
    (folder / "g.rules").write_text(
        f'game "G"\n  players 1\nphase main\n  ask first(players) for t in ["{label}"]\n', encoding="utf-8"
    )
    (lines,) = decisions(play("g.rules"))
    assert "".join(lines).count("龍") == 25
    assert max(map(cell_len, lines)) <= 20


def test_a_gauge_of_none_is_a_rule_error(play, folder):
    lines = (
        'game "G"',
        "  players 1",
        "phase main",
        "  ask first(players) for n in 1..2",
        "board b",
        "  bar first(2..1) of 3",
    )
    (folder / "gauge.rules").write_text("\n".join(lines))
    played = play("gauge.rules", "1")
    assert "gauge.rules:6:3: this needs a value, but something in it is none" in played.text + played.errors
