"""A step of play with its chance taken one outcome at a time.

Play never pauses at chance. So a step is run on a copy with the outcomes so far, and abandoned at the first chance that
has none; once that is given, the step is run again from its start.
"""

from collections.abc import Hashable
from typing import NamedTuple

from ..game.errors import SetupError
from ..runtime.loop import advance, begin
from ..runtime.model import Chance, State, Thing, Watcher
from ..runtime.texts import describe
from ..runtime.values import Roll

MOST_OUTCOMES = 200_000


class ChanceOutcome(NamedTuple):
    place: int
    chance: float
    text: str


class Undecided(Exception):
    def __init__(self, outcomes: dict[int, ChanceOutcome]) -> None:
        self.outcomes = outcomes


class Stepper:
    def __init__(self, table: State) -> None:
        self.table = table
        things = [thing for zone in table.zones() for thing in table.contents[zone.index]]
        looks = dict.fromkeys(thing.look for thing in things if _is_plain(table, thing))
        self.looks = {look: number for number, look in enumerate(looks)}

    def run(
        self,
        before: State,
        place: int | None,
        met: tuple[int, ...],
        watcher: Watcher | None = None,
        most_outcomes: int = MOST_OUTCOMES,
    ) -> State:
        """The state after a choice, or with none after the start. Raises `Undecided` if `met` is too short."""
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
        state.oracle, state.watcher = oracle, watcher
        if place is None:
            begin(state, 0)
        else:
            advance(state, state.moves[place])
        state.oracle = state.watcher = None
        return state

    def _outcomes(self, state: State, chance: Chance) -> dict[int, ChanceOutcome]:
        """Outcomes that are alike count as one. A printed thing keeps its number, whatever is left to draw."""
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
            found[number] = ChanceOutcome(places[0], len(places) / len(chance.outcomes), text)
        return dict(sorted(found.items()))


def _is_plain(state: State, thing: Thing) -> bool:
    return thing.kind.constant and not thing.zones and not state.revealed[thing.index]
