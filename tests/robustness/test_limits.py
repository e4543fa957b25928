"""The quick part of `tests/benchmarks/limits.py`: runaways get less time, and the largest rulebooks are left out."""

import pytest

from .edges import EDGES, PLACE, PLAY, game
from .runaways import COMMANDS, runaways

RUNAWAYS = runaways()
QUICK_EDGES = "expressions", "includes", "texts", "ranges", "combinations", "choices of an action"
QUICK_RUNAWAYS = {command: (title, command) for title, command in reversed(RUNAWAYS)}.values()
"""The first for each command."""


def case(*values, quick):
    return pytest.param(*values, marks=() if quick else pytest.mark.slow)


@pytest.mark.parametrize(
    "name", [case(name, quick=name in QUICK_EDGES) for name, edge in EDGES.items() if not edge.slow]
)
def test_what_just_meets_a_limit_plays_and_one_more_is_refused(bones, name):
    edge = EDGES[name]
    ran = bones(edge.files(edge.most), PLAY)
    assert ran.status == 0 and "limit" not in ran.output, ran.output
    ran = bones(edge.files(edge.most + 1), PLAY)
    assert ran.status == 1 and edge.words in ran.output and PLACE.search(ran.output), ran.output


@pytest.mark.parametrize("name", ["size of rules", "size of spreadsheets", "copies", "fields", "grid cells"])
def test_what_is_too_large_is_refused(bones, name):
    edge = EDGES[name]
    ran = bones(edge.files(edge.most + 1), PLAY)
    assert ran.status == 1 and edge.words in ran.output and PLACE.search(ran.output), ran.output


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "refused"), [(10_000, False), (10_001, True)])
def test_a_board_may_show_only_so_many_lines(bones, lines, refused):
    ran = bones(game("board long", f"  for x in 1..{lines}", "    show x"), COMMANDS["test"])
    assert ("10,000 lines" in ran.output, bool(PLACE.search(ran.output)), ran.status) == (refused,) * 3, ran.output


@pytest.mark.parametrize(("title", "command"), [case(*each, quick=each in QUICK_RUNAWAYS) for each in RUNAWAYS])
def test_a_runaway_is_stopped_at_a_line(bones, title, command):
    files = {"game.rules": RUNAWAYS[title, command]}
    ran = bones(files, COMMANDS[command], STEPS=200_000, SECONDS=0.2, MEGABYTES=50, DECISIONS=200)
    assert ran.status in (0, 1) and "limit" in ran.output and PLACE.search(ran.output), ran.output
    assert "Traceback" not in ran.output
