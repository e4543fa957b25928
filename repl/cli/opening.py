"""Opens the new or saved game that the flags of `play` or `serve` ask for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...interpreter import SetupError
from ...interpreter.game.saves import read_document
from ...interpreter.playtest.bots.players import bot_named
from ...interpreter.session import Opening, Preferences
from .. import autosave
from ..origin import Origin
from .arguments import parse_settings
from .seating import bot_flags


class OpenedGame(NamedTuple):
    opening: Opening
    origin: Origin | None
    replaces: Path | None
    """The autosave that the game came from, if the new one is to take its place."""


class GameFlags(NamedTuple):
    name: str | None
    variants: list[str] | None
    settings: list[str] | None
    players: int | None
    seed: int | None
    bots: list[str] | None
    load: Path | None
    resume: bool
    skip_forced: bool
    no_check: bool
    scenario: str | None = None

    @property
    def is_saved(self) -> bool:
        return self.load is not None or self.resume

    def open(self, served: bool = False) -> OpenedGame:
        """With `served`, `--resume` prefers a game that was played at a table in the browser."""
        named = None if self.name is None else Origin(self.name, self.variants or (), parse_settings(self.settings))
        game = self._saved(named, served) if self.is_saved else self._new(named)
        game.opening.preferences.bots |= _bots_by_seat(self.bots or (), game.opening.players)
        game.opening.preferences.skip_forced |= self.skip_forced
        return game

    def _new(self, named: Origin | None) -> OpenedGame:
        if named is None:
            raise SetupError("name the rules to play, or give --load SAVE or --resume. `bones list` shows the games.")
        rules = named.load_for_play() if self.scenario is None else named.load()
        opening = Opening.new(rules, self.players, self.seed, self.scenario, Preferences(checking=not self.no_check))
        return OpenedGame(opening, named.anchored(), None)

    def _saved(self, named: Origin | None, served: bool) -> OpenedGame:
        settled = {
            "--players": self.players,
            "--seed": self.seed,
            "--scenario": self.scenario,
            "--set": self.settings or None,
            "--with": None if named else self.variants or None,
            "--load": self.load if self.resume else None,
        }
        for option in (option for option, value in settled.items() if value is not None):
            raise SetupError(f"{option} cannot go with {'--resume' if self.resume else '--load'}: the save settles it")
        path = self.load or autosave.latest(self.name, served)
        document, origin = read_document(path), named and named.anchored()
        opening = Opening.saved(document, str(path), bot_named, checking=not self.no_check, own=self.resume)
        if not self.resume:
            return OpenedGame(opening, origin, None)
        return OpenedGame(opening, Origin.noted_in(document) or origin, None if opening.problems else path)


def _bots_by_seat(given: Sequence[str], players: int) -> dict[int, str]:
    """`BOT` takes every seat but the first, or the only one. `SEAT=BOT` counts from 1."""
    bots: dict[int, str] = {}
    for seat, name in sorted(bot_flags(given), key=lambda pair: pair[0] is not None):
        if seat is None:
            bots |= dict.fromkeys(range(players > 1, players), name)
        elif seat in map(str, range(1, players + 1)):
            bots[int(seat) - 1] = name
        else:
            form = f"write SEAT=BOT, with a seat from 1 to {players}. --players N adds seats."
            raise SetupError(f"--bot {seat}={name}: {form}")
    return bots
