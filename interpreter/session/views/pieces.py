"""What a front end needs in order to draw things and let a player point at them."""

from collections.abc import Collection, Iterator

from ...game.ids import Ids
from ...game.operands import named_values
from ...runtime.asking import taken_so_far
from ...runtime.duplicate_choices import alike_in_zone
from ...runtime.model import Cell, Player, Thing, Zone
from ..records.views import PieceView
from ..sight import Sight
from .faces import face_of


def with_ids(sight: Sight, ids: Ids, wanted: Collection[str]) -> Iterator[tuple[str, Thing | Cell | Zone]]:
    """The things, cells and zones in sight that have these ids."""
    state = sight.state
    items: list[Thing | Cell | Zone] = [*state.players]
    for zone in state.zones():
        items += zone, *zone.cells, *state.contents[zone.index]
    return ((name, item) for item in items if (name := ids.of(item)) and name in wanted)


def piece_view(sight: Sight, thing: Thing) -> PieceView:
    owners = (value.index for value in sight.fields(thing).values() if isinstance(value, Player))
    return PieceView(face_of(sight, thing), next(owners, None))


def stand_ins(sight: Sight, ids: Ids) -> dict[str, str]:
    """Alike copies are offered once. This gives the id of the offered copy for that of each other one."""
    state, taking = sight.state, taken_so_far(sight.state)
    values = (value for move in state.moves for value in (move.live.owner, *(each for _, each in named_values(move))))
    offered = dict.fromkeys(value for value in values if isinstance(value, Thing))
    taken = taking.taken if taking else ()
    pairs = ((twin, thing) for thing in offered for twin in alike_in_zone(state, thing))
    named = ((ids.of(twin), ids.of(thing)) for twin, thing in pairs if twin not in offered and twin not in taken)
    return {twin: thing for twin, thing in named if twin and thing}
