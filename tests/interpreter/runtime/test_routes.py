"""`route` against a list of every way, on grids on both sides of the size at which it changes its method."""

from itertools import product
from random import Random

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.runtime.built_ins.places import route

RULES = """game "Maze"
  players 1
piece Wall
grid maze of Wall, {} by {}
phase main
  for place in cells(maze)
    pick luck from 1..10 at random
    if luck <= 3
      create Wall in place
"""


def first_shortest_way(state, start, end):
    ways, seen = [[start]], {start}
    while ways and start is not end:
        if arrived := [way[1:] for way in ways if end in way[-1].neighbours]:
            return min(arrived, key=lambda way: [(cell.row, cell.column) for cell in way])
        free = {cell for way in ways for cell in way[-1].neighbours if not state.occupants[cell.index]} - seen
        ways, seen = [[*way, cell] for way in ways for cell in way[-1].neighbours if cell in free], seen | free
    return []


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 29), (29, 1), (4, 4), (5, 9), (9, 5), (7, 7), (2, 20)])
def test_a_route_is_the_shortest_way_whose_steps_come_first(rows, columns):
    rules, random = load_text(RULES.format(rows, columns)), Random(0)
    for seed in range(4):
        state = rules.start(seed=seed).state
        pairs = list(product(state.zones()[0].cells, repeat=2))
        for start, end in sorted(random.sample(pairs, min(len(pairs), 100)), key=lambda pair: pair[0].index):
            assert list(route(state, start, end)) == first_shortest_way(state, start, end)
