"""Play as lines of text. Each line is written once, with its secrets marked, and each reader gets a censored copy."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar, TypeVarTuple

from ..game.game import Game
from ..game.history import Edit, blank, origin, steps_of
from ..game.replay import take
from ..runtime import asking, choice_texts
from ..runtime.errors import RuleError
from ..runtime.fields import field_value
from ..runtime.loop import attempt
from ..runtime.model import EVERYONE, Cell, Event, Move, Player, Routine, State, Thing, Value, Watcher, Zone
from ..runtime.secret_text import Mention, SecretText, as_seen, join
from ..runtime.secrets import owner_bit, track_viewers, viewers, zone_viewers
from ..runtime.texts import describe, settle, zone_name
from ..runtime.values import Die, Roll
from ..runtime.views import readable_by

Reader = int | None
"""A seat, `ONLOOKER`, or `None` for someone who sees everything."""
ONLOOKER = 1 << 20
"""A seat that no player has, so it sees only what everyone does."""

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
_MOST_ITEMS = 60


class Line(NamedTuple):
    sort: str
    """`choice`, `secret`, `said`, `roll`, `move`, `change`, `edit` or `end`."""
    text: str
    items: tuple[str, ...] = ()
    """What is listed after the text: the faces rolled, or the things moved."""
    viewers: int = EVERYONE
    gist: tuple[str, ...] = ()
    """Key phrases. If the next `say` contains them all, it repeats this line, so this line is dropped."""


def sees(reader: Reader, seen: int) -> bool:
    """Whether the reader is among the viewers in `seen`."""
    return reader is None or bool(seen >> reader & 1)


def reading(text: str, reader: Reader) -> str:
    """A text with marked secrets, as one reader may see it."""
    return str(text) if reader is None else as_seen(text, reader)


def read(lines: Iterable[Line], reader: Reader) -> list[Line]:
    """The lines that a reader is shown, in plain text."""
    found: list[Line] = []
    for sort, text, items, seen, _ in lines:
        if sees(reader, seen):
            found.append(Line(sort, reading(text, reader), tuple(reading(item, reader) for item in items)))
    return found


def sentence(line: Line) -> str:
    return f"{line.text}: {', '.join(line.items)}" if line.items else line.text


def story(game: Game, seat: Reader = None) -> list[str]:
    """The narration of a game so far, found by replaying it. With no seat, nothing is hidden."""
    links = steps_of(game.past)
    engine, narrator = game.rules.engine, Narrator()
    state = blank(engine, origin(links))
    for link in links:
        state.watcher = narrator
        narrator.begin(link.act)
        state = take(engine, state, link)
    return [sentence(line) for line in read(narrator.lines, seat)]


def quietly(state: State, code: Callable[[State, *Arguments], Result], *arguments: *Arguments) -> Result:
    """Calls code that changes nothing, such as a label, with the watcher turned off so that it is not narrated."""
    watcher, state.watcher = state.watcher, None
    try:
        return attempt(state, code, *arguments)
    finally:
        state.watcher = watcher


def told(state: State, value: Value, also: int = 0) -> str:
    """A value's text, with its secrets marked. The viewers in `also` may read it even if the value is now hidden.

    A mistake in the rulebook's `show` text gives a plain name instead, so that it does not stop play.
    """
    index = value.index if isinstance(value, Thing) else None
    if index is not None:
        revealed = state.revealed[index]
        state.revealed[index] |= also
    try:
        return quietly(state, zone_name, value) if isinstance(value, Zone) else quietly(state, describe, value)
    except RuleError:
        return secret(value.name, "?", viewers(state, value)) if isinstance(value, Thing) else "?"
    finally:
        if index is not None:
            state.revealed[index] = revealed


def secret(shown: str, hidden: str, seen: int) -> str:
    """A text that reads as `shown` to the viewers in `seen`, and as `hidden` to everyone else."""
    return shown if seen == EVERYONE else join([Mention(shown, hidden, seen)])


def result(state: State) -> str:
    """How a finished game came out."""
    assert state.ending is not None
    winners, scores, reason = state.ending
    names = [player.name for player in winners]
    verdict = (
        f"{', '.join(names[:-1])} and {names[-1]} share the win."
        if len(names) > 1
        else f"{names[0] if names else 'Nobody'} wins."
    )
    tally = ", ".join(f"{player.name} has {score}" for player, score in zip(state.players, scores, strict=False))
    return join(["Game over. ", reason, " " if reason else "", verdict, f" Scores: {tally}." if scores else ""])


class Narrator(Watcher):
    """Writes a line for each choice, chance event and `say`, and for each move and change that those do not mention."""

    def __init__(self, lines: list[Line] | None = None) -> None:
        self.lines = [] if lines is None else lines
        self._pending: list[Line] = []
        """The lines of the step under way. Who may read a thing's name is not known until the step is over."""
        self._chosen: Move | None = None
        self._chooser = 0
        """The bit of the seat that made that choice."""
        self._secretly = False

    def begin(self, act: object) -> None:
        """Call before a step. It writes the line for an edit, since the runtime does not report edits to a watcher."""
        if isinstance(act, Edit):
            self._pending = [Line("edit", "Edit: " + "; ".join(line.strip() for line in act.text.split("\n")))]

    def flush(self, state: State) -> None:
        self.lines += (line._replace(text=settle(state, line.text)) for line in self._pending)
        self._pending = []

    def chose(self, state: State, move: Move) -> None:
        question = asking.waiting_question(state)
        assert question is not None
        self._pending, self._chosen, self._secretly = [], move, question.secretly
        self._chooser = 1 << state.seat
        if not question.together:
            self._pending.append(choice_line(state, state.players[state.seat], move, question.secretly))

    def asking_secretly(self, state: State) -> None:
        self.flush(state)
        self._chosen, self._secretly = None, True

    def answered(self, state: State, player: Player, move: Move) -> None:
        self._pending.append(choice_line(state, player, move, secretly=False))

    def answered_secretly(self, state: State, player: Player, move: Move) -> None:
        self._pending.append(choice_line(state, player, move, secretly=True))

    def paused(self, state: State) -> None:
        if state.frame is None and state.ending is not None:
            self._pending.append(Line("end", result(state)))
        self.flush(state)
        self._chosen, self._secretly = None, False

    def said(self, state: State, text: str) -> None:
        self._drop_retold(text)
        self._pending.append(Line("said", text))

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, hidden: bool) -> None:
        for name, run in groupby(zip(dice, roll.faces, strict=False), key=lambda pair: pair[0].name):
            pairs = list(run)
            faces = tuple(secret(str(face), "?", 0 if hidden else EVERYONE) for _, face in pairs)
            roller = None if self._secretly else _roller(state, named=bool(name))
            name = name or _die_field(state, roller, pairs[0][0])
            whose = [" for ", told(state, roller)] if roller else []
            self._pending.append(Line("roll", join([f"Rolled {name.replace('_', ' ')}".strip(), *whose]), faces))

    def shuffling(self, state: State, zone: Zone) -> None:
        self.picking(state, state.contents[zone.index])

    def picking(self, state: State, things: Sequence[Thing]) -> None:
        for place, line in enumerate(self._pending):
            if isinstance(line.text, SecretText):
                self._pending[place] = line._replace(text=settle(state, line.text, things))

    def picked(self, state: State, value: Value, hidden: bool) -> None:
        self._gather("Picked at random", told(state, value), 0 if hidden else EVERYONE)

    def revealed(self, state: State, thing: Thing, seen: int) -> None:
        zone = state.where[thing.index]
        if zone and zone.plan.bookkeeping:
            return
        self._gather(join(["Revealed in ", told(state, zone)]) if zone else "Revealed", told(state, thing), seen)

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, seen: int) -> None:
        whose = [told(state, owner), "'s "] if isinstance(owner, Thing) else []
        text = join(["Revealed: ", *whose, name.replace("_", " "), " is ", told(state, state.values[slot])])
        self._pending.append(Line("change", text, (), seen & track_viewers(state, owner, name, slot)))

    def leaving(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> None:
        for place, line in enumerate(self._pending if viewers(state, thing) else ()):
            if isinstance(line.text, SecretText):
                self._pending[place] = line._replace(text=_glimpsed(state, line.text, thing))

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        zone = target.zone if isinstance(target, Cell) else target
        if zone is None or zone.plan.bookkeeping or (source and source.plan.bookkeeping and not zone.cells):
            return
        if self._label_tells(state, thing, target):
            return
        before, after = zone_viewers(state, source) if source else 0, zone_viewers(state, zone)
        if zone.cells:
            shown, cell = told(state, thing, before), str(state.cell_of[thing.index])
            text = join([shown, " moves to " if source is zone else " arrives at ", cell])
            self._drop_retold(text)
            self._pending.append(Line("move", text, (), EVERYONE, (shown, cell)))
        elif source and source.plan is zone.plan.refill and before == EVERYONE and not after:
            line = Line("move", join([told(state, zone), " is refilled from ", told(state, source)]))
            self._pending += [line] * (self._pending[-1:] != [line])  # everyone knows which cards those are
        elif source and self._is_news(state, thing, source, zone):
            self._gather(_way(state, source, zone), told(state, thing, before), before | after)

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        new = state.values[slot]
        if not isinstance(owner, Thing) or new == old:
            return
        if any(field.bookkeeping for field in owner.kind.fields if field.name == name):
            return
        if isinstance(owner, Player):
            before, after = join([f"{owner.name}'s {name.replace('_', ' ')}: ", told(state, old)]), told(state, new)
        elif owner.kind.show is not None and state.cell_of[owner.index]:
            after, state.values[slot] = told(state, owner), old
            before, state.values[slot] = told(state, owner), new
        else:
            return
        if before != after:
            seen = track_viewers(state, owner, name, slot)
            self._pending.append(Line("change", join([before, " → ", after]), (), seen))

    def _is_news(self, state: State, thing: Thing, source: Zone, target: Zone) -> bool:
        """Whether a move changes who sees the thing, or openly hands it to a player."""
        before, after = zone_viewers(state, source), zone_viewers(state, target)
        if before != after and (after or not source.plan.cards):  # but not while a deck is built
            return True
        receiver = owner_bit(state, target.holder)
        if not before or receiver in (0, owner_bit(state, source.holder)):
            return False
        move = None if self._secretly or receiver != self._chooser else self._chosen
        return not (move and move.live.routine.sort == "action" and _names(move, thing))

    def _label_tells(self, state: State, thing: Thing, target: Zone | Cell | None) -> bool:
        """Whether the label of the chosen action already describes this move, by naming the thing or its target."""
        move = self._chosen
        if not move or self._secretly or not state.stack or state.stack.routine is not move.live.routine:
            return False
        return _names(move, thing) or _names(move, target)

    def _gather(self, text: str, item: str, seen: int) -> None:
        """Adds an item to the last line if that has the same text and viewers, and otherwise starts a new line."""
        items: tuple[str, ...] = (item,)
        last = self._pending[-1] if self._pending else None
        if last and (last.sort, last.text, last.viewers) == ("move", text, seen) and len(last.items) < _MOST_ITEMS:
            items = self._pending.pop().items + items
        # Short names, such as numbers, are not used as key phrases, since a later text may contain them by chance.
        self._pending.append(Line("move", text, items, seen, items if min(map(len, items)) > 4 else ()))

    def _drop_retold(self, text: str) -> None:
        public = as_seen(text, None)
        while self._pending and self._pending[-1].gist and all(part in public for part in self._pending[-1].gist):
            self._pending.pop()


def choice_line(state: State, player: Player, move: Move, secretly: bool) -> Line:
    verb = " chooses " if move.live.routine.sort == "ask" else ": "
    text = join([player.name, verb, quietly(state, choice_texts.label, move)])
    if secretly:
        # That the question was asked at all may be the secret. The others meet this wording only if they undo it.
        return Line("secret", secret(text, f"{player.name}'s secret choice", 1 << player.index), (), 1 << player.index)
    return Line("choice", text)


def _names(move: Move, value: Value) -> bool:
    return any(part is value for part in (move.live.owner, *move.values))


def _glimpsed(state: State, text: str, thing: Thing) -> str:
    """Lets those who see a thing now read a text's mentions of it, though it may soon be hidden again."""
    if not isinstance(text, SecretText):
        return text
    parts = list(text.parts)
    for place, part in enumerate(parts):
        if isinstance(part, Mention):
            seen = viewers(state, thing) if part.thing is thing else 0
            parts[place] = part._replace(shown=_glimpsed(state, part.shown, thing), viewers=part.viewers | seen)
    return join(parts)


def _roller(state: State, named: bool) -> Thing | None:
    """The thing that a roll is for: the running event's first thing, or its last if the die has no name."""
    event = state.stack.routine if state.stack else None
    if not isinstance(event, Event) or event.rolls_for_each:
        return None
    given = readable_by(state, event, state.values[event.first : event.end])
    things = [each.value for each in given if isinstance(each.value, Thing) and each.viewers == EVERYONE]
    return things[0 if named else -1] if things else None


def _die_field(state: State, owner: Thing | None, die: Die) -> str:
    """A name for an unnamed die: that of the field which holds it, if it ends in `_die`. Otherwise an empty text."""
    if owner is None or viewers(state, owner) != EVERYONE:
        return ""
    fields = (field for field in owner.kind.fields if field.name.endswith("_die") and not field.private)
    return next((field.name for field in fields if field_value(state, owner, field) is die), "")


def _way(state: State, source: Zone, target: Zone) -> str:
    if isinstance(target.holder, Player) and source.viewers == 0:
        return join([target.holder.name, " draws from ", told(state, source)])
    return join(["From ", told(state, source), " to ", told(state, target)])
