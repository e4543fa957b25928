"""Tries a step out, asking about each real card and die, before it is taken.

When the real card differs from the one that the computer dealt, the game is replayed with the two traded. The new
version is kept only if every choice is still legal and people would have seen exactly what they did see. So the result
is always a game that the rules allow. `stand_ins` explains stand-ins and trades, and `witness` explains stops.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from attrs import define, evolve

from ...game.history import Act, Fated, Redeal, Unoffered
from ...game.records import Diverged, Json, Record, encode_act, encode_move
from ...game.swapping import ZonePlace, swap_things
from ...runtime.model import State, Thing
from ...runtime.references import things_among
from ..timeline import Moment, Timeline
from .card_names import card_names, likeness_of, things_by_key
from .stand_ins import DrawnCard, Ledger, Sighting, Trade, traded
from .witness import Audience, TableStop, Witness

_WAYS_TRIED = 24
_MOST_TRIALS = 200
_MOST_VARIED = 8


class Played(NamedTuple):
    """A past step, with what people saw of it."""

    step: Fated
    entry: Record
    events: Sequence[DrawnCard | Sighting] = ()
    stand_ins: Sequence[str] = ()
    shown: Hashable = None


def witness_past(timeline: Timeline, audience: Audience, known: dict[Moment, Played]) -> list[Played]:
    """What the audience saw of each step so far. `known` caches that, so only unknown steps are played."""
    past: list[Played] = []
    state = None
    for place, moment in enumerate(timeline.moments):
        act = moment.past.act
        if isinstance(act, Redeal):
            known[moment], state = Played(Fated(act, ()), moment.entry), None
        elif moment not in known:
            state = state or timeline.state_after(place)
            known[moment] = _play_through(timeline, audience, state, past, act, moment.entry)
        else:
            state = None
        past.append(known[moment])
    return past


def _play_through(
    timeline: Timeline, audience: Audience, state: State, past: Sequence[Played], act: Act, entry: Record
) -> Played:
    witness = Witness(audience, len(past), state, past[-1].stand_ins if past else ())
    witness.play(timeline.rules.engine, act, entry, None)
    return Played(Fated(act, tuple(witness.outcomes)), entry, witness.events, [*witness.stand_ins], witness.stop.shown)


@define(slots=False)
class Rehearsal:
    """One version of the game, played as far as the first stop whose question has not been answered."""

    timeline: Timeline
    audience: Audience
    past: Sequence[Played]
    unchanged: int
    """How many steps at the start of `past` are the same as the timeline's."""
    before: State
    act: Act
    entry: Record
    settled: tuple[Hashable, ...] = ()

    @classmethod
    def of(cls, timeline: Timeline, audience: Audience, past: Sequence[Played], act: Act) -> "Rehearsal":
        return cls(timeline, audience, past, len(past), timeline.state, act, encode_act(timeline.state, act))

    @cached_property
    def witness(self) -> Witness:
        stand_ins = self.past[-1].stand_ins if self.past else ()
        witness = Witness(self.audience, len(self.past), self.before.clone(), stand_ins)
        witness.play(self.timeline.rules.engine, self.act, self.entry, self.settled)
        return witness

    @property
    def stop(self) -> TableStop:
        return self.witness.stop

    @cached_property
    def ledger(self) -> Ledger:
        dealt_afresh = [place for place, played in enumerate(self.past) if isinstance(played.step.act, Redeal)]
        steps = self.past[max(dealt_afresh, default=0) :]
        return Ledger([*(event for played in steps for event in played.events), *self.witness.events])

    @cached_property
    def things(self) -> dict[str, Thing]:
        """Every card by its key. This includes cards that were destroyed unseen, since they can still be traded."""
        printed = things_by_key(self.timeline.state_after(0))
        return printed | things_by_key(self.witness.state) | self.witness.stand_ins

    @cached_property
    def appearance(self) -> object:
        """All that the audience is about to be shown."""
        return self.stop.shown, self.audience.views(self.witness.state) if self.stop.sort == "end" else None

    def go_on(self, *rolled: Json) -> "Rehearsal":
        """The version that accepts this stop, with any die that was `rolled` there, and plays on to the next."""
        entry = self.entry | {"chance": [*self.witness.chance, *rolled]}
        return evolve(self, entry=entry, settled=(*self.settled, self.stop.settled))

    def ways(self, card: str, copies: Sequence[Thing]) -> Iterator[list[Trade]]:
        """Chains of trades that may put a copy in the card's place. Only a few are given for each copy."""
        return (way for copy in copies for way in islice(self.ledger.ways(card, copy.key), 4))

    def with_card(self, card: str, copies: Sequence[Thing]) -> "Rehearsal | None":
        """The version in which one of these copies is in a stand-in's place, if there is one."""
        if any(copy.key == card for copy in copies):
            return self
        for way in sorted(islice(self.ways(card, copies), _WAYS_TRIED), key=lambda way: way[0].when, reverse=True):
            with suppress(Diverged):
                return self._revised(way)
        return None

    def _revised(self, trades: Sequence[Trade]) -> "Rehearsal":
        entries = [*(played.entry for played in self.past), self.entry | {"chance": self.witness.chance}]
        for trade in trades:
            _trade(entries, trade)
        version = self
        if trades[0].when[0] < len(self.past):
            first = min(self.unchanged, trades[0].when[0])
            state, past = self.timeline.state_after(first), list(self.past[:first])
            for old in self.past[first:]:
                act = _act_in(state, entries, len(past), old.step.act)
                past.append(_play_through(self.timeline, self.audience, state, past, act, entries[len(past)]))
                if past[-1].shown != old.shown:
                    raise Diverged("something else would have been shown")
            if self.audience.views(state) != self.audience.views(self.before):
                raise Diverged("the table would look different")
            version = evolve(self, past=past, unchanged=first, before=state)
        return version._from(version.before, entries)

    def _from(self, before: State, entries: list[Record]) -> "Rehearsal":
        act = _act_in(before, entries, len(entries) - 1, self.act)
        version = evolve(self, before=before, act=act, entry=entries[-1])
        assert version.stop  # reading `stop` plays the step, which may raise `Diverged`
        return version

    def appearances(self, card: str, together: bool) -> list[tuple["Rehearsal", list[str]]]:
        """One version for each outcome that people could see next, with the names for `card` that lead to it.

        `together` says that other stand-ins affect it too, as when two face-down cards are added up.
        """
        names = card_names(self.things.values())
        found: list[tuple[Rehearsal, list[str]]] = []

        def vary(version: Rehearsal, stand_in: str) -> None:
            for name, copies in names.items():
                if other := version.with_card(stand_in, copies):
                    group = next((each for each in found if each[0].appearance == other.appearance), None)
                    if group is None:
                        found.append(group := (other, []))
                    group[1].extend([name] if version is self and stand_in == card else [])

        vary(self, card)
        # `vary` adds to `found` during this loop.
        for version, _ in islice(found, _MOST_VARIED if together else 0):
            for stand_in in version.telling_stand_ins():
                if version is not self or stand_in != card:
                    vary(version, stand_in)
        return found

    def telling_stand_ins(self) -> list[str]:
        """The stand-ins that are still face down, and yet make a difference to what is about to be shown.

        To play the whole game again for each other card would be slow, so this only trades cards where they now lie,
        many at a time, and then one at a time where something changed.
        """
        found: dict[str, None] = {}
        for ways in self._trials():
            if self._differs([trade for way in ways for trade in way]) is not False:
                for way in ways:
                    if way[-1].one not in found and self._differs(way):
                        found[way[-1].one] = None
        return list(found)

    def _trials(self) -> list[list[list[Trade]]]:
        """Batches of trades that, between them, try every card in every stand-in's place. No batch has a card twice."""
        trials: list[tuple[set[str], list[list[Trade]]]] = []
        coming = self.stop.card.key if self.stop.card else None
        for card in (card for card in self.witness.stand_ins if card != coming):
            faces = {likeness_of(self.things[card])}
            for other in sorted(self.ledger.mixed_with(card) & self.things.keys() - {coming}):
                face = likeness_of(self.things[other])
                if face not in faces and (way := next(self.ledger.ways(card, other), None)):
                    cards = {each for trade in way for each in trade[1:]}
                    trial = next((each for each in trials if each[0].isdisjoint(cards)), None)
                    if trial is None:
                        if len(trials) == _MOST_TRIALS:
                            break
                        trials.append(trial := (set(), []))
                    faces.add(face)
                    trial[0].update(cards)
                    trial[1].append(way)
        return [ways for _, ways in trials]

    def _differs(self, trades: Sequence[Trade]) -> bool | None:
        """Whether the trades change what is shown, or `None` if the step could not then have gone as it has."""
        before, entries = self.before.clone(), [self.entry | {"chance": self.witness.chance}]
        lying, swaps = self._lying, dict[Thing, Thing]()
        for (step, place), one, other in trades:
            if step == len(self.past):
                _trade(entries, Trade((0, place), one, other))
            elif one in lying and other in lying and _may_swap(before, lying[one], lying[other]):
                pair = {lying[one]: lying[other], lying[other]: lying[one]}
                swaps = pair | {gone: pair.get(come, come) for gone, come in swaps.items()}
                entries[0] = traded(entries[0], one, other)
        places = {thing: _place(before, thing) for thing in swaps}
        if self._referred_to.isdisjoint(swaps):
            for gone, come in swaps.items():
                before.contents[places[gone].zone_index][places[gone].place] = come
                before.where[come.index] = self.before.where[gone.index]
        else:
            swap_things(before, swaps, places)
        try:
            trial = self._from(before, entries)
        except Diverged:
            return None
        if trial.stop.shown != self.stop.shown:
            return True
        alike = self.audience.sees_no_change(self.witness.state, trial.witness.state)
        return not alike and trial.appearance != self.appearance

    @cached_property
    def _lying(self) -> dict[str, Thing]:
        return things_by_key(self.before)

    @cached_property
    def _referred_to(self) -> set[Thing]:
        """The things that the state refers to or has in play. Swapping one takes more than moving it between zones."""
        state = self.before
        zones = [zone for zone in state.zones() if zone.in_play or not zone.unlimited]
        held = things_among([state.values, state.grants, state.expiring, state.frame, state.stack, state.moves])
        return held.union(*[state.contents[zone.index] for zone in zones])


