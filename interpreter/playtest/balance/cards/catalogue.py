"""Lists the cards that a study ranks."""

from typing import NamedTuple

from ....game.engine import Engine
from ....runtime.loop import attempt
from ....runtime.model import Card, State, Thing
from ....runtime.texts import describe


class Listed(NamedTuple):
    name: str
    """As `--set` knows it."""
    deck: str
    shown: str


def cards_of(state: State) -> dict[Card, tuple[str, Thing]]:
    """Each card that is in the game after set-up, with its deck's name and a copy. A map's places are not cards."""
    found: dict[Card, tuple[str, Thing]] = {}
    for zone in state.zones():
        for thing in () if zone.places else state.contents[zone.index]:
            if thing.card is not None:
                found.setdefault(thing.card, (zone.plan.name, thing))
    return found


def catalogue(engine: Engine, state: State) -> list[Listed]:
    """In the order of `cards_of`."""
    labels = {card: engine.card_numbers.label(written) for written, card in engine.layout.cards.items()}
    listed = []
    for card, (deck, thing) in cards_of(state).items():
        shown = card.name if labels[card] == card.name else str(attempt(state, describe, thing))
        listed.append(Listed(labels[card], deck, "" if shown == card.name else shown))
    return listed
