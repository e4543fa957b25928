"""The built-in functions about players, zones, abilities and what is running."""

from collections.abc import Sequence

from .. import asking, live, stack
from ..model import Ability, Action, Event, Locals, Player, State, Thing, Zone
from ..snapshots import looking_back
from ..zones import is_full
from .declaring import Gives, Order, Takes, built_in


@built_in("next_player(player)", Takes.PLAYER, gives=Gives.PLAYER)
def next_player(player: Player) -> Player:
    """The player in the next seat, going round."""
    return player.next


@built_in("previous_player(player)", Takes.PLAYER, gives=Gives.PLAYER)
def previous_player(player: Player) -> Player:
    """The player in the seat before, going round."""
    return player.previous


@built_in("full(zone)", Takes.ZONE, gives=Gives.FLAG, order=Order.IGNORED)
def full(state: State, zone: Zone) -> bool:
    """Whether a zone has no room."""
    return is_full(state, zone)


@built_in("has_ability(thing, ability)", Takes.THING, Takes.ABILITY, gives=Gives.FLAG)
def has_ability(state: State, thing: Thing, ability: Ability) -> bool:
    """Whether a thing has that ability."""
    for held in state.grants[thing.index]:  # noqa: SIM110
        if held.ability is ability:
            return True
    return False


@built_in("abilities(thing)", Takes.THING, gives=Gives.TEXTS)
def abilities(state: State, thing: Thing) -> Sequence[str]:
    """A thing's abilities, as texts such as "thick hide 1"."""
    return live.abilities(state, thing)


@built_in("has_rules(thing)", Takes.THING, gives=Gives.FLAG)
def has_rules(state: State, thing: Thing) -> bool:
    """Whether a thing has any rule, action or ability."""
    return bool(thing.kind.routines or state.grants[thing.index])


@built_in("can(action)", Takes.ACTION, gives=Gives.FLAG)
def can(state: State, action: Action, owner: Thing | None, guarded: bool) -> bool:
    """Whether an action has a legal choice now."""
    return asking.can(state, action, owner, guarded)


@built_in("running(phase)", Takes.EVENT, gives=Gives.FLAG)
def running(state: State, event: Event) -> bool:
    """Whether play is inside that phase."""
    return stack.is_running(state, event)


@built_in("earlier(value)", Takes.PAST_VALUE, gives=Gives.ARGUMENT)
def earlier(state: State, event: Event, locals: Locals) -> State:
    """In an invariant, what a value was when the event began.

    This gives the game as it was then, and the value is worked out in that.
    """
    return looking_back(state, event, locals)
