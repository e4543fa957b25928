"""Which earlier draws to change so that another card lies where the computer dealt one face down.

A card that was drawn and that nobody has seen since is a stand-in. Two cards can trade places from a draw onward if
both were in the pile then, one of them came, and neither has been seen since. A pile that was itself dealt from another
takes a chain of trades: first the wanted card gets into the pile, and then it is drawn. These are only proposals, which
`rehearsal` plays through.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...game.records import Json

When = tuple[int, int]
"""A point in the game: a step's index, and the number of chance events before this point in that step."""

_LONGEST_CHAIN = 4


class DrawnCard(NamedTuple):
    when: When
    card: str
    """The card's key. `Thing` objects cannot be used, since a replay makes new ones for created things."""
    among: frozenset[str]
    pile: str


class Sighting(NamedTuple):
    when: When
    card: str


class Trade(NamedTuple):
    when: When
    one: str
    other: str


class Ledger:
    """Where each card was drawn, and when it was last seen."""

    def __init__(self, events: Iterable[DrawnCard | Sighting]) -> None:
        self._draws: dict[str, list[DrawnCard]] = defaultdict(list)
        """Each card's draws since it was last seen."""
        self._seen: dict[str, When] = {}
        for event in events:
            if isinstance(event, DrawnCard):
                self._draws[event.card].append(event)
            else:
                self._draws[event.card], self._seen[event.card] = [], event.when

    def pile(self, card: str) -> str:
        return self._draws[card][-1].pile

    def last_drawn(self, card: str) -> When:
        return self._draws[card][-1].when

    def was_seen(self, card: str) -> bool:
        return card in self._seen

    def mixed_with(self, card: str) -> set[str]:
        """The cards that shared a pile with a stand-in, or with one that did."""
        found, waiting = {card}, [card]
        while waiting:
            for draw in self._draws[waiting.pop()]:
                waiting += draw.among - found
                found |= draw.among
        return found

    def ways(
        self, card: str, wanted: str, before: When | None = None, longest: int = _LONGEST_CHAIN
    ) -> Iterator[list[Trade]]:
        """Each chain of trades, earliest trade first, that may put `wanted` in the place of `card`."""
        yield from ([trade] for trade in self._trades(card, wanted, before))
        for draw in reversed(self._draws[card]) if longest > 1 else ():
            if (before is None or draw.when < before) and wanted not in draw.among:
                for go_between in sorted(draw.among - {card}):
                    if self._unseen_since(go_between, draw.when):
                        for way in self.ways(go_between, wanted, draw.when, longest - 1):
                            yield [*way, Trade(draw.when, card, wanted)]
                # Earlier draws are usually from the same pile, so long chains through them add nothing.
                longest = min(longest, 2)

    def _trades(self, card: str, wanted: str, before: When | None) -> Iterator[Trade]:
        for draw in sorted(self._draws[card] + self._draws[wanted], key=lambda draw: draw.when, reverse=True):
            both = all(each in draw.among and self._unseen_since(each, draw.when) for each in (card, wanted))
            if both and (before is None or draw.when < before):
                yield Trade(draw.when, card, wanted)

    def _unseen_since(self, card: str, when: When) -> bool:
        return self._seen.get(card, when) <= when


def traded(part: Json, one: str, other: str) -> Json:
    """A copy of part of a saved step, with the keys of two cards exchanged."""
    if isinstance(part, dict):
        return {name: traded(value, one, other) for name, value in part.items()}
    if isinstance(part, list):
        return [traded(item, one, other) for item in part]
    return other if part == one else one if part == other else part
