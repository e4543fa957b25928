"""Prints a simulation's report as tables and histograms."""

from collections.abc import Sequence
from textwrap import fill
from typing import NamedTuple

from ....interpreter.playtest.simulation.reports import (
    ActionReport,
    BotReport,
    DistributionReport,
    GamesReport,
    SeatReport,
    SimulationReport,
    SweepReport,
)
from . import profile, rare_values
from .formatting import MOST_BARS, bars, between, bins, caveats, failures, heading, number, percent, say, table, written

Report = SimulationReport | SweepReport


class Estimate(NamedTuple):
    value: float
    interval: Sequence[float] | None


class Subset(NamedTuple):
    """The games of one setting of a `--sweep`, or of one group of `--by`."""

    name: str
    report: GamesReport


class WinColumn(NamedTuple):
    name: str
    """That of the seat or the bot. It is empty if the seats always win together."""
    place: int
    of_bot: bool = False

    @property
    def heading(self) -> str:
        return f"{self.name} win share" if self.name else "Wins"

    def estimate(self, report: GamesReport) -> Estimate:
        seat = report["by_bot"][self.place] if self.of_bot else report["seats"][self.place]
        if self.name:
            return Estimate(seat["win_share"], seat["win_share_interval"])
        return Estimate(seat["win_rate"], seat["win_rate_interval"])


def draw(report: Report) -> None:
    _draw_games(report)
    if "profile" in report:
        profile.draw(report["profile"])


def _draw_games(report: Report) -> None:
    heading(report, report, report["games"])
    caveats(report)
    if "sweep" in report:
        _draw_subsets(report)
        _draw_doubts(report)
        for point in report["sweep"]:
            is_split = any("cards" in taken for taken in point["actions"].values())
            if point["failures"] or is_split:
                say(f"\nWith {', '.join(report['swept'])} at {_setting(report, point)}:")
                _draw_actions(point["actions"] if is_split else {})
                failures(point)
        return
    if report["games"]:
        _draw_seats(report)
        _draw_measures(report)
        _draw_actions(report["actions"])
        _draw_subsets(report)
        if report.get("by") in report["options"].keys() - report["metrics"].keys():
            say(f"{report['by']} is an option, so it is the same in every game. Try --sweep {report['by']}.")
        _draw_doubts(report)
    failures(report)


def all_together(report: GamesReport) -> bool:
    """Whether every seat won exactly the same games, as in a co-operative game."""
    won = round((1 - report["no_winner"]) * report["games"])
    return all(seat["wins"] == won for seat in report["seats"])


def _draw_seats(report: SimulationReport) -> None:
    shares = report["shared_win"] and not all_together(report)
    heads, bots = ("Wins", "95% interval", "Win share", "95% interval", "Mean score"), report.get("by_bot", ())

    def cells(side: SeatReport | BotReport) -> tuple[str, ...]:
        wins = (percent(side["win_rate"]), between(side["win_rate_interval"], rate=True))
        share = (percent(side["win_share"]), between(side["win_share_interval"], rate=True)) if shares else ("", "")
        return *wins, *share, number(side["mean_score"])

    if bots:
        rows = [(bot["bot"], *cells(bot), between(bot["mean_score_interval"])) for bot in bots]
        table(("Bot", *heads, "95% interval"), rows)
        say("The bots moved one seat on after each game.")
        for bot in bots:
            if bot["seats"] > 1:
                say(f"{bot['bot']} had {bot['seats']} seats in each game, and its figures are for one of them.")
    seated = enumerate(zip(report["bots"], report["seats"], strict=True), 1)
    rows = [(str(place), "" if bots else bot, *cells(seat)) for place, (bot, seat) in seated]
    table(("Seat", "Bot", *heads), rows, left=(0, 1))
    if shares:
        say(
            f"The win is shared in {percent(report['shared_win'])} of games: Wins counts it whole, Win share splits it."
        )
    if report["no_winner"]:
        say(f"Nobody wins in {percent(report['no_winner'])} of games.")


def measures_of(report: GamesReport) -> list[tuple[str, DistributionReport]]:
    return [("decisions", report["length"]), *report["metrics"].items()]


