"""`bones simulate`: plays many games with bots, for one set of options or for each in a sweep."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated

import typer

from ....interpreter import Game, Rules, SetupError
from ....interpreter.playtest.simulation import Setup, Simulation
from ....interpreter.playtest.simulation.profiling import Samples, profile_report
from ....interpreter.playtest.simulation.reports import SimulationReport, SweepReport
from ....interpreter.playtest.simulation.setup import replayed
from ...text.progress import progress_bar
from ...text.warnings import show_warnings
from ..arguments import AsJson, Players, Seed, SetOptions, Variants, parse_settings, print_json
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
    rules_and_save,
    save_failures,
    seat_bots,
)
from ..ranges import read_ranges
from ..reports import simulate as drawing
from ..reports import simulate_plot
from ..reports.simulate_csv import game_rows, refuse_to_replace

MOST_SWEPT = 200


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="RULES", help="A bundled name, or a path to a game or a variant.")
    ] = None,
    games: Games = 1000,
    bots: Bots = None,
    rotate: Rotate = False,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="EXPR", help="Group the games by a metric or an expression, evaluated when each ends."),
    ] = None,
    by_card: Annotated[bool, typer.Option("--by-card", help="Split the table of actions by card.")] = False,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A..B", help="Simulate each value of an option or a card's number: a..b, or a,b,c."),
    ] = None,
    load: Annotated[Path | None, typer.Option(metavar="SAVE", help="Play on from a saved position.")] = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    engine: EngineOption = "auto",
    profile: Annotated[bool, typer.Option("--profile", help="List the rulebook's costliest lines.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a CSV file with a row for each game.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="IMAGE", help="Plot the report in a .png, .svg or .pdf file.")
    ] = None,
    failures: FailureFolder = Path("failures"),
    as_json: AsJson = False,
) -> None:
    """Play many games with bots, and report who wins and how."""
    if plot:
        simulate_plot.check(plot)
    rules, saved = rules_and_save(name, variants, settings, load)
    if csv:
        refuse_to_replace(csv, [load, *rules.files])
    points = _points(rules, sweep or (), parse_settings(settings))
    simulations = []
    for options in points:
        varied = rules.with_options(options)
        source: Rules | Game = varied if saved is None else replayed(saved, str(load), varied)
        seats = source.players if isinstance(source, Game) else rules.players[0] if players is None else players
        varied.check_players(seats)  # before --bot is read, so that a wrong number of players is not blamed on it
        setup = Setup(source, players, seat_bots(bots, seats), seed, by, rotate=rotate, by_card=by_card)
        seed = setup.seed
        simulations.append(Simulation(setup, games, engine=engine, profile=profile))
    show_warnings(warning for each in simulations for warning in each.setup.rules.warnings)
    simulations = _run(simulations, list(points[0]), jobs, cluster, csv)
    reports = [simulation.report() for simulation in simulations]
    for number, (simulation, report) in enumerate(zip(simulations, reports, strict=True), 1):
        tag = f"{number}-" if sweep else ""
        save_failures(simulation.setup, simulation.failures.examples, report["failures"], failures, tag)
    whole = _swept(reports, list(points[0])) if sweep else reports[0]
    if profile:
        whole["profile"] = profile_report(sum((each.samples for each in simulations), Samples()))
    (print_json if as_json else drawing.draw)(whole)
    note_hand_overs(simulations)
    if plot and whole["games"]:
        simulate_plot.draw(whole, plot)
    exit_after(simulations)


def _points(rules: Rules, sweeps: Sequence[str], settings: dict[str, str]) -> list[dict[str, int | str]]:
    """Every combination of the swept values."""
    values = read_ranges(rules, sweeps, settings)
    if prod(len(each[: MOST_SWEPT + 1]) for each in values.values()) > MOST_SWEPT:
        raise SetupError(f"this sweep passes the limit of {MOST_SWEPT} settings. List a few, as in NAME=10,50,250.")
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _run(
    simulations: list[Simulation], swept: list[str], jobs: int, cluster: str | None, csv: Path | None
) -> list[Simulation]:
    """Runs the simulations in turn, and returns those that were started before any Ctrl-C."""
    games = simulations[0].wanted
    with ExitStack() as stack:
        write = stack.enter_context(game_rows(csv, simulations[0].setup, swept)) if csv else None
        show = stack.enter_context(progress_bar(games * len(simulations)))
        for number, simulation in enumerate(simulations):
            simulation.each_game = write and partial(write, simulation.setup)
            simulation.run(jobs, cluster, lambda _: show(sum(each.played for each in simulations)))
            if simulation.interrupted:
                return simulations[: number + 1]
    return simulations


def _swept(reports: list[SimulationReport], options: list[str]) -> SweepReport:
    first = reports[0]
    swept: SweepReport = {
        "title": first["title"],
        "players": first["players"],
        "bots": first["bots"],
        "seed": first["seed"],
        "games": sum(each["games"] for each in reports),
        "decisions": sum(each["decisions"] for each in reports),
        "engine": "native" if any(each["engine"] == "native" for each in reports) else "python",
        "seconds": sum(each["seconds"] for each in reports),
        "interrupted": any(each["interrupted"] for each in reports),
        "abandoned": any(each["abandoned"] for each in reports),
        "anchored": any(each["anchored"] for each in reports),
        "swept": options,
        "sweep": reports,
    }
    if "by_warning" in first:
        swept["by_warning"] = first["by_warning"]
    return swept
