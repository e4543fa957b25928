"""Lists every history of a small game, and groups them by what a seat was shown. It knows nothing of the model."""

import json
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from rulebones.interpreter import Game
from rulebones.interpreter.game.history import Reseed, TurnTo, blank, steps_of
from rulebones.interpreter.game.replay import take
from rulebones.interpreter.runtime.asking import waiting_question
from rulebones.interpreter.runtime.model import Watcher
from rulebones.interpreter.session.narration import story


class History(NamedTuple):
    game: Game
    chance: Fraction
    """With each choice made at random."""


class _ForkError(Exception):
    pass


def _outcomes(play):
    """Calls `play(oracle)` once for each way that chance can go."""
    waiting = [((), Fraction(1))]
    while waiting:
        given, chance = waiting.pop()
        coming = iter(given)

        def oracle(state, event, lucky, coming=coming):
            if (outcome := next(coming, None)) is None:
                raise _ForkError(len(event.outcomes))
            return outcome

        try:
            game = play(oracle)
        except _ForkError as fork:
            waiting += [((*given, each), chance / fork.args[0]) for each in range(fork.args[0])]
        else:
            game.state.oracle = None
            yield History(game, chance)


def histories(rules):
    """Every history that stops at a decision."""
    waiting = list(_outcomes(lambda oracle: rules.start(seed=1, oracle=oracle)))
    while waiting:
        game, chance = history = waiting.pop()
        if game.over:
            continue
        yield history
        for place in range(len(game.choices)):

            def play(oracle, game=game, place=place):
                twin = game.clone()
                twin.state.oracle = oracle
                twin.act(place)
                return twin

            waiting += [History(after, chance * odds / len(game.choices)) for after, odds in _outcomes(play)]


class _Table(Watcher):
    """Records what the log leaves out, and anyone at a table sees: shuffles, and moves from one zone to another."""

    def __init__(self):
        self.events = []

    def shuffled(self, state, zone):
        self.events.append(zone.key)

    def moved(self, state, thing, source, target):
        self.events.append((source and source.key, target.key))


def shown(game, seat):
    """All that a seat has been shown: the log, the table, and its view at each decision that it knew of."""
    engine, table = game.rules.engine, _Table()
    state = blank(engine, game.start)
    for link in steps_of(game.past):
        state.watcher = table
        state = take(engine, state, link)
        question = waiting_question(state)
        if isinstance(link.act, Reseed | TurnTo):
            continue
        if state.seat == seat or not (question.secretly or question.together):
            table.events.append(json.dumps(Game(game.rules, game.start, state, link).view(seat)))
    return tuple(story(game, seat)), tuple(table.events), json.dumps(game.view(seat))


def groups(rules, seat):
    """The histories that stop at one of the seat's decisions, in lists that it cannot tell apart."""
    found = defaultdict(list)
    for history in histories(rules):
        if history.game.seat == seat:
            found[shown(history.game, seat)].append(history)
    return list(found.values())


def world(game):
    """Every secret: the cards of each zone in order, and the private tracks."""
    state, zones = game.state, []
    for zone in state.zones():
        names = [thing.name for thing in state.contents[zone.index]]
        first = state.above_undecided[zone.index]
        past = first + state.undecided[zone.index]
        names[first:past] = sorted(f"shuffled {name}" for name in names[first:past])
        zones.append((zone.key, *names))
    return (*zones, tuple(game.evaluate("[p.code for p in players]")))
