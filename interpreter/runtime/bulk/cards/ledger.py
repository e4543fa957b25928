"""Follows the cards through a game, and makes a trial of each draw.

The things that one shuffle mixed are equally likely to be anywhere among their places, until they are turned up or
taken out. So a draw is a trial among those that are left, however early or late their order was decided.
"""

from collections.abc import Sequence

from attrs import define, field

from ...model import (
    Action,
    Card,
    Cell,
    Drawing,
    EventEntry,
    Ledger,
    Player,
    RuleEntry,
    State,
    Thing,
    Value,
    Zone,
    ZonePlan,
)
from .sums import DEALT, KEPT, OWN, SHARED, STRAYED, TAKEN, TURNED_UP, USED, GameSums, Source, Sums

NOBODY, ANYBODY = -1, -2
"""In place of a seat. What is held by a thing that no player holds, such as a hero in a party, is `ANYBODY`'s."""


@define(eq=False)
class Draw:
    rivals: list[int]
    """The card's number, or -1 if it is no card, of each thing that could have come. One of them did."""
    zone: Zone | None
    seat: int
    """The player whom the rules were dealing with."""
    line: int


@define(eq=False)
class Credit:
    """A draw that brought a thing. What becomes of the thing shows whether that draw is how it is got."""

    row: int
    seat: int
    source: Zone | None
    is_held: bool
    drawn_at: int
    """For a draw that leaves it where it is, the count of all choices so far, and otherwise -1."""
    is_used: bool = False


@define(eq=False)
class Entry:
    """What is known of one thing."""

    thing: Thing
    card: int
    shuffle: int = 0
    """The number of the shuffle that it is still part of, or 0."""
    draw: Draw | None = None
    """The draw that brought it, until it has been moved."""
    credits: list[Credit] = field(factory=list)
    is_drawn: bool = False
    """Whether it has been drawn, and has not yet reached a player."""
    owner: int = NOBODY
    """Who has got it, by a draw or a choice. Their later choices of it only use it."""
    chooser: int = NOBODY
    choice: int = 0
    """The chooser's count of choices when it was chosen."""
    row: int = 0
    """The row of that choice."""


