"""A rulebook must play as it would if each shuffle decided the whole order at once."""

import json
import random
import re
from collections import Counter

from rulebones.interpreter import RuleError, load_text
from rulebones.interpreter.game.records import encode_move, encode_outcome, position
from rulebones.interpreter.runtime.model import Watcher

DECISIONS = 15


class Dealer(Watcher):
    """Gives each shuffle one order, however late and in whatever pieces the game asks for it."""

    def __init__(self, seed):
        self.seed, self.shuffles, self.heard = seed, Counter(), []
        self.dice = random.Random(seed)

    def shuffled(self, state, zone):
        self.shuffles[zone.key] += 1

    def said(self, state, text):
        self.heard.append(str(text))

    def depth(self, zone, key):
        return random.Random(f"{self.seed} {zone} {self.shuffles[zone]} {key}").random()

    def __call__(self, state, chance, lucky):
        places = range(len(chance.outcomes))
        if chance.sort == "draw":
            return min(places, key=lambda place: self.depth(chance.source.key, chance.outcomes[place].key))
        return self.dice.choice(sorted(places, key=lambda place: json.dumps(encode_outcome(chance, place))))

    def position(self, state):
        """With each undecided thing where it is going to be."""
        found = position(state)
        for zone in state.zones():
            undecided, *things = found["zones"][zone.key]
            above = state.above_undecided[zone.index] if undecided else 0
            stretch = slice(above, above + undecided)
            things[stretch] = sorted(things[stretch], key=lambda thing: self.depth(zone.key, thing[0]))
            found["zones"][zone.key] = things
        return found


def story(rules, seed):
    """Each position, as far as the first rule error."""
    dealer, chooser = Dealer(seed), random.Random(seed)
    try:
        game = rules.start(seed=seed, watcher=dealer, oracle=dealer)
        for _ in range(DECISIONS):
            moves = [json.dumps(encode_move(move)) for move in game.state.moves]
            yield dealer.position(game.state), sorted(moves), list(dealer.heard)
            if game.over:
                return
            game.choose(game.choices[moves.index(chooser.choice(sorted(moves)))])
    except RuleError:
        return


def no_shuffle_is_ignored(text, seed):
    """Gives how many positions were compared."""
    eager = re.sub(
        r"^( *)shuffle (.*)$",
        r"\1let shuffled = \2\n\1shuffle shuffled\n\1peek 999 from shuffled as seen",
        text,
        flags=re.M,
    )
    # A count may meet a rule error sooner in one order than in another, so one story may be the longer.
    pairs = list(zip(story(load_text(text), seed), story(load_text(eager), seed), strict=False))
    for ours, theirs in pairs:
        assert ours == theirs
    return len(pairs)
