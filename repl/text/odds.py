"""Odds as tables, or as JSON."""

from fractions import Fraction
from math import sqrt

from ...grammar.diagnostics import harmless
from ...interpreter.game.records import Record
from ...interpreter.playtest.odds import Odds
from .tables import bar, table_lines

LONGEST_FRACTION = 24


def lines(found: Odds) -> list[str]:
    """The tables, as lines of plain text with no markup."""
    drawn = [harmless(found.question)]
    if found.deals:
        drawn.append(
            f"These are estimates from {found.deals:,} fresh deals, since the cards could not be counted. "
            f"Each may be out by {100 / sqrt(found.deals):.0f} points, or by more in a long game, and "
            "an unlikely card may be missing."
        )
    heading = ("Chance",) if found.deals else ("Exactly", "Chance")

    def cells(chance: Fraction) -> tuple[str, ...]:
        return (f"{float(chance):.0%}",) if found.deals else (_exact(chance), _percent(chance))

    for name, chances in found.totals.items():
        likeliest, rest, rows = max(chances.values()), Fraction(1), []
        for total, chance in chances.items():
            rows.append((str(total), *cells(chance), cells(rest)[-1], bar(float(chance / likeliest))))
            rest -= chance
        drawn += table_lines((name, *heading, "At least", ""), rows, left=(0, len(heading) + 2))
        mean = found.mean(name)
        has_fraction = mean.denominator > 1 and _exact(mean) and not found.deals
        drawn.append(f"Mean: {float(mean):.2f}" + (f" ({mean})" if has_fraction else ""))
    for title, named in ("Together", found.combinations), ("At least one", found.at_least_one):
        drawn += table_lines((title, *heading), [(name, *cells(chance)) for name, chance in named.items()])
    return drawn


def _exact(chance: Fraction) -> str:
    return str(chance) if len(str(chance)) <= LONGEST_FRACTION else ""


def _percent(chance: Fraction) -> str:
    """Never rounds a possible outcome to 0%, or an uncertain one to 100%."""
    text = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text) if 0 < chance < 1 else text


def as_data(found: Odds) -> Record:
    def exactly(number: Fraction) -> str | None:
        return None if found.deals else str(number)

    def both(chance: Fraction) -> Record:
        return {"chance": float(chance), "exactly": exactly(chance)}

    totals = {
        name: {
            "mean": float(found.mean(name)),
            "mean_exactly": exactly(found.mean(name)),
            "outcomes": [{"total": total, **both(chance)} for total, chance in chances.items()],
        }
        for name, chances in found.totals.items()
    }
    return {
        "question": found.question,
        "totals": totals,
        "combinations": {name: both(chance) for name, chance in found.combinations.items()},
        "at_least_one": {name: both(chance) for name, chance in found.at_least_one.items()},
        "deals": found.deals,
    }
