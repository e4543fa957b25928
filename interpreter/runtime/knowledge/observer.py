"""Turns what happens in play into the observations of one seat.

A seat observes what a player at the table would: every shuffle, every move of a thing, even face down, the things that
come into its sight, open rolls, what is said, and the values that it may read. It does not observe that a rival was
asked a secret question, or how often. The real game and its replays go through this same code, so two histories look
the same to the seat exactly when their observations are equal.
"""

from collections.abc import Sequence

from attrs import define

from ..asking import taken_so_far, waiting_question
from ..model import Cell, Chance, Event, Move, Oracle, Player, Routine, State, Thing, Value, Watcher, Zone
from ..secret_text import SecretText, as_seen
from ..secrets import sees, track_viewers
from ..simultaneous import asked_seats, gathering, waiting_seats
from ..texts import describe, is_among, settle
from .appearances import UNDECIDED, UNSEEN, Appearances
from .flow import Mix

_SHUFFLE, _MOVE, SIGHT, _CHANGE, _ABILITIES, _DECISION, _SECRET_ROLL = -1, -2, -3, -4, -5, -6, -7


@define(eq=False)
class _Change:
    owner: Thing | None
    name: str
    slot: int
    old: Value


@define(eq=False)
class Unshown:
    """A linked list of changes and texts that the seat is shown at the next open decision."""

    earlier: "Unshown | None"
    item: _Change | str


