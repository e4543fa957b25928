"""Commands that step through the rules and ask them why."""

from collections.abc import Iterable
from typing import Literal

from ....interpreter.session import Update
from ..drawing.explanations import location_lines, traced, why_lines, why_not_lines
from ..terminal import Terminal
from .looking import declared_names
from .verb import Verb, switched, unquoted

_LONGEST_VALUE = 4000


def _go(terminal: Terminal, pause_at: Literal["step", "next"] | None, choice: str = "") -> None:
    session, was_paused = terminal.session, terminal.session.request is not None
    if choice:
        indices = terminal.viewpoint.choices_meant(choice)
        session.resume(pause_at)
        terminal.played(session.choose(session.reader, *indices))
    else:
        _resumed(terminal, was_paused, session.resume(pause_at), will_pause=pause_at is not None)


def _resumed(terminal: Terminal, was_paused: bool, update: Update, will_pause: bool) -> None:
    if was_paused:
        terminal.played(update)
    elif not terminal.session.ready:
        then = " Play will pause as you asked; `auto` lets a bot choose." if will_pause else ""
        holder, waiting = terminal.session.holder, terminal.session.waiting
        seat = holder if holder in waiting else waiting[0]
        terminal.screen.say(f"It is Player {seat + 1}'s choice.{then}")


def step(terminal: Terminal, choice: str) -> None:
    """Runs to the next event: a phase, action, rule, change, move or roll. While paused, Enter steps again."""
    _go(terminal, "step", choice)


def next_turn(terminal: Terminal, choice: str) -> None:
    """Runs to the start of the next turn: of a `take turns` loop, or of a phase with "turn" in its name."""
    _go(terminal, "next", choice)


def until(terminal: Terminal, text: str) -> None:
    """Runs until a phase, action or rule starts, or a condition comes true. People still make their own choices."""
    was_paused = terminal.session.request is not None
    _resumed(terminal, was_paused, terminal.session.resume_until(text), will_pause=True)


def go_on(terminal: Terminal, _: str) -> None:
    """Goes on until someone must choose, or a break is reached."""
    _go(terminal, None)


def set_break(terminal: Terminal, text: str) -> None:
    """Pauses at every `NAME`, `NAME if CONDITION`, or when a `CONDITION` comes true. Alone, lists the breaks."""
    debugger = terminal.session.debugger
    if text:
        debugger.add_breakpoint(text)
    listed = [f"Break {number}: {written}" for number, written in enumerate(debugger.breakpoints, 1)]
    terminal.screen.say("\n".join(listed[-1:] if text else listed) or "There are no breaks.")


def watch(terminal: Terminal, text: str) -> None:
    """Reports each change of a value, with the line that made it. Alone, shows all that are watched."""
    debugger = terminal.session.debugger
    if not text:
        listed = (f"watch {written}: {'?' if value is None else value}" for written, value in debugger.watches())
        terminal.screen.say("\n".join(listed) or "Nothing is watched.")
        return
    values = debugger.add_watch(text)
    if all(each.expression != text for each in values):
        terminal.screen.say(f"watch {text}: it has no value here")
    terminal.show(Update(values, None))


def clear(terminal: Terminal, text: str) -> None:
    """Removes a break by its number, or a break or watch as it was written. Alone, removes them all."""
    removed = terminal.session.debugger.clear(text)
    terminal.screen.say(f"Removed {removed} {'break or watch' if removed == 1 else 'breaks and watches'}.")


def _clearable(terminal: Terminal) -> Iterable[str]:
    debugger = terminal.session.debugger
    return [*debugger.breakpoints, *(written for written, _ in debugger.watches())]


def where(terminal: Terminal, _: str) -> None:
    """The running phases, actions and rules, innermost first, with their values."""
    terminal.screen.show_wrapped(location_lines(terminal.viewpoint.where()))


def trace(terminal: Terminal, setting: str) -> None:
    """Prints every event as it happens. `trace last` prints those since the last choice that a person made."""
    debugger = terminal.session.debugger
    if setting == "last":
        terminal.screen.show_wrapped(map(traced, terminal.viewpoint.trace()))
    else:
        debugger.tracing = switched(setting, debugger.tracing)
        terminal.screen.say(f"Tracing is {'on' if debugger.tracing else 'off'}.")


def why(terminal: Terminal, text: str) -> None:
    """The rules behind the last change, or behind a value, thing, field or rule. `why not CHOICE`: what forbids it."""
    first, _, rest = text.partition(" ")
    if first == "not":
        terminal.screen.show_wrapped(why_not_lines(terminal.viewpoint.why_not(unquoted(rest.strip()))))
    else:
        terminal.screen.show_wrapped(why_lines(terminal.viewpoint.why(text)))


def evaluate(terminal: Terminal, expression: str) -> None:
    """The value of any expression, with the running phases' values in reach."""
    text = terminal.viewpoint.evaluate(expression)
    terminal.screen.say(text[:_LONGEST_VALUE] + "…" * (len(text) > _LONGEST_VALUE) or '""')


def _labels(terminal: Terminal) -> Iterable[str]:
    return terminal.viewpoint.labels()


def _routines(terminal: Terminal) -> Iterable[str]:
    return terminal.session.debugger.routine_names()


VERBS = (
    Verb(step, "step [CHOICE]", _labels),
    Verb(next_turn, "next [CHOICE]", _labels),
    Verb(until, "until STOP", _routines),
    Verb(go_on, "continue"),
    Verb(set_break, "break [STOP]", _routines),
    Verb(watch, "watch [EXPRESSION]", declared_names),
    Verb(clear, "clear [N]", _clearable),
    Verb(where, "where"),
    Verb(trace, "trace [on|off|last]", lambda _: ("on", "off", "last")),
    Verb(why, "why [WHAT]", lambda terminal: ["not", *declared_names(terminal)]),
    Verb(evaluate, "eval EXPRESSION", declared_names),
)
