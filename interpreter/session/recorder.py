"""The watchers that record each step as it is played."""

from collections.abc import Callable, Hashable

from ..game.history import Act, ChanceResult
from ..runtime.model import EVERYONE, Cell, Move, Player, Routine, State, Thing, Value, Watcher, Zone
from ..runtime.secrets import thing_viewers, track_viewers, zone_viewers
from .narration import Line, Narrator
from .subjects import abilities_subjects, changed_subjects, entered_subjects, moved_subjects


class Recorder(Narrator):
    """Narrates one run of a step. It also notes whether any secret was revealed, and what the step changed."""

    def __init__(self, lines: list[Line], state: State, act: Act) -> None:
        super().__init__(lines)
        self.begin(act)
        self.act = act
        self.state = self.stopped_at = state
        self.first_line = len(lines)
        self.met: list[ChanceResult] = []
        """Each chance event, with its outcome."""
        self.touched: set[Hashable] = set()
        """The subjects of the step's events, so that `why` replays only the steps that are relevant."""
        self._shown = False

    @property
    def revealing(self) -> bool:
        return self._shown or bool(self.met)

    def note_stop(self) -> None:
        """Finishes the story so far and copies the state, since raising `Suspended` may leave it inconsistent."""
        self.flush(self.state)
        self.stopped_at = self.state.clone()

    def entered(self, state: State, routine: Routine) -> None:
        self.touched.update(entered_subjects(routine))

    def answered(self, state: State, player: Player, move: Move) -> None:
        super().answered(state, player, move)
        self._shown = True

    def said(self, state: State, text: str) -> None:
        super().said(state, text)
        self._shown |= state.compiled.secret_values  # the text may reveal a secret choice or roll

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        super().changed(state, owner, name, slot, old)
        self.touched.update(changed_subjects(owner, name, slot) if state.values[slot] != old else ())
        self._shown |= state.compiled.secret_values and track_viewers(state, owner, name, slot) == EVERYONE

    def abilities_changed(self, state: State, thing: Thing) -> None:
        self.touched.update(abilities_subjects(thing))
        self._shown |= state.compiled.secret_values and thing_viewers(state, thing) == EVERYONE

    def revealed(self, state: State, thing: Thing, seen: int) -> None:
        super().revealed(state, thing, seen)
        self._shown = True

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, seen: int) -> None:
        super().track_revealed(state, owner, name, slot, seen)
        self._shown = True

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        super().moved(state, thing, source, target)
        self.touched.update(moved_subjects(thing, source, target))
        zone = target.zone if isinstance(target, Cell) else target
        if source and zone:
            self._shown |= bool(zone_viewers(state, zone) & ~zone_viewers(state, source))


class Broadcast(Watcher):
    """Passes each event on to several watchers, skipping those that do not override its method."""

    def __init__(self, *watchers: Watcher) -> None:
        self._traces = any(each.traces for each in watchers)
        for name, default in vars(Watcher).items():
            if callable(default):
                methods = [getattr(each, name) for each in watchers if getattr(type(each), name) is not default]
                setattr(self, name, methods[0] if len(methods) == 1 else _to_all(methods))

    @property
    def traces(self) -> bool:
        return self._traces


def _to_all(methods: list[Callable[..., None]]) -> Callable[..., None]:
    def call(*arguments: object) -> None:
        for method in methods:
            method(*arguments)

    return call
