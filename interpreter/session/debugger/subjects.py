"""What an event is about, as keys that a question can be matched against.

A key is a slot of the state, a zone, a thing, a routine, or a field's name with or without its thing.
"""

from collections.abc import Hashable

from ...runtime.routines import Event, Routine
from ...runtime.things import CELL, Cell, Thing, Zone

Subjects = tuple[Hashable, ...]


def entered_subjects(routine: Routine) -> Subjects:
    slots = range(routine.first, routine.first + len(routine.names)) if isinstance(routine, Event) else ()
    return (routine, *slots)


def changed_subjects(owner: Thing | Routine | None, name: str, slot: int) -> Subjects:
    return (slot, name, owner, (owner, name)) if isinstance(owner, Thing) else (slot, name)


def moved_subjects(thing: Thing, source: Zone | None, target: Zone | Cell | None) -> Subjects:
    places = (source, target.zone, target.slot) if isinstance(target, Cell) else (source, target)
    return (thing, thing.at, thing.at + CELL, *filter(None, places))
