"""Sorts a view's panels into the parts of a table, and works out what a click on each thing could choose."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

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


def arranged(view: View, reader: int) -> Arrangement:
    found = Arrangement({}, [], [], [])
    for board in view.boards:
        for panel in filter(_has_contents, board.panels):
            seat = _seat_of(panel)
            if board.if_room:
                found.extra.extend([panel] * (not _is_vacant(panel)))
            elif seat is None:
                found.shared.append(panel)
            else:
                (found.own if seat == reader else found.rivals.setdefault(seat, [])).append(panel)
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


def _flat(operand: Operand) -> list[Operand]:
    return [each for item in operand.value for each in _flat(item)] if isinstance(operand.value, tuple) else [operand]


def _involved(choice: ChoiceView) -> list[list[Operand]]:
    """In the order in which they are clicked. The items of a list may be clicked in any order."""
    has_owner = choice.owner and not (choice.owner.id or "").startswith("player")
    return [_flat(each) for each in [choice.owner] * bool(has_owner) + [each for _, each in choice.operands] if each]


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
