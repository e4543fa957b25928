"""The cards that a box needs if it is to serve several numbers of players."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve, frozen

from ...game.game import Rules
from ...session.sight import Sight
from ...session.words import spoken
from ..printed_cards import PrintedCard, face_up, printed_cards


@frozen(eq=False)
class ListedCard:
    card: PrintedCard
    sight: Sight
    """The game in which `card.thing` lies."""
    by_players: Mapping[int, int]
    """Its copies for each number of players."""
    distinction: str = ""
    """The fields that tell it from its deck's other cards of the same label, if there are any."""

    @property
    def copies(self) -> int:
        return max(self.by_players.values())

    @property
    def label(self) -> str:
        """What to call it in a list. A row with no name is told from the others by its title or its main number."""
        face, thing = self.card.face, self.card.thing
        if thing.name != thing.kind.name:
            return thing.name
        number = face.corners[0].value if face.corners else ""
        return f"{face.kind} {number if face.title == face.kind else face.title}".strip()

    @property
    def full_label(self) -> str:
        return f"{self.label}, {self.distinction}" if self.distinction else self.label


def card_list(rules: Rules, counts: Sequence[int]) -> list[ListedCard]:
    """Deck by deck. A card whose face depends on the number of players is listed once for each face."""
    first: dict[object, tuple[PrintedCard, Sight]] = {}
    copies: dict[object, dict[int, int]] = {}
    for count in reversed(counts):
        sight = face_up(rules, count)
        for card in printed_cards(sight):
            key = card.thing.card, card.owner, card.face
            first.setdefault(key, (card, sight))
            copies.setdefault(key, dict.fromkeys(counts, 0))[count] = card.copies
    decks = list(dict.fromkeys(card.deck for card, _ in first.values()))
    listed = [ListedCard(card, sight, copies[key]) for key, (card, sight) in first.items()]
    return sorted(_told_apart(listed), key=lambda each: decks.index(each.card.deck))


def _told_apart(cards: Sequence[ListedCard]) -> Iterator[ListedCard]:
    fields = {
        each: {name: each.sight.text(value) for name, value in each.sight.fields(each.card.thing).items()}
        for each in cards
    }
    values: dict[tuple[str, str, str], set[str]] = {}
    for each in cards:
        for name, text in fields[each].items():
            values.setdefault((each.card.deck, each.label, name), set()).add(text)
    for each in cards:
        telling = (name for name in fields[each] if len(values[each.card.deck, each.label, name]) > 1)
        yield evolve(each, distinction=", ".join(f"{spoken(name)} {fields[each][name]}" for name in telling))
