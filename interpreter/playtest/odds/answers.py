"""The answer to a question about odds."""

from fractions import Fraction

from attrs import field, frozen

Chances = dict[int, Fraction]

VALUE = "value"
"""The name in `Odds.totals` of the number that a formula gives."""


@frozen
class Odds:
    question: str
    totals: dict[str, Chances]
    """For each symbol of the dice, each printed number of the things drawn, or else a formula's number: the chance of
    every total, in order."""
    combinations: dict[str, Fraction]
    """For dice with several symbols, the chance of each whole roll, unless there are very many."""
    at_least_one: dict[str, Fraction]
    """For a draw, the chance that it has at least one of each thing."""
    deals: int = 0
    """If the cards could not be counted, the chances are estimates from this many fresh deals."""
    chance: Fraction | None = None
    """For a condition, the chance that it holds."""
    values: dict[str, Fraction] = field(factory=dict)
    """For a formula that gives a text, an enum value or a symbol, the chance of each."""
    samples: int = 0
    """If sampling was asked for, the chances are estimates from this many random outcomes."""

    @property
    def is_exact(self) -> bool:
        return not (self.deals or self.samples)

    def mean(self, name: str = VALUE) -> Fraction:
        return sum((total * chance for total, chance in self.totals[name].items()), Fraction())

    def at_least(self, name: str, least: int) -> Fraction:
        return sum((chance for total, chance in self.totals[name].items() if total >= least), Fraction())

    def interval(self, chance: Fraction) -> tuple[float, float] | None:
        """The 95% interval of one of the chances, if they are estimated by sampling alone."""
        if self.deals or not self.samples:
            return None
        from ..simulation.statistics import rate_interval  # the simulator is slow to import

        return rate_interval(float(chance), self.samples)

    def mean_interval(self, name: str = VALUE) -> tuple[float, float] | None:
        """Likewise for a mean. It assumes that no value lies beyond those that came up."""
        if self.deals or not self.samples:
            return None
        from ..simulation.moments import Moments
        from ..simulation.statistics import Reach, mean_interval

        sample = Moments.of_counts({total: int(each * self.samples) for total, each in self.totals[name].items()})
        return mean_interval(sample, Reach(sample.least, sample.most))
