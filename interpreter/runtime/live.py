"""Tracks which rules and actions are live, and grants and revokes the abilities that give things more of them.

Each place where rules can fire or actions be offered, called a hook, keeps a list of those that are live. The lists are
updated when a thing enters or leaves play, so a rule that is not live costs nothing.
"""

from collections.abc import Sequence
from typing import TypeVar

from attrs import define

from .errors import UnlocatedError, present
from .meter import charge
from .model import (
    Ability,
    Action,
    Event,
    ExpiringGrant,
    Grant,
    Kind,
    LiveAction,
    LiveRule,
    Player,
    Rule,
    State,
    Thing,
    TogetherEntry,
    Value,
)
from .texts import describe, with_article

Entry = TypeVar("Entry", bound=LiveRule | LiveAction)

_FEW = 32
"""Up to this many items, searching or inserting one at a time is quicker than indexing or sorting them all."""


def in_play(state: State, thing: Thing | None) -> bool:
    while thing is not None and not isinstance(thing, Player):
        zone = state.where[thing.index]
        if zone is None or not zone.in_play:
            return _lingers(state, thing)
        holder = zone.holder
        if holder is not None and not isinstance(holder, Player) and _lingers(state, thing):
            return True
        thing = holder
    return True


def _lingers(state: State, thing: Thing) -> bool:
    """Whether a running `for …, together` loop keeps it in play."""
    entry = state.stack if state.compiled.lingers else None
    while entry is not None:
        if isinstance(entry, TogetherEntry) and thing in entry.lingering:
            return True
        entry = entry.below
    return False


@define(eq=False)
class _Additions:
    """The hooks whose lists need updating, each with the entries that it gains."""

    rules: dict[int, list[LiveRule]]
    actions: dict[int, list[LiveAction]]

    def note(self, routine: Rule | Action, owner: Thing | None, arguments: tuple[Value, ...], is_live: bool) -> None:
        if isinstance(routine, Rule):
            if routine.about >= 0:
                return
            rules = self.rules.setdefault(routine.hook, [])
            if is_live:
                rules.append(LiveRule(routine, owner, arguments))
        else:
            for hook in routine.hooks:
                actions = self.actions.setdefault(hook, [])
                if is_live:
                    actions.append(LiveAction(routine, owner, arguments))


def refresh(state: State, things: Sequence[Thing], lost: Sequence[Grant] = ()) -> None:
    """Updates the hooks' lists after these things have moved or changed abilities. `lost` are their former ones."""
    additions = _Additions({}, {})
    for gone in lost:
        for routine in gone.ability.routines:
            additions.note(routine, None, (), False)
    touched: set[Thing | None] = set()
    for root in things:
        playing = in_play(state, root)
        family: list[Thing] = [root]
        for thing in family:
            if thing in touched:
                continue
            touched.add(thing)
            if state.compiled.lingers:
                playing = in_play(state, thing)
            for zone in thing.zones:
                if zone.in_play:
                    family += state.contents[zone.index]
            for routine in thing.kind.routines:
                additions.note(routine, thing, (), playing)
            for held in state.grants[thing.index]:
                for routine in held.ability.routines:
                    additions.note(routine, thing, held.arguments, playing)
    for hook, rules in additions.rules.items():
        state.rules[hook] = _updated(state, state.rules[hook], touched, rules)
    for hook, actions in additions.actions.items():
        state.actions[hook] = _updated(state, state.actions[hook], touched, actions)
    charge(state, len(touched))


def _updated(state: State, old: Sequence[Entry], touched: set[Thing | None], added: list[Entry]) -> tuple[Entry, ...]:
    state.steps -= len(old) >> 2
    lives: list[Entry] = [live for live in old if live.owner not in touched]
    if not added:
        return tuple(lives)
    if not lives and len(added) == 1:
        return tuple(added)
    order = _FiringOrder(state, {})
    if len(added) > _FEW:
        return tuple(sorted(lives + added, key=order.key))
    for live in added:
        lives.insert(order.place_for(live, lives), live)
    return tuple(lives)


