"""Plays a game again with its secrets decided afresh, as far as the seat cannot tell it from the real one."""

from collections.abc import Sequence

from attrs import define

from ..asking import taken_so_far, waiting_question
from ..choice_texts import label
from ..generator import Generator
from ..loop import attempt
from ..model import DONE, PASS, Cell, Chance, Move, Player, State, Thing, Value, Zone
from ..secret_text import as_seen
from ..simultaneous import gathering, waiting_seats
from .appearances import UNDECIDED, UNSEEN, parts_of
from .flow import NONE, Mix
from .guesses import Guess, Options, word_for
from .knowledge import Knowledge, Outcome, PublicChoice
from .observer import SIGHT, Observer
from .routing import Routing
from .steps import Begin, Choose, Force, Step, TurnTo

_CHECKPOINT_GAP = 8


@define(eq=False)
class Plan:
    """What a replay goes by."""

    seed: int
    routing: Routing
    wishes: dict[int, Outcome]
    """Outcomes to take if they can be had, by key. Any other is drawn at random."""
    lenient: bool
    """Whether a rival may make a move that the rules would not offer in this history."""
    generator: Generator
    present: list[object]
    """What the seat must see at the end."""
    heeds_offers: bool
    """Whether that includes its own choices."""
    returns_to: int = NONE
    """The step that was gone back to, and so may be again."""


@define(eq=False)
class Played:
    """A step of a replay, with its chance outcomes. Steps form a linked list."""

    earlier: "Played | None"
    step: Step
    outcomes: list[int]


