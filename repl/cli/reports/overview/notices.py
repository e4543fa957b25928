"""What a reader must know before any figure: that games broke or never ended, or that the report is partial."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .....interpreter.playtest.balance.overview.reports import OverviewReport, RulesReport
from .....interpreter.playtest.plurals import counted
from .....interpreter.playtest.simulation.reports import FailureReport, FailuresReport
from .wording import file_name, listed

_PLACE = re.compile(r"^( *)((?:[A-Za-z]:)?[/\\].*?)(?=:\d+)", re.MULTILINE)
"""A line that begins with a file's whole path and a line number."""


class Notice(NamedTuple):
    headline: str
    text: str
    grave: bool = False
    examples: Sequence[str] = ()


def notices(report: OverviewReport) -> Iterator[Notice]:
    if report["interrupted"]:
        yield Notice(
            "This report is partial.",
            f"It was interrupted, and has the games that were done by then, of {report['games_wanted']:,} wanted. "
            "A section that had not been reached is missing.",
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
    runs: list[tuple[str, int, FailuresReport]] = [(whose, figures["games"], figures)]
    if cards := figures["card_games"]:
        runs.append((f"{whose} that tested the cards", cards["games"], cards))
    for rung in figures["ladder"]["rungs"] if figures["ladder"] else ():
        runs.append((f"{whose} with {rung['bot']} on the ladder", rung["games"], rung))
    told = set[str]()
    for which, finished, run in runs:
        parts = [(run["errors"], "met a rule error"), (run["unfinished"], "never ended")]
        if failed := run["errors"] + run["unfinished"]:
            what = listed([f"{count:,} {fate}" for count, fate in parts if count])
            effect = "The figures leave out a game that fails, which may bias them." if finished else ""
            examples = [_example(each) for each in run["failures"] if _cause(each) not in told]
            told.update(map(_cause, run["failures"]))
            yield Notice(f"Of {counted(finished + failed, 'game')}{which}, {what}.", effect, True, examples)


def _cause(failure: FailureReport) -> str:
    return failure["message"].partition("\n")[0]


def _example(failure: FailureReport) -> str:
    return f"Game {failure['game']:,}, seed {failure['seed']}: {_shareable(failure['message'])}"


def _shareable(message: str) -> str:
    return _PLACE.sub(lambda found: found[1] + file_name(found[2]), message)
