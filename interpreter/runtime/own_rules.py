"""The rules that a thing has about its own part in an event: `when event`, and rules `with self`.

They apply wherever the thing lies, so they are not kept in the hooks' lists. Each run of the event looks at the things
that it was given, and so a card's text costs nothing until something happens to that card.
"""

from collections.abc import Sequence

from .errors import present
from .meter import charge
from .model import Action, LiveRule, Rule, State, Thing, Value
from .subset import inlined


@inlined
def rules_to_try(state: State, hook: int, values: Sequence[Value], first: int) -> tuple[LiveRule, ...]:
    """A hook's live rules, with the own rules of the things among the event's parameters, `values[first:]`."""
    lives = state.rules[hook]
    for place in state.compiled.subjects[hook]:
        subject = values[first + place]
        if isinstance(subject, Thing):
            lives = _with_those_of(state, lives, hook, place, subject)
        elif isinstance(subject, tuple):
            for thing in dict.fromkeys(subject):
                if isinstance(thing, Thing):
                    lives = _with_those_of(state, lives, hook, place, thing)
    return lives


def _with_those_of(
    state: State, lives: tuple[LiveRule, ...], hook: int, place: int, thing: Thing
) -> tuple[LiveRule, ...]:
    lives = _with_any_of(state, lives, hook, place, thing.kind.routines, thing, ())
    for held in state.grants[thing.index]:
        lives = _with_any_of(state, lives, hook, place, held.ability.routines, thing, held.arguments)
    return lives


def _with_any_of(
    state: State,
    lives: tuple[LiveRule, ...],
    hook: int,
    place: int,
    routines: Sequence[Rule | Action],
    owner: Thing,
    arguments: tuple[Value, ...],
) -> tuple[LiveRule, ...]:
    for routine in routines:
        if isinstance(routine, Rule) and routine.hook == hook and routine.about == place:
            charge(state, 1 + (len(lives) >> 4))
            lives = _inserted(lives, LiveRule(routine, owner, arguments))
    return lives


def _inserted(lives: tuple[LiveRule, ...], own: LiveRule) -> tuple[LiveRule, ...]:
    """Of rules with one priority, a thing's own are tried first. For `instead of` rules, that means from the end."""
    rank, is_tried_from_the_end = own.routine.rank, own.routine.sort == "instead of"
    place = 0
    for live in lives:
        other = live.routine
        if other.rank < rank or (other.rank == rank and (is_tried_from_the_end or other.about >= 0)):
            place += 1
    return (*lives[:place], own, *lives[place:])


def is_still_about(state: State, own: LiveRule) -> bool:
    """An earlier rule may have set the event's parameter to another thing, or revoked this rule's ability."""
    subject, owner = state.values[own.routine.slot], present(own.owner)
    if not (owner in subject if isinstance(subject, tuple) else subject is owner):
        return False
    return own.routine in owner.kind.routines or any(
        own.routine in held.ability.routines and held.arguments == own.arguments for held in state.grants[owner.index]
    )
