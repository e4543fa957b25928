"""A thing's face, as one reader may know it."""

from ...runtime.model import Thing
from ..declarations import kind_number
from ..records.faces import Face
from ..sight import Sight
from ..words import spoken


def face_of(sight: Sight, thing: Thing) -> Face:
    """The reader must be able to see the thing."""
    kind = thing.kind.name
    return Face(sight.text(thing), spoken(kind), kind_number(sight.engine, kind), thing.description)
