"""Which of a rulebook's boards and sheets are to be drawn."""

from .model import Board, State, Thing


def current_boards(state: State) -> list[Board]:
    """The boards for the running phases, and those for the end of the game once it is over."""
    running, over = state.running(), state.ending is not None
    return [
        board
        for board in state.compiled.boards
        if (over if board.at_end else not board.phases or any(phase in running for phase in board.phases))
    ]


def sheets_of(state: State, thing: Thing) -> list[Board]:
    """The sheets of a thing's kind and of the kinds that it extends, the most general first."""
    fitting = [sheet for sheet in state.compiled.sheets if sheet.kind and thing.kind.is_a(sheet.kind)]
    return sorted(fitting, key=lambda sheet: sheet.kind.number if sheet.kind else 0)
