"""Prints a comparison as a table and a verdict."""

from ....interpreter.game.settings import names_a_number
from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.simulation.reports import ComparisonReport, MeasureReport, SideReport
from . import rare_values
from .formatting import caveats, failures, number, outward, percent, say, table, written


def draw(report: ComparisonReport) -> None:
    first, second = report["first"], report["second"]
    say(f"First:  {_described(first, second)}\nSecond: {_described(second, first)}")
    seeds = (
        f"seed {first['seed']}" if first["seed"] == second["seed"] else f"seeds {first['seed']} and {second['seed']}"
    )
    say(f"{counted(report['games'], 'game')} of each, {counted(first['players'], 'player')}, {seeds}")
    caveats(report)
    if report["games"]:
        table(("", "First", "Second", "Change", "Could be", ""), map(_row, report["differences"]), left=(0, 5))
        _verdict(report)
        rare_values.draw([(found["name"], found) for found in report["differences"]], report["missable_rate"])
    if report["not_compared"]:
        say(f"Only one side has these metrics, which `bones simulate` shows: {', '.join(report['not_compared'])}.")
    for name, side in ("first", first), ("second", second):
        if side["failures"]:
            say(f"\nBy the {name} rules:")
            failures(side)


def _described(side: SideReport, other: SideReport) -> str:
    """Describes one side by its title, its bots and the options in which it differs from the other."""
    options = [
        f"{name} = {written(value)}"
        for name, value in side["options"].items()
        if other["options"].get(name, None if names_a_number(name) else value) != value
    ]
    bots = side["bots"][0] if len(set(side["bots"])) == 1 else " against ".join(side["bots"])
    return ", ".join([side["title"], *options, f"played by {bots}{' in rotation' * ('rotated' in side)}"])


def _row(found: MeasureReport) -> list[str]:
    plain, scale = (percent, 100) if found["rate"] else (number, 1)
    places = 1 if found["rate"] else 2
    ends = outward(found["interval"], 3 if found["rate"] else 2)
    change, low, high = (f"{round(x * scale, places) + 0.0:+,.{places}f}" for x in (found["difference"], *ends))
    verdict = "real" if found["real"] else ""
    return [found["name"], plain(found["first"]), plain(found["second"]), change, f"{low} to {high}", verdict]


def _verdict(report: ComparisonReport) -> None:
    real = sum(found["real"] for found in report["differences"])
    if real:
        say(f"\n{counted(real, 'difference')} {'is' if real == 1 else 'are'} real. Any others could be luck.")
    else:
        say("\nNo difference is more than luck could give. More --games would show smaller ones.")
    say(f"The chance of any false alarm is at most {report['level'] * 100:g}%. Rates change in percentage points.")
