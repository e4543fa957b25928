"""Answers one reader's questions about a session. Nothing here changes the game."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

from attrs import evolve, frozen

from ..game.game import Game
from ..game.ids import Ids
from ..runtime.asking import waiting_question
from ..runtime.model import Thing
from ..runtime.simultaneous import finished_reply, gathering
from .bookmarks import story_lines
from .debugger.citing import current_location, trace_line
from .debugger.why import CauseFinder
from .declarations import card_names, declared_names, keywords
from .driver import Driver
from .entries import choices_meant
from .errors import NoSuchChoice, NotNow, Refused
from .narration import ONLOOKER, Line, Reader, reading, result, sees
from .records.boards import BoardView, Details, Meaning, PanelView
from .records.explanations import Location, TraceLine, Why, WhyNot
from .records.views import DecisionView, PieceView, SeatView, StoryLine, View
from .sight import Sight
from .timeline import Timeline
from .views.boards import private_zones, table_boards
from .views.decision import decision_view
from .views.look_up import LookUp
from .views.pieces import piece_view, stand_ins, with_ids
from .why_not import refusal, why_not, why_not_pointed
from .words import spoken

_MARK = Line("mark", "(Undone here, after something had been revealed.)")
_LONGEST_TRACE = 50
"""The most steps that `trace` goes back."""


@frozen
class Viewpoint:
    """Made by `Session.seen_by`. Its methods return only what the reader may know; `sight` and `game` hold everything.

    A question that cannot be answered raises `Refused`. One with an expression in it may also raise `RulebookError`
    (it is badly written), `RuleError` (it fails) or `SecretError` (it reads a secret).
    """

    reader: Reader
    _current_driver: Callable[[], Driver]
    """Looked up each time, so that a viewpoint follows its session into a loaded or reloaded game."""

    @property
    def _driver(self) -> Driver:
        return self._current_driver()

    @property
    def _timeline(self) -> Timeline:
        return self._driver.timeline

    @property
    def _game(self) -> Game:
        return self._driver.game_for(self.reader)

    @property
    def _ids(self) -> Ids:
        return self._driver.ids(self.reader)

    @property
    def sight(self) -> Sight:
        """The latest state, with every secret, for other parts of the interpreter. A front end should not use it."""
        return self._driver.sight(self.reader)

    @property
    def game(self) -> Game:
        """A copy of the game at the latest state, with every secret."""
        game = self._game
        game.state = self.sight.state.clone()
        return game

    @property
    def is_mid_step(self) -> bool:
        """Whether play is suspended between two decisions, as it is for real dice or at a breakpoint."""
        return self._timeline.under_way is not None or not self._timeline.moments

    @property
    def game_at_last_decision(self) -> Game | None:
        return self._timeline.game.clone() if self._timeline.moments else None

    def view(self, with_decision: bool = True) -> View:
        """The position as the reader may know it, with the choices if they are the reader's to make.

        A mistake in a prompt or a label raises `RuleError`, unless the decision is left out.
        """
        state = self.sight.state
        over = self._driver.request is None and state.frame is None and state.ending is not None
        names, ids = self._driver.seats.names, self._ids
        reply = finished_reply(state, self.reader) if self.reader is not None and self._driver.waiting else None
        return View(
            seats=tuple(SeatView(ids.of(player), player.name, names.get(player.index)) for player in state.players),
            waiting=self._driver.waiting,
            phases=tuple(spoken(each.name) for each in state.running() if each.sort == "phase" and state.frame)[1:],
            boards=self.boards(),
            decision=self.decision() if with_decision and self.deciding else None,
            result=reading(result(state), self.reader) if over else None,
            answer=self.sight.text(reply.answer) if reply else None,
        )

    def boards(self) -> tuple[BoardView, ...]:
        return table_boards(self._sight_for_boards(), self._ids)

    def private_zones(self) -> tuple[PanelView, ...]:
        """What only this seat sees, such as its hand, whether or not a board shows it."""
        return () if self.reader in (None, ONLOOKER) else private_zones(self.sight, self._ids, self.reader or 0)

    def _sight_for_boards(self) -> Sight:
        """Who was asked in secret is a secret, so to the other seats `chooser` is still the last one they know of."""
        sight, moments = self.sight, self._timeline.moments
        question = waiting_question(sight.state)
        if self.deciding or self.is_mid_step or self.reader is None:
            return sight
        is_secret = question.secretly if question else not moments[-1].is_known_to(self.reader)
        if not is_secret:
            return sight
        known = (each.seat for each in reversed(moments) if each.is_known_to(self.reader) and not each.together)
        state = sight.state.clone()
        state.seat = next((seat for seat in known if seat is not None), 0)
        return evolve(sight, state=state)

    def pieces(self, ids: Collection[str]) -> dict[str, PieceView]:
        """How the things with these ids look. An id that is not a thing's is left out."""
        sight = self._sight_for_boards()
        found = with_ids(sight, self._ids, ids)
        return {name: piece_view(sight, item) for name, item in found if type(item) is Thing}

    def log(self, last: int | None = None) -> tuple[StoryLine, ...]:
        """The whole story so far, or its last lines."""
        readable = (line for line in self._story_backwards() if sees(self.reader, line.viewers))
        return story_lines([*islice(readable, last)][::-1], self.reader)

    def _story_backwards(self) -> Iterator[Line]:
        timeline = self._timeline
        marks = Counter(timeline.marks)
        yield from reversed(timeline.lines[timeline.under_way.first_line :] if timeline.under_way else [])
        for count in range(len(timeline.moments), 0, -1):
            yield from [_MARK] * marks[count]
            yield from reversed(timeline.moments[count - 1].lines)

    # The waiting decision

    @property
    def deciding(self) -> bool:
        """Whether a decision is waiting, and is this reader's to make. An author may make anyone's."""
        return any(self.reader in (None, seat) for seat in self._driver.waiting)

    def require_decision(self) -> None:
        """Raises `Refused`, with the reason, unless the reader is `deciding`."""
        timeline = self._timeline
        self._driver.require_idle()
        if timeline.state.frame is None:
            raise (
                NotNow("The game is over.", "over")
                if timeline.moments
                else NotNow("The game has not begun.", "not begun")
            )
        if not self.deciding:
            waiting = self._driver.waiting
            people = [f"Player {seat + 1}" for seat in waiting if seat not in self._driver.seats.bots]
            if not people:
                raise NotNow(f"Player {waiting[0] + 1} is a bot.", "bot")
            if gathering(timeline.state):
                raise Refused(f"The game is waiting for {' and '.join(people)}.")
            raise Refused(f"It is {people[0]}'s choice.")

    def decision(self) -> DecisionView:
        self.require_decision()
        return decision_view(self.sight, self._ids, self._game)

    def labels(self) -> tuple[str, ...]:
        """The labels of the reader's choices, if there are any. This is quicker than building a whole view."""
        return tuple(self._game.choices.labels) if self.deciding else ()

    def choices_meant(self, text: str) -> tuple[int, ...]:
        """The indices to choose for a typed number, label, part of a label or list of those.

        If the rules forbid what was typed, `Refused` gives the reason. If it names nothing, `NoSuchChoice` is raised.
        """
        self.require_not_forbidden(text)
        sight, game = self.sight, self._game
        try:
            return tuple(choices_meant(game, text))
        except NoSuchChoice:
            if reason := refusal(sight, game, text):
                raise Refused(reason) from None
            raise

    def require_not_forbidden(self, text: str) -> None:
        """Raises `Refused` for a forbidden label, which must not be taken for an abbreviation of a legal one."""
        self.require_decision()
        if reason := refusal(self.sight, self._game, text, exactly=True):
            raise Refused(reason)

    def why_not(self, text: str) -> WhyNot:
        """Explains why the text is not among the reader's choices."""
        self.require_decision()
        return why_not(self.sight, self._game, text)

    def why_not_pointed(self, ids: Sequence[str], after: Sequence[str] = ()) -> tuple[str, ...]:
        """Why no choice involves one of these things or cells together with all those that were picked before."""
        self.require_decision()
        sight = self.sight
        found = dict(with_ids(sight, self._ids, {*ids, *after}))
        items, picked = ([found[name] for name in names if name in found] for names in (ids, after))
        return why_not_pointed(sight, self._game, items, picked)

    def stand_ins(self) -> dict[str, str]:
        """Alike copies are offered as one choice. This maps the id of each other copy to that of the offered one."""
        self.require_decision()
        return stand_ins(self.sight, self._ids)

    # Looking things up

    def look_up(self, name: str) -> tuple[Details, ...]:
        """Everything that a word names: things, zones, cells, choices and the game's own terms."""
        return self._finder().by_name(name)

    def details(self, wanted: str) -> Details:
        """The thing, zone or cell that has this id."""
        if (found := self._finder().by_id(wanted)) is None:
            raise Refused("That is not in sight.")
        return found

    def names(self) -> tuple[str, ...]:
        """What `look_up` can be asked about."""
        return tuple(self._finder().names())

    def keywords(self) -> tuple[str, ...]:
        """The game's terms, and the abilities that can come into play."""
        return tuple(keywords(self._timeline.rules.engine))

    def card_names(self) -> tuple[str, ...]:
        """The names of the cards as they are printed, wherever they are now."""
        return tuple(card_names(self._timeline.rules.engine))

    def declared_names(self) -> tuple[str, ...]:
        """The names that an expression can use."""
        return declared_names(self._timeline.rules.engine)

    def _finder(self) -> LookUp:
        return LookUp(self._sight_for_boards(), self._ids, self._game, self.deciding)

    def rules_in_force(self) -> tuple[Meaning, ...]:
        """The descriptions of the game and its variants, of the running phases, and of the actions on offer."""
        timeline, rulebook = self._timeline, self._timeline.rules.rulebook
        offered = dict.fromkeys(move.live.routine for move in self._game.state.moves if self.deciding)
        running = [] if timeline.under_way and self.reader is not None else self.sight.state.running()
        headers = (Meaning(header.title, header.description) for header in (rulebook.header, *rulebook.variants))
        described = (each for each in (*running, *offered) if each.description)
        return (*headers, *(Meaning(spoken(each.name), each.description) for each in described))

    # Asking the rules

    def evaluate(self, expression: str) -> str:
        return self.sight.contents_or_text(self.sight.evaluate(expression))

    def why(self, text: str = "") -> Why:
        """Explains a value, thing, field or rule by the rules that last changed it. With no text, the last change."""
        return self._cause_finder().why(text)

    def where(self) -> Location:
        """The line that play has reached, and the phases, actions and rules that are running."""
        last, question = self._driver.steps.happenings()[-1:], waiting_question(self._timeline.state)
        if last and not sees(self.reader, last[0].cause_viewers):
            raise Refused("Where this step has gone is hidden from you.")
        if self._timeline.under_way is None and question is None:
            self.require_decision()
        return current_location(self.sight, last[0].span if last else question.span if question else None)

    def trace(self) -> tuple[TraceLine, ...]:
        """Every event since the last choice that a person made, or so far in a step that is under way."""
        moments, finder = self._timeline.moments, self._cause_finder()
        happenings = finder.under_way
        if self._timeline.under_way is None:
            recent = [at for at, moment in enumerate(moments) if moment.is_known_to(self.reader)][-_LONGEST_TRACE:]
            starts = [at for at in recent if moments[at].together or not moments[at].automatic] or recent
            steps = (at for at in range(starts[-1] if starts else 0, len(moments)) if not moments[at].sealed)
            happenings = [each for at in steps for each in finder.happenings(at)]
        return tuple(trace_line(each, self.reader) for each in happenings if sees(self.reader, each.viewers))

    def _cause_finder(self) -> CauseFinder:
        return CauseFinder(self._timeline, self.sight, self._driver.steps.happenings(), self._driver.seats.secretive)
