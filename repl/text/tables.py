"""Tables and bars as plain text. rich's own tables would crop figures to fit the width, and read names as markup."""

import sys
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ...grammar.diagnostics import harmless

BAR_WIDTH = 30


def bar(part: float) -> str:
    """A bar that fills this share of the full width."""
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return "#" * round(part * BAR_WIDTH)
    whole, eighths = divmod(max(round(part * BAR_WIDTH * 8), part > 0), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def table_lines(heads: Sequence[str], rows: Iterable[Sequence[str]], left: Iterable[int] = (0,)) -> list[str]:
    """Columns are aligned right, except those whose indexes are in `left`. An empty column is left out."""
    lines = [[harmless(" ".join(cell.split())) for cell in row] for row in [heads, *rows]]
    shown = [column for column in range(len(heads)) if any(line[column] for line in lines[1:])]
    if not shown:
        return []
    widths, lefts = {column: max(cell_len(line[column]) for line in lines) for column in shown}, set(left)
    drawn = [""]
    for line in lines:
        padded = [(line[column], " " * (widths[column] - cell_len(line[column])), column in lefts) for column in shown]
        drawn.append("  ".join(cell + room if leads else room + cell for cell, room, leads in padded).rstrip())
    return drawn
