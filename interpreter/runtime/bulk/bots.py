"""How a strategy chooses."""

from ..generator import Generator
from ..loop import attempt
from ..model import Routine, Scorer, State, Strategy
from ..secrets import Unseen


def fair_choice(state: State, strategy: Strategy, generator: Generator) -> int:
    """The index of the move that a strategy makes.

    If it reads something hidden, this gives -1 and leaves the generator as it was. The caller then needs a fresh deal.
    """
    if len(state.moves) == 1:
        return 0
    state.viewer = state.seat
    try:
        return best_place(attempt(state, scores, strategy, True), generator)
    except Unseen:
        return -1


def seeing_scores(state: State, strategy: Strategy) -> list[int]:
    """The scores of a strategy that may read everything, which is fair in a fresh deal."""
    state.viewer = state.seat
    return attempt(state, scores, strategy, False)


def scores(state: State, strategy: Strategy, guarded: bool) -> list[int]:
    """With `guarded`, raises `Unseen` if the strategy reads what `state.viewer` cannot see."""
    found: list[int] = []
    routine: Routine | None = None
    scorer: Scorer | None = None
    for move in state.moves:
        if move.live.routine is not routine:
            routine, scorer = move.live.routine, strategy.scorer_for(state, move)
        if scorer is None:
            found.append(0)
        else:
            found.append((scorer.guarded if guarded else scorer.all_seeing)(state, move, strategy.arguments))
    return found


def best_place(found: list[int], generator: Generator) -> int:
    """The place of the highest score. A tie is broken at random."""
    best = max(found)
    places = [place for place, score in enumerate(found) if score == best]
    return places[generator.below(len(places))]


def ranked(found: list[int], generator: Generator) -> list[int]:
    """The places of the scores, highest first, with ties in a random order."""
    places = list(range(len(found)))
    generator.shuffle(places)
    return sorted(places, key=lambda place: -found[place])
