"""What one seat knows of a game: its observations, the public steps, and the flow of the things that it cannot see."""

from collections.abc import Sequence

from attrs import define

from ..asking import waiting_question
from ..choice_texts import label
from ..loop import advance, attempt
from ..model import Action, Cell, Chance, Move, Routine, State, Thing, Value, Zone
from ..secret_text import Mention, SecretText, as_seen
from ..secrets import sees
from .appearances import UNDECIDED, UNSEEN, Appearances, Looks, looks_in, parts_of
from .flow import ANY, NONE, Flow, Mix
from .observer import Observer, is_concealed
from .steps import Choose, Reseed, Step, TurnTo


@define(eq=False)
class PublicStep:
    step: Step
    when: int
    """How many observations came before it."""


@define(eq=False)
class PublicChoice(PublicStep):
    """A choice as the seat saw it: by its label, or if that can mean only one thing, by its routine and its parts."""

    routine: Routine | None
    """It is `None` if another action may have the same label."""
    label: str | None
    parts: list[object]
    looks: list[int]
    """For each part that was an unseen thing, and that the label has since named, its look. Otherwise `NONE`."""
    named: list[Thing]
    """The real things that it may name in that way."""
    move: Move
    homes: list[Zone | None]
    """The real move, and where each of its parts lay. A replay uses them only to offer a move that the rules do not."""


@define(eq=False)
class Outcome:
    """How a choice or a chance event came out."""

    place: int
    thing: Thing | None
    """The unseen thing that was drawn or chosen, if any. It says more than the place does in another history."""
    value: Value = None
    """Likewise, the value that was rolled, picked or chosen."""


