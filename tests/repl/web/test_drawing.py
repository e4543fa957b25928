"""What pages are drawn from: layouts, marked words, clicks, and the reasons that something cannot be clicked."""

import html
import json
import math
import re
from itertools import combinations
from random import Random

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.loading.library import bundled_files
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.session import ONLOOKER, Opening, Session
from rulebones.repl.web.drawing import Pages
from rulebones.repl.web.drawing.grids import grid_layout
from rulebones.repl.web.drawing.maps import map_layout
from rulebones.repl.web.drawing.words import Vocabulary
from rulebones.repl.web.table import Table

from .clients import choices_in, text_of

GAMES = [name for name in bundled_files() if "/" not in name]


def begun(name, players=None, seed=1):
    session = Session(Opening.new(load(name), players, seed), bot_named)
    session.play_on()
    return session


@pytest.mark.parametrize(
    "grid",
    ["grid field of Stone, 3 by 4"]
    + [
        f"hex grid field of Stone, {shape}"
        for shape in ("3 by 4", "3 per side", "3 by 4, in staggered rows", "3 by 4, in staggered columns")
    ],
)
def test_cells_touch_just_where_the_rules_say(write, grid):
    phase = 'phase main\n  ask first(players) for spot in cells(field) "Where?"'
    me = begun(write("field.rules", f'game "Field"\n  players 1\npiece Stone\n{grid}\n{phase}\n')).seen_by(0)
    cells = grid_layout(me.view().boards[0].panels[0]).cells
    assert [cell.name for cell in cells] == list(me.labels())
    for cell in cells:
        touching = {each.name for each in cells if 0 < math.dist(each[1:3], cell[1:3]) < 1.01}
        found = me.evaluate(f'neighbours(first(c for c in cells(field) if "{{c}}" is "{cell.name}"))')
        assert touching == set(found.split(", "))


RING = tuple(((place - 1) % 9, (place + 1) % 9) for place in range(9))


@pytest.mark.parametrize(
    "links", [RING, ((),), ((), (), ()), (tuple(range(1, 20)), *[(0,)] * 19), ((1,), (0,), (3,), ())]
)
def test_places_of_a_map_keep_apart(links):
    layout = map_layout(links)
    assert all(math.dist(*pair) > 0.8 for pair in combinations(layout.points, 2))
    assert all(0 < x < layout.width and 0 < y < layout.height for x, y in layout.points)


def test_linked_places_lie_nearest():
    points = map_layout(RING).points
    for place, linked in enumerate(RING):
        assert set(sorted(range(9), key=lambda other: math.dist(points[place], points[other]))[1:3]) == set(linked)


def test_words_are_marked_whole_and_the_rest_is_escaped():
    marked = Vocabulary(["poison", "Backup Plan", "hp"], ["Plan", "Ox", "Tom's <b>Cat"], players=2).marked
    text = marked("Player 2's backup plan: Poison 2, poisonous <i>, HP 3/4, a plan, Plan, Ox, Tom's <b>Cat, Player 3")
    assert re.findall(r'<span class="(\w+)[^>]*>(.*?)</span>', text) == [
        ("who", "Player 2"),
        ("word", "backup plan"),
        ("word", "Poison 2"),
        ("word", "HP"),
        ("word", "Plan"),
        ("word", "Tom&#39;s &lt;b&gt;Cat"),
    ]
    assert "&lt;i&gt;" in text


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "too_many_bones")) for name in GAMES]
)
def test_every_choice_has_a_button_and_clicks_that_are_on_the_page(name):
    table = Table(Opening.new(load(name), seed=2), None, None, author=False)
    pages, session, random = Pages(table), table.session, Random(2)
    for _ in range(150 if name == "too_many_bones" else 25):
        if session.over:
            break
        seat = session.waiting[0]
        page = "".join(pages.parts(seat).values())
        labels = session.seen_by(seat).labels()
        assert choices_in(page) == {label: index for index, label in enumerate(labels)}
        drawn = [ids.split() for ids in re.findall(r'data-ids="([^"]*)"', page)]
        steps = [json.loads(html.unescape(each)) for each in re.findall(r"data-steps='([^']*)'", page)]
        assert {each for choice in steps for step in choice for each in step} <= {each for ids in drawn for each in ids}
        assert text_of(pages.about_item(seat, random.choice(drawn), [], why_not=True))
        for word in re.findall(r'<span class="word">([^<]*)', page)[-3:]:
            assert "Nothing is called" not in pages.about_word(seat, html.unescape(word))
        assert not choices_in("".join(pages.parts(ONLOOKER).values()))
        table.choose(seat, table.ticket(seat), random.randrange(len(labels)))


STACKS = """
    game "Stacks"
      players 1
    card Card
      has rank: number
      show "{rank}"
    deck hand of Card, open
      | copies | rank |
      | 2      | 5    |
      | 1      | 1    |
      | 1      | 9    |
    deck row of Card, open
      | rank |
      | 4    |
      | 7    |
    phase main
      ask first(players)
      ask first(players) for kept in hand if kept.rank < 9 "Keep", taking 2
    action cover "{top} on {below}" during main
      choose top in hand if top.rank > 1
      choose below in row
      require top.rank > below.rank, "Only a higher card covers."
"""


def test_what_cannot_be_clicked_says_why(write):
    session = begun(write("stacks.rules", STACKS))
    me = session.seen_by(0)
    five, other_five, one, nine, four, seven = (
        each.thing.id for panel in me.view().boards[0].panels for each in panel.cards
    )
    assert me.stand_ins() == {other_five: five}
    assert me.why_not_pointed([seven], after=[five])[0].endswith("Only a higher card covers.")
    assert me.why_not_pointed([four], after=[five]) == ()
    assert me.why_not_pointed([one])[0].startswith("1 cannot be chosen: ")
    session.enter(0, "5 on 4")
    assert me.why_not_pointed([nine])[0].startswith("9 cannot be chosen: ")
    session.enter(0, "5,")
    assert me.stand_ins() == {}
    assert me.why_not_pointed([five]) == ("5 cannot be chosen: it is taken already.",)


def test_the_end_of_the_log_is_counted_in_lines_that_the_reader_sees():
    session = begun("game_of_bones")
    for _ in range(6):
        session.choose(session.waiting[0], 0)
    for reader in 0, ONLOOKER:
        assert session.seen_by(reader).log(5) == session.seen_by(reader).log()[-5:]
