"""Commands that show something and change nothing."""

from collections import Counter
from collections.abc import Iterable

from ....interpreter.loading.listing import UnknownName, listing
from ....interpreter.session.errors import Refused
from ....interpreter.session.narration import Line, read
from ....interpreter.session.words import spoken
from ..drawing.layout import styled
from ..drawing.menu import Menu, question
from ..drawing.news import news
from ..session.session import Session
from .verb import Verb, count_in

_LOG_LINES = 20
_MARK = Line("mark", "(Undone here, after something had been revealed.)")


def choices(session: Session, _: str) -> None:
    """Every choice with what it will do, however many there are."""
    session.require_choices()
    session.show([question(session.sight, session.game)])
    session.screen.show(Menu(session.game, session.screen.width, None).in_full())


def rules(session: Session, name: str) -> None:
    """What the running phases and their actions do; or the source of anything by name, or of `all`."""
    rulebook = session.timeline.rules.rulebook
    if name:
        try:
            session.screen.quote(listing(rulebook, None if name == "all" else name).rstrip())
        except UnknownName as error:
            raise Refused(f"T{str(error)[1:300]}") from None
        return
    offered = dict.fromkeys(move.live.routine for move in session.timeline.state.moves if session.choices_in_sight)
    running = [] if session.inside and session.seats.reader is not None else session.sight.state.running()
    parts = [(header.title, header.description) for header in (rulebook.header, *rulebook.variants)]
    parts += ((spoken(each.name), each.description) for each in (*running, *offered) if each.description)
    session.show([styled(title, "bold") + styled(f": {text}" if text else "") for title, text in parts])
    session.screen.say("`rules NAME` shows a phase, action, rule or card as it is written.", "dim")


def declared_names(session: Session) -> Iterable[str]:
    program = session.timeline.rules.engine.program
    return [*program.events, *program.rules, *program.abilities, *program.functions, *program.values]


def log(session: Session, count: str) -> None:
    """The last 20 lines of the story, or N, or `all`."""
    timeline, lines = session.timeline, list[Line]()
    marks = Counter(timeline.marks)
    for place, moment in enumerate(timeline.moments, 1):
        lines += [*moment.lines, *[_MARK] * marks[place]]
    lines += timeline.lines[len(lines) - marks.total() + marks[0] :]  # those of a step under way
    seen = read(lines, session.seats.reader)
    session.show(news(seen if count == "all" else seen[-count_in(count, _LOG_LINES) :]) or [styled("Nothing yet.")])


VERBS = (
    Verb(choices, "choices"),
    Verb(rules, "rules [NAME]", declared_names),
    Verb(log, "log [N]"),
)
