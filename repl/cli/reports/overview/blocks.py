"""What a section is made of. Each block names the macro in `templates/blocks.html` that draws it."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from attrs import frozen

from .scales import Scale, Tick

Legend = Sequence[tuple[str, str]]
"""The class and the name of each series."""


@frozen
class Note:
    MACRO: ClassVar[str] = "note"

    text: str


class Mark(NamedTuple):
    """One figure and its interval. `series` is the class that gives it its colour."""

    series: str
    value: float
    low: float
    high: float
    text: str
    range: str
    real: bool = False


class Row(NamedTuple):
    label: str
    detail: str
    marks: Sequence[Mark]


@frozen
class Intervals:
    MACRO: ClassVar[str] = "intervals"

    title: str
    rows: Sequence[Row]
    scale: Scale
    legend: Legend = ()
    yardstick: float | None = None


class Column(NamedTuple):
    """A bar of a histogram and its interval, in percentages of the chart."""

    series: str
    left: float
    width: float
    height: float
    low: float
    high: float
    text: str

    @property
    def middle(self) -> float:
        return round(self.left + self.width / 2, 2)


@frozen
class Histogram:
    MACRO: ClassVar[str] = "histogram"

    title: str
    columns: Sequence[Column]
    ticks: Sequence[Tick]
    heights: Sequence[Tick]
    legend: Legend = ()


class Cell(NamedTuple):
    text: str
    detail: str = ""
    real: bool = False


@frozen
class Table:
    MACRO: ClassVar[str] = "table"

    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    folded: bool = False


@frozen
class Names:
    MACRO: ClassVar[str] = "names"
    SHOWN: ClassVar[int] = 24

    title: str
    cells: Sequence[Cell]


Block = Note | Intervals | Histogram | Table | Names


class Section(NamedTuple):
    """Its headline is also its line in the summary, which is all that is drawn if it has no blocks."""

    title: str
    headline: str
    blocks: Sequence[Block] = ()

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")
