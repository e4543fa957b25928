"""Entering and leaving events, firing their rules, and `stop`."""

from collections.abc import Sequence
from typing import Any, NoReturn

from ...grammar.diagnostics import Diagnostic
from . import limits
from .compiled_rules import NEXT_TURN
from .errors import Breach, Fault, Unmet, charge, more_steps, not_running
from .live import expire
from .routines import Action, Event, Frame, Live, Routine, Rule, Stack
from .state import Ending, State
from .things import Player
from .values import UNSET

TURNS = Event("take turns", "turns", first=NEXT_TURN, past=NEXT_TURN + 1, guarded=True)


class Jump(Exception):
    """Leaves code that cannot pause, for the loop to go on with a frame."""

    def __init__(self, frame: Frame | None) -> None:
        self.frame = frame


def jump(frame: Frame | None) -> NoReturn:
    raise Jump(frame)


def open_event(state: State, event: Event, then: Frame | None) -> None:
    """Puts a guarded event on the stack."""
    values = state.values
    state.stack = (event, state.stack, values[event.first : event.past], then)
    if event.grants:
        values[event.grants] = ()
    if event.nests:
        state.depth += 1
        state.steps -= 2
        if state.depth > limits.FRAMES:
            raise Fault(f"this passes the limit of {limits.FRAMES:,} frames", _cycle(state))
        if state.steps < 0:
            more_steps(state)


def _cycle(state: State) -> str:
    names = [routine.name for routine in state.running()]
    if names[-1] not in names[:-1]:
        return ""
    start = len(names) - 2 - names[-2::-1].index(names[-1])
    return f"These set one another off in a cycle: {' > '.join(names[start:])}."


def close(state: State) -> None:
    """Takes the innermost event or rule off the stack."""
    routine, rest, hidden, _ = state.stack
    if state.watcher is not None and routine is not TURNS:
        state.watcher.left(state, routine)
    if hidden is not None:
        if routine.grants:
            expire(state, routine)
        state.result = state.values[routine.first : routine.past]
        state.values[routine.first : routine.past] = hidden
        state.depth -= routine.nests
    state.stack = rest


def fire(state: State, hook: int) -> None:
    """Runs a hook's rules, none of which can pause."""
    values = state.values
    lives = values[hook]
    state.steps -= len(lives)
    for live in lives:
        applies = live[0].applies
        if (values[hook] is lives or _is_live(state, live, hook)) and (applies is None or applies(state, live)):
            fire_one(state, live)


def _is_live(state: State, live: Live, hook: int) -> bool:
    charge(state, len(state.values[hook]) >> 4)
    return live in state.values[hook]


def fire_one(state: State, live: Live) -> None:
    if state.watcher is None and state.steps > 0:
        # The same as below, for speed.
        state.steps -= 1
        below = state.stack
        state.stack = (live[0], below, None, live)
        live[0].run(state, live)
        state.stack = below
    else:
        _open_rule(state, live)
        live[0].run(state, live)
        close(state)


def fire_pausing(state: State, then: Frame, hook: int, lives: Sequence[Live], place: int = 0) -> Any:
    values = state.values
    state.steps -= 0 if place else len(lives)
    while place < len(lives):
        live = lives[place]
        rule = live[0]
        applies = rule.applies
        place += 1
        if (values[hook] is lives or _is_live(state, live, hook)) and (applies is None or applies(state, live)):
            if rule.pauses:
                _open_rule(state, live)
                return rule.run(state, (_fire_rest, then, hook, lives, place), live)
            fire_one(state, live)
    return then


def _fire_rest(state: State, frame: Frame) -> Any:
    close(state)
    return fire_pausing(state, *frame[1:])


def _open_rule(state: State, live: Live) -> None:
    state.stack = (live[0], state.stack, None, live)
    state.steps -= 1
    if state.steps < 0:
        more_steps(state)
    if state.watcher is not None:
        state.watcher.entered(state, live[0])


def replace(state: State, then: Frame, event: Event, owner: Live | None, lives: Sequence[Live], left: int) -> Any:
    """Runs the last `instead of` rule that applies among the first `left`, or else the event's own body."""
    now = state.values[event.instead]
    while left:
        state.steps -= 1
        left -= 1
        live = lives[left]
        rule = live[0]
        if (now is lives or _is_live(state, live, event.instead)) and (
            rule.applies is None or rule.applies(state, live)
        ):
            _open_rule(state, live)
            return rule.run(state, (_close_then, then), (*live, (event, owner, lives, left)))
    return event.body(state, then, owner)


def replace_whole(state: State, then: Frame, event: Event, hook: int) -> Any:
    """Runs the last rule that applies among those that run the event afresh. The event itself then never happens."""
    lives = list(state.values[hook])
    # The rules that started this run, one inside another, have had their turn.
    entry = state.stack[1]
    while entry is not None and (entry[0] in (event, TURNS) or getattr(entry[0], "hooks", ()) == (hook,)):
        if entry[3] in lives:
            lives.remove(entry[3])
        entry = entry[1]
    for live in reversed(lives):
        state.steps -= 1
        if live[0].applies is None or live[0].applies(state, live):
            _open_rule(state, live)
            return live[0].run(state, (_abandon, None, event), live)
    return then


