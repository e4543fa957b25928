"""Many games, summed up."""

from .comparing import Comparison, compare
from .playing import Failure
from .running import Row, Simulation, simulate
from .setup import Setup

__all__ = ["Comparison", "Failure", "Row", "Setup", "Simulation", "compare", "simulate"]
