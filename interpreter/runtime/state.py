"""A game as plain data."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .meter import INSTALMENT, Meter
from .routines import Frame, Move, Routine, Stack
from .things import Kind, Player, Thing, Zone

if TYPE_CHECKING:
    from .chance import Chance
    from .compiled_rules import CompiledRules
    from .errors import Breach
    from .script import Script
    from .watcher import Watcher

Oracle = Callable[["State", "Chance", int], int]
"""Is told which of a chance's outcomes luck gave, and says which one happens."""


class Ending(NamedTuple):
    winners: tuple[Player, ...]
    scores: tuple[int, ...]
    reason: str


class Stock(NamedTuple):
    """The count of things, and the slots of destroyed ones."""

    made: int = 0
    present: int = 0
    destroyed: Any = None
    """A linked list of things that something may still refer to."""
    patience: int = 32
    """How many more may be destroyed before it is worth looking for slots to use again."""
    spare: dict[Kind, Any] = {}  # noqa: RUF012 (replaced, never changed)
    memory: int = 0
    """The bytes that the process has grown by while this game was being worked on."""


class State:
    """Only `values` and `contents` change in place. All else is replaced, so a copy shares it."""

    __slots__ = (
        "breaches",
        "checking",
        "compiled",
        "contents",
        "depth",
        "ending",
        "frame",
        "luck",
        "meter",
        "mixes",
        "nesting",
        "options",
        "oracle",
        "players",
        "result",
        "script",
        "seat",
        "stack",
        "steps",
        "stock",
        "values",
        "viewer",
        "watcher",
    )  # fmt: skip

    def __init__(self, compiled: "CompiledRules") -> None:
        self.compiled = compiled
        self.values: list[Any] = list(compiled.values)
        self.contents: list[list[Thing]] = []
        self.players: tuple[Player, ...] = ()
        self.stack: Any = None
        self.frame: Frame | None = None
        """What waits for the decision; nothing once the game is over."""
        self.options: Sequence[Move] = ()
        self.seat = 0
        self.ending: Ending | None = None
        self.luck = 0
        self.mixes: Any = None
        """A linked list of the groups of things that were mixed up out of sight."""
        self.stock = Stock()
        self.script: Script | None = None
        self.depth = 0
        self.checking = False
        self.breaches: tuple[Breach, ...] = ()
        self.watcher: Watcher | None = None
        self.oracle: Oracle | None = None
        # These mean nothing between two decisions.
        self.steps = INSTALMENT
        self.meter: Meter | None = None
        self.nesting = 0
        self.result: Any = None
        self.viewer = 0

    def clone(self) -> "State":
        """An independent copy, which nobody watches."""
        twin = _blank(State)
        twin.compiled = self.compiled
        twin.values = self.values.copy()
        twin.contents = [*map(_copy, self.contents)]
        twin.players = self.players
        twin.stack = self.stack
        twin.frame = self.frame
        twin.options = self.options
        twin.seat = self.seat
        twin.ending = self.ending
        twin.luck = self.luck
        twin.mixes = self.mixes
        twin.stock = self.stock
        twin.script = self.script
        twin.depth = self.depth
        twin.checking = self.checking
        twin.breaches = self.breaches
        twin.watcher = twin.oracle = twin.result = twin.meter = None
        twin.steps = INSTALMENT
        twin.nesting = twin.viewer = 0
        return twin

    def running(self) -> list[Routine]:
        """The running phases, actions and rules, outermost first."""
        return [entry[0] for entry in self.entries() if entry[0].sort != "turns"][::-1]

    def entries(self) -> Iterator[Stack]:
        """The stack, innermost first."""
        entry = self.stack
        while entry is not None:
            yield entry
            entry = entry[1]

    def zones(self) -> Iterator[Zone]:
        """Every zone: the game's, the players', then those of the things in them."""
        zones = [self.values[plan.slot] for plan in self.compiled.zones]
        zones += [zone for player in self.players for zone in player.zones]
        for zone in zones:
            yield zone
            for thing in self.contents[zone.index]:
                zones += thing.zones


_blank = object.__new__
_copy: Callable[[list[Thing]], list[Thing]] = list.copy
