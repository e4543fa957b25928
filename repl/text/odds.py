"""Exact odds as tables, or as JSON."""

from fractions import Fraction

from ...grammar.diagnostics import harmless
from ...interpreter.game.records import Record
from ...interpreter.playtest.odds import Odds
from .tables import bar, table_lines

LONGEST_FRACTION = 24


def lines(found: Odds) -> list[str]:
    """The tables, as lines of plain text with no markup."""
    drawn = [harmless(found.question)]
    for name, chances in found.totals.items():
        likeliest, rest, rows = max(chances.values()), Fraction(1), []
        for total, chance in chances.items():
            rows.append((str(total), _exact(chance), _percent(chance), _percent(rest), bar(float(chance / likeliest))))
            rest -= chance
        drawn += table_lines((name, "Exactly", "Chance", "At least", ""), rows, left=(0, 4))
        mean = found.mean(name)
        drawn.append(f"Mean: {float(mean):.2f}" + (f" ({mean})" if mean.denominator > 1 and _exact(mean) else ""))
    for title, named in ("Together", found.combinations), ("At least one", found.at_least_one):
        drawn += table_lines((title, "Exactly", "Chance"), [(n, _exact(c), _percent(c)) for n, c in named.items()])
    return drawn


def _exact(chance: Fraction) -> str:
    return str(chance) if len(str(chance)) <= LONGEST_FRACTION else ""


def _percent(chance: Fraction) -> str:
    """Never rounds a possible outcome to 0%, or an uncertain one to 100%."""
    text = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text) if 0 < chance < 1 else text


def as_data(found: Odds) -> Record:
    def both(chance: Fraction) -> Record:
        return {"chance": float(chance), "exactly": str(chance)}

    totals = {
        name: {
            "mean": float(found.mean(name)),
            "mean_exactly": str(found.mean(name)),
            "outcomes": [{"total": total, **both(chance)} for total, chance in chances.items()],
        }
        for name, chances in found.totals.items()
    }
    return {
        "question": found.question,
        "totals": totals,
        "combinations": {name: both(chance) for name, chance in found.combinations.items()},
        "at_least_one": {name: both(chance) for name, chance in found.at_least_one.items()},
    }
