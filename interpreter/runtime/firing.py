"""Running the rules about an event: `before`, `after`, `instead of` and `forbid`.

The rules to try are those that were live when the event reached that point. One that has left play since is skipped.
"""

from collections.abc import Sequence

from attrs import define

from .events import CloseThen, cancel
from .guards import seen_throughout
from .meter import charge
from .model import Event, Frame, Live, LiveRule, LoopEntry, Move, Refusal, RuleEntry, State, Value
from .own_rules import is_still_about, rules_to_try
from .stack import close, open_rule
from .subset import inlined


def fire(state: State, hook: int, first: int) -> None:
    """Runs a hook's rules, none of which can pause. `first` is where the event's values start in `state.values`."""
    lives = rules_to_try(state, hook, state.values, first)
    state.steps -= len(lives)
    for live in lives:
        if _is_due(state, live, hook, lives):
            fire_one(state, live)


@inlined
def _is_due(state: State, live: LiveRule, hook: int, lives: Sequence[LiveRule]) -> bool:
    """Whether a rule is still live and its condition holds. `lives` is the hook's list from when firing began."""
    now = state.rules[hook]
    if now is not lives and not _is_still_live(state, live, now):
        return False
    applies = live.routine.applies
    return applies is None or applies(state, live)


def _is_still_live(state: State, live: LiveRule, lives: Sequence[LiveRule]) -> bool:
    if live.routine.about >= 0:
        return is_still_about(state, live)
    charge(state, len(lives) >> 4)
    return live in lives


def fire_one(state: State, live: LiveRule) -> None:
    open_rule(state, live)
    live.routine.run(state, live)
    close(state)


def fire_pausing(state: State, then: Frame, hook: int, first: int) -> Frame | None:
    """Runs a hook's rules, some of which may pause."""
    lives = rules_to_try(state, hook, state.values, first)
    state.steps -= len(lives)
    return _fire_from(state, then, hook, lives, 0)


def _fire_from(state: State, then: Frame, hook: int, lives: Sequence[LiveRule], place: int) -> Frame | None:
    while place < len(lives):
        live = lives[place]
        place += 1
        if _is_due(state, live, hook, lives):
            if live.routine.pauses:
                open_rule(state, live)
                return live.routine.start(state, FireRest(then, hook, lives, place), live)
            fire_one(state, live)
    return then


@define(weakref_slot=False)
class FireRest(Frame):
    """Closes the rule that has just ended, and goes on with those after it."""

    then: Frame
    hook: int
    lives: Sequence[LiveRule]
    place: int

    def resume(self, state: State) -> Frame | None:
        close(state)
        return _fire_from(state, self.then, self.hook, self.lives, self.place)


@define(unsafe_hash=True, weakref_slot=False)
class Replacement(LiveRule):
    """A running `instead of` rule. If it does its own event, the rules in `lives[:left]` get their turn."""

    event: Event
    action: Live | None
    lives: tuple[LiveRule, ...]
    left: int


def replace(state: State, then: Frame, event: Event, action: Live | None) -> Frame | None:
    """Runs the last `instead of` rule that applies, or else the event's own body."""
    lives = rules_to_try(state, event.instead_hook, state.values, event.first)
    return _replace_among(state, then, event, action, lives, len(lives))


def _replace_among(
    state: State, then: Frame, event: Event, action: Live | None, lives: tuple[LiveRule, ...], left: int
) -> Frame | None:
    while left:
        state.steps -= 1
        left -= 1
        live = lives[left]
        if _is_due(state, live, event.instead_hook, lives):
            open_rule(state, live)
            replacement = Replacement(live.routine, live.owner, live.arguments, event, action, lives, left)
            return live.routine.start(state, CloseThen(then), replacement)
    return event.body(state, then, action)


def proceed(state: State, then: Frame, live: LiveRule, arguments: Sequence[Value]) -> Frame:
    """Carries out `do E(…)` inside `instead of E`. `live` is the `Replacement` that the rule was started with."""
    assert isinstance(live, Replacement)
    first, past = live.event.first, live.event.first + len(arguments)
    restore = RestoreParameters(then, live.event, state.values[first:past])
    state.values[first:past] = arguments
    return ReplaceNext(restore, live)


@define(weakref_slot=False)
class ReplaceNext(Frame):
    """Runs the next `instead of` rule that applies after `outer`, or else the event's own body."""

    then: Frame
    outer: Replacement

    def resume(self, state: State) -> Frame | None:
        outer = self.outer
        return _replace_among(state, self.then, outer.event, outer.action, outer.lives, outer.left)


@define(weakref_slot=False)
class RestoreParameters(Frame):
    """Gives an event back the arguments that it had before an `instead of` rule ran it with others."""

    then: Frame
    event: Event
    parameters: list[Value]

    def resume(self, state: State) -> Frame | None:
        event = self.event
        state.kept = state.values[event.first : event.end]
        state.values[event.first : event.first + len(self.parameters)] = self.parameters
        return self.then


def replace_whole(state: State, then: Frame, event: Event, hook: int) -> Frame | None:
    """Runs the last `instead of` rule with `do …, afresh` that applies, if any, and then cancels the event."""
    lives = list(rules_to_try(state, hook, state.values, event.first))
    # A rule that started this run must not replace it again, nor may the rules that led to that one.
    assert state.stack is not None
    entry = state.stack.below
    while entry is not None:
        if isinstance(entry, RuleEntry) and entry.routine.hook == hook:
            if entry.live in lives:
                lives.remove(entry.live)
        elif entry.routine is not event and not isinstance(entry, LoopEntry):
            break
        entry = entry.below
    for live in reversed(lives):
        state.steps -= 1
        if live.routine.applies is None or live.routine.applies(state, live):
            open_rule(state, live)
            return live.routine.start(state, Abandon(event), live)
    return then


@define(weakref_slot=False)
class Abandon(Frame):
    """Cancels an event once the rule that replaced it has ended."""

    event: Event

    def resume(self, state: State) -> Frame | None:
        return cancel(state, self.event)


@define(weakref_slot=False)
class TakeTracks(Frame):
    """After `do E, afresh`, copies that run's tracks to the replaced event, so that `do E as result` reads them."""

    then: Frame
    event: Event
    parameter_count: int

    def resume(self, state: State) -> Frame | None:
        state.values[self.event.first + self.parameter_count : self.event.end] = state.kept[self.parameter_count :]
        return self.then


def forbidder(state: State, hook: int, move: Move) -> LiveRule | None:
    """The first live `forbid` rule that applies to a move."""
    for live in rules_to_try(state, hook, move.values, 0):
        if live.routine.forbids(state, live, move):
            return live
    return None


def offer_unless_forbidden(state: State, hook: int, move: Move, moves: list[Move]) -> None:
    live = forbidder(state, hook, move)
    if live is None:
        moves.append(move)
    elif state.watcher is not None:
        state.watcher.forbade(state, live.routine)


def guarded_offer_unless_forbidden(state: State, hook: int, move: Move, moves: list[Move]) -> None:
    for place in state.compiled.subjects[hook]:
        seen_throughout(state, move.values[place])  # whether it has a rule of its own would tell what it is
    if not any(live.routine.guarded_forbids(state, live, move) for live in rules_to_try(state, hook, move.values, 0)):
        moves.append(move)


def refuse_if_forbidden(state: State, hook: int, move: Move, refusals: list[Refusal]) -> None:
    live = forbidder(state, hook, move)
    if live is not None:
        rule = live.routine
        refusals.append(Refusal(move, rule.description or f"The rule '{rule.name}' forbids it.", rule.span))
