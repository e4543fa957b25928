"""`bones play`"""

import gc
from pathlib import Path
from typing import Annotated

import typer

from ....grammar.tree_cache import collector_paused
from ....interpreter import SetupError
from ..arguments import FAILED, Players, Seed, SetOptions, Variants, parse_settings


def _flag(name: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, help=text)
    return option


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[RULES]", help="A bundled name, or a path to a game or a variant.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="[SEAT=]BOT", help="Let a bot play SEAT (from 1), or every seat but the first."),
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
        from ...terminal.session import autosave, opening
        from ...terminal.session.seats import parse_bots
        from ...terminal.verbs.sitting import sit

        source = None if name is None else opening.Source(name, variants or (), parse_settings(settings))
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
            opened = opening.saved(load or autosave.latest(name), not no_check, own=resume)
        elif source is None:
            raise SetupError("name the rules to play, or give --load SAVE or --resume. `bones list` shows the games.")
        else:
            rules = source.load_for_play() if scenario is None else source.load()
            opened = opening.fresh(rules, players, seed, scenario, opening.Habits(checking=not no_check))
        if real_draws and opened.timeline.start.scenario is not None:
            raise SetupError("--real-draws cannot go with a scenario, whose `draws` lines say which cards come")
        habits = opened.habits
        habits.source = habits.source or (source and source.anchored())
        habits.bots |= parse_bots(bots or (), opened.timeline.start.players)
        habits.author |= author
        habits.real_dice |= real_dice
        habits.real_draws |= real_draws
        habits.skip_forced |= skip_forced
        gc.freeze()
    try:
        if not sit(opened, paused):
            raise typer.Exit(FAILED)
    finally:
        gc.unfreeze()
