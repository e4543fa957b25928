"""The command `look`: the table, or whatever a word on the screen stands for."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve
from rich.text import Text

from ....grammar.diagnostics import did_you_mean
from ....interpreter.loading.listing import UnknownName, listing
from ....interpreter.runtime.model import EVERYONE, Cell, Player, Thing, Zone
from ....interpreter.session.errors import Refused
from ....interpreter.session.sight import Sight
from ....interpreter.session.words import exact, folded, matching, spoken
from ..drawing.arrangement import arranged
from ..drawing.board import board
from ..drawing.default_board import shown
from ..drawing.details import thing_details, zone_details
from ..drawing.glossary import Meaning, declared_meanings, keyword_meanings, keywords
from ..session.session import Session
from .verb import Verb, unquoted

_MOST_SHOWN = 6
_MOST_DRAWN = 200
Answers = list[list[Text]]


def look(session: Session, name: str) -> None:
    """The whole table; or any card, piece, cell, player, zone, choice or word. `look zones` lists every zone."""
    sight, screen, name = session.sight, session.screen, unquoted(name)
    if not name:
        screen.show(board(sight, screen.width))
        return
    # A word may have been copied with the marks around it.
    spellings = dict.fromkeys([name, name.strip("[]().,:;…?").removesuffix("'s")])
    for finder in _FINDERS:
        if answers := next(filter(None, (finder(session, each) for each in spellings if each)), None):
            unlike = list({tuple(line.plain for line in lines): lines for lines in answers}.values())
            screen.show(line for lines in unlike[:_MOST_SHOWN] for line in lines)
            if len(unlike) > _MOST_SHOWN:
                screen.say("… and more. Name it more fully.", "dim")
            return
    try:
        source = listing(session.timeline.rules.rulebook, name)
    except UnknownName:
        hint = did_you_mean(name[:60], _names(session))
        raise Refused(f"Nothing in sight or in the rules is called '{name[:60]}'. {hint}") from None
    if session.seats.author:
        screen.quote(source.rstrip())
    else:
        screen.say(f"The rules use that name, but do not describe it. `rules {name}` shows how it is written.")


def _told(session: Session, meanings: Iterable[Meaning]) -> Answers:
    return [session.screen.wrap(meaning.line()) for meaning in meanings]


def _details(session: Session, found: Sequence[Thing | Zone]) -> Answers:
    screen, sight = session.screen, session.sight
    return [
        zone_details(screen, sight, each) if isinstance(each, Zone) else thing_details(screen, sight, each)
        for each in found[:_MOST_DRAWN]
    ]


def _zones(sight: Sight) -> list[Zone]:
    return [zone for zone in sight.state.zones() if zone.holder is None or sight.sees(zone.holder)]


def _in_use(sight: Sight, zones: list[Zone]) -> list[Zone]:
    """Of zones that share a name, the empty ones belong to pieces that are likely still in the box."""
    return [zone for zone in zones if sight.state.contents[zone.index] or isinstance(zone.holder, Player)] or zones


def _by_name(session: Session, name: str) -> Answers:
    """A word may be a keyword, a choice and a thing at once."""
    sight, wanted = session.sight, folded(name)
    things = [thing for thing in sight.things() if wanted in (folded(thing.name), folded(sight.text(thing)))]
    meanings = keyword_meanings(sight.engine.program, name)
    if things:  # "Bones" may be a term, and "Bone" a card that has nothing to do with it
        meanings = [meaning for meaning in meanings if folded(meaning.word) == wanted]
    return _told(session, [*meanings, *_choice(session, name)]) + _details(session, things)


def _choice(session: Session, label: str) -> list[Meaning]:
    choices = session.game.choices if session.choices_in_sight else None
    if choices is None or (place := exact(label, choices.labels)) is None:
        return []
    text = " ".join(filter(None, [choices.moves[place].live.routine.description, choices[place].note]))
    return [Meaning(choices.labels[place], text)] if text and choices.moves[place].live.routine.sort == "action" else []


def _place(session: Session, name: str) -> Answers:
    sight, wanted = session.sight, folded(name)
    zones = _zones(sight)
    if named := [zone for zone in zones if wanted in (folded(zone.plan.name), folded(sight.text(zone)))]:
        return _details(session, _in_use(sight, named))
    if cells := [cell for zone in zones for cell in zone.cells if folded(str(cell)) == wanted]:
        return [_cell(session, cell) for cell in cells]
    if wanted == "zones":
        zones = [zone for zone in zones if zone.holder is None or zone.holder in sight.state.players]
        return [arranged(sight, [shown(sight.text(zone), zone) for zone in zones], session.screen.width)]
    return []


def _cell(session: Session, cell: Cell) -> list[Text]:
    sight = session.sight
    thing = sight.state.occupants[cell.index]
    if thing and sight.sees(thing):
        return thing_details(session.screen, sight, thing)
    holds = "something that you cannot see" if thing else "nothing"
    return session.screen.wrap(Meaning(str(cell), f"a cell of {sight.text(cell.zone)}, with {holds} on it").line())


def _printed(session: Session, name: str, roughly: bool = False) -> Answers:
    """A card that is out of sight, as it lies in a new box. Where it is now takes no part in this."""
    state = session.timeline.rules.initial_state(session.timeline.start.players).clone()
    cards = [thing for zone in state.zones() for thing in state.contents[zone.index]]
    names = [card.name for card in cards]
    places = matching(name, names) if roughly else [at for at, each in enumerate(names) if folded(each) == folded(name)]
    sight, found = evolve(session.sight, state=state), [cards[place] for place in places[:_MOST_DRAWN]]
    for card in found:
        state.revealed[card.index] = EVERYONE
    return [thing_details(session.screen, sight, card, printed=True) for card in found]


def _declared(session: Session, name: str) -> Answers:
    rules = session.timeline.rules
    dice = [die for die in rules.compiled.dice.values() if folded(die.name) == folded(name)]
    faces = (Meaning(str(die), " ".join(f"[{face}]" for face in die.faces)) for die in dice)
    return _told(session, [*faces, *declared_meanings(rules.engine.program, name)])


def _roughly(session: Session, name: str) -> Answers:
    sight = session.sight
    things, zones = [*sight.things()], _zones(sight)
    if places := matching(name, [*map(sight.text, things)]):
        # What is in play is more likely meant than what lies in an open deck.
        found = [things[place] for place in places]
        live = [each for each in found if (zone := sight.state.where[each.index]) and not zone.plan.cards]
        return _details(session, live or found)
    program = sight.engine.program
    words = keywords(program)
    meanings = (each for place in matching(name, words) for each in keyword_meanings(program, words[place]))
    named = [zones[place] for place in matching(name, [*map(sight.text, zones)])]
    return _told(session, meanings) or _details(session, _in_use(sight, named)) or _printed(session, name, roughly=True)


_FINDERS: tuple[Callable[[Session, str], Answers], ...] = (_by_name, _place, _printed, _declared, _roughly)


def _names(session: Session) -> Iterable[str]:
    sight, rules = session.sight, session.timeline.rules
    zones = (spoken(zone.plan.name) for zone in _zones(sight))
    words = [*keywords(rules.engine.program), *map(spoken, rules.compiled.dice)]
    return dict.fromkeys([*(thing.name for thing in sight.things()), *words, *zones])


VERBS = (Verb(look, "look [NAME]", _names),)
