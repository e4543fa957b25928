"""Steps and states as JSON-ready data, and playing a step again from such a record.

A record refers to actions by name and to things by key. It does not use labels, indexes or slots, because those change
when the rules are edited.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..runtime.lists import deep_size
from ..runtime.model import Action, Cell, Chance, Event, Move, Oracle, Question, State, Thing, Value, Zone
from ..runtime.values import Die, EnumValue, Roll
from ..runtime.views import Plain, event_values
from .engine import Engine
from .history import (
    Act,
    ChanceResult,
    Edit,
    Fated,
    Pending,
    Redeal,
    Reseed,
    Start,
    Step,
    TurnTo,
    Unoffered,
    forcing,
    noting,
    perform,
    split,
)

Json = Any
"""Data that may have been read from a file, so that nothing is known of its shape until it is checked."""
Record = dict[str, Json]
"""A JSON object in a save. `docs/saves.md` describes them."""

_DIGEST_EVERY = 50
_THINGS_AN_INTERVAL = 400
_MOST_DIGESTED = 1_000


class Diverged(Exception):
    """A record does not fit the game that is being played from it."""


class RecordedStep(NamedTuple):
    entry: Record
    chances: list[ChanceResult]


def encode(value: Value) -> Plain:
    match value:
        case Thing():
            return {"thing": value.key}
        case EnumValue():
            return {"word": value.name}
        case range():
            return {"from": value.start, "before": value.stop, "by": value.step}
        case int() | str() | None:
            return value
        case Cell():
            return {"cell": [value.zone.key, value.row, value.column]}
        case Zone():
            return {"zone": value.key}
        case Roll():
            return {"roll": str(value)}
        case Die():
            return {"die": value.name or str(value)}
    return [encode(item) for item in value]


def encode_move(move: Move) -> Record:
    routine, owner, arguments = move.live.routine, move.live.owner, move.live.arguments
    if isinstance(routine, Question):
        return {"answer": encode(move.values[0])}
    if not isinstance(routine, Action):
        return {routine.name: True}
    parts = {"owner": owner and owner.key, "given": encode(arguments), "with": encode(move.values)}
    return {"action": routine.name} | {name: part for name, part in parts.items() if part}


def encode_outcome(chance: Chance, index: int) -> Plain:
    outcome = chance.outcomes[index]
    if chance.sort == "draw" and isinstance(outcome, Thing):
        return outcome.key
    return str(outcome) if chance.sort == "roll" else encode(outcome)


def record(engine: Engine, state: State, step: Step) -> RecordedStep:
    """Replays a step other than a `Redeal`. Gives its record, and the rolls, draws and picks that happened in it."""
    act, outcomes = split(step)
    entry = encode_act(state, act)
    met: list[ChanceResult] = []
    state.oracle = noting(None if outcomes is None else forcing(outcomes), met)
    perform(engine, state, act)
    state.oracle = None
    return RecordedStep(entry | ({"chance": [encode_outcome(*each) for each in met]} if met else {}), met)


def encode_act(state: State, act: Act) -> Record:
    match act:
        case Start():
            return {"start": True}
        case Edit():
            return {"edit": act.text}
        case Redeal():
            return {"redeal": [act.seat, act.seed]}
        case Reseed():
            return {"luck": f"{act.luck:x}"}
        case TurnTo():
            return {"seat": act.seat}
        case Pending():
            return {"pending": {"choice": act.choice, "chance": list(act.chance)}}
        case Unoffered():
            return {"unoffered": act.choice}
    return {"choice": encode_move(state.moves[act])}


def find_move(state: State, wanted: Record) -> int:
    name = wanted.get("action")
    for place, move in enumerate(state.moves):
        if (name is None or move.live.routine.name == name) and encode_move(move) == wanted:
            return place
    raise Diverged("the choice that was made is no longer offered")


def follow(engine: Engine, state: State, act: Act, entry: Record) -> Step:
    """Carries out an act with the chance outcomes in its record, and gives the step to put in the history."""
    wanted = iter(entry.get("chance", ()))
    taken: list[_Followed] = []
    state.oracle = _following(wanted, taken)
    try:
        perform(engine, state, act)
    finally:
        state.oracle = None
    if next(wanted, wanted) is not wanted:
        raise Diverged("less was left to chance than before")
    return Fated(act, tuple(each.place for each in taken)) if any(each.overruled for each in taken) else act


class _Followed(NamedTuple):
    place: int
    overruled: bool
    """The generator gave another outcome."""


def _following(wanted: Iterator[Plain], taken: list[_Followed]) -> Oracle:
    """An oracle that gives the recorded outcomes in turn, and appends each to `taken`."""

    def oracle(_: State, chance: Chance, lucky: int) -> int:
        try:
            outcome = next(wanted)
        except StopIteration:
            raise Diverged("more is left to chance than before") from None
        place = lucky if encode_outcome(chance, lucky) == outcome else place_of(chance, outcome)
        taken.append(_Followed(place, place != lucky))
        return place

    return oracle


def place_of(chance: Chance, outcome: Plain) -> int:
    """The index of a recorded outcome among those that can occur."""
    outcomes = chance.outcomes
    if isinstance(outcomes, range):
        if type(outcome) is int and outcome in outcomes:
            return outcomes.index(outcome)
    else:
        for place in range(len(outcomes)):
            if encode_outcome(chance, place) == outcome:
                return place
    raise Diverged(f"a {chance.sort} can no longer come out as it did")


def _summary(value: Value) -> Plain:
    """Like `encode`, but leaves out a long list, since many things may share one and each would repeat it."""
    return "long" if deep_size(value, _MOST_DIGESTED) > _MOST_DIGESTED else encode(value)


def position(state: State, encode: Callable[[Value], Plain] = encode) -> Record:
    """Everything in a state that the rules can read, including its secrets."""
    values, compiled = state.values, state.compiled

    def thing_state(thing: Thing) -> list[Plain]:
        tracks = {field.name: encode(values[thing.at + field.offset]) for field in thing.kind.fields if field.tracked}
        abilities = [[grant.ability.name, encode(grant.arguments)] for grant in state.grants[thing.index]]
        return [thing.key, tracks, abilities, encode(state.cell_of[thing.index]), state.revealed[thing.index]]

    found: Record = {
        "tracks": {field.name: encode(values[field.slot]) for field in compiled.tracks},
        "players": [thing_state(player) for player in state.players],
        "zones": {
            zone.key: [state.undecided[zone.index], *map(thing_state, state.contents[zone.index])]
            for zone in state.zones()
        },
        "running": [
            [event.name, {name: encode(value) for name, value in held.items()}] for event, held in event_values(state)
        ],
        "deciding": state.seat if state.frame else None,
    }
    piles = {zone.key: [encode(values[pile.slot]) for pile in zone.piles] for zone in state.zones() if zone.piles}
    return found | _revealed_tracks(state) | ({"piles": piles} if piles else {})


def _revealed_tracks(state: State) -> Record:
    """Who has been shown each private track. If nobody has, the position reads as it did before that was possible."""
    if not state.compiled.has_secrets:
        return {}
    things = [*state.players, *(thing for zone in state.zones() for thing in state.contents[zone.index])]
    slots = {field.name: field.slot + 1 for field in state.compiled.tracks if field.private}
    for thing in things:
        fields = (field for field in thing.kind.fields if field.private and field.tracked)
        slots |= {f"{thing.key}.{field.name}": thing.at + field.offset + 1 for field in fields}
    for event in state.running():
        if isinstance(event, Event):
            slots |= {f"{event.name}.{name}": event.past + event.names.index(name) for name in event.private}
    revealed = {name: encode(state.values[slot]) for name, slot in slots.items() if state.values[slot] is not None}
    return {"revealed": revealed} if revealed else {}


def digest(state: State) -> str:
    """A short hash of the position. Saves hold these, to check that a replay matches the original game."""
    return hashlib.sha256(json.dumps(position(state, _summary), sort_keys=True).encode()).hexdigest()[:16]


def digest_is_due(state: State, steps: int) -> bool:
    """Whether to save a digest with this step. Its cost grows with the number of things, so large games get fewer."""
    return steps % (_DIGEST_EVERY * (1 + state.things_present // _THINGS_AN_INTERVAL)) == 0
