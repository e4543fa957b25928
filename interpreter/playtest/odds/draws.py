"""The outcomes of a draw, told apart only as far as a formula can.

The cards are looked at where they lie, as `peek` does. Where a seat cannot see them, the formula is given stand-ins,
which have only what is printed on the cards. So it learns nothing about where the real ones are.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import comb, factorial, lcm, prod
from random import Random
from typing import cast

from attrs import evolve

from ....grammar.diagnostics import Diagnostic
from ...game.errors import SecretError, SetupError
from ...game.game import Game
from ...runtime.model import EVERYONE, State, Thing, Value, Zone
from ...runtime.secrets import sees
from .card_sorts import CardSorts
from .handfuls import Weighted, count_hands, hands, joined, ordered_hands
from .outcomes import Progress
from .top_cards import Way, top_cards, top_groups

MOST_CARDS = 500

_Group = tuple[list[list[Thing]], int]
"""Cards by sort, and how many of them are taken at random."""


class Draws:
    def __init__(
        self,
        game: Game | None,
        state: State,
        seat: int | None,
        zone: Zone,
        count: int,
        sorts: CardSorts,
        ordered: bool,
        progress: Progress | None,
    ) -> None:
        """Without a game, the zone is taken to be shuffled. Any stand-ins are added to the state."""
        if count > MOST_CARDS:
            raise SetupError(f"a formula's odds are worked out for at most {MOST_CARDS} cards")
        self._state, self._reads, self._sort_of, self._size = state, sorts.reads, sorts.sort_of, count
        self._stand_ins: dict[Hashable, Thing] = {}
        self._sorts: dict[Thing, Hashable] = {}
        self.deals, self.is_ordered, self.has_unknown_order = 0, ordered and count > 1, False
        groups = top_groups(state, zone, count, shuffled=game is None)
        if seat is None or all(sees(state, seat, card) for cards, _ in groups for card in cards):
            self._ways = [([(self._by_sort(cards), taken) for cards, taken in groups], Fraction(1))]
        else:
            self._refuse_secrets(seat)
            top = top_cards(game, state, zone, count, seat, progress)
            self.deals, self._ways = top.deals, self._with_stand_ins(top.ways)
            self.has_unknown_order = self.is_ordered and game is not None
        self._chances = list(accumulate(float(chance) for _, chance in self._ways))
        self._cards = [[([c for sort in sorts for c in sort], n) for sorts, n in way] for way, _ in self._ways]
        self._lists_orders = self.is_ordered and not self.has_unknown_order
        self.count = sum(
            prod(count_hands(list(map(len, sorts)), taken, ordered=self._lists_orders) for sorts, taken in way)
            for way, _ in self._ways
        )

    def listed(self, progress: Progress | None) -> Iterator[Weighted[Value]]:
        # Hands in order come from just one way, so their weights need no common scale.
        shares = [chance / prod(comb(sum(map(len, sorts)), n) for sorts, n in way) for way, chance in self._ways]
        scale, listing = lcm(*(share.denominator for share in shares)), ordered_hands if self._lists_orders else hands
        for (way, _), share in zip(self._ways, shares, strict=True):
            for hand, ways in joined([partial(listing, sorts, taken) for sorts, taken in way], int(share * scale)):
                yield (hand,), ways

    def sample(self, random: Random) -> Value:
        (way,) = random.choices(self._cards, cum_weights=self._chances)
        return tuple([card for cards, taken in way for card in random.sample(cards, taken)])

    def written(self, outcome: Value) -> str:
        return ", ".join(map(self._label, cast(Sequence[Thing], outcome)))

    def orders_of(self, outcome: Value) -> Iterator[Value]:
        """The hand in every order that the formula could tell apart."""
        hand = cast(Sequence[Thing], outcome)
        return (order for order, _ in ordered_hands(self._by_sort(hand), len(hand)))

    def most_orders(self) -> int:
        return min(factorial(self._size), int(self.count_sorts() ** self._size))

    def count_sorts(self) -> int:
        return len(set(self._sorts.values()))

    def _by_sort(self, cards: Iterable[Thing]) -> list[list[Thing]]:
        sorts: dict[Hashable, list[Thing]] = defaultdict(list)
        for card in cards:
            if card not in self._sorts:
                self._sorts[card] = self._sort_of(self._state, card)
            sorts[self._sorts[card]].append(card)
        return list(sorts.values())

    def _refuse_secrets(self, seat: int) -> None:
        cannot = f"Player {seat + 1} cannot see these cards, so only what is printed on them can be asked about"
        for name, field in self._reads.fields.items():
            if field.changes:
                raise SecretError(f"{cannot}. '{name}' is a track.")
        if use := self._reads.unknown_use:
            raise SecretError(str(Diagnostic(use.span, cannot, "Read their fields, such as 'name'.")))

    def _with_stand_ins(self, ways: dict[Way, Fraction]) -> list[tuple[list[_Group], Fraction]]:
        """Merges the ways that the formula cannot tell apart. They are sorted, so that their order tells nothing."""
        merged: dict[Hashable, tuple[list[_Group], Fraction]] = {}
        for way, chance in sorted(ways.items(), key=lambda pair: [(sorted(map(_print, c)), n) for c, n in pair[0]]):
            groups: list[_Group] = []
            for cards, taken in (group for group in way if group[1]):
                groups.append((self._by_sort(self._stand_ins_for(cards, len(groups))), taken))
            key = tuple([(frozenset((self._sorts[sort[0]], len(sort)) for sort in sorts), n) for sorts, n in groups])
            groups, before = merged.get(key, (groups, Fraction()))
            merged[key] = groups, before + chance
        return list(merged.values())

    def _stand_ins_for(self, cards: Sequence[Thing], group: int) -> Iterator[Thing]:
        """One card may stand for several copies, in one group or in several, and each needs a stand-in of its own."""
        state, copies = self._state, Counter[Thing]()
        for card in sorted(cards, key=_print):
            copies[card] += 1
            if (key := (card, group, copies[card])) not in self._stand_ins:
                self._stand_ins[key] = evolve(card, index=len(state.where), at=-1, zones=())
                state.where.append(None)
                state.revealed.append(EVERYONE)
                state.cell_of.append(None)
                state.grants.append(())
            yield self._stand_ins[key]

    def _label(self, card: Thing) -> str:
        values = self._reads.values_of(self._state, card) if card.name == card.kind.name else ()
        return " ".join([card.name, *(f"({field.name} {value})" for field, value in values if isinstance(value, int))])


def _print(card: Thing) -> tuple[str, str]:
    """A sorting key that is the same for any copy of a card."""
    return card.name, repr([value for value in card.printed if isinstance(value, int | str)])
