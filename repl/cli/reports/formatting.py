"""What the reports of `simulate` and `compare` share: formatted numbers, tables, histograms and failed games."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from ....grammar.diagnostics import harmless
from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.quoting import shell_word
from ....interpreter.playtest.simulation.reports import FailuresReport, Histogram, RunReport, SetupReport, SweepReport
from ...text.tables import bar, table_lines

MOST_BARS = 12


class Bin(NamedTuple):
    low: int
    high: int
    games: int


def say(text: str = "") -> None:
    print(harmless(text))


def percent(rate: float) -> str:
    return f"{rate:.1%}"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,}" if isinstance(value, int) else f"{round(value, 2) + 0.0:,.2f}"


def between(interval: Sequence[float] | None, rate: bool = False) -> str:
    return " to ".join(map(percent if rate else number, outward(interval, 3 if rate else 2))) if interval else ""


def outward(interval: Sequence[float], places: int) -> tuple[float, float]:
    """Rounds the ends away from each other, so that a narrow interval never collapses to a single number."""
    low, high = (Fraction(str(end)) * 10**places for end in interval)
    return floor(low) / 10**places, ceil(high) / 10**places


def written(value: object) -> str:
    """An option's or a group's value, as a rulebook writes it."""
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], left: Iterable[int] = (0,)) -> None:
    for line in table_lines(heads, rows, left):
        print(line)


def bars(title: str, counts: Sequence[tuple[str, int]]) -> None:
    total, most = sum(count for _, count in counts), max(count for _, count in counts)
    rows = [(label, f"{count:,}", percent(count / total), bar(count / most)) for label, count in counts]
    table((title, "Games", "Share", ""), rows, left=(0, 3))


def bins(histogram: Histogram, most: int = MOST_BARS) -> list[Bin]:
    """Merges a report's histogram into at most `most` bins of equal width."""
    step, counts = histogram["width"], histogram["counts"]
    low, span = counts[0][0], counts[-1][0] - counts[0][0] + step
    width = -(-span // (most * step)) * step
    totals = [0] * -(-span // width)
    for value, count in counts:
        totals[(value - low) // width] += count
    return [Bin(low + place * width, low + (place + 1) * width - 1, count) for place, count in enumerate(totals)]


def heading(setup: SetupReport | SweepReport, run: RunReport, games: int) -> None:
    rate, engine = games / (run["seconds"] or 1), "natively" if run["engine"] == "native" else "in Python"
    pace = f"{run['seconds']:.2f} s {engine} ({rate:,.{0 if rate >= 10 else 2}f} a second)"
    played = f"{counted(games, 'game')} of {counted(setup['players'], 'player')}"
    say(f"{setup['title']}: {played}, seed {setup['seed']}, {pace}")


def caveats(report: RunReport) -> None:
    if report["interrupted"]:
        say("Interrupted: these are the games that were done.")
    if report["abandoned"]:
        say("The first games never ended, so the rest were not played.")
    if report["anchored"]:
        say(
            "A bot may have known more than a player could. These rules give so many clues that its guesses at the "
            "secrets sometimes had to start from the real ones."
        )


def failures(report: FailuresReport) -> None:
    parts = [(report["errors"], "met a rule error"), (report["unfinished"], "did not end")]
    if told := [f"{counted(count, 'game')} {what}" for count, what in parts if count]:
        say(f"\n{' and '.join(told)}. The figures leave {'it' if sum(n for n, _ in parts) == 1 else 'them'} out.")
    for failure in report["failures"]:
        say(f"\nGame {failure['game']:,}, seed {failure['seed']}: {failure['message']}")
        if failure["save"]:
            say(f"To see it: bones play --load {shell_word(failure['save'])}")
        else:
            say(f"It was not saved: {failure.get('save_error', 'it failed before its first decision')}.")
