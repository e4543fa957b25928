"""Walking the things that frames and values refer to."""

from collections.abc import Mapping
from typing import Any

from .state import State
from .things import Cell, Player, Thing, Zone

_PLAIN = {int, bool, str, type(None)}


def reachable(state: State) -> set[Thing]:
    """At least every created thing that is in a zone or could still be named by the rules."""
    return referred_to([state, state.frame, state.stack, [*state.options], state.script])


def referred_to(waiting: list[Any]) -> set[Thing]:
    """The created things that these values lead to. It uses up the list."""
    found: set[Thing] = set()
    visited: set[int] = set()
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple | list):
            if id(item) not in visited:
                visited.add(id(item))
                waiting += item
        elif isinstance(item, Thing):
            # What is printed on a card was there before anything was created.
            if item.card is None and item not in found:
                found.add(item)
                waiting += [*item.given.values(), item.first_slots] if not isinstance(item, Player) else ()
                waiting += [getattr(item, field.attribute) for field in item.kind.fields]
        elif isinstance(item, Zone):
            waiting.append(item.holder)
        elif isinstance(item, Cell):
            waiting.append(item.zone)
        elif isinstance(item, State):
            waiting += {id(value): value for value in item.values if type(value) not in _PLAIN}.values()
            waiting += [thing for things in item.contents for thing in things if thing.card is None]
    return found


def relabel(root: Any, swaps: Mapping[Thing, Thing], done: dict[int, Any]) -> Any:
    """Nested tuples and lists with things swapped. `done` keeps what was shared shared, and frames nest deeply."""
    if not isinstance(root, tuple | list):
        return swaps.get(root, root) if isinstance(root, Thing) else root
    waiting = [root]
    while waiting:
        current = waiting[-1]
        inner = [item for item in current if isinstance(item, tuple | list) and id(item) not in done]
        if inner:
            waiting += inner
            continue
        waiting.pop()
        items = [swaps.get(item, item) if isinstance(item, Thing) else done.get(id(item), item) for item in current]
        same = all(new is old for new, old in zip(items, current, strict=True))
        done[id(current)] = current if same else getattr(type(current), "_make", type(current))(items)
    return done[id(root)]
