"""Gets back a state that a game has since left."""

from ..runtime.state import State
from .engine import Engine
from .history import Past, Redeal, blank, forcing, origin, perform, split, steps_of
from .resampling import resample


def take(engine: Engine, state: State, link: Past) -> State:
    """The state after a link's step. It is the same object, changed, unless it was dealt afresh."""
    act, outcomes = split(link[1])
    if isinstance(act, Redeal):
        return resample(engine, state, link[0], act.seat, act.seed)
    state.oracle = None if outcomes is None else forcing(outcomes)
    perform(engine, state, act)
    state.oracle = None
    return state


class Replayer:
    """Keeps its place, so that going through a game's past in order costs one replay in all."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._place: tuple[Past, State] | None = None

    def state_at(self, past: Past, checking: bool = False) -> State:
        place, self._place = self._place, None
        links = steps_of(past, place[0]) if place and place[1].checking == checking else None
        if place is None or links is None:
            links = steps_of(past) or []
            state = blank(self.engine, origin(links))
            state.checking = checking
        else:
            state = place[1]
        for link in links:
            state = take(self.engine, state, link)
        self._place = (past, state)
        return state.clone()
