"""Names for choices and observations that mean the same in every position, and hold no secrets."""

from collections.abc import Iterator
from typing import Any

from ..runtime.routines import Move, Question
from ..runtime.secrets import sees, zone_viewers
from ..runtime.state import State
from ..runtime.texts import as_seen
from ..runtime.things import CELL, Cell, Player, Thing, Zone

_RETOLD = frozenset({"shown", "prompt", "choices"})
"""Parts of a view that only put its other parts into words."""


def named_choices(state: State) -> dict[str, list[int]]:
    """The places of the waiting choices by name. Those among things that the chooser cannot tell apart share one."""
    found: dict[str, list[int]] = {}
    for place, move in enumerate(state.options):
        name = plain = _move_name(state, move)
        if not any(_is_unseen(state, item) for item in (move[0][1], *move[1:])):
            repeats = 1
            while name in found:
                repeats += 1
                name = f"{plain} #{repeats}"
        found.setdefault(name, []).append(place)
    return found


def _move_name(state: State, move: Move) -> str:
    routine, owner, _ = move[0]
    name = f"{routine.phase.name}.{routine.name}" if isinstance(routine, Question) and routine.phase else routine.name
    items = move[1:] if owner is None or isinstance(owner, Player) else (owner, *move[1:])
    return f"{name}({', '.join(_name(state, item) for item in items)})" if items else str(name)


def _is_unseen(state: State, item: Any) -> bool:
    return isinstance(item, Thing) and not isinstance(item, Player) and not sees(state, state.seat, item)


def _name(state: State, item: Any) -> str:
    match item:
        case Player():
            return item.name
        case Thing():
            return _thing_name(state, item)
        case Zone():
            own = item.holder is None or item.holder is state.players[state.seat]
            return item.plan.name if own else f"{_name(state, item.holder)}'s {item.plan.name}"
        case Cell():
            return f"{_name(state, item.zone)} {item}"
        case tuple() | list():
            return f"[{', '.join(_name(state, part) for part in item)}]"
    return as_seen(item, state.seat) if isinstance(item, str) else str(item)


def _thing_name(state: State, thing: Thing) -> str:
    """By what is printed on it if that tells it apart, and otherwise by where it lies."""
    zone, cell = state.values[thing.at], state.values[thing.at + CELL]
    if _is_unseen(state, thing):
        return f"unseen in {_name(state, cell or zone)}"
    if thing.name != thing.kind.name:
        return thing.name
    if cell:
        return _name(state, cell)
    if zone and (thing.zones or not thing.kind.constant) and zone_viewers(state.values, zone) >> state.seat & 1:
        return f"{_name(state, zone)} {state.contents[zone.index].index(thing) + 1}"
    printed = [
        getattr(thing, field.attribute) for field in thing.kind.fields if not field.tracked and not field.private
    ]
    return " ".join([thing.name, *[str(value) for value in printed if isinstance(value, int)]])


def features(part: Any, path: str = "") -> Iterator[tuple[str, float]]:
    """A view as named numbers: a number is itself, a list has its length, and each text is a 1 of its own."""
    if isinstance(part, dict):
        for name, value in part.items():
            if name in ("values", "zones") and isinstance(value, dict):  # what is in these is named by the rulebook
                for own_name, held in value.items():
                    yield from features(held, f"{path}.{own_name}")
            elif name not in _RETOLD:
                yield from features(value, f"{path}.{name}")
    elif isinstance(part, list):
        yield f"{path}#", len(part)
        for place, item in enumerate(part, 1):
            cell = item.get("cell") if isinstance(item, dict) else None
            yield from features(item, f"{path}[{cell or place}]")
    elif isinstance(part, str):
        yield f"{path}={part}", 1
    elif part is not None:
        yield path, part