def _abandon(state: State, frame: Frame) -> Frame:
    return cancel(state, frame[2])


def take_tracks(state: State, frame: Frame) -> Any:
    """After `do E, afresh`, the replaced event has the tracks of that run, for whoever keeps its values."""
    _, then, event, parameters = frame
    state.values[event.first + parameters : event.first + len(event.names)] = state.result[
        parameters : len(event.names)
    ]
    return then


def proceed(state: State, then: Frame, replacement: Any, arguments: Sequence[Any]) -> Frame:
    """`do E(…)` inside `instead of E`."""
    event, owner, lives, left = replacement[3]
    parameters = slice(event.first, event.first + len(arguments))
    restore = (_restore, then, event, state.values[parameters])
    state.values[parameters] = arguments
    return (_replace_next, restore, event, owner, lives, left)


def _replace_next(state: State, frame: Frame) -> Any:
    return replace(state, *frame[1:])


def _restore(state: State, frame: Frame) -> Any:
    _, then, event, parameters = frame
    state.result = state.values[event.first : event.past]
    state.values[event.first : event.first + len(parameters)] = parameters
    return then


def _close_then(state: State, frame: Frame) -> Any:
    close(state)
    return frame[1]


def assign(state: State, owner: Any, name: str, slot: int, value: Any) -> None:
    """`set`, while someone watches."""
    old, state.values[slot] = state.values[slot], value
    assert state.watcher is not None
    state.watcher.changed(state, owner, name, slot, old)


def is_running(state: State, event: Routine) -> bool:
    entry = state.stack
    while entry is not None and entry[0] is not event:
        entry = entry[1]
    return entry is not None


def within_phase(state: State, action: Action) -> None:
    if not any(is_running(state, phase) for phase in action.phases):
        not_running(action.phases[0])


def slot_of(state: State, slots: dict[Event, int]) -> int:
    """Where a value is that several phases have: in the innermost running one."""
    entry = state.stack
    while entry is not None:
        if entry[0] in slots:
            return slots[entry[0]]
        entry = entry[1]
    return not_running(next(iter(slots)))


def stop(state: State, event: Event) -> Frame:
    if not is_running(state, event):
        not_running(event)
    return (_stop, None, event)


def _stop(state: State, frame: Frame) -> Any:
    event: Event = frame[2]
    inner: list[Stack] = []
    for entry in state.entries():
        if entry[0] is event:
            break
        inner.append(entry)
    inner.reverse()
    # An action that stops its own phase counts as done: finish it, then stop again.
    for place, (routine, *_) in enumerate(inner):
        if isinstance(routine, Event) and routine is not TURNS:
            stage = inner[place + 1][0].sort if place + 1 < len(inner) else ""
            if isinstance(routine, Action) and event in routine.phases and stage not in ("before", "after"):
                _unwind(state, inner[place])
                return routine.finish(state, frame)
            break
    _unwind(state, entry)
    if inner and isinstance(rule := inner[0][0], Rule) and (rule.sort == "after" or rule.afresh):
        return (_close_then, entry[3])
    return event.finish(state, entry[3])


def cancel(state: State, event: Event) -> Frame:
    entry = next(entry for entry in state.entries() if entry[0] is event)
    _unwind(state, entry)
    return (_close_then, entry[3])


def _unwind(state: State, entry: Stack | None) -> None:
    while state.stack is not entry:
        close(state)


def begin_turns(state: State) -> None:
    open_event(state, TURNS, None)
    state.values[NEXT_TURN] = None


def pass_turn(state: State, player: Player) -> None:
    if state.values[NEXT_TURN] is UNSET:
        raise Fault("no 'take turns' loop is running, so there is no turn to pass")
    state.values[NEXT_TURN] = player.next.previous  # `none` fails here, on its own line


def next_turn(state: State, player: Player) -> Player:
    passed: Player | None = state.values[NEXT_TURN]
    state.values[NEXT_TURN] = None
    return passed or player.next


def end_game(state: State, winners: Sequence[Player | None], reason: str) -> Frame | None:
    score, players = state.compiled.score, state.players
    scores = tuple([score(state, player) for player in players]) if score else ()
    state.ending = Ending(tuple([player for player in players if player in winners]), scores, reason)
    if state.script is not None:
        _unwind(state, None)
        return state.script.then
    state.frame, state.options = None, ()
    return None


def halt(state: State, _: Frame) -> Frame:
    """Leaves a scenario's `do` at the decision that waits."""
    assert state.script is not None
    _unwind(state, None)
    state.script = state.script.answered()
    return state.script.then


def check(state: State, invariants: Sequence[Routine]) -> None:
    for invariant in invariants:
        try:
            invariant.run(state)
        except Unmet as unmet:
            if all(breach.name != invariant.name for breach in state.breaches):
                assert unmet.span is not None
                message = f"the invariant '{invariant.name}' is broken: {unmet.message}"
                diagnostic = Diagnostic(unmet.span, message, unmet.hint)
                state.breaches += (Breach(invariant.name, unmet.span, unmet.message, unmet.values, diagnostic),)
