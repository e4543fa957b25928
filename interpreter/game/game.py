"""A game in progress."""

import secrets
from copy import deepcopy
from os import PathLike
from typing import TYPE_CHECKING, Any

from attrs import frozen

from ...grammar.diagnostics import did_you_mean
from ..runtime import asking, views
from ..runtime.chance import Chance
from ..runtime.errors import Breach, RuleError, Unseen
from ..runtime.loop import advance, attempt, run
from ..runtime.state import State
from ..runtime.watcher import Watcher
from .choices import Choice, Choices
from .errors import IllegalChoice, SaveError, SecretError, SetupError
from .history import Act, Edit, Fated, Past, Redeal, Start, Step, edit_frame, noting, perform, steps_of
from .pending import with_pending
from .records import digest
from .resampling import resample

if TYPE_CHECKING:
    from .rules import Rules


@frozen
class Outcome:
    winners: list[int]
    """Seats, from 0."""
    scores: list[int]
    """By seat; empty if players have no `score`."""
    reason: str


class Game:
    """Made by `Rules.start` or `resume`. Whatever goes wrong in a step leaves it as it was."""

    __slots__ = ("_notes", "past", "rules", "start", "state")

    def __init__(self, rules: "Rules", start: Start, state: State, past: Past, notes: Any = None) -> None:
        self.rules = rules
        self.start = start
        self.state = state
        self.past = past
        self._notes: dict[str, Any] | None = notes

    @property
    def notes(self) -> dict[str, Any]:
        """JSON-ready data that is saved with the game."""
        if self._notes is None:
            self._notes = {}
        return self._notes

    @notes.setter
    def notes(self, notes: dict[str, Any]) -> None:
        self._notes = notes

    @property
    def over(self) -> bool:
        return self.state.frame is None

    @property
    def seat(self) -> int | None:
        """Who decides, from 0; nobody once the game is over."""
        return None if self.state.frame is None else self.state.seat

    @property
    def players(self) -> int:
        return self.start.players

    @property
    def choices(self) -> Choices:
        return Choices(self, self.past, self.state.options)

    @property
    def prompt(self) -> str:
        return str(views.plain(self.state, attempt(self.state, asking.prompt), self.state.seat))

    @property
    def outcome(self) -> Outcome | None:
        ending = self.state.ending
        if ending is None or not self.over:
            return None
        return Outcome([player.index for player in ending.winners], list(ending.scores), str(ending.reason))

    @property
    def breaches(self) -> tuple[Breach, ...]:
        """The invariants that have been broken so far, in a game that was started with `check=True`."""
        return self.state.breaches

    def choose(self, choice: Choice | str) -> None:
        state = self.state
        index = choice.index if type(choice) is Choice and choice._among.moves is state.options else self._find(choice)
        # Outcomes are never pending just after a plain choice.
        if state.oracle is not None or state.script is not None or type(self.past[1]) is not int:
            self.act(index)
            return
        try:
            advance(state, state.options[index])
        except BaseException:
            self._restore()
            raise
        self.past = (self.past, index)

    def _find(self, choice: object) -> int:
        if self.over:
            raise IllegalChoice("the game is over")
        if not isinstance(choice, Choice | str):
            raise IllegalChoice(f"choose takes one of game.choices or its label, not {choice!r}")
        label, labels = str(choice), self.choices.labels
        if label in labels:
            return labels.index(label)
        reasons = (reason for refused, reason, _ in attempt(self.state, asking.refusals) if refused == label)
        raise IllegalChoice(
            f"{label!r} is not a legal choice. {next(reasons, '') or did_you_mean(label, labels[:2000])}".strip()
        )

    def act(self, act: Act) -> None:
        """Takes any step but a fresh deal, noting what an oracle decides."""
        state, oracle = self.state, self.state.oracle
        met: list[tuple[Chance, int]] = []
        deciding = with_pending(oracle, self.past, state, act)
        state.oracle = deciding and noting(deciding, met)
        try:
            perform(self.rules.engine, state, act)
        except BaseException:
            self._restore()
            raise
        finally:
            self.state.oracle = oracle
        step: Step = Fated(act, tuple(index for _, index in met)) if met else act
        self.past = (self.past, step)

    def _restore(self) -> None:
        spoilt = self.state
        if self.past is not None:
            self.state = self.rules.replayer.state_at(self.past, spoilt.checking)
            self.state.watcher, self.state.oracle = spoilt.watcher, spoilt.oracle

    def edit(self, statements: str, seat: int | None = None) -> None:
        """Runs statements of the language and asks afresh. With a seat, they may read only what it sees."""
        if self.over:
            raise IllegalChoice("the game is over")
        code = self.rules.engine.typed(self.state, statements, statements=True, guarded=seat is not None)
        if seat is not None:
            trial = self.state.clone()
            trial.viewer = self._seat(seat)
            trial.watcher = Watcher()  # a `say` is worked out only if someone listens
            try:
                run(trial, edit_frame(trial, code))
            except Unseen:
                raise SecretError(f"Player {seat + 1} cannot see that") from None
        self.act(Edit(statements))

    def evaluate(self, expression: str, seat: int | None = None) -> Any:
        """All-seeing, unless a seat is given. Things and other values of the game come back as they read."""
        code = self.rules.engine.typed(self.state, expression, statements=False, guarded=seat is not None)
        self.state.viewer = 0 if seat is None else self._seat(seat)
        try:
            return attempt(self.state, lambda state: views.plain(state, code(state), seat))
        except Unseen:
            raise SecretError(f"Player {self.state.viewer + 1} cannot see that") from None

    def view(self, seat: int) -> dict[str, Any]:
        """What a seat may know, as JSON-ready data."""
        return attempt(self.state, views.view, self._seat(seat))

    def clone(self) -> "Game":
        """An independent copy, with the same dice to come and no watcher or oracle."""
        return Game(
            self.rules, self.start, self.state.clone(), self.past, deepcopy(self._notes) if self._notes else None
        )

    def __deepcopy__(self, _: object) -> "Game":
        return self.clone()

    __copy__ = clone

    def __reduce__(self) -> tuple[Any, ...]:
        """A state holds lowered code, so it is played again from its steps. Like a clone, it loses its watcher."""
        state = self.state
        steps = [step for _, step in steps_of(self.past) or []]  # flat, since pickle would recurse down a linked list
        kept = (state.checking, state.breaches, state.luck, digest(state))
        return _unpickle, (self.rules, self.start, steps, self._notes, *kept)

    def resample(self, seat: int, seed: int | None = None) -> "Game":
        """A copy in which all that the seat cannot know, coming dice included, is decided afresh."""
        redeal = Redeal(self._seat(seat), secrets.randbits(62) if seed is None else seed)
        state = resample(self.rules.engine, self.state, self.past, *redeal)
        return Game(self.rules, self.start, state, (self.past, redeal))

    def save(self, path: str | PathLike[str]) -> None:
        from .saves import save  # saves make games, so they cannot be imported first

        save(self, path)

    def _seat(self, seat: int) -> int:
        if not (isinstance(seat, int) and 0 <= seat < self.players):
            raise SetupError(f"there is no seat {seat!r}: they go from 0 to {self.players - 1}")
        return seat


def _unpickle(
    rules: "Rules",
    start: Start,
    steps: list[Step],
    notes: dict[str, Any] | None,
    checking: bool,
    breaches: tuple[Breach, ...],
    luck: int,
    expected: str,
) -> Game:
    past: Any = None
    for step in steps:
        past = (past, step)
    try:
        state = rules.replayer.state_at(past, checking)
    except (IndexError, RuleError):
        state = None
    if state is None or digest(state) != expected:
        raise SaveError("this pickled game no longer plays as it did. Between releases, keep games with `save`.")
    state.breaches, state.luck = breaches, luck
    return Game(rules, start, state, past, notes)
