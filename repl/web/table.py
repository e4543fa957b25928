"""A session that several browsers play at once: who may do what, and what everyone is told.

A seat's page carries a **ticket**, which its commands must quote. The ticket is replaced whenever that seat's decision
may have changed, so a double click or a stale page does nothing. It survives the other seats' moves, so simultaneous
answers never collide.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path

from attrs import frozen

from ...interpreter import Rules
from ...interpreter.playtest.bots.players import bot_named
from ...interpreter.session import ONLOOKER, Opening, Refused, Session, Update
from ..autosave import Autosave
from ..origin import Origin
from .cut_games import note_cut, uncut_game
from .notices import Notice, faults_in, reload_notice, tell_host

_MOST_NOTICES = 3


@frozen
class UndoRequest:
    """A seat's wish to take back its last move, which waits for the other people."""

    id: str
    seat: int
    undecided: frozenset[int]


class Table:
    """Each command raises `Refused` and changes nothing, or else saves the game and then tells the `listeners`."""

    def __init__(self, opening: Opening, origin: Origin | None, replaces: Path | None, author: bool) -> None:
        """Plays the set-up. With `author`, pages show mistakes in the rules in full."""
        self.origin, self._author = origin, author
        self.listeners: list[Callable[[], None]] = []
        self.version = 0
        """It rises at every change. It counts secret moves too, so no browser is told it."""
        self.notices = [Notice(remark, quoted=True) for remark in opening.problems]
        self.rules_error = ""
        """Why the rulebook, as it was last saved, cannot be loaded."""
        self.undo_request: UndoRequest | None = None
        self.hints: dict[int, int | None] = {}
        """The choice that a bot suggests to each seat that has asked, or `None` while it thinks."""
        self._tickets: defaultdict[int, str] = defaultdict(lambda: secrets.token_hex(8))
        self._seat(Session(opening, bot_named))
        if not self.session.begun:
            self._settle(self.session.advance())
        self._release()
        self.autosave = Autosave(self.session, origin, replaces)

    def _seat(self, session: Session) -> None:
        self.session = session
        session.hand_to(ONLOOKER)  # so that its updates hold only what everyone may know

    def _release(self) -> None:
        """A session holds its bots after an undo or a fault, for an author to look around. A table plays on."""
        if not self.session.over:
            self.session.resume()

    @property
    def people(self) -> list[int]:
        return [seat for seat in range(self.session.players) if seat not in self.session.preferences.bots]

    @property
    def stalled(self) -> bool:
        """Whether a bot's move has failed, so that the bots wait to be told to try again."""
        return self.session.held and any(seat in self.session.preferences.bots for seat in self.session.waiting)

    def ticket(self, seat: int) -> str:
        return self._tickets[seat]

    def _require_ticket(self, seat: int, ticket: str) -> None:
        if ticket != self.ticket(seat):
            raise Refused("The game has moved on since that page was drawn, so nothing was done.")

    def _require_decision(self, seat: int, ticket: str) -> None:
        self._require_ticket(seat, ticket)
        if seat not in self.session.waiting:  # the session's own refusal would say who is being asked
            raise Refused("The game is over." if self.session.over else "It is not your turn to choose.")

    # Choosing

    def enter(self, seat: int, ticket: str, index: int | None, text: str) -> None:
        """Makes the choice that a typed text abbreviates, unless the text is the whole label of a forbidden one."""
        self._require_decision(seat, ticket)
        self.session.seen_by(seat).require_not_forbidden(text)
        if index is None:
            raise Refused("That fits none of the choices.")
        self.choose(seat, ticket, index)

    def choose(self, seat: int, ticket: str, index: int) -> None:
        self._require_decision(seat, ticket)
        if failure := self._settle(self.session.choose(seat, index)):
            self._release()  # the bots were not at fault
            self.changed()
            raise Refused(failure)
        self.notices = [notice for notice in self.notices if notice.grave]
        if self.undo_request:
            self.tell(Notice("Play went on, so the request to undo has ended."))
        self.undo_request = None
        self._renew(seat)
        self.changed()

    def choose_automatically(self, seat: int, index: int) -> None:
        """Makes a bot's choice, or a person's only one."""
        if failure := self._settle(self.session.choose_automatically(seat, index)):
            self.tell(Notice(failure, grave=True, quoted=True))
        else:
            self._renew(seat)
        self.changed()

    def _settle(self, update: Update) -> str:
        """Finishes a step, going on past any broken invariant. Returns why the step failed, if it did."""
        notices = [*update.notices]
        while update.request:
            update = self.session.resume()
            notices += update.notices
        failure, warnings = faults_in(notices)
        if failure:
            return self.failure(failure)
        for warning in warnings:
            tell_host(warning.text)
            self.tell(warning)
        if not any(each.halting for each in warnings):
            self._release()
        return ""

    def failure(self, message: str) -> str:
        """Prints a mistake in the rules for the host, and returns what the players may be told of it."""
        tell_host(message)
        if self._author or not self.session.secretive:
            return message
        return "A mistake in the rules has stopped play. It may name a secret, so only the host's terminal has it."

    def stall(self, message: str) -> None:
        """Holds the bots, since one of them has failed to choose."""
        self.session.hold()
        self.tell(Notice(self.failure(message), grave=True, quoted=True))
        self.changed()

    def go_on(self) -> None:
        if not self.stalled:
            raise Refused("The bots are not held up.")
        self.notices = []
        self._release()
        self.changed()

    def ask_for_hint(self, seat: int, ticket: str) -> None:
        self._require_decision(seat, ticket)
        self.hints.setdefault(seat, None)
        self.changed()

    # Undoing

    def ask_to_undo(self, seat: int, ticket: str, own_seats: Collection[int]) -> None:
        """Takes back the seat's last move, at once if it concerns nobody but the person with `own_seats`."""
        self._require_ticket(seat, ticket)
        others = frozenset(self.people) - set(own_seats)
        if self.session.preview_undo(seat).private:
            self.session.undo_for(seat)
            self._release()
            self._renew(seat)
            if self.undo_request and self.undo_request.seat == seat:
                self.undo_request = None
        elif not others:
            self._undo(seat)
        elif self.undo_request:
            raise Refused("Another undo is waiting for an answer.")
        else:
            self.undo_request = UndoRequest(secrets.token_hex(8), seat, others)
        self.changed()

    def answer_undo(self, request_id: str, own_seats: Collection[int], agreed: bool) -> None:
        request = self.undo_request
        if request is None or request.id != request_id:
            raise Refused("That undo is no longer being asked for.")
        if not agreed:
            self.undo_request = None
            if request.seat not in own_seats:
                self.tell(Notice(f"Player {min(own_seats) + 1} did not agree to the undo."))
        elif undecided := request.undecided - set(own_seats):
            self.undo_request = UndoRequest(request.id, request.seat, undecided)
        else:
            self._undo(request.seat)
        self.changed()

    def _undo(self, seat: int) -> None:
        self.session.undo_for(seat)
        self._release()
        self.notices = [Notice(f"Player {seat + 1} took back a move.")]
        self._renew_all()

    # Changing the rules

    def reload(self, rules: Rules) -> None:
        """Replays the game under edited rules. If it raises, nothing has changed.

        A slip in an edit may cut the game short. So until a person plays on, later edits are tried on the whole game.
        """
        assert self.origin is not None
        session = self.session
        rules.initial_state(session.players)
        for bot in session.preferences.bots.values():
            bot_named(rules, bot)  # a session would put `random` in its place, for good
        if uncut := uncut_game(session):
            session = Session(uncut, bot_named)
            session.hand_to(ONLOOKER)
        result = session.reload(rules, self.origin.name, self.origin.options)
        self._seat(session)
        self._release()
        is_first_cut = result.misfit is not None and uncut is None
        if is_first_cut:
            tell_host(f"The game no longer fits the rules. As it was, it is in {self.autosave.path}")
        note_cut(session, self.autosave.path if is_first_cut else None, is_cut=result.misfit is not None)
        self.autosave = Autosave(session, self.origin, None if is_first_cut else self.autosave.path)
        self.notices, self.rules_error = [reload_notice(result)], ""
        self._renew_all()
        self.changed()

    # After each change

    def _renew(self, seat: int) -> None:
        self._tickets.pop(seat, None)
        self.hints.pop(seat, None)

    def _renew_all(self) -> None:
        self._tickets.clear()
        self.hints.clear()
        self.undo_request = None

    def tell(self, notice: Notice) -> None:
        self.notices = [*(each for each in self.notices if each != notice), notice][-_MOST_NOTICES:]

    def changed(self) -> None:
        """Saves first, so that nobody sees a move that a crash could take back."""
        if message := self.autosave.update(at_prompt=True, durable=True):
            tell_host(message)
        self.version += 1
        for listener in self.listeners:
            listener()
