"""What the commands that play in bulk share: arguments, and the saves of games that failed."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ...interpreter import Rules, SaveError, SetupError
from ...interpreter.game.records import Record
from ...interpreter.game.saves import read_document
from ...interpreter.playtest.engines import EngineName
from ...interpreter.playtest.plurals import counted
from ...interpreter.playtest.quoting import shell_word
from ...interpreter.playtest.simulation import Failure, Setup
from ...interpreter.playtest.simulation.batches import Run, Totals
from ...interpreter.playtest.simulation.reports import FailureReport
from ...interpreter.playtest.simulation.setup import replayed
from .arguments import FAILED, INTERRUPTED, load_rules, parse_settings
from .seating import bot_flags

Games = Annotated[int, typer.Option("--games", metavar="N", help="How many games to play.")]
Bots = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="[SEAT=]BOT",
        help="Who plays a seat, or all seats: random (the default), search, search:BUDGET, STRATEGY or "
        '"STRATEGY(ARGUMENTS)".',
    ),
]
Rotate = Annotated[
    bool, typer.Option("--rotate", help="Move the bots one seat on after each game, and report on each bot.")
]
Jobs = Annotated[int, typer.Option("--jobs", metavar="N", help="Play in this many processes.")]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler has this address."),
]
EngineOption = Annotated[
    EngineName,
    typer.Option(
        "--engine",
        metavar="auto|python|native",
        parser=str,
        help="Play in Python, or compile the rules to native code first. auto takes whichever will finish sooner.",
    ),
]
FailureFolder = Annotated[
    Path, typer.Option("--failures", metavar="DIR", file_okay=False, help="Where to save games that fail.")
]


def rules_and_save(
    name: str | None, variants: Sequence[str] | None, settings: Sequence[str] | None, load: Path | None
) -> tuple[Rules, Record | None]:
    """The rules to play by, and with `--load` the save's JSON. A save's own rules are used if none are named."""
    if load is None:
        if name is None:
            raise SetupError("name the rules, or give --load SAVE. `bones list` shows the bundled games.")
        return load_rules(name, variants, settings), None
    saved = read_document(load)
    own = replayed(saved, str(load)).rules
    if name is None:
        if variants:
            raise SetupError("to use a save with a variant, name the rules too: RULES --with … --load …")
        return own.with_options(parse_settings(settings)), saved
    # Options that the saved game changed keep their values. The others take these rules' defaults.
    rules, defaults = load_rules(name, variants, None), own.default_options
    kept = {
        name: value for name, value in own.options.items() if value != defaults.get(name) and rules.has_setting(name)
    }
    return rules.with_options(kept).with_options(parse_settings(settings)), saved


def seat_bots(given: Sequence[str] | None, players: int) -> list[str]:
    """Each seat's bot, from the `--bot` flags. A bot given without a seat plays every seat that has none."""
    seated: dict[int | None, str] = {}
    seats = {str(seat): seat for seat in range(1, players + 1)}
    for written, name in bot_flags(given):
        if written is not None and written not in seats:
            form = f"Write SEAT=BOT, from 1 to {players}."
            raise SetupError(f"--bot {written}={name}: there is no seat {written!r}. {form}")
        seat = seats.get(written or "")
        if seated.setdefault(seat, name) != name:
            whose, example = "every seat" if seat is None else f"seat {seat}", shell_word(f"1={name}")
            raise SetupError(f"--bot gives {whose} two bots. Give each its own seat, as in --bot {example}.")
    return [seated.get(seat, seated.get(None, "random")) for seat in range(1, players + 1)]


def save_failures(
    setup: Setup, failures: Sequence[Failure], reports: list[FailureReport], folder: Path, tag: str = ""
) -> None:
    """Saves each failed game, and adds to its report the path, or the reason that it could not be saved."""
    title = re.sub(r"\W+", "_", setup.rules.title.casefold()).strip("_")[:50]
    for failure, report in zip(failures, reports, strict=True):
        path, game = folder / f"{title}-{tag}{failure.seed}.json", failure.game(setup)
        report["save"] = None
        if game is None:
            continue
        try:
            folder.mkdir(parents=True, exist_ok=True)
            game.save(path)
            report["save"] = str(path)
        except (OSError, SaveError) as error:
            report["save_error"] = str(error)


def note_hand_overs(runs: Sequence[Run[Totals]]) -> None:
    """Says why a native run was slow, if Python had to play many of its games."""
    handed_over, played = sum(run.handed_over for run in runs), sum(run.played * len(run.setups) for run in runs)
    if handed_over > played / 20:
        games = f"{handed_over:,} of {counted(played, 'game')}"
        print(f"Native code handed {games} over to Python, which is slower.", file=sys.stderr)


def exit_after(runs: Sequence[Run[Totals]]) -> None:
    if any(run.interrupted for run in runs):
        raise typer.Exit(INTERRUPTED)
    if any(failures for run in runs for failures in run.failure_counts()):
        raise typer.Exit(FAILED)
