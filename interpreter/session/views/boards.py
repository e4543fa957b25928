"""Runs the rulebook's boards for one reader."""

from collections.abc import Sequence
from contextlib import suppress

from ...game.errors import SecretError
from ...game.ids import Ids
from ...runtime.boards import current_boards
from ...runtime.errors import RuleError
from ...runtime.model import Board, Panel, Thing
from ..records.boards import BoardView, PanelView
from ..sight import Sight
from .default_board import default_panels
from .panels import panel_view, shown


def table_boards(sight: Sight, ids: Ids) -> tuple[BoardView, ...]:
    """The boards that apply now, or a default one where the rulebook gives none."""
    state, boards = sight.state, _applying(sight)
    if boards or (state.compiled.boards and state.frame):
        return run_boards(sight, ids, boards)
    return (board_view(sight, ids, list(default_panels(sight))),)


def private_zones(sight: Sight, ids: Ids, seat: int) -> tuple[PanelView, ...]:
    """The player's hand, and any other zone with things in it that only that player sees."""
    state = sight.state
    zones = (zone for zone in state.players[seat].zones if zone.plan.visibility == "private")
    used = (zone for zone in zones if state.contents[zone.index] and not zone.plan.bookkeeping)
    return tuple(panel_view(sight, ids, shown(sight.text(zone), zone)) for zone in used)


def run_boards(sight: Sight, ids: Ids, boards: Sequence[Board], owner: Thing | None = None) -> tuple[BoardView, ...]:
    """Runs the boards. One that reads a secret stops at that line, and one with a mistake shows the error.

    The boards of a kind need an `owner`, which is the thing to show.
    """
    results: list[list[Panel]] = []
    for board in boards:
        if board.alone:
            results = [[panel for panel in earlier if panel.style == "status"] for earlier in results]
        panels: list[Panel] = []
        results.append(panels)
        try:
            with suppress(SecretError):
                sight.run(board.draw, panels, owner)
        except RuleError as error:
            panels.insert(0, shown(None, f"{error.diagnostic.span}: {error.diagnostic.message}"))
    return tuple(board_view(sight, ids, panels, board.if_room) for board, panels in zip(boards, results, strict=True))


def board_view(sight: Sight, ids: Ids, panels: Sequence[Panel], if_room: bool = False) -> BoardView:
    status = tuple(sight.text(panel.value) for panel in panels if panel.style == "status")
    others = tuple(panel_view(sight, ids, panel) for panel in panels if panel.style != "status")
    return BoardView(status, others, if_room)


def _applying(sight: Sight) -> list[Board]:
    """The boards that apply now. Those of outer phases come first, and those for the end of the game last."""
    state, running = sight.state, sight.state.running()
    depth = {routine: place for place, routine in enumerate(running, 1)}
    boards = current_boards(state)
    return sorted(boards, key=lambda each: (each.at_end, max((depth.get(p, 0) for p in each.phases), default=0)))
