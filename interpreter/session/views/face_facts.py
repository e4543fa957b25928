"""Remembers what faces need from the rulebook's declarations, since every card in sight is drawn on every move."""

from weakref import WeakKeyDictionary

from ...game.engine import Engine
from ...runtime.model import Thing
from ..declarations import keyword_meanings, kind_number, show_changes
from ..records.faces import Paragraph
from ..sight import Sight

_MOST_WORDS = 4096


class FaceFacts:
    """It refers to nothing of its engine's, so that the engine can be freed."""

    def __init__(self) -> None:
        self._show_changes: dict[int, bool] = {}
        self._kind_numbers: dict[str, int] = {}
        self._meanings: dict[str, tuple[Paragraph, ...]] = {}

    def show_changes(self, sight: Sight, thing: Thing) -> bool:
        if thing.kind.number not in self._show_changes:
            self._show_changes[thing.kind.number] = show_changes(sight.engine, thing)
        return self._show_changes[thing.kind.number]

    def kind_number(self, sight: Sight, thing: Thing) -> int:
        if thing.kind.name not in self._kind_numbers:
            self._kind_numbers[thing.kind.name] = kind_number(sight.engine, thing.kind.name)
        return self._kind_numbers[thing.kind.name]

    def meanings(self, sight: Sight, word: str) -> tuple[Paragraph, ...]:
        """A paragraph for each meaning of an ability or a term, or the word alone if it has none."""
        if word not in self._meanings:
            if len(self._meanings) >= _MOST_WORDS:
                self._meanings.clear()
            heading = word[:1].upper() + word[1:]
            found = tuple(Paragraph(each.text, f"{heading}:") for each in keyword_meanings(sight.engine, word))
            self._meanings[word] = found or (Paragraph("", heading),)
        return self._meanings[word]


_FACTS = WeakKeyDictionary[Engine, FaceFacts]()


def face_facts(engine: Engine) -> FaceFacts:
    return _FACTS.get(engine) or _FACTS.setdefault(engine, FaceFacts())
