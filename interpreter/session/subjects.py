"""What an event is about, as keys that a question can be matched against.

A key is a slot of the state, a `Listed`, a zone, a thing, a routine, or a field's name with or without its thing.
"""

from collections.abc import Hashable
from typing import NamedTuple

from ..runtime.model import Cell, Event, Routine, Thing, Zone

Subjects = tuple[Hashable, ...]

NOTED_LISTS = ("where", "cell_of", "grants", "occupants")
"""The state's lists about things and cells that the rules can read."""


class Listed(NamedTuple):
    """An entry in one of `NOTED_LISTS`."""

    name: str
    place: int


def entered_subjects(routine: Routine) -> Subjects:
    slots = range(routine.first, routine.first + len(routine.names)) if isinstance(routine, Event) else ()
    return (routine, *slots)


def changed_subjects(owner: Thing | Routine | None, name: str, slot: int) -> Subjects:
    return (slot, name, owner, (owner, name)) if isinstance(owner, Thing) else (slot, name)


def abilities_subjects(thing: Thing) -> Subjects:
    return (Listed("grants", thing.index), "abilities", thing, (thing, "abilities"))


def place_subjects(thing: Thing) -> Subjects:
    return (Listed("where", thing.index), Listed("cell_of", thing.index))


def moved_subjects(thing: Thing, source: Zone | None, target: Zone | Cell | None) -> Subjects:
    places = (source, target.zone, Listed("occupants", target.index)) if isinstance(target, Cell) else (source, target)
    return (thing, *place_subjects(thing), *filter(None, places))