@define(eq=False, init=False)
class Knowledge(Observer):
    start: State
    """The game after set-up and before play."""
    state: State
    """The real game, as far as it has been followed."""
    followed: int
    observations: list[object]
    public: list[PublicStep]
    announced: dict[int, PublicChoice]
    """By `choice_key`: the answers that rivals gave to simultaneous questions, once they have become public."""
    flow: Flow
    mixes: dict[int, Mix]
    """By how many observations came before each."""
    places: dict[int, int]
    """In the same way: where a rule took an unseen thing from, or put it. The seat may or may not be able to tell."""
    tokens: list[int]
    """By `thing.index`. An undecided thing keeps the token that it took into the shuffle."""
    real: dict[int, Outcome]
    """The real secrets, by `next_key`, or for a draw by its token, negated. They are a dealer's last resort."""
    chosen: dict[int, bool]
    """The tokens of things that a player or chance has singled out, and whether that was a player who saw them."""
    _arrived: set[Thing]
    """The unseen things that have moved since the latest choice or pick."""
    _sealed: dict[int, PublicChoice]
    """Those that will be announced when all have answered."""
    _forced: Sequence[int]
    _met: int
    _after_secret: bool
    """Whether this step has had a secret choice, roll or pick."""

    def __init__(self, start: State, seat: int) -> None:
        self.eyes = first_sight(start, seat, looks_in(start))
        self.next_tokens, self.unshown, self.mentions, self.steps, self.secrets, self.answers = {}, None, (), 0, 0, 0
        self.mixed, self.start, self.state, self.followed = (), start, start.clone(), 0
        self.observations, self.public, self.flow, self.mixes, self.places = [], [], Flow(), {}, {}
        self.tokens, self.real, self.chosen = [NONE] * len(start.where), {}, {}
        self.announced, self._sealed, self._forced, self._met, self._after_secret = {}, {}, (), 0, False
        self._arrived = set()
        for zone in start.zones():
            for thing in start.contents[zone.index]:
                if not self.eyes.sees(thing):
                    self.lost(thing, False)
        self.watch(self.state)

    def make(self, state: State, move: Move) -> None:
        """Makes a move, in the real game or in a replay."""
        advance(state, move)

    def follow(self, step: Step) -> None:
        """Plays the next step of the real game."""
        state = self.state
        self._forced, self._met, self._after_secret = step.outcomes, 0, is_concealed(state)
        if isinstance(step, Choose):
            self._follow_choice(step, step.move_in(state))
        else:
            if not isinstance(step, Reseed | TurnTo):
                self.public.append(PublicStep(step, len(self.observations)))
                self.begin_public_step()
            step.perform(state)
        self.followed += 1

    def _follow_choice(self, step: Choose, move: Move) -> None:
        state, answers, question = self.state, self.answers, waiting_question(self.state)
        told: list[PublicChoice] = []
        if not self.is_rivals_secret(state):
            self.glance(state)
            told.append(self._as_seen(step, move))
            self.public.append(told[0])
            self.begin_public_step()
        elif question is not None and not question.secretly:
            self._sealed[self.choice_key(state)] = self._as_seen(step, move)
        self.real[self.choice_key(state)] = Outcome(step.place, self.eyes.unseen_in(move))
        for part in parts_of(move):
            self._single_out(part, state.seat)
        self.make(state, move)
        if self.answers > answers:
            for key, choice in self._sealed.items():
                self.announced[key] = choice
                told.append(choice)
            self._sealed = {}
        for choice in told:
            for place, part in enumerate(parts_of(choice.move)):
                if isinstance(part, Thing) and part in choice.named and self.can_name(state, part):
                    choice.looks[place] = self.eyes.looks.of(part)

    def _as_seen(self, step: Choose, move: Move) -> PublicChoice:
        state, parts = self.state, parts_of(move)
        named = [part for part in parts if isinstance(part, Thing) and not self.eyes.sees(part)]
        routine: Routine | None = move.live.routine
        text: str | None = None
        if isinstance(routine, Action) and state.seat != self.eyes.seat and not routine.label_tells_all:
            written = attempt(state, label, move)
            text, routine = as_seen(written, self.eyes.seat), routine if routine.label_tells_action else None
            named = [thing for thing in named if _mentions(written, thing)]
        homes = [state.where[part.index] if isinstance(part, Thing) else None for part in parts]
        when, looks = len(self.observations), [NONE] * len(parts)
        return PublicChoice(step, when, routine, text, self.eyes.of_move(move), looks, named, move, homes)

    def _single_out(self, value: Value, seat: int) -> None:
        if self._arrived:
            self._arrived = set()
        if isinstance(value, Thing) and not self.eyes.sees(value):
            self.chosen[self.tokens[value.index]] = seat != NONE and sees(self.state, seat, value)

    def tokens_of(self, zone: Zone, things: Sequence[Thing]) -> list[int]:
        """The tokens of the unseen ones among some things in a zone. The undecided ones take the next in turn."""
        serials = [self.eyes.serials[thing.index] for thing in things]
        first = self.next_tokens.get(zone.index, 0)
        placed = [self.tokens[thing.index] for thing in things if self.eyes.serials[thing.index] == UNSEEN]
        return placed + list(range(first, first + len([serial for serial in serials if serial == UNDECIDED])))

    def are_all_shuffled(self, zone: Zone, things: Sequence[Thing]) -> bool:
        """Whether some things in a zone are as its last shuffle left them, so that any is as likely to be anywhere."""
        are_undecided = all(self.eyes.serials[thing.index] == UNDECIDED for thing in things)
        return are_undecided and (not things or self.flow.is_shuffled(self.next_tokens[zone.index]))

    # What `Observer` leaves to its subclasses

    def note(self, observation: object) -> None:
        self.observations.append(observation)

    def outcome(self, state: State, chance: Chance, lucky: int) -> int:
        index = self._forced[self._met] if self._met < len(self._forced) else lucky
        self._met += 1
        self._after_secret = self._after_secret or chance.secret
        item = chance.outcomes[index]
        thing = item if isinstance(item, Thing) and not self.eyes.sees(item) else None
        if isinstance(chance.source, Zone):
            self.real[-self.token_drawn(chance.source, chance)] = Outcome(index, thing)
        elif chance.secret or chance.sort == "pick":
            self.real[self.next_key()] = Outcome(index, thing)
            self._single_out(item, NONE)
        return index

    def mixing(self, state: State, zone: Zone) -> int:
        things, flow = state.contents[zone.index], self.flow
        if flow.is_whole([self.tokens[thing.index] for thing in things]):
            for thing in things:
                if flow.origins[self.tokens[thing.index]] is not None:
                    self.lost(thing, False)  # so that no path need go back any further
        mix = flow.mix(sorted([self.tokens[thing.index] for thing in things]), self.steps, NONE)
        self.mixes[len(self.observations)] = mix
        return mix.first

    def selecting(self, state: State, thing: Thing, zone: Zone, by_place: bool) -> Mix | None:
        among = [] if by_place else self.unseen(state, zone, thing)
        if len(among) < 2 or self.are_all_shuffled(zone, among):
            return None
        ins, place, next_token = [0] * len(among), among.index(thing), self.next_tokens.get(zone.index, 0)
        for at, each in enumerate(among):
            is_undecided = self.eyes.serials[each.index] == UNDECIDED
            ins[at] = next_token if is_undecided else self.tokens[each.index]
            next_token += int(is_undecided)
        mix = self.mixes[len(self.observations)] = self.flow.mix(ins, self.steps, place)
        token, look = self.tokens[thing.index], self.eyes.looks.of(thing)
        mix.chosen = token in self.chosen
        if mix.chosen and self.chosen[token] and not thing.zones and not state.undecided[zone.index]:
            mix.takes_first_copy = all(self.eyes.looks.of(each) != look for each in among[:place])
        if mix.chosen and thing not in self._arrived:  # as when all pass cards at once, and one receives them first
            stayed = [at for at, each in enumerate(among) if each not in self._arrived]
            mix.arrived_above, mix.arrived_below = stayed[0], len(among) - 1 - stayed[-1]
        self.place(thing, zone)
        among.append(among.pop(place))
        for offset, each in enumerate(among):
            if self.eyes.serials[each.index] == UNSEEN:
                if each is not thing and self.tokens[each.index] in self.chosen:
                    self.chosen[mix.first + offset] = self.chosen[self.tokens[each.index]]
                self.tokens[each.index] = mix.first + offset
        return mix

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        Observer.moved(self, state, thing, source, target)
        if isinstance(target, Zone) and not self.eyes.sees(thing):
            self.places[len(self.observations)] = int(state.contents[target.index][0] is thing)
            self._arrived.add(thing)

    def placed(self, thing: Thing, token: int) -> None:
        shuffled = token
        while not self.flow.is_shuffled(shuffled):
            shuffled = self.flow.real_parents[shuffled]
        self.flow.real_parents[shuffled] = self.tokens[thing.index]
        self.tokens[thing.index] = token

    def sighted(self, thing: Thing) -> None:
        self.flow.sight(self.tokens[thing.index], self.eyes.looks.of(thing), len(self.observations))

    def lost(self, thing: Thing, is_new: bool) -> None:
        if thing.index == len(self.tokens):
            self.tokens.append(NONE)
        self.tokens[thing.index] = self.flow.new_token(
            ANY if is_new and self._after_secret else self.eyes.looks.of(thing)
        )


def _mentions(text: str, thing: Thing) -> bool:
    return isinstance(text, SecretText) and any(
        isinstance(part, Mention) and part.thing is thing for part in text.parts
    )


def first_sight(start: State, seat: int, looks: Looks) -> Appearances:
    """How things look before play. All histories begin alike, so a thing's index can be its number."""
    serials = [UNSEEN] * len(start.where)
    for player in start.players:
        serials[player.index] = player.index + 1
    for zone in start.zones():
        for thing in start.contents[zone.index]:
            if sees(start, seat, thing):
                serials[thing.index] = thing.index + 1
    return Appearances(seat, looks, serials, len(serials))
