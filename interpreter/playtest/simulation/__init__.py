"""Many games, summed up."""

from .comparison import Comparison, compare
from .playouts import Failure
from .setup import Setup
from .simulator import GameRow, Simulation, simulate

__all__ = ["Comparison", "Failure", "GameRow", "Setup", "Simulation", "compare", "simulate"]
