"""The subjects of an event: keys that say what it is about, so that `why` can find the events that bear on a question.

A subject is a slot of the state, a routine, a field's name, or one of the classes below. Things and zones go by their
keys, because replaying a step makes new objects for the things that it creates and for their zones.
"""

from collections.abc import Hashable

from attrs import frozen

from ..runtime.model import Cell, Event, Routine, Thing, Zone

Subjects = tuple[Hashable, ...]

NOTED_LISTS = ("where", "cell_of", "grants", "occupants")
"""The state's lists about things and cells that the rules can read."""


@frozen
class Listed:
    """An entry in one of `NOTED_LISTS`."""

    name: str
    place: int


@frozen
class ThingSubject:
    key: str
    field: str = ""
    """If there is one, the subject is only this field of the thing."""


@frozen
class ZoneSubject:
    key: str


def subject_of(value: Thing | Zone) -> ThingSubject | ZoneSubject:
    return ThingSubject(value.key) if isinstance(value, Thing) else ZoneSubject(value.key)


def entered_subjects(routine: Routine) -> Subjects:
    slots = range(routine.first, routine.first + len(routine.names)) if isinstance(routine, Event) else ()
    return (routine, *slots)


def changed_subjects(owner: Thing | Routine | None, name: str, slot: int) -> Subjects:
    return (slot, name, subject_of(owner), ThingSubject(owner.key, name)) if isinstance(owner, Thing) else (slot, name)


def abilities_subjects(thing: Thing) -> Subjects:
    return (Listed("grants", thing.index), "abilities", subject_of(thing), ThingSubject(thing.key, "abilities"))


def place_subjects(thing: Thing) -> Subjects:
    return (Listed("where", thing.index), Listed("cell_of", thing.index))


def moved_subjects(thing: Thing, source: Zone | None, target: Zone | Cell | None) -> Subjects:
    """The thing comes first, which tells a move from any other event."""
    zones = filter(None, [source, target.zone if isinstance(target, Cell) else target])
    cells = [Listed("occupants", target.index)] if isinstance(target, Cell) else []
    return (subject_of(thing), *place_subjects(thing), *map(subject_of, zones), *cells)
