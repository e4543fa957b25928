"""One game being played by people and bots: the commands that change it."""

from collections.abc import Collection, Sequence
from typing import Literal

from ..game.game import Game
from ..game.records import Record
from ..game.rules import Rules
from ..game.saves import heading
from ..runtime.asking import taken_so_far, waiting_question
from ..runtime.simultaneous import waiting_seats
from .debugger.breakpoints import Breakpoint
from .debugger.controls import DebuggerControls
from .debugger.debugger import Debugger, PauseTarget
from .driver import Driver
from .edits import checked_edit
from .entries import is_mid_list
from .errors import NotNow, Refused
from .narration import ONLOOKER, Reader
from .opening import Opening, reloaded, with_options_of
from .real_table.answers import answers_in
from .records.updates import Misfit, PauseRequest, Reloaded, Request, TableRequest, Undone, Update
from .records.views import Hint, ScenarioText, UndoView
from .replica import BotTask, ReplicaRecord
from .scenario_writer import write_scenario
from .seats import BotFinder, Takeover, default_bot, lasting, takeover_spans
from .undoing import Undoing, UndoPlanner
from .viewpoint import Viewpoint

_MOST_REDONE = 10_000


class Session:
    """A command returns an `Update`, or raises `Refused` and changes nothing. Questions go to `seen_by(reader)`.

    If the update has a request, its step stays unfinished until `answer`, `resume` or `give_up`.
    """

    def __init__(self, opening: Opening, find_bot: BotFinder, *, paused: bool = False) -> None:
        """Nothing is played before `play_on` or `advance`. If `paused`, a new game stops at its first event."""
        self._find_bot, self._debugger = find_bot, Debugger()
        self.debugger = DebuggerControls(self._debugger, lambda: self._driver.sight(self.reader))
        self._open(opening)
        if paused or self.scenario is not None:
            self._driver.held, self._debugger.target = True, None if self.begun else "step"

    def _open(self, opening: Opening) -> None:
        self._driver = Driver(opening, self._find_bot, self._debugger)
        self._timeline, self._seats = opening.timeline, self._driver.seats
        self._notes, self._opened_at = opening.notes, len(opening.timeline.moments)
        self.rules, self.players, self.scenario = opening.rules, opening.players, opening.scenario
        self.preferences = opening.preferences

    # Where play stands

    @property
    def begun(self) -> bool:
        return bool(self._timeline.moments)

    @property
    def over(self) -> bool:
        return self.begun and self._timeline.state.frame is None

    @property
    def request(self) -> Request | None:
        return self._driver.request

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that have a choice to make, lowest first. If there are several, they may choose in any order."""
        return self._driver.waiting

    @property
    def asking_secretly(self) -> bool:
        """Whether the waiting question is a secret one, so that nobody should be told which other seats are asked."""
        question = waiting_question(self._timeline.state)
        return question is not None and question.secretly

    @property
    def asking_together(self) -> bool:
        """Whether a simultaneous question is open."""
        question = waiting_question(self._timeline.state)
        return question is not None and question.together

    @property
    def plays_itself(self) -> bool:
        """Whether a waiting decision needs no person: it is a bot's or a scenario's, or is forced and skipped."""
        return self._driver.plays_itself

    @property
    def held(self) -> bool:
        """Whether bots and forced choices wait for `resume`, as they do after an undo, a rule error or a breakpoint."""
        return self._driver.held

    @property
    def ready(self) -> bool:
        """Whether `advance` would take a step."""
        return self._driver.ready

    @property
    def faulted(self) -> bool:
        """Whether the last step failed or broke an invariant."""
        return self._driver.steps.faulted

    # Who is looking

    def seen_by(self, reader: Reader) -> Viewpoint:
        """A reader is a seat, `ONLOOKER`, or `None` for an author, who sees everything."""
        if reader is not None and not (type(reader) is int and reader in (ONLOOKER, *range(self.players))):
            raise Refused(f"There is no seat {reader!r}: they go from 0 to {self.players - 1}.")
        return Viewpoint(reader, lambda: self._driver)

    @property
    def reader(self) -> Reader:
        """The reader that updates are written for: the `holder`, or `None` if the `author` preference is set."""
        return self._seats.reader

    @property
    def holder(self) -> int:
        """The seat that has the controls. Unless there is just one person, it is `ONLOOKER` until `hand_to`."""
        return self._seats.holder

    @property
    def due(self) -> int:
        """The seat that should have the controls next, when people share one screen."""
        return self._seats.due(self._timeline.state)

    @property
    def secretive(self) -> bool:
        """Whether one player can know what another does not."""
        return self._seats.secretive

    @property
    def hot_seat(self) -> bool:
        """Whether people have secrets from one another, so that the controls must be passed in private."""
        return self._seats.hot

    @property
    def attended(self) -> bool:
        """Whether some person is playing, rather than leaving it all to bots."""
        return any(seat not in self._seats.takeovers for seat in self._seats.people)

    def hand_to(self, seat: int) -> None:
        """Gives a seat the controls, so that later updates are written for it."""
        self.seen_by(seat)  # raises if there is no such seat
        before, self._seats.holder = self.reader, seat
        if not self.hot_seat:  # with no secrets, everyone reads the same screen
            self._driver.outbox.bookmarks.share(before, self.reader)

    def news(self) -> Update:
        """Returns the part of the story that the session's reader has not been given yet."""
        self._driver.outbox.add_news()
        return self._driver.update()

    # Playing

    def advance(self) -> Update:
        """Takes one step that needs no person, if `ready`. A rule error in the set-up is raised."""
        return self._driver.start(self._driver.advance()) if self.ready else self._driver.update()

    def play_on(self) -> Update:
        """Advances until a person is needed, or play is held or over."""
        notices = [*self.advance().notices]
        while self.ready:
            notices += self.advance().notices
        return Update(tuple(notices), self.request)

    def choose(self, reader: Reader, *indices: int) -> Update:
        """Makes the reader's choice. For a decision that takes a list, several indices are chosen one after another."""
        state = self._deciding(reader).state
        count = len(state.moves)
        if not indices or any(type(index) is not int for index in indices) or indices[0] not in range(count):
            raise Refused(f"There is no such choice: their indices go from 0 to {count - 1}.")
        if len(indices) > 1 and taken_so_far(state) is None:
            raise Refused("This decision takes one choice.")
        return self._driver.start(self._driver.choose(state.seat, indices))

    def choose_automatically(self, seat: int, index: int) -> Update:
        """Makes a choice that no person made, such as the answer to a `bot_task`. An undo does not stop at it."""
        self.seen_by(seat).require_decision()
        return self._driver.start(self._driver.choose_automatically(seat, index))

    def _deciding(self, reader: Reader) -> Game:
        """The game with the reader's decision, or `Refused` if it has none."""
        self.seen_by(reader).require_decision()
        return self._driver.game_for(reader)

    def enter(self, reader: Reader, text: str) -> Update:
        """Makes the choice that a person typed: a number, a label, part of a label, or a list of those."""
        return self.choose(reader, *self.seen_by(reader).choices_meant(text))

    def answer(self, *answers: str) -> Update:
        """Answers the request. Further answers go to the step's next dice or cards, and "" lets the computer decide."""
        self._table_request()
        if not all(isinstance(each, str) for each in answers):
            raise Refused('An answer is a text, such as "6" or the name of a card.')
        return self._driver.send(answers)

    def answer_line(self, line: str) -> Update:
        """Answers with a line that a person typed, which may list several faces or cards."""
        return self.answer(*answers_in(line, self._table_request()))

    def _table_request(self) -> TableRequest:
        if self.request is None or isinstance(self.request, PauseRequest):
            raise Refused("Nothing is being asked.")
        return self.request

    def resume(self, pause_at: Literal["step", "next"] | None = None) -> Update:
        """Lets paused or held play go on, perhaps only to the next event (`step`) or the next turn (`next`)."""
        if pause_at not in (None, "step", "next"):
            raise Refused('Play can pause at the next "step" or the "next" turn.')
        return self._resume(pause_at)

    def resume_until(self, text: str) -> Update:
        """Like `resume`, but pauses at a temporary breakpoint."""
        return self._resume(Breakpoint.parse(text, self._driver.sight(self.reader)))

    def _resume(self, target: PauseTarget | None) -> Update:
        paused = isinstance(self.request, PauseRequest)
        if not paused and (self.request or self.over):
            self.seen_by(None).require_decision()
        self._debugger.target, self._driver.held = target, False
        return self._driver.send(()) if paused else self._driver.update()

    def hold(self) -> None:
        """Makes bots and forced choices wait for `resume`."""
        self._driver.held = True

    def give_up(self) -> None:
        """Drops the step that made the request, and holds play just before it."""
        if self.request is None:
            raise Refused("No step is under way.")
        self._driver.give_up()
        if not self.begun:  # the set-up cannot be held, so it is paused instead
            self._debugger.target = "step"

    def edit(self, reader: Reader, statements: str) -> Update:
        """Runs statements, with `;` between them, as a step. They may read only what the reader sees."""
        self.seen_by(None).require_decision()
        edit = checked_edit(self.seen_by(reader).sight, statements, self._driver.random("trial"))
        return self._driver.start(self._driver.take(edit))

    def skip_forced(self, on: bool) -> None:
        self.preferences.skip_forced = on
        if on and any(seat in self._seats.people for seat in waiting_seats(self._timeline.state)):
            self._driver.held = False

    # Bots in a person's seat

    def hint(self, reader: Reader, bot: str = "") -> Hint:
        """What a bot would choose. An unknown bot raises `SetupError`, here and in `take_over`."""
        game, bot = self._deciding(reader), bot or default_bot(self.rules)
        index = self._find_bot(self.rules, bot)(game.clone(), self._driver.random("bot"))
        return Hint(bot, index, game.choices[index].label)

    def bot_task(self, seat: int, record: ReplicaRecord) -> BotTask:
        """The seat's decision, for a `Replica`. It names the seat's bot, or for a person the bot that gives hints."""
        self.seen_by(seat).require_decision()
        bot = self.preferences.bots.get(seat) or default_bot(self.rules)
        return record.task(self._timeline, seat, bot, self._driver.random("bot"))

    def takeover_spans(self) -> tuple[str, ...]:
        return tuple(takeover_spans(self._timeline.state))

    def take_over(self, reader: Reader, span: str = "turn", bot: str = "") -> Update:
        """A bot makes the reader's choice, and plays that seat for the rest of one of the `takeover_spans`."""
        hint, state = self.hint(reader, bot), self._deciding(reader).state
        if span not in self.takeover_spans():
            raise Refused(f"A bot can play for one of these: {', '.join(self.takeover_spans())}.")
        self._seats.takeovers[state.seat] = Takeover(self._find_bot(self.rules, hint.bot), lasting(state, span))
        return self.choose(reader, hint.index)

    def end_takeovers(self) -> None:
        self._seats.takeovers = {}

    # Going back

    def undo(self, count: int = 1) -> Update:
        """Takes back the last choices or edits that people made, with all that followed. The dice stay the same.

        In a simultaneous question it takes back one whole answer, which is the `reader`'s if that has given one.
        """
        if (plan := self._planner(self.reader).plan(count)) is None:
            raise Refused("There is nothing to undo.")
        return self._rewind(plan)

    def undo_for(self, seat: int) -> Update:
        """Takes back this seat's last choice, and all that anyone has done since."""
        plan = self._plan_for(seat)
        return self._rewind(plan._replace(step=self._preview(plan, seat).step))

    def preview_undo(self, seat: int) -> UndoView:
        """What `undo_for` would do, so that the other players can be asked first."""
        return self._preview(self._plan_for(seat), seat)

    def _preview(self, plan: Undoing, seat: int) -> UndoView:
        undone = self._timeline.moments[plan.kept :]
        revealing = any(moment.revealing for moment in undone)
        own_item = is_mid_list(self._timeline.state, seat) and all(moment.seat == seat for moment in undone)
        private = all(moment.sealed for moment in undone) or (own_item and not revealing)
        is_open = not undone[0].together and undone[0].is_known_to(ONLOOKER)
        return UndoView(undone[0].called(ONLOOKER, "") if is_open else "", private, revealing)

    def _plan_for(self, seat: int) -> Undoing:
        if (plan := self._planner(seat).plan_for(seat)) is None:
            raise Refused("You have no move to take back.")
        return plan

    def _planner(self, reader: Reader) -> UndoPlanner:
        self._driver.require_idle()
        return UndoPlanner(self._timeline.moments, reader, self._seats.bots, self._is_unmanned)

    def _rewind(self, plan: Undoing) -> Update:
        driver = self._driver
        driver.outbox.add(Undone(plan.step, marked=self._timeline.rewind(plan.kept, plan.answers)))
        driver.held, self._seats.takeovers = True, {}
        driver.outbox.bookmarks.rewind()
        return driver.update()

    @property
    def _is_unmanned(self) -> bool:
        return not self._seats.people or self.scenario is not None

    def redo(self, count: int = 1) -> Update:
        """Restores what the last `count` calls of `undo` took back."""
        self._driver.require_idle()
        if not sum(self._timeline.redo() for _ in range(min(count, _MOST_REDONE))):
            raise Refused("There is nothing to redo.")
        self._driver.held = self._is_unmanned
        return self._driver.update()

    # Changing to another game or other rules, which keeps the breakpoints and watches

    def load(self, opening: Opening) -> None:
        """Replaces the game with another. Its bots come with it, but the way that people play stays as it is."""
        self._driver.require_idle()
        old, new = self.preferences, opening.preferences
        new.author |= old.author
        new.real_dice, new.real_draws, new.skip_forced = old.real_dice, old.real_draws, old.skip_forced
        self._open(opening)

    def reload(self, rules: Rules, name: str, chosen_options: Collection[str] = ()) -> Reloaded:
        """Replays the game under edited rules, as far as they allow. Messages call the rules `name`."""
        self._driver.require_idle()
        old, holder, held = self._timeline, self.holder, self.held
        rules = with_options_of(self.rules, rules, chosen_options)
        opening = reloaded(old, self.save_notes(), self.preferences, rules, name, self._find_bot)
        self._open(opening)
        fitting = len(self._timeline.moments)
        self._seats.holder, self._driver.held = holder, held or fitting < len(old.moments)
        self._driver.outbox.bookmarks.skip(self.reader)
        if fitting >= len(old.moments):
            return Reloaded(old.steps_told(self.reader), None, tuple(opening.problems))
        dropped = old.moments[fitting]
        step = dropped.called(self.reader, "the next one") if dropped.is_known_to(self.reader) else "a secret choice"
        misfit = Misfit(old.steps_told(self.reader, 0, fitting + 1), step, opening.stopped_by)
        return Reloaded(old.steps_told(self.reader), misfit)

    # Saving. What these return holds every secret.

    def save(self) -> Record:
        """A save's JSON, as of the last whole step."""
        if not self.begun:
            raise NotNow("The game has not begun.", "not begun")
        return self._timeline.document(self.save_notes())

    def save_heading(self) -> Record:
        """The fixed start of a save. With `save_steps` and `save_notes`, it lets a `Journal` save after every step."""
        return heading(self.rules.rulebook, self._timeline.start)

    def save_steps(self) -> Sequence[Record]:
        return self._timeline.entries

    def save_notes(self, own: bool = False) -> Record:
        """The notes for a save. An `own` save, which is the user's autosave, also keeps all the preferences."""
        marks = self._timeline.all_marks()
        # An opened save's notes describe the position at which it was opened, so they are dropped after that.
        kept = self._notes if len(self._timeline.moments) == self._opened_at else {}
        return kept | {"play": self.preferences.as_notes(own)} | ({"undone_after_seeing": marks} if marks else {})

    def as_scenario(self, name: str) -> ScenarioText:
        """The game so far, written as a scenario."""
        return write_scenario(self._timeline, name, self._driver.sight(self.reader), self._seats.secretive)
