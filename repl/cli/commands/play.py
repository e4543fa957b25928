"""`bones play`"""

import gc
import sys
from typing import Annotated

import typer

from ....grammar.tree_cache import collector_paused
from ....interpreter import SetupError
from ..arguments import (
    FAILED,
    Load,
    NoCheck,
    Players,
    Resume,
    RulesIfNew,
    SeatedBots,
    Seed,
    SetOptions,
    SkipForced,
    Variants,
)
from ..seating import bot_flags

_ONLY_SEAT = "This is a game of one player, so the bot took the only seat. To play with the bot, add --players 2."


def _flag(name: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=text)
    return option


def command(
    name: RulesIfNew = None,
    bots: SeatedBots = None,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    load: Load = None,
    resume: Resume = False,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Step through a scenario.")] = None,
    author: Annotated[bool, _flag("--author", "See every secret.")] = False,
    paused: Annotated[bool, _flag("--paused", "Wait for a command before anything is played.")] = False,
    real_dice: Annotated[bool, _flag("--real-dice", "Use real dice: ask for the result of each roll.")] = False,
    real_draws: Annotated[bool, _flag("--real-draws", "Use real cards: ask which one was drawn.")] = False,
    skip_forced: SkipForced = False,
    no_check: NoCheck = False,
) -> None:
    """Play a game, and step through its rules."""
    # Start-up makes many long-lived objects, and garbage collection would take a quarter of its time.
    with collector_paused():
        from ...terminal.sitting import sit
        from ..opening import GameFlags

        flags = GameFlags(name, variants, settings, players, seed, bots, load, resume, skip_forced, no_check, scenario)
        opening, origin, replaces = flags.open()
        if real_draws and opening.scenario is not None:
            raise SetupError("--real-draws cannot go with a scenario, whose `draws` lines say which cards come")
        preferences = opening.preferences
        preferences.author |= author
        preferences.real_dice |= real_dice
        preferences.real_draws |= real_draws
        gc.freeze()
    is_new = not flags.is_saved and scenario is None
    could_join = is_new and players is None and opening.players == 1 and 2 in opening.rules.players
    is_left_out = could_join and any(seat is None for seat, _ in bot_flags(bots))
    if is_left_out and paused:
        print(_ONLY_SEAT, file=sys.stderr)
    try:
        if not sit(opening, origin, replaces, paused):
            raise typer.Exit(FAILED)
    finally:
        gc.unfreeze()
        if is_left_out and not paused:  # it comes last, since the bot's whole game would scroll it away
            print(_ONLY_SEAT, file=sys.stderr)
