"""Draws what `look NAME` finds: a thing, a zone or the meaning of a word."""

from typing import assert_never

from rich.text import Text

from ....interpreter.session.records.boards import BoardView, Details, Meaning, ThingDetails, ZoneDetails
from .arrangement import arranged
from .board import drawn
from .layout import styled
from .panels import meaning_line
from .screen import Screen

_WIDEST_SHEET = 120


def details_lines(screen: Screen, details: Details) -> list[Text]:
    match details:
        case Meaning():
            return screen.wrap(meaning_line(details))
        case BoardView():
            return drawn([details], screen.width)
        case ZoneDetails():
            title = styled(details.title, "bold") + styled(f" ({details.visibility}, {details.count} in it)", "dim")
            return _headed(screen, title, details.description) + arranged([details.contents], screen.width)
        case ThingDetails():
            return _thing(screen, details)
        case _:
            assert_never(details)


def _thing(screen: Screen, thing: ThingDetails) -> list[Text]:
    about = ", ".join(filter(None, [thing.kind, thing.place]))
    lines = _headed(screen, styled(thing.title, "bold") + styled(f" ({about})", "dim"), thing.description)
    lines += (Text("  ") + line for line in drawn(thing.sheets, min(screen.width, _WIDEST_SHEET) - 2))
    lines += screen.wrap(styled("  " + " · ".join(thing.values))) if thing.values else []
    lines += (part for meaning in thing.abilities for part in screen.wrap(Text("  ") + meaning_line(meaning)))
    return lines + [Text("  ") + line for line in arranged(thing.panels, screen.width - 2)]


def _headed(screen: Screen, title: Text, description: str) -> list[Text]:
    return screen.wrap(title) + (screen.wrap(styled(f"  {description}", "italic")) if description else [])
