"""All that is drawn at a decision, within the screen's height.

When room is short, what gives way first is the boards that wait for room, then a grid's lines and the menu's spacing,
then the story (which is paged instead), then the notes on the choices, and last the table and the choices themselves.
"""

from rich.text import Text

from ....interpreter import Game
from ....interpreter.session.sight import Sight
from .board import Table, heading
from .layout import cut
from .menu import Menu, question
from .screen import Screen


def decision(screen: Screen, sight: Sight, game: Game, spare: int = 0) -> list[Text]:
    width = screen.width
    top = heading(sight, sight.state.players[sight.state.seat].name, width)
    asked = cut(screen.wrap(question(sight, game)), 3, "…", width)
    room = screen.height - len(asked) - spare - 2  # the heading and the prompt
    table, choices = _fitted(Table(sight, width), Menu(game, width), room, max(0, screen.unread))
    return [top, *table, *asked, *choices]


def _fitted(table: Table, menu: Menu, room: int, news_rows: int) -> tuple[list[Text], list[Text]]:
    roomy = menu.within(room)
    for height in room - news_rows, room:
        if menu.least <= len(roomy) and (rich := table.enriched(height - len(roomy))) is not None:
            return rich, roomy
        for lines in table.whole():
            if len(lines) + menu.least <= height:
                return lines, menu.within(height - len(lines))
    choices = menu.within(max(room - len(lines), room // 3))
    return table.within(room - len(choices)), choices