@define(eq=False)
class Replay(Observer):
    knowledge: Knowledge
    plan: Plan
    state: State
    matched: int = 0
    """How many observations have been as in the real game."""
    decisions: int = 0
    played: Played | None = None
    guesses: Guess | None = None
    checkpoint: "Replay | None" = None
    """The latest copy of this replay that was kept, which links to the one before."""
    finished: "Replay | None" = None
    """The replay as it was when it last agreed with the present."""
    strayed: bool = False
    """Whether a rule has moved an unseen thing from or to another place than it really did, or offered only some."""
    stopped: bool = False
    excused: bool = False
    """Whether it was stopped by a choice, and not by anything that the rules worked out from a secret."""
    nearness: int = 0
    """How much of the observation that stopped it was right."""
    found: str = ""
    expected: str = ""
    """What it showed when it stopped, and what was due, from the first word that differs."""
    culprit: Thing | None = None
    substitutes: Sequence[Thing] = ()
    """If it stopped because the wrong thing left a zone: that thing, and those that would have done."""

    def copy(self, plan: Plan) -> "Replay":
        """A copy between two steps. It is not watching its state yet."""
        twin = Replay(
            self.eyes.copy(),
            dict(self.next_tokens),
            self.unshown,
            (),
            (),
            self.steps,
            self.secrets,
            self.answers,
            self.knowledge,
            plan,
            self.state.clone(),
        )
        twin.matched, twin.decisions, twin.played = self.matched, self.decisions, self.played
        twin.guesses, twin.checkpoint, twin.strayed = self.guesses, self.checkpoint, self.strayed
        return twin

    @property
    def progress(self) -> int:
        return self.matched << 24 | self.nearness

    def play(self) -> None:
        """Plays one step, or finds that there is none to play."""
        state, public = self.state, self.knowledge.public
        due = public[self.steps] if self.steps < len(public) else None
        if self._turns_to_another_seat(due is None):
            return
        if due is None and self.matched == len(self.knowledge.observations) and self._is_at_the_present():
            # A rival who is choosing in secret may have done so several times already.
            goes_on = self.is_rivals_secret(state) and self.plan.generator.below(2) == 0
            self.finished, self.stopped = self.copy(self.plan) if goes_on else self, not goes_on
            if self.stopped:
                return
        if due is not None and not isinstance(due, PublicChoice) and due.when == self.matched:
            self._keep_checkpoint(False)
            self.begin_public_step()
            step = Begin((), self.plan.seed) if isinstance(due.step, Begin) else due.step
            self._begin(step)
            step.perform(state)
        elif self.is_rivals_secret(state):
            announced = self.knowledge.announced.get(self.choice_key(state)) if gathering(state) else None
            self._keep_checkpoint(announced is None)
            if announced is None:
                self._notice_a_filter(self._offered())
                self._choose(range(len(state.moves)))
            else:
                self._choose_as_seen(announced)
        elif isinstance(due, PublicChoice) and state.frame is not None:
            self._keep_checkpoint(False)
            self._follow(due)
        else:
            self.stopped = True

    def _turns_to_another_seat(self, is_done: bool) -> bool:
        """In the simultaneous question that the real game is at, lets only those answer who really have.

        `is_done` says that the seat's own choices have all been made.
        """
        state, real = self.state, self.knowledge.state
        if gathering(state) is None or self.answers < self.knowledge.answers:
            return False
        if waiting_question(state) is not waiting_question(real):
            return False
        waiting, due = waiting_seats(state), waiting_seats(real)
        seats = [seat for seat in waiting if seat not in due] + [real.seat if is_done else self.eyes.seat]
        if seats[0] == state.seat or seats[0] not in waiting:
            return False
        step = TurnTo((), seats[0])
        self._begin(step)
        step.perform(state)
        return True

    def _is_at_the_present(self) -> bool:
        seen, present = self.survey(self.state), self.plan.present
        if self.plan.heeds_offers:
            seen += self.offers(self.state)
        same = 0
        while same < len(seen) and same < len(present) and seen[same] == present[same]:
            same += 1
        self.nearness = same
        if same < len(seen) and same < len(present):
            self.found, self.expected = word_for(seen[same]), word_for(present[same])
        return same == len(seen) == len(present)

    def _keep_checkpoint(self, is_likely_needed: bool) -> None:
        since = self.decisions if self.checkpoint is None else self.decisions - self.checkpoint.decisions
        gap = (1 if is_likely_needed else _CHECKPOINT_GAP) + (len(self.knowledge.public) >> 9)
        if since >= (1 if self.decisions == self.plan.returns_to else gap):
            self.checkpoint = self.copy(self.plan)

    def _begin(self, step: Step) -> None:
        self.played = Played(self.played, step, [])
        self.decisions += 1
        self.nearness = 0

    # Choices

    def _follow(self, choice: PublicChoice) -> None:
        state = self.state
        self.glance(state)
        if self.stopped or self.matched != choice.when:
            self.stopped = True
            return
        self.begin_public_step()
        move = self._choose_as_seen(choice)
        if move is not None and choice.named:
            # A label names an unseen thing if that is in sight by the next decision.
            for part, real, look in zip(parts_of(move), parts_of(choice.move), choice.looks, strict=False):
                if isinstance(part, Thing) and real in choice.named and self.can_name(state, part) != (look != NONE):
                    self.stopped = True

    def _choose_as_seen(self, choice: PublicChoice) -> Move | None:
        state = self.state
        places = [place for place, move in enumerate(state.moves) if self._fits(move, choice)]
        if places:
            for place, part in enumerate(parts_of(choice.move)):
                if isinstance(part, Thing) and part in choice.named and choice.looks[place] == NONE:
                    self._notice_a_filter(self._offered())
            return self._choose(places)
        move = self._unoffered(choice) if self.plan.lenient else None
        self.stopped, self.excused = move is None, move is None and state.seat != self.eyes.seat
        if move is not None:
            self.choice_key(state)
            self._begin(Force((), NONE, move))
            self.knowledge.make(state, move)
        return move

    def _choose(self, places: Sequence[int]) -> Move:
        state, key = self.state, self.choice_key(self.state)
        place = places[0]
        if len(places) > 1:
            things = [self.eyes.unseen_in(state.moves[each]) for each in places]
            values: list[Value] = [each.values[-1] if each.values else None for each in state.moves]
            place = self._guess(key, self.decisions, Options(places, things, values))
        self._begin(Choose((), place))
        move = state.moves[place]
        self.knowledge.make(state, move)
        return move

    def _offered(self) -> list[Value]:
        """The parts of the waiting moves, and what the chooser has already taken."""
        taking = taken_so_far(self.state)
        found: list[Value] = [] if taking is None else list(taking.taken)
        for move in self.state.moves:
            found += parts_of(move)
        return found

    def _notice_a_filter(self, items: Sequence[Value]) -> None:
        """A selection among only some of a zone's unseen things tells something about the one that is taken."""
        state, eyes = self.state, self.eyes
        if self.strayed:
            return
        offered: dict[Zone, set[int]] = {}
        for item in items:
            if isinstance(item, Thing) and not eyes.sees(item) and (zone := state.where[item.index]) is not None:
                if zone not in offered:
                    offered[zone] = set()
                offered[zone].add(eyes.looks.of(item))
        for zone, looks in offered.items():
            for thing in state.contents[zone.index]:
                self.strayed = self.strayed or not (eyes.sees(thing) or eyes.looks.of(thing) in looks)

    def _fits(self, move: Move, choice: PublicChoice) -> bool:
        if choice.routine is not None and move.live.routine is not choice.routine:
            return False
        parts = parts_of(move)
        if choice.label is not None:
            looks = [self.eyes.looks.of(part) for part in parts if isinstance(part, Thing)]
            is_alike = all(look == NONE or look in looks for look in choice.looks)
            return is_alike and as_seen(attempt(self.state, label, move), self.eyes.seat) == choice.label
        if len(parts) != len(choice.parts):
            return False
        return all(self._part_fits(part, choice, place) for place, part in enumerate(parts))

    def _part_fits(self, part: Value, choice: PublicChoice, place: int) -> bool:
        look = choice.looks[place]
        if look != NONE and not (isinstance(part, Thing) and self.eyes.looks.of(part) == look):
            return False
        return self.eyes.of(part) == choice.parts[place]

    def _unoffered(self, choice: PublicChoice) -> Move | None:
        """The move that the seat saw, made of this history's things, if it is of a sort that can be built."""
        state, real = self.state, choice.move
        if choice.label is not None or taken_so_far(state) is not None:
            return None
        if real is PASS or real is DONE:
            return None
        if real.live.arguments or not (real.live.owner is None or isinstance(real.live.owner, Player)):
            return None
        values: list[Value] = []
        for place, value in enumerate(real.values):
            home = choice.homes[place]
            candidates: Sequence[Value] = (value,)
            if home is not None and (home.holder is None or isinstance(home.holder, Player)):
                candidates = [thing for thing in state.contents[home.index] if thing not in values]
            elif not (isinstance(value, bool | Player) or type(value) is int or type(value) is str):
                return None
            fitting = [each for each in candidates if self._part_fits(each, choice, place)]
            if not fitting:
                return None
            values.append(fitting[self.plan.generator.below(len(fitting))])
        return Move(real.live, tuple(values))

    def _guess(self, key: int, step: int, options: Options) -> int:
        """Decides a secret, and gives its place."""
        wish = self.plan.wishes.get(key)
        index = NONE if wish is None else options.nearest(wish, self.eyes.looks)
        if index == NONE:
            index = self.plan.generator.below(len(options.places))
        self.guesses = Guess(self.guesses, key, step, options.outcome(index), options)
        return options.places[index]

    # What `Observer` leaves to its subclasses

    def note(self, observation: object) -> None:
        if self.stopped:
            return
        expected = self._expected()
        if self.matched < len(self.knowledge.observations) and observation == expected:
            self.matched += 1
            return
        self.stopped, self.found, self.expected = True, word_for(observation), word_for(expected)
        if isinstance(observation, str) and isinstance(expected, str):
            length, start = min(len(observation), len(expected)), 0
            while self.nearness < length and observation[self.nearness] == expected[self.nearness]:
                self.nearness += 1
                if observation[self.nearness - 1] == " ":
                    start = self.nearness
            self.found, self.expected = observation[start:], expected[start:]

    def _expected(self) -> object:
        observations = self.knowledge.observations
        return observations[self.matched] if self.matched < len(observations) else None

    def outcome(self, state: State, chance: Chance, lucky: int) -> int:
        index = lucky if self.stopped else self._outcome(chance)
        if index == NONE:
            index, self.stopped = lucky, True
        assert self.played is not None
        self.played.outcomes.append(index)
        return index

    def _outcome(self, chance: Chance) -> int:
        outcomes, expected = chance.outcomes, self._expected()
        if isinstance(chance.source, Zone):
            return self._drawn(chance.source, chance)
        if chance.sort == "roll" and not chance.secret:
            return expected if isinstance(expected, int) and 0 <= expected < len(outcomes) else NONE
        key = self.next_key()
        if chance.sort == "roll" or isinstance(outcomes, range):  # a range may be too long to go through
            if chance.secret:
                return self._guess(key, self.decisions - 1, Options(range(len(outcomes)), (), outcomes))
            return _place_in_range(outcomes, expected)
        self._notice_a_filter(outcomes)
        places = [place for place, item in enumerate(outcomes) if chance.secret or self.eyes.of(item) == expected]
        if len(places) < 2:
            return places[0] if places else NONE
        things = [self._if_unseen(outcomes[place]) for place in places]
        return self._guess(key, self.decisions - 1, Options(places, things, outcomes))

    def _if_unseen(self, item: Value) -> Thing | None:
        return item if isinstance(item, Thing) and not self.eyes.sees(item) else None

    def _drawn(self, zone: Zone, chance: Chance) -> int:
        things = [item for item in chance.outcomes if isinstance(item, Thing)]
        token = self.token_drawn(zone, chance)
        if token == self.next_tokens[zone.index]:
            places = self._spare_undecided(things, token)
        else:
            places = self._spare(things, token, range(self.next_tokens[zone.index], token))
        if not places:
            return NONE
        place = places[0]
        if self._bound(token) == NONE or not self._is_plain(things[place]):
            place = self._guess(-token, self.decisions - 1, Options(places, [things[each] for each in places], ()))
        if not self._is_plain(things[place]):
            return place
        look = self.eyes.looks.of(things[place])  # one copy is as good as another, and the adapters take the first
        copies = [at for at, each in enumerate(things) if self.eyes.looks.of(each) == look and self._is_plain(each)]
        return copies[0]

    def _is_plain(self, thing: Thing) -> bool:
        return thing.kind.constant and not thing.zones and not self.state.revealed[thing.index]

    def _bound(self, token: int) -> int:
        bound = self.plan.routing.bound
        return bound[token] if token < len(bound) else NONE

    def _spare_undecided(self, things: list[Thing], token: int) -> list[int]:
        count = len([thing for thing in things if self.eyes.serials[thing.index] == UNDECIDED])
        return self._spare(things, token, range(token + 1, token + count)) if count else list(range(len(things)))

    def _spare(self, things: list[Thing], token: int, others: range) -> list[int]:
        """The places of the things that can have this token, and leave enough for the other tokens."""
        looks, wanted = self.eyes.looks, self._bound(token)
        if wanted != NONE:
            return [place for place, thing in enumerate(things) if looks.of(thing) == wanted]
        owed: dict[int, int] = {}
        for other in others:
            look = self._bound(other)
            if look != NONE:
                owed[look] = owed.get(look, 0) + 1
        if not owed:
            return list(range(len(things)))
        places: list[int] = []
        first = self.plan.generator.below(len(things))  # so that any copy may be the one that is kept back
        for offset in range(len(things)):
            place = (first + offset) % len(things)
            look = looks.of(things[place])
            if owed.get(look, 0):
                owed[look] -= 1
            else:
                places.append(place)
        return places

    def sighted(self, thing: Thing) -> None:
        if not self.stopped and self.knowledge.flow.shows_order and self.eyes.serials[thing.index] == UNSEEN:
            # Choices are made by looks alone, so they may have left things in another order than the routing's.
            coming = self.knowledge.observations[self.matched : self.matched + 2]
            self.excused = len(coming) == 2 and coming[0] == SIGHT and coming[1] != self.eyes.looks.of(thing)

    def mixing(self, state: State, zone: Zone) -> int:
        mix = self.knowledge.mixes.get(self.matched)
        self.stopped = self.stopped or mix is None
        return 0 if mix is None else mix.first

    def selecting(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> Mix | None:
        mix = self.knowledge.mixes.get(self.matched)
        if self.stopped or (mix is None and self.eyes.serials[thing.index] == UNSEEN):
            return None
        among = self.unseen(state, zone, thing)
        if mix is None:
            among = [each for each in among if self.eyes.serials[each.index] == UNDECIDED]
            places = self._spare_undecided(among, self.next_tokens[zone.index])
        else:
            places = self._spare(among, mix.past - 1, range(mix.first, mix.past - 1))
            self.strayed = self.strayed or not (mix.chosen or among.index(thing) == mix.place)
        look = self.eyes.looks.of(thing)
        if not any(self.eyes.looks.of(among[place]) == look for place in places):
            self.stopped, self.culprit, self.substitutes = True, thing, [among[place] for place in places]
            # A rule that takes from the same place as it really did has told nothing. An earlier choice is to blame.
            self.excused = mix is not None and not mix.chosen and not self.strayed
        return mix

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        Observer.moved(self, state, thing, source, target)
        if isinstance(target, Zone) and not self.eyes.sees(thing):
            on_top = int(state.contents[target.index][0] is thing)
            self.strayed = self.strayed or on_top != self.knowledge.places.get(self.matched, on_top)


def _place_in_range(numbers: Sequence[Value], wanted: object) -> int:
    first, second = numbers[0], numbers[min(1, len(numbers) - 1)]
    if not (isinstance(wanted, int) and isinstance(first, int) and isinstance(second, int)):
        return NONE
    place = (wanted - first) // (second - first or 1)
    return place if 0 <= place < len(numbers) else NONE
