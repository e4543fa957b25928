"""Commands that show something and change nothing."""

from collections import Counter
from collections.abc import Iterable

from ...grammar.diagnostics import did_you_mean
from ...interpreter.loading.listing import UnknownName, listing
from ...interpreter.playtest.narration import Line, read
from ...interpreter.runtime.things import Thing, Zone
from ..drawing.board import arranged, board
from ..drawing.default_board import shown
from ..drawing.details import thing_details, zone_details
from ..drawing.layout import spoken, styled
from ..drawing.menu import menu, question
from ..drawing.news import news
from ..drawing.sight import Sight
from ..session.entries import exact, folded, matching
from ..session.errors import Refused
from ..session.session import Session
from .verb import Verb, count_in, unquoted

_MOST_SHOWN = 6
_LOG_LINES = 20
_MARK = Line("mark", "(Undone here, after something had been revealed.)")


def look(session: Session, name: str) -> None:
    """The whole table; or a card, piece, cell, player, zone or keyword. `look zones` lists every zone."""
    sight, screen, name = session.sight, session.screen, unquoted(name)
    if not name:
        screen.show(board(sight, screen.width))
    elif found := _exactly(sight, name):
        _show_details(session, found)
    elif name == "zones":
        zones = [zone for zone in _zones(sight) if zone.holder is None or zone.holder in sight.state.players]
        screen.show(arranged(sight, [shown(sight.text(zone), zone) for zone in zones], screen.width))
    elif keyword := _keyword(session, name):
        screen.say(keyword)
    elif found := _roughly(sight, name):
        _show_details(session, found)
    else:
        try:
            screen.quote(listing(session.timeline.rules.rulebook, name).rstrip())
        except UnknownName:
            hint = did_you_mean(name[:60], _names(session))
            raise Refused(f"Nothing in sight or in the rules is called '{name[:60]}'. {hint}") from None


def _zones(sight: Sight) -> list[Zone]:
    return [zone for zone in sight.state.zones() if zone.holder is None or sight.sees(zone.holder)]


def _exactly(sight: Sight, name: str) -> list[Thing | Zone]:
    wanted, zones = folded(name), _zones(sight)
    on_cells = (sight.state.values[cell.slot] for zone in zones for cell in zone.cells if folded(str(cell)) == wanted)
    return (
        [thing for thing in sight.things() if wanted in (folded(thing.name), folded(sight.text(thing)))]
        or [zone for zone in zones if wanted in (folded(zone.plan.name), folded(sight.text(zone)))]
        or [thing for thing in on_cells if thing and sight.sees(thing)]
    )


def _roughly(sight: Sight, name: str) -> list[Thing | Zone]:
    candidates: list[Thing | Zone] = [*sight.things()]
    found = [candidates[place] for place in matching(name, [sight.text(each) for each in candidates])]
    candidates = [*_zones(sight)]
    return found or [candidates[place] for place in matching(name, [sight.text(each) for each in candidates])]


def _keyword(session: Session, name: str) -> str:
    """An ability, with or without its number, or a die."""
    rules = session.timeline.rules
    abilities, dice = list(rules.engine.program.abilities.values()), list(rules.book.dice.values())
    if (place := exact(name.rstrip("0123456789 "), [each.name for each in abilities])) is not None:
        ability = abilities[place]
        heading = " ".join([spoken(ability.name), *(f"({parameter.name})" for parameter in ability.parameters)])
        return f"{heading}: {ability.description}" if ability.description else ""
    if (place := exact(name, [die.name for die in dice])) is not None:
        return f"{dice[place]}: {' '.join(f'[{face}]' for face in dice[place].faces)}"
    return ""


def _show_details(session: Session, found: list[Thing | Zone]) -> None:
    screen, sight = session.screen, session.sight
    drawn = (
        zone_details(screen, sight, each) if isinstance(each, Zone) else thing_details(screen, sight, each)
        for each in found[:200]
    )
    unlike = list({tuple(line.plain for line in lines): lines for lines in drawn}.values())
    screen.show(line for lines in unlike[:_MOST_SHOWN] for line in lines)
    if len(unlike) > _MOST_SHOWN:
        screen.say("… and more. Name it more fully.", "dim")


def _names(session: Session) -> Iterable[str]:
    sight, rules = session.sight, session.timeline.rules
    zones = (spoken(zone.plan.name) for zone in _zones(sight))
    printed = map(spoken, [*rules.engine.program.abilities, *rules.book.dice])
    return dict.fromkeys([*(thing.name for thing in sight.things()), *zones, *printed])


def choices(session: Session, _: str) -> None:
    """Every choice, however many there are."""
    session.require_choices()
    session.show([question(session.sight, session.game)])
    session.screen.show(menu(session.game, session.screen.width))


def rules(session: Session, name: str) -> None:
    """What the running phases and their actions do; or the source of anything by name, or of `all`."""
    rulebook = session.timeline.rules.rulebook
    if name:
        try:
            session.screen.quote(listing(rulebook, None if name == "all" else name).rstrip())
        except UnknownName as error:
            raise Refused(f"T{str(error)[1:300]}") from None
        return
    offered = dict.fromkeys(move[0][0] for move in session.timeline.state.options if session.choices_in_sight)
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
    Verb(look, "look [NAME]", _names),
    Verb(choices, "choices"),
    Verb(rules, "rules [NAME]", declared_names),
    Verb(log, "log [N]"),
)
