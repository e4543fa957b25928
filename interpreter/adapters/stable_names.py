"""Names for choices and observations that mean the same in every position, and hold no secrets."""

from collections.abc import Iterator
from typing import Any

from ..runtime.model import Cell, Move, Player, Question, State, Thing, Zone
from ..runtime.secret_text import as_seen
from ..runtime.secrets import sees, zone_viewers

_RETOLD = frozenset({"shown", "prompt", "choices"})
"""Parts of a view that only put its other parts into words."""


def named_choices(state: State) -> dict[str, list[int]]:
    """The places of the waiting choices by name. Those among things that the chooser cannot tell apart share one."""
    found: dict[str, list[int]] = {}
    for place, move in enumerate(state.moves):
        name = plain = _move_name(state, move)
        if not any(_is_unseen(state, item) for item in (move.live.owner, *move.values)):
            repeats = 1
            while name in found:
                repeats += 1
                name = f"{plain} #{repeats}"
        found.setdefault(name, []).append(place)
    return found


def _move_name(state: State, move: Move) -> str:
    routine, owner = move.live.routine, move.live.owner
    name = f"{routine.phase.name}.{routine.name}" if isinstance(routine, Question) and routine.phase else routine.name
    items = move.values if owner is None or isinstance(owner, Player) else (owner, *move.values)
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
    zone, cell = state.where[thing.index], state.cell_of[thing.index]
    if _is_unseen(state, thing):
        return f"unseen in {_name(state, cell or zone)}"
    if thing.name != thing.kind.name:
        return thing.name
    if cell:
        return _name(state, cell)
    if zone and (thing.zones or not thing.kind.constant) and zone_viewers(state, zone) >> state.seat & 1:
        return f"{_name(state, zone)} {state.contents[zone.index].index(thing) + 1}"
    printed = [thing.printed[field.offset] for field in thing.kind.fields if not field.tracked and not field.private]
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
