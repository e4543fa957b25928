"""Asks what was rolled at the table."""

from collections import deque
from collections.abc import Callable

from ....interpreter.runtime.model import Chance, State
from ....interpreter.runtime.values import Roll, is_written
from ....interpreter.session.errors import Abandon, Quit
from ....interpreter.session.words import brief, matching
from ..drawing.screen import Screen
from .keyboard import Keyboard


class RealDice:
    """The oracle of one step. Draws and secret rolls stay with the computer."""

    def __init__(self, screen: Screen, keyboard: Keyboard, catch_up: Callable[[], object]) -> None:
        self._screen = screen
        self._keyboard = keyboard
        self._catch_up = catch_up
        self.waiting: deque[str] = deque()
        """Faces that were typed ahead, for the next dice."""

    def __call__(self, state: State, chance: Chance, lucky: int) -> int:
        if chance.sort != "roll" or chance.secret or (state.script and state.script.rolls):
            return lucky
        faces = list(dict.fromkeys(map(str, chance.outcomes)))
        while True:
            if not self.waiting:
                self._ask(chance, faces)
            text = self.waiting.popleft()
            if not text:
                return lucky
            if (place := _face_meant(text, chance, faces)) is not None:
                return place
            self.waiting.clear()
            self._screen.say(f"This die has no face '{brief(text)}'. Enter alone lets the computer roll it.", "red")

    def _ask(self, chance: Chance, faces: list[str]) -> None:
        self._catch_up()
        self._screen.say(
            f"Roll {str(chance.source) if getattr(chance.source, 'name', '') else 'a die'}: {' | '.join(faces)}", "bold"
        )

        def completions(text: str) -> list[tuple[str, int]]:
            start = text.rpartition(",")[2].lstrip()
            return [(face, len(start)) for face in faces if face.startswith(start)]

        line = self._keyboard.read("rolled> ", completions, "dice")
        if line not in faces and line.removeprefix(":") in ("undo", "quit"):
            raise Abandon if line.endswith("undo") else Quit
        numbers = line.split() if all(word.lstrip("-").isdecimal() for word in line.split()) else []
        self.waiting += numbers or [part.strip() for part in line.split(",")]


def _face_meant(text: str, chance: Chance, faces: list[str]) -> int | None:
    found = matching(text, faces)
    for written in [text, *(faces[place] for place in found if len(found) == 1)]:
        for place, face in enumerate(chance.outcomes):
            if isinstance(face, Roll) and is_written(face, written):
                return place
    return None
