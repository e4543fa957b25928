"""The choices of a decision, numbered and, when they are many, grouped by action."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile

from rich.text import Text

from ...interpreter import Game
from ...interpreter.runtime.asking import taken_so_far, waiting_question
from ..session.entries import has_numbers
from .layout import columns, cut, flow, folded_over, hanging, styled
from .sight import Sight

_FEW = 8
_MOST_DRAWN = 600
Numbered = list[tuple[Text, str]]


def question(sight: Sight, game: Game) -> Text:
    asked = waiting_question(game.state)
    line = styled(
        game.prompt or (f"Choose {asked.name.replace('_', ' ')}" if asked and asked.name else "Choose"), "bold"
    )
    if taking := taken_so_far(game.state):
        taken, fewest, most = taking
        count = str(most) if fewest == most else f"{fewest} to {most}"
        line += styled(
            f" (take {count}; so far {sight.text(taken)})" if taken else f" (take {count}, with commas)", "dim"
        )
    return line + styled(" (in secret)" if asked and asked.secretly else "", "dim")


def menu(game: Game, width: int, height: int | None = None) -> list[Text]:
    """The roomiest layout that fits the height."""
    labels = game.choices.labels
    # Where labels are numbers, a place in the list is written as it must be typed.
    clash = has_numbers(labels) and any(label != str(number) for number, label in enumerate(labels, 1))
    shown = labels if height is None else labels[:_MOST_DRAWN]
    digits = len(str(len(shown))) + clash
    items = [
        (styled(f"{'#' * clash + str(number):>{digits}}{'' if clash else ')'} ", "bold cyan"), label)
        for number, label in enumerate(shown, 1)
    ]
    actions = [choice.action for choice in game.choices[: len(shown)]]
    groups = [[items[place] for place in run] for _, run in groupby(range(len(items)), key=actions.__getitem__)]
    layouts: list[Callable[[], list[Text]]] = [
        lambda: _in_columns(groups if len(items) > _FEW else [items], width),
        lambda: _by_stem(groups, width),
        lambda: flow(_whole(items), width, "  "),
    ]
    tried = []
    for layout in layouts:
        tried.append(layout())
        if height is None or len(tried[-1]) <= height:
            return tried[-1]
    assert height is not None
    return cut(min(tried, key=len), height, f"… `choices` lists all {len(labels)}.", width)


def _whole(items: Numbered) -> list[Text]:
    return [number + styled(label) for number, label in items]


def _rows(groups: Sequence[Numbered], fewest: int) -> Iterator[Numbered]:
    """An action with enough choices starts a row of its own; the others share."""
    for small, run in groupby(groups, key=lambda group: len(group) < fewest):
        alike = list(run)
        yield from [[item for group in alike for item in group]] if small else alike


def _in_columns(groups: Sequence[Numbered], width: int) -> list[Text]:
    lines: list[Text] = []
    for group in _rows(groups, 2):
        items = _whole(group)
        if any(item.cell_len > width for item in items):
            lines += (line for item in items for line in folded_over(item, width))
        else:
            in_a_row = flow(items, width, "   ")
            lines += in_a_row if len(in_a_row) == 1 else columns(items, width)
    return lines


def _by_stem(groups: Sequence[Numbered], width: int) -> list[Text]:
    """The words that start every label of an action are written once."""
    lines: list[Text] = []
    for group in _rows(groups, 3):
        places = zip(*(label.split(" ")[:-1] for _, label in group), strict=False)
        stem = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
        title = styled(stem + "…", "bold")
        if not stem or title.cell_len > width // 3:
            lines += flow(_whole(group), width, "  ")
        else:
            rests = _whole([(number, label[len(stem) + 1 :]) for number, label in group])
            lines += hanging(title, flow(rests, width - title.cell_len - 1, "  "), title.cell_len + 1)
    return lines
