"""All that a page draws of the game at one moment, read from one viewpoint."""

from ....interpreter import RuleError
from ....interpreter.session import Viewpoint
from ..table import Table
from .arrangement import arranged, clicks, dice_ids, has_faces, latest_rolls, offered_ids, thing_ids

_LOG_LINES = 60


class Scene:
    def __init__(self, table: Table, viewpoint: Viewpoint) -> None:
        self._hides_who_waits = table.session.asking_secretly
        try:
            view, fault = viewpoint.view(), ""
        except RuleError as error:
            view, fault = viewpoint.view(with_decision=False), table.failure(str(error))
        self._view, decision, log = view, view.decision, viewpoint.log(_LOG_LINES)
        self._private = () if decision or view.result else viewpoint.private_zones()
        panels = [*(panel for board in view.boards for panel in board.panels), *self._private]
        players = {seat.id for seat in view.seats if seat.id}
        with_faces = thing_ids(filter(has_faces, panels))
        offered = offered_ids(decision, players | with_faces) if decision else []
        self._values: dict[str, object] = {
            "view": view,
            "fault": fault,
            "offered": offered,
            "pieces": viewpoint.pieces({*with_faces, *offered}),
            "rolls": latest_rolls(log, panels),
            "stand_ins": viewpoint.stand_ins() if decision else {},
            "log": log,
            "is_whole_log": len(log) < _LOG_LINES,
        }
        self._off_the_boards = {*players, *offered}

    def values(self, reader: int) -> dict[str, object]:
        """For the templates, with the table turned to this reader's seat."""
        view, layout = self._view, arranged(self._view, reader, self._private)
        zones = {getattr(panel, "zone", None) or "" for panel in layout.panels()}
        drawn = thing_ids(layout.panels()) | dice_ids(layout.panels()) | zones | self._off_the_boards
        return self._values | {
            "layout": layout,
            "waiting": [seat for seat in view.waiting if seat == reader or not self._hides_who_waits],
            "choices": [(choice, clicks(choice, drawn)) for choice in view.decision.choices] if view.decision else [],
        }
