"""`bones cards`: ranks a game's cards by what getting each does to the chance of winning."""

from pathlib import Path
from typing import Annotated

import typer

from ....interpreter.playtest.balance.cards import EXPLORING, CardStudy
from ....interpreter.playtest.simulation import Setup
from ...text.progress import progress_bar
from ...text.warnings import show_warnings
from ..arguments import AsJson, Players, RulesName, Seed, SetOptions, Variants, load_rules, print_json
from ..bulk_play import (
    Bots,
    Cluster,
    EngineOption,
    FailureFolder,
    Games,
    Jobs,
    exit_after,
    note_hand_overs,
    save_failures,
    seat_bots,
)
from ..reports import cards as drawing
from ..reports.formatting import say


def command(
    name: RulesName,
    games: Games = 10_000,
    bots: Bots = None,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    how: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="Measure only the ways with these words, such as drawn or chosen."),
    ] = None,
    explore: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of the bots' choices among cards to make at random.")
    ] = EXPLORING,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    engine: EngineOption = "auto",
    failures: FailureFolder = Path("failures"),
    as_json: AsJson = False,
) -> None:
    """Rank the cards by what getting each does to the chance of winning."""
    rules = load_rules(name, variants, settings)
    seats = rules.players[0] if players is None else players
    rules.check_players(seats)
    setup = Setup(rules, players, seat_bots(bots, seats), seed)
    study = CardStudy(setup, games, engine, how=how, exploring=explore)
    if not study.cards and not as_json:
        say(f"{rules.title} has no deck, and so no cards to rank.")
        return
    show_warnings(rules.warnings)
    with progress_bar(games) as show:
        study.run(jobs, cluster, lambda run: show(run.played))
    report = study.report()
    save_failures(setup, study.failures.examples, report["failures"], failures)
    (print_json if as_json else drawing.draw)(report)
    note_hand_overs([study])
    exit_after([study])
