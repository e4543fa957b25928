"""What must hold of a generated rulebook. Each trial gives a count of how far it got."""

import json
import random
import warnings
from contextlib import contextmanager

from rulebones.grammar.parser import parse_file
from rulebones.grammar.source import Source
from rulebones.interpreter import RulebookError, RuleError, load_text, resume
from rulebones.interpreter.game.records import position
from rulebones.interpreter.playtest.testing.free_checks import read_everything
from rulebones.interpreter.runtime.locating import UNFORESEEN
from rulebones.interpreter.runtime.model import Watcher

from . import forms
from .generator import Generator, split
from .model import Model
from .model_things import Failure
from .model_values import Undefined

DECISIONS = 25
POSITION = """[
    "{log}; {total}; {note}; {alarm}; {hero}; {[p.score for p in players]}",
    "{reserve}; {field}; {join(["{p.hand}" for p in players], "; ")}",
    join(["{u.hp} {u.marks} {u.bag} {u.speed}" for u in reserve + field], "; ")
]"""
POSITION_TREE = parse_file(Source("position", f"metric m = {POSITION}")).declarations[0].value


def by_the_model(text, players, rng):
    """Each decision as (seat, labels, position, the label chosen), and how it ends."""
    steps = []

    def decide(seat, labels):
        if len(steps) == DECISIONS:
            raise Undefined
        place = rng.randrange(len(labels))
        steps.append((seat, labels, model.value(POSITION_TREE, model.game), labels[place]))
        return place

    model = Model(parse_file(Source("model", text)), players, decide)
    try:
        model.play()
        return steps, (model.winners, model.value(POSITION_TREE, model.game))
    except Failure:
        return steps, "a rule error"
    except Undefined:
        return steps, None


def agrees_with_the_model(text, seed):
    rules, rng = load_text(text), random.Random(seed)
    players = rng.choice(rules.players)
    steps, ending = by_the_model(text, players, rng)
    seen = []
    try:
        game = rules.start(players, seed, watcher=rng.choice([None, Watcher()]))
        for step in steps:
            seen.append((game.seat, [choice.label for choice in game.choices], game.evaluate(POSITION), step[3]))
            assert seen[-1] == step
            game = game.clone() if rng.random() < 0.2 else game
            game.choose(step[3])
        found = (game.outcome and game.outcome.winners, game.evaluate(POSITION))
    except RuleError as error:
        found = "a rule error"
        assert seen == steps and ending in (found, None), str(error)
    assert ending in (found, None)
    return len(steps)


def is_foreseen(error):
    """Whether the engine says what is wrong in the rules' own terms, and not that Python failed."""
    return error.diagnostic.span.line_text and UNFORESEEN not in str(error)


@contextmanager
def by_the_rules():
    try:
        yield
    except RuleError as error:
        assert is_foreseen(error), str(error)


def standing(game):
    """All that can be told about a game, as text."""
    views = []
    for seat in range(game.players):
        with by_the_rules():  # a label or a prompt may fail like any other expression
            views.append(game.view(seat))
    return json.dumps([position(game.state), views, game.state.luck])


def after_choosing(game, place):
    before = standing(game)
    try:
        game.choose(game.choices[place])
    except RuleError as error:
        assert is_foreseen(error) and standing(game) == before, str(error)
        return "a rule error"
    return standing(game)


def plays_or_fails_by_the_rules(text, seed, save):
    """The game, an earlier copy and a resumed save all go on alike, and nothing but a RuleError stops them."""
    rules, rng = load_text(text), random.Random(seed)
    rules.engine.compile_all()
    try:
        game = rules.start(rng.choice(rules.players), seed, check=rng.random() < 0.7)
    except RuleError as error:
        assert is_foreseen(error), str(error)
        return 0
    twins, saved_at = [], rng.randrange(4)
    for made in range(DECISIONS):
        if game.over:
            break
        if made == saved_at:
            game.save(save)
            with warnings.catch_warnings(action="error"):
                twins = [game.clone(), resume(save, check=game.state.checking)]
            twins[0].state.checking = game.state.checking
        with by_the_rules():
            read_everything(game.clone())
        with by_the_rules():
            seat = rng.randrange(game.players)
            assert game.resample(seat, made).view(seat) == game.view(seat)
        place = rng.randrange(len(game.choices))
        assert len({after_choosing(each, place) for each in (game, *twins)}) == 1
    return made


def survives_blunders(seed):
    """Lines that are often ill-typed are refused, or run, or fail by the rules. Gives how many ran."""
    writer = Generator(random.Random(seed), modelled=False)
    rules = load_text(writer.rulebook())
    writer.statements, writer.blunders, ran = split(forms.STATEMENTS, ""), 0.15, 0
    writer.expressions = {sort: split(written, "") for sort, written in forms.EXPRESSIONS.items()}
    game = rules.start(seed=seed)
    for _ in range(100):
        line, trial = writer.statement(), game.clone()
        try:
            trial.edit(line)
            standing(trial)
            ran += 1
        except (RulebookError, RuleError) as error:
            assert str(error) and UNFORESEEN not in str(error), f"{error}\n{line}"
        except Exception as error:
            error.add_note(line)
            raise
    return ran