@define(eq=False)
class _FiringOrder:
    """Sorts a hook's list: by priority, then with the game's own rules first, then by where the owners lie."""

    _state: State
    _places: dict[Thing, int]
    """Each thing's place in its zone. It is filled only for long zones, which are slow to search."""

    def place_for(self, live: LiveRule | LiveAction, lives: Sequence[LiveRule | LiveAction]) -> int:
        """Where an entry goes in a sorted list: after any with the same key."""
        low, high = 0, len(lives)
        while low < high:
            middle = (low + high) // 2
            if self._is_before(live, lives[middle]):
                high = middle
            else:
                low = middle + 1
        return low

    def _is_before(self, live: LiveRule | LiveAction, other: LiveRule | LiveAction) -> bool:
        if live.routine.rank != other.routine.rank:
            return live.routine.rank < other.routine.rank
        return other.owner is not None and other.owner is not live.owner and self.key(live) < self.key(other)

    def key(self, live: LiveRule | LiveAction) -> list[int]:
        state = self._state
        path: list[int] = []
        thing = live.owner
        while thing is not None and (zone := state.where[thing.index]) is not None:
            things = state.contents[zone.index]
            if len(things) > _FEW and thing not in self._places:
                self._places.update({each: place for place, each in enumerate(things)})
            path.append(self._places[thing] if len(things) > _FEW else things.index(thing))
            path.append(zone.plan.order)
            thing = zone.holder
        if isinstance(thing, Player):
            path += thing.index, len(state.compiled.zones)
        path.append(live.routine.rank)
        path.reverse()
        return path


def set_grants(state: State, thing: Thing, grants: tuple[Grant, ...]) -> None:
    old, state.grants[thing.index] = state.grants[thing.index], grants
    if old != grants:
        charge(state, len(grants))
        refresh(state, [thing], old)
        if state.watcher is not None:
            state.watcher.abilities_changed(state, thing)


def grant(state: State, things: Sequence[Thing | None], kind: Kind, given: Grant) -> None:
    """Gives the things an ability. Each must be of `kind`, the kind that the ability is declared for."""
    receivers: list[Thing] = []
    for each in things:
        thing = present(each)
        if not thing.kind.is_a(kind):
            wanted, found = with_article(kind.name), with_article(thing.kind.name)
            raise UnlocatedError(f"this ability is for {wanted}, but this is {found}")
        receivers.append(thing)
    until = given.until
    if until is not None:
        if not until.ends_grants:
            raise UnlocatedError(f"nothing in these rules lasts during '{until.name}', so an edit cannot either")
        if not state.runs[until.number]:
            raise UnlocatedError(f"'{until.name}' is not running")
        state.expiring[until.number] += tuple([ExpiringGrant(thing, given) for thing in receivers])
    for thing in receivers:
        set_grants(state, thing, (*state.grants[thing.index], given))


def revoke(state: State, things: Sequence[Thing | None], ability: Ability) -> None:
    charge(state, len(things))
    for each in things:
        thing = present(each)
        set_grants(state, thing, tuple([held for held in state.grants[thing.index] if held.ability is not ability]))


def expire(state: State, event: Event) -> None:
    """Takes back the abilities that were granted during this run of an event."""
    for expiring in state.expiring[event.number]:
        held = list(state.grants[expiring.thing.index])
        if expiring.grant in held:
            held.remove(expiring.grant)
            set_grants(state, expiring.thing, tuple(held))


def abilities(state: State, thing: Thing) -> tuple[str, ...]:
    """A thing's abilities as texts, each a name followed by its arguments."""
    found: list[str] = []
    for held in state.grants[thing.index]:
        words = [held.ability.name.replace("_", " ")] + [describe(state, argument) for argument in held.arguments]
        found.append(" ".join(words))
    return tuple(found)
