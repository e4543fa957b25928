"""Many choices that are just cells, written as runs along the rows: `A1-G1  A2-C2  E2`."""

import re
from collections.abc import Sequence

from rich.text import Text

from ....interpreter.session.records.views import ChoiceView
from .layout import flow, run_of, styled

_FEWEST = 21
_NAME = re.compile(r"([A-Z]+)(\d+)")


def plain_cells(choices: Sequence[ChoiceView]) -> list[ChoiceView]:
    """The choices that say nothing but a cell's name, if they are too many to be worth numbering."""
    found = [
        choice
        for choice in choices
        if not choice.note
        and _NAME.fullmatch(choice.label)
        and any(each.sort == "cell" and each.text == choice.label for _, each in choice.operands)
    ]
    return found if len(found) >= _FEWEST else []


def cell_runs(choices: Sequence[ChoiceView], width: int) -> list[Text]:
    runs: list[list[str]] = []
    following = None
    for (row, column), name in sorted((_place(choice.label), choice.label) for choice in choices):
        if (row, column) != following:
            runs.append([])
        runs[-1].append(name)
        following = row, column + 1
    texts = (styled(run_of(run[0], run[-1]), "bold cyan") for run in runs)
    return flow([styled("Type a cell:"), *texts], width, "  ")


def _place(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    column = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(name[len(letters) :]), column