def _draw_measures(report: GamesReport) -> None:
    rows = []
    for name, found in measures_of(report):
        if found["mean"] is not None:
            spread = [""] * 3 if found["flag"] else [*map(number, (found["sd"], found["min"], found["max"]))]
            rows.append((name, _mean(found), between(found["interval"], found["flag"]), *spread))
    table(("Each game", "Mean", "95% interval", "SD", "Min", "Max"), rows)
    for name, found in measures_of(report):
        # With only two adjacent values, a histogram adds nothing to the mean.
        if found["mean"] is not None and found["max"] - found["min"] > 1:
            binned = [(low, min(high, found["max"]), count) for low, high, count in bins(found["histogram"])]
            bars(name, [(f"{low}..{high}" if low < high else str(low), count) for low, high, count in binned])
        if "values" in found:
            bars(name, _few(found["values"]))
    if any(report["endings"]):
        bars("Ending", _few(report["endings"]))


def _mean(found: DistributionReport) -> str:
    mean = found["mean"]
    return percent(mean) if mean is not None and found["flag"] else number(mean)


def _few(counts: dict[str, int]) -> list[tuple[str, int]]:
    pairs = [(label or "(no text)", count) for label, count in counts.items()]
    if len(pairs) > MOST_BARS + 1:
        pairs[MOST_BARS:] = [("(the rest)", sum(count for _, count in pairs[MOST_BARS:]))]
    return pairs


def _draw_actions(actions: dict[str, ActionReport]) -> None:
    rows = []
    for name, taken in actions.items():
        if taken["count"]:
            rows.append((name, "", f"{taken['count']:,}", number(taken["per_game"])))
        for card, part in taken.get("cards", {}).items():
            rows.append(("", card, f"{part['count']:,}", number(part["per_game"])))
    table(("Action", "Card", "Taken", "A game"), rows, left=(0, 1))
    if never := [name for name, taken in actions.items() if not taken["count"]]:
        say(f"Never taken: {', '.join(never)}.")


def _setting(sweep: SweepReport, point: SimulationReport) -> str:
    return ", ".join(written(point["options"][name]) for name in sweep["swept"])


def _groups(report: SimulationReport) -> list[Subset]:
    return [Subset(written(group["value"]), group) for group in report.get("groups", ())]


def subsets_of(report: Report, groups: bool = False) -> tuple[str, list[Subset]]:
    """The title of the `--sweep` or `--by` column, and the subsets that have games.

    With `groups`, each setting of a sweep is split by `--by` too.
    """
    if "sweep" not in report:
        return report.get("by", ""), _groups(report)
    title, points = ", ".join(report["swept"]), report["sweep"]
    if groups and "by" in points[0]:
        split = [
            Subset(f"{_setting(report, point)}, {name}", group) for point in points for name, group in _groups(point)
        ]
        return f"{title}, {points[0]['by']}", split
    return title, [Subset(_setting(report, point), point) for point in points if point["games"]]


def _draw_subsets(report: Report) -> None:
    title, subsets = subsets_of(report, groups=True)
    if not subsets:
        return
    wins = win_columns([subset.report for subset in subsets])
    rows = [[name, f"{part['games']:,}", *[_rate(column.estimate(part)) for column in wins]] for name, part in subsets]
    table([title, "Games", *[f"{column.heading} (95% interval)" for column in wins]], rows)
    heads = [title, *[name for name, _ in measures_of(subsets[0].report)]]
    table(heads, [[name, *[_mean(found) for _, found in measures_of(part)]] for name, part in subsets])
    if "by_warning" in report:
        say(fill(report["by_warning"], 100))


def _draw_doubts(report: Report) -> None:
    title, subsets = subsets_of(report, groups=True)
    places = [(f" ({title} = {name})", part) for name, part in subsets]
    if "sweep" not in report:
        places.insert(0, ("", report))
    means = []
    for place, part in places:
        scores = [(f"seat {seat} score", found["score"]) for seat, found in enumerate(part["seats"], 1)]
        means += [(name + place, found) for name, found in [*measures_of(part), *scores] if found]
    if places:
        rare_values.draw(means, max(part["missable_rate"] for _, part in places))


def win_columns(reports: Sequence[GamesReport]) -> list[WinColumn]:
    """One column if the seats always win together, and otherwise one for each seat, or each bot if they rotate."""
    if all(map(all_together, reports)):
        return [WinColumn("", 0)]
    if len(bots := reports[0].get("by_bot", ())) > 1:
        return [WinColumn(bot["bot"], place, of_bot=True) for place, bot in enumerate(bots)]
    return [WinColumn(f"Seat {seat + 1}", seat) for seat in range(len(reports[0]["seats"]))]


def _rate(estimate: Estimate) -> str:
    return f"{percent(estimate.value)} ({between(estimate.interval, rate=True)})"