@define(eq=False)
class Observer(Watcher):
    """A subclass keeps the observations or checks them, and decides the chance outcomes."""

    eyes: Appearances
    next_tokens: dict[int, int]
    """By `zone.index`: the token for the next of its undecided things that gets a place, or leaves."""
    unshown: Unshown | None
    mentions: tuple[str, ...]
    """The texts of this step that mention secrets, which the seat may be able to read by the end of it."""
    mixed: tuple[Thing, ...]
    """The things that this step has shuffled or picked among, out of the seat's sight."""
    steps: int
    """How many public steps have begun."""
    secrets: int
    """How many choices, rolls and picks the latest of them has been followed by, itself included."""
    answers: int
    """How many answers to simultaneous questions the seat has been told, its own included."""

    def note(self, observation: object) -> None:
        raise NotImplementedError

    def outcome(self, state: State, chance: Chance, lucky: int) -> int:
        raise NotImplementedError

    def mixing(self, state: State, zone: Zone) -> int:
        """A zone is about to be shuffled. Gives the first of the new tokens."""
        raise NotImplementedError

    def selecting(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> Mix | None:
        """An unseen thing is about to leave a zone. Gives the selection, unless the seat can tell which token it is."""
        raise NotImplementedError

    def placed(self, thing: Thing, token: int) -> None:
        """An undecided thing has got a token."""

    def sighted(self, thing: Thing) -> None: ...

    def lost(self, thing: Thing, is_new: bool) -> None:
        """A thing has gone out of sight, or has been created there."""

    def watch(self, state: State) -> None:
        state.watcher, state.oracle = self, _Forwarding(self)

    def begin_public_step(self) -> None:
        self.steps += 1
        self.secrets = 0

    def next_key(self) -> int:
        """A number for the next choice, roll or pick, which is the same in histories that have gone the same way."""
        self.secrets += 1
        return self.steps << 24 | self.secrets

    def choice_key(self, state: State) -> int:
        """Like `next_key`. The key of a simultaneous answer does not depend on the order of answering."""
        if gathering(state) is None:
            return self.next_key()
        taking = taken_so_far(state)
        return 1 << 60 | self.answers << 32 | state.seat << 20 | (0 if taking is None else len(taking.taken))

    def is_rivals_secret(self, state: State) -> bool:
        return state.seat != self.eyes.seat and is_concealed(state)

    # Chance

    def decide(self, state: State, chance: Chance, lucky: int) -> int:
        index = self.outcome(state, chance, lucky)
        outcome = chance.outcomes[index]
        if isinstance(chance.source, Zone):
            assert isinstance(outcome, Thing)
            if chance.for_bottom:
                self._place_at(outcome, self.token_drawn(chance.source, chance))
            self.place(outcome, chance.source)
        elif not chance.secret:
            self.note(index if chance.sort == "roll" else self.eyes.of(outcome))
            self.note(chance.source)
        elif chance.sort == "roll":
            self.note(_SECRET_ROLL)
        return index

    def place(self, thing: Thing, zone: Zone) -> None:
        if self.eyes.serials[thing.index] == UNDECIDED:
            self._place_at(thing, self.next_tokens[zone.index])
            self.next_tokens[zone.index] += 1

    def _place_at(self, thing: Thing, token: int) -> None:
        if self.eyes.serials[thing.index] == UNDECIDED:
            self.eyes.serials[thing.index] = UNSEEN
            self.placed(thing, token)

    def token_drawn(self, zone: Zone, chance: Chance) -> int:
        """A zone's undecided things have a run of tokens from the top down. A draw takes one from either end."""
        first = self.next_tokens[zone.index]
        if not chance.for_bottom:
            return first
        things = [item for item in chance.outcomes if isinstance(item, Thing)]
        return first + max(0, len([thing for thing in things if self.eyes.serials[thing.index] == UNDECIDED]) - 1)

    # Things

    def shuffling(self, state: State, zone: Zone) -> None:
        self.note(_SHUFFLE)
        self.note(self.eyes.of_zone(zone))
        things = state.contents[zone.index]
        self.picking(state, things)
        for thing in things:
            self.place(thing, zone)
            if self.eyes.sees(thing):
                self.lost(thing, False)
        self.next_tokens[zone.index] = self.mixing(state, zone)
        for thing in things:
            self.eyes.serials[thing.index] = UNDECIDED

    def shuffled(self, state: State, zone: Zone) -> None:
        for thing in state.contents[zone.index]:
            if not zone.hidden:
                self.place(thing, zone)  # the last place needs no draw
            self._look_at(state, thing)

    def leaving(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> None:
        if not (by_place or zone.cells or (zone.viewers or 0) >> self.eyes.seat & 1):
            for other in state.contents[zone.index]:
                if self.eyes.sees(other):
                    self._look_at(state, other)  # it may have just been turned face down again
        self.note(_MOVE)
        self.note(self.eyes.of(thing))
        self.note(self.eyes.of_zone(zone))
        if zone.cells:
            self.note(self.eyes.of(state.cell_of[thing.index]))
        if not self.eyes.sees(thing):
            mix = self.selecting(state, thing, zone, by_place or bool(zone.cells))
            self.place(thing, zone)
            if mix is not None and state.undecided[zone.index]:
                left = [self.eyes.serials[each.index] for each in self.unseen(state, zone, thing) if each is not thing]
                self.next_tokens[zone.index] = mix.first + (left.index(UNDECIDED) if UNDECIDED in left else 0)

    def unseen(self, state: State, zone: Zone, leaving: Thing) -> list[Thing]:
        """A zone's unseen things, in the order of their tokens. Of the undecided, one that is leaving comes first."""
        serials, things = self.eyes.serials, state.contents[zone.index]
        found = [each for each in things if serials[each.index] == UNSEEN]
        if state.undecided[zone.index]:
            above = len([each for each in things[: state.above_undecided[zone.index]] if serials[each.index] == UNSEEN])
            undecided = [each for each in things if serials[each.index] == UNDECIDED and each is not leaving]
            first = [leaving] if serials[leaving.index] == UNDECIDED else []
            return [*found[:above], *first, *undecided, *found[above:]]
        return found

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        self.note(self.eyes.of(target))
        if source is None:
            if thing.index == len(self.eyes.serials):
                self.eyes.serials.append(UNSEEN)
            self.eyes.serials[thing.index] = UNSEEN
            self.lost(thing, True)
        self._look_at(state, thing)

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        zone = state.where[thing.index]
        if zone is not None and viewers >> self.eyes.seat & 1 and not self.eyes.sees(thing):
            if self.eyes.serials[thing.index] != UNDECIDED:
                self.note(state.contents[zone.index].index(thing))
            self.place(thing, zone)
        self._look_at(state, thing)

    def _look_at(self, state: State, thing: Thing) -> None:
        """Notices whether a thing, and those that it holds, have come into sight or gone out of it."""
        self._update(state, thing)
        if thing.zones:
            zones = list(thing.zones)
            for zone in zones:
                for inner in state.contents[zone.index]:
                    self._update(state, inner)
                    zones += inner.zones

    def _update(self, state: State, thing: Thing) -> None:
        eyes = self.eyes
        if sees(state, eyes.seat, thing) == eyes.sees(thing):
            return
        if eyes.sees(thing):
            eyes.serials[thing.index] = UNSEEN
            self.lost(thing, False)
            return
        self.sighted(thing)
        eyes.last_serial += 1
        eyes.serials[thing.index] = eyes.last_serial
        self.note(SIGHT)
        self.note(eyes.looks.of(thing))
        if not thing.kind.constant:
            for each in eyes.of_thing(state, thing):
                self.note(each)

    # Values and texts

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        if isinstance(owner, Routine) or not track_viewers(state, owner, name, slot) >> self.eyes.seat & 1:
            return
        if isinstance(owner, Player):  # the log has a line for each of these
            self._show(state, _Change(owner, name, slot, old))
        else:
            self.unshown = Unshown(self.unshown, _Change(owner, name, slot, old))

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, viewers: int) -> None:
        if viewers >> self.eyes.seat & 1:
            self._note_value(name, state.values[slot])

    def abilities_changed(self, state: State, thing: Thing) -> None:
        if self.eyes.sees(thing):
            self.note(_ABILITIES)
            self.note(self.eyes.of(thing))
            self.note(tuple([grant.ability for grant in state.grants[thing.index]]))

    def said(self, state: State, text: str) -> None:
        self.note(as_seen(text, self.eyes.seat))
        if isinstance(text, SecretText):
            self.mentions += (text,)

    def answered(self, state: State, player: Player, move: Move) -> None:
        self.answered_secretly(state, state.players[self.eyes.seat], move)
        self.note(player.index)
        for value in move.values:
            self.note(self.eyes.of(value))
            if isinstance(value, Thing) and not self.eyes.sees(value):
                self.said(state, describe(state, value))

    def answered_secretly(self, state: State, player: Player, move: Move) -> None:
        if player.index == self.eyes.seat:
            self.answers += 1
            self.note(move.live.routine)

    def chose(self, state: State, move: Move) -> None:
        self.mixed = ()

    def picking(self, state: State, things: Sequence[Thing]) -> None:
        self.mixed += tuple([thing for thing in things if not self.eyes.sees(thing)])
        self.mentions = tuple([settle(state, text, things) for text in self.mentions])

    def can_name(self, state: State, thing: Thing) -> bool:
        """Whether, after a step, the label of its choice names a thing that was unseen when it was chosen."""
        return self.eyes.sees(thing) and not is_among(state, thing, self.mixed)

    def asking_secretly(self, state: State) -> None:
        self.paused(state)

    def paused(self, state: State) -> None:
        for text in self.mentions:
            self.unshown = Unshown(self.unshown, as_seen(settle(state, text), self.eyes.seat))
        self.mentions = ()

    def _show(self, state: State, change: _Change) -> None:
        if self.eyes.of(state.values[change.slot]) != self.eyes.of(change.old):
            self.note(self.eyes.of(change.owner))
            self._note_value(change.name, state.values[change.slot])

    def _note_value(self, name: str, value: Value) -> None:
        self.note(_CHANGE)
        self.note(name)
        if isinstance(value, tuple):  # item by item, so that a replay learns how much of it is right
            for item in value:
                self.note(self.eyes.of(item))
        else:
            self.note(self.eyes.of(value))

    # Decisions

    def glance(self, state: State) -> None:
        """Observes an open decision, or one of the seat's own, as it is about to be answered."""
        shown: set[int] = set()
        for item in self._unshown_items():
            if isinstance(item, str):
                self.note(item)
            elif item.slot not in shown:
                shown.add(item.slot)
                if track_viewers(state, item.owner, item.name, item.slot) >> self.eyes.seat & 1:
                    self._show(state, item)
        self.unshown = None
        for each in self._decision(state):
            self.note(each)
        if state.seat == self.eyes.seat:
            self.note(len(state.moves))

    def _unshown_items(self) -> list[_Change | str]:
        found: list[_Change | str] = []
        link = self.unshown
        while link is not None:
            found.append(link.item)
            link = link.earlier
        found.reverse()
        return found

    def _decision(self, state: State) -> list[object]:
        found: list[object] = [_DECISION, waiting_question(state), state.seat, asked_seats(state)]
        entry = state.stack
        while entry is not None:
            phase = entry.routine
            if isinstance(phase, Event) and phase.sort == "phase":
                found.append(phase)
                for slot in range(phase.first, phase.past):
                    if track_viewers(state, phase, phase.names[slot - phase.first], slot) >> self.eyes.seat & 1:
                        found.append(self.eyes.of(state.values[slot]))
            entry = entry.below
        return found

    def survey(self, state: State) -> list[object]:
        """All that the seat sees now, apart from its choices."""
        eyes, ending = self.eyes, state.ending
        found: list[object] = [item for item in self._unshown_items() if isinstance(item, str)]
        if state.frame is not None:
            found += self._decision(state)
            found.append(tuple(waiting_seats(state)))
        elif ending is not None:
            found += (eyes.of(ending.winners), ending.scores, eyes.of(ending.reason))
        for field in state.compiled.tracks:
            if not field.private or track_viewers(state, None, field.name, field.slot) >> eyes.seat & 1:
                found.append(eyes.of(state.values[field.slot]))
        for player in state.players:
            found += eyes.of_thing(state, player)
        zones = [zone for plan in state.compiled.zones if isinstance(zone := state.values[plan.slot], Zone)]
        zones += [zone for player in state.players for zone in player.zones]
        for zone in zones:
            for thing in state.contents[zone.index]:
                found.append(eyes.of(thing))
                if eyes.sees(thing):
                    zones += thing.zones
                    if not thing.kind.constant:
                        found += eyes.of_thing(state, thing)
        return found

    def offers(self, state: State) -> list[object]:
        moves: list[Move] = list(state.moves) if state.seat == self.eyes.seat else []
        return [(move.live.routine, tuple(self.eyes.of_move(move))) for move in moves]


def is_concealed(state: State) -> bool:
    """Whether the other seats will not see the answer to the waiting question when it is given."""
    question = waiting_question(state)
    return question is not None and (question.secretly or question.together)


@define(eq=False)
class _Forwarding(Oracle):
    observer: Observer

    def __call__(self, state: State, chance: Chance, lucky: int, /) -> int:
        return self.observer.decide(state, chance, lucky)
