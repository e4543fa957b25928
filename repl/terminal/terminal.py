"""A session together with the screen, the keyboard and the autosave that serve it."""

from pathlib import Path

from ...interpreter.session import Session, Update, Viewpoint
from ...interpreter.session.records.updates import StepFailed
from ..autosave import Autosave
from ..origin import Origin
from .drawing.layout import styled
from .drawing.notices import show_notice
from .drawing.screen import Screen
from .keyboard import Keyboard


class Terminal:
    def __init__(
        self,
        session: Session,
        screen: Screen,
        keyboard: Keyboard,
        origin: Origin | None = None,
        replaces: Path | None = None,
    ) -> None:
        self.session, self.screen, self.keyboard = session, screen, keyboard
        self.remarks: list[str] = []
        """Messages to show after the next news, where they will not scroll away."""
        self.advice = ""
        """A remark that is dropped if the game is over by then."""
        self.game_opened(origin, replaces)

    def game_opened(self, origin: Origin | None, replaces: Path | None = None) -> None:
        """Starts an autosave for the session's game. The file `replaces` is deleted once the new one is written."""
        self.origin = origin
        self.autosave = Autosave(self.session, origin, replaces)
        self.stale = True
        """Whether the table has changed since it was last drawn."""

    @property
    def viewpoint(self) -> Viewpoint:
        """The viewpoint of whoever is looking at the screen."""
        return self.session.seen_by(self.session.reader)

    def show(self, update: Update) -> None:
        for notice in update.notices:
            if isinstance(notice, StepFailed):
                self.remarks.append(
                    f"{notice.message}\nThe game is as it was before that step. `step` can go through it."
                )
            else:
                show_notice(self.screen, notice)

    def played(self, update: Update) -> None:
        """Autosaves and shows the update, after a command that may have changed the position."""
        self.stale = True
        self.keep()
        self.show(update)

    def give_up(self) -> None:
        self.session.give_up()
        self.screen.say("The step is given up.", "magenta")
        self.stale = True

    def keep(self, at_prompt: bool = False) -> None:
        if message := self.autosave.update(at_prompt, durable=at_prompt and self.keyboard.interactive):
            self.screen.show_wrapped(styled(line, "red") for line in message.split("\n"))

    def ask_to_pass(self, seat: int) -> str:
        """Clears the screen and waits for a seat's person to take it. Returns what they typed."""
        self.screen.clear()
        self.screen.say(f"Pass the screen to Player {seat + 1}.", "bold")
        self.keep(at_prompt=True)
        return self.keyboard.read("Press Enter when ready. ") if self.keyboard.interactive else ""
