"""Turns the runtime's events into happenings, each with its text, its line, its causes and who may know of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....grammar.source import Span
from ...runtime import asking, choice_texts
from ...runtime.live import abilities
from ...runtime.model import (
    EVERYONE,
    TURNS,
    Cell,
    Event,
    EventEntry,
    LoopEntry,
    Move,
    Player,
    Routine,
    Rule,
    RuleEntry,
    StackEntry,
    State,
    Thing,
    Value,
    Watcher,
    Zone,
)
from ...runtime.secret_text import join
from ...runtime.secrets import thing_viewers, track_viewers, viewers, who_knows, zone_viewers
from ...runtime.sites import current_span
from ...runtime.values import Die, Roll
from ...runtime.views import readable_by
from ..narration import quietly, secret, told
from ..subjects import Subjects, abilities_subjects, changed_subjects, entered_subjects, moved_subjects
from ..turns import is_turn


class Cause(NamedTuple):
    """A running phase, action or rule, with the text that describes it and its values."""

    routine: Routine
    text: str


class Happening(NamedTuple):
    """One event inside a step, as the debugger sees it."""

    sort: str
    """`choice`, `turn`, `enter`, `change`, `chance`, `said`, or `weigh` for a `modify` or `forbid` rule."""
    text: str
    span: Span | None
    causes: tuple[Cause, ...]
    """What is running, outermost first."""
    subjects: Subjects
    viewers: int
    cause_viewers: int
    """Who may know its line and its causes."""


def owner_of(entry: StackEntry | None) -> Thing | None:
    """The thing whose rule is running."""
    return entry.live.owner if isinstance(entry, RuleEntry) else None


def owner_viewers(state: State, owner: Thing | None) -> int:
    return EVERYONE if owner is None else thing_viewers(state, owner)


def cause(state: State, routine: Routine, owner: Thing | None, values: Sequence[Value] = ()) -> Cause:
    sort = routine.sort if isinstance(routine, Event) else "rule"
    parts = [f"{sort} {routine.name}", *([" of ", told(state, owner)] if owner else [])]
    if isinstance(routine, Event) and values:
        for place, (name, value, seen) in enumerate(readable_by(state, routine, values)):
            parts += [", " if place else ": ", f"{name} = ", secret(told(state, value), "?", seen)]
    return Cause(routine, join(parts))


def causes(state: State) -> list[Cause]:
    """What is running, outermost first, with its values as they are now."""
    found: list[Cause] = []
    outer: dict[Event, Sequence[Value]] = {}
    for entry in state.entries():
        routine = entry.routine
        values: Sequence[Value] = ()
        if isinstance(entry, EventEntry):
            event = entry.routine
            values = outer.get(event) or state.values[event.first : event.end]
            outer[event] = entry.saved.values if entry.saved else ()
        if not isinstance(entry, LoopEntry):
            found.append(cause(state, routine, owner_of(entry), values))
    return found[::-1]


def _whose(state: State, owner: Thing | Routine | None) -> str:
    if isinstance(owner, Routine):
        return f"{owner.name}."
    return join([told(state, owner), "'s "]) if owner else ""


class Tracer(Watcher):
    """Watches one run of a step, and calls `hear` with each happening."""

    def __init__(self, hear: Callable[[State, Happening], None], secretive: bool) -> None:
        self.trusted = EVERYONE
        """The viewers who may know which lines run. After a secret choice, roll or test, they would give it away."""
        self._hear = hear
        self._weighing = 0 if secretive else EVERYONE
        """The viewers who may know what `modify` and `forbid` rules do. Those rules may be applied to secret values."""
        self._chain: tuple[Cause, ...] | None = None
        self._weighed: set[str] = set()
        self._in_turns = False
        """Whether a `take turns` loop has begun a turn, in which case a turn phase does not count as a new turn."""

    @property
    def traces(self) -> bool:
        return True

    def tested(self, state: State, shadow: Value) -> None:
        self.trusted &= EVERYONE if shadow is None else who_knows(state, shadow)

    def asking_secretly(self, state: State) -> None:
        self.trusted = 0

    def _causes(self, state: State) -> tuple[Cause, ...]:
        if self._chain is None:
            self._chain = tuple(causes(state))
        return self._chain

    def may_follow(self, state: State) -> int:
        trusted = self.trusted
        for entry in state.entries():
            trusted &= owner_viewers(state, owner_of(entry))
        return trusted

    def _tell(self, state: State, sort: str, text: str, span: Span | None, about: Subjects, seen: int | None) -> None:
        """Reports a happening to the viewers in `seen`, or if that is `None`, to all who may know which lines run."""
        follow = self.may_follow(state)
        self._hear(
            state, Happening(sort, text, span, self._causes(state), about, follow if seen is None else seen, follow)
        )

    def chose(self, state: State, move: Move) -> None:
        question = asking.waiting_question(state)
        assert question is not None
        if question.together:
            return
        if question.secretly:
            self.trusted = 1 << state.seat
        self._tell_choice(state, state.players[state.seat], move, None)
        if isinstance(move.live.routine, Event):
            self.trusted &= owner_viewers(state, move.live.owner) | 1 << state.seat

    def answered(self, state: State, player: Player, move: Move) -> None:
        self._tell_choice(state, player, move, None)

    def answered_secretly(self, state: State, player: Player, move: Move) -> None:
        self.trusted = 0  # what follows may depend on anyone's answer
        self._tell_choice(state, player, move, 1 << player.index)

    def _tell_choice(self, state: State, player: Player, move: Move, seen: int | None) -> None:
        question = asking.waiting_question(state)
        assert question is not None
        text = join([player.name, " chooses ", quietly(state, choice_texts.label, move)])
        self._tell(state, "choice", text, question.span, (), seen)

    def entered(self, state: State, routine: Routine) -> None:
        if self._chain is not None:
            values = state.values[routine.first : routine.end] if isinstance(routine, Event) else ()
            self._chain += (cause(state, routine, owner_of(state.stack), values),)
        outer = [entry.routine for entry in state.entries()][1:] if is_turn(routine) else None
        starts_turn = (
            outer is not None and not self._in_turns and not any(each is TURNS or is_turn(each) for each in outer)
        )
        text = self._causes(state)[-1].text
        self._tell(state, "turn" if starts_turn else "enter", text, routine.span, entered_subjects(routine), None)

    def left(self, state: State, routine: Routine) -> None:
        self._chain = self._causes(state)[:-1]

    def turn_began(self, state: State, player: Thing) -> None:
        self._in_turns = True
        self._tell(state, "turn", f"{player.name}'s turn", current_span(), (), None)

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        if state.values[slot] == old:
            return
        seen = track_viewers(state, owner, name, slot)
        seen &= self.may_follow(state) if isinstance(owner, Routine) else EVERYONE
        change = [told(state, old), " → ", told(state, state.values[slot])]
        about = changed_subjects(owner, name, slot)
        self._tell(state, "change", join([_whose(state, owner), name, ": ", *change]), current_span(), about, seen)

    def abilities_changed(self, state: State, thing: Thing) -> None:
        text = join([told(state, thing), "'s abilities: ", told(state, quietly(state, abilities, thing))])
        seen = thing_viewers(state, thing)
        self._tell(state, "change", text, current_span(), abilities_subjects(thing), seen)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        zone = target.zone if isinstance(target, Cell) else target
        before = zone_viewers(state, source) if source else 0
        verb = " is made in " if source is None else " is destroyed" if zone is None else " moves to "
        parts = [told(state, thing, before), verb, told(state, target) if target else ""]
        parts += [", from ", told(state, source)] if source and source is not zone else []
        seen = before | viewers(state, thing) | self.may_follow(state)
        about = moved_subjects(thing, source, target)
        self._tell(state, "change", join(parts), current_span(), about, seen)

    def shuffled(self, state: State, zone: Zone) -> None:
        self._tell(state, "chance", join([told(state, zone), " is shuffled"]), current_span(), (), None)

    def revealed(self, state: State, thing: Thing, seen: int) -> None:
        self._tell(state, "chance", join([told(state, thing), " is revealed"]), current_span(), (), seen)

    def track_revealed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, seen: int) -> None:
        text = join([_whose(state, owner), name, " is revealed: ", told(state, state.values[slot])])
        self._tell(state, "chance", text, current_span(), (), seen & track_viewers(state, owner, name, slot))

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, hidden: bool) -> None:
        self._luck(state, "rolled ", str(roll), hidden)

    def picked(self, state: State, value: Value, hidden: bool) -> None:
        self._luck(state, "picked ", told(state, value), hidden)

    def _luck(self, state: State, verb: str, outcome: str, hidden: bool) -> None:
        text = join([verb, secret(outcome, "in secret", 0 if hidden else EVERYONE)])
        self._tell(state, "chance", text, current_span(), (), None)
        self.trusted &= 0 if hidden else EVERYONE

    def said(self, state: State, text: str) -> None:
        self._tell(state, "said", join(['say "', text, '"']), current_span(), (), EVERYONE)

    def modified(self, state: State, rule: Rule, owner: Thing | None, old: Value, new: Value) -> None:
        change = [f": {rule.subject} ", told(state, old), " → ", told(state, new)]
        self._weigh(state, rule, owner, join([cause(state, rule, owner).text, *change]))

    def forbade(self, state: State, rule: Rule) -> None:
        self._weigh(state, rule, None, f"rule {rule.name} forbids {rule.subject}")

    def _weigh(self, state: State, rule: Rule, owner: Thing | None, text: str) -> None:
        """Reports what a `modify` or `forbid` rule did, but only once a step, since defines are evaluated often."""
        if text not in self._weighed:
            self._weighed.add(text)
            seen = self._weighing & owner_viewers(state, owner) & self.may_follow(state)
            self._tell(state, "weigh", text, rule.span, (rule,), seen)
