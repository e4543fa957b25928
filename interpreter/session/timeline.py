"""The steps of a game, with a copy of the state at intervals so that any earlier state is quick to rebuild."""

from collections.abc import Hashable, Sequence

from attrs import define

from ..game.game import Game
from ..game.history import (
    Act,
    Fated,
    Past,
    Redeal,
    Reseed,
    Start,
    TurnTo,
    Unoffered,
    forcing,
    noting,
    perform,
    split,
    steps_of,
)
from ..game.records import Record, digest, digest_is_due, encode_act, encode_outcome
from ..game.replay import take
from ..game.rules import Rules
from ..game.saves import heading
from ..runtime.model import Oracle, State, Watcher
from ..runtime.simultaneous import gathering, is_last_choice, waiting_seats
from .narration import Line, Reader, reading
from .recorder import Broadcast, Recorder

CHECKPOINT_EVERY = 32


@define(eq=False)
class Moment:
    """A step that was taken."""

    past: Past
    entry: Record
    seat: int | None
    """Who chose, if it was a choice."""
    lines: list[Line]
    revealing: bool
    touched: tuple[Hashable, ...]
    checkpoint: State | None
    together: bool = False
    """Whether it is a choice in a simultaneous question, or the turn to a seat for one."""
    finishing: bool = False
    """Whether it is the last choice of its seat's answer to such a question."""
    sealed: bool = False
    """Whether it left such a question open. The number of these steps is secret, and they have no lines."""

    @property
    def automatic(self) -> bool:
        """Whether a bot or the session made it, or it continued a typed list. Undo does not stop at such a step."""
        return bool(self.entry.get("automatic"))

    def called(self, reader: Reader, otherwise: str) -> str:
        """Its first line, by which messages refer to it."""
        return reading(self.lines[0].text, reader) if self.lines else otherwise

    def is_known_to(self, reader: Reader) -> bool:
        """Whether the reader knows that this step was taken. How often a rival is asked in secret is a secret too."""
        if isinstance(self.past.act, Reseed):  # new luck, such as a fresh deal ends with, is no step of play
            return False
        is_secret_choice = not self.together and bool(self.lines) and self.lines[0].sort == "secret"
        return not self.sealed and (not is_secret_choice or reader in (None, self.seat))


