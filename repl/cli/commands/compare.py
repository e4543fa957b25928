"""`bones compare`: plays two sets of rules on the same seeds, and reports how they differ."""

from pathlib import Path
from typing import Annotated

import typer

from ....interpreter import SetupError
from ....interpreter.playtest.simulation import Comparison, Setup
from ....interpreter.playtest.simulation.comparison import fewest_for_both
from ....interpreter.playtest.simulation.statistics import LEVEL
from ...text.progress import progress_bar
from ...text.warnings import show_warnings
from ..arguments import AsJson, Players, Seed, SetOptions, Variants, load_rules, print_json
from ..bulk_play import (
    Bots,
    Cluster,
    EngineOption,
    FailureFolder,
    Games,
    Jobs,
    Rotate,
    exit_after,
    note_hand_overs,
    save_failures,
    seat_bots,
)
from ..reports import compare as drawing


def command(
    first: Annotated[str, typer.Argument(metavar="FIRST", help="A bundled name, or a path to a game or a variant.")],
    second: Annotated[
        str | None, typer.Argument(metavar="SECOND", help="The rules to compare with. FIRST by default.")
    ] = None,
    games: Games = 2000,
    bots: Bots = None,
    rotate: Rotate = False,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    with2: Annotated[list[str] | None, typer.Option(metavar="VARIANT", help="Stack a variant on SECOND only.")] = None,
    set2: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Like --set, for SECOND only.")] = None,
    bot2: Annotated[
        list[str] | None, typer.Option(metavar="[SEAT=]BOT", help="The bots for SECOND, in place of --bot.")
    ] = None,
    seed2: Annotated[int | None, typer.Option(metavar="N", help="The seed for SECOND, in place of --seed.")] = None,
    level: Annotated[
        float, typer.Option(metavar="P", help="The significance level, for all the measures together.")
    ] = LEVEL,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    engine: EngineOption = "auto",
    failures: FailureFolder = Path("failures"),
    as_json: AsJson = False,
) -> None:
    """Play two rule sets on the same seeds, and report the differences and which are significant."""
    if second is None and not (with2 or set2 or bot2 or seed2 is not None):
        raise SetupError("name a second set of rules, or say how it differs with --with2, --set2, --bot2 or --seed2")
    old = load_rules(first, variants, settings)
    new = load_rules(second or first, [*(variants or ()), *(with2 or ())], [*(settings or ()), *(set2 or ())])
    show_warnings([*old.warnings, *new.warnings])
    players = fewest_for_both(old, new) if players is None else players
    old.check_players(players)  # before --bot is read, so that a wrong number of players is not blamed on it
    ours = Setup(old, players, seat_bots(bots, players), seed, rotate=rotate)
    theirs = Setup(new, players, seat_bots(bot2 or bots, players), ours.seed if seed2 is None else seed2, rotate=rotate)
    comparison = Comparison(ours, theirs, games, level, engine=engine)
    with progress_bar(games) as show:
        comparison.run(jobs, cluster, lambda run: show(run.played))
    report = comparison.report()
    sides = {"first": report["first"], "second": report["second"]}
    for (tag, side), setup, failed in zip(sides.items(), comparison.setups, comparison.failures, strict=True):
        save_failures(setup, failed.examples, side["failures"], failures, f"{tag}-")
    (print_json if as_json else drawing.draw)(report)
    note_hand_overs([comparison])
    exit_after([comparison])
