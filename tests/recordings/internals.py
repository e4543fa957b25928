"""All that the recorder needs from outside the public API. When one of these moves, only this file changes."""

import math
from random import Random

from rulebones.interpreter.game.scenarios import follow_cue, run_scenario
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.runtime import choice_texts, limits, views
from rulebones.interpreter.runtime.loop import attempt
from rulebones.interpreter.session.narration import ONLOOKER, Narrator, read, sentence

__all__ = ["follow_cue", "run_scenario"]


class Narration:
    """Pass `watcher` to a game, and ask for `news` after each step."""

    def __init__(self):
        self.watcher, self.told = Narrator(), 0

    def news(self, players):
        """The lines since the last call, as each reader is shown them."""
        lines = self.watcher.lines[self.told :]
        self.told += len(lines)
        readers = {"author": None, "onlooker": ONLOOKER} | {f"seat {seat}": seat for seat in range(players)}
        return {name: [sentence(line) for line in read(lines, reader)] for name, reader in readers.items()}


def ignore_the_clock():
    limits.SECONDS = math.inf


def files_of(rules):
    return rules.files


def own_scenarios(rules):
    return [name for name in rules.scenarios if name not in rules.rulebook.inherited_scenarios]


def strategy(rules, name, seed):
    """A function from a game to the index of the choice that the strategy makes."""
    bot, random = bot_named(rules, name), Random(seed)
    return lambda game: bot(game, random)


def refusals(game):
    """The label, reason and line of each choice that the rules turn down."""
    return [(label, reason, span.line) for label, reason, span in attempt(game.state, choice_texts.refusals)]


def metrics(game):
    def measure(state):
        return {name: views.plain(state, metric.read(state), None) for name, metric in state.compiled.metrics.items()}

    return attempt(game.state, measure)
