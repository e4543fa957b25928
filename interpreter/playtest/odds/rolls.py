"""The outcomes of a roll, told apart only as far as a formula can: by their totals, their faces or their order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import prod
from random import Random
from typing import Literal

from ...game.errors import SetupError
from ...runtime.model import Value
from ...runtime.values import EnumValue, Roll, combine, face_text
from .handfuls import MOST_SORTS, Weighted, count_rolls, joined, rolls
from .outcomes import Progress
from .questions import Term, dice_of

Detail = Literal["totals", "faces", "order"]
_Die = tuple[tuple[int, int], ...]
"""Each different face, as its place in a list of faces, and how often it is printed."""

_MOST_ADDITIONS = 10_000_000
_MOST_MIXED = 200_000
_MOST_MIXTURES = 256


class Rolls:
    def __init__(self, terms: Sequence[Term], detail: Detail) -> None:
        self._dice = [die for term in terms for die in _dice_in(term) * term.times]
        faces = {_marks(shown): shown for die in self._dice for shown in die}
        places = {marks: place for place, marks in enumerate(faces)}
        self._faces = list(faces.values())
        self._in_order = [tuple(sorted(Counter(places[_marks(shown)] for shown in die).items())) for die in self._dice]
        self._alike = Counter(self._in_order)
        self._symbols = sorted({symbol for shown in self._faces for symbol in shown.amounts})
        self.is_ordered, self._adds_up = detail == "order", False
        self.count, self._listed = prod(map(len, self._in_order)), self._by_order
        if self.is_ordered or not self._dice:
            return
        self.count = prod(count_rolls(len(die), times) for die, times in self._alike.items())
        self._listed = self._by_like_dice
        mixed = min(self.count, count_rolls(len(self._faces), len(self._dice)))
        totals = min(mixed, prod(self._spread(symbol) + 1 for symbol in self._symbols))
        if detail == "totals" and totals * sum(map(len, self._in_order)) <= _MOST_ADDITIONS:
            self.count, self._adds_up = totals, True
        elif len(self._alike) > 1 and mixed < self.count and self._is_easily_mixed(mixed):
            self.count, self._listed = mixed, self._by_mixed_pool

    def listed(self, progress: Progress | None) -> Iterable[Weighted[Value]]:
        found = self._by_totals(progress) if self._adds_up else self._listed()
        return (((combine(faces),), ways) for faces, ways in found)

    def sample(self, random: Random) -> Value:
        return combine(tuple([random.choice(die) for die in self._dice]))

    def written(self, outcome: Value) -> str:
        assert isinstance(outcome, Roll)
        is_a_total = len(outcome.faces) < len(self._dice)
        return f"a total of {face_text(outcome.amounts)}" if is_a_total else str(outcome)

    def _by_order(self) -> Iterator[Weighted[Roll]]:
        return joined([partial(self._of_one, die) for die in self._in_order])

    def _of_one(self, die: _Die) -> list[Weighted[Roll]]:
        return [((self._faces[place],), size) for place, size in die]

    def _by_like_dice(self) -> Iterator[Weighted[Roll]]:
        return joined(
            [
                partial(rolls, [self._faces[place] for place, _ in die], [size for _, size in die], times)
                for die, times in self._alike.items()
            ]
        )

    def _is_easily_mixed(self, outcomes: int) -> bool:
        """icepool's work on a pool of unlike dice grows with the number of smaller pools that it holds."""
        mixtures = prod(times + 1 for times in self._alike.values())
        return outcomes <= _MOST_MIXED and mixtures <= _MOST_MIXTURES and len(self._faces) <= MOST_SORTS

    def _by_mixed_pool(self) -> Iterator[Weighted[Roll]]:
        import icepool

        pool = icepool.Pool({icepool.Die(dict(die)): times for die, times in self._alike.items()})
        return ((tuple([self._faces[place] for place in shown]), ways) for shown, ways in pool.expand().items())

    def _by_totals(self, progress: Progress | None) -> Iterator[Weighted[Roll]]:
        """Each total comes as a single face. icepool adds numbers fastest, so each symbol is a digit of one number."""
        import icepool

        base = 1 + max(map(self._spread, self._symbols), default=0)
        least, total = dict.fromkeys(self._symbols, 0), icepool.Die([0])
        for added, die in enumerate(self._dice):
            if progress:
                progress(added, len(self._dice))
            numbers = [0] * len(die)
            for digit, symbol in enumerate(self._symbols):
                amounts = _amounts(die, symbol)
                least[symbol] += (low := min(amounts))
                numbers = [number + (own - low) * base**digit for number, own in zip(numbers, amounts, strict=True)]
            total += icepool.Die(numbers)
        for number, ways in total.items():
            found = {symbol: least[symbol] + number // base**digit % base for digit, symbol in enumerate(least)}
            yield (Roll({symbol: amount for symbol, amount in found.items() if amount}),), ways

    def _spread(self, symbol: EnumValue) -> int:
        return sum(max(amounts := _amounts(die, symbol)) - min(amounts) for die in self._dice)


def _dice_in(term: Term) -> list[Sequence[Roll]]:
    """The faces of each die. Those of a roll that has been made are dice that are kept as they lie."""
    if term.sign < 0 or type(term.source) is int:
        raise SetupError(
            "only dice may be added before the colon. Do any other sums after it, as in "
            "'2 DIE: rolled.pips + 1' or 'DIE as a, DIE as b: a.pips - b.pips'."
        )
    return [[shown] for shown in term.source.faces] if isinstance(term.source, Roll) else list(dice_of(term))


def _marks(shown: Roll) -> tuple[tuple[EnumValue, int], ...]:
    """Equal for faces that are equal and are also written alike."""
    return tuple(shown.amounts.items())


def _amounts(die: Sequence[Roll], symbol: EnumValue) -> list[int]:
    return [shown.amounts.get(symbol, 0) for shown in die]
