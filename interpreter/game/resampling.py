"""Makes a copy of a state in which all that one seat cannot know is decided afresh.

Unseen things are dealt again. Secret choices and rolls cannot simply be swapped, since the rules may have copied them
into any track or local value. So the game is played again with one of them changed at a time, and a change is kept if
the seat would see just the same. A secret that could only change together with another stays as it is.
"""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..runtime.asking import renew_choices, waiting_question
from ..runtime.errors import RuleError
from ..runtime.generator import scramble
from ..runtime.loop import attempt
from ..runtime.model import State
from ..runtime.redeal import redeal
from ..runtime.snapshots import forget_snapshots
from ..runtime.views import view
from .engine import Engine
from .errors import IllegalChoice
from .history import Act, ChanceResult, Past, Redeal, blank, origin, steps_of
from .records import Diverged, Json, Record, encode_outcome, find_move, follow, record

_DEALS_TRIED = 20
SECRETS_CHANGED = 64
_ALTERNATIVES_TRIED = 12


def resample(engine: Engine, state: State, past: Past | None, seat: int, seed: int) -> State:
    random = Random(seed)
    if engine.compiled.secret_values:
        state = _with_other_secrets(engine, state, past, seat, random)
    fresh = _dealt_afresh(state, seat, random)
    fresh.luck = scramble(random.getrandbits(64))
    forget_snapshots(fresh)
    return fresh


def _dealt_afresh(state: State, seat: int, random: Random) -> State:
    """Deals the unseen things again. If another seat is deciding, it looks for a deal that leaves it a choice."""
    for _ in range(_DEALS_TRIED):
        fresh = state.clone()
        if not redeal(fresh, seat, random) or fresh.frame is None or fresh.seat == seat:
            return fresh
        with suppress(RuleError):
            if attempt(fresh, renew_choices):
                return fresh
    return fresh


class _Taken(NamedTuple):
    """A step of the real game."""

    act: Act
    entry: Record
    met: list[ChanceResult]
    secret: bool
    """Whether it is another seat's secret choice."""


class _Secret(NamedTuple):
    step: int
    chance: int | None
    """Which of the step's rolls and picks it is, or `None` if it is the step's choice."""


def _with_other_secrets(engine: Engine, state: State, past: Past | None, seat: int, random: Random) -> State:
    links = steps_of(past)
    if any(isinstance(link.act, Redeal) for link in links):
        return state
    shadow, taken = blank(engine, origin(links)), []
    for link in links:
        question, act = waiting_question(shadow), link.act
        unseen = question is not None and (question.secretly or question.together)
        secret = isinstance(act, int) and unseen and shadow.seat != seat
        taken.append(_Taken(act, *record(engine, shadow, link.step), secret))
    replay = _Replay(engine, taken, seat, attempt(state, view, seat), blank(engine, origin(links)))
    replay.before.step_limit = state.step_limit
    # Private tracks may have been worked out from unseen cards, so the game is first replayed with a new deal.
    swaps = {old.key: new.key for old, new in redeal(shadow, seat, random).items()}
    if swaps:
        replay.keep_if_alike([_renamed(each.entry, swaps) for each in taken])
    secrets: list[_Secret] = []
    for step, each in enumerate(taken):
        if each.secret:
            secrets.append(_Secret(step, None))
        secrets += [_Secret(step, number) for number, result in enumerate(each.met) if result.chance.secret]
    for latest in secrets[-SECRETS_CHANGED:]:
        replay.change(latest, random)
    if replay.result is None:
        return state
    replay.result.checking = state.checking
    return replay.result


def _renamed(part: Json, swaps: dict[str, str]) -> Json:
    if isinstance(part, dict):
        return {name: _renamed(value, swaps) for name, value in part.items()}
    if isinstance(part, list):
        return [_renamed(item, swaps) for item in part]
    return swaps.get(part, part) if isinstance(part, str) else part


class _Replay:
    """Plays the game with altered steps, and keeps each alteration that leaves the seat's view as it is."""

    def __init__(self, engine: Engine, taken: Sequence[_Taken], seat: int, seen: Record, start: State) -> None:
        self.engine, self.taken, self.seat, self.seen = engine, taken, seat, seen
        self.entries = [each.entry for each in taken]
        self.settled, self.before = 0, start
        """The first `settled` entries will not change again, and `before` is the state after them."""
        self.result: State | None = None

    def change(self, secret: _Secret, random: Random) -> None:
        """Tries other values for one secret, and keeps the first that the seat could not notice.

        The true value is tried among the others in a random order, so it is no likelier than they are.
        """
        step, met = secret.step, self.taken[secret.step].met
        self._play(self.before, self.entries, self.settled, step)
        self.settled = step
        count = len(self.before.moves if secret.chance is None else met[secret.chance].chance.outcomes)
        for index in random.sample(range(count), min(count, _ALTERNATIVES_TRIED)):
            with suppress(RuleError):
                if self.keep_if_alike([*self.entries[:step], self._altered(secret, index), *self.entries[step + 1 :]]):
                    return

    def _altered(self, secret: _Secret, index: int) -> Record:
        """The record of the secret's step, with the choice or the outcome at `index` in place of the secret."""
        if secret.chance is None:
            return record(self.engine, self.before.clone(), index).entry
        entry, chance = self.entries[secret.step], self.taken[secret.step].met[secret.chance].chance
        outcomes = list(entry.get("chance", ()))
        outcomes[secret.chance : secret.chance + 1] = [encode_outcome(chance, index)]
        return entry | {"chance": outcomes}

    def keep_if_alike(self, entries: list[Record]) -> bool:
        state = self.before.clone()
        try:
            self._play(state, entries, self.settled, len(entries))
            alike: bool = attempt(state, view, self.seat) == self.seen
        except (Diverged, IllegalChoice, RuleError):
            return False
        if alike:
            self.entries, self.result = entries, state
        return alike

    def _play(self, state: State, entries: list[Record], first: int, stop: int) -> None:
        for place in range(first, stop):
            entry = entries[place]
            act = find_move(state, entry["choice"]) if "choice" in entry else self.taken[place].act
            follow(self.engine, state, act, entry)
