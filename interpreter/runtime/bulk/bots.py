"""How a strategy chooses."""

from ..generator import Generator
from ..loop import attempt
from ..model import Routine, Scorer, State, Strategy
from ..redeal import redeal
from ..secrets import Unseen
from ..snapshots import forget_snapshots


class NeedsHistory(Exception):
    """A strategy read something hidden in a game with secret choices or rolls.

    Deciding those afresh means playing the game again, so it has to be played as a `Game`, which keeps its history.
    """


def strategy_choice(state: State, strategy: Strategy, generator: Generator) -> int:
    """The index of the move that a strategy makes. It leaves the generator as it was if it raises `NeedsHistory`."""
    if len(state.moves) == 1:
        return 0
    state.viewer = state.seat
    try:
        found = attempt(state, scores, strategy, True)
    except Unseen:
        found = attempt(_dealt_afresh(state, generator), scores, strategy, False)
    return best_place(found, generator)


def _dealt_afresh(state: State, generator: Generator) -> State:
    if state.compiled.secret_values:
        raise NeedsHistory
    fresh = state.clone()
    redeal(fresh, state.seat, generator)
    fresh.luck = generator.bits()
    forget_snapshots(fresh)
    return fresh


def scores(state: State, strategy: Strategy, guarded: bool) -> list[int]:
    """With `guarded`, raises `Unseen` if the strategy reads what `state.viewer` cannot see."""
    found: list[int] = []
    routine: Routine | None = None
    scorer: Scorer | None = None
    for move in state.moves:
        if move.live.routine is not routine:
            routine, scorer = move.live.routine, strategy.scorer_for(state, move)
        found.append(0 if scorer is None else (scorer.guarded if guarded else scorer.all_seeing)(state, move))
    return found


def best_place(found: list[int], generator: Generator) -> int:
    """The place of the highest score. A tie is broken at random."""
    best = max(found)
    places = [place for place, score in enumerate(found) if score == best]
    return places[generator.below(len(places))]
