"""Who plays each seat, and who holds the controls."""

from collections.abc import Callable, Mapping
from functools import cached_property
from random import Random

from attrs import frozen

from ...grammar import nodes
from ..game.errors import SetupError
from ..game.game import Game
from ..game.rules import Rules
from ..runtime.model import TURNS, State
from ..runtime.simultaneous import waiting_seats
from .narration import ONLOOKER, Reader
from .turns import is_turn

Bot = Callable[[Game, Random], int]
"""Takes a copy of the game and a random generator, and returns the index of its choice."""

BotFinder = Callable[[Rules, str], Bot]
"""Returns the bot with a given name, or raises `SetupError`."""


@frozen
class Takeover:
    """A bot plays a person's seat for as long as a condition holds."""

    bot: Bot
    lasts: Callable[[State], bool]


class Seats:
    def __init__(self, rules: Rules, players: int, bots: Mapping[int, str], find_bot: BotFinder, author: bool) -> None:
        for seat in bots:
            if seat not in range(players):
                raise SetupError(f"there is no seat {seat!r} for a bot: they go from 0 to {players - 1}")
        self.names = dict(bots)
        self.bots = {seat: find_bot(rules, name) for seat, name in bots.items()}
        self.people = [seat for seat in range(players) if seat not in bots]
        self.author = author
        self.takeovers: dict[int, Takeover] = {}
        self.holder = self.people[0] if len(self.people) == 1 else ONLOOKER
        """The seat whose person has the controls."""
        self._rules = rules

    @property
    def reader(self) -> Reader:
        return None if self.author else self.holder

    @cached_property
    def secretive(self) -> bool:
        """Whether one player can know what another does not."""
        parts = (part for declaration in self._rules.rulebook.declarations for part in nodes.walk(declaration))
        return self._rules.compiled.secret_values or any(map(_makes_secrets, parts))

    @property
    def hot(self) -> bool:
        """Whether several people have secrets from one another."""
        return len(self.people) > 1 and not self.author and self.secretive

    def bot_for(self, state: State, seat: int) -> Bot | None:
        self.takeovers = {seat: each for seat, each in self.takeovers.items() if each.lasts(state)}
        takeover = self.takeovers.get(seat)
        return takeover.bot if takeover else self.bots.get(seat)

    def due(self, state: State) -> int:
        """The seat that should have the controls. They stay while their holder, or only a bot, is to choose."""
        if state.frame is None:
            return self.holder if len(self.people) == 1 else ONLOOKER
        people = [seat for seat in waiting_seats(state) if seat in self.people]
        return people[0] if people and self.holder not in people else self.holder


def default_bot(rules: Rules) -> str:
    """The rulebook's last strategy that needs no arguments, which is taken to be its best."""
    return rules.strategies[-1] if rules.strategies else "search"


def _makes_secrets(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Reveal) and node.viewers is not None:
        return True
    return getattr(node, "visibility", "") == "private" or getattr(node, "private", False) is True


def takeover_spans(state: State) -> list[str]:
    """The spans for which a bot can take over a seat: four fixed ones, and each running phase by name."""
    phases = (routine.name for routine in state.running()[1:] if routine.sort == "phase")
    return list(dict.fromkeys(["choice", "turn", "phase", "game", *phases]))


def lasting(state: State, span: str) -> Callable[[State], bool]:
    """Returns a test of whether a later state is still in the same choice, turn, phase or game as this one."""
    if span in ("choice", "game"):
        return lambda _: span == "game"
    phases = [entry for entry in state.entries() if entry.routine.sort == "phase"]
    turns = [entry for entry in phases if is_turn(entry.routine)]
    if span == "turn" and not turns and any(entry.routine is TURNS for entry in state.entries()):
        return lambda now: state.seat in waiting_seats(now) and len(state.players) > 1
    named = [entry for entry in phases if entry.routine.name == span]
    # Copies of a state share its stack entries, so identity tells this run of the phase from the next.
    runs = turns[-1:] if span == "turn" and turns else (named or phases)[:1]
    return lambda now: any(entry is run for entry in now.entries() for run in runs)
