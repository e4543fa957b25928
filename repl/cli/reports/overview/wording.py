"""Phrases that the sections share."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from .....interpreter.playtest.simulation.reports import DistributionReport
from ..formatting import between, number, outward, percent
from .blocks import Cell


def share(value: float, interval: Sequence[float]) -> str:
    """Such as "40.1% (37.9% to 42.3%)"."""
    return f"{percent(value)} ({between(interval, rate=True)})"


def signed(value: float, rate: bool = True) -> str:
    """A difference of rates is in percentage points."""
    return f"{round(100 * value, 1) + 0.0:+,.1f}" if rate else f"{round(value, 2) + 0.0:+,.2f}"


def signed_range(interval: Sequence[float], rate: bool = True) -> str:
    return " to ".join(signed(end, rate) for end in outward(interval, 3 if rate else 2))


def mean_cell(found: DistributionReport | None) -> Cell:
    if found is None or found["mean"] is None:
        return Cell("")
    return Cell((percent if found["flag"] else number)(found["mean"]), between(found["interval"], found["flag"]))


def listed(items: Sequence[str], most: int = 4) -> str:
    """Such as "a, b and c", or "a, b, c, d and 3 more"."""
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def file_name(path: str) -> str:
    """A page is shared, so it does not name the folders of whoever made it. Either sort of slash may divide them."""
    return PureWindowsPath(path).name
