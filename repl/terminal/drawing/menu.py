"""The choices of a decision, numbered and, when they are many, grouped by action."""

from collections.abc import Container, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from rich.text import Text

from ....interpreter.session.records.views import ChoiceView, DecisionView
from ....interpreter.session.words import has_numbers
from .cell_runs import cell_runs, plain_cells
from .choice_rows import MenuItem, noted_layouts, plain_layouts
from .layout import clipped, cut, flow, styled

_MOST_DRAWN = 600
_MOST_PACKED = 4
_NOTES_CUT = "… `choices` says what each does."


def question(decision: DecisionView, waiting: Sequence[int]) -> Text:
    line = styled(decision.prompt, "bold")
    if (selection := decision.selection) and (selection.fewest, selection.most) != (1, 1):
        taken = ", ".join(each.text for each in selection.taken)
        how = f"; so far {taken}" if selection.taken else ", with commas" if selection.most > 1 else ""
        line += styled(f" (take {selection.how_many}{how})", "dim")
    others = [str(seat + 1) for seat in waiting if seat != decision.seat] * decision.together
    remarks = ["in secret"] * decision.secret + ([_yet_to_choose(others)] if others else [])
    return line + styled(f" ({'; '.join(remarks)})" if remarks else "", "dim")


def _yet_to_choose(others: Sequence[str]) -> str:
    who = f"Players {', '.join(others[:-1])} and {others[-1]} have" if others[1:] else f"Player {others[0]} has"
    return f"{who} yet to choose"


class MenuBlock(NamedTuple):
    """One action's choices, or a run of those that have no notes."""

    items: list[MenuItem]
    roomy: list[Text]
    tight: list[Text]


class Menu:
    def __init__(self, choices: Sequence[ChoiceView], width: int, most: int | None = _MOST_DRAWN) -> None:
        """If `most` is `None`, every choice is listed with its number."""
        self._width, self._count = width, len(choices)
        cells = plain_cells(choices) if most else []
        in_runs = {choice.index for choice in cells}
        self._items = _items(choices, most, in_runs)
        self._runs = cell_runs(cells, width) if cells else []

    @cached_property
    def _plain(self) -> list[list[Text]]:
        layouts = plain_layouts(self._items, self._width) if self._items else [[]]
        return [self._runs + layout for layout in layouts]

    @cached_property
    def _blocks(self) -> list[MenuBlock]:
        noted, width = {item.action for item in self._items if item.note}, self._width
        runs = [list(run) for _, run in groupby(self._items, lambda item: item.action in noted and item.action)]
        singly = [run for run in runs if len(run) == 1 or len({item.note for item in run}) > 1]
        column = min(width // 3, max((item.text().cell_len for run in singly for item in run if item.note), default=0))
        blocks = []
        for run in runs if noted else ():
            layouts = noted_layouts(run, width, column) if run[0].action in noted else [*plain_layouts(run, width)]
            blocks.append(MenuBlock(run, layouts[0], min(reversed(layouts), key=len)))
        return blocks

    @property
    def least(self) -> int:
        """The fewest rows that leave nothing out, and are not crowded."""
        if self._blocks:
            return len(self._runs) + sum(len(block.tight) for block in self._blocks)
        return min(map(len, self._plain))

    def in_full(self) -> list[Text]:
        return [line for block in self._blocks for line in block.roomy] or self._plain[0]

    def within(self, height: int) -> list[Text]:
        """The roomiest layout that fits."""
        if self._blocks and (lines := self._noted_within(height - len(self._runs))):
            return self._runs + lines
        remark = self._remark() if self._blocks else []
        for lines in [*(layout + remark for layout in self._plain), *self._plain]:
            if len(lines) <= height:
                return lines
        return cut(min(self._plain, key=len), height, f"… `choices` lists all {self._count}.", self._width)

    def _noted_within(self, height: int) -> list[Text] | None:
        """Fits the choices and their notes into a height, or returns `None`.

        It first tightens the blocks where that saves most. Then blocks share rows, and the last lose their notes.
        """
        blocks = self._blocks
        drawn = [block.roomy for block in blocks]
        for place in sorted(range(len(blocks)), key=lambda place: len(blocks[place].tight) - len(drawn[place])):
            if sum(map(len, drawn)) > height:
                drawn[place] = blocks[place].tight
        if sum(map(len, drawn)) <= height:
            return [line for part in drawn for line in part]
        for kept in reversed(range(1, min(_MOST_PACKED * height, len(blocks)) + 1)):
            lines = self._packed(blocks[:kept])
            if len(lines) <= height and (rest := [item for block in blocks[kept:] for item in block.items]):
                lines += min(plain_layouts(rest, self._width), key=len) + self._remark() * any(i.note for i in rest)
            if len(lines) <= height:
                return lines
        return None

    def _packed(self, blocks: Sequence[MenuBlock]) -> list[Text]:
        lines: list[Text] = []
        for short, run in groupby(blocks, lambda block: len(block.tight) == 1):
            rows = [line for block in run for line in block.tight]
            lines += flow(rows, self._width, "   ") if short else rows
        return lines

    def _remark(self) -> list[Text]:
        return [clipped(styled(_NOTES_CUT, "dim"), self._width)]


def _counted(choice: ChoiceView) -> str:
    return f"{choice.label} \N{MULTIPLICATION SIGN}{choice.copies}" if choice.copies > 1 else choice.label


def _items(choices: Sequence[ChoiceView], most: int | None, left_out: Container[int]) -> list[MenuItem]:
    labels = [choice.label for choice in choices]
    # Where labels are numbers, a place in the list is written as it must be typed.
    clash = has_numbers(labels) and any(label != str(number) for number, label in enumerate(labels, 1))
    digits = len(str(len(labels[:most]))) + clash
    numbers = (f"{'#' * clash + str(number):>{digits}}{'' if clash else ')'} " for number in range(1, len(labels) + 1))
    listed = (pair for pair in zip(numbers, choices, strict=True) if pair[1].index not in left_out)
    return [
        MenuItem(styled(number, "bold cyan"), _counted(choice), choice.action, choice.note)
        for number, choice in islice(listed, most)
    ]
