"""Runs the step from one decision to the next, with the caller deciding each chance outcome.

The engine never pauses at a roll or a draw. So the step runs on a copy of the state with the outcomes given so far, and
raises `Undecided` at the first chance event that has none. The caller adds an outcome and runs the step again from its
start.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..game.errors import SetupError
from ..game.history import ChanceResult, noting
from ..runtime.loop import advance, begin
from ..runtime.model import Chance, State, Thing, Watcher
from ..runtime.texts import describe
from ..runtime.values import Roll

MOST_OUTCOMES = 200_000


class ChanceOutcome(NamedTuple):
    place: int
    """Its index among the engine's equally likely outcomes."""
    chance: float
    text: str
    alike: Sequence[int] = ()
    """The indexes of all the engine's outcomes that it stands for."""


class Undecided(Exception):
    """The step needs another chance outcome. `outcomes` holds the candidates by their action numbers."""

    def __init__(self, outcomes: dict[int, ChanceOutcome]) -> None:
        self.outcomes = outcomes


class Stepper:
    def __init__(self, initial: State) -> None:
        self.initial = initial
        things = [thing for zone in initial.zones() for thing in initial.contents[zone.index]]
        looks = dict.fromkeys(thing.look for thing in things if _is_plain(initial, thing))
        """An action number for each distinct printed card, so that a draw has the same number all through a game."""
        self.looks = {look: number for number, look in enumerate(looks)}

    def run(
        self,
        before: State,
        place: int | None,
        met: tuple[int, ...],
        watcher: Watcher | None = None,
        most_outcomes: int = MOST_OUTCOMES,
        noted: list[ChanceResult] | None = None,
    ) -> State:
        """The state after the choice at index `place`, or after the start of the game if that is `None`.

        `met` holds the index of each chance outcome. Raises `Undecided` if the step needs more of them.
        `noted` gets every chance event, including those with one outcome, which `met` leaves out.
        """
        coming = iter(met)

        def oracle(state: State, chance: Chance, _: int) -> int:
            count = len(chance.outcomes)
            if count == 1:
                return 0
            if (outcome := next(coming, None)) is not None:
                return outcome
            if count > most_outcomes:
                raise SetupError(f"a {chance.sort} has {count:,} outcomes, and a chance node at most {most_outcomes:,}")
            raise Undecided(self._outcomes(state, chance))

        state = before.clone()
        state.oracle, state.watcher = oracle if noted is None else noting(oracle, noted), watcher
        if place is None:
            begin(state, 0)
        else:
            advance(state, state.moves[place])
        state.oracle = state.watcher = None
        return state

    def _outcomes(self, state: State, chance: Chance) -> dict[int, ChanceOutcome]:
        """Merges equal faces of a die, and identical cards, into one outcome each."""
        alike: dict[Hashable, list[int]] = {}
        for place, item in enumerate(chance.outcomes):
            key: Hashable = ("face", item) if isinstance(item, Roll) else place
            if chance.sort == "draw" and isinstance(item, Thing) and _is_plain(state, item) and item.look in self.looks:
                key = ("look", item.look)
            alike.setdefault(key, []).append(place)
        found = {}
        for key, places in alike.items():
            item, number = chance.outcomes[places[0]], places[0] + len(self.looks) * (chance.sort == "draw")
            if isinstance(key, tuple) and key[0] == "look":
                number = self.looks[key[1]]
            text = f"{chance.sort} {describe(state, item)}"
            found[number] = ChanceOutcome(places[0], len(places) / len(chance.outcomes), text, places)
        return dict(sorted(found.items()))


def _is_plain(state: State, thing: Thing) -> bool:
    """Whether nothing but its printing distinguishes a thing from others."""
    return thing.kind.constant and not thing.zones and not state.revealed[thing.index]
