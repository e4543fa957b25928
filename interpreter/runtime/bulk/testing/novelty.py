"""Steers a batch of games toward values and positions that few of its games have reached.

A **landmark** is one value of one track, one size of one sort of zone, or one kind of thing on one cell. The `Archive`
counts the games that reached each landmark, and keeps a trail that leads there. A steered game follows the trail to a
rarely reached landmark, and plays on with new choices and luck. So a value that takes ten lucky steps is reached one
step at a time. The method is that of Go-Explore.

A **position** is all the tracks' values and zones' sizes together, as a hash. Positions have an archive of their own,
which is dropped once there are too many for any to stand out as rare.
"""

from attrs import define, field

from ...generator import Generator
from ...model import Cell, Thing, Zone

_EXACT = 32
"""Numbers up to this are told apart. Larger ones share a landmark with those within a few percent of them."""
_SPAN = 4096
"""More than the number of landmarks that one track can have."""
_COMPARED = 32
"""A steered game starts from the least visited of this many landmarks."""
_LONGEST_TRAIL = 20_000
_MOST_LANDMARKS = 20_000
MOST_POSITIONS = 4_000

_PRIME = (1 << 30) - 35


def track_landmark(owner: Thing | None, slot: int, value: int) -> int:
    """Things of one kind share their landmarks."""
    feature = 4 * slot if owner is None else 4 * (1024 * owner.kind.number + slot - owner.at) + 1
    return _landmark(feature, value)


def zone_landmark(zone: Zone, size: int) -> int:
    holder = 0 if zone.holder is None else zone.holder.kind.number + 1
    return _landmark(4 * (1024 * holder + zone.plan.order) + 2, size)


def cell_landmark(cell: Cell, thing: Thing) -> int:
    feature = 4 * (1024 * thing.kind.number + cell.zone.plan.order) + 3
    return feature * _SPAN + (cell.row * cell.zone.columns + cell.column) % _SPAN


def position_after(position: int, left: int, reached: int) -> int:
    """The hash of a position in which one landmark has taken the place of another."""
    return (position + _PRIME - _mixed(left) + _mixed(reached)) % _PRIME


def _mixed(landmark: int) -> int:
    spread = (landmark % _PRIME * 40_503 + 1) % _PRIME
    return spread * spread % _PRIME * (spread ^ spread >> 15) % _PRIME


def _landmark(feature: int, value: int) -> int:
    size, halvings = abs(value), 0
    while size >= _EXACT:
        size >>= 1
        halvings += 1
    band = size + halvings * (_EXACT // 2)
    return feature * _SPAN + 2 * band + (1 if value < 0 else 0)


@define(eq=False)
class Archive:
    """It is kept in lists of plain numbers, which are quick to copy between the back ends."""

    places: dict[int, int] = field(factory=dict)
    """Each landmark's place in the next three lists."""
    visits: list[int] = field(factory=list)
    routes: list[int] = field(factory=list)
    """The place in `trails` of a game that reached it."""
    lengths: list[int] = field(factory=list)
    """How much of that trail leads to it."""
    trails: list[list[int]] = field(factory=list)
    users: list[int] = field(factory=list)
    """For each trail, the number of landmarks that it is the route to."""
    vacant: list[int] = field(factory=list)
    """The places in `trails` that can be used again."""

    def rare_place(self, generator: Generator) -> int:
        best = generator.below(len(self.visits))
        for _ in range(_COMPARED):
            other = generator.below(len(self.visits))
            if self.visits[other] < self.visits[best]:
                best = other
        return best

    def add(self, trail: list[int], reached: dict[int, int], generator: Generator) -> None:
        """Counts a game's landmarks. `reached` has the length that its trail had at each."""
        route = self._hold(trail)
        for landmark, length in reached.items():
            place = self.places.get(landmark, -1)
            if place >= 0:
                self.visits[place] += 1
                # A short route is cheap to follow, but it may be a dead end, so longer ones get a turn too.
                if length <= self.lengths[place] or (length <= _LONGEST_TRAIL and generator.below(4) == 0):
                    self.users[route] += 1
                    self._release(self.routes[place])
                    self.routes[place] = route
                    self.lengths[place] = length
            elif length <= _LONGEST_TRAIL and len(self.visits) < _MOST_LANDMARKS:
                self.places[landmark] = len(self.visits)
                self.visits.append(1)
                self.routes.append(route)
                self.lengths.append(length)
                self.users[route] += 1
        self._release(route)

    def _hold(self, trail: list[int]) -> int:
        kept = trail if len(trail) <= _LONGEST_TRAIL else trail[:_LONGEST_TRAIL]
        if not self.vacant:
            self.trails.append(kept)
            self.users.append(1)
            return len(self.trails) - 1
        route = self.vacant.pop()
        self.trails[route] = kept
        self.users[route] = 1
        return route

    def _release(self, route: int) -> None:
        self.users[route] -= 1
        if self.users[route] == 0:
            self.trails[route] = []
            self.vacant.append(route)
