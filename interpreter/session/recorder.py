"""What is noted of every step as it is played."""

from collections.abc import Callable, Hashable
from typing import Any

from ..game.history import Act
from ..runtime.model import EVERYONE, Cell, Chance, Routine, State, Thing, Watcher, Zone
from ..runtime.secrets import zone_viewers
from .debugger.subjects import abilities_subjects, changed_subjects, entered_subjects, moved_subjects
from .narration import Line, Narrator, track_viewers


class Recorder(Narrator):
    """Beside the story: whether anything came to light, and what was touched, so that `why` knows where to look."""

    def __init__(self, lines: list[Line], state: State, act: Act) -> None:
        super().__init__(lines)
        self.begin(act)
        self.act = act
        self.state = state
        self.met: list[tuple[Chance, int]] = []
        self.touched: set[Hashable] = set()
        self._shown = False

    @property
    def revealing(self) -> bool:
        return self._shown or bool(self.met)

    def entered(self, state: State, routine: Routine) -> None:
        self.touched.update(entered_subjects(routine))

    def said(self, state: State, text: str) -> None:
        super().said(state, text)
        self._shown |= state.compiled.secret_values  # it may tell of a secret choice or roll

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Any) -> None:
        super().changed(state, owner, name, slot, old)
        self.touched.update(changed_subjects(owner, name, slot) if state.values[slot] != old else ())
        self._shown |= state.compiled.secret_values and track_viewers(state, owner, name) == EVERYONE

    def abilities_changed(self, state: State, thing: Thing) -> None:
        self.touched.update(abilities_subjects(thing))
        self._shown |= state.compiled.secret_values and track_viewers(state, thing, "abilities") == EVERYONE

    def revealed(self, state: State, thing: Thing, seen: int) -> None:
        super().revealed(state, thing, seen)
        self._shown = True

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        super().moved(state, thing, source, target)
        self.touched.update(moved_subjects(thing, source, target))
        zone = target.zone if isinstance(target, Cell) else target
        if source and zone:
            self._shown |= bool(zone_viewers(state, zone) & ~zone_viewers(state, source))


class Chorus(Watcher):
    """Passes all that it hears to those of several watchers that listen for it."""

    def __init__(self, *watchers: Watcher) -> None:
        for name, deaf in vars(Watcher).items():
            if callable(deaf):
                methods = [getattr(each, name) for each in watchers if getattr(type(each), name) is not deaf]
                setattr(self, name, methods[0] if len(methods) == 1 else _to_all(methods))


def _to_all(methods: list[Callable[..., None]]) -> Callable[..., None]:
    def call(*arguments: Any) -> None:
        for method in methods:
            method(*arguments)

    return call
