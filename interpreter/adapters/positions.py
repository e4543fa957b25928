"""Writes a position as a canonical text, which solvers use as the key of a state.

Two states get the same text if the rules cannot tell them apart, however play reached them. A thing is named by where
it lies, so the text does not show which of two copies was drawn or the order in which things were created. The values
of phases that have ended and the state of the random generator are left out.

The tracks, players and zones are written to be read. The last line is a digest of the rest: the continuation that waits
for the decision, its local variables, the stack, and the rules that are in force.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from ...grammar.source import Span
from ..game.engine import Engine
from ..runtime.fields import field_value
from ..runtime.model import (
    Cell,
    Event,
    FirstValue,
    FixedValue,
    Move,
    Player,
    Routine,
    Segment,
    Shared,
    State,
    Thing,
    Zone,
)
from ..runtime.references import fields_of
from ..runtime.secret_text import SecretText
from ..runtime.secrets import field_viewers
from ..runtime.views import event_values

_PLAIN = {int, bool, str, type(None)}
_LONGEST_KEPT = 200
"""A longer text is replaced by its digest. Frames share parts, so their full text can be exponentially long."""


def position(engine: Engine, state: State, moves: Sequence[Move] = (), met: Sequence[int] = ()) -> str:
    """At a chance node, `moves` holds the choice made or its candidates, and `met` holds the outcomes since."""
    writer = _Writer(engine, state)
    # The moves are sorted, since unseen things are offered in a random order.
    return writer.whole([sorted(map(writer.text, moves)), met])


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


class _Unfinished(NamedTuple):
    """A list or record that is partly written."""

    value: object
    rest: Iterator[object]
    texts: list[str]


class _Writer:
    def __init__(self, engine: Engine, state: State) -> None:
        self.engine, self.state, self.zones = engine, state, list(state.zones())
        self.places: dict[Thing, str] = {player: player.name for player in state.players}
        for zone in self.zones:
            name = self._zone_name(zone)
            self.places.update({thing: f"{name}[{n}]" for n, thing in enumerate(state.contents[zone.index], 1)})
        self.destroyed: list[Thing] = []
        """The destroyed things that something still refers to."""
        self.hashed: list[object] = []
        """The values that go into the digest."""
        self.written: dict[int, str] = {}
        """The text of each list and record, by its id."""
        self.kept_alive: list[object] = []
        """Those lists and records, so that no other value can take their ids."""

    def whole(self, pending: object) -> str:
        state = self.state
        lines = [f"{field.name} = {self.text(state.values[field.slot])}" for field in state.compiled.tracks]
        lines += [self._thing(player) for player in state.players]
        lines += [self._zone(zone) for zone in self.zones if state.contents[zone.index]]
        if state.ending is not None:
            winners, scores, reason = state.ending
            lines.append(f"ended {self.text(reason)}, won by {self.text(winners)}, scores {self.text(scores)}")
        elif state.frame is not None:
            lines += [f"in {event.name}({self._values(held.items())})" for event, held in event_values(state)]
            lines.append(f"{state.players[state.seat].name} decides")
            self.hashed += [state.frame, state.stack, self._slots()]
        hashed = [self.text([pending, *self.hashed])]
        for thing in self.destroyed:  # writing one may add more to the list
            self.hashed = []
            hashed += [self._thing(thing), self.text(self.hashed)]
        return "\n".join([*lines, f"#{_digest(repr(hashed))}"])

    def _slots(self) -> list[object]:
        """The game's own values, without those of events that are not running, and the rules and actions in force."""
        state = self.state
        slots, running = state.values[: state.compiled.slot_count], set(state.running())
        for event in state.compiled.events.values():
            if event not in running:
                slots[event.first : event.end] = [None] * (event.end - event.first)
        return [slots, state.rules, state.actions, [held for held in state.expiring if held], state.next_turn]

    def _zone_name(self, zone: Zone) -> str:
        return zone.plan.name if zone.holder is None else f"{self._place(zone.holder)}.{zone.plan.name}"

    def _zone(self, zone: Zone) -> str:
        undecided, above = self.state.undecided[zone.index], self.state.above_undecided[zone.index]
        shuffled = f" ({undecided} undecided after {above})" if undecided else ""
        heights = [self.state.values[pile.slot] for pile in zone.piles]
        shuffled += f" (piles of {self.text(heights)})" if heights else ""
        return f"{self._zone_name(zone)}{shuffled}: {', '.join(map(self._thing, self.state.contents[zone.index]))}"

    def _thing(self, thing: Thing) -> str:
        state, fields = self.state, thing.kind.fields
        cell, revealed, grants = state.cell_of[thing.index], state.revealed[thing.index], state.grants[thing.index]
        # The first values of a thing's tracks matter too, since `reset` restores them.
        printed = [(field.name, _first_value(thing, first)) for field, first in thing.given.items() if field.tracked]
        self.hashed += [_kind_name(thing), thing.description, revealed, grants, thing.grants, printed or None]
        self.hashed += [field_viewers(state, thing, field) for field in fields if field.private]
        held = self._values((field.name, field_value(self.state, thing, field)) for field in fields)
        name = thing.name if isinstance(thing, Player) or thing.name.isidentifier() else self.text(thing.name)
        return name + f"({held})" * bool(held) + f" on {cell}" * bool(cell)

    def _values(self, named: Iterable[tuple[str, object]]) -> str:
        return ", ".join([f"{name} = {self.text(value)}" for name, value in named])

    def _place(self, thing: Thing) -> str:
        if thing not in self.places:
            self.destroyed.append(thing)
            self.places[thing] = f"destroyed[{len(self.destroyed)}]"
        return self.places[thing]

    def text(self, value: object) -> str:
        return self._nested(value) if isinstance(value, tuple | list | Shared) else self._single(value)

    def _nested(self, root: Sequence[object] | Shared) -> str:
        """Writes a list or a record. It keeps its own stack, since frames nest more deeply than Python may recurse."""
        path = [_Unfinished(root, self._parts(root), [])]
        while True:
            items, rest, texts = path[-1]
            for item in rest:
                if type(item) in _PLAIN:
                    texts.append(repr(item))
                elif not isinstance(item, tuple | list | Shared):
                    texts.append(self._single(item))
                elif not item:
                    texts.append("[]")
                elif id(item) in self.written:
                    texts.append(self.written[id(item)])
                else:
                    path.append(_Unfinished(item, self._parts(item), []))
                    break
            else:
                text = f"[{', '.join(texts)}]"
                text = text if len(text) <= _LONGEST_KEPT else f"#{_digest(text)}"
                self.written[id(items)] = text
                self.kept_alive.append(items)
                path.pop()
                if not path:
                    return text
                path[-1].texts.append(text)

    def _parts(self, value: Sequence[object] | Shared) -> Iterator[object]:
        if isinstance(value, Segment):
            point = self.engine.pause_point(value)
            return iter([_spot(point.span), point.role, point.number, value.locals])
        return iter([type(value).__name__, *fields_of(value)] if isinstance(value, Shared) else value)

    def _single(self, value: object) -> str:
        match value:
            case Thing():
                return self._place(value)
            case Routine():
                return _routine_name(value)
            case Zone():
                return self._zone_name(value)
            case Cell():
                return f"{self._zone_name(value.zone)} {value}"
            case SecretText():
                return self._nested(value.parts)
            case range() if len(value[: _LONGEST_KEPT + 1]) <= _LONGEST_KEPT:
                return self._nested(tuple(value))
        return repr(value)


def _first_value(thing: Thing, first: FirstValue) -> object:
    """A computed value is identified by the place of the card that gives it."""
    return first.value if isinstance(first, FixedValue) else thing.card and _spot(thing.card.span)


def _kind_name(thing: Thing) -> str:
    """A card with its own rules has its own kind, which shares its parent's name, so the card's place is added."""
    kind, above = thing.kind, thing.kind.parent
    return f"{kind.name} {_spot(thing.card.span)}" if thing.card and above and above.name == kind.name else kind.name


def _spot(span: Span) -> str:
    return f"{span.source.name}:{span.line}:{span.column}"


@lru_cache(4096)
def _routine_name(routine: Routine) -> str:
    return routine.name if isinstance(routine, Event) else f"{routine.name} {_spot(routine.span)}"
