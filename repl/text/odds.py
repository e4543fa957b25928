"""Odds as tables, or as JSON."""

from fractions import Fraction
from math import sqrt

from ...grammar.diagnostics import harmless
from ...interpreter.game.records import Record
from ...interpreter.playtest.odds import Odds
from ...interpreter.playtest.plurals import counted
from .tables import bar, table_lines

LONGEST_FRACTION = 24
WORKING = "Working out the odds"


def lines(found: Odds) -> list[str]:
    """The tables, as lines of plain text with no markup."""
    drawn = [harmless(found.question), *_cautions(found)]
    heading = ("Exactly", "Chance") if found.is_exact else ("Chance",) if found.deals else ("Chance", "95% interval")

    def cells(chance: Fraction) -> tuple[str, ...]:
        if found.is_exact:
            return _exact(chance), _percent(chance)
        return (_estimate(found, chance),) if found.deals else (_estimate(found, chance), _interval(found, chance))

    if found.chance is not None:
        drawn.append(_chance_line(found, found.chance))
    for name, chances in found.totals.items():
        likeliest, rest, rows = max(chances.values()), Fraction(1), []
        for total, chance in chances.items():
            at_least = _percent(rest) if found.is_exact else _estimate(found, rest)
            rows.append((str(total), *cells(chance), at_least, bar(float(chance / likeliest))))
            rest -= chance
        drawn += table_lines((name, *heading, "At least", ""), rows, left=(0, len(heading) + 2))
        drawn.append(_mean_line(found, name))
    for title, named in ("Together", found.combinations), ("At least one", found.at_least_one), ("value", found.values):
        drawn += table_lines((title, *heading), [(name, *cells(chance)) for name, chance in named.items()])
    return drawn


def _cautions(found: Odds) -> list[str]:
    cautions = []
    if found.deals:
        cautions.append(
            f"These are estimates from {found.deals:,} fresh deals, since the cards could not be counted. "
            f"Each may be out by {100 / sqrt(found.deals):.0f} points, or by more in a long game, and "
            "an unlikely card may be missing."
        )
    if found.samples:
        cautions.append(f"This is an estimate from {counted(found.samples, 'sample')}, which may miss a rare outcome.")
    return cautions


def _chance_line(found: Odds, chance: Fraction) -> str:
    if not found.is_exact:
        interval = "" if found.deals else f" (95% interval {_interval(found, chance)})"
        return f"Chance: about {_estimate(found, chance)}{interval}"
    is_rare = Fraction(1, 10**15) < chance < Fraction(1, 10) and chance.numerator > 1
    rarity = f", or about 1 in {round(1 / chance):,}" if is_rare else ""
    return f"Chance: {_percent(chance)} (exactly {chance}{rarity})"


def _mean_line(found: Odds, name: str) -> str:
    mean = found.mean(name)
    if interval := found.mean_interval(name):
        return f"Mean: about {float(mean):.2f} (95% interval {interval[0]:.2f} to {interval[1]:.2f})"
    has_fraction = mean.denominator > 1 and _exact(mean) and found.is_exact
    return f"Mean: {float(mean):.2f}" + (f" ({mean})" if has_fraction else "")


def _exact(chance: Fraction) -> str:
    return str(chance) if len(str(chance)) <= LONGEST_FRACTION else ""


def _percent(chance: Fraction | float) -> str:
    """Never rounds a possible outcome to 0%, or an uncertain one to 100%."""
    text = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text) if 0 < chance < 1 else text


def _estimate(found: Odds, chance: Fraction) -> str:
    return f"{float(chance):.0%}" if found.deals else _percent(chance)


def _interval(found: Odds, chance: Fraction) -> str:
    return " to ".join(map(_percent, found.interval(chance) or ()))


def as_data(found: Odds) -> Record:
    def exactly(number: Fraction) -> str | None:
        return str(number) if found.is_exact else None

    def ends(key: str, interval: tuple[float, float] | None) -> Record:
        return {key: [*interval]} if interval else {}

    def both(chance: Fraction) -> Record:
        return {"chance": float(chance), "exactly": exactly(chance), **ends("interval", found.interval(chance))}

    totals = {
        name: {
            "mean": float(found.mean(name)),
            "mean_exactly": exactly(found.mean(name)),
            **ends("mean_interval", found.mean_interval(name)),
            "outcomes": [{"total": total, **both(chance)} for total, chance in chances.items()],
        }
        for name, chances in found.totals.items()
    }
    return {
        "question": found.question,
        "condition": None if found.chance is None else both(found.chance),
        "totals": totals,
        "values": {name: both(chance) for name, chance in found.values.items()},
        "combinations": {name: both(chance) for name, chance in found.combinations.items()},
        "at_least_one": {name: both(chance) for name, chance in found.at_least_one.items()},
        "deals": found.deals,
        "samples": found.samples,
    }
