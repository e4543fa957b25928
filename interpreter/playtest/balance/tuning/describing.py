"""Describes a search, finished or not, as a report."""

from math import inf

from ...simulation import summary
from .reports import FigureReport, SettingReport, TuningReport
from .sampling import Sample
from .search import NEAREST_SHOWN, Candidate, Search
from .targets import LEVEL, Estimate, Verdict


def report_of(search: Search, written: bool) -> TuningReport:
    answer, sampler, unsettled = search.answer, search.sampler, search.first_unsettled()
    present, passed_over = search.candidates.get(search.space.present), search.nearest()
    nearest = [] if answer else [_described(search, each) for each in passed_over[:NEAREST_SHOWN]]
    edges = [each for each in passed_over if each.settled and _is_on_edge(search, each)]
    broken = (each for each in search.candidates.values() if each.steps <= search.bound)
    return {
        "met": answer is not None,
        "settings": answer.sample.settings if answer else nearest[0]["settings"] if nearest else {},
        **summary.of_setup(search.setup),
        "targets": {
            each.figure: {
                "low": _finite(each.low),
                "high": _finite(each.high),
                "rate": each.is_rate,
                "wins": each.is_wins,
            }
            for each in search.scorer.targets
        },
        "co_operative": search.scorer.co_operative,
        "level": LEVEL,
        "before": _described(search, present, present.sample) if present and _is_measured(present.sample) else None,
        "answer": _described(search, answer) if answer else None,
        "checks": search.checks,
        "nearest": nearest,
        "edges": [_described(search, each) for each in sorted(edges, key=lambda each: each.steps)],
        "unconfirmed": [_described(search, each) for each in passed_over if search.failed(each) and each not in edges],
        "problems": [{"settings": each.sample.settings, **each.problem} for each in broken if each.problem],
        "space": search.space.count,
        "tried": len(search.tried()),
        "complete": unsettled is None,
        "tried_below": None if unsettled is None else search.space.steps(unsettled),
        "games": sampler.games,
        "budget": search.budget,
        "out": str(search.file.path) if search.file and written else None,
        "engine": "native" if sampler.native else "python",
        "seconds": sampler.seconds,
        "interrupted": search.interrupted,
        "abandoned": False,
        "anchored": sampler.anchored,
    }


def _deciding(search: Search, candidate: Candidate) -> Sample:
    """The games that had the last word on a setting."""
    return search.confirmations.get(candidate, candidate.sample) if candidate.settled else candidate.sample


def _is_on_edge(search: Search, candidate: Candidate) -> bool:
    sample = _deciding(search, candidate)
    judgement = search.scorer.judge(sample) if search.failed(candidate) else candidate.judgement
    return judgement.verdict is Verdict.UNCLEAR and any(each.on_edge for each in judgement.estimates)


def _described(search: Search, candidate: Candidate, sample: Sample | None = None) -> SettingReport:
    sample = sample or _deciding(search, candidate)
    figures = {each.target.figure: _figure(each) for each in search.scorer.judge(sample).estimates}
    return {
        "settings": sample.settings,
        "steps": candidate.steps,
        "games": sample.games,
        "figures": figures,
        "no_winner": sample.winners[0] / (sample.winners.total() or 1),
    }


def _is_measured(sample: Sample) -> bool:
    return sample.games > 0 and not sample.problem


def _figure(estimate: Estimate) -> FigureReport:
    return {
        "value": estimate.value,
        "interval": None if estimate.value is None else list(estimate.interval),
        "within": estimate.miss(estimate.value) <= 0,
        "edge": estimate.on_edge,
        "unseen_amount": estimate.unseen_amount,
    }


def _finite(end: float) -> float | None:
    return None if abs(end) == inf else end
