"""The functions of boards against plain geometry and brute force, on generated grids and maps, in both back ends."""

from itertools import combinations, product
from math import dist, isclose, sqrt
from random import Random

import pytest

from rulebones.interpreter import load_text
from rulebones.interpreter.game.scenarios import run_scenario
from rulebones.interpreter.runtime.links import distance

from ...native.lockstep import lockstep

HEIGHT = sqrt(3) / 2
CENTRES = {
    "grid board of Pawn, {} by {}": lambda row, column: (column, row),
    "hex grid board of Pawn, {} by {}": lambda row, column: (column + row / 2, row * HEIGHT),
    "hex grid board of Pawn, {} by {}, in staggered rows": lambda r, c: (c + (r % 2 == 0) / 2, r * HEIGHT),
    "hex grid board of Pawn, {} by {}, in staggered columns": lambda r, c: (c * HEIGHT, r + (c % 2 == 0) / 2),
    "hex grid board of Pawn, {} per side": lambda row, column: (column + row / 2, row * HEIGHT),
}
"""Where each cell is drawn. Two cells touch if their centres are 1 apart."""
SHAPES = [*CENTRES, "map"]


class Board:
    def __init__(self, declaration, names, links, every):
        self.declaration, self.names, self.every = declaration, names, every
        self.near = {name: [other for other in names if {name, other} in links] for name in names}

    def steps(self, start, through):
        """Relaxes every link until nothing changes."""
        found, before = {start: 0}, {}
        while found != before:
            before = dict(found)
            for here in before.keys() & {start, *through}:
                found |= {other: min(found.get(other, 99), found[here] + 1) for other in self.near[here]}
        return found

    def route(self, start, end, through):
        ways, length = [[start]], self.steps(start, through).get(end, 0)
        left = self.steps(end, through)
        for step in range(1, length):
            ways = [[*w, n] for w in ways for n in self.near[w[-1]] if n in through and left.get(n) == length - step]
        return min(ways, key=lambda way: [*map(self.names.index, way)])[1:]

    def group(self, start, among):
        return sorted(self.steps(start, among).keys() & {start, *among}, key=self.names.index)


def generated_grid(shape, random):
    rows, columns, centre = random.randint(1, 6), random.randint(1, 6), CENTRES[shape]
    cells = list(product(range(1, rows + 1), range(1, columns + 1)))
    if "per side" in shape:
        rows = random.randint(1, 4)
        square = product(range(1, 2 * rows), repeat=2)
        cells = [cell for cell in square if dist(centre(*cell), centre(rows, rows)) < rows - 0.99]
    centres = {f"{chr(64 + column)}{row}": centre(row, column) for row, column in cells}
    links = [{a, b} for a, b in combinations(centres, 2) if isclose(dist(centres[a], centres[b]), 1)]
    return Board(shape.format(rows, columns), list(centres), links, "cells(board)"), centres


def generated_map(random):
    names = [f"P{number}" for number in range(random.randint(1, 14))]
    pairs = [random.sample(pair, 2) for pair in combinations(names, 2) if random.random() < 0.2]
    rows = (f"  | {name} | {', '.join(b for a, b in pairs if a == name)} |" for name in names)
    return Board("\n".join(["map board of Pawn", "  | name | links |", *rows]), names, [*map(set, pairs)], "board")


def straight_lines(centres, length, reach):
    names = {(round(x, 3) + 0, round(y, 3) + 0): name for name, (x, y) in centres.items()}
    for (x, y), (next_x, next_y) in combinations(sorted(centres.values()), 2):
        if dist((x, y), (next_x, next_y)) < reach:
            spots = ((x + (next_x - x) * step, y + (next_y - y) * step) for step in range(length))
            if None not in (line := [names.get((round(a, 3), round(b, 3))) for a, b in spots]):
                yield line


def expectations(shape, random):
    """The board's declaration, and a scenario's lines."""
    board, centres = (generated_map(random), {}) if shape == "map" else generated_grid(shape, random)

    def listed(names):
        return f"at({[board.names.index(name) + 1 for name in names]})"

    def one(name):
        return f"first({listed([name])})"

    lines = [f'expect join(every, " ") is "{" ".join(board.names)}"']
    taken = random.sample(board.names, len(board.names) // 4) if centres else []
    lines += [f"create Pawn in {one(name)}" for name in taken]
    for _ in range(4):
        start, end = random.choices(board.names, k=2)
        some = random.sample(board.names, random.randint(len(board.names) // 3, len(board.names)))
        free, ends = [name for name in board.names if name not in taken], f"{one(start)}, {one(end)}"
        groups = dict.fromkeys(listed(board.group(name, some)) for name in some)
        lines += [
            f"expect neighbours({one(start)}) is {listed(board.near[start])}",
            f"expect distance({ends}) is {board.steps(start, board.names).get(end, 'none')}",
            f"expect distance({ends}, {listed(some)}) is {board.steps(start, some).get(end, 'none')}",
            f"expect route({ends}) is {listed(board.route(start, end, free))}",
            f"expect route({ends}, {listed(some)}) is {listed(board.route(start, end, some))}",
            f"expect tidy(group({one(start)}, {listed(some)})) is {listed(board.group(start, some))}",
            f"expect [tidy(each) for each in groups({listed(some)})] is [{', '.join(groups)}]",
        ]
    for length in (2, 3, 4) if centres else ():
        runs = [*straight_lines(centres, length, reach=1.1 if "hex" in shape else 1.5)]
        lines.append(f"expect count(lines(board, {length})) is {len(runs)}")
        lines += (f"expect any(tidy(l) is tidy({listed(run)}) for l in lines(board, {length}))" for run in runs[::5])
    return board, lines


def rulebook(shape, seed):
    board, lines = expectations(shape, Random(seed))
    kind = "Pawn" if shape == "map" else "Cell"
    return load_text(
        f'game "Board"\n  players 1\npiece Pawn\n{board.declaration}\ndefine every = {board.every}\n'
        "define at(numbers: list of number) = [item(every, n) for n in numbers]\n"
        f"define tidy(places: list of {kind}) = sorted(p for p in places by position(every, p))\n"
        "phase main\n  end game\nscenario s\n" + "".join(f"  {line}\n" for line in lines)
    )


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_generated_boards_in_python(shape):
    for seed in range(5):
        assert run_scenario(rulebook(shape, seed), "s").problem is None


@pytest.mark.slow
@pytest.mark.parametrize("shape", [SHAPES[3], "map"])
def test_generated_boards_in_native_code(shape):
    rules = rulebook(shape, seed=9)
    with lockstep(rules) as counts:
        assert run_scenario(rules, "s").problem is None
    assert counts == {"agreed": 1}


def chain(length, scenario):
    rows = "".join(f"  | P{number} | P{number + 1} |\n" for number in range(1, length))
    head = 'game "Chain"\n  players 1\npiece Stop\nmap line of Stop\n  | name | links |\n'
    return load_text(f"{head}{rows}  | P{length} | |\nphase main\n  end game\nscenario s\n{scenario}")


@pytest.mark.slow
def test_a_map_too_large_for_its_distances_to_be_kept_is_searched_and_charged_for():
    ends = "first(line), last(line)"
    rules = chain(600, f"  expect distance({ends}) is 599 and count(route({ends})) is 598\n")
    assert run_scenario(rules, "s").problem is None
    state = rules.start().state
    state.steps = before = 10_000
    distance(state, *state.zones()[0].places[::599], None)
    assert before - state.steps >= 600
