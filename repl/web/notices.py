"""What a table announces to everyone, apart from the game's own log."""

import sys
from collections.abc import Iterable

from attrs import frozen

from ...grammar.diagnostics import harmless
from ...interpreter.session.records import updates
from ...interpreter.session.records.explanations import InvariantBroken, ShuffleIgnored


@frozen
class Notice:
    text: str
    grave: bool = False
    """It tells of a mistake in the rules, so it stays when play goes on."""
    quoted: bool = False
    """It quotes the rulebook, so its lines and spaces matter."""
    halting: bool = False


def faults_in(notices: Iterable[updates.Notice]) -> tuple[str, list[Notice]]:
    """Why a step failed, or "" if it did not, and what else went wrong in it."""
    failure, warnings = "", []
    for notice in notices:
        if isinstance(notice, updates.StepFailed):
            failure = notice.message
        elif isinstance(notice, updates.TooManyDecisions):
            warnings.append(Notice(f"Bots have made {notice.count:,} decisions in a row.", grave=True, halting=True))
        elif isinstance(notice, updates.Stopped):
            warnings += (_breach(each) for each in notice.reasons if isinstance(each, InvariantBroken | ShuffleIgnored))
    return failure, warnings


def _breach(reason: InvariantBroken | ShuffleIgnored) -> Notice:
    place = f"{reason.citation.file}:{reason.citation.line}"
    if isinstance(reason, ShuffleIgnored):
        return Notice(f"A shuffle is ignored at {place}: {reason.reason}.", grave=True)
    values = "".join(f" {written} is {value}." for written, value in reason.values)
    return Notice(f"The invariant '{reason.name}' is broken, at {place}.{values}", grave=True)


def reload_notice(result: updates.Reloaded) -> Notice:
    if (misfit := result.misfit) is None:
        return Notice(" ".join(["The rules were reloaded, and every move still fits.", *result.problems]))
    return Notice(
        f"The rules were reloaded. The game went back to before move {misfit.number} of {result.steps},"
        f' "{misfit.step}", since {misfit.cause}. If the rules are put right before anyone moves, the rest comes back.'
    )


def tell_host(message: str) -> None:
    print("\n".join(map(harmless, message.split("\n"))), file=sys.stderr, flush=True)
