"""`bones play`"""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ....grammar.tree_cache import collector_paused
from ....interpreter import SetupError
from ..arguments import FAILED, Players, Seed, SetOptions, Variants, parse_settings
from ..seating import bot_flags

_ONLY_SEAT = "This is a game of one player, so the bot took the only seat. To play with the bot, add --players 2."


def _flag(name: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=text)
    return option


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[RULES]", help="A bundled name, or a path to a game or a variant.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="[SEAT=]BOT", help="Let a bot play SEAT (from 1), or all but the first of several."
        ),
    ] = None,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    load: Annotated[Path | None, typer.Option(metavar="SAVE", help="Open a save.")] = None,
    resume: Annotated[bool, _flag("--resume", "Continue the latest autosaved game, of RULES if given.")] = False,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Step through a scenario.")] = None,
    author: Annotated[bool, _flag("--author", "See every secret.")] = False,
    paused: Annotated[bool, _flag("--paused", "Wait for a command before anything is played.")] = False,
    real_dice: Annotated[bool, _flag("--real-dice", "Use real dice: ask for the result of each roll.")] = False,
    real_draws: Annotated[bool, _flag("--real-draws", "Use real cards: ask which one was drawn.")] = False,
    skip_forced: Annotated[
        bool, _flag("--skip-forced", "Make a choice automatically when it is the only one.")
    ] = False,
    no_check: Annotated[bool, _flag("--no-check", "Do not check invariants.")] = False,
) -> None:
    """Play a game, and step through its rules."""
    # Start-up makes many long-lived objects, and garbage collection would take a quarter of its time.
    with collector_paused():
        from ....interpreter.game.saves import read_document
        from ....interpreter.playtest.bots.players import bot_named
        from ....interpreter.session import Opening, Preferences
        from ... import autosave
        from ...origin import Origin
        from ...terminal.sitting import sit

        named = None if name is None else Origin(name, variants or (), parse_settings(settings))
        origin, replaces = named and named.anchored(), None
        if load is not None or resume:
            given: dict[str, object] = {
                "--players": players,
                "--seed": seed,
                "--scenario": scenario,
                "--set": settings or None,
            }
            given |= {"--with": None if name else variants or None, "--load": load if resume else None}
            for option in (option for option, value in given.items() if value is not None):
                raise SetupError(f"{option} cannot go with {'--resume' if resume else '--load'}: the save settles it")
            path = load or autosave.latest(name)
            document = read_document(path)
            opening = Opening.saved(document, str(path), bot_named, checking=not no_check, own=resume)
            if resume:
                origin, replaces = Origin.noted_in(document) or origin, None if opening.problems else path
        elif named is None:
            raise SetupError("name the rules to play, or give --load SAVE or --resume. `bones list` shows the games.")
        else:
            rules = named.load_for_play() if scenario is None else named.load()
            opening = Opening.new(rules, players, seed, scenario, Preferences(checking=not no_check))
        if real_draws and opening.scenario is not None:
            raise SetupError("--real-draws cannot go with a scenario, whose `draws` lines say which cards come")
        preferences = opening.preferences
        preferences.bots |= _bots_by_seat(bots or (), opening.players)
        preferences.author |= author
        preferences.real_dice |= real_dice
        preferences.real_draws |= real_draws
        preferences.skip_forced |= skip_forced
        gc.freeze()
    is_new = load is None and not resume and scenario is None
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
