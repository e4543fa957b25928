"""`bones tune`: finds the smallest change that meets some targets, and writes it as a variant."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from ....interpreter import Rules, SetupError
from ....interpreter.playtest.balance.tuning import Tuning
from ....interpreter.playtest.balance.tuning.search import BUDGET, GAMES
from ....interpreter.playtest.balance.tuning.targets import Bounds, is_rate
from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.simulation import Setup
from ...text.progress import progress_line
from ...text.warnings import show_warnings
from ..arguments import (
    FAILED,
    INTERRUPTED,
    AsJson,
    Players,
    RulesName,
    Seed,
    SetOptions,
    Variants,
    load_rules,
    parse_settings,
    print_json,
)
from ..bulk_play import Bots, Cluster, EngineOption, Jobs, seat_bots
from ..ranges import read_ranges
from ..reports import tune as drawing

_END = r"\s*(?:([-+]?(?:\d{1,19}(?:\.\d{1,19})?|\.\d{1,19}))\s*(%?))?\s*"
_RANGE, _VALUE = re.compile(rf"{_END}\.\.(?!\.\D){_END}"), re.compile(_END)


def command(
    name: RulesName,
    vary: Annotated[
        list[str],
        typer.Option(metavar="NAME=A..B", help="An option or a card's number that may change: a..b, or a,b,c."),
    ],
    target: Annotated[
        list[str],
        typer.Option(metavar="FIGURE=A..B", help="Where wins, decisions or a metric must lie, as in wins=45%..55%."),
    ],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the answer here, as a variant.")] = None,
    games: Annotated[
        int,
        typer.Option(
            metavar="N", help="The games for a setting. A clear miss gets fewer, and a close call up to 64 N."
        ),
    ] = GAMES,
    budget: Annotated[int, typer.Option(metavar="N", help="Try no new setting after this many games.")] = BUDGET,
    test_games: Annotated[
        int | None,
        typer.Option(metavar="N", help="The games in which to check the invariants. By default, up to 50,000."),
    ] = None,
    bots: Bots = None,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    engine: EngineOption = "auto",
    as_json: AsJson = False,
) -> None:
    """Find the smallest change to some numbers that brings the game's figures within your targets."""
    rules = load_rules(name, variants, settings)
    ranges, targets = read_ranges(rules, vary, parse_settings(settings), "--vary"), _read_targets(rules, target)
    seats = rules.players[0] if players is None else players
    rules.check_players(seats)  # before --bot is read, so that a wrong number of players is not blamed on it
    setup = Setup(rules, seats, seat_bots(bots, seats), seed)
    tuning = Tuning(setup, ranges, targets, out=out, games=games, budget=budget, test_games=test_games, engine=engine)
    show_warnings(rules.warnings)
    with _progress() as show:
        tuning.run(jobs, cluster, show)
    try:
        tuning.write()
    finally:  # the answer is worth having even if its file could not be written
        report = tuning.report()
        (print_json if as_json else drawing.draw)(report)
    raise typer.Exit(INTERRUPTED if report["interrupted"] else 0 if report["met"] else FAILED)


def _read_targets(rules: Rules, texts: Sequence[str]) -> dict[str, Bounds]:
    targets: dict[str, Bounds] = {}
    for text in texts:
        figure, _, written = (part.strip() for part in text.partition("="))
        rate = is_rate(rules, figure)
        if figure in targets:
            raise SetupError(f"--target gives '{figure}' twice")
        both, one = _RANGE.fullmatch(written), _VALUE.fullmatch(written)
        low, low_sign, high, high_sign = both.groups() if both else one.groups() * 2 if one else [None] * 4
        if not (low or high):
            example = "45%..55%" if rate else "8..12"
            raise SetupError(f"--target takes FIGURE=A..B, as in {figure}={example}, not {text!r}")
        in_percent = bool(low_sign or high_sign)
        if in_percent and not rate:
            raise SetupError(f"--target {text}: '{figure}' is a mean and not a share of the games, so leave out the %")
        if in_percent and any(
            end and not sign and 0 < Decimal(end) <= 1 for end, sign in ((low, low_sign), (high, high_sign))
        ):
            raise SetupError(f"--target {text}: write % on both ends, or on neither")
        least, most = (float(Decimal(end) / (100 if in_percent else 1)) if end else None for end in (low, high))
        targets[figure] = least, most
    return targets


@contextmanager
def _progress() -> Iterator[Callable[[Tuning], None]]:
    with progress_line() as show:
        yield lambda tuning: show(
            f"{tuning.stage}: {len(tuning.candidates):,} of {counted(tuning.space.count, 'setting')}, "
            f"{counted(tuning.sampler.games, 'game')}, {min(1, tuning.spent / tuning.budget):.0%} of the budget"
        )
