"""Finds the printed numbers that settings such as `Scribe.cost` stand for.

A setting's name is `[deck.]card[#row].number`. A card's name may hold any character, so that part is not parsed, but
looked up among all the ways to write each card.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from ...grammar.diagnostics import did_you_mean
from ...grammar.spreadsheets import column_key
from .. import ir
from ..checker.ability_numbers import AbilityNumber, ability_numbers
from ..runtime.values import EnumValue
from .errors import SetupError


class TableNumber(NamedTuple):
    """One value of a field that is a table, such as the wood in a cost."""

    field: ir.Field
    key: EnumValue


Place = ir.Field | TableNumber | AbilityNumber | None
"""Where on a card a number is. `None` stands for its copies."""


class Cards(NamedTuple):
    """The rows of one deck that share a name, or one of them."""

    deck: ir.Zone
    label: str
    """Their name, with `#2` after it for the second row alone."""
    cards: tuple[ir.Card, ...]


class CardNumber(NamedTuple):
    name: str
    """The setting's name in its standard spelling."""
    among: Cards
    word: str
    """The end of the name, such as `cost`."""
    places: dict[ir.Card, Place]


class CardNumbers:
    def __init__(self, program: ir.Program, columns_read: Container[tuple[str, str]]) -> None:
        self._program, self._columns_read = program, columns_read
        self._found: dict[str, CardNumber] = {}

    def find(self, name: str) -> CardNumber:
        """Raises `SetupError` unless the name stands for a number on every card that it names."""
        if name not in self._found:
            among, written = self._split(name)
            numbers = [self.numbers_on(card) for card in among.cards]
            words = [word for word in numbers[0] if all(word in each for each in numbers)]
            close = [word for word in words if word == written] or [w for w in words if _loose(w) == _loose(written)]
            if not close:
                raise SetupError(f"{name!r} cannot be set: {_why_no_number(among, written, words)}")
            if (among.deck.name, close[0]) in self._columns_read:
                why = f"an entry's 'for' makes cards from the {close[0]} of each place, as the rulebook is read"
                line = f'extend piece "{among.label}" in {among.deck.name} with {close[0]} = …'
                raise SetupError(f"{name!r} cannot be set: {why}. Change it in a variant: {line}")
            places = {card: each[close[0]] for card, each in zip(among.cards, numbers, strict=True)}
            self._found[name] = CardNumber(f"{self.spelling(among)}.{close[0]}", among, close[0], places)
        return self._found[name]

    def numbers_on(self, card: ir.Card) -> dict[str, Place]:
        found: dict[str, Place] = {"copies": None}
        found |= ability_numbers(self._program.card_code[card], card.kind, lambda parameter: parameter.type)
        for name, member in card.kind.all_members().items():
            if not isinstance(member, ir.Field):
                continue
            held = member.root.type
            if held is ir.NUMBER:
                found[name] = member.root
            elif isinstance(held, ir.TableOf) and isinstance(held.key, ir.Enum) and held.value is ir.NUMBER:
                found |= {f"{name}.{word}": TableNumber(member.root, key) for word, key in held.key.words.items()}
        return found

    def rows(self, among: Cards) -> list[Cards]:
        """Each of the cards by itself, with the label that a variant knows it by."""
        return [self._rows[card] for card in among.cards]

    def label(self, card: ir.Card) -> str:
        """Its name, with its row's number if that is needed to tell it from the rest of its deck."""
        return self._rows[card].label

    def spelling(self, among: Cards) -> str:
        """The shortest way to write these cards that means no others."""
        spellings = list(self._spellings(among))
        return next((each for each in spellings if self._by_spelling[each] == [among]), spellings[-1])

    def name_of(self, card: ir.Card) -> str:
        """The shortest way to write this one row."""
        return self.spelling(self._rows[card])

    def hint_for(self, name: str) -> str:
        """What to write for a card's name that was given without one of its numbers."""
        found = self._by_loose_spelling.get(_loose(name))
        if not found:
            return ""
        word = next((word for word in self.numbers_on(found[0].cards[0]) if word != "copies"), "copies")
        return f"To set a number of that card, write '{self.spelling(found[0])}.{word}'."

    def _split(self, name: str) -> tuple[Cards, str]:
        """The cards that a name starts with, and the rest of it. The longest start that fits is taken."""
        dots = [place for place, character in enumerate(name) if character == "."][:-3:-1]
        for dot in dots:
            start = name[:dot].strip()
            found = self._by_spelling.get(start) or self._by_loose_spelling.get(_loose(start), [])
            if len(found) == 1:
                return found[0], name[dot + 1 :].strip()
            if found:
                ways = " or ".join(f"'{self.spelling(each)}{name[dot:]}'" for each in found[:6])
                raise SetupError(f"{name!r} could mean more than one card. Write {ways}.")
        raise SetupError(f"{name!r} cannot be set: {self._why_no_card(name.rpartition('.')[0].strip())}")

    def _why_no_card(self, written: str) -> str:
        if not self._groups:
            return "these rules have no deck, and so no cards"
        name, mark, _ = written.rpartition("#")
        if mark and (found := self._by_loose_spelling.get(_loose(name))):
            count, spelt = len(found[0].cards), self.spelling(found[0])
            rows = f"Its rows are '{spelt}#1' to '{spelt}#{count}'." if count > 1 else f"Write just '{spelt}'."
            return f"there is no card {written!r}. {rows}"
        in_deck = [each for each in self._groups if _loose(each.deck.name) == _loose(written)]
        names = list(dict.fromkeys(map(self.spelling, in_deck or self._groups)))
        listed = f"The cards {'of that deck ' * bool(in_deck)}are: {', '.join(names[:12])}{', …' * (len(names) > 12)}."
        known = self._by_spelling if "." in written else names
        return f"there is no card {written!r}. {listed if in_deck else did_you_mean(written, known) or listed}"

    @cached_property
    def _groups(self) -> list[Cards]:
        groups = []
        for deck in self._program.zones:
            by_name = defaultdict[str, list[ir.Card]](list)
            for card in deck.cards:
                by_name[card.name].append(card)
            groups += [Cards(deck, name, tuple(cards)) for name, cards in by_name.items()]
        return groups

    @cached_property
    def _rows(self) -> dict[ir.Card, Cards]:
        return {
            card: Cards(deck, f"{name}#{row}" if len(cards) > 1 or card.is_unnamed else name, (card,))
            for deck, name, cards in self._groups
            for row, card in enumerate(cards, 1)
        }

    @cached_property
    def _deck_names(self) -> Counter[str]:
        return Counter(deck.name for deck in self._program.zones if deck.cards)

    def _spellings(self, among: Cards) -> Iterator[str]:
        deck = among.deck
        owner = f"{deck.kind}." if deck.kind and self._deck_names[deck.name] > 1 else ""
        for label in among.label, f'"{among.label}"':
            yield from (label, f"{owner}{deck.name}.{label}")

    @cached_property
    def _by_spelling(self) -> dict[str, list[Cards]]:
        found = defaultdict[str, list[Cards]](list)
        for among in dict.fromkeys([*self._groups, *self._rows.values()]):
            for spelling in self._spellings(among):
                found[spelling].append(among)
        return dict(found)

    @cached_property
    def _by_loose_spelling(self) -> dict[str, list[Cards]]:
        found = defaultdict[str, list[Cards]](list)
        for spelling, meanings in self._by_spelling.items():
            known = found[_loose(spelling)]
            known += [each for each in meanings if each not in known]
        return dict(found)


def _loose(text: str) -> str:
    """Case and spacing do not matter, nor does the shape of an apostrophe."""
    return column_key(text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("_#", "#")


def _why_no_number(among: Cards, written: str, words: list[str]) -> str:
    listed = f"The numbers of {among.label} are: {', '.join(words)}."
    members = {_loose(name): member for name, member in among.cards[0].kind.all_members().items()}
    member = members.get(_loose(written))
    if isinstance(member, ir.Field):
        return f"'{member.name}' is not a number. {listed} A variant can change any field."
    if isinstance(member, ir.Define):
        return f"'{member.name}' is worked out by a define, and not printed. {listed}"
    return f"{among.label} has no number {written!r}. {did_you_mean(written, words) or listed}"