@define(eq=False)
class CardLedger(Ledger):
    numbers: dict[Card, int]
    sums: Sums
    game: GameSums
    entries: list[Entry | None] = field(factory=list)
    """By `thing.index`."""
    turn: int = NOBODY
    shuffles: int = 0
    looked_at: int = 0
    """The number of the last shuffle before a thinking bot's latest choice. It may have seen an open deck's order."""
    choices: list[int] = field(factory=list)
    """How many choices each seat has made. Taking several things counts as one."""
    copies: list[int] = field(factory=list)
    """Room for counting, by each card's number. It is all zeros between trials."""

    def begin(self, state: State) -> None:
        self.entries = [None] * len(state.where)
        self.turn = NOBODY
        self.choices = [0] * len(state.players)
        if not self.copies:
            self.copies = [0] * self.game.cards
        state.ledger = self

    def entry(self, thing: Thing) -> Entry:
        entries = self.entries
        while thing.index >= len(entries):
            entries.append(None)
        entry = entries[thing.index]
        if entry is None or entry.thing is not thing:
            entry = entries[thing.index] = Entry(thing, -1 if thing.card is None else self.numbers.get(thing.card, -1))
        return entry

    def turn_is(self, state: State, player: Value) -> None:
        self.turn = player.index if isinstance(player, Player) else NOBODY

    def shuffled(self, state: State, things: Sequence[Thing]) -> None:
        self.shuffles += 1
        for thing in things:
            self.entry(thing).shuffle = self.shuffles

    def drew(self, state: State, thing: Thing, drawer: Value, drawing: Drawing) -> None:
        entry, zone = self.entry(thing), state.where[thing.index]
        self._note_use(entry)
        if zone is None or entry.shuffle <= (0 if zone.hidden else self.looked_at):
            return
        rivals: list[int] = []
        for other in state.contents[zone.index]:
            rival = self.entry(other)
            if rival.shuffle == entry.shuffle:
                rivals.append(rival.card)
        entry.shuffle = 0
        self._open(state, entry, Draw(rivals, zone, self._concerned(state, drawer), drawing.line), drawing.is_moved)

    def picked(self, state: State, items: Sequence[Value], thing: Thing, drawer: Value, drawing: Drawing) -> None:
        rivals, zone = [self.entry(item).card if isinstance(item, Thing) else -1 for item in items], None
        for item in items:
            if isinstance(item, Thing) and zone is None:  # the zone of the one that came would tell which it is
                zone = state.where[item.index]
        draw = Draw(rivals, zone, self._concerned(state, drawer), drawing.line)
        self._open(state, self.entry(thing), draw, drawing.is_moved)

    def _open(self, state: State, entry: Entry, draw: Draw, is_moved: bool) -> None:
        entry.is_drawn, entry.owner = True, NOBODY
        entry.credits.clear()
        if is_moved:
            entry.draw = draw
        else:
            self._settle(state, entry, draw, None)

    def leaving(self, state: State, thing: Thing, target: Zone | Cell, by_place: bool) -> None:
        entry, zone = self.entry(thing), target if isinstance(target, Zone) else target.zone
        draw, holder = entry.draw, holder_of(state, zone)
        if draw is not None:
            entry.draw = None
            self._settle(state, entry, draw, zone)
        elif entry.credits:
            self._follow(entry, zone, holder, by_place)
        if not by_place:  # a zone that is moved whole stays as mixed as it was
            entry.shuffle = 0
        if entry.chooser >= 0 and entry.choice == self.choices[entry.chooser] and not by_place:
            if holder in (entry.chooser, ANYBODY):
                self.game.count(entry.row, KEPT)
            entry.owner, entry.chooser, entry.is_drawn = entry.chooser, NOBODY, False
        elif entry.is_drawn and holder != NOBODY:
            entry.owner, entry.is_drawn = holder, False
        elif holder >= 0 and holder != entry.owner:
            entry.owner = NOBODY

    def _follow(self, entry: Entry, zone: Zone, holder: int, by_place: bool) -> None:
        """A card in a hand is followed for one move, and any other until it reaches a player or returns to its deck."""
        first = entry.credits[0]
        if not by_place and zone is not first.source:
            self._note_use(entry)
        for credit in entry.credits if holder != NOBODY else []:
            if holder in (credit.seat, ANYBODY):
                self.game.count(credit.row, KEPT)
            elif credit.drawn_at != sum(self.choices):  # to go to a rival at once is part of what the draw does
                self.game.count(credit.row, STRAYED)
        if holder != NOBODY or first.is_held or zone is first.source:
            entry.credits.clear()

    def _note_use(self, entry: Entry) -> None:
        for credit in entry.credits:
            if not credit.is_used:
                credit.is_used = True
                self.game.count(credit.row, USED)

    def _settle(self, state: State, entry: Entry, draw: Draw, target: Zone | None) -> None:
        giver, receiver = holder_of(state, draw.zone), holder_of(state, target)
        plan = None if target is None else target.plan
        if receiver >= 0 and receiver != giver:
            self._try(entry, draw, DEALT, plan, receiver)
        elif giver >= 0:
            self._try(entry, draw, OWN, plan, giver)
        else:
            self._try(entry, draw, SHARED, plan, 0)
            if draw.seat >= 0 and len(state.players) > 1:
                self._try(entry, draw, TURNED_UP, plan, draw.seat)

    def _try(self, entry: Entry, draw: Draw, sort: int, target: ZonePlan | None, seat: int) -> None:
        game, copies = self.game, self.copies
        zone, is_held = None if draw.zone is None else draw.zone.plan, sort in (DEALT, OWN)
        source = game.number_of(self.sums, Source(sort, zone, target, None, 0 if is_held else draw.line))
        for card in draw.rivals:
            if card >= 0:
                copies[card] += 1
        for card in draw.rivals:
            if card >= 0 and copies[card]:
                row = game.offer(self.sums, source, card)
                game.trial(row, seat, copies[card], len(draw.rivals), card == entry.card)
                if card == entry.card:
                    game.count(row, TAKEN)
                    entry.credits.append(Credit(row, seat, draw.zone, is_held, -1 if target else sum(self.choices)))
                copies[card] = 0

    def _concerned(self, state: State, drawer: Value) -> int:
        """The player whom the rules are dealing with."""
        if isinstance(drawer, Player):
            return drawer.index
        if (running := _player_of_what_runs(state)) >= 0:
            return running
        if self.turn >= 0:
            return self.turn
        named = [value for track in state.compiled.tracks if isinstance(value := state.values[track.slot], Player)]
        return named[0].index if len(named) == 1 else NOBODY


def holder_of(state: State, zone: Zone | None) -> int:
    """The seat that holds a zone, or that holds the thing that does."""
    found = NOBODY
    while zone is not None and zone.holder is not None:
        holder = zone.holder
        if isinstance(holder, Player):
            return holder.index
        zone, found = state.where[holder.index], ANYBODY
    return found


def _player_of_what_runs(state: State) -> int:
    """That of the innermost phase, action or rule that has one."""
    running = state.stack
    while running is not None:
        if isinstance(running, RuleEntry):
            owner = running.live.owner
            if isinstance(owner, Player):
                return owner.index
            if owner is not None and (holder := holder_of(state, state.where[owner.index])) >= 0:
                return holder
        elif isinstance(running, EventEntry):
            if isinstance(running.routine, Action):
                return state.seat
            for value in state.values[running.routine.first : running.routine.past]:
                if isinstance(value, Player):
                    return value.index
        running = running.below
    return NOBODY
