"""The cards of every deck as they are printed, with their copies."""

from attrs import evolve, field, frozen

from ...grammar.diagnostics import Diagnostic
from ..game.game import Rules
from ..runtime.model import EVERYONE, State, Thing, Zone
from ..runtime.piles import copies_at
from ..session.records.faces import Face
from ..session.sight import Sight
from ..session.views.faces import face_mistake, face_of


@frozen
class PrintedCard:
    """A row or an entry of a deck. Each player's own deck has its own."""

    deck: str
    """Its deck's name, which for a player's deck is the same for every player."""
    name: str
    face: Face
    copies: int
    thing: Thing = field(eq=False, repr=False)
    """Its first copy."""
    owner: str = ""
    """The player whose own deck it is in."""
    mistake: Diagnostic | None = field(default=None, eq=False)
    """What went wrong in its face."""


def face_up(rules: Rules, players: int) -> Sight:
    """The game before play, with every card in sight."""
    state = rules.initial_state(players).clone()
    for zone in state.zones():
        for thing in state.contents[zone.index]:
            state.revealed[thing.index] = EVERYONE
    return Sight(rules.engine, state, None)


def printed_cards(sight: Sight) -> list[PrintedCard]:
    """In the order that the rulebook lists them. Cards with no copies are left out."""
    cards: dict[object, PrintedCard] = {}
    for zone in _decks(sight.state):
        owner = zone.holder.name if zone.holder else ""
        for thing in sight.state.contents[zone.index]:
            copies, key = copies_at(sight.state, thing), (zone, thing.card)
            if first := cards.get(key):
                cards[key] = evolve(first, copies=first.copies + copies)
            else:
                face = face_of(sight, thing, printed=True)
                mistake = face_mistake(sight, thing) if face.mistake else None
                cards[key] = PrintedCard(zone.plan.name, thing.name, face, copies, thing, owner, mistake)
    return list(cards.values())


def _decks(state: State) -> list[Zone]:
    return [zone for zone in state.zones() if zone.plan.cards]
