"""Makes things change places in a paused game, so that whatever referred to one refers to the one that replaces it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar, cast

from attrs import define, field

from ..runtime.decks import printed_order
from ..runtime.errors import present
from ..runtime.live import refresh
from ..runtime.model import Shared, State, Thing, Zone
from ..runtime.references import parts_of

Root = TypeVar("Root")


class ZonePlace(NamedTuple):
    zone_index: int
    place: int


def swap_things(state: State, swaps: Mapping[Thing, Thing], positions: Mapping[Thing, ZonePlace]) -> None:
    """Replaces each key of `swaps` with its value, in its zone and in all that refers to it.

    `positions` says where each key lies.
    """
    where, revealed, cell_of = state.where.copy(), state.revealed.copy(), state.cell_of.copy()
    zones: set[Zone] = set()
    for gone, come in swaps.items():
        position = positions[gone]
        state.contents[position.zone_index][position.place] = come
        state.where[come.index] = where[gone.index]
        state.revealed[come.index] = revealed[gone.index]
        state.cell_of[come.index] = cell_of[gone.index]
        zones.add(present(where[gone.index]))
    for zone in zones:
        above, things = state.above_undecided[zone.index], state.contents[zone.index]
        past = above + state.undecided[zone.index]
        things[above:past] = sorted(things[above:past], key=printed_order)
    copier = _Relabeller(swaps)
    state.values, state.occupants = copier.relabel(state.values), copier.relabel(state.occupants)
    state.grants, state.expiring = copier.relabel(state.grants), copier.relabel(state.expiring)
    state.frame, state.stack = copier.relabel(state.frame), copier.relabel(state.stack)
    state.moves = copier.relabel(list(state.moves))
    if any(zone.in_play for zone in zones):
        refresh(state, list(swaps))


@define(eq=False)
class _Relabeller:
    """Copies lists and records with some things swapped for others. What was shared stays shared."""

    _swaps: Mapping[Thing, Thing]
    _copies: dict[int, object] = field(factory=dict)
    _originals: list[object] = field(factory=list)
    """Keeps the originals alive, since `_copies` is keyed by their `id`."""

    def relabel(self, root: Root) -> Root:
        """Gives back the same object if nothing in it is swapped."""
        waiting: list[object] = [root] if self._is_due(root) else []
        while waiting:
            current = waiting[-1]
            parts = parts_of(current) or ()
            if inner := [part for part in parts if self._is_due(part)]:
                waiting += inner
                continue
            waiting.pop()
            if id(current) not in self._copies:
                self._originals.append(current)
                self._copies[id(current)] = self._rebuilt(current, parts)
        return cast(Root, self._copy_of(root))

    def _is_due(self, value: object) -> bool:
        return isinstance(value, tuple | list | Shared) and id(value) not in self._copies

    def _copy_of(self, value: object) -> object:
        if isinstance(value, Thing):
            return self._swaps.get(value, value)
        return self._copies.get(id(value), value) if isinstance(value, tuple | list | Shared) else value

    def _rebuilt(self, original: object, parts: Sequence[object]) -> object:
        copies = [self._copy_of(part) for part in parts]
        if all(copy is part for copy, part in zip(copies, parts, strict=True)):
            return original
        if isinstance(original, list):
            return copies
        return type(original)(*copies) if isinstance(original, Shared) else tuple(copies)
