"""A breadth-first walk through every position, over every choice and every outcome of chance."""

from typing import Final

from attrs import define, field

from ...model import State
from ..store import load, save
from .frontier import Frontier
from .records import (
    CURSOR,
    EDGES,
    FLAG_BITS,
    FOLLOWED,
    HIGH,
    LAST_OF_CHOICE,
    MOVER,
    ONE,
    POSITIONS,
    VALUED_FIELDS,
)
from .stepping import NEEDS_PAUSES, OTHER_METHOD, RIVALS, TOO_MUCH_CHANCE, Stepper, has_rivals, mover_of

MOST_OUTCOMES: Final = 2_000_000
"""For all the choices of one position together."""
_CUTS_FOR_AN_OUTCOME: Final = 1_000
"""If nearly every run is cut off, the outcomes are far too many, and there is no need to count them."""


@define(eq=False)
class Edges:
    """Gathers the edges of the position that is being explored."""

    stepper: Stepper
    _words: list[int] = field(factory=list)
    _first: int = 0
    """Where those of the present choice start."""
    _unexplored: int = 0
    """A record that stands for wherever the runs that were cut off lead."""

    def meet(self, position: int, mover: int) -> None:
        save(self.stepper.store, position - MOVER, mover)
        save(self.stepper.store, position - HIGH, ONE)

    def add(self, position: int, chance: int) -> None:
        store, words = self.stepper.store, self._words
        place = load(store, position - CURSOR)  # that field is free until the walk is over
        if self._first <= place < len(words) and words[place] >> FLAG_BITS == position:
            words[place + 1] += chance
        else:
            save(store, position - CURSOR, len(words))
            words.append(position << FLAG_BITS | FOLLOWED)
            words.append(chance)

    def add_cut(self, chance: int) -> None:
        if not self._unexplored:
            start = self.stepper.keys.table.allocate(VALUED_FIELDS)
            if not start:
                return
            self._unexplored = start + VALUED_FIELDS
            self.meet(self._unexplored, 0)
        self.add(self._unexplored, chance)

    def end_choice(self) -> None:
        """Chances were rounded down, so the likeliest outcome is given what is missing."""
        words, missing, likeliest = self._words, ONE, self._first + 1
        for pair in range(self._first >> 1, len(words) >> 1):
            missing -= words[2 * pair + 1]
            if words[2 * pair + 1] > words[likeliest]:
                likeliest = 2 * pair + 1
        words[likeliest] += missing
        words[-2] |= LAST_OF_CHOICE
        self._first = len(words)

    def end_position(self, position: int) -> None:
        store, words = self.stepper.store, self._words
        if address := self.stepper.keys.table.allocate(1 + len(words)):
            save(store, position - EDGES, address)
            save(store, address, address + 1 + len(words))
            for place, word in enumerate(words):
                save(store, address + 1 + place, word)
        words.clear()
        self._first = 0


@define(eq=False)
class Walk:
    stepper: Stepper
    frontier: Frontier
    edges: Edges | None = None
    """A walk that is only to check the positions keeps none."""
    most_without_chance: int = 0
    """If it is not 0, the walk stops once it has found more positions than this and has met no chance."""
    most_cuts: int = 0
    """If it is not 0, the walk stops once more runs than this have been cut off from one position."""
    _choice: int = 0
    _runs: int = 0
    _cuts: int = 0

    def step(self) -> bool:
        stepper, frontier, edges = self.stepper, self.frontier, self.edges
        if not frontier.position:
            frontier.begin()
            if edges is not None and frontier.position:
                edges.meet(frontier.position, 0)
        if stepper.is_stopped():
            return False
        before = frontier.state
        if before is None:
            frontier.prepare()
            return True
        self._arrive(stepper.play(frontier.position, before, self._choice))
        if stepper.is_stopped():
            return False
        if stepper.oracle.move_on():
            return True
        self._choice += 1
        if edges is not None:
            edges.end_choice()
        if self._choice < len(before.moves):
            return True
        if edges is not None:
            edges.end_position(frontier.position)
        self._choice = self._runs = self._cuts = 0
        if 0 < self.most_without_chance < load(stepper.store, POSITIONS) and not stepper.findings.has_chance:
            stepper.findings.stop = OTHER_METHOD
        return not stepper.is_stopped() and frontier.move_on()

    def _arrive(self, state: State) -> None:
        stepper, edges = self.stepper, self.edges
        findings, oracle = stepper.findings, stepper.oracle
        self._runs += 1
        if oracle.is_cut:
            findings.is_cut = True
            self._cuts += 1
            if edges is not None:
                edges.add_cut(oracle.chance)
        elif position := stepper.file(state):
            if stepper.is_new:
                self._meet(position, state)
            if edges is not None:
                edges.add(position, oracle.chance)
        is_hopeless = self._cuts > _CUTS_FOR_AN_OUTCOME * (1 + self._runs - self._cuts)
        if not findings.stop and 0 < self.most_cuts < self._cuts:
            findings.stop = NEEDS_PAUSES
        if not findings.stop and (is_hopeless or max(self._runs, oracle.widest) > MOST_OUTCOMES):
            findings.stop = TOO_MUCH_CHANCE

    def _meet(self, position: int, state: State) -> None:
        if self.edges is not None:
            self.edges.meet(position, mover_of(state))
            if len(state.players) > 2 and has_rivals(self.stepper.findings.results):
                self.stepper.findings.stop = RIVALS
        if state.frame is not None:
            self.frontier.add(position, state)
