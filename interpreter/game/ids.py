"""Ids for the things, cells and zones that one seat sees.

A thing's key would give secrets away. It tells two copies of a card apart, so a player who passed one copy to a rival
would learn whether it is the one that the rival later plays. So each seat numbers things as they come into its sight,
and a thing that has been out of sight gets a new number.
"""

from collections.abc import Iterable, Iterator

from ..runtime.fields import game_zone
from ..runtime.model import Cell, Player, State, Thing, Watcher, Zone
from ..runtime.secrets import sees
from .engine import Engine
from .history import Checkpoint, Past, blank, origin, steps_of, steps_since
from .replay import take


class Ids(Watcher):
    """One seat's ids. They are worked out by replaying the game, so they cost nothing unless they are read."""

    def __init__(self, engine: Engine, seat: int | None) -> None:
        self.seat = seat
        """If it is `None`, every thing counts as seen."""
        self._engine = engine
        self._reached: Checkpoint | None = None
        self._by_key: dict[str, str] = {}
        self._last_number = 0

    def of(self, item: Thing | Cell | Zone) -> str | None:
        """An item's id. It is `None` for an unseen thing, and for the zones and cells that such a thing holds."""
        if isinstance(item, Player):
            return f"player{item.seat}"
        if isinstance(item, Thing):
            return self._by_key.get(item.key)
        if isinstance(item, Cell):
            zone = self.of(item.zone)
            return zone and f"{zone}:{item}"
        if item.holder is None:
            return item.plan.name
        holder = self.of(item.holder)
        return holder and f"{holder}.{item.plan.name}"

    def go_to(self, past: Past) -> None:
        """Updates the ids to a point in the history. It replays from the last point if it can, else from the start."""
        reached, self._reached = self._reached, None
        links = steps_since(past, reached.past) if reached else None
        if reached is None or links is None:
            links = steps_of(past)
            state = blank(self._engine, origin(links))
            self._by_key, self._last_number = {}, 0
        else:
            state = reached.state
        for link in links:
            state = self.follow(state, link)
        self._reached = Checkpoint(past, state)

    def follow(self, state: State, link: Past) -> State:
        """Plays one step from the state before it, for a caller that keeps its own states. Gives the state after."""
        state.watcher = self
        state = take(self._engine, state, link)
        self._renumber(state)
        return state

    def __copy__(self) -> "Ids":
        twin = Ids(self._engine, self.seat)
        twin._by_key, twin._last_number = dict(self._by_key), self._last_number
        return twin

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        """A thing can leave sight and return within one step, as when a hand is shuffled back and drawn again."""
        self._forget_unseen(state, [thing, *_within(state, thing.zones)])

    def shuffled(self, state: State, zone: Zone) -> None:
        self._forget_unseen(state, _within(state, [zone]))

    def _sees(self, state: State, thing: Thing) -> bool:
        return self.seat is None or sees(state, self.seat, thing)

    def _forget_unseen(self, state: State, things: Iterable[Thing]) -> None:
        for thing in things:
            if not self._sees(state, thing):
                self._by_key.pop(thing.key, None)

    def _new_id(self) -> str:
        self._last_number += 1
        return f"#{self._last_number}"

    def _renumber(self, state: State) -> None:
        """Numbers the things that have come into sight, in the order of the seat's view, so that ids reveal nothing."""
        zones = [game_zone(state, plan) for plan in state.compiled.zones]
        zones += [zone for player in state.players for zone in player.zones]
        self._by_key = {
            thing.key: self._by_key.get(thing.key) or self._new_id()
            for thing in _within(state, zones)
            if self._sees(state, thing)
        }


def _within(state: State, zones: Iterable[Zone]) -> Iterator[Thing]:
    """The things in these zones, then the things that those hold, and so on."""
    waiting = list(zones)
    for zone in waiting:
        for thing in state.contents[zone.index]:
            yield thing
            waiting += thing.zones
