"""Which field a column's header names, and how surely."""

import re
import unicodedata
from enum import IntEnum
from functools import cache

from attrs import frozen

from ..spreadsheets import column_key
from .request import Field, Request


class Match(IntEnum):
    """The surest first."""

    EXACT = 0
    PUNCTUATED = 1
    """`[Cost]`, `MaxHP`, `Flying?`, `Card Cost`"""
    WITH_UNITS = 2
    SYNONYM = 3
    DOUBTFUL_SYNONYM = 4


@frozen
class Meaning:
    field: Field
    match: Match


_UNITS = re.compile(r"(?<=.)(?:\([^()]*\)|\[[^\[\]]*\])$")
_PUNCTUATION = re.compile(r"""^#(?=[^\W\d_])|[_\[\]{}<>()@*:?.!$"'/]""")
_SYNONYMS = {
    "copies": re.compile(
        r"(?:card|item|copy|deck|print)?(?:qty|qnty|quantity|count|copies)(?:indeck|perdeck|toprint)?"
        r"|(?:number|num|no|nr|#)(?:(?:of)?(?:copies|cards)|indeck)|howmany"
        r"|anzahl|quantit[éeà]|qté|cantidad|quantidade|qtd|aantal|antal|ilość|количество"
    ),
    "name": re.compile(r"title|card|label|titel|titre|título|titolo|nom|nome|naam|namn|navn|nazwa|название|имя"),
}
_DOUBTFUL_SYNONYMS = {"copies": re.compile(r"amount|amt|frequency|freq|multiplicity")}


class Titles:
    def __init__(self, request: Request) -> None:
        self._fields = request.fields
        # A column that is only like `abilities` is more often the printed text than a list of the rulebook's own.
        self._by_letters = {_letters(key): field for key, field in request.fields.items() if key != "abilities"}
        self._owners = ("card", _letters(request.kind))
        self.meaning = cache(self._meaning)

    def _meaning(self, title: str) -> Meaning | None:
        if not title or len(title) > 200 or (title.isdecimal() and title.isascii()):
            return None
        if field := self._fields.get(column_key(title)):
            return Meaning(field, Match.EXACT)
        if len(title) > 60:
            return None
        whole, bare = self._spellings(title), self._spellings(_UNITS.sub("", column_key(title)))
        for spellings, match in (whole, Match.PUNCTUATED), (bare, Match.WITH_UNITS):
            if field := next(filter(None, map(self._by_letters.get, spellings)), None):
                return Meaning(field, match)
        for synonyms, match in (_SYNONYMS, Match.SYNONYM), (_DOUBTFUL_SYNONYMS, Match.DOUBTFUL_SYNONYM):
            for key, words in synonyms.items():
                if any(map(words.fullmatch, [*whole, *bare])):
                    return Meaning(self._fields[key], match)
        return Meaning(self._fields["name"], Match.SYNONYM) if whole[0] == self._owners[1] else None

    def _spellings(self, title: str) -> list[str]:
        """A header's letters, and then the same without "Card" or the kind's name before them."""
        letters = _letters(title)
        return [letters, *(letters.removeprefix(owner) for owner in self._owners if letters.startswith(owner))]


def is_synonym(field: Field, of: Field) -> bool:
    """Whether a field is called something like `quantity`, so that a column `Qty` may be its and not that of `of`."""
    words = _SYNONYMS.get(column_key(of.name))
    return bool(words and field is not of and words.fullmatch(_letters(field.name)))


def _letters(title: str) -> str:
    """A header without its case, spaces, punctuation and pictures."""
    letters = _PUNCTUATION.sub("", column_key(title))
    return (
        letters
        if letters.isascii()
        else "".join(c for c in letters if unicodedata.category(c) != "So" and c != "\ufe0f")
    )