def _place(state: State, thing: Thing) -> ZonePlace:
    zone = state.where[thing.index]
    assert zone is not None
    return ZonePlace(zone.index, state.contents[zone.index].index(thing))


def _may_swap(state: State, one: Thing, other: Thing) -> bool:
    zones = state.where[one.index], state.where[other.index]
    return all(zone is not None and thing.kind.is_a(zone.plan.kind) for thing in (one, other) for zone in zones)


def _trade(entries: list[Record], trade: Trade) -> None:
    (step, place), one, other = trade
    chance = entries[step]["chance"]
    entries[step] = entries[step] | {"chance": chance[:place] + traded(chance[place:], one, other)}
    entries[step + 1 :] = traded(entries[step + 1 :], one, other)


def _act_in(state: State, entries: list[Record], step: int, act: Act) -> Act:
    """The current index of a recorded choice.

    Identical copies are offered once. If another copy is offered in its place, the records are changed to name that.
    """
    if isinstance(act, Unoffered):
        return Unoffered(entries[step]["unoffered"])
    if not isinstance(act, int):
        return act
    wanted = entries[step]["choice"]
    if act < len(state.moves) and encode_move(state.moves[act]) == wanted:
        return act
    offered = [encode_move(move) for move in state.moves]
    if wanted in offered:
        return offered.index(wanted)
    things = things_by_key(state)
    for place, move in enumerate(offered):
        pairs = [(one, other) for one, other in zip(_leaves(wanted), _leaves(move), strict=False) if one != other]
        if pairs and all(_alike(state, things.get(one), things.get(other)) for one, other in pairs):
            changed = entries[step:]
            for one, other in dict.fromkeys(pairs):
                changed = traded(changed, one, other)
            if changed[0]["choice"] == move:
                entries[step:] = changed
                return place
    raise Diverged("the choice is not offered")


def _alike(state: State, one: Thing | None, other: Thing | None) -> bool:
    if one is None or other is None:
        return False
    return likeness_of(one) == likeness_of(other) and state.where[one.index] is state.where[other.index]


def _leaves(part: Json) -> list[Json]:
    if not isinstance(part, dict | list):
        return [part]
    return [leaf for inner in (part.values() if isinstance(part, dict) else part) for leaf in _leaves(inner)]
