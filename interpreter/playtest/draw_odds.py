"""Exact odds of the top cards of a zone, given what one seat knows.

The model is that of `runtime.redeal`. Each shuffle leaves an anonymity set, within which unseen things are
interchangeable. Things that belong to exactly the same sets form a pool, so a draw is described by how many things it
takes from each pool.

The calculation starts from the counts of the real top cards and undoes the shuffles, latest first. Each one spreads the
counts over its pools by the multivariate hypergeometric distribution. Within a pool, every selection of a given size is
equally likely.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb, prod

import icepool

from ..game.errors import SetupError
from ..runtime.decks import printed_order
from ..runtime.loop import attempt
from ..runtime.model import State, Thing, Zone
from ..runtime.secrets import anonymity_sets, maximal_sets, sees
from ..runtime.texts import describe

MOST_WORK = 3_000_000
MOST_WAYS = 2000

Counts = tuple[int, ...]
"""How many things a draw takes from each pool."""


class DrawOdds:
    """The odds of drawing `count` things. With `shuffled`, the whole zone is taken to have just been shuffled."""

    def __init__(self, state: State, zone: Zone, count: int, seat: int | None, shuffled: bool) -> None:
        things = state.contents[zone.index]
        if count > len(things):
            raise SetupError(f"'{zone.plan.name}' holds {len(things)}, so {count} cannot be drawn from it")
        first, undecided = state.above_undecided[zone.index], state.undecided[zone.index]
        stretch = things if shuffled else things[first : first + undecided] if undecided else []
        groups = [*([] if seat is None else _mixed(state, seat)), frozenset(stretch)]
        pools: dict[tuple[bool, ...], list[Thing]] = {}
        for thing in sorted(set(things).union(*groups), key=printed_order):
            marks = tuple(thing in group for group in groups)
            if any(marks):
                pools.setdefault(marks, []).append(thing)
        top = set(things[:count])
        self.state, self.count = state, count
        self.pools = [*pools.values(), sorted(top.difference(*groups), key=printed_order)]
        self.ways = {tuple(len(top.intersection(pool)) for pool in self.pools): Fraction(1)}
        """The chance of each set of counts."""
        for group in reversed(groups):
            self._unmix([place for place, pool in enumerate(self.pools) if pool and pool[0] in group])
        reached = [pool for place, pool in enumerate(self.pools) if any(counts[place] for counts in self.ways)]
        self.possible = sorted((thing for pool in reached for thing in pool), key=printed_order)

    def _unmix(self, mixed: Sequence[int]) -> None:
        """Accounts for one shuffle, which mixed the pools with these indexes."""
        sizes, ways = [len(self.pools[place]) for place in mixed], dict[Counts, Fraction]()
        for counts, chance in self.ways.items():
            total = sum(counts[place] for place in mixed)
            for shares in _shares(total, sizes):
                moved = dict(zip(mixed, shares, strict=True))
                key = tuple(moved.get(place, count) for place, count in enumerate(counts))
                ways[key] = ways.get(key, 0) + chance * prod(map(comb, sizes, shares)) / comb(sum(sizes), total)
                if len(ways) > MOST_WAYS:
                    raise SetupError("these things have been mixed in too many ways to work out exactly. Draw fewer.")
        self.ways = ways

    def totals(self) -> dict[str, dict[int, Fraction]]:
        """For each printed number, the chance of each total. A thing that lacks the number counts as 0."""
        printed = {thing: _numbers(thing) for thing in self.possible}
        names = dict.fromkeys(name for numbers in printed.values() for name in numbers)
        return {
            name: self._total([[printed.get(thing, {}).get(name, 0) for thing in pool] for pool in self.pools])
            for name in names
        }

    def _total(self, pools: Sequence[list[int]]) -> dict[int, Fraction]:
        values = {value for pool in pools for value in pool}
        sums = min(self.count * (max(values) - min(values)) + 1, comb(len(values) + self.count, self.count))
        if len(values) * self.count * sums * len(self.ways) > MOST_WORK:
            raise SetupError("this draw has too many totals to work out exactly. Draw fewer.")
        chances: dict[int, Fraction] = {}
        for counts, chance in self.ways.items():
            total = icepool.Die([0])
            for pool, count in zip(pools, counts, strict=True):
                if count:
                    total += icepool.Deck(Counter(pool)).deal(count).sum()
            for outcome, ways in total.items():
                chances[outcome] = chances.get(outcome, 0) + chance * Fraction(ways, total.denominator())
        return dict(sorted(chances.items()))

    def at_least_one(self) -> dict[str, Fraction]:
        """For each different thing, the chance that the draw has at least one."""
        labels = {thing: self._label(thing) for thing in self.possible}
        copies = [Counter(map(labels.get, pool)) for pool in self.pools]

        def without(label: str, counts: Counts) -> Fraction:
            each = zip(self.pools, copies, counts, strict=True)
            return Fraction(prod(Fraction(comb(len(p) - held[label], n), comb(len(p), n)) for p, held, n in each))

        return {
            label: 1 - sum((chance * without(label, counts) for counts, chance in self.ways.items()), Fraction())
            for label in dict.fromkeys(labels.values())
        }

    def _label(self, thing: Thing) -> str:
        """A thing with tracks is labelled by its printed numbers, since its present values may be secret."""
        if thing.name != thing.kind.name:
            return thing.name
        if thing.kind.constant and not thing.zones:
            return str(attempt(self.state, describe, thing))
        return " ".join([thing.name, *(f"({name} {value})" for name, value in _numbers(thing).items())])


def _numbers(thing: Thing) -> dict[str, int]:
    printed = {field.name: thing.printed[field.offset] for field in thing.kind.fields if not field.tracked}
    return {name: value for name, value in printed.items() if type(value) is int}


def _mixed(state: State, seat: int) -> Iterator[frozenset[Thing]]:
    """The groups of things that the seat cannot tell apart, earliest first."""
    unseen = {thing for zone in state.zones() for thing in state.contents[zone.index] if not sees(state, seat, thing)}
    for mix in maximal_sets(frozenset(unseen.intersection(mix)) for mix in anonymity_sets(state)):
        # A thing cannot be in a zone that does not take its kind.
        kinds = {zone.plan.kind for thing in mix if (zone := state.where[thing.index])}
        groups: dict[tuple[bool, ...], set[Thing]] = {}
        for thing in mix:
            groups.setdefault(tuple(thing.kind.is_a(kind) for kind in kinds), set()).add(thing)
        yield from map(frozenset, groups.values())


def _shares(total: int, sizes: Sequence[int]) -> Iterator[Counts]:
    """Every way to take a total from pools of these sizes."""
    if not sizes:
        yield ()
        return
    for taken in range(max(0, total - sum(sizes[1:])), min(total, sizes[0]) + 1):
        for rest in _shares(total - taken, sizes[1:]):
            yield (taken, *rest)
