"""Asks what happened at a real table."""

from collections.abc import Sequence
from typing import assert_never

from ...interpreter.session.records.updates import (
    CardRequest,
    HandOverRequest,
    OutcomeRequest,
    RollRequest,
    TableRequest,
)
from ...interpreter.session.words import matching
from .errors import Quit
from .terminal import Terminal

_LONGEST_LIST = 200
"""The longest list of cards that is printed, in characters. Tab completion still offers a longer one."""


def ask(terminal: Terminal, request: TableRequest) -> str | None:
    """Returns the line that was typed, or `None` if the player typed `undo`."""
    screen = terminal.screen
    match request:
        case RollRequest():
            screen.say(f"Roll {request.die or 'a die'}: {' | '.join(request.faces)}", "bold")
            line = _read_faces(terminal, request.faces)
            return None if _is_undo(line, request.faces) else line
        case CardRequest():
            if request.choice:
                screen.say(request.choice, "dim")
            listed = " | ".join(request.cards)
            screen.say(f"{request.origin}: {listed if len(listed) <= _LONGEST_LIST else 'which card?'}", "bold")
            line = _read_cards(terminal, request.cards, several=True)
            return None if _is_undo(line, request.cards) else line
        case OutcomeRequest():
            pile = f" from {request.pile}" if request.pile else ""
            screen.say(f"This depends on a face-down card{pile}. Which is it?", "bold")
            for number, outcome in enumerate(request.outcomes, 1):
                screen.say(f"  #{number} {outcome}")
            line = _read_cards(terminal, request.outcomes, several=False)
            return None if _is_undo(line, request.outcomes) else line
        case HandOverRequest():
            if _is_undo(terminal.ask_to_pass(request.seat), ()):
                return None
            screen.clear()
            return ""
        case _:
            assert_never(request)


def _is_undo(line: str, answers: Sequence[str]) -> bool:
    """Whether the line is the command `undo`. Raises `Quit` for `quit`. A valid answer is never read as a command."""
    command = "" if line in answers else line.removeprefix(":")
    if command == "quit":
        raise Quit
    return command == "undo"


def _read_faces(terminal: Terminal, faces: Sequence[str]) -> str:
    def completions(text: str) -> list[tuple[str, int]]:
        start = text.rpartition(",")[2].lstrip()
        return [(face, len(start)) for face in faces if face.startswith(start)]

    return terminal.keyboard.read("rolled> ", completions, "dice")


def _read_cards(terminal: Terminal, labels: Sequence[str], several: bool) -> str:
    def completions(text: str) -> list[tuple[str, int]]:
        start = (text.rpartition(",")[2] if several else text).lstrip()
        return [(labels[place], len(start)) for place in (matching(start, labels) if start else range(len(labels)))]

    return terminal.keyboard.read("drawn> ", completions, ("cards", terminal.session.holder))
