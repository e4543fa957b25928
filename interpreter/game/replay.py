"""Rebuilds an earlier state of a game by playing its steps again."""

from ..runtime.model import State
from .engine import Engine
from .history import Checkpoint, Past, Redeal, blank, forcing, origin, perform, split, steps_of, steps_since


def take(engine: Engine, state: State, link: Past) -> State:
    """Replays a link's step and gives the state after it. That is `state` itself, unless the step is a `Redeal`."""
    act, outcomes = split(link.step)
    if isinstance(act, Redeal):
        from .format_1.redealing import redealt  # only old saves need it

        assert link.earlier is not None
        return redealt(engine, state, link.earlier, act.seat, act.seed)
    state.oracle = None if outcomes is None else forcing(outcomes)
    perform(engine, state, act)
    state.oracle = None
    return state


class Replayer:
    """Remembers the last state that it built, so that visiting a game's states in order costs one replay in all."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._last: Checkpoint | None = None

    def state_at(self, past: Past, checking: bool = False) -> State:
        last, self._last = self._last, None
        links = steps_since(past, last.past) if last and last.state.checking == checking else None
        if last is None or links is None:
            links = steps_of(past)
            state = blank(self.engine, origin(links))
            state.checking = checking
        else:
            state = last.state
        for link in links:
            state = take(self.engine, state, link)
        copy = state.clone()  # once the state is put back, a game in another thread may take it and play on
        self._last = Checkpoint(past, state)
        return copy
