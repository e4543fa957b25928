"""Who plays each seat, and whose eyes are on the screen."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from ....grammar import nodes
from ....interpreter import Rules, SetupError
from ....interpreter.playtest.bots.players import Bot, bot_named
from ....interpreter.runtime.model import State
from ....interpreter.session.narration import ONLOOKER, Reader


def parse_bots(given: Sequence[str], players: int) -> dict[int, str]:
    """`BOT` takes every seat but the first, or the only one; `SEAT=BOT` counts from 1."""
    bots: dict[int, str] = {}
    for text in sorted(given, key=lambda text: "=" in text):
        seat, equals, name = (part.strip() for part in text.rpartition("="))
        if not equals:
            bots |= dict.fromkeys(range(players > 1, players), name)
        elif seat in map(str, range(1, players + 1)):
            bots[int(seat) - 1] = name
        else:
            raise SetupError(f"--bot {text}: write SEAT=BOT, with a seat from 1 to {players}. --players N adds seats.")
    return bots


def has_secrets(rules: Rules) -> bool:
    """Whether one player can know what another does not."""

    def tells(node: nodes.Node) -> bool:
        return isinstance(node, nodes.Reveal) and node.viewers is not None

    def hides(node: nodes.Node) -> bool:
        return getattr(node, "visibility", "") == "private" or getattr(node, "private", False) is True

    parts = (part for declaration in rules.rulebook.declarations for part in nodes.walk(declaration))
    return rules.compiled.secret_values or any(tells(part) or hides(part) for part in parts)


@frozen
class Takeover:
    """A bot plays a person's seat for as long as something holds."""

    seat: int
    bot: Bot
    lasts: Callable[[State], bool]


class Seats:
    def __init__(self, rules: Rules, players: int, bots: Mapping[int, str], author: bool) -> None:
        self.names = dict(bots)
        self.bots = {seat: bot_named(rules, name) for seat, name in bots.items()}
        self.people = [seat for seat in range(players) if seat not in bots]
        self.author = author
        self.takeovers: dict[int, Takeover] = {}
        self.holder = self.people[0] if len(self.people) == 1 else ONLOOKER
        """The seat that has the screen."""
        self._rules = rules

    @property
    def reader(self) -> Reader:
        return None if self.author else self.holder

    @cached_property
    def hot(self) -> bool:
        """Whether people with secrets share the screen."""
        return len(self.people) > 1 and not self.author and has_secrets(self._rules)

    @property
    def watched(self) -> bool:
        """Whether someone is following play, rather than leaving it all to bots."""
        return any(seat not in self.takeovers for seat in self.people)

    def bot_for(self, state: State) -> Bot | None:
        self.takeovers = {seat: each for seat, each in self.takeovers.items() if each.lasts(state)}
        takeover = self.takeovers.get(state.seat)
        return takeover.bot if takeover else self.bots.get(state.seat)

    def due(self, state: State) -> int:
        """Who should have the screen. While a bot's seat waits, it stays where it is."""
        if state.frame is None:
            return self.holder if len(self.people) == 1 else ONLOOKER
        return state.seat if state.seat in self.people else self.holder
