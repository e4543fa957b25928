"""Counts cards exactly: what some unseen things may be, given a seat's flow (see `runtime/knowledge/flow.py`).

The things that come out of one shuffle are interchangeable, and are called a pool. A source says what a token or a
member of a pool is: a look, which is a number from 0 up, or some member of an earlier pool, which is negative. The
count goes through the mixes in order, with every possible set of sources and its chance, and drops those that a
sighting rules out. A rival's choice is taken to be any of its things with the same chance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb, prod
from typing import NamedTuple

from ...runtime.knowledge.flow import ANY, NONE, Flow, Mix

MOST_CASES = 2000
MOST_WORK = 60_000

Sources = tuple[int, ...]
Share = tuple[Sources, int]
"""Some looks, and how many of them are taken at random."""


class UncountableError(Exception):
    """There are too many cases, or a thing was made from a secret."""


class _Case(NamedTuple):
    selected: dict[int, int]
    """The source of each token that has come out of a selection, and has not ended."""
    pools: dict[int, Sources]
    chance: Fraction


class CardCount:
    """`tokens` are those that will be asked about. Only the mixes that are linked to them are gone through."""

    def __init__(self, flow: Flow, tokens: Sequence[int]) -> None:
        self._flow, self._cases, work = flow, [_Case({}, {}, Fraction(1))], 0
        families = {origin.family.leader() for token in tokens if (origin := flow.origins[token])}
        seen = {sighting.token: sighting.look for sighting in [*flow.direct, *flow.doubtful]}
        for mix in flow.mixes:
            if mix.family.leader() not in families:
                continue
            self._keep([after for case in self._cases for after in self._mixed(case, mix)])
            for token in range(mix.first, mix.past):
                if token in seen:
                    self._keep([after for case in self._cases for after in self._sighted(case, token, seen[token])])
            work += len(self._cases) * len(mix.ins)
            if work > MOST_WORK:
                raise UncountableError

    def draws(
        self, tokens: Sequence[int], shuffled: Sequence[int], known: Sources, count: int
    ) -> dict[tuple[Share, ...], Fraction]:
        """The ways to take `tokens`, and `count` at random from the `shuffled` tokens and the `known` looks."""
        ways: dict[tuple[Share, ...], Fraction] = defaultdict(Fraction)
        total, last = sum(case.chance for case in self._cases), -1 - len(self._flow.mixes)
        for case in self._cases:
            pools = case.pools | {last: (*known, *[self._source(case, token) for token in shuffled])}
            wanted = Counter([*[self._source(case, token) for token in tokens], *[last] * count])
            for way, chance in _unpooled(wanted, pools):
                ways[tuple(sorted(way))] += chance * case.chance / total
                if len(ways) > MOST_CASES:
                    raise UncountableError
        return ways

    def _keep(self, cases: list[_Case]) -> None:
        merged: dict[object, _Case] = {}
        for case in cases:
            key = (tuple(case.selected.values()), tuple(case.pools.values())) if len(cases) > 1 else None
            merged[key] = case._replace(chance=case.chance + merged[key].chance) if key in merged else case
        if not 0 < len(merged) <= MOST_CASES:
            raise UncountableError
        self._cases = list(merged.values())

    def _source(self, case: _Case, token: int) -> int:
        origin = self._flow.origins[token]
        if origin is not None:
            return -1 - origin.number if origin.place == NONE else case.selected[token]
        if self._flow.looks[token] == ANY:
            raise UncountableError
        return self._flow.looks[token]

    def _mixed(self, case: _Case, mix: Mix) -> Iterator[_Case]:
        sources, ins = [self._source(case, token) for token in mix.ins], set(mix.ins)
        others = {token: source for token, source in case.selected.items() if token not in ins}
        if mix.place == NONE:
            yield _Case(others, case.pools | {-1 - mix.number: tuple(sorted(sources))}, case.chance)
            return
        places = range(len(sources)) if mix.chosen else [mix.place]
        for outs, times in Counter((*sources[:at], *sources[at + 1 :], sources[at]) for at in places).items():
            yield _Case(others | dict(enumerate(outs, mix.first)), case.pools, case.chance * times / len(places))

    def _sighted(self, case: _Case, token: int, look: int) -> Iterator[_Case]:
        others = {each: source for each, source in case.selected.items() if each != token}
        for pools, chance in _taken(self._source(case, token), look, case.pools):
            yield _Case(others, pools, case.chance * chance)


def _taken(source: int, look: int, pools: dict[int, Sources]) -> Iterator[tuple[dict[int, Sources], Fraction]]:
    """The ways in which a source can turn out to have a look: the pools that are left, and the chance."""
    waiting = [(source, pools, Fraction(1))]
    while waiting:
        source, pools, chance = waiting.pop()
        if source == look:
            yield pools, chance
        members = pools.get(source, ())
        for member in {each for each in members if each < 0 or each == look}:
            at = members.index(member)
            left = pools | {source: members[:at] + members[at + 1 :]}
            waiting.append((member, left, chance * members.count(member) / len(members)))


def _unpooled(wanted: Counter[int], pools: dict[int, Sources]) -> Iterator[tuple[list[Share], Fraction]]:
    """The ways to take so many from each source, in terms of looks alone. Later pools are undone first."""
    waiting, work = [(wanted, list[Share](), Fraction(1))], 0
    while waiting:
        wanted, shares, chance = waiting.pop()
        latest = min(wanted, default=0)
        if latest >= 0:
            yield [*shares, (tuple(sorted(wanted.elements())), wanted.total())], chance
            continue
        looks = tuple(sorted(member for member in pools[latest] if member >= 0))
        earlier = Counter(member for member in pools[latest] if member < 0)
        sizes = [len(looks), *earlier.values()]
        for counts in _splits(wanted[latest], sizes):
            odds = Fraction(prod(map(comb, sizes, counts)), comb(sum(sizes), wanted[latest]))
            rest = wanted - Counter({latest: wanted[latest]}) + Counter(dict(zip(earlier, counts[1:], strict=True)))
            waiting.append((rest, [*shares, (looks, counts[0])] if counts[0] else shares, chance * odds))
            if (work := work + 1) > MOST_WORK:
                raise UncountableError


def _splits(total: int, sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Every way to take a total from groups of these sizes."""
    if not sizes:
        yield ()
        return
    for taken in range(max(0, total - sum(sizes[1:])), min(total, sizes[0]) + 1):
        for rest in _splits(total - taken, sizes[1:]):
            yield (taken, *rest)
