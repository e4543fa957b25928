"""Matches a column's header to a field, and says how certain the match is."""

import re
import unicodedata
from enum import IntEnum
from functools import cache

from attrs import frozen

from ..spreadsheets import LINKS, column_key
from .request import DeckField, SheetRequest


class Certainty(IntEnum):
    """How closely a header matches a field, the closest first."""

    EXACT = 0
    PUNCTUATED = 1
    """`[Cost]`, `MaxHP`, `Flying?`, `Card Cost`"""
    WITH_UNITS = 2
    SYNONYM = 3
    DOUBTFUL_SYNONYM = 4


@frozen
class TitleMatch:
    field: DeckField
    match: Certainty


_UNITS = re.compile(r"(?<=.)(?:\([^()]*\)|\[[^\[\]]*\])$")
_PUNCTUATION = re.compile(r"""^#(?=[^\W\d_])|[_\[\]{}<>()@*:?.!$"'/]""")
_SYNONYMS = {
    "copies": re.compile(
        r"(?:card|item|copy|deck|print)?(?:qty|qnty|quantity|count|copies)(?:indeck|perdeck|toprint)?"
        r"|(?:number|num|no|nr|#)(?:(?:of)?(?:copies|cards)|indeck)|howmany"
        r"|anzahl|quantit[éeà]|qté|cantidad|quantidade|qtd|aantal|antal|ilość|количество"
    ),
    "name": re.compile(r"title|card|label|titel|titre|título|titolo|nom|nome|naam|namn|navn|nazwa|название|имя"),
    LINKS: re.compile(r"neighbou?rs?|adjacen(?:t|tto|cy|cies)|connections?|connect(?:s|ed)to|link(?:s|ed)to"),
}
_DOUBTFUL_SYNONYMS = {"copies": re.compile(r"amount|amt|frequency|freq|multiplicity")}


class Titles:
    def __init__(self, request: SheetRequest) -> None:
        self._fields = request.fields
        # `abilities` needs an exact header: a similar one usually heads printed text, not the rulebook's abilities.
        self._by_letters = {_letters(key): field for key, field in request.fields.items() if key != "abilities"}
        self._owners = ("card", _letters(request.kind))
        self.meaning = cache(self._meaning)

    def _meaning(self, title: str) -> TitleMatch | None:
        if not title or len(title) > 200 or (title.isdecimal() and title.isascii()):
            return None
        if field := self._fields.get(column_key(title)):
            return TitleMatch(field, Certainty.EXACT)
        if len(title) > 60:
            return None
        whole, bare = self._spellings(title), self._spellings(_UNITS.sub("", column_key(title)))
        for spellings, match in (whole, Certainty.PUNCTUATED), (bare, Certainty.WITH_UNITS):
            if field := next(filter(None, map(self._by_letters.get, spellings)), None):
                return TitleMatch(field, match)
        for synonyms, match in (_SYNONYMS, Certainty.SYNONYM), (_DOUBTFUL_SYNONYMS, Certainty.DOUBTFUL_SYNONYM):
            for key, words in synonyms.items():
                field = self._fields.get(key)
                if field and _has_synonyms(field) and any(map(words.fullmatch, [*whole, *bare])):
                    return TitleMatch(field, match)
        return TitleMatch(self._fields["name"], Certainty.SYNONYM) if whole[0] == self._owners[1] else None

    def _spellings(self, title: str) -> list[str]:
        """A header's letters, and then the same without "Card" or the kind's name before them."""
        letters = _letters(title)
        return [letters, *(letters.removeprefix(owner) for owner in self._owners if letters.startswith(owner))]


def is_synonym(field: DeckField, of: DeckField) -> bool:
    """Whether `field` is named with a synonym of `of`, as `quantity` is of `copies`. A column `Qty` may be either."""
    words = _SYNONYMS.get(column_key(of.name))
    return bool(words and _has_synonyms(of) and field is not of and words.fullmatch(_letters(field.name)))


def _has_synonyms(field: DeckField) -> bool:
    return field.gives_links or column_key(field.name) != LINKS


def _letters(title: str) -> str:
    """A header without its case, spaces, punctuation and emoji."""
    letters = _PUNCTUATION.sub("", column_key(title))
    return (
        letters
        if letters.isascii()
        else "".join(c for c in letters if unicodedata.category(c) != "So" and c != "\ufe0f")
    )
