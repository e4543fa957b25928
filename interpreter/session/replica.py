"""Lets a bot think in another process, which keeps a replica of the game and is sent only the steps that it lacks."""

from collections.abc import Sequence
from functools import cache, partial
from random import Random
from typing import NamedTuple

from ..game.game import Game
from ..game.history import Past, Step, origin
from ..game.rules import Rules
from .seats import BotFinder
from .timeline import Moment, Timeline


class BotTask(NamedTuple):
    """A decision for a bot, and what brings a replica up to date for it. It pickles, and holds every secret."""

    rules: Rules | None
    """`None` if the replica has these rules already."""
    kept: int
    """How many of the replica's steps stay."""
    steps: Sequence[Step]
    seat: int
    bot: str
    random: Random


class ReplicaRecord:
    """What one replica has been sent. Each task that it gives must reach that replica, in order."""

    def __init__(self) -> None:
        self._rules: Rules | None = None
        self._sent: list[Moment] = []

    def task(self, timeline: Timeline, seat: int, bot: str, random: Random) -> BotTask:
        moments, rules = timeline.moments, None if timeline.rules is self._rules else timeline.rules
        kept = 0 if rules else min(len(self._sent), len(moments))
        while kept and self._sent[kept - 1] is not moments[kept - 1]:
            kept -= 1
        self._rules, self._sent[kept:] = timeline.rules, moments[kept:]
        return BotTask(rules, kept, [moment.past.step for moment in moments[kept:]], seat, bot, random)


class Replica:
    def __init__(self, find_bot: BotFinder) -> None:
        self._find_bot = find_bot
        self._links: list[Past] = []

    def decide(self, task: BotTask) -> int:
        """The index of the bot's choice."""
        if task.rules:
            self._rules, self._bot_named = task.rules, cache(partial(self._find_bot, task.rules))
        rules, links = self._rules, self._links
        del links[task.kept :]
        for step in task.steps:
            links.append(Past(links[-1] if links else None, step))
        game = Game(rules, origin(links), rules.replayer.state_at(links[-1]), links[-1])
        return self._bot_named(task.bot)(game if game.seat == task.seat else game.turned_to(task.seat), task.random)
