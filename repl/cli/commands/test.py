"""`bones test`: runs a rulebook's checks, or with `--mutate` measures how much they catch."""

import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ....grammar.diagnostics import harmless
from ....interpreter import Rules, SetupError
from ....interpreter.playtest.testing import suite
from ....interpreter.playtest.walks.running import MEGABYTES
from ...text.warnings import show_warnings
from ..arguments import FAILED, INTERRUPTED, AsJson, RulesName, Seed, SetOptions, Variants, load_rules, print_json
from ..bulk_play import EngineOption
from ..compiling import QUIET_SECONDS, announcing, announcing_restarts
from ..reports import testing

_SECONDS_BETWEEN_LOG_LINES = 5.0
_SLOW = "Without native code, this search may take several minutes. --games N or --seconds S makes it shorter."


def command(
    name: RulesName,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="How many games to play. By default, about ten seconds' worth."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option("--seconds", "--time", metavar="S", help="Stop searching after this long.")
    ] = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="The number of players. By default every number is tried.")
    ] = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    only: Annotated[
        str | None, typer.Option(metavar="NAME", help="Check only this scenario, invariant or `possible` line.")
    ] = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help="Also fail on inherited scenarios that a variant changes, on `possible` lines that are reached only "
            "with other options, and on surviving mutants that change play.",
        ),
    ] = False,
    failures: Annotated[Path, typer.Option(metavar="DIR", help="Where failing games are saved.")] = Path("failures"),
    examples: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save an example game for each `possible` line in this folder.")
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="First check every reachable position, if the game is small enough.")
    ] = False,
    memory: Annotated[
        int | None,
        typer.Option(metavar="MB", help=f"With --exhaustive: the most memory for positions, {MEGABYTES} by default."),
    ] = None,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="Mutation testing: list small changes to the rules that no check catches.")
    ] = False,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="With --mutate: try only this many mutants.")
    ] = None,
    within: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="PART", help="With --mutate: change only this file, folder or declaration."),
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, help="Play in this many processes.")] = 1,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster whose scheduler has this address.")
    ] = None,
    engine: EngineOption = "auto",
    as_json: AsJson = False,
) -> None:
    """Run the scenarios, then search for games that break the rules and shrink each one found."""
    if seconds is not None and not seconds > 0:
        raise SetupError(f"--seconds needs a time above 0, not {seconds:g}")
    if (sample or within) and not mutate:
        raise SetupError("--sample and --in choose among mutants, so they need --mutate")
    if mutate and (only or examples):
        raise SetupError(
            "--mutate tries every check, so it takes no --only or --examples. --in limits what is changed."
        )
    if memory is not None and not exhaustive:
        raise SetupError("--memory caps the positions that --exhaustive keeps, so it needs --exhaustive")
    if exhaustive and (mutate or only):
        raise SetupError("--exhaustive makes every check of the real rules, so it takes no --mutate or --only")
    rules = load_rules(name, variants, settings)
    show_warnings(rules.warnings)
    chosen = suite.Settings(
        games=sys.maxsize if games is None and seconds else games,
        seed=secrets.randbelow(1_000_000) if seed is None else seed,
        players=players,
        seconds=seconds,
        only=only,
        strict=strict,
        failures=failures,
        examples=examples,
        jobs=jobs,
        cluster=cluster,
        engine=engine,
        exhaustive=exhaustive,
        memory=MEGABYTES if memory is None else memory,
    )
    raise typer.Exit(
        _mutate(rules, chosen, sample, within or [], games, as_json) if mutate else _test(rules, chosen, as_json)
    )


def _test(rules: Rules, settings: suite.Settings, as_json: bool) -> int:
    with _progress() as progress:
        report = suite.run_checks(rules, settings, progress, _show_failed_scenarios)
    show_warnings(warning for scenario in report.scenarios for warning in scenario.warnings)
    if as_json:
        print_json(testing.as_json(report))
    else:
        print(harmless(testing.as_text(report)))
    return FAILED if report.failures else INTERRUPTED if report.interrupted else 0


def _show_failed_scenarios(report: suite.Report) -> None:
    if report.failures:
        start = _over_the_line("") + "\r" if sys.stderr.isatty() else ""
        print(start + harmless(testing.before_the_search(report)), file=sys.stderr, flush=True)


def _mutate(
    rules: Rules, settings: suite.Settings, sample: int | None, within: list[str], games: int | None, as_json: bool
) -> int:
    from ....interpreter.playtest.testing.mutation import run_mutants
    from ..reports import testing_mutants

    with _progress() as progress:
        report = run_mutants(rules, settings, sample, within, games, progress)
    if as_json:
        print_json(testing_mutants.as_json(report))
    else:
        print(harmless(testing_mutants.as_text(report)))
    failed = report.already_failing or (settings.strict and report.having("changes play"))
    return FAILED if failed else INTERRUPTED if report.interrupted else 0


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """Shows progress once a run has lasted a while: one updating line on a terminal, or occasional lines in a log."""
    in_place = sys.stderr.isatty()
    quiet = QUIET_SECONDS if in_place else _SECONDS_BETWEEN_LOG_LINES
    due, shown = time.monotonic() + quiet, False
    warned = False

    def show(stage: str, done: int, total: int) -> None:
        nonlocal due, shown, warned
        if stage == suite.SLOW_SEARCH and not warned:
            print(_over_the_line("") + "\r" if shown and in_place else "", _SLOW, sep="", file=sys.stderr, flush=True)
            warned = True
        if time.monotonic() >= due:
            line = _progress_line(stage, done, total)
            text = _over_the_line(line) if in_place else f"{line}\n"
            print(text, end="", file=sys.stderr, flush=True)
            due, shown = time.monotonic() + (0.1 if in_place else _SECONDS_BETWEEN_LOG_LINES), True

    try:
        with announcing(quiet), announcing_restarts():
            yield show
    finally:
        if shown and in_place:
            print(_over_the_line(""), end="\r", file=sys.stderr, flush=True)


def _progress_line(stage: str, done: int, total: int) -> str:
    if stage in (suite.SEARCH, suite.SLOW_SEARCH):
        return f"Search: {min(100, 100 * done // total)}%"
    return f"{stage.capitalize()}: {done:,}" + (f" of {total:,}" if 0 < total < sys.maxsize else "")


def _over_the_line(text: str) -> str:
    """Overwrites the line with spaces, since Windows' classic console does not understand escape codes."""
    width = shutil.get_terminal_size().columns - 1
    return f"\r{text[:width].ljust(width)}"
