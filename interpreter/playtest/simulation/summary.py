"""Sums as JSON-ready reports. Every interval is at 95%."""

from typing import Any

from .batches import Failures
from .setup import Setup
from .statistics import deviation, mean_interval, rate_interval
from .tally import Distribution, Tally

Report = dict[str, Any]


def of_setup(setup: Setup) -> Report:
    return {
        "title": setup.rules.title,
        "options": setup.rules.options,
        "players": setup.players,
        "bots": setup.bot_names,
        "seed": setup.seed,
    }


def of_failures(failures: Failures) -> Report:
    examples = [
        {"game": each.number + 1, "seed": each.seed, "unfinished": each.unfinished, "message": each.message}
        for each in failures.examples
    ]
    return {"errors": failures.errors, "unfinished": failures.unfinished, "failures": examples}


def of_tally(tally: Tally, setup: Setup) -> Report:
    games = tally.games
    if not games:
        return {"games": 0, "decisions": 0, "seats": [], "endings": {}, "metrics": {}}
    metrics = zip(setup.rules.book.metrics, tally.metrics, strict=True)
    return {
        "games": games,
        "decisions": tally.length.total,
        "seats": [_of_seat(tally, seat) for seat in range(setup.players)],
        "no_winner": tally.unwon / games,
        "shared_win": tally.shared / games,
        "length": of_distribution(tally.length),
        "endings": _commonest_first(tally.endings),
        "metrics": {name: of_distribution(distribution) for name, distribution in metrics},
    }


def _of_seat(tally: Tally, seat: int) -> Report:
    games, score = tally.games, tally.scores[seat]
    rate, share = tally.wins[seat] / games, tally.shares[seat] / (tally.whole * games)
    return {
        "wins": tally.wins[seat],
        "win_rate": rate,
        "win_rate_interval": list(rate_interval(rate, games)),
        "win_share": share,
        "win_share_interval": list(rate_interval(share, games)),
        "mean_score": score.total / games if score.count else None,
        "score": of_distribution(score) if score.count else None,
    }


def of_distribution(found: Distribution) -> Report:
    report: Report = {"values": _commonest_first(found)} if found.labels else {}
    if found.least is None or found.most is None:
        return report | {"mean": None, "sd": None}
    sums, mean = (found.count, found.total, found.squares), found.total / found.count
    interval = rate_interval(mean, found.count) if found.flags else mean_interval(*sums)
    return report | {
        "mean": mean,
        "sd": deviation(*sums),
        "interval": interval and list(interval),
        "min": found.least,
        "max": found.most,
        "flag": found.flags,
        "histogram": {
            "width": 1 << found.shift,
            "counts": [[bar << found.shift, times] for bar, times in sorted(found.bars.items())],
        },
    }


def _commonest_first(found: Distribution) -> dict[str, int]:
    return dict(sorted(found.labels.items(), key=lambda pair: (-pair[1], pair[0])))
