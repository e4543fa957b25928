"""`bones solve`: each seat's exact chance under best play."""

from typing import Annotated

import typer

from ....interpreter.playtest.balance.solving import solve
from ....interpreter.playtest.parallel import check_workers
from ....interpreter.playtest.walks.running import MEGABYTES
from ...text.progress import progress_line
from ...text.warnings import show_warnings
from ..arguments import FAILED, INTERRUPTED, AsJson, Players, RulesName, SetOptions, Variants, load_rules, print_json
from ..bulk_play import EngineOption
from ..compiling import announcing_restarts
from ..reports import solve as drawing

_UNSPREAD = "This is accepted, but solving always runs in one process."


def command(
    name: RulesName,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    memory: Annotated[int, typer.Option(metavar="MB", help="The most memory to keep positions in.")] = MEGABYTES,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="This is accepted, but the result depends on no seed.")
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", help=_UNSPREAD)] = 1,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help=_UNSPREAD)] = None,
    engine: EngineOption = "auto",
    as_json: AsJson = False,
) -> None:
    """Find each seat's exact chance under best play, in a small game with no secrets."""
    check_workers(jobs, cluster)
    rules = load_rules(name, variants, settings)
    show_warnings(rules.warnings)
    if jobs > 1 or cluster:
        typer.echo("Solving cannot be spread, so it runs in this one process.", err=True)
    with announcing_restarts(), progress_line() as show:
        solution = solve(
            rules, players, memory=memory, engine=engine, progress=lambda *now: show(drawing.progress(*now))
        )
    (print_json if as_json else drawing.draw)(solution)
    if as_json and not solution["complete"]:
        typer.echo(drawing.shortfall(solution), err=True)
    raise typer.Exit(INTERRUPTED if solution["interrupted"] else 0 if solution["complete"] else FAILED)
