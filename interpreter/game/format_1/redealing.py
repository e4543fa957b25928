"""Replays a `Redeal` step, by running the determinization of version 0.1.0 again.

The step holds only a seat and a seed, and the steps after it fit only the very deal that they gave then. So nothing in
this package may be improved, even where it deals badly.

That version kept its mixes in the state. Here they are worked out by playing the history again, in a shadow game.
"""

from contextlib import suppress
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...runtime.asking import renew_choices
from ...runtime.errors import RuleError
from ...runtime.generator import scramble
from ...runtime.loop import attempt
from ...runtime.model import State
from ...runtime.snapshots import forget_snapshots
from ..engine import Engine
from ..history import Past, Redeal, blank, origin, steps_of, steps_since
from .dealing import deal_again
from .mixes import Mixer
from .other_secrets import other_steps

_DEALS_TRIED = 20


class _Shadow(NamedTuple):
    """A game with its mixes."""

    state: State
    mixer: Mixer
    was_redealt: bool


_latest = WeakKeyDictionary[Engine, tuple[Past, _Shadow]]()
"""The last shadow that was built, so that many fresh deals in one history cost one replay in all. It never changes."""


def redealt(engine: Engine, state: State, past: Past, seat: int, seed: int) -> State:
    """The state after the step `Redeal(seat, seed)`. `state` is the one that `past` leads to, and is left as it is."""
    return _after(engine, _shadow(engine, past)._replace(state=state), past, Redeal(seat, seed)).state


def _shadow(engine: Engine, past: Past) -> _Shadow:
    latest = _latest.get(engine)
    links = steps_since(past, latest[0]) if latest else None
    if latest is None or links is None:
        links = steps_of(past)
        shadow = _Shadow(blank(engine, origin(links)), Mixer(), False)
    else:
        state, mixer, was_redealt = latest[1]
        shadow = _Shadow(state.clone(), Mixer(mixer.mixes, mixer.since_pruning), was_redealt)
    for link in links:
        if isinstance(link.act, Redeal):
            assert link.earlier is not None
            shadow = _after(engine, shadow, link.earlier, link.act)
        else:
            shadow.mixer.play(engine, shadow.state, link.step)
    _latest[engine] = past, shadow
    return shadow


def _after(engine: Engine, shadow: _Shadow, past: Past, step: Redeal) -> _Shadow:
    state, mixer, seat, random = shadow.state, shadow.mixer, step.seat, Random(step.seed)
    has_secrets = engine.compiled.secret_values and not shadow.was_redealt
    if has_secrets and (steps := other_steps(engine, past, mixer.mixes, seat, random)):
        state, mixer = blank(engine, origin(steps_of(past))), Mixer()
        for each in steps:
            mixer.play(engine, state, each)
        state.checking, state.step_limit = shadow.state.checking, shadow.state.step_limit
    # If another seat is deciding, the deal should leave it a choice.
    for _ in range(_DEALS_TRIED):
        fresh = state.clone()
        deal = deal_again(fresh, mixer.mixes, seat, random)
        if not deal.swaps or fresh.frame is None or fresh.seat == seat:
            break
        with suppress(RuleError):
            if attempt(fresh, renew_choices):
                break
    fresh.luck = scramble(random.getrandbits(64))
    forget_snapshots(fresh)
    return _Shadow(fresh, Mixer(deal.mixes), True)
