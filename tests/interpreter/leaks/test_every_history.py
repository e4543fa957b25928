"""Lists every history of small games. Those that differ only in what a seat has not seen must look the same to it."""

from collections import defaultdict
from functools import partial

import pytest

from rulebones.interpreter import RulebookError, RuleError, SecretError, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.runtime.asking import waiting_question
from rulebones.interpreter.session import Opening, Preferences, Refused, Session
from rulebones.interpreter.session.timeline import Timeline

from .ledger_games import EXPRESSIONS, FAILING_EDITS, PARTS, game_of, generated_game


class Forked(Exception):
    def __init__(self, ways):
        self.ways = ways


def every_position(rules):
    """The game after each sequence of chance outcomes and choices."""
    waiting = [()]
    while waiting:
        path = waiting.pop()
        left = list(reversed(path))

        def oracle(_state, chance, _lucky, left=left):
            if not left:
                raise Forked(len(chance.outcomes))
            return left.pop()

        try:
            game = rules.start(seed=1, oracle=oracle)
            while left:
                game.choose(game.choices[left.pop()])
        except Forked as fork:
            waiting += [(*path, way) for way in range(fork.ways)]
        else:
            yield game
            waiting += [(*path, way) for way in range(len(game.choices))]


def answer(ask, *arguments):
    try:
        return ask(*arguments)
    except (Refused, RulebookError, RuleError, SecretError) as error:
        return f"{type(error).__name__}: {error}"


def all_shown(game, seat):
    """What a seat is shown and told, by the name of the question."""
    timeline = Timeline.of(game, [{}] * 100, checking=False)
    session = Session(Opening(timeline, Preferences()), bot_named)
    me = session.seen_by(seat)
    shown = {"log": me.log(), "view": me.view(), "data": game.view(seat), "trace": me.trace()}
    shown |= {f"eval {text}": answer(me.evaluate, text) for text in EXPRESSIONS}
    shown |= {f"why {text}": answer(me.why, text) for text in ("pot", "you.hand")}
    shown |= {f"why not {text}": answer(me.why_not, text) for text in ("knock", "Ace")}
    shown |= {f"do {text}": answer(partial(session.edit, seat), text) for text in FAILING_EDITS}
    return shown | {"where": answer(me.where), "look": answer(me.look_up, "Ace")}


def groups_of(rules):
    """The positions that each seat cannot tell apart, less those at which a rival is being asked in secret."""
    groups = defaultdict(list)
    for game in every_position(rules):
        question = waiting_question(game.state)
        for seat in range(2):
            if question is None or not question.secretly or game.seat == seat:
                ledger = tuple(game.evaluate(f"item(players, {seat + 1}).ledger"))
                groups[seat, ledger, question].append(game)
    return groups


def differences(text):
    compared = 0
    for (seat, ledger, _), (first, *others) in groups_of(load_text(text)).items():
        expected = all_shown(first, seat) if others else {}
        for other in others:
            compared += 1
            for name, found in all_shown(other, seat).items():
                if found != expected[name]:
                    yield f"Seat {seat} has seen {ledger}, and '{name}' is either\n{expected[name]}\nor\n{found}"
    assert compared >= 6


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_each_part_alone(part):
    assert next(differences(game_of([(part, 1)])), None) is None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_generated_games(seed):
    assert next(differences(generated_game(seed)), None) is None


def test_a_rulebook_that_tells_a_secret_is_caught():
    telling = game_of([]).replace('  do learn(players, "last")', '  say you.strength\n  do learn(players, "last")')
    assert "'log' is either" in next(differences(telling))
