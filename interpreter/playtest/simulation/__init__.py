"""Plays many games with bots, and reports their statistics.

`setup` says what to play, `playouts` plays it into `columns`, and `batches` spreads the games over workers. `simulator`
and `comparison` add up the results, `statistics` gives their confidence intervals, and `summary` writes the reports
that `reports` describes. `profiling` finds where the time goes.
"""

from .comparison import Comparison, compare
from .playouts import Failure
from .setup import Setup
from .simulator import GameRow, Simulation, simulate

__all__ = ["Comparison", "Failure", "GameRow", "Setup", "Simulation", "compare", "simulate"]
