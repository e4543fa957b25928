"""Summarises each deck for `bones check`: which files its cards came from, and how many there are."""

from attrs import frozen

from ...grammar import nodes
from ...grammar.spreadsheets import SheetDeck
from .. import ir
from ..game.game import Rules
from ..loading.errors import ReplacedDeck
from ..runtime.loop import attempt


@frozen
class DeckSource:
    """The part of a deck that one file gives, or one sheet of a workbook."""

    file: str
    cards: int
    sheet_deck: SheetDeck | None
    """How the spreadsheet was read. None for cards that are written in a rulebook."""


@frozen
class DeckSummary:
    name: str
    sources: tuple[DeckSource, ...]
    replaced: ReplacedDeck | None = None
    """What changed, if a variant replaced the deck with a spreadsheet."""

    @property
    def cards(self) -> int:
        return sum(source.cards for source in self.sources)


def summarise_decks(rules: Rules) -> list[DeckSummary]:
    return [_summary(rules, zone) for zone in rules.engine.program.zones if zone.node.sort == "deck"]


def _copies(rules: Rules, card: ir.Card) -> int:
    """Copies that are worked out are counted for the fewest players."""
    if (copies := rules.changes.get(card, {}).get(None)) is not None:
        return copies
    count = rules.engine.layout.cards[card].count
    return card.copies if count is None else attempt(rules.initial_state(rules.players[0]), count)


def _summary(rules: Rules, deck: ir.Zone) -> DeckSummary:
    counts = {part.span.source: 0 for part in deck.node.contents if isinstance(part, nodes.Table) and part.sheet}
    for card in deck.cards:
        counts[card.span.source] = counts.get(card.span.source, 0) + _copies(rules, card)
    sheet_decks = rules.rulebook.sheet_decks
    sources = tuple(DeckSource(source.name, cards, sheet_decks.get(source)) for source, cards in counts.items())
    replaced = next((each for each in rules.rulebook.replaced_decks if each.sheet.source in counts), None)
    return DeckSummary(f"{deck.kind}.{deck.name}" if deck.kind else deck.name, sources, replaced)
