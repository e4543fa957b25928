"""Gives each deck a back. Decks that are shuffled together share one, or the back would give a card away.

Which decks those are is found by playing the start of a few games, since cards may reach a zone by any route.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random

from attrs import frozen

from ...game.game import Rules
from ...runtime.errors import RuleError
from ...runtime.model import State, Thing, Watcher, Zone
from ...session.words import spoken

_GAMES, _DECISIONS = 6, 200


@frozen
class Back:
    title: str
    number: int
    """Its place among the game's backs, which decides its colour."""


class _Mixing(Watcher):
    """Notes which decks' cards are in a zone together when it is shuffled or picked from out of sight."""

    def __init__(self, rules: Rules, titles: dict[str, str], printed: Iterable[str]) -> None:
        self._decks = {card: plan.name for plan in rules.engine.layout.zones.values() for card in plan.cards}
        self._titles, self._printed = titles, frozenset(printed)

    @property
    def listens(self) -> bool:
        return False

    def shuffled(self, state: State, zone: Zone) -> None:
        self._mix(zone, state.contents[zone.index])

    def picking(self, state: State, things: Sequence[Thing]) -> None:
        if things and (zone := state.where[things[0].index]):
            self._mix(zone, [thing for thing in things if state.where[thing.index] is zone])

    def _mix(self, zone: Zone, things: Sequence[Thing]) -> None:
        titles = self._titles
        mixed = {titles[deck] for thing in things if thing.card and (deck := self._decks[thing.card]) in titles}
        if len(mixed) > 1 and zone.plan.visibility != "open":
            decks = [deck for deck, title in titles.items() if title in mixed]
            own = titles[decks[0]] if zone.holder else _title(zone.plan.name)
            printed = [titles[deck] for deck in decks if deck in self._printed]
            titles.update(dict.fromkeys(decks, own if own in printed or not printed else printed[0]))


def back_titles(rules: Rules, decks: Iterable[str], printed: Mapping[str, str]) -> dict[str, str]:
    """The title on each deck's back. `printed` has those that are on paper already, which stay if they can."""
    titles = {**printed, **{deck: _title(deck) for deck in decks if deck not in printed}}
    if len(set(titles.values())) > 1:
        watcher = _Mixing(rules, titles, printed)
        with suppress(RuleError):  # `bones test` is for finding these
            for seed in range(_GAMES):
                _play(rules, rules.players[-(seed % 2)], seed, watcher)
    return titles


def _play(rules: Rules, players: int, seed: int, watcher: Watcher) -> None:
    game, random = rules.start(players, seed, watcher=watcher), Random(seed)
    for _ in range(_DECISIONS):
        if game.over:
            return
        game.act(random.randrange(len(game.state.moves)))


def _title(name: str) -> str:
    return spoken(name[:1].upper() + name[1:])
