"""Solves a game without chance or cycles by alpha-beta search, which skips what cannot matter to the result.

Each position that it looks at keeps a lower and an upper bound on its value. Choices that have settled other positions
are tried first. It gives up as soon as it meets chance or a cycle.
"""

from typing import Final

from attrs import define, field

from ...model import Cell, Move, State, Thing
from ..store import load, save
from .records import ONE, POSITIONS, worth_of
from .stepping import OTHER_METHOD, Stepper, mover_of

# It needs no edges, so its records have these fields after `PARENT` and `WAY`.
_LOW, _HIGH, _IS_OPEN = 3, 4, 5
PRUNED_FIELDS: Final = 5

_DEEPEST: Final = 2_000
_MERITS: Final = 4096


@define(eq=False)
class _Level:
    """A position on the line that is being searched. Its value matters only between `alpha` and `beta`."""

    position: int
    state: State
    choices: list[int]
    wants_high: bool
    alpha: int
    beta: int
    hope: int
    """The best that the player could get from the choices that have been tried."""
    found_before: int
    tried: int = 0


@define(eq=False)
class Pruning:
    stepper: Stepper
    is_team: bool
    spare: int
    """Once the game is solved, so many more positions may be looked at to value each of the first choices."""
    _line: list[_Level] = field(factory=list)
    _merits: list[int] = field(factory=list)
    """For each class of move, the work that went into the positions that it settled."""
    _first: State | None = None
    _root: int = 0
    _most: int = 0
    _asked: list[int] = field(factory=list)
    """The positions that the first choices lead to."""

    def step(self) -> bool:
        stepper = self.stepper
        if stepper.is_stopped() or 0 < self._most < load(stepper.store, POSITIONS):
            return self._finish()
        if self._line:
            level = self._line[-1]
            state = stepper.play(level.position, level.state, level.choices[level.tried])
            position = self._enter(state, level.alpha, level.beta)
            while position and self._line and self._line[-1].position != position:
                position = self._take(self._line[-1], position)
        elif self._first is None:
            self._merits = [0] * _MERITS
            self._first = stepper.play(stepper.origin(), stepper.start, 0)
            self._root = self._enter(self._first, 0, ONE)
        elif len(self._asked) < len(self._first.moves):
            self._most = self._most or load(stepper.store, POSITIONS) + self.spare
            self._asked.append(self._enter(stepper.play(self._root, self._first, len(self._asked)), 0, ONE))
        else:
            return self._finish()
        return True

    def _enter(self, state: State, alpha: int, beta: int) -> int:
        """Gives the state's record, or 0 if the search has to stop. It joins the line unless enough is known of it."""
        stepper, store = self.stepper, self.stepper.store
        if stepper.findings.has_chance or len(self._line) > _DEEPEST:
            stepper.findings.stop = OTHER_METHOD
        position = stepper.file(state)
        stepper.oracle.path.clear()
        if not position:
            return 0
        if stepper.is_new and state.frame is None:
            save(store, position - _LOW, worth_of(mover_of(state), self.is_team))
            save(store, position - _HIGH, load(store, position - _LOW))
        elif stepper.is_new:
            save(store, position - _HIGH, ONE)
        elif load(store, position - _IS_OPEN):
            stepper.findings.stop = OTHER_METHOD
            return 0
        alpha, beta = max(alpha, load(store, position - _LOW)), min(beta, load(store, position - _HIGH))
        if alpha < beta:
            merits = [-self._merits[_class_of(state, move)] for move in state.moves]
            choices = sorted(range(len(merits)), key=lambda choice: merits[choice])
            wants_high, found = self.is_team or state.seat == 0, load(store, POSITIONS)
            self._line.append(
                _Level(position, state, choices, wants_high, alpha, beta, 0 if wants_high else ONE, found)
            )
            save(store, position - _IS_OPEN, 1)
        return position

    def _take(self, level: _Level, child: int) -> int:
        """Takes in the bounds for one of a level's choices. Gives its position if that finishes it, and else 0."""
        store, position = self.stepper.store, level.position
        low, high = load(store, child - _LOW), load(store, child - _HIGH)
        if level.wants_high:
            level.alpha, level.hope = max(level.alpha, low), max(level.hope, high)
            save(store, position - _LOW, max(low, load(store, position - _LOW)))
        else:
            level.beta, level.hope = min(level.beta, high), min(level.hope, low)
            save(store, position - _HIGH, min(high, load(store, position - _HIGH)))
        if level.alpha >= level.beta:
            move = level.state.moves[level.choices[level.tried]]
            self._merits[_class_of(level.state, move)] += 1 + load(store, POSITIONS) - level.found_before
        level.tried += 1
        if level.tried == len(level.choices) and level.wants_high:
            save(store, position - _HIGH, min(level.hope, load(store, position - _HIGH)))
        elif level.tried == len(level.choices):
            save(store, position - _LOW, max(level.hope, load(store, position - _LOW)))
        elif level.alpha < level.beta:
            return 0
        save(store, position - _IS_OPEN, 0)
        self._line.pop()
        return position

    def _finish(self) -> bool:
        store, findings = self.stepper.store, self.stepper.findings
        findings.is_team = self.is_team
        if self._root and self._first is not None:
            findings.low, findings.high = load(store, self._root - _LOW), load(store, self._root - _HIGH)
            known = [(load(store, each - _LOW), load(store, each - _HIGH)) for each in self._asked if each]
            findings.first_choices = known + [(0, ONE)] * (len(self._first.moves) - len(known))
        return False


def _class_of(state: State, move: Move) -> int:
    """A number that is the same for like moves in different positions."""
    found = 31 * state.seat + len(move.live.routine.name)
    for value in move.values:
        spot = state.cell_of[value.index] or value if isinstance(value, Thing) else value
        number = spot.index if isinstance(spot, Cell | Thing) else int(spot) if isinstance(spot, int) else 0
        found = (found * 67 + number % _MERITS) % _MERITS
    return found % _MERITS
