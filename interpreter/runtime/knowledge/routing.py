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
_MOST_SETBACKS = 40
"""How often in a row paths are taken up without getting any further."""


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
                for _ in range(1 + generator.below(min(done, 2 << setbacks // 2))):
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
        self.lowest[mix.number] = mix.place if is_pinned else 0
        self.highest[mix.number] = mix.place if is_pinned else len(mix.ins) - 1

    def _draw_path(self, sighting: Sighting, generator: Generator) -> bool:
        token, look = sighting.token, sighting.look
        chances = self._chances(token, look)
        if not self._chance(token, look, chances):
            return False
        self.bound[token] = look
        while self.flow.origins[token] is not None:
            sources, place = self._sources(token), 0
            if len(sources) > 1:
                weights = [self._chance(source, look, chances) for source in sources]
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

    def _sources(self, token: int) -> list[int]:
        """The tokens that this one may continue. They are equally likely, so one may be listed several times."""
        mix = self.flow.origins[token]
        assert mix is not None
        if mix.place == NONE:
            return [source for source in mix.ins if self.bound[source] == NONE]
        return [mix.source(token, place) for place in range(self.lowest[mix.number], self.highest[mix.number] + 1)]

    def _peer(self, token: int) -> int:
        """The earliest token that is sure to have the same chances as this one."""
        while True:
            mix = self.flow.origins[token]
            if mix is None:
                return token
            if mix.place == NONE:
                return mix.first
            if self.lowest[mix.number] < self.highest[mix.number]:
                return token
            token = mix.source(token, self.lowest[mix.number])

    def _chance(self, token: int, look: int, chances: dict[int, int]) -> int:
        peer = self._peer(token)
        known = self.flow.looks[peer]
        return _SURE if known == look else 0 if known >= 0 else _SURE >> 2 if known == ANY else chances[peer]

    def _chances(self, token: int, look: int) -> dict[int, int]:
        """The chance that it has the look, for the peer of this token and of each mixed one that it may continue."""
        chances: dict[int, int] = {}
        origins, waiting = self.flow.origins, [self._peer(token)]
        while waiting:
            latest = waiting[-1]
            if latest in chances or origins[latest] is None:
                waiting.pop()
                continue
            peers = [source if origins[source] is None else self._peer(source) for source in self._sources(latest)]
            missing = [peer for peer in peers if origins[peer] is not None and peer not in chances]
            if missing:
                waiting += missing
            else:
                chances[latest] = (sum([self._chance(peer, look, chances) for peer in peers]) + len(peers) - 1) // len(
                    peers
                )
        return chances


def direct_routing(flow: Flow, pinned: bool) -> Routing:
    """A routing that has only the direct sightings."""
    tokens, mixes = len(flow.looks), len(flow.mixes)
    routing = Routing(flow, pinned, [NONE] * tokens, [NONE] * tokens, [0] * mixes, [0] * mixes)
    for mix in flow.mixes:
        routing.open_up(mix)
    routing.route_as_it_was(flow.direct)  # any other copy would do as well
    return routing
