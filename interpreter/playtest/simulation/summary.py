"""Sums as JSON-ready reports. Every interval is at 95%."""

from typing import Any

from .batches import Failures
from .rare_values import doubt, missable_rate, reach_of, unseen_amount
from .setup import Setup
from .statistics import Reach, mean_interval, rate_interval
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
    metrics = zip(setup.rules.compiled.metrics, tally.metrics, strict=True)
    return {
        "games": games,
        "decisions": tally.length.numbers.total,
        "missable_rate": missable_rate(games),
        "seats": [_of_seat(tally, seat, setup.amounts.get(None)) for seat in range(setup.players)],
        "no_winner": tally.unwon / games,
        "shared_win": tally.shared / games,
        "length": of_distribution(tally.length),
        "endings": _commonest_first(tally.endings),
        "metrics": {name: of_distribution(found, setup.amounts.get(name)) for name, found in metrics},
    }


def _of_seat(tally: Tally, seat: int, written: Reach | None) -> Report:
    games, score = tally.games, tally.scores[seat]
    rate, share = tally.wins[seat] / games, tally.shares[seat] / (tally.whole * games)
    return {
        "wins": tally.wins[seat],
        "win_rate": rate,
        "win_rate_interval": list(rate_interval(rate, games)),
        "win_share": share,
        "win_share_interval": list(rate_interval(share, games)),
        "mean_score": score.numbers.mean if score.numbers.count else None,
        "score": of_distribution(score, written) if score.numbers.count else None,
    }


def of_distribution(found: Distribution, written: Reach | None = None) -> Report:
    report: Report = {"values": _commonest_first(found)} if found.labels else {}
    sample = found.numbers
    if not sample.count:
        return report | {"mean": None, "sd": None}
    if found.flags:
        reach, interval, doubts = (0, 1), rate_interval(sample.mean, sample.count), doubt([], [])
    else:
        reach, doubts = reach_of(sample, written), doubt([sample], [unseen_amount(sample, written)])
        interval = mean_interval(sample, reach)
    return report | {
        "mean": sample.mean,
        "sd": sample.deviation,
        "interval": list(interval) if found.flags or sample.count > 1 else None,
        "reach": list(reach),
        **doubts,
        "min": sample.least,
        "max": sample.most,
        "flag": found.flags,
        "histogram": {
            "width": 1 << found.shift,
            "counts": [[bar << found.shift, times] for bar, times in sorted(found.bars.items())],
        },
    }


def _commonest_first(found: Distribution) -> dict[str, int]:
    return dict(sorted(found.labels.items(), key=lambda pair: (-pair[1], pair[0])))
