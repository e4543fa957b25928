"""The loop: let the bots play, draw the decision, read a line, obey it."""

from functools import partial

from ....grammar.diagnostics import RulebookError, did_you_mean
from ....interpreter import RuleError, SaveError, SecretError, SetupError
from ....interpreter.session.entries import NoSuchChoice, choices_meant
from ....interpreter.session.errors import Abandon, Quit, Refused
from ....interpreter.session.narration import ONLOOKER, reading, result
from ....interpreter.session.why_not import refusal
from ....interpreter.session.words import brief, exact, folded, matching
from ..drawing.board import board, heading
from ..drawing.decision import decision
from ..drawing.layout import styled
from ..session.session import Session
from .table import VERBS, completions, verb_named
from .verb import Verb


class Dialogue:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.screen = session.screen
        self.asked = bool(session.timeline.moments)
        """Whether this is more than bots playing a game through."""
        session.on_pause = self._paused
        self._again = "step"

    def run(self) -> None:
        """Ends by raising `Quit`."""
        line = ""
        while True:
            try:
                if not line:
                    self._play_on()
                    self._present()
                    line = self._read()
                self._obey_safely(line)
                line = ""
            except Abandon as abandon:
                self.screen.say("The step is given up.", "magenta")
                self.session.stale, line = True, abandon.line
                if not self.session.timeline.moments:
                    self.session.stepper.goal = "step"

    def _play_on(self) -> None:
        session = self.session
        try:
            session.play_on()
        except RuleError as error:
            if not session.timeline.moments:
                raise
            self._rule_error(error)

    def _rule_error(self, error: RuleError) -> None:
        self.session.notices.append(f"{error}\nThe game is as it was before that step. `step` can go through it.")
        self.session.stale = True

    def _paused(self) -> None:
        session = self.session
        session.going = False
        while not session.going:
            self._obey_safely(self._read("paused> ") or f":{self._again}")

    def _present(self) -> None:
        session, screen = self.session, self.screen
        self._hand_over()
        session.catch_up()
        notices, session.notices = session.notices, []
        for notice in notices:
            screen.quote(notice, "yellow") if " | " in notice else screen.say(notice, "yellow")
        if not session.stale:
            return
        session.stale, game, sight = False, session.game, session.sight
        if game.over:
            self._ending()
        elif session.choices_in_sight:
            waits = session.held and session.plays_itself
            screen.show(decision(screen, sight, game, spare=waits))
            if waits:
                screen.say("Play is held: `continue`, `step`, or choose.", "dim")
        else:
            who = f"Player {game.state.seat + 1} ({session.seats.names.get(game.state.seat, 'bot')})"
            screen.show([heading(sight, who, screen.width), *board(sight, screen.width, screen.height - 3)])
            screen.say("Play is held: `continue`, `next` or `step`.", "dim")

    def _ending(self) -> None:
        session, screen = self.session, self.screen
        sight, scenario = session.sight, session.timeline.start.scenario
        verdict = f"The scenario {scenario} passes." if scenario else reading(result(sight.state), sight.reader)
        closing = screen.wrap(styled(verdict, "bold green"))
        if self.asked and session.keyboard.interactive:
            closing += screen.wrap(styled("Enter leaves. `undo`, `log`, `why` and `save` still work.", "dim"))
        table = board(sight, screen.width, screen.height - len(closing) - 2)
        screen.show([heading(sight, "The end", screen.width), *table, *closing])
        session.seats.takeovers = {}
        if not self.asked:
            raise Quit

    def _hand_over(self) -> None:
        session, seats = self.session, self.session.seats
        due = seats.due(session.timeline.state)
        if due == seats.holder:
            return
        if not seats.hot:
            session.pass_screen(due, along=True)
            return
        session.pass_screen(ONLOOKER)
        self.screen.clear()
        if due != ONLOOKER:
            self.screen.say(f"Pass the screen to Player {due + 1}.", "bold")
            session.keep(at_prompt=True)
            if session.keyboard.interactive and session.keyboard.read("Press Enter when ready. ") in ("quit", ":quit"):
                raise Quit
            self.screen.clear()
        session.pass_screen(due)

    def _read(self, prompt: str = "> ") -> str:
        session, self.asked = self.session, True
        session.keep(at_prompt=True)
        history = session.seats.holder if session.seats.hot else "all"
        while True:
            line = session.keyboard.read(prompt, partial(_completions, session), history)
            if not line.startswith("# ") and (line or session.keyboard.interactive):
                return line

    def _obey_safely(self, line: str) -> None:
        session = self.session
        failures = session.failures
        try:
            self._obey(line)
        except (Refused, SecretError, SaveError, SetupError) as error:
            text = str(error).strip()
            self.screen.quote(text, "red") if " | " in text and "\n" in text else self.screen.say(text, "red")
        except RulebookError as error:
            self.screen.quote("\n".join(map(str, error.diagnostics[:5])), "red")
        except RuleError as error:
            self._rule_error(error) if session.failures > failures else self.screen.quote(str(error), "red")

    def _obey(self, line: str) -> None:
        session = self.session
        labels = session.game.choices.labels if session.choices_in_sight else []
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
        elif verb and not self._is_choice(line, word, labels):
            self._command(verb, argument)
        else:
            self._choose(line, word)

    def _is_choice(self, line: str, word: str, labels: list[str]) -> bool:
        """A line that starts with a command's name is still a choice if it is a label, or shortens one that does."""
        if exact(line, labels) is not None:
            return True
        alike = [label for label in labels if folded(label).split()[:1] == [folded(word)]]
        opening = " ".join(line.split()[:2])
        return line != word and bool(matching(line, alike) or matching(opening, alike))

    def _command(self, verb: Verb, argument: str) -> None:
        if verb.leaves_step and self.session.inside:
            raise Abandon(f":{verb.name} {argument}")
        if verb.name in ("step", "next"):
            self._again = verb.name
        verb.obey(self.session, argument)

    def _enter(self, labels: list[str]) -> None:
        session = self.session
        if session.game.over:
            raise Quit
        if session.held and session.plays_itself:
            self._command(VERBS[self._again], "")
        elif len(labels) == 1:
            session.choose([0])
        else:
            session.stale = True

    def _choose(self, line: str, word: str) -> None:
        session = self.session
        if not session.inside and session.game.over and not session.keyboard.interactive:
            self.screen.say("The game is over.")
            raise Quit  # or an endless supply of choices would never end
        session.require_choices()
        game = session.game
        # A label that the rules turn down must not be taken for a shortening of another.
        self._refuse(line, exactly=True)
        try:
            places = choices_meant(game, line)
        except NoSuchChoice as error:
            self._refuse(line, exactly=False)
            hint = did_you_mean(brief(word), VERBS) if not error.hint else error.hint
            raise Refused(f"{error.message} {hint or 'Type a number or a label, or `help`.'}") from None
        self.screen.unread = -1  # the story starts with the choice itself, which may scroll away
        session.choose(places)

    def _refuse(self, line: str, exactly: bool) -> None:
        if reason := refusal(self.session.sight, self.session.game, line, exactly):
            raise Refused(reason)


def _completions(session: Session, text: str) -> list[tuple[str, int]]:
    try:
        return list(completions(session, text))
    except RuleError:
        return []
