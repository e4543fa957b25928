"""Lists the handfuls that dice or cards can give, each with the number of ways in which it comes about.

Faces or cards that are alike form a sort, and sorts are known by their places in a list of their sizes. icepool lists
the unordered handfuls. It holds them all at once and goes one call deeper for each sort, so it is given a few sorts at
a time, and its lists are joined here.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from math import comb
from typing import TypeVar

Item = TypeVar("Item")
Weighted = tuple[tuple[Item, ...], int]
Listing = Callable[[], Iterable[Weighted[Item]]]

MOST_SORTS = 64
_MOST_AT_ONCE = 4_000
_MOST_CARDS = 200
"""icepool keeps Pascal's triangle down to the size of the deck."""
_MOST_KEPT = 200_000


def count_rolls(sorts: int, dice: int) -> int:
    return comb(sorts + dice - 1, dice)


def count_hands(sizes: Sequence[int], count: int, *, ordered: bool = False) -> int:
    """How many different hands there are, without listing them."""
    singles, hands = sizes.count(1), [1]
    for taken in range(count):
        hands.append(hands[-1] * (singles - taken) // (1 if ordered else taken + 1))
    for size in (size for size in sizes if size > 1):
        hands = [
            sum(hands[total - own] * (comb(total, own) if ordered else 1) for own in range(min(size, total) + 1))
            for total in range(count + 1)
        ]
    return hands[count]


def rolls(faces: Sequence[Item], sizes: Sequence[int], dice: int) -> Iterator[Weighted[Item]]:
    """The unordered rolls of like dice, on which each face is printed as often as its size says."""
    import icepool

    def from_icepool(sorts: range, count: int) -> Iterator[Weighted[Item]]:
        pool = icepool.Pool({icepool.Die({sort: sizes[sort] for sort in sorts}): count})
        return ((tuple([faces[sort] for sort in shown]), ways) for shown, ways in pool.expand().items())

    def listed(sorts: range, count: int) -> Iterator[Weighted[Item]]:
        if len(sorts) == 1 or not count:
            yield (faces[sorts[0]],) * count, sizes[sorts[0]] ** count
        elif len(sorts) <= MOST_SORTS and count_rolls(len(sorts), count) <= _MOST_AT_ONCE:
            yield from from_icepool(sorts, count)
        else:
            low, high = _halves(sorts)
            for share in range(count + 1):
                halves = [partial(kept, low, share), partial(kept, high, count - share)]
                yield from joined(halves, comb(count, share))

    small = cache(lambda sorts, count: list(listed(sorts, count)))

    def kept(sorts: range, count: int) -> Iterable[Weighted[Item]]:
        return small(sorts, count) if count_rolls(len(sorts), count) <= _MOST_AT_ONCE else listed(sorts, count)

    return listed(range(len(sizes)), dice)


def hands(cards: Sequence[Sequence[Item]], count: int) -> Iterator[Weighted[Item]]:
    """The unordered hands. One that holds so many cards of a sort has the first so many, to stand for any of them."""
    import icepool

    sizes = [len(sort) for sort in cards]

    def from_icepool(sorts: range, count: int) -> Iterator[Weighted[Item]]:
        for hand, ways in icepool.Deck({sort: sizes[sort] for sort in sorts}).deal(count).expand().items():
            yield tuple([card for sort, copies in Counter(hand).items() for card in cards[sort][:copies]]), ways

    @cache
    def is_small(sorts: range, count: int) -> bool:
        return count_hands(sizes[sorts.start : sorts.stop], count) <= _MOST_AT_ONCE

    def held(sorts: range) -> int:
        return sum(sizes[sorts.start : sorts.stop])

    def listed(sorts: range, count: int) -> Iterator[Weighted[Item]]:
        if len(sorts) == 1 or not count:
            yield tuple(cards[sorts[0]][:count]), comb(sizes[sorts[0]], count)
        elif len(sorts) <= MOST_SORTS and held(sorts) <= _MOST_CARDS and is_small(sorts, count):
            yield from from_icepool(sorts, count)
        else:
            low, high = _halves(sorts)
            for share in range(max(0, count - held(high)), min(count, held(low)) + 1):
                yield from joined([partial(kept, low, share), partial(kept, high, count - share)])

    small = cache(lambda sorts, count: list(listed(sorts, count)))

    def kept(sorts: range, count: int) -> Iterable[Weighted[Item]]:
        return small(sorts, count) if is_small(sorts, count) else listed(sorts, count)

    return listed(range(len(sizes)), count)


def ordered_hands(cards: Sequence[Sequence[Item]], count: int) -> Iterator[Weighted[Item]]:
    """The hands in each order that they can be dealt in, which icepool does not tell apart."""
    waiting: list[tuple[tuple[int, ...], tuple[Item, ...], int]] = [((), (), 1)]
    while waiting:
        sorts, hand, ways = waiting.pop()
        if len(hand) == count:
            yield hand, ways
            continue
        for sort in reversed(range(len(cards))):
            if left := len(cards[sort]) - sorts.count(sort):
                waiting.append(((*sorts, sort), (*hand, cards[sort][-left]), ways * left))


def joined(listings: Sequence[Listing[Item]], ways: int = 1) -> Iterator[Weighted[Item]]:
    """Every way to put together one handful from each listing, in their order."""
    if not listings:
        yield (), ways
    elif len(listings) == 1:
        yield from ((items, ways * weight) for items, weight in listings[0]())
    else:
        half = len(listings) // 2
        later: list[Weighted[Item]] = []
        is_whole = False
        for first, weight in joined(listings[:half], ways):
            if is_whole:
                yield from [(first + rest, weight * more) for rest, more in later]
                continue
            later = []
            for rest, more in joined(listings[half:]):
                if len(later) < _MOST_KEPT:  # a longer list is made again each time, to save memory
                    later.append((rest, more))
                yield first + rest, weight * more
            is_whole = len(later) < _MOST_KEPT


def _halves(sorts: range) -> tuple[range, range]:
    return sorts[: len(sorts) // 2], sorts[len(sorts) // 2 :]
