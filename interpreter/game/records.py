"""Steps and states as JSON-ready data, and playing a step again from such a record.

A record refers to actions by name and to things by key. Labels, indexes and slots change when rules are edited.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any

from ..runtime.lists import deep_size
from ..runtime.model import Action, Cell, Chance, Move, Oracle, Question, State, Thing, Value, Zone
from ..runtime.values import Die, EnumValue, Roll
from ..runtime.views import event_values
from .engine import Engine
from .history import Act, Edit, Fated, Pending, Redeal, Reseed, Start, Step, forcing, noting, perform, split

Json = Any
Record = dict[str, Json]

_DIGEST_EVERY = 50
_THINGS_AN_INTERVAL = 400
_MOST_DIGESTED = 1_000


class Diverged(Exception):
    """A record does not fit the game that is being played from it."""


def encode(value: object) -> Json:
    match value:
        case Thing():
            return {"thing": value.key}
        case EnumValue():
            return {"word": value.name}
        case tuple() | list():
            return [encode(item) for item in value]
        case range():
            return {"from": value.start, "before": value.stop, "by": value.step}
        case Cell():
            return {"cell": [value.zone.key, value.row, value.column]}
        case Zone():
            return {"zone": value.key}
        case Roll():
            return {"roll": str(value)}
        case Die():
            return {"die": value.name or str(value)}
    return value


def encode_move(move: Move) -> Record:
    routine, owner, arguments = move.live.routine, move.live.owner, move.live.arguments
    if isinstance(routine, Question):
        return {"answer": encode(move.values[0])}
    if not isinstance(routine, Action):
        return {routine.name: True}
    parts = {"owner": owner and owner.key, "given": encode(arguments), "with": encode(move.values)}
    return {"action": routine.name} | {name: part for name, part in parts.items() if part}


def encode_outcome(chance: Chance, index: int) -> Json:
    outcome = chance.outcomes[index]
    if chance.sort == "draw" and isinstance(outcome, Thing):
        return outcome.key
    return str(outcome) if chance.sort == "roll" else encode(outcome)


def record(engine: Engine, state: State, step: Step) -> tuple[Record, list[tuple[Chance, int]]]:
    """Takes a step other than a `Redeal`, and gives its record and the chance that it met."""
    act, outcomes = split(step)
    entry = encode_act(state, act)
    met: list[tuple[Chance, int]] = []
    state.oracle = noting(None if outcomes is None else forcing(outcomes), met)
    perform(engine, state, act)
    state.oracle = None
    return entry | ({"chance": [encode_outcome(*each) for each in met]} if met else {}), met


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
        case Pending():
            return {"pending": {"choice": act.choice, "chance": list(act.chance)}}
    return {"choice": encode_move(state.moves[act])}


def find_move(state: State, wanted: Record) -> int:
    name = wanted.get("action")
    for place, move in enumerate(state.moves):
        if (name is None or move.live.routine.name == name) and encode_move(move) == wanted:
            return place
    raise Diverged("the choice that was made is no longer offered")


def follow(engine: Engine, state: State, act: Act, entry: Record) -> Step:
    """Takes an act with the chance outcomes in its record, and gives the step for a history."""
    wanted = iter(entry.get("chance", ()))
    taken: list[tuple[int, int]] = []
    state.oracle = _following(wanted, taken)
    try:
        perform(engine, state, act)
    finally:
        state.oracle = None
    if next(wanted, wanted) is not wanted:
        raise Diverged("less was left to chance than before")
    return act if all(lucky == index for lucky, index in taken) else Fated(act, tuple(index for _, index in taken))


def _following(wanted: Iterator[Json], taken: list[tuple[int, int]]) -> Oracle:
    def oracle(_: State, chance: Chance, lucky: int) -> int:
        outcome, index = next(wanted, wanted), lucky
        if outcome is wanted:
            raise Diverged("more is left to chance than before")
        if encode_outcome(chance, lucky) != outcome:
            index = place_of(chance, outcome)
        taken.append((lucky, index))
        return index

    return oracle


def place_of(chance: Chance, outcome: Json) -> int:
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


def _summary(value: Value) -> Json:
    """Leaves out long lists, since many things may share one and it would be written out for each."""
    return "long" if deep_size(value, _MOST_DIGESTED) > _MOST_DIGESTED else encode(value)


def position(state: State, encode: Callable[[Value], Json] = encode) -> Record:
    """Everything that the rules can read, secrets and all."""
    values, compiled = state.values, state.compiled

    def thing_state(thing: Thing) -> list[Json]:
        tracks = {field.name: encode(values[thing.at + field.offset]) for field in thing.kind.fields if field.tracked}
        abilities = [[grant.ability.name, encode(grant.arguments)] for grant in state.grants[thing.index]]
        return [thing.key, tracks, abilities, encode(state.cell_of[thing.index]), state.revealed[thing.index]]

    return {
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


def digest(state: State) -> str:
    """A short hash of the position, by which a replay is known to have gone as the game did."""
    return hashlib.sha256(json.dumps(position(state, _summary), sort_keys=True).encode()).hexdigest()[:16]


def digest_is_due(state: State, steps: int) -> bool:
    """A digest takes time in proportion to the number of things, so large games get one less often."""
    return steps % (_DIGEST_EVERY * (1 + state.things_present // _THINGS_AN_INTERVAL)) == 0
