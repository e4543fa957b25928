"""Lists every history of small games. Those that differ only in what a seat has not seen must look the same to it."""

from collections import defaultdict
from functools import partial
from random import Random

import pytest

from rulebones.interpreter import RulebookError, RuleError, SecretError, load_text
from rulebones.interpreter.playtest.bots.players import bot_named
from rulebones.interpreter.runtime.asking import waiting_question
from rulebones.interpreter.session import Opening, Preferences, Refused, Session
from rulebones.interpreter.session.timeline import Timeline

from ..knowledge.brute_force import histories
from ..knowledge.small_games import CHOICES, MOVES, WORKINGS, small_game
from . import ledger_games
from .eyewitness import Eyewitness, witnessed
from .ledger_games import PARTS, game_of, generated_game

# A text names a card that is then mixed with others, one of which may be turned up before the next decision.
MIXINGS = [
    "ask {P} for c{N} in {P}.hand, if able\nif c{N} is not none\n  move c{N} to pile\n"
    "shuffle pile\ndeal 1 from pile to table",
    'draw c{N} from {P}.hand to pile\nsay "{{c{N}}} goes back."\n'
    "if not empty(pile)\n  pick d{N} from pile at random\n  move d{N} to {Q}.hand",
]
SMALL_QUESTIONS = {
    "evaluate": ["you.hand", "pile", "you.code", "me.code", 'named(bin, "A")', "sum(c.rank for c in you.hand)"],
    "why": ["me.score", "you.hand", "table"],
    "why_not": ["A"],
    "look_up": ["A"],
}
LEDGER_QUESTIONS = {
    "evaluate": ledger_games.EXPRESSIONS,
    "why": ["pot", "you.hand"],
    "why_not": ["knock", "Ace"],
    "look_up": ["Ace"],
    "edit": ledger_games.FAILING_EDITS,
}


def answer(ask, *arguments):
    try:
        return ask(*arguments)
    except (Refused, RulebookError, RuleError, SecretError) as error:
        return f"{type(error).__name__}: {error}"


def all_shown(game, seat, questions):
    """What a seat is shown and told, by the name of the question."""
    session = Session(Opening(Timeline.of(game, [{}] * 100, checking=False), Preferences()), bot_named)
    me = session.seen_by(seat)
    shown = {"log": me.log(), "view": me.view(), "data": game.view(seat), "trace": me.trace(), "where": me.where()}
    for verb, texts in questions.items():
        ask = partial(session.edit, seat) if verb == "edit" else getattr(me, verb)
        shown |= {f"{verb} {text}": answer(ask, text) for text in texts}
    return shown


def is_waiting_in_secret(state, seat):
    """Everyone in the room sees whom the game is waiting for, so such positions are not compared."""
    question = waiting_question(state)
    return question is not None and question.secretly and not question.together and state.seat != seat


def alike(text, seen):
    """The seat and the games of each group of histories for which `seen(game, seat)` is the same."""
    groups = defaultdict(list)
    for game, _ in histories(load_text(text)):
        for seat in range(2):
            if not is_waiting_in_secret(game.state, seat):
                groups[seat, seen(game, seat), waiting_question(game.state)].append(game)
    return [(seat, games) for (seat, *_), games in groups.items() if len(games) > 1]


def first_difference(groups, questions):
    assert sum(len(games) - 1 for _, games in groups) >= 6
    for seat, (first, *others) in groups:
        expected = all_shown(first, seat, questions)
        for other in others:
            for name, found in all_shown(other, seat, questions).items():
                if found != expected[name]:
                    return f"For seat {seat}, '{name}' is either\n{expected[name]}\nor\n{found}"
    return None


def ledger_difference(text):
    groups = alike(text, lambda game, seat: tuple(game.evaluate(f"item(players, {seat + 1}).ledger")))
    return first_difference(groups, LEDGER_QUESTIONS)


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_each_way_of_passing_a_secret_on(part):
    assert ledger_difference(game_of([(part, 1)])) is None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 3))
def test_several_ways_in_one_game(seed):
    assert ledger_difference(generated_game(seed)) is None


def test_a_rulebook_that_tells_a_secret_is_caught():
    telling = game_of([]).replace('  do learn(players, "last")', '  say you.strength\n  do learn(players, "last")')
    assert "'log' is either" in ledger_difference(telling)


def card_game(seed):
    return small_game(seed, MOVES + CHOICES + WORKINGS + MIXINGS * 3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_games_that_move_cards(seed):
    random, groups = Random(seed), alike(card_game(seed), witnessed)
    some = [
        (seat, random.sample(games, min(4, len(games)))) for seat, games in random.sample(groups, min(8, len(groups)))
    ]
    assert first_difference(some, SMALL_QUESTIONS) is None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_information_states_in_games_that_move_cards(seed):
    pytest.importorskip("pyspiel")
    from rulebones.interpreter.adapters import open_spiel

    found, compared = {}, 0
    waiting = [(open_spiel.game(load_text(card_game(seed))).new_initial_state(), ((), ()))]
    while waiting:
        state, earlier = waiting.pop()
        if not state.is_chance_node():
            witnesses = [Eyewitness(seat) for seat in range(2)]
            for seat, witness in enumerate(witnesses):
                state.node.run(witness)
                witness.seen[:0] = earlier[seat]
                if not is_waiting_in_secret(state.node.state, seat):
                    key, information = (seat, witness.account(state.node.state)), state.information_state_string(seat)
                    compared += key in found
                    assert found.setdefault(key, information) == information
            earlier = [witness.seen for witness in witnesses]
        waiting += [(state.child(action), earlier) for action in state.legal_actions()]
    assert compared >= 6
