"""Plays one step from its record, noting its draws and all that people are shown.

A stop is a point at which people may be asked about the real table: a stand-in comes into sight, a real die is to be
rolled, or the step ends. A stop is settled once it has been answered. A run checks that it passes the settled stops
unchanged, and halts at the next one.
"""

from collections.abc import Hashable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from attrs import frozen

from ...game.engine import Engine
from ...game.history import Act, perform
from ...game.records import Diverged, Json, Record, encode_outcome
from ...runtime.errors import RuleError
from ...runtime.model import Cell, Chance, State, Thing, Value, Zone
from ...runtime.secret_text import Mention, SecretText, as_seen
from ...runtime.secrets import viewers, zone_viewers
from ...runtime.simultaneous import turned_to, waiting_seats
from ...runtime.texts import settle
from ...runtime.views import view
from ..narration import Line, Narrator, quietly, read, told
from .card_names import likeness_of, things_by_key
from .stand_ins import DrawnCard, Sighting


@frozen
class Audience:
    """The people at the real table, and whether they roll real dice too."""

    seats: tuple[int, ...]
    """The seats at the real table. A seat number past the last player stands for a spectator."""
    rolls_dice: bool

    @property
    def eyes(self) -> int:
        return sum(1 << seat for seat in self.seats)

    def views(self, state: State) -> list[Json]:
        try:
            return [quietly(state, view, seat) for seat in self.seats]
        except RuleError:
            return []

    def sees_no_change(self, one: State, other: State) -> bool:
        """A quick test that two states differ only in hidden cards. `True` is certain, but `False` is not."""

        def unseen(state: State, value: Value) -> bool:
            if isinstance(value, Zone):
                return not zone_viewers(state, value) & self.eyes
            return isinstance(value, Thing) and not viewers(state, value) & self.eyes

        if len(one.values) != len(other.values):
            return False
        pairs = [(a, b) for a, b in zip(one.values, other.values, strict=True) if a is not b and a != b]
        for here, there in zip(one.contents, other.contents, strict=True):
            pairs += [(a, b) for a, b in zip_longest(here, there) if a is not b] if here != there else ()
        return all(unseen(one, a) and unseen(other, b) for a, b in pairs)


class TableStop(NamedTuple):
    sort: str
    """`card`, `roll`, `end`, or `fault` for a rule error."""
    lines: Sequence[Line]
    """The step's story, as far as it can be told before the question."""
    shown: Hashable
    """All that the audience has learnt in this step, short of the answer."""
    card: Thing | None = None
    roll: tuple[Chance, int] | None = None
    source: Zone | None = None
    """Where the card has just been moved from."""
    choice: Line | None = None
    """The choice that began the step, if it names the card."""

    @property
    def settled(self) -> Hashable:
        return self.shown, self.card and likeness_of(self.card)


class _Halt(Exception):
    pass


