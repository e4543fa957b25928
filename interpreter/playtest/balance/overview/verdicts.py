"""Shares of games with their intervals, and whether two of them differ by more than luck."""

from collections.abc import Sequence

from ...simulation.reports import GamesReport
from ...simulation.statistics import LEVEL, rate_interval
from .reports import AdvantageReport, ShareReport, Verdict


def share_of(name: str, count: int, games: int) -> ShareReport:
    return {"name": name, "games": count, "share": count / games, "interval": list(rate_interval(count / games, games))}


def wide_interval(share: float, games: int, tests: int) -> tuple[float, float]:
    """So wide that this many of them all hold 19 times in 20 (the Bonferroni correction)."""
    return rate_interval(min(share, 1.0), games, LEVEL / tests)


def verdict(interval: Sequence[float], yardstick: Sequence[float]) -> Verdict:
    """The yardstick is an interval too. Its ends are equal if it is known exactly."""
    return "higher" if interval[0] > yardstick[1] else "lower" if interval[1] < yardstick[0] else None


def advantage(report: GamesReport) -> AdvantageReport:
    """Tests each seat's share of the games that had a winner, since a game that nobody wins favours no seat."""
    seats, won = report["seats"], 1 - report["no_winner"]
    decided, even = round(won * report["games"]), 1 / len(seats)
    tests = 1 if len(seats) == 2 else len(seats)  # one of two seats gains just what the other loses
    return {
        "even_share": won * even,
        "seats": [
            verdict(wide_interval(seat["win_share"] / won, decided, tests), (even, even)) if decided else None
            for seat in seats
        ],
    }
