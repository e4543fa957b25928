"""Asks which real card came up: says where it came from, lists what it can be, and explains a wrong answer."""

from collections.abc import Sequence

from ....grammar.diagnostics import did_you_mean
from ...runtime.model import Player, Thing, Zone
from ...runtime.secrets import viewers
from ..errors import Refused
from ..narration import reading, sees, told
from ..seats import Seats
from ..words import brief, exact, folded, matching, spoken
from .card_names import card_names
from .rehearsal import Rehearsal

_MOST_NAMED = 8


class CardQuestion:
    def __init__(self, rehearsal: Rehearsal, card: Thing, seats: Seats) -> None:
        """`card` is the stand-in that has come into sight."""
        self._rehearsal, self._card, self._seats = rehearsal, card, seats
        self._state = rehearsal.witness.state
        self.names = card_names(rehearsal.things.values())
        self.offered = tuple(name for name, copies in self.names.items() if self._is_offered(copies))

    def _is_offered(self, copies: Sequence[Thing]) -> bool:
        """Whether to list a card as possible. One that a rival secretly holds is listed, to keep that secret."""
        key, seats = self._card.key, self._seats

        def held_by_another(copy: Thing) -> bool:
            seen = viewers(self._state, copy)
            return seats.hot and _deck(copy) == _deck(self._card) and bool(seen) and not sees(seats.reader, seen)

        return any(copy.key == key or held_by_another(copy) for copy in copies) or any(
            self._rehearsal.ways(key, copies)
        )

    def origin(self) -> str:
        pile, source = self._rehearsal.ledger.pile(self._card.key), self._rehearsal.stop.source
        zone = self._state.where[self._card.index]
        if source and zone:
            return f"From {self._called(source)} to {self._called(zone)}"
        if not pile or not zone:
            return "Picked at random"
        if self._called(zone) != pile:
            return f"Turned up in {self._called(zone)}, from {pile}"
        return f"Turned up in {pile}" if zone.hidden else f"Next in {pile}, once shuffled"

    def _called(self, zone: Zone) -> str:
        """A zone's name. Its holder goes by its plain name, since its `show` text may depend on the stand-in."""
        if zone.holder is None or isinstance(zone.holder, Player):
            return reading(told(self._state, zone), self._seats.reader)
        holder = zone.holder.name if self._sees(zone.holder) else "a face-down card"
        return f"{holder}'s {spoken(zone.plan.name)}"

    def _sees(self, thing: Thing) -> bool:
        return sees(self._seats.reader, viewers(self._state, thing))

    def name_meant(self, text: str) -> str:
        """The name of the card that an answer means, whether or not that card can come up."""
        names, offered = self.names, self.offered
        every = tuple(name for name, copies in names.items() if not isinstance(copies[0], Player))
        for labels in offered, every:
            if (place := exact(text, labels)) is not None:
                return labels[place]
        called = [name for name in every if folded(names[name][0].name) == folded(text)]
        shown = [name for name in offered if any(told(self._state, copy) == text for copy in names[name])]
        found = (
            [name for name in called if name in offered]
            or called[:1]
            or shown
            or [offered[place] for place in matching(text, offered)]
        )
        if len(found) > 1:
            more = " | …" * (len(found) > _MOST_NAMED)
            raise Refused(f"'{brief(text)}' could be {' | '.join(found[:_MOST_NAMED])}{more}.")
        # Of the cards that cannot come, the one that was meant is most likely from the same deck.
        decks = {_deck(names[name][0]) for name in offered}
        others = sorted(matching(text, every), key=lambda place: _deck(names[every[place]][0]) not in decks)
        for name in found + [every[place] for place in others]:
            return name
        raise Refused(f"There is no card '{brief(text)}'. {did_you_mean(brief(text), offered)}".strip())

    def obstacle(self, copies: Sequence[Thing]) -> str:
        """The reason that no copy of a card can come up."""
        key, ledger = self._card.key, self._rehearsal.ledger
        if any(self._rehearsal.ways(key, copies)):
            return "with it there, the game would not have gone as it has. `undo` goes back"
        zones = [zone for copy in copies if (zone := self._state.where[copy.index]) and self._sees(copy)]
        if len(zones) == len(copies) and self._seats.reader is not None:
            places = dict.fromkeys(map(self._called, zones))
            return f"{'it is' if len(copies) == 1 else f'all {len(copies)} are'} in {' and '.join(places)}"
        if all(ledger.was_seen(copy.key) for copy in copies):
            return f"{'it has' if len(copies) == 1 else f'all {len(copies)} have'} come up already"
        if not ledger.pile(key):
            return "it is not among those to pick from"
        return f"it cannot have been in {ledger.pile(key)} when this card was drawn"


def _deck(thing: Thing) -> str:
    return thing.key.rpartition(":")[0]
