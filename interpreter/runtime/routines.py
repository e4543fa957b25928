"""The named pieces of behaviour that lowering fills in with code.

A function that cannot pause is called as `f(state, …)`. One that can is called as `f(state, then, …)` and returns the
next frame for the loop, ending with `then`.
"""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import define, field

from ...grammar.source import NOWHERE, Span

if TYPE_CHECKING:
    from .things import Thing

Code = Callable[..., Any]

Frame = tuple[Any, ...]
"""What is left to do: a segment of code, then its locals, among them the frame to go on with."""

Live = tuple[Any, "Thing | None", tuple[Any, ...]]
"""A rule or action in force: the routine, the thing that it belongs to, and its ability's arguments."""

Move = tuple[Any, ...]
"""A choice as the engine holds it: a `Live`, then the chosen values."""

Stack = tuple["Routine", Any, Any, Any]
"""What is running, innermost first: the routine, the rest, the values that it hides, and its frame or `Live`."""


def no_code(*_: Any) -> Any:
    raise AssertionError("lowering gave this routine no code")


@define(eq=False, repr=False)
class Routine:
    name: str
    sort: str
    """`phase`, `action`, a rule's timing, `modify`, `invariant` and so on."""
    span: Span = NOWHERE
    description: str = ""
    run: Code = no_code
    pauses: bool = False

    def __repr__(self) -> str:
        return f"<{self.sort} {self.name}>"


@define(eq=False, repr=False)
class Rule(Routine):
    subject: str = ""
    """The event or define that it is about."""
    hooks: tuple[int, ...] = ()
    """The slots that list it while it is live: a rule has one."""
    rank: int = 0
    applies: Code | None = None
    afresh: bool = False
    """An `instead of` that stands in for its event's other rules too."""


@define(eq=False, repr=False)
class Event(Routine):
    """A phase or an action. Its values have fixed slots; a guarded event saves and restores what they held."""

    names: tuple[str, ...] = ()
    """Its parameters, then its tracks, in the slots from `first` on."""
    private: frozenset[str] = frozenset()
    bookkeeping: frozenset[str] = frozenset()
    rolls_for_each: bool = False
    """It rolls in a loop over things, so its rolls may not be for the thing that it was given."""
    first: int = 0
    past: int = 0
    guarded: bool = False
    nests: bool = False
    """It can run inside itself, so it counts toward the limit on frames."""
    grants: int = 0
    """The slot of the grants that end with it."""
    earlier: int = 0
    """The slot of the state as it began, for its invariants."""
    instead: int = 0
    offers: int = 0
    merges: bool = False
    """Some of its choices may be alike."""
    pairs: Code | None = None
    """A quicker way to ask for its choices, where they are simply all the pairs of one action."""
    body: Code = no_code
    finish: Code = no_code
    """Runs its `after` rules and leaves it."""
    invariants: tuple[Routine, ...] = ()


@define(eq=False, repr=False)
class Action(Event):
    phases: tuple[Event, ...] = ()
    needs_phase: bool = False
    """It, or a rule about it, reads its phase's values."""
    may_be_alike: bool = False
    """Its owner, or a thing that it chooses, may have a twin."""
    hooks: tuple[int, ...] = ()
    rank: int = 0
    offer: Code = no_code
    perform: Code = no_code
    label: Code = no_code
    explain: Code = no_code
    notes: Code | None = None
    """Called as `label` is, it gives what the choice will do, as far as `state.viewer` may know."""


@define(eq=False, repr=False)
class Question(Routine):
    """One `ask` line. Its name is that of the value asked for, or empty if it offers actions."""

    phase: Event | None = None
    prompt: Code | None = None
    notes: Code | None = None
    """Called with the prompt's locals and an item, it gives what choosing that will do."""
    if_able: bool = False
    optional: bool = False
    until_done: bool = False
    unless_forced: bool = False
    secretly: bool = False
    taking: bool = False
    of_things: bool = False


@define(eq=False, repr=False)
class Ability(Routine):
    routines: tuple[Rule | Action, ...] = ()


class Grant(NamedTuple):
    ability: Ability
    arguments: tuple[Any, ...]
    until: Event | None = None


@define(eq=False, repr=False)
class Strategy(Routine):
    scorers: dict[Hashable, Code] = field(factory=dict)
    """By action, or by phase and name for an `ask … for`. Each is called with the state and a move's items, and
    raises `Unseen` rather than read what `state.viewer` cannot."""
    all_seeing: dict[Hashable, Code] = field(factory=dict)
    """The same without the guards, for a state that was dealt afresh."""


PASS: Move = ((Routine("pass", "pass"), None, ()),)
DONE: Move = ((Routine("done", "done"), None, ()),)
