"""Turns an error raised in play into a `RuleError`, with the rulebook's line and what was running."""

from collections.abc import Sequence

from ...grammar.diagnostics import Diagnostic
from ...grammar.source import NOWHERE
from .errors import RuleError, UnlocatedError, circular, out_of_memory
from .model import Routine, State
from .sites import span_of

RULE_FAILURES = (UnlocatedError, MemoryError, RecursionError)
"""What a rulebook can cause: a failed check, or Python running out of memory or stack before a limit is reached."""

PLAY_ERRORS = (*RULE_FAILURES, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""The errors that are given a line of the rulebook. Those that are not `RULE_FAILURES` are bugs in Rulebones."""

UNFORESEEN = "Rulebones cannot carry out this line"

_CHAIN_SHOWN = 12


def rule_error(state: State, error: Exception) -> Exception:
    """The rule error behind one of `PLAY_ERRORS`, or the error itself if the rules are not to blame."""
    site = span_of(error)
    cause = error if isinstance(error, UnlocatedError) else _translate(error, site is not None)
    if cause is None:
        return error
    running = state.running()
    span = cause.span or site or (running[-1].span if running else NOWHERE)
    hint = "\n".join(filter(None, [cause.hint, _chain_text(running)]))
    return RuleError(Diagnostic(span, cause.message, hint), tuple(routine.name for routine in running))


def _translate(error: Exception, in_rules: bool) -> UnlocatedError | None:
    """Generated code checks all that a rulebook can get wrong, so Python's own errors mean a limit or a bug."""
    if isinstance(error, RecursionError):
        return circular()
    if isinstance(error, MemoryError):
        return out_of_memory()
    if not in_rules or type(error).__module__ != "builtins":
        return None  # an oracle or a watcher may have errors of its own
    hint = "This is a fault in Rulebones. Saying the same thing in another way may get round it."
    return UnlocatedError(f"{UNFORESEEN} ({type(error).__name__}: {error})", hint)


def _chain_text(running: Sequence[Routine]) -> str:
    names = [routine.name for routine in running]
    if len(names) > _CHAIN_SHOWN:
        names[_CHAIN_SHOWN // 2 : -_CHAIN_SHOWN // 2] = [f"… {len(names) - _CHAIN_SHOWN} more …"]
    return f"While running: {' > '.join(names)}" if names else ""
