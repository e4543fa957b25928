"""Marks the keywords, cards and players that a text names, so that the page can explain them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from markupsafe import Markup, escape

from ....grammar.diagnostics import harmless

_WORD = re.compile(r"\w+(?:['\u2019-](?!s\b)\w+)*")
_AMOUNT = re.compile(r" \d+(?![\w/])")
_LONGEST_NAME, _SHORTEST_CARD_NAME = 8, 3
"""In words, and in characters."""
SEAT_COLOURS = 8


class Vocabulary:
    def __init__(self, keywords: Iterable[str], card_names: Iterable[str], players: int) -> None:
        """Keywords match in any case. Cards match only as they are written, since many are named by common words."""
        self._keywords = {spelling.casefold() for word in keywords for spelling in (word, f"{word}s")}
        self._cards = {name for name in card_names if len(name) >= _SHORTEST_CARD_NAME and not name.isdecimal()}
        self._seats = {f"Player {seat + 1}": seat for seat in range(players)}
        self._pawns = {f"P{seat + 1}": seat for seat in range(players)} | self._seats
        self.marked = lru_cache(maxsize=4096)(self._marked)

    def _marked(self, text: str, on_a_map: bool = False) -> Markup:
        """On a map `P1` is a player. Elsewhere it may be a cell."""
        text = harmless(text)
        words, pieces, done = [*_WORD.finditer(text)], list[Markup](), 0
        for place, word in enumerate(words):
            start = word.start()
            for last in reversed(words[place : place + _LONGEST_NAME]) if start >= done else ():
                if found := self._name_at(text, start, last.end(), self._pawns if on_a_map else self._seats):
                    pieces += escape(text[done:start]), found[0]
                    done = found[1]
                    break
        return Markup().join([*pieces, escape(text[done:])])

    def _name_at(self, text: str, start: int, end: int, seats: Mapping[str, int]) -> tuple[Markup, int] | None:
        """The marked name, and where it ends. A keyword takes in its number, as in `poison 2`."""
        name = text[start:end]
        if name in seats:
            return Markup('<span class="who seat-{}">{}</span>').format(seats[name] % SEAT_COLOURS, name), end
        if name not in self._cards:
            if name.casefold() not in self._keywords:
                return None
            end = amount.end() if (amount := _AMOUNT.match(text, end)) else end
        return Markup('<span class="word">{}</span>').format(text[start:end]), end
