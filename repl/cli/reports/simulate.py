"""A simulation's report as tables and histograms."""

from collections.abc import Sequence
from typing import Any

from ....interpreter.playtest.plurals import counted
from . import rare_values
from .formatting import MOST_BARS, bars, between, bins, cut_short, failures, number, percent, say, table, written

Report = dict[str, Any]


def draw(report: Report) -> None:
    games, players = counted(report["games"], "game"), counted(report["players"], "player")
    say(f"{report['title']}: {games} of {players}, {_pace(report)}")
    cut_short(report)
    if "sweep" in report:
        _draw_parts(report)
        _draw_doubts(report)
        for name, point in parts_of(report)[1]:
            if point["failures"]:
                say(f"\nWith {', '.join(report['swept'])} at {name}:")
                failures(point)
        return
    if report["games"]:
        _draw_seats(report)
        _draw_measures(report)
        _draw_actions(report["actions"])
        _draw_parts(report)
        if report.get("by") in report["options"].keys() - report["metrics"].keys():
            say(f"{report['by']} is an option, so it is the same in every game. Try --sweep {report['by']}.")
        _draw_doubts(report)
    failures(report)


def _pace(report: Report) -> str:
    rate = report["games"] / (report["seconds"] or 1)
    return f"seed {report['seed']}, {report['seconds']:.2f} s ({rate:,.{0 if rate >= 10 else 2}f} a second)"


def all_together(report: Report) -> bool:
    """Whether every seat won exactly the same games, as in a co-operative game."""
    won = round((1 - report["no_winner"]) * report["games"])
    return all(seat["wins"] == won for seat in report["seats"])


def _draw_seats(report: Report) -> None:
    shares = report["shared_win"] and not all_together(report)
    rows = []
    for place, (bot, seat) in enumerate(zip(report["bots"], report["seats"], strict=True), 1):
        wins = (percent(seat["win_rate"]), between(seat["win_rate_interval"], rate=True))
        share = (percent(seat["win_share"]), between(seat["win_share_interval"], rate=True)) if shares else ("", "")
        rows.append((str(place), bot, *wins, *share, number(seat["mean_score"])))
    table(("Seat", "Bot", "Wins", "95% interval", "Win share", "95% interval", "Mean score"), rows, left=(0, 1))
    if shares:
        say(
            f"The win is shared in {percent(report['shared_win'])} of games: Wins counts it whole, Win share splits it."
        )
    if report["no_winner"]:
        say(f"Nobody wins in {percent(report['no_winner'])} of games.")


def measures_of(report: Report) -> list[tuple[str, Report]]:
    return [("decisions", report["length"]), *report["metrics"].items()]


def _draw_measures(report: Report) -> None:
    rows = []
    for name, found in measures_of(report):
        if found["mean"] is not None:
            spread = [""] * 3 if found["flag"] else [number(found[key]) for key in ("sd", "min", "max")]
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


def _mean(found: Report) -> str:
    return percent(found["mean"]) if found.get("flag") else number(found["mean"])


def _few(counts: dict[str, int]) -> list[tuple[str, int]]:
    pairs = [(label or "(no text)", count) for label, count in counts.items()]
    if len(pairs) > MOST_BARS + 1:
        pairs[MOST_BARS:] = [("(the rest)", sum(count for _, count in pairs[MOST_BARS:]))]
    return pairs


def _draw_actions(actions: Report) -> None:
    rows = [
        (name, f"{taken['count']:,}", number(taken["per_game"])) for name, taken in actions.items() if taken["count"]
    ]
    table(("Action", "Taken", "A game"), rows)
    if never := [name for name, taken in actions.items() if not taken["count"]]:
        say(f"Never taken: {', '.join(never)}.")


def parts_of(report: Report, groups: bool = False) -> tuple[str, list[tuple[str, Report]]]:
    """The title of the `--sweep` or `--by` column, and each setting's or group's name and report."""
    if "sweep" not in report:
        return report.get("by", ""), [(written(group["value"]), group) for group in report.get("groups", ())]
    title = ", ".join(report["swept"])
    parts = [(", ".join(written(p["options"][name]) for name in report["swept"]), p) for p in report["sweep"]]
    if groups and "by" in parts[0][1]:
        split = [(f"{name}, {value}", group) for name, point in parts for value, group in parts_of(point)[1]]
        return f"{title}, {parts[0][1]['by']}", split
    return title, parts


def _draw_parts(report: Report) -> None:
    title, parts = parts_of(report, groups=True)
    parts = [(name, part) for name, part in parts if part["games"]]
    if not parts:
        return
    wins = win_columns([part for _, part in parts])
    rows = [
        [name, f"{part['games']:,}", *[_rate(part["seats"][seat], key) for _, seat, key in wins]]
        for name, part in parts
    ]
    table([title, "Games", *[f"{head} (95% interval)" for head, _, _ in wins]], rows)
    heads = [title, *[name for name, _ in measures_of(parts[0][1])]]
    table(heads, [[name, *[_mean(found) for _, found in measures_of(part)]] for name, part in parts])


def _draw_doubts(report: Report) -> None:
    title, parts = parts_of(report, groups=True)
    places = [(f" ({title} = {name})", part) for name, part in parts if part["games"]]
    if "sweep" not in report:
        places.insert(0, ("", report))
    means = []
    for place, part in places:
        scores = [(f"seat {seat} score", found["score"]) for seat, found in enumerate(part["seats"], 1)]
        means += [(name + place, found) for name, found in [*measures_of(part), *scores] if found]
    if places:
        rare_values.draw(means, max(part["missable_rate"] for _, part in places))


def win_columns(parts: Sequence[Report]) -> list[tuple[str, int, str]]:
    """The columns that show who wins. Each is a heading, a seat, and a key in that seat's report."""
    if all(map(all_together, parts)):
        return [("Wins", 0, "win_rate")]
    return [(f"Seat {seat + 1} win share", seat, "win_share") for seat in range(len(parts[0]["seats"]))]


def _rate(seat: Report, key: str) -> str:
    return f"{percent(seat[key])} ({between(seat[f'{key}_interval'], rate=True)})"