class Witness(Narrator):
    def __init__(self, audience: Audience, step: int, state: State, stand_ins: Sequence[str]) -> None:
        super().__init__()
        self.audience, self.step, self.state = audience, step, state
        things = things_by_key(state) if stand_ins else {}
        self.stand_ins = {key: things[key] for key in stand_ins if key in things}
        self.events: list[DrawnCard | Sighting] = []
        self.outcomes: list[int] = []
        self.chance: list[Json] = []
        """The outcomes as a save has them."""
        self.faces: list[Hashable] = []
        """The `likeness_of` each stand-in that came into sight."""
        self.stop = TableStop("end", (), None)
        self._eyes = audience.eyes
        self._lines_before: dict[str, int] = {}
        self._wanted: Sequence[Json] = ()
        self._settled: Sequence[Hashable] | None = None
        self._passed = 0

    def play(self, engine: Engine, act: Act, entry: Record, settled: Sequence[Hashable] | None) -> None:
        """Plays to the first stop that is not `settled`, or to the end if that is `None`. May raise `Diverged`."""
        state, self._wanted, self._settled = self.state, entry.get("chance", ()), settled
        state.watcher, state.oracle, state.checking = self, self._outcome, False
        self.begin(act)
        try:
            perform(engine, state, act)
            waiting = tuple(waiting_seats(state))
            asked = tuple(len(turned_to(state, seat).moves) for seat in waiting if seat in self.audience.seats)
            self.stop = self._stop_at("end", self.lines, (waiting, asked, *self.faces))
        except _Halt:
            return
        except RuleError:
            self.stop = self._stop_at("fault", (), None)
        finally:
            state.watcher = state.oracle = None
        if settled is not None and self._passed < len(settled):
            raise Diverged("the step ends sooner")

    def _outcome(self, state: State, chance: Chance, lucky: int) -> int:
        if chance.sort == "roll" and self.audience.rolls_dice and not chance.secret and self._settled is not None:
            self._reach(self._stop_at("roll", self._pending, str(chance.outcomes))._replace(roll=(chance, lucky)))
        index = self._recorded(chance, lucky)
        card = chance.outcomes[index]
        if isinstance(card, Thing) and not chance.secret and (len(chance.outcomes) > 1 or card.key in self.stand_ins):
            among = frozenset(each.key for each in chance.outcomes if isinstance(each, Thing))
            pile = as_seen(told(state, chance.source), None) if chance.source else ""
            # Drawing one of two cards also decides the other.
            for each in chance.outcomes if chance.sort == "draw" and len(among) == 2 else [card]:
                assert isinstance(each, Thing)
                self.events.append(DrawnCard((self.step, len(self.outcomes)), each.key, among, pile))
                self.stand_ins[each.key] = each
            self.stand_ins = dict(
                sorted(self.stand_ins.items(), key=lambda pair: pair[1] is not card and pair[0] in among)
            )
            self._lines_before.setdefault(card.key, len(self._pending))
        self.outcomes.append(index)
        self.chance.append(encode_outcome(chance, index))
        return index

    def _recorded(self, chance: Chance, lucky: int) -> int:
        """The recorded outcome's index. After the last settled stop, `lucky` replaces an outcome that cannot occur."""
        for wanted in self._wanted[len(self.outcomes) :][:1]:
            if encode_outcome(chance, lucky) == wanted:
                return lucky
            for index in range(len(chance.outcomes)):
                if encode_outcome(chance, index) == wanted:
                    return index
        if self._settled is None or self._passed < len(self._settled):
            raise Diverged("chance cannot come out as it did")
        return lucky

    def _stop_at(self, sort: str, lines: Sequence[Line], detail: Hashable) -> TableStop:
        lines = [line._replace(text=settle(self.state, line.text)) for line in lines]
        readings = tuple(tuple(read(lines, seat)) for seat in self.audience.seats)
        return TableStop(sort, lines, (sort, readings, detail))

    def _reach(self, stop: TableStop) -> None:
        assert self._settled is not None
        if self._passed == len(self._settled):
            self.stop = stop
            raise _Halt
        if stop.settled != self._settled[self._passed]:
            raise Diverged("something else would have been shown")
        self._passed += 1

    def _look(self, state: State, source: Zone | None = None) -> None:
        for key, card in list(self.stand_ins.items()):
            if viewers(state, card) & self._eyes:
                if self._settled is not None:
                    stop = self._stop_at("card", self._lines_without(card), None)
                    choice = next((line for line in self._pending[:1] if _mentions(line.text, card)), None)
                    self._reach(stop._replace(card=card, source=source, choice=choice))
                del self.stand_ins[key]
                self._lines_before.pop(key, None)
                self.faces.append(likeness_of(card))
                self.events.append(Sighting((self.step, len(self.outcomes)), key))

    def _lines_without(self, card: Thing) -> list[Line]:
        """The step's lines up to the first that mentions the card, without last lines of moves that may still grow."""
        lines = self._pending[: self._lines_before.get(card.key)]
        lines = lines[: next((place for place, line in enumerate(lines) if _mentions(line.text, card)), None)]
        while lines and lines[-1].sort == "move":
            lines.pop()
        return lines

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        self._look(state, source)
        super().moved(state, thing, source, target)

    def revealed(self, state: State, thing: Thing, seen: int) -> None:
        self._look(state)
        super().revealed(state, thing, seen)

    def asking_secretly(self, state: State) -> None:
        """The step's lines stay pending, since they are shown before each card that is asked for."""

    def picked(self, state: State, value: Value, hidden: bool) -> None:
        self._look(state)
        super().picked(state, value, hidden)

    def shuffled(self, state: State, zone: Zone) -> None:
        self._look(state)


def _mentions(text: str, card: Thing) -> bool:
    parts = text.parts if isinstance(text, SecretText) else ()
    return any(isinstance(part, Mention) and (part.thing is card or _mentions(part.shown, card)) for part in parts)
