"""Asks which card came up at the table, when someone first sees it."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from ....grammar.diagnostics import did_you_mean
from ....interpreter.game.history import Act, Fated
from ....interpreter.game.records import encode_outcome
from ....interpreter.runtime.model import Player, Thing, Zone
from ....interpreter.runtime.secrets import viewers
from ....interpreter.session.errors import Abandon, Quit, Refused
from ....interpreter.session.narration import ONLOOKER, Reader, read, sees, sentence, told
from ....interpreter.session.real_table.card_names import card_names, face_of
from ....interpreter.session.real_table.rehearsal import Played, Rehearsal, witness_past
from ....interpreter.session.real_table.witness import Audience
from ....interpreter.session.timeline import Moment
from ....interpreter.session.words import brief, exact, folded, matching
from ..drawing.news import news
from .real_dice import RealDice

if TYPE_CHECKING:
    from .session import Session

Names = Mapping[str, Sequence[Thing]]
_LISTED = 200
"""The most characters of a list of cards that are shown unasked."""


class RealDraws:
    """Settles every outcome of a step with the table, before the step is taken."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._screen = session.screen
        self._known: dict[Moment, Played] = {}
        self._waiting: deque[str] = deque()
        """Cards that were typed ahead."""
        self._rehearsal: Rehearsal
        self.lines_told: dict[Reader, int] = {}
        """How much of the step's story each reader has had between the questions."""

    def settle(self, act: Act) -> Fated:
        """Gives the step to take. The timeline's past is changed where it dealt another card face down."""
        session, timeline, seats = self._session, self._session.timeline, self._session.seats
        watching = range(timeline.start.players) if seats.author else seats.people
        audience = Audience(tuple(watching) or (timeline.start.players,), session.habits.real_dice)
        self._rehearsal = Rehearsal.of(timeline, audience, witness_past(timeline, audience, self._known), act)
        self._waiting, self.lines_told = deque(), {}
        dice = RealDice(self._screen, session.keyboard, self._catch_up)
        while self._settle_stop(dice):
            pass
        for noun, left in ("die", dice.waiting), ("card", self._waiting):
            if any(left):
                self._screen.say(f"No {noun} was left for: {', '.join(left)[:200]}", "red")
        rehearsal = self._rehearsal
        first = rehearsal.unchanged
        timeline.revise(first, [played.step for played in rehearsal.past[first:]])
        self._known = dict(zip(timeline.moments, rehearsal.past, strict=True))
        return Fated(rehearsal.act, tuple(rehearsal.witness.outcomes))

    def _settle_stop(self, dice: RealDice) -> bool:
        """Says whether the step goes on."""
        if telling := self._rehearsal.telling_stand_ins():
            self._ask_what_shows(telling)
        rehearsal = self._rehearsal
        if rehearsal.stop.card:
            self._ask_card(rehearsal.stop.card)
        elif rehearsal.stop.roll:
            chance, lucky = rehearsal.stop.roll
            self._rehearsal = rehearsal.go_on(encode_outcome(chance, dice(rehearsal.witness.state, chance, lucky)))
        return rehearsal.stop.sort in ("card", "roll")

    def _catch_up(self, count: int | None = None) -> None:
        session, lines = self._session, self._rehearsal.stop.lines[:count]
        session.catch_up()
        first = self.lines_told.get(session.seats.reader, 0)
        self.lines_told[session.seats.reader] = max(first, len(lines))
        session.show(news(read(lines[first:], session.seats.reader)))

    # A card that has come into sight

    def _ask_card(self, card: Thing) -> None:
        rehearsal = self._rehearsal
        self._hand_over(viewers(rehearsal.witness.state, card))
        names = card_names(rehearsal.things.values())
        offered = self._offered(card.key, names)

        def question() -> None:
            self._catch_up()
            for line in read(filter(None, [rehearsal.stop.choice]), self._session.seats.holder):
                self._screen.say(line.text, "dim")
            listed = " | ".join(offered)
            self._screen.say(f"{self._whence(card)}: {listed if len(listed) <= _LISTED else 'which card?'}", "bold")

        def answered(text: str) -> Rehearsal:
            name = self._name_meant(text, names, offered)
            version = rehearsal.with_card(card.key, names[name])
            if version is None:
                raise Refused(f"{name} cannot come next: {self._why_not(card.key, names[name])}.")
            if version.stop.card and face_of(version.stop.card) in map(face_of, names[name]):
                return version.go_on()
            self._screen.say(f"By the rules, {name} is not turned up here.", "yellow")
            return version

        self._rehearsal = self._ask(question, offered, answered) or rehearsal.go_on()

    def _whence(self, card: Thing) -> str:
        rehearsal = self._rehearsal
        pile, source = rehearsal.ledger.pile(card.key), rehearsal.stop.source
        zone = rehearsal.witness.state.where[card.index]
        if source and zone:
            return f"From {self._called(source)} to {self._called(zone)}"
        if not pile or not zone:
            return "Picked at random"
        if self._called(zone) != pile:
            return f"Turned up in {self._called(zone)}, from {pile}"
        return f"Turned up in {pile}" if zone.hidden else f"Next in {pile}, once shuffled"

    def _called(self, zone: Zone) -> str:
        """A thing goes by its name here, since the way it is shown may count the stand-in."""
        if zone.holder is None or isinstance(zone.holder, Player):
            return told(self._rehearsal.witness.state, zone)
        seen = sees(self._session.seats.reader, viewers(self._rehearsal.witness.state, zone.holder))
        return f"{zone.holder.name if seen else 'a face-down card'}'s {zone.plan.name.replace('_', ' ')}"

    def _offered(self, card: str, names: Names) -> list[str]:
        """Where people have secrets, to leave a card out would tell that someone holds it."""
        rehearsal, seats = self._rehearsal, self._session.seats
        state = rehearsal.witness.state
        deck = _deck(rehearsal.things[card])

        def held_by_another(copy: Thing) -> bool:
            seen = viewers(state, copy)
            return seats.hot and _deck(copy) == deck and bool(seen) and not sees(seats.reader, seen)

        return [
            name
            for name, copies in names.items()
            if any(copy.key == card or held_by_another(copy) for copy in copies) or any(rehearsal.ways(card, copies))
        ]

    def _name_meant(self, text: str, names: Names, offered: Sequence[str]) -> str:
        every = [name for name, copies in names.items() if not isinstance(copies[0], Player)]
        state = self._rehearsal.witness.state
        for labels in offered, every:
            if (place := exact(text, labels)) is not None:
                return labels[place]
        called = [name for name in every if folded(names[name][0].name) == folded(text)]
        shown = [name for name in offered if any(told(state, copy) == text for copy in names[name])]
        found = (
            [name for name in called if name in offered]
            or called[:1]
            or shown
            or [offered[place] for place in matching(text, offered)]
        )
        if len(found) > 1:
            raise Refused(f"'{brief(text)}' could be {' | '.join(found[:8])}{' | …' * (len(found) > 8)}.")
        # Of the cards that cannot come, the one that was meant is most likely from the same deck.
        decks = {_deck(names[name][0]) for name in offered}
        others = sorted(matching(text, every), key=lambda place: _deck(names[every[place]][0]) not in decks)
        for name in found + [every[place] for place in others]:
            return name
        raise Refused(f"There is no card '{brief(text)}'. {did_you_mean(brief(text), offered)}".strip())

    def _why_not(self, card: str, copies: Sequence[Thing]) -> str:
        rehearsal, reader = self._rehearsal, self._session.seats.reader
        state, ledger = rehearsal.witness.state, rehearsal.ledger
        if any(rehearsal.ways(card, copies)):
            return "with it there, the game would not have gone as it has. `undo` goes back"
        if (
            all(state.where[copy.index] and sees(reader, viewers(state, copy)) for copy in copies)
            and reader is not None
        ):
            places = dict.fromkeys(self._called(zone) for copy in copies if (zone := state.where[copy.index]))
            return f"{'it is' if len(copies) == 1 else f'all {len(copies)} are'} in {' and '.join(places)}"
        if all(ledger.was_seen(copy.key) for copy in copies):
            return f"{'it has' if len(copies) == 1 else f'all {len(copies)} have'} come up already"
        if not ledger.pile(card):
            return "it is not among those to pick from"
        return f"it cannot have been in {ledger.pile(card)} when this card was drawn"

    def _hand_over(self, seen: int) -> None:
        """A card that only another person sees is theirs to name."""
        session, seats = self._session, self._session.seats
        if sees(seats.reader, seen):
            return
        seat = next(seat for seat in seats.people if sees(seat, seen))
        if any(self._waiting):
            self._screen.say(f"No card was left for: {', '.join(self._waiting)[:200]}", "red")
        self._waiting.clear()
        session.pass_screen(ONLOOKER)
        self._screen.clear()
        self._screen.say(f"Pass the screen to Player {seat + 1}.", "bold")
        if session.keyboard.interactive:
            _obey(session.keyboard.read("Press Enter when ready. "))
        self._screen.clear()
        session.pass_screen(seat)

    # A card that stays face down, although the rules act on it

    def _ask_what_shows(self, telling: Sequence[str]) -> None:
        """Asks only as much as makes a difference. An answer may also name the card that was drawn last."""
        rehearsal, reader = self._rehearsal, self._session.seats.reader
        card = max(telling, key=rehearsal.ledger.last_drawn)
        groups = rehearsal.appearances(card, together=len(telling) > 1)
        if len(groups) < 2:
            return
        stories = [[sentence(line) for line in read(version.stop.lines, reader)] for version, _ in groups]
        labels = _first_differences(stories)
        if len(set(labels)) < len(labels) or not all(labels):
            labels = [" or ".join(called) or label for (_, called), label in zip(groups, labels, strict=True)]
        order = sorted(range(len(groups)), key=labels.__getitem__)  # printed order would tell which card is which
        labels, groups = [labels[place] for place in order], [groups[place] for place in order]
        agreed = _shared([read([line], reader) for line in version.stop.lines] for version, _ in groups)

        def question() -> None:
            self._catch_up(agreed)
            pile = rehearsal.ledger.pile(card)
            self._screen.say(f"This depends on a face-down card{f' from {pile}' * bool(pile)}. Which is it?", "bold")
            for number, label in enumerate(labels, 1):
                self._screen.say(f"  #{number} {label}")

        def answered(text: str) -> Rehearsal:
            numbers = [f"#{number}" for number in range(1, len(labels) + 1)]
            named = [place for place, (_, called) in enumerate(groups) if exact(text, called) is not None]
            found = [place for each in (numbers, labels) if (place := exact(text, each)) is not None]
            found = found[:1] or named or matching(text, labels)
            if len(found) != 1:
                raise Refused(f"'{brief(text)}' fits {len(found) or 'none'} of these. Type # and its number.")
            return groups[found[0]][0]

        self._rehearsal = self._ask(question, labels, answered, several=False) or rehearsal

    def _ask(
        self,
        question: Callable[[], None],
        labels: Sequence[str],
        answered: Callable[[str], Rehearsal],
        several: bool = True,
    ) -> Rehearsal | None:
        """Gives nothing where the computer's card stands."""

        def completions(text: str) -> list[tuple[str, int]]:
            start = (text.rpartition(",")[2] if several else text).lstrip()
            return [(labels[place], len(start)) for place in (matching(start, labels) if start else range(len(labels)))]

        waiting = self._waiting if several else deque[str]()
        while True:
            if not waiting:
                question()
                history = ("cards", self._session.seats.holder)
                line = self._session.keyboard.read("drawn> ", completions, history)
                if line not in labels:
                    _obey(line)
                waiting += _entries(line, labels) if several else [line]
            if not (text := waiting.popleft()):
                return None
            try:
                return answered(text)
            except Refused as refusal:
                rest = f" What followed it was not taken: {', '.join(waiting)[:200]}." * any(waiting)
                self._screen.say(f"{refusal}{rest} Enter alone lets the computer draw.", "red")
                waiting.clear()


