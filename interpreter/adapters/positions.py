"""A position as a text that is the same however play came to it, and differs wherever the rules could tell.

A thing goes by where it lies, so neither the order in which things were created nor which of two copies was drawn
shows. What a finished phase left in its slots is left out, as is the coming luck. The last line is a digest of all that
is not worth reading: where in the rules play has paused, the local names there, and the rules that are in force.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from types import FunctionType
from typing import Any

from ...grammar.source import Span
from ..runtime.fields import field_value
from ..runtime.model import Cell, Event, FirstValue, FixedValue, Move, Player, Routine, Shared, State, Thing, Zone
from ..runtime.references import fields_of
from ..runtime.secret_text import SecretText
from ..runtime.views import event_values

_PLAIN = {int, bool, str, type(None)}
_LONGEST_KEPT = 200
"""Frames share their parts, so writing each out in full wherever it is met could take for ever."""


def position(state: State, moves: Sequence[Move] = (), met: Sequence[int] = ()) -> str:
    """In the middle of a step, `moves` has the choice made or those that it may be, and `met` the chance so far."""
    writer = _Writer(state)
    # Unseen things are offered in an order that luck decides.
    return writer.whole([sorted(map(writer.text, moves)), met])


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


class _Writer:
    def __init__(self, state: State) -> None:
        self.state, self.zones = state, list(state.zones())
        self.places: dict[Thing, str] = {player: player.name for player in state.players}
        for zone in self.zones:
            name = self._zone_name(zone)
            self.places.update({thing: f"{name}[{n}]" for n, thing in enumerate(state.contents[zone.index], 1)})
        self.destroyed: list[Thing] = []
        """Those that something still refers to."""
        self.unread: list[Any] = []
        self.written: dict[int, tuple[Any, str]] = {}

    def whole(self, pending: Any) -> str:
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
            self.unread += [state.frame, state.stack, self._slots()]
        unread = [self.text([pending, *self.unread])]
        for thing in self.destroyed:  # the list may grow meanwhile
            self.unread = []
            unread += [self._thing(thing), self.text(self.unread)]
        return "\n".join([*lines, f"#{_digest(repr(unread))}"])

    def _slots(self) -> list[Any]:
        """The game's own values, but for those of the events that are not running, and what is in force."""
        state = self.state
        slots, running = state.values[: state.compiled.slot_count], set(state.running())
        for event in state.compiled.events.values():
            if event not in running:
                slots[event.first : event.past] = [None] * (event.past - event.first)
        return [slots, state.rules, state.actions, [held for held in state.expiring if held], state.next_turn]

    def _zone_name(self, zone: Zone) -> str:
        return zone.plan.name if zone.holder is None else f"{self._place(zone.holder)}.{zone.plan.name}"

    def _zone(self, zone: Zone) -> str:
        undecided, above = self.state.undecided[zone.index], self.state.above_undecided[zone.index]
        shuffled = f" ({undecided} undecided after {above})" if undecided else ""
        return f"{self._zone_name(zone)}{shuffled}: {', '.join(map(self._thing, self.state.contents[zone.index]))}"

    def _thing(self, thing: Thing) -> str:
        state, fields = self.state, thing.kind.fields
        cell, revealed, grants = state.cell_of[thing.index], state.revealed[thing.index], state.grants[thing.index]
        # What `reset` would restore is part of the position too.
        printed = [(field.name, _first_value(thing, first)) for field, first in thing.given.items() if field.tracked]
        self.unread += [_kind_name(thing), thing.description, revealed, grants, thing.grants, printed or None]
        held = self._values((field.name, field_value(self.state, thing, field)) for field in fields)
        name = thing.name if isinstance(thing, Player) or thing.name.isidentifier() else self.text(thing.name)
        return name + f"({held})" * bool(held) + f" on {cell}" * bool(cell)

    def _values(self, named: Iterable[tuple[str, Any]]) -> str:
        return ", ".join([f"{name} = {self.text(value)}" for name, value in named])

    def _place(self, thing: Thing) -> str:
        if thing not in self.places:
            self.destroyed.append(thing)
            self.places[thing] = f"destroyed[{len(self.destroyed)}]"
        return self.places[thing]

    def text(self, value: Any) -> str:
        return self._nested(value) if isinstance(value, tuple | list | Shared) else self._single(value)

    def _nested(self, root: Sequence[Any] | Shared) -> str:
        """Frames nest more deeply than Python may recurse."""
        path: list[tuple[object, Iterator[Any], list[str]]] = [(root, _parts(root), [])]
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
                    texts.append(self.written[id(item)][1])
                else:
                    path.append((item, _parts(item), []))
                    break
            else:
                text = f"[{', '.join(texts)}]"
                text = text if len(text) <= _LONGEST_KEPT else f"#{_digest(text)}"
                self.written[id(items)] = items, text
                path.pop()
                if not path:
                    return text
                path[-1][2].append(text)

    def _single(self, value: Any) -> str:
        match value:
            case Thing():
                return self._place(value)
            case Routine():
                return _routine_name(value)
            case FunctionType():
                return _code_name(value)
            case Zone():
                return self._zone_name(value)
            case Cell():
                return f"{self._zone_name(value.zone)} {value}"
            case SecretText():
                return self._nested(value.parts)
            case range() if len(value[: _LONGEST_KEPT + 1]) <= _LONGEST_KEPT:
                return self._nested(tuple(value))
        return repr(value)


def _parts(value: Sequence[Any] | Shared) -> Iterator[Any]:
    return iter([type(value).__name__, *fields_of(value)] if isinstance(value, Shared) else value)


def _first_value(thing: Thing, first: FirstValue) -> Any:
    """A value that is computed goes by the card that gives it."""
    return first.value if isinstance(first, FixedValue) else thing.card and _spot(thing.card.span)


def _kind_name(thing: Thing) -> str:
    """A card with lines of its own has a kind of its own, which has the name of the kind above it."""
    kind, above = thing.kind, thing.kind.parent
    return f"{kind.name} {_spot(thing.card.span)}" if thing.card and above and above.name == kind.name else kind.name


def _spot(span: Span) -> str:
    return f"{span.source.name}:{span.line}:{span.column}"


@lru_cache(4096)
def _routine_name(routine: Routine) -> str:
    return routine.name if isinstance(routine, Event) else f"{routine.name} {_spot(routine.span)}"


@lru_cache(4096)
def _code_name(function: FunctionType) -> str:
    """Lowered code is numbered as it is first needed, so it goes instead by its lines and by what it does."""
    code, sites = function.__code__, function.__globals__.get("SITES")
    if sites is None:
        return function.__qualname__
    spans = [sites[line] for _, _, line in code.co_lines() if line]
    numbers = [constant for constant in code.co_consts if type(constant) in _PLAIN]
    return _digest(repr(([*map(_spot, spans)], numbers, code.co_code)))
