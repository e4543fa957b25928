"""A grid of cells, with letters above it and numbers beside it."""

from collections import Counter

from rich.text import Text

from ....interpreter.session.records.boards import GridPanel, ItemView
from .layout import centred, flow, name_and_figure, shortened, styled
from .panels import colour, first_text, title_of

MOST_ROWS = 100


def grid(panel: GridPanel, width: int, ruled: bool, tall: bool = False) -> list[Text]:
    """Draws a grid, with cells as wide as their texts if there is room. A `tall` cell has a line for each caption."""
    margin = len(str(panel.rows)) + 1
    across, down = max(1, min(len(panel.columns), (width - margin - 1) // 2)), min(panel.rows, MOST_ROWS)
    items = {(each.row, each.column): each.item for each in panel.occupants}
    cells = [[cell_lines(items.get((row + 1, column + 1))) for column in range(across)] for row in range(down)]
    height = max(len(texts) for row in cells for texts in row) if tall else 1
    widest = max(text.cell_len for row in cells for texts in row for text in texts[:height])
    size = max(1, min(max(3, widest + 2 * ruled), (width - margin - 1) // across - 1))
    firsts = nicknamed([[texts[0] for texts in row] for row in cells], size)
    letters = (centred(styled(letter, "dim"), size) for letter in panel.columns[:across])
    lines = flow([title_of(panel)], width) if panel.title is not None else []
    lines.append(Text(" " * (margin + 1)) + Text(" ").join(letters))

    def edge(left: str, middle: str, right: str) -> list[Text]:
        return [styled(" " * margin + left + middle.join(["─" * size] * across) + right, "dim")] if ruled else []

    wall = styled("│" if ruled or size > 3 else " ", "dim")
    for number, row in enumerate(firsts, 1):
        lines += edge("├", "┼", "┤") if number > 1 else edge("┌", "┬", "┐")
        texts = (centred(shortened(text, size) if text or ruled else styled("·", "dim"), size) for text in row)
        lines.append(styled(f"{number:<{margin}}", "dim") + wall + wall.join(texts) + wall)
        for line in range(1, height):
            texts = (centred(under[line] if line < len(under) else Text(), size) for under in cells[number - 1])
            lines.append(Text(" " * margin) + wall + wall.join(texts) + wall)
    lines += edge("└", "┴", "┘")
    if across < len(panel.columns) or down < panel.rows:
        lines += flow([styled(f"… of {panel.rows} by {len(panel.columns)}", "dim")], width)
    return lines


def cell_lines(item: ItemView | None) -> list[Text]:
    return [styled(first_text(item), colour(item)), *map(styled, item.texts[1:])] if item else [Text()]


def nicknamed(texts: list[list[Text]], size: int) -> list[list[Text]]:
    """Shortens a name that is too long for its cell to its last word, unless another name ends in that word."""
    names = {name_and_figure(text)[0].plain for row in texts for text in row}
    endings = Counter(name.rpartition(" ")[2] for name in names)

    def nickname(text: Text) -> Text:
        name, figure = name_and_figure(text)
        ending = name.plain.rpartition(" ")[2]
        fitting = text.cell_len > size and len(ending) > 2 and endings[ending] == 1
        return name[len(name) - len(ending) :] + figure if fitting else text

    return [[nickname(text) for text in row] for row in texts]
