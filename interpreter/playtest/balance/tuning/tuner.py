"""Runs a search, and gives its answer as a report and as a variant."""

from collections.abc import Iterable, Mapping
from os import PathLike

from ....game.errors import SetupError
from ....game.rules import Rules
from ...engines import EngineName
from ...simulation.setup import Seating, Setup
from .describing import report_of
from .reports import TuningReport
from .search import BUDGET, GAMES, Search
from .targets import Bounds


def tune(
    rules: Rules,
    vary: Mapping[str, Iterable[object]],
    targets: Mapping[str, Bounds],
    *,
    out: str | PathLike[str] | None = None,
    players: int | None = None,
    bots: Seating = "random",
    seed: int | None = None,
    games: int = GAMES,
    budget: int = BUDGET,
    test_games: int | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    engine: EngineName = "auto",
) -> TuningReport:
    """Gives the report that `bones tune --json` prints. If a setting meets the targets, it is written to `out`.

    `vary` has the values to try for each name. `targets` has each figure's lowest and highest value, either of which
    may be `None`. After Ctrl-C, the report covers the search so far and its `interrupted` is true.
    """
    if not isinstance(rules, Rules):
        raise SetupError(f"tuning takes rules from `load`, not {rules!r}")
    setup = Setup(rules, players, bots, seed)
    tuning = Tuning(setup, vary, targets, out=out, games=games, budget=budget, test_games=test_games, engine=engine)
    tuning.run(jobs, cluster)
    tuning.write()
    return tuning.report()


class Tuning(Search):
    written = False

    def write(self) -> None:
        """Writes the variant, if there is an answer and a file for it."""
        if self.answer and self.file:
            self.file.write(self.report())
            self.written = True

    def report(self) -> TuningReport:
        return report_of(self, self.written)
