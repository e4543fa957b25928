"""Runs a session's steps. It knows which steps need no person, and keeps a step that is waiting for an answer."""

from collections.abc import Sequence
from random import Random

from ..game.game import Game
from ..game.history import Act
from ..game.ids import Ids
from ..game.scenarios import cued
from ..runtime import limits
from ..runtime.errors import RuleError
from ..runtime.simultaneous import turned_to, waiting_seats
from .debugger.debugger import Debugger
from .entries import is_mid_list
from .errors import NotNow, Refused
from .narration import ONLOOKER, Reader
from .opening import Opening
from .outbox import Outbox
from .records.updates import PauseRequest, Request, StepFailed, TooManyDecisions, Update
from .seats import BotFinder, Seats
from .sight import Sight
from .steps import StepRunner
from .suspension import Asking
from .views.ids import IdTracker


class Driver:
    """A session has one for each game that it opens."""

    def __init__(self, opening: Opening, find_bot: BotFinder, debugger: Debugger) -> None:
        self.timeline, self.preferences = timeline, preferences = opening.timeline, opening.preferences
        self.seats = Seats(opening.rules, opening.players, preferences.bots, find_bot, preferences.author)
        self.outbox = Outbox(timeline, self.seats)
        self.steps = StepRunner(timeline, self.seats, self.outbox, debugger, preferences)
        self._ids: dict[Reader, IdTracker] = {}
        self.held = bool(opening.remarks) or opening.scenario is not None
        self.request: Request | None = None
        self._work: Asking[None] | None = None
        self._automatic_in_a_row = 0

    def sight(self, reader: Reader) -> Sight:
        """The latest state. If the reader has a choice to make, its seat is the deciding one there."""
        state, seat = self.timeline.latest_state, self.seat_for(reader)
        return Sight(self.timeline.rules.engine, state if seat is None else turned_to(state, seat), reader)

    def game_for(self, reader: Reader) -> Game:
        """The game after the last whole step, turned to the reader like `sight`. Clone it before playing."""
        game, seat = self.timeline.game, self.seat_for(reader)
        return game if seat is None or seat == game.seat else game.turned_to(seat)

    def seat_for(self, reader: Reader) -> int | None:
        """The waiting seat that the reader may choose for. An author may choose for any, and the holder comes first."""
        waiting = () if self.timeline.under_way else self.waiting
        if reader is not None or not waiting:
            return reader if reader in waiting else None
        follows_cues = self.timeline.start.scenario is not None
        return self.seats.holder if self.seats.holder in waiting and not follows_cues else waiting[0]

    def ids(self, reader: Reader) -> Ids:
        if reader is not None and not self.seats.secretive:  # all seats see alike, so one replay serves them all
            reader = ONLOOKER
        return self._ids.setdefault(reader, IdTracker(self.timeline, reader)).current()

    def random(self, purpose: str) -> Random:
        """A generator seeded by the position, so a bot chooses alike after an undo. A failed step changes the seed."""
        timeline = self.timeline
        return Random(f"{purpose} {timeline.start.seed % 2**64} {len(timeline.moments)} {self.steps.failures}")

    # Running work that may need answers

    def require_idle(self) -> None:
        if isinstance(self.request, PauseRequest):
            raise NotNow("Play is paused inside the rules.", "paused")
        if self.request:
            raise Refused("Play is waiting to hear what happened at the table.")

    def start(self, work: Asking[None]) -> Update:
        self.require_idle()
        self._work = work
        return self.send(None)

    def send(self, answers: Sequence[str] | None) -> Update:
        """Runs the work until its next request or its end.

        A rule error becomes a notice, except in the set-up, where it is raised because there is no game to go back to.
        """
        assert self._work is not None
        self.request = None
        try:
            self.request = next(self._work) if answers is None else self._work.send(answers)
        except StopIteration:
            pass
        except BaseException as error:
            self.held = True
            if not (isinstance(error, RuleError) and self.timeline.moments):
                raise
            self.outbox.add(StepFailed(str(error)))
        return self.update()

    def give_up(self) -> None:
        if self._work is not None:
            self._work.close()
        self.request, self.held = None, True

    def update(self) -> Update:
        return Update(self.outbox.empty(), self.request)

    # The work itself

    def take(self, act: Act, automatic: bool = False) -> Asking[None]:
        self._automatic_in_a_row *= automatic
        if (yield from self.steps.take(act, automatic)):
            self.held = True

    def choose(self, seat: int, indices: Sequence[int]) -> Asking[None]:
        """Makes each choice in turn. All but the first are marked automatic, so that one undo takes them all back."""
        self.held = False
        self.timeline.turn_to(seat)
        for count, index in enumerate(indices):
            state = self.timeline.state
            if count and not (is_mid_list(state, seat) and index in range(len(state.moves))):
                return  # the next decision may be another seat's
            yield from self.take(index, automatic=count > 0)

    @property
    def waiting(self) -> tuple[int, ...]:
        return tuple(waiting_seats(self.timeline.state)) if self.request is None else ()

    @property
    def plays_itself(self) -> bool:
        return self._automatic_seat() is not None

    def _automatic_seat(self) -> int | None:
        """A waiting seat whose choice needs no person."""
        state, seats = self.timeline.state, self.seats
        for seat in waiting_seats(state):
            if self.timeline.start.scenario is not None or seats.bot_for(state, seat) is not None:
                return seat
            # On a shared screen, skipping another seat's forced choice would reveal that it had only one.
            may_skip = self.preferences.skip_forced and (not seats.hot or seats.holder == seat)
            if may_skip and len(turned_to(state, seat).moves) == 1:
                return seat
        return None

    @property
    def ready(self) -> bool:
        return self.request is None and (not self.timeline.moments or (not self.held and self.plays_itself))

    def advance(self) -> Asking[None]:
        """Takes one step that needs no person."""
        if not self.timeline.moments:
            yield from self.take(self.timeline.start, automatic=True)
            return
        seat = self._automatic_seat()
        assert seat is not None
        self.timeline.turn_to(seat)
        game = self.timeline.game
        bot = self.seats.bot_for(game.state, seat)
        index = cued(game) if game.start.scenario else bot(game.clone(), self.random("bot")) if bot else 0
        yield from self.choose_automatically(seat, index)

    def choose_automatically(self, seat: int, index: int) -> Asking[None]:
        self.timeline.turn_to(seat)
        yield from self.take(index, automatic=True)
        if not self.seats.hot:
            self.outbox.add_news()
        self._automatic_in_a_row += 1
        if self._automatic_in_a_row >= limits.DECISIONS:
            self.outbox.add(TooManyDecisions(self._automatic_in_a_row))
            self.held, self._automatic_in_a_row = True, 0
