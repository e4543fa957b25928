"""Takes each step of a game on both back ends, from the same position, and compares what comes of it."""

from collections import Counter
from contextlib import contextmanager

import pytest

from rulebones.interpreter.game import game, history
from rulebones.interpreter.game.records import encode, encode_move, position
from rulebones.interpreter.runtime import loop
from rulebones.interpreter.runtime.bulk.one_step import OneStep
from rulebones.interpreter.runtime.errors import RuleError
from rulebones.interpreter.runtime.model import Watcher


def everything(state):
    return {
        "position": position(state),
        "moves": [*map(encode_move, state.moves)],
        "ending": state.ending,
        "luck": state.luck,
        "steps": state.steps,
        "things": (state.things_made, state.things_present, len(state.where), len(state.values)),
        "live": [[(live.routine, encode(live.owner)) for live in lives] for lives in state.rules + state.actions],
        "cues": state.script and [[cue.text for cue in cues] for cues in state.script[2:5]],
    }


@contextmanager
def lockstep(rules):
    """Checks every step that games of these rules take in the block.

    It yields a count of the steps that `agreed`, that `failed` on both back ends, and that native code `handed over`
    although Python found no fault.
    """
    machine, counts = rules.engine.machine(OneStep), Counter()

    def compare(state, in_python, **settings):
        job = OneStep(state.clone(), state.watcher and Watcher(), **settings)
        finished, breaches = machine.run(job), len(state.breaches)
        try:
            in_python()
        except RuleError as error:
            assert not finished, f"native code missed this error:\n{error}"
            counts["failed"] += 1
            raise
        if len(state.breaches) > breaches:
            assert not finished, f"native code missed this breach:\n{state.breaches[-1]}"
            counts["failed"] += 1
        elif finished:
            native, python = everything(job.state), everything(state)
            assert native == python, {key: (native[key], python[key]) for key in python if native[key] != python[key]}
            counts["agreed"] += 1
        else:
            counts["failed" if breaches else "handed over"] += 1  # an invariant is reported only when it first breaks

    def advance(state, move):
        compare(state, lambda: loop.advance(state, move), choice=move and state.moves.index(move))

    def run(state, frame):
        state.frame = frame
        advance(state, None)

    def begin_scenario(state, seed, scenario):
        compare(state, lambda: loop.begin_scenario(state, seed, scenario), seed=seed, scenario=scenario)

    def begin(state, seed):
        compare(state, lambda: loop.begin(state, seed), seed=seed)

    with pytest.MonkeyPatch.context() as patch:
        for function in advance, run, begin, begin_scenario:
            patch.setattr(history, function.__name__, function)
        for function in advance, begin:
            patch.setattr(game, function.__name__, function)
        yield counts
