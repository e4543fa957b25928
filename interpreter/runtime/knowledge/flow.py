"""Where the things that a seat cannot see may have gone.

The seat follows each unseen thing as it would follow the back of a card, and that is called a token. It loses track at
a mix, which takes some tokens in and gives new ones out. A mix is a shuffle, or the selection of one thing from a zone.
A token ends at a mix, or at a sighting, which shows its look. So the flow is a graph from known looks, through mixes,
to sightings and to the tokens that are still unseen. `routing.py` finds paths through it.
"""

from attrs import define, field

MIXED, ANY = -1, -2
"""In place of a token's look: it came out of a mix, or it was created out of sight from what may have been a secret."""
NONE = -1


@define(eq=False)
class Family:
    """Tokens that mixes have linked. If one shuffle takes in all of them, the seat knows just what it holds."""

    unended: int
    has_any: bool
    joined: "Family | None" = None

    def leader(self) -> "Family":
        leader = self
        while leader.joined is not None:
            leader = leader.joined
        if leader is not self:
            self.joined = leader
        return leader


@define(eq=False)
class Mix:
    """Its tokens out are `range(first, first + len(ins))`. A selection gives the rest in order, then the one taken."""

    ins: list[int]
    first: int
    family: Family
    number: int
    step: int
    """How many public steps came before it."""
    place: int
    """For a selection, where the thing really lay. It is `NONE` for a shuffle."""
    chosen: bool = False
    """Whether a player or chance made the selection, and not a rule."""
    takes_first_copy: bool = False
    """Whether copies were offered as one choice, so that none can have lain before the one that was taken."""
    arrived_above: int = 0
    arrived_below: int = 0
    """How many of the first and the last tokens in came after the choice was made, and so cannot be the one taken."""

    @property
    def past(self) -> int:
        return self.first + len(self.ins)

    def source(self, token: int, place: int) -> int:
        """The token in that a token out continues, if the selection takes the thing at `place`."""
        offset = token - self.first
        return self.ins[place if token == self.past - 1 else offset if offset < place else offset + 1]


@define(eq=False)
class Sighting:
    token: int
    look: int
    when: int
    """How many observations came before it."""


@define(eq=False)
class Flow:
    """The lists are by token."""

    looks: list[int] = field(factory=list)
    origins: list[Mix | None] = field(factory=list)
    real_parents: list[int] = field(factory=list)
    """The token that each really continues. The seat does not know this."""
    mixes: list[Mix] = field(factory=list)
    direct: list[Sighting] = field(factory=list)
    """Sightings of things that came straight from a shuffle of known things, and so can be explained in one way."""
    doubtful: list[Sighting] = field(factory=list)
    shows_order: bool = False
    """Whether the seat has seen the order that a selection left behind. Until then, one copy is as good as another."""

    def new_token(self, look: int) -> int:
        self.looks.append(look)
        self.origins.append(None)
        self.real_parents.append(NONE)
        return len(self.looks) - 1

    def is_whole(self, tokens: list[int]) -> bool:
        """Whether the seat can tell which looks these tokens have between them, since they are whole families."""
        left: dict[Family, int] = {}
        for token in tokens:
            origin = self.origins[token]
            if origin is not None:
                family = origin.family.leader()
                left[family] = left.get(family, family.unended + int(family.has_any)) - 1
        return not any(left.values()) and not any(self.looks[token] == ANY for token in tokens)

    def is_shuffled(self, token: int) -> bool:
        """Whether it comes straight from a shuffle."""
        origin = self.origins[token]
        return origin is not None and origin.place == NONE

    def mix(self, ins: list[int], step: int, place: int) -> Mix:
        family = Family(len(ins), False)
        for token in ins:
            origin = self.origins[token]
            family.has_any = family.has_any or self.looks[token] == ANY
            if origin is not None:
                other = origin.family.leader()
                if other is not family:
                    family.unended += other.unended
                    family.has_any, other.joined = family.has_any or other.has_any, family
                family.unended -= 1
        made = Mix(ins, len(self.looks), family, len(self.mixes), step, place)
        self.mixes.append(made)
        for _ in ins:
            token = self.new_token(MIXED)
            self.origins[token] = made
            if place != NONE:
                self.real_parents[token] = made.source(token, place)
        return made

    def sight(self, token: int, look: int, when: int) -> None:
        origin = self.origins[token]
        if origin is not None:
            origin.family.leader().unended -= 1
            if origin.place != NONE and len(origin.ins) > 2 and token != origin.past - 1:
                self.shows_order = True
            is_direct = origin.place == NONE and all(self.looks[each] >= 0 for each in origin.ins)
            (self.direct if is_direct else self.doubtful).append(Sighting(token, look, when))
