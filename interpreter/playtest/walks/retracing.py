"""Plays again, in Python, the game by which a job came to a position."""

from typing import NamedTuple

from ...runtime.bulk.solving.jobs import Exploring
from ...runtime.bulk.solving.records import PARENT
from ...runtime.bulk.solving.stepping import way_to
from ...runtime.bulk.store import load
from ...runtime.errors import Breach, RuleError
from ...runtime.model import State

Way = list[int]
"""The index of a choice, and then that of each outcome of chance. The first way of a game begins it."""


class Stumble(NamedTuple):
    """A game whose last step goes wrong."""

    problem: Breach | RuleError
    ways: list[Way]


def ways_to(job: Exploring, position: int) -> list[Way]:
    ways = []
    while position and (parent := load(job.store, position - PARENT)):
        ways.append(way_to(job.store, position))
        position = parent
    return ways[::-1]


def retraced(job: Exploring, ways: list[Way]) -> State:
    state = job.start
    for way in ways:
        state = job.stepper.replay(0, state, way)
    return state


def last_ways(job: Exploring) -> list[Way]:
    """The game that the job was playing when it stopped."""
    return [*ways_to(job, job.findings.position), job.findings.way.copy()]


def last_stumble(job: Exploring) -> Stumble | None:
    *earlier, last = last_ways(job)
    if not last:
        return None
    stepper, sought = job.stepper, [each.possible for each in job.findings.sightings]
    stepper.findings = type(job.findings)()  # the job's own are kept as they were
    stepper.sought = [each for each in stepper.sought if each not in sought]
    before = retraced(job, earlier)
    stepper.oracle.path = last[1:]
    try:
        state = stepper.play(0, before, last[0])
        if stepper.checking and not state.breaches:
            stepper.examine(state)
    except RuleError as error:
        return Stumble(error, [*earlier, stepper.way()])
    return Stumble(state.breaches[0], [*earlier, stepper.way()]) if state.breaches else None
