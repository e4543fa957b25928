"""`bones odds`: prints the odds of a roll or a draw, or of a condition on it."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ....interpreter import Game, Rules, SecretError, SetupError
from ....interpreter.playtest.odds import EXAMPLES, odds
from ....interpreter.playtest.simulation.setup import replayed
from ...text import odds as drawing
from ...text.progress import progress_if_long
from ...text.warnings import show_warnings
from ...text.wrapping import wrapped_for
from ..arguments import AsJson, Players, Seed, SetOptions, Variants, print_json
from ..bulk_play import rules_and_save


def command(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="RULES QUESTION",
            help='The rules, then "3 DIE", "DIE + DIE", "2 from ZONE", "5 DIE: CONDITION" on `rolled`, '
            'or "5 from ZONE: CONDITION" on `drawn`.',
        ),
    ],
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    load: Annotated[
        Path | None, typer.Option(metavar="SAVE", help="Ask about a saved position. RULES is then optional.")
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="With --load: use what this seat knows. By default, the seat whose turn it is."),
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option("--sample", metavar="N", min=1, help="Estimate a condition's odds from N random outcomes."),
    ] = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Work out the exact odds of dice or a draw, or of any condition or number that depends on them."""
    name, question = (None, words[0]) if load and len(words) == 1 else (words[0], " ".join(words[1:]))
    if not question.strip():
        raise SetupError(f"give the rules and then a question. {EXAMPLES}")
    rules, saved = rules_and_save(name, variants, settings, load)
    source: Rules | Game = rules if saved is None else replayed(saved, str(load), rules)
    show_warnings((source.rules if isinstance(source, Game) else rules).warnings)
    try:
        with progress_if_long(drawing.WORKING) as progress:
            viewer = _viewer(source, seat)
            found = odds(source, question, viewer, players=players, samples=samples, seed=seed or 0, progress=progress)
    except SecretError as error:
        raise SetupError(str(error)) from None
    if as_json:
        print_json(drawing.as_data(found))
    else:
        print(wrapped_for(sys.stdout, "\n".join(drawing.lines(found))))


def _viewer(source: Rules | Game, seat: int | None) -> int | None:
    """The seat, from 0, whose knowledge the odds are based on. `--seat` counts from 1."""
    if not isinstance(source, Game):
        if seat is not None:
            raise SetupError("--seat goes with --load: before play, every seat knows the same")
        return None
    if seat is not None and not 1 <= seat <= source.players:
        raise SetupError(f"there is no seat {seat}. They go from 1 to {source.players}.")
    return source.seat if seat is None else seat - 1
