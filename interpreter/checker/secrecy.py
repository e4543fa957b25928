"""Follows secrets through the code: things that not everyone sees, and chance whose result must not be narrated."""

from .. import ir
from .facts import unnarrowed
from .scope import Chance, Scope

_MAX_FOLLOWED = 64


def is_concealed(scope: Scope, value: ir.Expression) -> bool:
    """Whether an expression plainly gives things out of a hidden or private zone."""
    match value:
        case ir.ReadZone():
            return value.zone.visibility != "open"
        case (
            ir.Comprehension(item=inner) | ir.Earlier(value=inner) | ir.ZoneAsList(zone=inner) | ir.Narrow(thing=inner)
        ):
            return is_concealed(scope, inner)
        case ir.CallBuiltIn():
            first = min(value.arguments, key=lambda argument: (argument.span.line, argument.span.column))
            if isinstance(first, ir.MakeList) and first.span == value.span:  # several arguments, gathered in a list
                first = first.items[0]
            return is_concealed(scope, first)
    return _variable(value) in scope.context.concealed


def mark_seen(scope: Scope, things: ir.Expression) -> None:
    """Everyone has been shown these things, so a name that holds them is no longer a secret."""
    if variable := _variable(unnarrowed(things)):
        scope.context.concealed.discard(variable)


def _variable(value: ir.Expression) -> ir.Value | None:
    if isinstance(value, ir.ReadLocal):
        return value.local
    return value.value if isinstance(value, ir.ReadEventValue | ir.ReadResult) else None


def chance_behind(scope: Scope, value: ir.Expression) -> tuple[Chance, ...]:
    """The rolls and picks that a value is worked out from."""
    behind = scope.body.chance_behind
    reads = (part.local for part in ir.walk(value) if isinstance(part, ir.ReadLocal)) if behind else ()
    return tuple(dict.fromkeys(chance for local in reads for chance in behind.get(local, ())))


def pass_chance_on(scope: Scope, value: ir.Expression, local: ir.Value) -> None:
    """Notes that a local is worked out from this value."""
    if found := chance_behind(scope, value):
        behind = scope.body.chance_behind
        behind[local] = tuple(dict.fromkeys((*behind.get(local, ()), *found)))[:_MAX_FOLLOWED]


def keep_secret(scope: Scope, stored: ir.Expression) -> None:
    """A roll that goes where not everyone sees it must not be narrated either."""
    for chance in chance_behind(scope, stored):
        chance.secret = True
        note_secret_values(scope)


def note_secret_values(scope: Scope) -> None:
    if not scope.context.read_only:
        scope.program.secret_values = True
