"""A game as a tree in which chance has nodes of its own.

Play never pauses at chance. So a step is run on a copy with the outcomes so far, and abandoned at the first chance that
has none; once that is given, the step is run again from its start.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ..errors import IllegalChoice, SetupError
from ..runtime import limits
from ..runtime.asking import labels
from ..runtime.chance import Chance
from ..runtime.loop import advance, attempt, begin
from ..runtime.state import State
from ..runtime.texts import describe
from ..runtime.things import REVEALED, Thing
from ..runtime.values import Roll
from ..runtime.watcher import Watcher
from .spaces import Spaces

SLOTS_KEPT = 500_000


class Outcome(NamedTuple):
    place: int
    chance: float
    text: str


class _Undecided(Exception):
    def __init__(self, outcomes: dict[int, Outcome]) -> None:
        self.outcomes = outcomes


class Tree:
    def __init__(self, spaces: Spaces, most_decisions: int) -> None:
        self.spaces, self.most_decisions = spaces, most_decisions
        self.table = spaces.rules.table(spaces.players)
        things = [thing for zone in self.table.zones() for thing in self.table.contents[zone.index]]
        looks = dict.fromkeys(thing.look for thing in things if _is_plain(self.table, thing))
        self._looks = {look: number for number, look in enumerate(looks)}
        faces = [len(die.faces) for die in spaces.rules.book.dice.values()]
        widest = min(spaces.survey.most_outcomes, limits.CHOICES)
        self.most_outcomes = len(looks) + max(2 * widest, len(things), spaces.actions, *faces)
        # Solvers walk a small tree again and again.
        self.child = lru_cache(SLOTS_KEPT // (len(self.table.values) + 200))(Node.child)
        self.root = Node(self, None, None, ())

    def outcomes(self, state: State, chance: Chance) -> dict[int, Outcome]:
        """Outcomes that are alike count as one. A printed thing keeps its number, whatever is left to draw."""
        if len(chance.outcomes) + len(self._looks) > self.most_outcomes:
            raise SetupError(f"a {chance.sort} has {len(chance.outcomes):,} outcomes, too many for a chance node")
        alike: dict[Hashable, list[int]] = {}
        for place, item in enumerate(chance.outcomes):
            plain = chance.sort == "draw" and _is_plain(state, item) and item.look in self._looks
            key: Hashable = ("look", item.look) if plain else ("face", item) if isinstance(item, Roll) else place
            alike.setdefault(key, []).append(place)
        found = {}
        for key, places in alike.items():
            item, number = chance.outcomes[places[0]], places[0] + len(self._looks) * (chance.sort == "draw")
            if isinstance(key, tuple) and key[0] == "look":
                number = self._looks[key[1]]
            text = f"{chance.sort} {describe(state, item)}"
            found[number] = Outcome(places[0], len(places) / len(chance.outcomes), text)
        return dict(sorted(found.items()))


def _is_plain(state: State, thing: Thing) -> bool:
    return thing.kind.constant and not thing.zones and not state.values[thing.at + REVEALED]


class Node:
    """It never changes. `before` is the last decision, `place` the choice made there, and `met` the chance since."""

    def __init__(
        self, tree: Tree, before: "Node | None", place: int | None, met: tuple[int, ...], among: Sequence[int] = ()
    ) -> None:
        self.tree, self.before, self.place, self.met = tree, before, place, met
        self.decisions: int = before.decisions + 1 if before else 0
        self.state: State = before.state if before else tree.table
        """At a chance node, as it was at the last decision."""
        self.outcomes: dict[int, Outcome] = {}
        self.observations: dict[int, str] = {}
        self.memories: dict[int, Any] = {}
        if among:  # the chooser took one of several things that it cannot tell apart
            self.outcomes = {n: Outcome(each, 1 / len(among), f"unseen {n + 1}") for n, each in enumerate(among)}
            return
        try:
            self.state = self.run()
        except _Undecided as undecided:
            self.outcomes = undecided.outcomes

    def run(self, watcher: Watcher | None = None) -> State:
        """The step that led here."""
        coming = iter(self.met)

        def oracle(state: State, chance: Chance, _: int) -> int:
            if len(chance.outcomes) == 1:
                return 0
            if (place := next(coming, None)) is None:
                raise _Undecided(self.tree.outcomes(state, chance))
            return place

        state = (self.before.state if self.before else self.tree.table).clone()
        state.oracle, state.watcher = oracle, watcher
        if self.place is None:
            begin(state, 0)
        else:
            advance(state, state.options[self.place])
        state.oracle = state.watcher = None
        return state

    @property
    def over(self) -> bool:
        return not self.outcomes and (self.state.frame is None or self.decisions >= self.tree.most_decisions)

    @cached_property
    def legal(self) -> dict[int, list[int]]:
        return {} if self.outcomes or self.over else self.tree.spaces.legal(self.state)

    @cached_property
    def labels(self) -> dict[int, str]:
        texts = attempt(self.state, labels) if self.legal else []
        return {action: min(texts[place] for place in places) for action, places in self.legal.items()}

    def child(self, action: int) -> "Node":
        if action in self.outcomes:
            place = self.outcomes[action].place
            if self.before is not None and self.place is None:
                return Node(self.tree, self.before, place, ())
            return Node(self.tree, self.before, self.place, (*self.met, place))
        if action not in self.legal:
            raise IllegalChoice(f"{action} is not a legal action: those are {list(self.outcomes or self.legal)}")
        places = self.legal[action]
        return Node(self.tree, self, places[0], ()) if len(places) == 1 else Node(self.tree, self, None, (), places)
