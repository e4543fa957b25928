"""Draws the boards, the prompt and the choices of a decision within the screen's height.

When room is short, these are given up in order: the `if room` boards, a grid's lines and the menu's spacing, the story
(which is paged instead), the notes on the choices, and finally parts of the table and of the choices themselves.
"""

from rich.text import Text

from ....interpreter.session.records.views import DecisionView, View
from .board import BoardDrawing, heading
from .layout import cut
from .menu import Menu, question
from .screen import Screen


def decision(screen: Screen, view: View, asked: DecisionView, who: str, spare: int = 0) -> list[Text]:
    """The lines to show, leaving `spare` rows of the screen free below them."""
    width = screen.width
    top = heading(who, view.phases, width)
    prompt = cut(screen.wrap(question(asked, view.waiting)), 3, "…", width)
    room = screen.height - len(prompt) - spare - 2  # the heading, and the line to type on
    drawing, menu = BoardDrawing(view.boards, width), Menu(asked.choices, width)
    table, choices = _fitted(drawing, menu, room, max(0, screen.unread))
    return [top, *table, *prompt, *choices]


def _fitted(table: BoardDrawing, menu: Menu, room: int, news_rows: int) -> tuple[list[Text], list[Text]]:
    roomy = menu.within(room)
    for height in room - news_rows, room:
        if menu.least <= len(roomy) and (rich := table.enriched(height - len(roomy))) is not None:
            return rich, roomy
        for lines in table.whole():
            if len(lines) + menu.least <= height:
                return lines, menu.within(height - len(lines))
    choices = menu.within(max(room - len(lines), room // 3))
    return table.within(room - len(choices)), choices
