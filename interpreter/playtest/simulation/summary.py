"""Turns a run's totals into the parts of its report. Every interval is at 95% confidence."""

from .batches import Failures
from .rare_values import doubt, missable_rate, reach_of, unseen_amount
from .reports import (
    BotReport,
    DistributionReport,
    FailureReport,
    FailuresReport,
    GamesReport,
    SeatReport,
    SetupReport,
    SideReport,
)
from .rotation import BotTally
from .setup import Setup
from .statistics import Reach, mean_interval, rate_interval
from .tally import Distribution, Tally


def of_setup(setup: Setup) -> SetupReport:
    report: SetupReport = {
        "title": setup.rules.title,
        "options": setup.rules.options,
        "players": setup.players,
        "bots": setup.bot_names,
        "seed": setup.seed,
    }
    if setup.rotate:
        report["rotated"] = True
    return report


def of_side(setup: Setup, failures: Failures) -> SideReport:
    return {**of_setup(setup), **of_failures(failures)}


def of_failures(failures: Failures) -> FailuresReport:
    examples: list[FailureReport] = [
        {"game": each.number + 1, "seed": each.seed, "unfinished": each.unfinished, "message": each.message}
        for each in failures.examples
    ]
    return {"errors": failures.errors, "unfinished": failures.unfinished, "failures": examples}


def of_tally(tally: Tally, setup: Setup) -> GamesReport:
    games = tally.games
    if not games:
        return {"games": 0, "decisions": 0, "seats": [], "endings": {}, "metrics": {}}
    metrics = zip(setup.rules.compiled.metrics, tally.metrics, strict=True)
    report: GamesReport = {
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
    if tally.bots:
        report["by_bot"] = [_of_bot(bot, tally, setup) for bot in tally.bots]
    return report


def _of_bot(bot: BotTally, tally: Tally, setup: Setup) -> BotReport:
    games, seats, scores = tally.games, len(bot.places), bot.scores
    rate, share = bot.wins / (seats * games), bot.shares / (tally.whole * games)
    interval = None
    if scores.count > 1:
        each = setup.amounts.get(None)
        reach = reach_of(scores, each and Reach(seats * each.low, seats * each.high))
        interval = [end / seats for end in mean_interval(scores, reach)]
    return {
        "bot": setup.bot_names[bot.places[0]],
        "seats": seats,
        "win_rate": rate,
        "win_rate_interval": list(rate_interval(rate, games)),
        "win_share": share / seats,
        "win_share_interval": [end / seats for end in rate_interval(share, games)],
        "mean_score": scores.mean / seats if scores.count else None,
        "mean_score_interval": interval,
    }


def _of_seat(tally: Tally, seat: int, estimate: Reach | None) -> SeatReport:
    games, score = tally.games, tally.scores[seat]
    rate, share = tally.wins[seat] / games, tally.shares[seat] / (tally.whole * games)
    return {
        "wins": tally.wins[seat],
        "win_rate": rate,
        "win_rate_interval": list(rate_interval(rate, games)),
        "win_share": share,
        "win_share_interval": list(rate_interval(share, games)),
        "mean_score": score.numbers.mean if score.numbers.count else None,
        "score": of_distribution(score, estimate) if score.numbers.count else None,
    }


def of_distribution(found: Distribution, estimate: Reach | None = None) -> DistributionReport:
    report: DistributionReport = {"mean": None, "sd": None}
    if found.labels:
        report = {"values": _commonest_first(found), "mean": None, "sd": None}
    sample = found.numbers
    if not sample.count:
        return report
    if found.flags:
        reach, interval, doubts = Reach(0, 1), rate_interval(sample.mean, sample.count), doubt([], [])
    else:
        reach, doubts = reach_of(sample, estimate), doubt([sample], [unseen_amount(sample, estimate)])
        interval = mean_interval(sample, reach)
    return report | {
        "mean": sample.mean,
        "sd": sample.deviation,
        "interval": list(interval) if found.flags or sample.count > 1 else None,
        "reach": list(reach),
        "rare_values": doubts["rare_values"],
        "unseen_amount": doubts["unseen_amount"],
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
