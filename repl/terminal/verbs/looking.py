"""Commands that show something and change nothing."""

import re
from collections.abc import Iterable

from ....grammar.diagnostics import did_you_mean
from ....interpreter.loading.listing import NothingToList, listing
from ....interpreter.session import Refused
from ...text.progress import progress_if_long
from ..drawing.board import board
from ..drawing.details import details_lines
from ..drawing.layout import styled
from ..drawing.menu import Menu, question
from ..drawing.news import news
from ..terminal import Terminal
from .verb import Verb, count_in, unquoted

_LOG_LINES = 20
_MOST_SHOWN = 6
_SAMPLES = 100_000


def look(terminal: Terminal, name: str) -> None:
    """The whole table; or any card, piece, cell, player, zone, choice or word. `look zones` lists every zone."""
    viewpoint, screen, name = terminal.viewpoint, terminal.screen, unquoted(name)
    if not name:
        screen.show(board(viewpoint.boards(), screen.width))
    elif found := viewpoint.look_up(name):
        answers = (details_lines(screen, details) for details in found)
        unlike = list({tuple(line.plain for line in lines): lines for lines in answers}.values())
        screen.show(line for lines in unlike[:_MOST_SHOWN] for line in lines)
        if len(unlike) > _MOST_SHOWN:
            screen.say("… and more. Name it more fully.", "dim")
    else:
        _look_in_rules(terminal, name)


def _look_in_rules(terminal: Terminal, name: str) -> None:
    try:
        source = listing(terminal.session.rules.rulebook, name)
    except NothingToList:
        hint = did_you_mean(name[:60], terminal.viewpoint.names())
        raise Refused(f"Nothing in sight or in the rules is called '{name[:60]}'. {hint}") from None
    if terminal.session.preferences.author:
        terminal.screen.quote(source.rstrip())
    else:
        terminal.screen.say(f"The rules use that name, but do not describe it. `rules {name}` shows how it is written.")


def choices(terminal: Terminal, _: str) -> None:
    """Every choice with what it will do, however many there are."""
    screen, decision = terminal.screen, terminal.viewpoint.decision()
    screen.show_wrapped([question(decision, terminal.session.waiting)])
    screen.show(Menu(decision.choices, screen.width, None).in_full())


def rules(terminal: Terminal, name: str) -> None:
    """What the running phases and their actions do; or the source of anything by name, or of `all`."""
    screen = terminal.screen
    if name:
        try:
            screen.quote(listing(terminal.session.rules.rulebook, None if name == "all" else name).rstrip())
        except NothingToList as error:
            raise Refused(f"T{str(error)[1:300]}") from None
        return
    parts = terminal.viewpoint.rules_in_force()
    screen.show_wrapped(styled(each.word, "bold") + styled(f": {each.text}" if each.text else "") for each in parts)
    screen.say("`rules NAME` shows a phase, action, rule or card as it is written.", "dim")


def declared_names(terminal: Terminal) -> Iterable[str]:
    return terminal.viewpoint.declared_names()


def log(terminal: Terminal, count: str) -> None:
    """The last 20 lines of the story, or N, or `all`."""
    story = terminal.viewpoint.log()
    lines = news(story if count == "all" else story[-count_in(count, _LOG_LINES) :])
    terminal.screen.show_wrapped(lines or [styled("Nothing yet.")])


def odds(terminal: Terminal, text: str) -> None:
    """Odds by what you know: `odds 3 DIE`, `odds 2 from ZONE`, `odds 2 DIE: rolled.pips > 7`. A card names its die."""
    from ....interpreter.playtest.odds.sessions import odds_seen_by  # few games need it, and it takes time to import
    from ...text.odds import WORKING, lines

    question, *sampling = re.split(r"\s--sample\b[\s=]*(?=[^\"]*$)", text, maxsplit=1)
    samples = count_in(sampling[0], _SAMPLES) if sampling else None
    try:
        with progress_if_long(WORKING) as progress:
            found = odds_seen_by(terminal.viewpoint, unquoted(question.strip()), samples, progress)
    except KeyboardInterrupt:
        raise Refused("Stopped.") from None
    terminal.screen.explain("\n".join(lines(found)))


def _dice(terminal: Terminal) -> Iterable[str]:
    from ....interpreter.playtest.odds.sessions import dice_seen_by

    return dice_seen_by(terminal.viewpoint)


VERBS = (
    Verb(look, "look [NAME]", lambda terminal: terminal.viewpoint.names()),
    Verb(choices, "choices"),
    Verb(rules, "rules [NAME]", declared_names),
    Verb(log, "log [N]"),
    Verb(odds, "odds QUESTION", _dice),
)
