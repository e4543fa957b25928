"""Both back ends play rulebooks that nobody wrote alike. RULEBONES_EFFORT and RULEBONES_SEED give more and others."""

from contextlib import suppress
from random import Random

import pytest

from rulebones.interpreter import RulebookError, RuleError, load_text
from rulebones.interpreter.runtime import limits
from rulebones.interpreter.runtime.model import Watcher

from ..robustness.generator import generate
from .lockstep import lockstep
from .reports import agreed

SORTS = {"any": {}, "plain": {"modelled": True}, "shuffling": {"shuffling": True}}


@pytest.fixture
def rulebooks(effort, first_seed, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 100_000)
    monkeypatch.setattr(limits, "DECISIONS", 200)

    def generated(sort, count):
        for seed in range(first_seed, first_seed + count * effort):
            try:
                rules = load_text(generate(Random(seed), **SORTS[sort]), name=f"seed {seed}")
            except RulebookError:
                continue
            print(f"seed {seed}")
            yield rules, seed

    return generated


@pytest.mark.slow
@pytest.mark.parametrize("sort", SORTS)
def test_each_step_with_invariants(rulebooks, sort):
    agreements = handed_over = 0
    for rules, seed in rulebooks(sort, 8):
        random = Random(seed)
        with lockstep(rules) as counts:
            for checking in True, False, False:
                with suppress(RuleError, RulebookError):
                    players, watcher = random.choice(rules.players), random.choice([None, Watcher()])
                    game = rules.start(players, random.randrange(1000), check=checking, watcher=watcher)
                    while not game.over and counts.total() < 200:
                        game.act(random.randrange(len(game.state.moves)))
        agreements, handed_over = agreements + counts["agreed"], handed_over + counts["handed over"]
    assert agreements > 20 * handed_over and agreements > 20


@pytest.mark.slow
@pytest.mark.parametrize("sort", SORTS)
def test_whole_simulations(rulebooks, sort):
    natively = 0
    for rules, seed in rulebooks(sort, 8):
        for bot in "random", *rules.compiled.strategies:
            with suppress(RulebookError):  # its set-up may fail
                run = agreed(rules, 12, seed, players=max(rules.players), bots=bot)
                natively += run.played - run.handed_over
    assert natively > 20
