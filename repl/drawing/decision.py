"""All that is drawn at a decision, within the screen's height."""

from rich.text import Text

from ...interpreter import Game
from .board import board, heading
from .layout import cut
from .menu import menu, question
from .screen import Screen
from .sight import Sight

_NEWS_ROWS = 4
"""Kept for what has just happened, unless that would cut the table short."""


def decision(screen: Screen, sight: Sight, game: Game, news_rows: int, spare: int = 0) -> list[Text]:
    width = screen.width
    top = heading(sight, sight.state.players[sight.state.seat].name, width)
    asked = cut(screen.wrap(question(sight, game)), 3, "…", width)
    room = screen.height - len(asked) - spare - 2  # the heading and the prompt
    table, choices = board(sight, width), menu(game, width, room)
    ample = room - min(news_rows, _NEWS_ROWS)
    if len(table) + len(choices) > ample:
        choices = menu(game, width, max(ample - len(table), room // 3))
    if len(table) + len(choices) > room:
        table = board(sight, width, room - len(choices))
    return [top, *table, *asked, *choices]
