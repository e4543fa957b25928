"""Figures that are known from outside. Kuhn poker's value is found through OpenSpiel, among the adapters' tests."""

from collections import Counter
from itertools import product

import pytest

from rulebones.interpreter import load
from rulebones.interpreter.loading import bundled


def after(game, choice, chance=None):
    """With `chance`, the die shows the face at that place."""
    game = game.clone()
    game.state.oracle = None if chance is None else lambda *_: chance
    game.choose(choice)
    return game


def test_every_game_of_tic_tac_toe():
    positions = {}

    def endings(game):
        position = tuple(game.evaluate('["{c.occupant}" for c in cells(squares)]'))
        if position not in positions:
            last = Counter([tuple(game.outcome.winners)] if game.over else [])
            positions[position] = sum((endings(after(game, choice)) for choice in game.choices), last)
        return positions[position]

    found = endings(load("tic_tac_toe").start(seed=0))
    assert found == {(0,): 131_184, (1,): 77_904, (): 46_080}
    assert (found.total(), len(positions)) == (255_168, 5478)


def test_kuhn_poker_has_twelve_information_states_and_thirty_plays():
    rules, known, plays = load("kuhn_poker"), set(), set()

    def explore(game, cards, said):
        if game.over:
            plays.add((cards, said))
        else:
            known.add((repr(game.view(game.seat)), said))
        for choice in game.choices:
            explore(after(game, choice), cards, (*said, choice.label))

    for draws in product(range(3), range(2)):
        coming = iter(draws)
        game = rules.start(seed=0, oracle=lambda *_, coming=coming: next(coming))
        explore(game, tuple(game.evaluate("[first(p.hand) for p in players]")), ())
    assert (len(known), len(plays)) == (12, 30)


def test_the_first_player_s_chance_in_pig_under_best_play():
    def position(game):
        return game.outcome.winners == [0] if game.over else (game.seat, *game.evaluate(scores))

    scores, start = "[p.score for p in players] + [at_stake]", load("pig", options={"goal": 10}).start(2, seed=0)
    moves, waiting = {}, [start]
    while waiting:
        if not (game := waiting.pop()).over and (here := position(game)) not in moves:
            results = [[after(game, c, face) for face in range(6 if c.label == "roll" else 1)] for c in game.choices]
            moves[here] = [[*map(position, games)] for games in results]
            waiting += [each for games in results for each in games]
    value, change = dict.fromkeys(moves, 0.0) | {True: 1.0, False: 0.0}, 1
    while change > 1e-10:
        before = dict(value)
        for here, choices in moves.items():
            value[here] = (min if here[0] else max)(sum(map(value.get, each)) / len(each) for each in choices)
        change = max(abs(value[here] - before[here]) for here in moves)
    assert value[position(start)] == pytest.approx(0.709424, abs=5e-7)


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker", "pig"])
def test_each_is_short(name):
    (path,) = [each.path for each in bundled() if each.full_name == name]
    assert len(path.read_text(encoding="utf-8").splitlines()) < 60
