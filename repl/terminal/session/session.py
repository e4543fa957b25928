"""One game being played: takes steps for people and bots, and keeps the autosave and the reader up to date."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random

from rich.text import Text

from ....interpreter import Game, RuleError
from ....interpreter.game.history import Act, forcing, perform
from ....interpreter.game.pending import with_pending
from ....interpreter.game.records import Record
from ....interpreter.runtime import limits
from ....interpreter.runtime.model import Oracle, State
from ....interpreter.session.cues import cued
from ....interpreter.session.debugger.stops import Stop
from ....interpreter.session.debugger.tracer import Happening, Tracer
from ....interpreter.session.errors import Refused
from ....interpreter.session.narration import Reader, read
from ....interpreter.session.sight import Sight
from ..debugger.stepper import Stepper
from ..drawing.layout import styled
from ..drawing.news import news
from ..drawing.screen import Screen
from .autosave import Autosave
from .keyboard import Keyboard
from .opening import Opening
from .real_dice import RealDice
from .real_draws import RealDraws
from .seats import Seats, has_secrets


class Session:
    def __init__(self, screen: Screen, keyboard: Keyboard, opening: Opening) -> None:
        self.screen = screen
        self.keyboard = keyboard
        self.on_pause: Callable[[], None] = lambda: None
        """Runs a prompt from inside a step."""
        self.stepper = Stepper(screen, self._sight_of, self._pause)
        self.held = False
        """Bots and forced choices wait."""
        self.going = False
        """Set by a command that lets a paused step go on."""
        self.stale = True
        """The table has changed since it was drawn."""
        self.faulted = False
        """The last step failed or broke an invariant."""
        self.notices: list[str] = []
        """To be shown under the next news, where they will not scroll away."""
        self.adopt(opening)

    def adopt(self, opening: Opening) -> None:
        timeline, habits = opening.timeline, opening.habits
        self._draws = RealDraws(self) if habits.real_draws and timeline.start.scenario is None else None
        self.seats = Seats(timeline.rules, timeline.start.players, habits.bots, habits.author)
        self.timeline, self.habits, self.notes = timeline, habits, opening.notes
        self.autosave = Autosave(timeline, habits.source.name if habits.source else None, opening.replaces)
        self.stale, self.failures = True, 0
        self._opened_at = len(timeline.moments)
        self._read: dict[Reader, int] = {}
        self._first_unread = len(timeline.lines) - sum(len(moment.lines) for moment in timeline.moments[-3:])
        vars(self).pop("secretive", None)

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def inside(self) -> bool:
        """Whether a step is under way."""
        return self.timeline.under_way is not None

    @property
    def sight(self) -> Sight:
        return self._sight_of(self.timeline.under_way.state if self.timeline.under_way else self.timeline.state)

    def _sight_of(self, state: State) -> Sight:
        return Sight(self.timeline.rules.engine, state, self.seats.reader)

    @cached_property
    def secretive(self) -> bool:
        return has_secrets(self.timeline.rules)

    @property
    def choices_in_sight(self) -> bool:
        state = self.timeline.state
        return not self.inside and state.frame is not None and self.seats.reader in (None, state.seat)

    def require_choices(self) -> None:
        if self.inside:
            raise Refused("Play is paused inside the rules. `continue` goes on to the next decision.")
        if self.game.over:
            raise Refused("The game is over. `undo` goes back, and `quit` leaves.")
        if not self.choices_in_sight:
            raise Refused(f"Player {self.timeline.state.seat + 1} is a bot. `continue` lets it play.")

    def random(self, purpose: str) -> Random:
        """A bot meets the same position in the same mood, so undoing gains nothing. It tries afresh after a fault."""
        return Random(f"{purpose} {self.timeline.start.seed % 2**64} {len(self.timeline.moments)} {self.failures}")

    def take(self, act: Act, automatic: bool = False) -> None:
        timeline = self.timeline
        dice = RealDice(self.screen, self.keyboard, self.catch_up) if self.habits.real_dice else None
        unbroken, goal = len(timeline.state.breaches), self.stepper.goal
        watchers, self.faulted = self.stepper.watchers(timeline.state, lambda: self.secretive), False
        try:
            act, oracle = self._settled_at_table(self._draws, act) if self._draws else (act, dice)
            oracle = with_pending(oracle, timeline.game.past, timeline.state, act)
            timeline.take(act, automatic, watchers, oracle, self._inquest if timeline.start.scenario else None)
        except BaseException as error:
            self.faulted |= isinstance(error, RuleError)
            self.failures += self.faulted
            self.held, self.stepper.goal, self.stepper.heard = True, None, []
            self.forget_unplayed()
            raise
        self.stale, self.faulted = True, len(timeline.state.breaches) > unbroken
        self.keep()
        if dice and dice.waiting:
            self.screen.say(f"No die was left for: {', '.join(dice.waiting)[:200]}", "red")
        if (reasons := self.stepper.after_step(timeline.state)) is not None:
            self.held = True
            self.catch_up()
            self.show(reasons)
        if isinstance(goal, Stop) and self.stepper.goal is not goal:
            self.seats.takeovers = {}  # `auto` was the way there

    def _settled_at_table(self, draws: RealDraws, act: Act) -> tuple[Act, Oracle]:
        """The questions tell part of the step's story, and their answers may change the length of the story so far."""
        before = len(self.timeline.lines)
        act, outcomes = draws.settle(act)
        told = len(self.timeline.lines)
        self._read = {reader: max(0, count + told - before) for reader, count in self._read.items()}
        self._read |= {reader: told + count for reader, count in draws.lines_told.items()}
        return act, forcing(outcomes)

    def _inquest(self, error: RuleError) -> None:
        self.faulted = True
        self.catch_up()
        self.screen.quote(str(error), "red")
        self.screen.say("Paused at the failure, where `eval`, `why` and `where` work.", "dim")
        self.on_pause()

    def choose(self, places: Sequence[int]) -> None:
        """Several are undone as one."""
        self.held = False
        for count, place in enumerate(places):
            self.take(place, automatic=count > 0)

    @property
    def plays_itself(self) -> bool:
        state = self.timeline.state
        if state.frame is None:
            return False
        # To pass over a seat that does not have the screen would tell the others how few choices it has.
        forced = len(state.moves) == 1 and (not self.seats.hot or self.seats.holder == state.seat)
        scripted = self.timeline.start.scenario is not None
        return scripted or self.seats.bot_for(state) is not None or (forced and self.habits.skip_forced)

    def play_on(self) -> None:
        """Until a person must decide, or something holds play up."""
        if not self.timeline.moments:
            self.take(self.timeline.start, automatic=True)
        for _ in range(limits.DECISIONS):
            if self.held or not self.plays_itself:
                return
            self.take(self._automatic_choice(), automatic=True)
            if not self.seats.hot:
                self.catch_up()
        self.held = True
        self.screen.say(f"Play is held after {limits.DECISIONS:,} decisions in a row that no person made.", "red")

    def _automatic_choice(self) -> int:
        game = self.game
        self.held = True  # for as long as it may fail
        bot = self.seats.bot_for(game.state)
        place = cued(game) if game.start.scenario else bot(game.clone(), self.random("bot")) if bot else 0
        self.held = False
        return place

    def _pause(self, reasons: list[Text]) -> None:
        self.catch_up()
        self.show(reasons)
        self.on_pause()

    def show(self, lines: Sequence[Text]) -> int:
        """Gives how many rows they took."""
        rows = [part for line in lines for part in self.screen.wrap(line)]
        self.screen.show(rows)
        return len(rows)

    def catch_up(self) -> int:
        """Tells the reader what has happened since they last looked."""
        if recorder := self.timeline.under_way:
            recorder.flush(recorder.state)
        lines, reader = self.timeline.lines, self.seats.reader
        first = self._read.get(reader, self._first_unread)
        self._read[reader] = max(first, len(lines)) if self.inside else len(lines)
        return self.show(news(line for line in read(lines[first:], reader) if line.sort != "end"))

    def skip_news(self) -> None:
        """The reader knows the game so far."""
        self._read[self.seats.reader] = len(self.timeline.lines)

    def pass_screen(self, seat: int, along: bool = False) -> None:
        """`along` is for people with no secrets, who have all read what any of them has."""
        before = self._read.get(self.seats.reader, self._first_unread)
        self.seats.holder, self.stale = seat, True
        if along:
            self._read[self.seats.reader] = before

    def happenings_so_far(self) -> list[Happening]:
        """Those of a step under way."""
        if self.inside and self.stepper.tracer is None:
            return self._retraced()
        return self.stepper.heard

    def _retraced(self) -> list[Happening]:
        """A broken invariant has paused a step that nobody traced, so it is played again as far as that."""
        recorder, found = self.timeline.under_way, list[Happening]()
        assert recorder is not None
        state = self.timeline.state.clone()
        unbroken = len(recorder.state.breaches)
        state.watcher = Tracer(lambda now, each: found.extend([each] * (len(now.breaches) < unbroken)), self.secretive)
        state.oracle = forcing([index for _, index in recorder.met])
        with suppress(RuleError):
            perform(self.timeline.rules.engine, state, recorder.act)
        return found

    def forget_unplayed(self) -> None:
        """After the story has been cut short."""
        told = len(self.timeline.lines)
        self._read = {reader: min(count, told) for reader, count in self._read.items()}
        self._first_unread = min(self._first_unread, told)

    def saved_notes(self, whole: bool) -> Record:
        """What a save said of its next step holds only at that step."""
        marks = self.timeline.all_marks()
        kept = self.notes if len(self.timeline.moments) == self._opened_at else {}
        return kept | {"play": self.habits.noted(whole)} | ({"undone_after_seeing": marks} if marks else {})

    def keep(self, at_prompt: bool = False) -> None:
        durable = at_prompt and self.keyboard.interactive
        if message := self.autosave.update(self.saved_notes(whole=True), at_prompt, durable):
            self.show([styled(line, "red") for line in message.split("\n")])
