"""Explains each sighting by a path back through the flow to a thing that was known to have that look.

Every token on a path is then bound to that look, which tells a replay what to draw. Paths are drawn one at a time, each
with the chance that it has given those drawn before it. If a sighting is left with no path, some earlier paths are
taken up, and it goes first.
"""

from attrs import define

from ..generator import Generator
from .flow import ANY, NONE, Flow, Mix, Sighting

_SURE = 1 << 24
"""A chance of 1. Chances are rounded up, so that only the impossible is 0."""
_MOST_SETBACKS = 200
"""How often in a row paths are taken up without getting any further."""
_SETBACKS_TO_DOUBLE = 16
"""How soon twice as many are taken up. Going far back too soon undoes earlier rounds, which were hard to get right."""


@define(eq=False)
class Routing:
    flow: Flow
    pinned: bool
    """Whether a selection that a rule made is taken to be from where it really was."""
    bound: list[int]
    """By token: the look that it must have, or `NONE`."""
    parents: list[int]
    """By token: the one before it on its path, or `NONE`."""
    lowest: list[int]
    highest: list[int]
    """By mix: the places that a selection may still have taken from."""

    def copy(self) -> "Routing":
        return Routing(
            self.flow, self.pinned, self.bound.copy(), self.parents.copy(), self.lowest.copy(), self.highest.copy()
        )

    def route_as_it_was(self, sightings: list[Sighting]) -> None:
        for sighting in sightings:
            token = sighting.token
            self.bound[token] = sighting.look
            while self.flow.real_parents[token] != NONE:
                token = self._link(token, self.flow.real_parents[token])

    def route(self, sightings: list[Sighting], generator: Generator) -> bool:
        """Draws a path for each, and says whether it could. It may reorder the list."""
        done = furthest = setbacks = 0
        while done < len(sightings):
            stuck = sightings[done]
            if self._draw_path(stuck, generator):
                done += 1
                if done > furthest:
                    furthest, setbacks = done, 0
            elif done == 0 or setbacks == _MOST_SETBACKS:
                return False
            else:
                setbacks += 1
                for _ in range(1 + generator.below(min(done, 2 << setbacks // _SETBACKS_TO_DOUBLE))):
                    self.take_up(sightings[done - 1])
                    sightings[done] = sightings[done - 1]
                    done -= 1
                sightings[done] = stuck
        return True

    def take_up(self, sighting: Sighting) -> None:
        token = sighting.token
        while token != NONE:
            parent, mix = self.parents[token], self.flow.origins[token]
            self.parents[token] = self.bound[token] = NONE
            if mix is not None and mix.place != NONE:
                self.open_up(mix)
                for other in range(mix.first, mix.past):
                    if self.parents[other] != NONE:
                        self._narrow(mix, other)
            token = parent

    def open_up(self, mix: Mix) -> None:
        is_pinned = self.pinned and not mix.chosen
        above, below = (mix.arrived_above, mix.arrived_below) if self.pinned else (0, 0)
        self.lowest[mix.number] = mix.place if is_pinned else above
        self.highest[mix.number] = mix.place if is_pinned else len(mix.ins) - 1 - below

    def _draw_path(self, sighting: Sighting, generator: Generator) -> bool:
        token, look = sighting.token, sighting.look
        chances = self._chances(token, look)
        if not self._chance(self._peer(token, look), chances):
            return False
        self.bound[token] = look
        while self.flow.origins[token] is not None:
            sources, place = self._sources(token, look), 0
            if len(sources) > 1:
                weights = [self._chance(self._peer(source, look), chances) for source in sources]
                lot = generator.below(sum(weights))
                while lot >= weights[place]:
                    lot -= weights[place]
                    place += 1
            token = self._link(token, sources[place])
        return True

    def _link(self, token: int, parent: int) -> int:
        self.parents[token], self.bound[parent] = parent, self.bound[token]
        mix = self.flow.origins[token]
        if mix is not None and mix.place != NONE:
            self._narrow(mix, token)
        return parent

    def _narrow(self, mix: Mix, token: int) -> None:
        """Rules out the places that do not fit a token's link, given that the things left behind keep their order."""
        offset, was = token - mix.first, mix.ins.index(self.parents[token])
        if token == mix.past - 1:
            self.lowest[mix.number] = self.highest[mix.number] = was
        elif was == offset:
            self.lowest[mix.number] = max(self.lowest[mix.number], offset + 1)
        else:
            self.highest[mix.number] = min(self.highest[mix.number], offset)

    def _sources(self, token: int, look: int) -> list[int]:
        """The tokens that this one may continue. They are equally likely, so one may be listed several times."""
        mix = self.flow.origins[token]
        assert mix is not None
        if mix.place == NONE:
            return [source for source in mix.ins if self.bound[source] == NONE]
        lowest, highest = self.lowest[mix.number], self.highest[mix.number]
        if self._takes_first_copy(mix) and token == mix.past - 1:
            copies = [other - mix.first for other in range(mix.first, token) if self.bound[other] == look]
            highest = min(highest, copies[0]) if copies else highest
        return [mix.source(token, place) for place in range(lowest, highest + 1)]

    def _takes_first_copy(self, mix: Mix) -> bool:
        return mix.takes_first_copy and self.flow.shows_order

    def _peer(self, token: int, look: int) -> int:
        """The earliest token that is sure to have the same chance of the look, or `NONE` if this one has no chance."""
        while True:
            mix = self.flow.origins[token]
            if mix is None:
                return NONE if self.flow.looks[token] != look and self.flow.looks[token] != ANY else token
            if mix.place == NONE:
                return mix.first
            place, taken = self.lowest[mix.number], mix.first + len(mix.ins) - 1
            if place < self.highest[mix.number] or token == taken:
                return token
            if self._takes_first_copy(mix) and token < mix.first + place and self.bound[taken] == look:
                return NONE
            token = mix.source(token, place)

    def _chance(self, peer: int, chances: dict[int, int]) -> int:
        if peer == NONE:
            return 0
        known = self.flow.looks[peer]
        return _SURE if known >= 0 else _SURE >> 2 if known == ANY else chances[peer]

    def _chances(self, token: int, look: int) -> dict[int, int]:
        """The chance that it has the look, for the peer of this token and of each mixed one that it may continue."""
        chances: dict[int, int] = {}
        origins, waiting = self.flow.origins, [self._peer(token, look)]
        while waiting:
            latest = waiting[-1]
            if latest == NONE or origins[latest] is None or latest in chances:
                waiting.pop()
                continue
            sources, total, before = self._sources(latest, look), 0, len(waiting)
            for source in sources:
                peer = self._peer(source, look)
                if peer != NONE and origins[peer] is not None and peer not in chances:
                    waiting.append(peer)
                else:
                    total += self._chance(peer, chances)
            if len(waiting) == before:
                chances[latest] = (total + len(sources) - 1) // len(sources) if total else 0
        return chances


def direct_routing(flow: Flow, pinned: bool) -> Routing:
    """A routing that has only the direct sightings."""
    tokens, mixes = len(flow.looks), len(flow.mixes)
    routing = Routing(flow, pinned, [NONE] * tokens, [NONE] * tokens, [0] * mixes, [0] * mixes)
    for mix in flow.mixes:
        routing.open_up(mix)
    routing.route_as_it_was(flow.direct)  # any other copy would do as well
    return routing
