"""What a reader must know before any figure: that games broke or never ended, or that the report is partial."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .....interpreter.playtest.balance.overview.reports import OverviewReport, RulesReport
from .....interpreter.playtest.plurals import counted
from .....interpreter.playtest.simulation.reports import FailureReport, FailuresReport
from .wording import file_name, listed

MOST_EXAMPLES = 3
NEVER_ENDED, GIVEN_UP = "never ended", "went on too long to finish"
_PLACE = re.compile(r"^( *)((?:[A-Za-z]:)?[/\\].*?)(?=:\d+)", re.MULTILINE)
"""A line that begins with a file's whole path and a line number."""


class Notice(NamedTuple):
    headline: str
    text: str
    grave: bool = False
    examples: Sequence[str] = ()


class _Run(NamedTuple):
    which: str
    finished: int
    failed: FailuresReport
    unfinished: str
    """What is said of its games that did not end."""

    def sentence(self) -> str:
        parts = [(self.failed["errors"], "met a rule error"), (self.failed["unfinished"], self.unfinished)]
        games = counted(self.finished + sum(count for count, _ in parts), "game")
        return f"Of {games}{self.which}, {listed([f'{count:,} {fate}' for count, fate in parts if count])}."


def notices(report: OverviewReport) -> Iterator[Notice]:
    if report["interrupted"]:
        yield Notice(
            "This report is partial.",
            "It was interrupted, so some figures may rest on fewer games than were asked for, and the sections that "
            "had not been reached are missing.",
        )
    yield from _failed(report, "")
    if report["base"]:
        yield from _failed(report["base"], " of the base")
    if report["abandoned"]:
        yield Notice("The first games never ended, so the rest were not played.", "", grave=True)
    if report["anchored"]:
        yield Notice(
            "A bot may have known more than a player could.",
            "These rules give so many clues that its guesses at the secrets sometimes had to start from the real ones.",
        )
    if report["base_left_out"]:
        yield Notice(
            "The base is left out, since it cannot be played in the same way:", _shareable(report["base_left_out"])
        )


def _failed(figures: RulesReport, whose: str) -> Iterator[Notice]:
    """The ladder gives up on a game early, so one that it left unfinished is no proof of a fault."""
    runs = [_Run(whose, figures["games"], figures, NEVER_ENDED)]
    if cards := figures["card_games"]:
        runs.append(_Run(f"{whose} that tested the cards", cards["games"], cards, NEVER_ENDED))
    for rung in figures["ladder"]["rungs"] if figures["ladder"] else ():
        runs.append(_Run(f"{whose} with {rung['bot']} on the ladder", rung["games"], rung, GIVEN_UP))
    runs = [run for run in runs if run.failed["errors"] or run.failed["unfinished"]]
    if not runs:
        return
    first, *others = (run.sentence() for run in runs)
    if figures["games"]:
        others.append("The figures leave out such games, which may bias them.")
    examples: dict[str, str] = {}
    for failure in (each for run in runs for each in run.failed["failures"]):
        examples.setdefault(_cause(failure), _example(failure))
    grave = any(run.failed["errors"] or run.unfinished == NEVER_ENDED for run in runs)
    yield Notice(first, " ".join(others), grave, list(examples.values())[:MOST_EXAMPLES])


def _cause(failure: FailureReport) -> str:
    return failure["message"].partition("\n")[0]


def _example(failure: FailureReport) -> str:
    return f"Game {failure['game']:,}, seed {failure['seed']}: {_shareable(failure['message'])}"


def _shareable(message: str) -> str:
    return _PLACE.sub(lambda found: found[1] + file_name(found[2]), message)
