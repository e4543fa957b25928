"""The prompt's loop: let the bots play, draw the decision, read a line, obey it."""

from functools import partial

from ...grammar.diagnostics import RulebookError, did_you_mean
from ...interpreter import RuleError, SaveError, SecretError, SetupError
from ...interpreter.session import ONLOOKER, NoSuchChoice, NotNow, PauseRequest, Refused, View
from ...interpreter.session.errors import Obstacle
from ...interpreter.session.words import brief, exact, folded, matching
from .drawing.board import board, heading
from .drawing.decision import decision
from .drawing.layout import styled
from .errors import Quit
from .questions import ask
from .terminal import Terminal
from .verbs.registry import VERBS, completions, verb_named
from .verbs.verb import Verb

_HOW_TO_GO_ON: dict[Obstacle, str] = {
    "not begun": "`continue` goes on to its first decision.",
    "paused": "`continue` goes on to the next decision.",
    "bot": "`continue` lets it play.",
    "over": "`undo` goes back, and `quit` leaves.",
}


class Dialogue:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal, self.session, self.screen = terminal, terminal.session, terminal.screen
        self._prompted = self.session.begun
        """Whether the game was resumed or has shown a prompt. If not, the program exits when the bots finish."""
        self._again = "step"
        """The command that Enter repeats while play is paused or held."""

    def run(self) -> None:
        """Ends by raising `Quit`, or `RuleError` if the game cannot even be set up or drawn."""
        terminal, session = self.terminal, self.session
        while True:
            if isinstance(session.request, PauseRequest):
                self._obey_safely(self._read("paused> ") or f":{self._again}")
            elif session.request:
                if (line := ask(terminal, session.request)) is None:
                    terminal.give_up()
                else:
                    terminal.played(session.answer_line(line))
            elif session.ready:
                terminal.played(session.advance())
            else:
                self._present()
                self._obey_safely(self._read("> "))

    def _present(self) -> None:
        terminal, session, screen = self.terminal, self.session, self.screen
        self._hand_over()
        terminal.show(session.news())
        remarks = terminal.remarks + ([terminal.advice] if terminal.advice and not session.over else [])
        terminal.remarks, terminal.advice = [], ""
        for remark in remarks:
            screen.quote(remark, "yellow") if " | " in remark else screen.say(remark, "yellow")
        if not terminal.stale:
            return
        terminal.stale, view = False, terminal.viewpoint.view()
        if not view.waiting:
            self._ending(view)
            return
        seat = view.seats[view.decision.seat if view.decision else view.waiting[0]]
        if view.decision:
            waits = session.held and session.plays_itself
            screen.show(decision(screen, view, view.decision, seat.name, spare=waits))
            if waits:
                screen.say("Play is held: `continue`, `step`, or choose.", "dim")
        else:
            top = heading(f"Player {view.waiting[0] + 1} ({seat.bot or 'bot'})", view.phases, screen.width)
            screen.show([top, *board(view.boards, screen.width, screen.height - 3)])
            screen.say("Play is held: `continue`, `next` or `step`.", "dim")

    def _ending(self, view: View) -> None:
        session, screen = self.session, self.screen
        verdict = f"The scenario {session.scenario} passes." if session.scenario else view.result or ""
        closing = screen.wrap(styled(verdict, "bold green"))
        if self._prompted and self.terminal.keyboard.interactive:
            closing += screen.wrap(styled("Enter leaves. `undo`, `log`, `why` and `save` still work.", "dim"))
        table = board(view.boards, screen.width, screen.height - len(closing) - 2)
        screen.show([heading("The end", (), screen.width), *table, *closing])
        session.end_takeovers()
        if not self._prompted:
            raise Quit

    def _hand_over(self) -> None:
        terminal, session = self.terminal, self.session
        if (due := session.due) == session.holder:
            return
        if session.hot_seat:
            session.hand_to(ONLOOKER)
            if due != ONLOOKER and terminal.ask_to_pass(due) in ("quit", ":quit"):
                raise Quit
            self.screen.clear()
        session.hand_to(due)
        terminal.stale = True

    def _read(self, prompt: str) -> str:
        terminal, self._prompted = self.terminal, True
        terminal.keep(at_prompt=True)
        history = self.session.holder if self.session.hot_seat else "all"
        while True:
            line = terminal.keyboard.read(prompt, partial(_completions, terminal), history)
            if not line.startswith("# ") and (line or terminal.keyboard.interactive):
                return line

    def _obey_safely(self, line: str) -> None:
        try:
            self._obey(line)
        except NotNow as error:
            self.screen.say(f"{error} {_HOW_TO_GO_ON[error.obstacle]}", "red")
        except (Refused, SecretError, SaveError, SetupError) as error:
            text = str(error).strip()
            self.screen.explain(text, "red") if " | " in text and "\n" in text else self.screen.say(text, "red")
        except RulebookError as error:
            self.screen.explain("\n".join(map(str, error.diagnostics[:5])), "red")
        except RuleError as error:
            if not self.session.begun and self.session.request is None:  # the set-up itself has failed
                raise
            self.screen.explain(str(error), "red")

    def _obey(self, line: str) -> None:
        labels = self.terminal.viewpoint.labels()
        word, argument = [*line.removeprefix(":").split(None, 1), "", ""][:2]
        verb = verb_named(word)
        if not line:
            self._enter(labels)
        elif line.startswith(":"):
            if verb is None:
                raise Refused(
                    f"There is no command '{brief(word)}'. {did_you_mean(brief(word), VERBS) or '`help` lists them.'}"
                )
            self._command(verb, argument)
        elif verb and not _is_choice(line, word, labels):
            self._command(verb, argument)
        else:
            self._choose(line, word)

    def _command(self, verb: Verb, argument: str) -> None:
        if verb.leaves_step and self.session.request:
            self.terminal.give_up()
        if verb.name in ("step", "next"):
            self._again = verb.name
        verb.obey(self.terminal, argument)

    def _enter(self, labels: tuple[str, ...]) -> None:
        terminal, session = self.terminal, self.session
        if session.over:
            raise Quit
        if session.held and session.plays_itself:
            self._command(VERBS[self._again], "")
        elif len(labels) == 1:
            terminal.played(session.choose(session.reader, 0))
        else:
            terminal.stale = True

    def _choose(self, line: str, word: str) -> None:
        terminal, session = self.terminal, self.session
        if session.over and not terminal.keyboard.interactive:
            self.screen.say("The game is over.")
            raise Quit  # otherwise endless piped input, as from `yes`, would never finish
        try:
            update = session.enter(session.reader, line)
        except NoSuchChoice as error:
            hint = error.hint or did_you_mean(brief(word), VERBS) or "Type a number or a label, or `help`."
            raise Refused(f"{error.message} {hint}") from None
        self.screen.unread = -1  # the story's first line repeats the choice, so it may scroll away
        terminal.played(update)


def _is_choice(line: str, word: str, labels: tuple[str, ...]) -> bool:
    """Whether a line that starts with a command's name is a choice: a label, or an abbreviation of a label."""
    if exact(line, labels) is not None:
        return True
    alike = [label for label in labels if folded(label).split()[:1] == [folded(word)]]
    opening = " ".join(line.split()[:2])
    return line != word and bool(matching(line, alike) or matching(opening, alike))


def _completions(terminal: Terminal, text: str) -> list[tuple[str, int]]:
    try:
        return list(completions(terminal, text))
    except RuleError:
        return []
