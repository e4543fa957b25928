"""Chance outcomes that are fixed in advance for one choice, so that the save of a failed test reproduces the failure.

They are a step in the game's history, which changes nothing in the state. So copies, undo and saves keep them with no
further work, and a bot that looks ahead from the state cannot see them.
"""

from contextlib import suppress

from ..runtime.model import Chance, Oracle, State
from .engine import Engine
from .history import Act, ChanceResult, Edit, Fated, Past, Pending, Step, noting, perform
from .records import Diverged, encode_move, encode_outcome, place_of


def take_act(engine: Engine, state: State, past: Past | None, act: Act) -> Step:
    """Carries out an act for the first time, and gives the step for the history, with any outcomes that were forced."""
    oracle = state.oracle
    met: list[ChanceResult] = []
    deciding = with_pending(oracle, past, state, act)
    state.oracle = deciding and noting(deciding, met)
    try:
        perform(engine, state, act)
    finally:
        state.oracle = oracle
    return Fated(act, tuple(result.place for result in met)) if met else act


def with_pending(oracle: Oracle | None, past: Past | None, state: State, act: Act) -> Oracle | None:
    """The oracle to use for an act: `oracle` itself, unless outcomes are pending for that act.

    Pending outcomes replace the generator's, and `oracle` may still overrule them. One that cannot occur, as may happen
    after the rules were edited, is left to the generator.
    """
    pending = _pending(past)
    if pending is None or not isinstance(act, int) or encode_move(state.moves[act]) != pending.choice:
        return oracle
    coming = list(reversed(pending.chance))

    def decide(state: State, chance: Chance, index: int) -> int:
        if coming and (outcome := coming.pop()) != encode_outcome(chance, index):
            with suppress(Diverged):
                index = place_of(chance, outcome)
        return oracle(state, chance, index) if oracle else index

    return decide


def _pending(past: Past | None) -> Pending | None:
    """The outcomes that are pending now. They outlast edits, so that an author can try a fix, but no other step."""
    while past is not None:
        act = past.act
        if not isinstance(act, Edit):
            return act if isinstance(act, Pending) else None
        past = past.earlier
    return None
