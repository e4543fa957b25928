"""The odds of each symbol's total in a sum of dice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from ...game.errors import SetupError
from ...runtime.values import PIPS, EnumValue, face, face_text
from .answers import Chances, Odds
from .questions import Term, dice_of

MOST_WORK = 2_000_000
MOST_COMBINATIONS = 40


def dice_odds(text: str, terms: Sequence[Term]) -> Odds:
    symbols = sorted({symbol for term in terms for die in dice_of(term) for shown in die for symbol in shown.amounts})
    symbols = symbols or [PIPS]
    dice = [
        [tuple(term.sign * shown.amounts.get(symbol, 0) for symbol in symbols) for shown in die]
        for term in terms
        for die in [*dice_of(term)] * term.times
    ]
    totals = {
        symbol.name: _total([shown[place] for shown in die] for die in dice) for place, symbol in enumerate(symbols)
    }
    return Odds(text, totals, _combinations(dice, symbols) if len(symbols) > 1 else {}, {})


def _total(dice: Iterable[list[int]]) -> Chances:
    import icepool

    total, work = icepool.Die([0]), 0
    for faces in dice:
        die = icepool.Die(faces)
        if (work := work + len(total) * len(die)) > MOST_WORK:
            raise SetupError("these dice have too many totals to work out exactly. Try fewer.")
        total += die
    return {outcome: Fraction(ways, total.denominator()) for outcome, ways in total.items()}


def _combinations(dice: Sequence[list[tuple[int, ...]]], symbols: Sequence[EnumValue]) -> dict[str, Fraction]:
    import icepool

    total = icepool.Die([icepool.Vector([0] * len(symbols))])
    for faces in dice:
        total += icepool.Die(Counter(map(icepool.Vector, faces)))
        if len(total) > MOST_COMBINATIONS:
            return {}
    likeliest = sorted(total.items(), key=lambda pair: -pair[1])
    return {_written(symbols, amounts): Fraction(ways, total.denominator()) for amounts, ways in likeliest}


def _written(symbols: Sequence[EnumValue], amounts: Iterable[int]) -> str:
    shown: Mapping[EnumValue, int] = face(zip(symbols, amounts, strict=True)).amounts
    return face_text(shown)
