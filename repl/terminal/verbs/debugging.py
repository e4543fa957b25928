"""Commands that step through the rules and ask them why."""

from collections.abc import Iterable
from itertools import takewhile

from ....interpreter.runtime.asking import waiting_question
from ....interpreter.session.debugger.stops import UNKNOWN, Probe, Stop
from ....interpreter.session.debugger.tracer import causes, owner_of, owner_viewers
from ....interpreter.session.entries import choices_meant
from ....interpreter.session.errors import Refused
from ....interpreter.session.narration import sees
from ....interpreter.session.why_not import why_not
from ..debugger.citing import chain, reasons, source_line, traced
from ..debugger.stepper import Goal
from ..debugger.why import Inquiry
from ..session.session import Session
from .looking import declared_names
from .verb import Verb, switched, unquoted

_LONGEST_VALUE = 4000


def _go(session: Session, goal: Goal | None, choice: str = "") -> None:
    places = []
    if choice:
        session.require_choices()
        places = choices_meant(session.game, choice)
    elif not session.inside and session.timeline.moments and session.game.over:
        session.require_choices()
    session.stepper.goal, session.held, session.going = goal, False, True
    if places:
        session.choose(places)
    elif not session.inside and session.timeline.moments and not session.plays_itself:
        then = " Play will pause as you asked; `auto` lets a bot choose." if goal else ""
        session.screen.say(f"It is Player {session.timeline.state.seat + 1}'s choice.{then}")


def step(session: Session, choice: str) -> None:
    """Runs to the next event: a phase, action, rule, change, move or roll. While paused, Enter steps again."""
    _go(session, "step", choice)


def next_turn(session: Session, choice: str) -> None:
    """Runs to the start of the next turn: of a `take turns` loop, or of a phase with "turn" in its name."""
    _go(session, "next", choice)


def until(session: Session, text: str) -> None:
    """Runs until a phase, action or rule starts, or a condition comes true. People still make their own choices."""
    _go(session, Stop.parse(text, session.sight))


def go_on(session: Session, _: str) -> None:
    """Goes on until someone must choose, or a break is reached."""
    _go(session, None)


def set_break(session: Session, text: str) -> None:
    """Pauses at every `NAME`, `NAME if CONDITION`, or when a `CONDITION` comes true. Alone, lists the breaks."""
    breaks = session.stepper.breaks
    if text:
        breaks.append(Stop.parse(text, session.sight))
    listed = [f"Break {number}: {stop.written}" for number, stop in enumerate(breaks, 1)]
    session.screen.say("\n".join(listed[-1:] if text else listed) or "There are no breaks.")


def watch(session: Session, text: str) -> None:
    """Reports each change of a value, with the line that made it. Alone, shows all that are watched."""
    sight = session.sight
    if text:
        probe = Probe(text)
        if probe.vet(sight) is UNKNOWN:
            session.screen.say(f"watch {text}: it has no value here")
        session.stepper.watch(probe, sight)
        return
    values = ((probe.text, probe.value(sight)) for probe in session.stepper.watches)
    listed = (
        f"watch {text}: {'?' if value is UNKNOWN else sight.contents_or_text(value)[:500]}" for text, value in values
    )
    session.screen.say("\n".join(listed) or "Nothing is watched.")


def clear(session: Session, text: str) -> None:
    """Removes a break by its number, or a break or watch as it was written. Alone, removes them all."""
    stepper = session.stepper
    breaks = [stop for at, stop in enumerate(stepper.breaks, 1) if text and text not in (str(at), stop.written)]
    watches = [probe for probe in stepper.watches if text and text != probe.text]
    removed = len(stepper.breaks) + len(stepper.watches) - len(breaks) - len(watches)
    if text and not removed:
        raise Refused(f"There is no break or watch '{text[:60]}'.")
    stepper.breaks, stepper.watches, stepper.goal = breaks, watches, stepper.goal if text else None
    session.screen.say(f"Removed {removed} {'break or watch' if removed == 1 else 'breaks and watches'}.")


def _set(session: Session) -> Iterable[str]:
    return [*(stop.written for stop in session.stepper.breaks), *(probe.text for probe in session.stepper.watches)]


def where(session: Session, _: str) -> None:
    """The running phases, actions and rules, innermost first, with their values."""
    sight, last = session.sight, session.happenings_so_far()[-1:]
    state, question = sight.state, waiting_question(session.timeline.state)
    if last and not sees(sight.reader, last[0].cause_viewers):
        raise Refused("Where this step has gone is hidden from you.")
    if not session.inside and question is None:
        session.require_choices()
    hidden = {
        entry.routine for entry in state.entries() if not sees(sight.reader, owner_viewers(state, owner_of(entry)))
    }
    running = list(takewhile(lambda each: each.routine not in hidden, causes(state)))
    span = last[0].span if last else question.span if question else None
    whole = len(running) == len(state.running())
    session.show([*source_line(span if whole else None), *chain(running, sight.reader)])


def trace(session: Session, setting: str) -> None:
    """Prints every event as it happens. `trace last` prints those since the last choice that a person made."""
    if setting != "last":
        session.stepper.tracing = switched(setting, session.stepper.tracing)
        session.screen.say(f"Tracing is {'on' if session.stepper.tracing else 'off'}.")
        return
    moments, inquiry, reader = session.timeline.moments, _inquiry(session), session.seats.reader
    recent = range(max(0, len(moments) - 50), len(moments))
    first = next((at for at in reversed(recent) if not moments[at].entry.get("automatic")), max(0, len(moments) - 1))
    happenings = [each for at in range(first, len(moments)) for each in inquiry.happenings(at)]
    shown = inquiry.under_way if session.inside else happenings
    session.show([traced(each, reader) for each in shown if sees(reader, each.viewers)])


def _inquiry(session: Session) -> Inquiry:
    return Inquiry(session.timeline, session.sight, session.happenings_so_far(), session.secretive)


def why(session: Session, text: str) -> None:
    """The rules behind the last change, or behind a value, thing, field or rule. `why not CHOICE`: what forbids it."""
    first, _, rest = text.partition(" ")
    if first != "not":
        session.show(_inquiry(session).why(text))
        return
    session.require_choices()
    session.show(reasons(why_not(session.sight, session.game, unquoted(rest.strip()))))


def evaluate(session: Session, expression: str) -> None:
    """The value of any expression, with the running phases' values in reach."""
    sight = session.sight
    text = sight.contents_or_text(sight.evaluate(expression))
    session.screen.say(text[:_LONGEST_VALUE] + "…" * (len(text) > _LONGEST_VALUE) or '""')


def _labels(session: Session) -> Iterable[str]:
    return session.game.choices.labels if session.choices_in_sight else ()


def _routines(session: Session) -> Iterable[str]:
    return [*session.timeline.rules.compiled.events, *session.timeline.rules.compiled.rules]


VERBS = (
    Verb(step, "step [CHOICE]", _labels),
    Verb(next_turn, "next [CHOICE]", _labels),
    Verb(until, "until STOP", _routines),
    Verb(go_on, "continue"),
    Verb(set_break, "break [STOP]", _routines),
    Verb(watch, "watch [EXPRESSION]", declared_names),
    Verb(clear, "clear [N]", _set),
    Verb(where, "where"),
    Verb(trace, "trace [on|off|last]", lambda _: ("on", "off", "last")),
    Verb(why, "why [WHAT]", lambda session: ["not", *declared_names(session)]),
    Verb(evaluate, "eval EXPRESSION", declared_names),
)
