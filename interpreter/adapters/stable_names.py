"""Names for choices and for the features of an observation.

A learning library needs an action's number to mean the same in every position, so numbers are given out by these names.
A name uses only what the deciding seat can see.
"""

from collections.abc import Iterator

from ..runtime.model import Cell, Move, Player, Question, State, Thing, Value, Zone
from ..runtime.secret_text import as_seen
from ..runtime.secrets import sees, zone_viewers

_REDUNDANT = frozenset({"shown", "prompt", "choices"})
"""The keys of a view that only repeat its other keys as text."""


def named_choices(state: State) -> dict[str, list[int]]:
    """The indexes of the choices on offer, by name. Choices among things that the seat cannot see share a name."""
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


def _is_unseen(state: State, item: Value) -> bool:
    return isinstance(item, Thing) and not isinstance(item, Player) and not sees(state, state.seat, item)


def _name(state: State, item: Value) -> str:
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
    """Names a thing by what is printed on it, or by where it lies if the printing does not identify it."""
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


def features(part: object, path: str = "") -> Iterator[tuple[str, float]]:
    """Flattens a view into named numbers. A list gives its length and its items, and a text is one-hot encoded."""
    if isinstance(part, dict):
        for name, value in part.items():
            # The rulebook names their keys, so none is skipped.
            if name in ("values", "zones") and isinstance(value, dict):
                for own_name, held in value.items():
                    yield from features(held, f"{path}.{own_name}")
            elif name not in _REDUNDANT:
                yield from features(value, f"{path}.{name}")
    elif isinstance(part, list):
        yield f"{path}#", len(part)
        for place, item in enumerate(part, 1):
            cell = item.get("cell") if isinstance(item, dict) else None
            yield from features(item, f"{path}[{cell or place}]")
    elif isinstance(part, str):
        yield f"{path}={part}", 1
    elif isinstance(part, int | float):
        yield path, part
