"""Makes a trial of each choice among cards that is left to chance.

A choice is left to chance if the bot is `random`, if a strategy likes all the cards on offer best, or else now and then
on purpose. The odds are then even, so each card is compared with the others on offer and not with the bot's favourite.
"""

from attrs import define, field

from ...asking import taken_so_far
from ...generator import Generator
from ...loop import attempt
from ...model import State, Strategy, Thing, Value
from ...secrets import Unseen
from ..bots import scores
from .ledger import ANYBODY, CardLedger, Entry
from .sums import CHOSEN, PLAYED, TAKEN, Source

WHOLE = 1_000_000
"""The number that stands for every choice in `Chooser.exploring`."""


@define(eq=False)
class Offer:
    """One move's mention of a card."""

    move: int
    entry: Entry
    source: int
    row: int = 0


@define(eq=False)
class Chooser:
    ledger: CardLedger
    exploring: int
    """How many in each `WHOLE` of a bot's choices among cards are made at random in its place."""
    counts_plays: bool
    """Whether the choice of a card that one has got already is a trial too."""
    offers: list[Offer] = field(factory=list)
    """Those of the decision that is under way."""
    is_open: bool = False
    """Whether that decision has been looked at. A search takes many steps to make it."""
    ways: dict[int, int] = field(factory=dict)

    def choose(self, state: State, strategy: Strategy | None, searches: bool, generator: Generator) -> int:
        """The index of the move that chance makes, or -1 if the bot is to decide."""
        if self.is_open:
            return -1
        self.is_open = True
        is_random = strategy is None and not searches
        if not is_random and len(state.moves) > 1:
            self.ledger.looked_at = self.ledger.shuffles
        self._find_offers(state)
        if not self.offers or len(state.moves) == 1:
            return -1
        if is_random or generator.below(WHOLE) < self.exploring:
            return self._try(state, list(range(len(state.moves))), generator)
        best = [] if strategy is None or searches else _best_moves(state, strategy)
        if best and all(offer.move in best for offer in self.offers):
            return self._try(state, best, generator)
        return best[generator.below(len(best))] if best else -1

    def chose(self, state: State, move: int) -> None:
        """Called before any move is made."""
        ledger, taking = self.ledger, taken_so_far(state)
        if taking is None or not taking.taken:
            ledger.choices[state.seat] += 1
        for offer in self.offers:
            if offer.move == move:
                ledger.game.count(offer.row, TAKEN)
                entry = offer.entry
                entry.chooser, entry.choice, entry.row = state.seat, ledger.choices[state.seat], offer.row
        self.is_open = False

    def _find_offers(self, state: State) -> None:
        offers, ledger = self.offers, self.ledger
        offers.clear()
        for index, move in enumerate(state.moves):
            self._consider(state, index, move.live.owner, -1)
            for place, value in enumerate(move.values):
                self._consider(state, index, value, place)
        if offers:
            rows = self.ways
            rows.clear()
            for offer in offers:
                key = offer.source * ledger.game.cards + offer.entry.card
                if key not in rows:
                    rows[key] = ledger.game.offer(ledger.sums, offer.source, offer.entry.card)
                offer.row = rows[key]

    def _consider(self, state: State, move: int, value: Value, place: int) -> None:
        """To choose a piece on a grid, or a card that one has got already, is to use it and not to get it."""
        if not isinstance(value, Thing) or value.card is None or state.cell_of[value.index] is not None:
            return
        ledger = self.ledger
        entry, zone = ledger.entry(value), state.where[value.index]
        is_played = entry.owner in (state.seat, ANYBODY)
        if entry.card >= 0 and zone is not None and (self.counts_plays or not is_played):
            source = Source(PLAYED if is_played else CHOSEN, zone.plan, None, state.moves[move].live.routine, place)
            self.offers.append(Offer(move, entry, ledger.game.number_of(ledger.sums, source)))

    def _try(self, state: State, moves: list[int], generator: Generator) -> int:
        """Makes one of the moves at random. They include all that mention a card."""
        made, ways = moves[generator.below(len(moves))], self.ways
        ways.clear()
        for offer in self.offers:
            ways[offer.row] = ways.get(offer.row, 0) + 1
        came = [offer.row for offer in self.offers if offer.move == made]
        for row, count in ways.items():
            self.ledger.game.trial(row, state.seat, count, len(moves), row in came)
        return made


def _best_moves(state: State, strategy: Strategy) -> list[int]:
    """The indexes of the moves that a strategy scores highest, or none if it reads something hidden."""
    state.viewer = state.seat
    try:
        found = attempt(state, scores, strategy, True)
    except Unseen:
        return []
    best = max(found)
    return [index for index, score in enumerate(found) if score == best]
