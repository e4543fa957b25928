"""How version 0.1.0 decided secret choices and rolls afresh. Do not improve it: old saves depend on each draw.

The game is played again with one secret changed at a time, and a change is kept if the seat would see just the same.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ...runtime.asking import waiting_question
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import State
from ..engine import Engine
from ..history import Act, ChanceResult, Past, Step, blank, origin, steps_of
from ..records import Diverged, Json, Record, encode_outcome, find_move, follow, record
from .dealing import deal_again
from .mixes import Mix
from .sight import view

_SECRETS_CHANGED = 64
_ALTERNATIVES_TRIED = 12


class _Taken(NamedTuple):
    """A step of the real game."""

    act: Act
    entry: Record
    met: list[ChanceResult]


def other_steps(engine: Engine, past: Past | None, mixes: Iterable[Mix], seat: int, random: Random) -> list[Step]:
    """The steps of a game that the seat cannot tell from this one, or no steps if none was found."""
    links = steps_of(past)
    state = blank(engine, origin(links))
    taken: list[_Taken] = []
    secrets: list[tuple[int, int | None]] = []
    for step, link in enumerate(links):
        question = waiting_question(state)
        if isinstance(link.act, int) and question is not None and question.secretly and state.seat != seat:
            secrets.append((step, None))
        taken.append(_Taken(link.act, *record(engine, state, link.step)))
        secrets += [(step, number) for number, result in enumerate(taken[-1].met) if result.chance.secret]
    replay = _Replay(engine, taken, seat, attempt(state, view, seat), blank(engine, origin(links)))
    # Private tracks may have been worked out from unseen cards, so the game is first replayed with a new deal.
    if swaps := deal_again(state, mixes, seat, random).swaps:
        replay.keep_if_alike([_renamed(each.entry, swaps) for each in taken])
    for step, number in secrets[-_SECRETS_CHANGED:]:
        replay.change(step, number, random)
    return replay.result


def _renamed(part: Json, swaps: dict[str, str]) -> Json:
    if isinstance(part, dict):
        return {name: _renamed(value, swaps) for name, value in part.items()}
    if isinstance(part, list):
        return [_renamed(item, swaps) for item in part]
    return swaps.get(part, part) if isinstance(part, str) else part


class _Replay:
    """Plays the game with altered steps, and keeps each alteration that leaves the seat's view as it is."""

    def __init__(self, engine: Engine, taken: Sequence[_Taken], seat: int, seen: object, start: State) -> None:
        self.engine, self.taken, self.seat, self.seen = engine, taken, seat, seen
        self.entries = [each.entry for each in taken]
        self.settled: list[Step] = []
        """The steps that will not change again."""
        self.before = start
        """The state after those steps."""
        self.result: list[Step] = []

    def change(self, step: int, number: int | None, random: Random) -> None:
        """Tries other values for the step's roll or pick with this number, or for its choice if there is no number."""
        self.settled += self._play(self.before, self.entries[:step])
        count = len(self.before.moves if number is None else self.taken[step].met[number].chance.outcomes)
        for index in random.sample(range(count), min(count, _ALTERNATIVES_TRIED)):
            with suppress(RuleError):
                altered = self._altered(step, number, index)
                if self.keep_if_alike([*self.entries[:step], altered, *self.entries[step + 1 :]]):
                    return

    def _altered(self, step: int, number: int | None, index: int) -> Record:
        if number is None:
            return record(self.engine, self.before.clone(), index).entry
        outcomes = list(self.entries[step].get("chance", ()))
        outcomes[number : number + 1] = [encode_outcome(self.taken[step].met[number].chance, index)]
        return self.entries[step] | {"chance": outcomes}

    def keep_if_alike(self, entries: list[Record]) -> bool:
        state = self.before.clone()
        try:
            steps = self._play(state, entries)
            alike: bool = attempt(state, view, self.seat) == self.seen
        except (Diverged, RuleError):
            return False
        if alike:
            self.entries, self.result = entries, self.settled + steps
        return alike

    def _play(self, state: State, entries: list[Record]) -> list[Step]:
        """Plays the entries that come after the settled steps."""
        steps: list[Step] = []
        for place in range(len(self.settled), len(entries)):
            entry = entries[place]
            act = find_move(state, entry["choice"]) if "choice" in entry else self.taken[place].act
            steps.append(follow(self.engine, state, act, entry))
        return steps