def _deck(thing: Thing) -> str:
    return thing.key.rpartition(":")[0]


def _obey(line: str) -> None:
    if line.removeprefix(":") in ("undo", "quit"):
        raise Abandon if line.endswith("undo") else Quit


def _entries(line: str, labels: Sequence[str]) -> list[str]:
    """Parts a line at its commas, except those inside a card's name. Numbers need none."""
    line = line.removesuffix(",")
    if line.split() and all(word.isdecimal() for word in line.split()) and exact(line, labels) is None:
        return line.split()
    parts, found = line.split(","), []
    while parts:
        whole = (
            count for count in range(min(len(parts), 8), 1, -1) if exact(",".join(parts[:count]), labels) is not None
        )
        count = next(whole, 1)
        found.append(",".join(parts[:count]).strip())
        del parts[:count]
    return found


def _shared(sequences: Iterable[Sequence[object]]) -> int:
    """How many items they all start with."""
    columns = zip(*sequences, strict=False)
    return sum(1 for _ in takewhile(lambda column: all(item == column[0] for item in column), columns))


def _first_differences(stories: Sequence[Sequence[str]]) -> list[str]:
    """As few lines of each story as tell it from the others."""
    first = _shared(stories)
    for past in range(first + 1, first + 5):
        labels = [" ".join(story[first:past]) for story in stories]
        if len(set(labels)) == len(labels):
            break
    return labels
