"""Lists the cards that a study ranks."""

from collections import Counter
from typing import NamedTuple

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


def catalogue(state: State) -> list[Listed]:
    """In the order of `cards_of`."""
    cards, listed, met = cards_of(state), [], Counter[tuple[str, str]]()
    namesakes = Counter((deck, card.name) for card, (deck, _) in cards.items())
    for card, (deck, thing) in cards.items():
        met[deck, card.name] += 1
        if namesakes[deck, card.name] == 1:
            listed.append(Listed(card.name, deck, ""))
        else:
            shown = str(attempt(state, describe, thing))
            listed.append(Listed(f"{card.name}#{met[deck, card.name]}", deck, "" if shown == card.name else shown))
    return listed
