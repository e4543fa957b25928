"""Sorts a view's panels into the parts of a table, and works out what a click on each thing could choose."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from attrs import evolve

from ....interpreter.game.operands import Operand
from ....interpreter.session import View
from ....interpreter.session.records.boards import (
    CardsPanel,
    DicePanel,
    GridPanel,
    ItemView,
    ListPanel,
    MapPanel,
    PanelView,
    TablePanel,
    TextPanel,
)
from ....interpreter.session.records.views import ChoiceView, DecisionView, StoryLine

_PLAYERS_ZONE = re.compile(r"player(\d+)\.")
_PLAYERS_TITLE = re.compile(r"Player (\d+)\b")
FACE_DOWN = "?"
"""Starts the id that stands for an unseen card. The index of its choice follows."""
_MOST_OFFERED, _MOST_ROLLS = 24, 4
_MOVES_THAT_DICE_STAY = 3


class Arrangement(NamedTuple):
    rivals: dict[int, list[PanelView]]
    """The panels of each other seat, which are drawn across the table."""
    shared: list[PanelView]
    own: list[PanelView]
    extra: list[PanelView]
    """Those of the boards that are drawn only `if room`."""

    def panels(self) -> Iterator[PanelView]:
        for part in *self.rivals.values(), self.shared, self.own, self.extra:
            yield from part


def arranged(view: View, reader: int, private: Iterable[PanelView]) -> Arrangement:
    """Boards often show only the chooser's hand, so the reader's `private` zones are added if no board has them."""
    found = Arrangement({}, [], [], [])
    for board in view.boards:
        for panel in filter(_has_contents, board.panels):
            seat = _seat_of(panel)
            if board.if_room:
                found.extra.extend([panel] * (not _is_vacant(panel)))
            elif seat is None:
                found.shared.append(panel)
            elif seat == reader:
                found.own.append(panel)
            else:  # a board that was written for one screen calls the chooser's hand "Your hand"
                title = panel.title and re.sub(r"^[Yy]our\b", f"Player {seat + 1}'s", panel.title)
                found.rivals.setdefault(seat, []).append(evolve(panel, title=title))
    shown = thing_ids(found.panels())
    found.own.extend(panel for panel in private if not thing_ids([panel]) & shown)
    return found


def _has_contents(panel: PanelView) -> bool:
    """An empty zone keeps its place on the table, but an empty text or table is left out."""
    if isinstance(panel, TextPanel):
        return bool(panel.text.strip())
    return bool(getattr(panel, "rows", True) and getattr(panel, "meanings", True))


def _is_vacant(panel: PanelView) -> bool:
    if isinstance(panel, CardsPanel):
        return not (panel.cards or panel.unseen)
    return isinstance(panel, ListPanel) and not panel.items


def _seat_of(panel: PanelView) -> int | None:
    """The seat whose zone the panel shows, or with whose name its title starts."""
    found = _PLAYERS_ZONE.match(getattr(panel, "zone", None) or "") or _PLAYERS_TITLE.match(panel.title or "")
    return int(found[1]) - 1 if found else None


def items_of(panel: PanelView) -> Iterable[ItemView]:
    match panel:
        case CardsPanel():
            return panel.cards
        case ListPanel():
            return panel.items
        case TablePanel():
            return panel.rows
        case GridPanel():
            return (each.item for each in panel.occupants)
        case MapPanel():
            return (each.item for each in panel.places)
    return ()


def has_faces(panel: PanelView) -> bool:
    """Whether it draws its things, rather than only naming them."""
    return isinstance(panel, CardsPanel | GridPanel | MapPanel)


def thing_ids(panels: Iterable[PanelView]) -> set[str]:
    return {item.thing.id for panel in panels for item in items_of(panel) if item.thing and item.thing.id}


def die_id(face: str) -> str:
    """Dice have no ids of their own, so all that show one face stand for each other."""
    return f"={face.encode().hex()}"


def dice_ids(panels: Iterable[PanelView]) -> set[str]:
    return {die_id(face) for panel in panels if isinstance(panel, DicePanel) for face in panel.faces}


def _flat(operand: Operand) -> list[Operand]:
    return [each for item in operand.value for each in _flat(item)] if isinstance(operand.value, tuple) else [operand]


def _involved(choice: ChoiceView) -> list[list[Operand]]:
    """In the order in which they are clicked. The items of a list may be clicked in any order."""
    owners = [choice.owner] if choice.owner and not (choice.owner.id or "").startswith("player") else []
    operands = [*owners, *(each for _, each in choice.operands)]
    if len(operands) == 1 and operands[0].sort == "thing" and operands[0].id is None:
        return [[evolve(operands[0], id=f"{FACE_DOWN}{choice.index}")]]
    return [
        [evolve(each, id=die_id(each.value)) if isinstance(each.value, str) else each for each in _flat(operand)]
        for operand in operands
    ]


def offered_ids(decision: DecisionView, drawn: Collection[str]) -> list[str]:
    """The things that choices involve and that no board draws, if there are few enough to lay out."""
    operands = (each for choice in decision.choices for group in _involved(choice) for each in group)
    found = dict.fromkeys(each.id for each in operands if each.sort == "thing" and each.id and each.id not in drawn)
    return [*found] if len(found) <= _MOST_OFFERED else []


def clicks(choice: ChoiceView, drawn: Collection[str]) -> list[list[str]]:
    """The ids to click on in order to make the choice. `drawn` has a grid's id for each of its cells."""
    groups = (
        [each.id for each in group if each.id and each.id.partition(":")[0] in drawn] for group in _involved(choice)
    )
    return [group for group in groups if group]


def latest_rolls(log: Sequence[StoryLine], panels: Iterable[PanelView]) -> list[StoryLine]:
    """The dice of the last move that rolled any, if it is recent, unless a board shows dice itself."""
    if any(isinstance(panel, DicePanel) for panel in panels):
        return []
    last = max((place for place, line in enumerate(log) if line.sort == "roll"), default=-1)
    if sum(line.sort == "choice" for line in log[last:]) >= _MOVES_THAT_DICE_STAY:
        return []
    move = takewhile(lambda line: line.sort != "choice", reversed(log[: last + 1]))
    return [line for line in move if line.sort == "roll"][:_MOST_ROLLS][::-1]
