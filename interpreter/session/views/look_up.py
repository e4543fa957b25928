"""Finds what a word stands for: a thing, zone, cell, choice, keyword or any other name in the rules."""

from collections.abc import Sequence

from attrs import evolve, frozen

from ...game.game import Game
from ...game.ids import Ids
from ...runtime.model import EVERYONE, Player, Thing, Zone
from ..declarations import declared_meanings, keyword_meanings, keywords
from ..records.boards import Details, Meaning
from ..sight import Sight
from ..words import exact, folded, matching, spoken
from .boards import board_view
from .details import cell_details, thing_details, zone_details
from .panels import shown

_MOST_FOUND = 200


@frozen
class LookUp:
    sight: Sight
    ids: Ids
    game: Game
    deciding: bool
    """Whether the reader may see the choices."""

    def by_name(self, name: str) -> tuple[Details, ...]:
        # A word may have been copied with the punctuation around it.
        spellings = list(filter(None, dict.fromkeys([name, name.strip("[]().,:;…?").removesuffix("'s")])))
        for finder in self._in_sight, self._places, self._printed, self._declared, self._roughly:
            for spelling in spellings:
                if found := finder(spelling):
                    return tuple(found)
        return ()

    def by_id(self, wanted: str) -> Details | None:
        sight, ids = self.sight, self.ids
        for thing in sight.things():
            if ids.of(thing) == wanted:
                return thing_details(sight, ids, thing)
        zone_id, colon, cell_name = wanted.partition(":")
        for zone in self._zones():
            if ids.of(zone) == zone_id:
                cells = (cell_details(sight, ids, cell) for cell in zone.cells if str(cell) == cell_name)
                return next(cells, None) if colon else zone_details(sight, ids, zone)
        return None

    def names(self) -> list[str]:
        """The names to offer as completions and corrections."""
        zones = (spoken(zone.plan.name) for zone in self._zones())
        words = [*keywords(self.sight.engine), *map(spoken, self.sight.state.compiled.dice)]
        return list(dict.fromkeys([*(thing.name for thing in self.sight.things()), *words, *zones]))

    def _in_sight(self, name: str) -> list[Details]:
        """The keywords, choices and visible things with this name. One word may be all three."""
        sight, wanted = self.sight, folded(name)
        things = [thing for thing in sight.things() if wanted in (folded(thing.name), folded(sight.text(thing)))]
        meanings = keyword_meanings(sight.engine, name)
        if things:  # a thing's exact name outranks the singular or plural of a term
            meanings = [meaning for meaning in meanings if folded(meaning.word) == wanted]
        return [*meanings, *self._choice(name), *self._things(things)]

    def _choice(self, label: str) -> list[Meaning]:
        choices = self.game.choices
        if not self.deciding or (place := exact(label, choices.labels)) is None:
            return []
        routine = self.game.state.moves[place].live.routine
        text = " ".join(filter(None, [routine.description, choices[place].note]))
        return [Meaning(choices.labels[place], text)] if text and routine.sort == "action" else []

    def _places(self, name: str) -> list[Details]:
        sight, wanted, zones = self.sight, folded(name), self._zones()
        if named := [zone for zone in zones if wanted in (folded(zone.plan.name), folded(sight.text(zone)))]:
            return self._zones_in_use(named)
        if cells := [cell for zone in zones for cell in zone.cells if folded(str(cell)) == wanted]:
            return [cell_details(sight, self.ids, cell) for cell in cells]
        if wanted == "zones":
            zones = [zone for zone in zones if zone.holder is None or isinstance(zone.holder, Player)]
            return [board_view(sight, self.ids, [shown(sight.text(zone), zone) for zone in zones])]
        return []

    def _printed(self, name: str, roughly: bool = False) -> list[Details]:
        """The cards with this name or `show` text as they are before set-up, so as not to reveal where they are now."""
        state = self.game.rules.initial_state(self.game.players).clone()
        cards = [thing for zone in state.zones() for thing in state.contents[zone.index]]
        for card in cards:
            state.revealed[card.index] = EVERYONE
        sight, no_ids = evolve(self.sight, state=state), Ids(self.sight.engine, self.sight.reader)
        if roughly:
            found = [cards[place] for place in matching(name, [card.name for card in cards])]
        else:
            found = [card for card in cards if folded(card.name) == folded(name)]
            found = found or [card for card in cards if card.kind.show and folded(sight.text(card)) == folded(name)]
        return [thing_details(sight, no_ids, card, printed=True) for card in found[:_MOST_FOUND]]

    def _declared(self, name: str) -> list[Details]:
        dice = [die for die in self.sight.state.compiled.dice.values() if folded(die.name) == folded(name)]
        faces = (Meaning(str(die), " ".join(f"[{face}]" for face in die.faces)) for die in dice)
        return [*faces, *declared_meanings(self.sight.engine, name)]

    def _roughly(self, name: str) -> list[Details]:
        sight = self.sight
        things, zones = [*sight.things()], self._zones()
        if found := [things[place] for place in matching(name, [*map(sight.text, things)])]:
            # What is in play is more likely meant than what lies in an open deck.
            in_play = [each for each in found if (zone := sight.state.where[each.index]) and not zone.plan.cards]
            return self._things(in_play or found)
        words = keywords(sight.engine)
        if meanings := [each for at in matching(name, words) for each in keyword_meanings(sight.engine, words[at])]:
            return [*meanings]
        named = [zones[place] for place in matching(name, [*map(sight.text, zones)])]
        return self._zones_in_use(named) or self._printed(name, roughly=True)

    def _things(self, things: Sequence[Thing]) -> list[Details]:
        return [thing_details(self.sight, self.ids, thing) for thing in things[:_MOST_FOUND]]

    def _zones(self) -> list[Zone]:
        return [zone for zone in self.sight.state.zones() if zone.holder is None or self.sight.sees(zone.holder)]

    def _zones_in_use(self, zones: list[Zone]) -> list[Details]:
        """Of zones that share a name, leaves out the empty ones, which usually belong to pieces out of play."""
        used = [zone for zone in zones if self.sight.state.contents[zone.index] or isinstance(zone.holder, Player)]
        return [zone_details(self.sight, self.ids, zone) for zone in (used or zones)[:_MOST_FOUND]]
