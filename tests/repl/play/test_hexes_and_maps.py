"""How hex grids and maps are drawn, and the records that they are drawn from."""

import re

import pytest
from rich.cells import cell_len

from rulebones.interpreter import load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import Opening, Session, as_data

HEAD = """game "G"
  players 1
piece Pawn
  show "P"
phase main
  do setup
  ask first(players) for n in 1..2
phase setup
"""
TOWNS = """  create Pawn in last(towns).open_pile
  create Pawn in last(towns).open_pile
  create Pawn(name = "Spy") in last(towns).secret_pile
piece Town
  track cubes = 0
  zone open_pile of Pawn
  zone secret_pile of Pawn, hidden
player
  track at = first(towns)
map towns of Town
  | name  | cubes | links       |
  | Ashby | 2     | Brack, Cole |
  | Brack |       |             |
  | Cole  |       |             |
"""
PICTURES = {
    "2 by 2": r"""
       / \ / \
A1-B1 │a1 │ P │
       \ / \ / \
A2-B2   │a2 │b2 │
         \ / \ /
""",
    "3 by 2, in staggered rows": r"""
       / \ / \
A1-B1 │a1 │ P │
       \ / \ / \
A2-B2   │a2 │b2 │
       / \ / \ /
A3-B3 │a3 │b3 │
       \ / \ /
""",
    "2 by 2, in staggered columns": r"""
    A   B
   ___
1 /a1 \___
  \___/ P \
2 /a2 \___/
  \___/b2 \
      \___/
""",
    "2 per side": r"""
         / \ / \
B1-C1   │ P │c1 │
       / \ / \ / \
A2-C2 │a2 │b2 │c2 │
       \ / \ / \ /
A3-B3   │a3 │b3 │
         \ / \ /
""",
}


@pytest.fixture
def screen(play, folder):
    def draw(rules, *lines):
        (folder / "g.rules").write_text(HEAD + rules, encoding="utf-8")
        reply = play("g.rules", *lines).replies[len(lines)]
        return "\n".join(line.rstrip() for line in reply[max(0, reply.find("── Player")) :].splitlines())

    return draw


def hexes(shape):
    return f"  create Pawn in cell(field, 1, 2)\nhex grid field of Pawn, {shape}\n"


def ring(places):
    rows = (f"  | Town {number} | {number % 4} | Town {(number + 1) % places} |\n" for number in range(places))
    return '  say ""\npiece Town\n  track cubes = 0\nmap towns of Town\n  | name | cubes | links |\n' + "".join(rows)


@pytest.mark.parametrize("shape", PICTURES)
def test_hexes_touch_on_the_screen_as_they_do_in_the_rules(screen, shape):
    assert PICTURES[shape] in screen(hexes(shape) + "board b\n  show field\n")


def test_a_hex_has_a_line_for_each_caption(screen):
    drawn = screen(hexes("1 by 2") + 'board b\n  show field by ["Boar", "hp 3"]\n')
    assert "A1-B1 │ a1  │Boar │\n      │     │hp 3 │" in drawn


@pytest.mark.parametrize(
    "shape", ["13 by 13", "8 per side", "16 by 18, in staggered rows", "8 by 16, in staggered columns"]
)
def test_a_large_hex_grid_is_drawn_whole_on_80_by_24(screen, shape):
    drawn = screen(f'  say ""\nhex grid field of Pawn, {shape}\n')
    cells = load_text(f'{HEAD}  say ""\nhex grid field of Pawn, {shape}\n').start().evaluate("count(cells(field))")
    assert len(re.findall(r"\b[a-z]\d*\b", drawn.partition("Choose")[0])) == cells and drawn.count("\n") < 24


@pytest.mark.parametrize("rules", [hexes("150 by 90"), hexes("50 by 90, in staggered columns"), ring(300)])
def test_what_is_too_large_is_cut_to_the_screen(screen, monkeypatch, rules):
    monkeypatch.setenv("COLUMNS", "30")
    lines = screen(rules).splitlines()
    assert len(lines) < 24 and max(map(cell_len, lines)) <= 30 and any("`look`" in line for line in lines)


def test_a_map_lists_what_may_be_seen_on_each_place_and_its_links(screen):
    drawn = screen(TOWNS)
    assert (
        "Ashby cubes 2, Player 1 → Brack, Cole\nBrack                   → Ashby\nCole  P (2), a Pawn     → Ashby"
        in drawn
    )
    assert "linked to Brack, Cole" in screen(TOWNS, "look Ashby")


def test_a_board_chooses_what_is_said_of_each_place(screen):
    drawn = screen(TOWNS + 'board b\n  show towns by ["{it}", "{it.cubes}!"] as "Coast"\n')
    assert "Coast\nAshby 2! → Brack, Cole\nBrack 0! → Ashby" in drawn


@pytest.mark.parametrize(("places", "links"), [(30, 30), (60, 0)])
def test_a_large_map_gives_up_its_links_before_any_place(screen, places, links):
    drawn = screen(ring(places) + 'board b\n  show towns by "{it} has {it.cubes}"\n')
    assert (drawn.count(" has "), drawn.count("→")) == (places, links) and drawn.count("\n") < 24


def test_records_carry_shapes_and_links_as_plain_data():
    rules = load_text(HEAD + TOWNS + "hex grid field of Pawn, 2 per side\nboard b\n  show field\n  show towns\n")
    session = Session(Opening.new(rules, seed=1), bot_named)
    session.play_on()
    (board,) = as_data(session.seen_by(0).view())["boards"]
    field, towns = board["panels"]
    assert (field["shape"], field["columns"], field["spans"]) == ("hexagon", [*"ABC"], [[2, 3], [1, 3], [1, 2]])
    assert (towns["type"], [place["links"] for place in towns["places"]]) == ("MapPanel", [[1, 2], [0], [0]])
