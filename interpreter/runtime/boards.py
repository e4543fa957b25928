"""Which of a rulebook's boards, sheets and faces are to be drawn."""

from .model import Board, Kind, State, Thing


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


def faces_of(state: State, thing: Thing) -> list[Board]:
    """The faces of a thing's kind and of the kinds that it extends, the most general first."""
    faces, found = state.compiled.faces, list[Board]()
    kind: Kind | None = thing.kind
    while kind is not None:
        if kind in faces:
            found.insert(0, faces[kind])
        kind = kind.parent
    return found