class Timeline:
    """A step is always taken on a copy, so a state that is kept here never changes."""

    def __init__(self, rules: Rules, start: Start, checking: bool) -> None:
        self.rules = rules
        self.start = start
        self._blank = rules.initial_state(start.players).clone()
        self._blank.checking = checking
        self.state = self._blank
        self.moments: list[Moment] = []
        self.entries: list[Record] = []
        self.lines: list[Line] = []
        self.marks: list[int] = []
        """For each undo after something was revealed, the number of steps that it kept. The log shows these."""
        self.under_way: Recorder | None = None
        self._undone: list[tuple[int, list[Moment]]] = []
        """For each undo, the number of steps that it left as they were, and the steps that followed those."""

    @classmethod
    def of(cls, game: Game, saved_steps: Sequence[Record], checking: bool) -> "Timeline":
        timeline = cls(game.rules, game.start, checking)
        for place, link in enumerate(steps_of(game.past)):
            act, outcomes = split(link.step)
            automatic = place >= len(saved_steps) or bool(saved_steps[place].get("automatic"))
            timeline.take(act, automatic, oracle=None if outcomes is None else forcing(outcomes))
        return timeline

    @property
    def game(self) -> Game:
        """The game after the last whole step. It shares the state, so clone it before playing."""
        return Game(
            self.rules, self.start, self.state, self.moments[-1].past if self.moments else Past(None, self.start)
        )

    @property
    def latest_state(self) -> State:
        """The state at which the current step is suspended, or else the state after the last whole step."""
        return self.under_way.stopped_at if self.under_way else self.state

    def take(self, act: Act, automatic: bool, oracle: Oracle | None = None) -> None:
        """Takes a whole step. If it raises, the game stays as it was."""
        try:
            self.attempt(act, automatic, (), oracle)
        finally:
            self.give_up()

    def turn_to(self, seat: int) -> None:
        """Makes a waiting seat the one that decides next."""
        if seat != self.state.seat:
            self.take(TurnTo(seat), automatic=True)

    def attempt(self, act: Act, automatic: bool, watchers: Sequence[Watcher], oracle: Oracle | None) -> None:
        """Runs a step. If it raises, it stays `under_way` until it is attempted again or given up."""
        if self.under_way:
            del self.lines[self.under_way.first_line :]
        before = self.state
        state, past = before.clone(), self.moments[-1].past if self.moments else None
        recorder = self.under_way = Recorder(self.lines, state, act)
        entry = encode_act(state, act) | ({"automatic": True} if automatic else {})
        state.watcher = Broadcast(recorder, *watchers) if watchers else recorder
        state.oracle = noting(oracle, recorder.met)
        if isinstance(act, Redeal):
            state = take(self.rules.engine, before.clone(), Past(past, act))
        else:
            perform(self.rules.engine, state, act)
        state.watcher = state.oracle = None
        if recorder.met:
            entry["chance"] = [encode_outcome(*each) for each in recorder.met]
        if digest_is_due(state, len(self.moments) + 1):
            entry["digest"] = digest(state)
        step = Fated(act, tuple(index for _, index in recorder.met)) if oracle and recorder.met else act
        # A scenario keeps every state, since `follow_cue` splits a list answer between steps and a replay does not.
        kept = len(self.moments) % CHECKPOINT_EVERY == 0 or self.start.scenario is not None
        seat = before.seat if isinstance(act, int | Unoffered) else None
        moment = Moment(
            past=Past(past, step),
            entry=entry,
            seat=seat,
            lines=self.lines[recorder.first_line :],
            revealing=recorder.revealing,
            touched=tuple(recorder.touched),
            checkpoint=state if kept else None,
        )
        if (seat is not None or isinstance(act, TurnTo)) and gathering(before) is not None:
            moment.together, moment.sealed = True, not is_last_choice(before, state)
            moment.finishing = seat is not None and not (moment.sealed and seat in waiting_seats(state))
        self.moments.append(moment)
        self.entries.append(entry)
        self.state, self.under_way, self._undone = state, None, []

    def note_stop(self) -> None:
        if self.under_way:
            self.under_way.note_stop()

    def give_up(self) -> None:
        """Drops the step that is under way, if there is one."""
        if recorder := self.under_way:
            del self.lines[recorder.first_line :]
            self.marks += [len(self.moments)] * recorder.revealing
            self.under_way = None

    def state_after(self, count: int) -> State:
        """A copy of the state once this many steps were taken."""
        first = count
        while first and self.moments[first - 1].checkpoint is None:
            first -= 1
        state = ((self.moments[first - 1].checkpoint if first else None) or self._blank).clone()
        for moment in self.moments[first:count]:
            state = take(self.rules.engine, state, moment.past)
        return state

    def replay(self, place: int, watcher: Watcher) -> None:
        """Replays one past step on a copy of the state, for a watcher."""
        state = self.state_after(place)
        state.watcher, state.checking = watcher, False
        take(self.rules.engine, state, self.moments[place].past)

    def rewind(self, count: int, answers: Sequence[Moment] = ()) -> bool:
        """Undoes all but the first `count` steps, and returns whether those undone had revealed something.

        `answers` are choices to make again, in the simultaneous question that is then open.
        """
        # Those that are already in place stay, since a scenario's steps cannot simply be taken again.
        while answers and self.moments[count] is answers[0]:
            count, answers = count + 1, answers[1:]
        undone = self.moments[count:]
        self.state = self.state_after(count)
        del self.moments[count:], self.entries[count:]
        del self.lines[len(self.lines) - sum(len(moment.lines) for moment in undone) :]
        earlier = self._undone
        for answer in answers:
            assert answer.seat is not None
            self.turn_to(answer.seat)
            self.take(answer.past.act, answer.automatic)
        self._undone = [*earlier, (count, undone)]
        revealing = any(moment.revealing for moment in undone)
        self.marks = [min(mark, count) for mark in self.marks] + [count] * revealing
        return revealing

    def revise(self, first: int, steps: Sequence[Fated]) -> None:
        """Replaces the steps from `first` on with others that differ only in cards that nobody has seen."""
        if steps:
            kept, old = dict(vars(self)), self.moments[first:]
            self.moments, self.entries, self.lines = [*self.moments], [*self.entries], [*self.lines]
            try:
                self.rewind(first)
                for moment, (act, outcomes) in zip(old, steps, strict=True):
                    self.take(act, moment.automatic, oracle=forcing(outcomes))
            except BaseException:
                vars(self).update(kept, _undone=[])
                raise
            self.marks = kept["marks"]

    def redo(self) -> bool:
        if not self._undone:
            return False
        count, undone = self._undone.pop()
        del self.moments[count:], self.entries[count:]  # the answers that the undo gave again
        for moment in undone:
            self.moments.append(moment)
            self.entries.append(moment.entry)
            self.lines += moment.lines
        self.state = self.state_after(len(self.moments))
        return True

    def steps_told(self, reader: Reader, first: int = 0, past: int | None = None) -> int:
        """How many steps in a range the reader knows of, for messages. A simultaneous question counts as one."""
        return sum(moment.is_known_to(reader) for moment in self.moments[first:past])

    def all_marks(self) -> list[int]:
        """The marks for a save. A step under way is not saved, so it counts as undone."""
        return self.marks + [len(self.moments)] * bool(self.under_way and self.under_way.revealing)

    def document(self, notes: Record) -> Record:
        steps = [*self.entries[:-1], self.entries[-1] | {"digest": digest(self.state)}]
        return heading(self.rules.rulebook, self.start) | {
            "steps": steps,
            "luck": f"{self.state.luck:x}",
            "notes": notes,
        }
