"""The faults that a search can find, and the names of the free checks, which apply to every rulebook."""

from attrs import field, frozen

from ....grammar.diagnostics import Diagnostic
from ....grammar.source import Span
from ...runtime.asking import waiting_question
from ...runtime.errors import Breach, RuleError
from ...runtime.model import State
from ...runtime.ordering import SHUFFLES

RULE_ERROR, DEAD_END, STALL = "no_rule_error", "no_dead_end", "no_stall"
ZONES, COPIES, SAVES, SECRETS = "one_zone_each", "copies_agree", "saves_agree", "secrets_stay_secret"
FREE_CHECKS = (RULE_ERROR, DEAD_END, STALL, ZONES, COPIES, SAVES, SECRETS, SHUFFLES)


@frozen
class Fault:
    """Two faults are equal if they are the same mistake in the rulebook, even when different games show them."""

    sort: str
    """`invariant`, `free`, `scenario`, `possible` or `unfinished`."""
    name: str
    line: str = ""
    """For a rule error, its file and line, which distinguish it from other rule errors."""
    message: str = field(default="", eq=False)
    place: str = field(default="", eq=False)
    text: str = field(default="", eq=False)
    """The message with its line of the rulebook, and any values and hints."""
    values: tuple[tuple[str, str], ...] = field(default=(), eq=False)
    deal: tuple[int, int] | None = field(default=None, eq=False)
    """For a leak, the seat and the seed of the fresh deal that showed it."""
    other_options: bool = False
    """For a `possible` line, that it came true in a game whose options the search had changed."""

    @property
    def is_failure(self) -> bool:
        """Whether a game that shows it fails the test."""
        return self.sort not in ("possible", "unfinished")


RUNAWAY = Fault("free", RULE_ERROR, "runaway")
"""An endless loop between two decisions. The step limit can stop it on any line, so all count as one fault."""

LOW_STEP_LIMIT = 20_000
"""The step limit once an endless loop has been found, since each one takes seconds to reach the real limit."""


def diagnosed(
    sort: str, name: str, diagnostic: Diagnostic, line: str = "", deal: tuple[int, int] | None = None
) -> Fault:
    return Fault(sort, name, line, diagnostic.message, str(diagnostic.span), str(diagnostic), (), deal)


def asked_at(state: State) -> Span:
    return (waiting_question(state) or state.compiled.main).span


def of_breach(breach: Breach) -> Fault:
    found = breach.diagnostic
    sort = "free" if breach.name == SHUFFLES else "invariant"
    return Fault(sort, breach.name, "", found.message, str(found.span), str(found), breach.values)


def of_error(error: RuleError) -> Fault:
    found = error.diagnostic
    if found.message.endswith("between two decisions"):
        return diagnosed("free", RULE_ERROR, found, RUNAWAY.line)
    name = DEAD_END if found.message.endswith("has no legal choice") else RULE_ERROR
    return diagnosed("free", name, found, f"{found.span.source.name}:{found.span.line}")
