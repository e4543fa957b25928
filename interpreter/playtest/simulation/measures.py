"""The quantities that a comparison tests, and their values in pairs of games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...runtime.bulk.results import Reading
from .columns import Columns
from .paired_tests import PairedSample
from .rotation import Places, places_of, share_won
from .setup import Setup
from .tally import whole_win


class Measure(NamedTuple):
    """One quantity to compare, such as a seat's win share or a metric."""

    sort: str
    name: str
    label: str | None = None
    """If it is given, the measure is how often the ending or the metric has this text."""
    places: Places = ()
    """For a bot's win share, the places of that bot."""


SORTS = ("bot_win_share", "win_share", "winners", "score", "length", "metric", "ending")

_Counts = defaultdict[Measure, Counter[tuple[int, int]]]
"""How many pairs of games gave each measure each pair of values."""


def paired_measures(setups: Sequence[Setup], first: Columns, second: Columns) -> dict[Measure, PairedSample]:
    """The sample of each measure. That of a text leaves out the pairs in which neither game had the text."""
    if not len(first):
        return {}
    counts = _Counts(Counter)
    for (ours, theirs), times in Counter(zip(first.winners, second.winners, strict=True)).items():
        others = _of_winners(theirs, setups[1].players)
        for measure, value in _of_winners(ours, setups[0].players).items():
            counts[measure][value, others[measure]] += times
    if first.turns:
        counts |= _of_bots(setups, first, second)
    for seat, (scores, other_scores) in enumerate(zip(first.scores, second.scores, strict=False), 1):
        counts[Measure("score", f"seat {seat} score")] = Counter(zip(scores, other_scores, strict=True))
    counts[Measure("length", "decisions")] = Counter(zip(first.decisions, second.decisions, strict=True))
    counts |= _of_readings(_readings(setups[0], first), _readings(setups[1], second))
    return {measure: PairedSample.of_counts(pairs) for measure, pairs in counts.items()}


def _of_bots(setups: Sequence[Setup], first: Columns, second: Columns) -> _Counts:
    """A bot of the first side is paired with the one that has its places on the second."""
    counts, players = _Counts(Counter), setups[0].players
    games = Counter(zip(first.turns, first.winners, second.winners, strict=True))
    for places in places_of([*zip(*(setup.seated for setup in setups), strict=True)]):
        bots = dict.fromkeys(setup.bot_names[places[0]] for setup in setups)
        pairs = counts[Measure("bot_win_share", f"{' then '.join(bots)} win share", places=places)]
        for (turn, ours, theirs), times in games.items():
            before, after = (share_won(places, turn, won, players, whole_win(players)) for won in (ours, theirs))
            pairs[before, after] += times
    return counts


def _of_winners(winners: int, players: int) -> dict[Measure, int]:
    share = whole_win(players) // (winners.bit_count() or 1)
    found = {Measure("win_share", f"seat {n + 1} win share"): share * (winners >> n & 1) for n in range(players)}
    found[Measure("winners", "nobody wins")] = not winners
    found[Measure("winners", "the win is shared")] = winners.bit_count() > 1
    return found


def _readings(setup: Setup, games: Columns) -> dict[Measure, Sequence[Reading]]:
    metrics = [Measure("metric", name) for name in setup.rules.compiled.metrics]
    return dict(zip([*metrics, Measure("ending", "ending")], [*games.metrics, games.reasons], strict=True))


def _of_readings(first: dict[Measure, Sequence[Reading]], second: dict[Measure, Sequence[Reading]]) -> _Counts:
    """The measures come in the order that the games bring them up, so the report does not depend on the batches."""
    counts = _Counts(Counter)
    debuts: dict[Measure, tuple[int, int, int]] = {}
    for quantity in first.keys() & second.keys():
        ranks = list(first).index(quantity), list(second).index(quantity)
        pairs = list(zip(first[quantity], second[quantity], strict=True))
        game = 0
        for pair, times in Counter(pairs).items():
            game = pairs.index(pair, game)  # a counter's keys are in the order that they first came
            for side, measure, values in _of_pair(quantity, *pair):
                counts[measure][values] += times
                debuts.setdefault(measure, (game, side, ranks[side]))
    return _Counts(Counter, {measure: counts[measure] for measure in sorted(debuts, key=debuts.__getitem__)})


def _of_pair(quantity: Measure, first: Reading, second: Reading) -> list[tuple[int, Measure, tuple[int, int]]]:
    """The measures that a pair of readings gives values to, each after the side that brought it up."""
    if isinstance(first, int) and isinstance(second, int):
        return [(0, quantity, (first, second))]
    return [
        (side, quantity._replace(label=text), (first == text, second == text))
        for side, text in enumerate(dict.fromkeys([first, second]))
        if isinstance(text, str)
    ]
