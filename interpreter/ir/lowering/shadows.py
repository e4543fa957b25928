"""Lowers the keeping of shadows, which say who knows the value of a name (see `runtime/shadows.py`).

A local's shadow is another local, and that of a track or a parameter is a slot. Apart from private tracks, only the
names that `checker/secrecy.py` singles out have one, so code that passes no secrets on is left as it is.
"""

from collections.abc import Callable

from attrs import evolve

from ... import ir
from ...runtime import shadows, stack
from .. import low
from ..passes.guards import SHADOW
from ..passes.masking import shadow_of
from ..secrecy import Name, break_tests, names_set_under, names_told, tested_by
from . import reads
from .building import At, Operand
from .context import Context

_BREAKING = ir.Local("breaking")
"""The key, in `Context.variables`, of the shadow of the tests that could have left the innermost loop so far."""


def read(code: Context, name: Name | ir.ReadField) -> low.Expression:
    at = At(name.span)
    match name:
        case ir.ReadField():
            return at.slot(code.layout.fields[name.field].slot + 1)
        case ir.ReadLocal():
            return at.value(_variable(code, name.local))
        case ir.ReadResult():
            kept = reads.owner(code, at, name.result, name.value.name)
            return at.item(kept, name.value.place + len(name.value.owner.values), optional=True)
        case ir.ReadEventValue():  # a move that has not been made is in no slot
            return at.value(None) if name.value in code.variables else at.slot(code.layout.shadow_slots[name.value])
    return at.call(shadows.in_slot, _shared_slot(code, name))


def write(code: Context, name: ir.Place, shadow: Operand) -> low.Block:
    """Does nothing for a name that has no shadow."""
    at = At(name.span)
    if isinstance(name, ir.ReadLocal):
        variable = _variable(code, name.local)
        return (at.assign(variable, shadow),) if variable else ()
    if isinstance(name, ir.ReadField) or not (name.value.private or code.linkage.secrets.is_followed(name)):
        return ()
    if isinstance(name, ir.ReadPhaseValue):
        return (at.run(shadows.put_in_slot, _shared_slot(code, name), shadow),)
    return (low.Store(at.span, at.slot(code.layout.shadow_slots[name.value]), at.value(shadow)),)


def _variable(code: Context, local: ir.Value) -> low.Variable | None:
    shadow = code.program.secret_flow.shadows.get(local)
    return code.variables.get(shadow) if shadow else None


def _shared_slot(code: Context, name: ir.ReadPhaseValue) -> low.Expression:
    at, among = At(name.span), name.value.among
    phases = at.tuple_of(*(at.record(code.layout.events[value.owner]) for value in among))
    return at.call(stack.slot_of, phases, at.tuple_of(*(code.layout.shadow_slots.get(value, -1) for value in among)))


def are_kept(code: Context) -> bool:
    """Guarded code reads no secrets, and a define's names are never shown. A scenario or an edit hides nothing."""
    return code.linkage.secrets.has_secrets and not code.mode.guarded and isinstance(code.unit, ir.Event | ir.Rule)


def _noted(code: Context, value: ir.Expression) -> low.Expression:
    """Who knows an expression's value."""
    facts = code.linkage.secrets
    return code.expression(shadow_of(value, facts)) if facts.may_be_secret(value) else At(value.span).value(None)


def _is_followed(code: Context, name: ir.Place) -> bool:
    return isinstance(name, Name) and code.linkage.secrets.is_followed(name)


def with_plain_loop(code: Context, node: ir.Statement) -> ir.Statement:
    """Makes an `if` of a `for` loop's filter that may read a secret, so that it is treated like any other test."""
    if type(node) is ir.For and node.condition and code.linkage.secrets.may_be_secret(node.condition):
        test = ir.If(node.span, (ir.Branch(node.span, node.condition, node.body),))
        return evolve(node, condition=None, body=(test,))
    return node


def around(code: Context, node: ir.Statement) -> tuple[low.Block, low.Block]:
    """What goes before a statement, and what then has to follow it. Call it before the statement is lowered."""
    at, start = At(node.span), list[low.Statement]()
    if isinstance(node, ir.Let | ir.For) and node.local in code.program.secret_flow.shadows:
        start += _declare(code, node.local, _noted(code, node.value if isinstance(node, ir.Let) else node.source))
    start += (line for name in names_told(node) for line in write(code, name, None))
    if isinstance(node, ir.Change):
        start += _change(code, node)
    elif isinstance(node, ir.Do):
        start += _pass_arguments(code, node)
    elif isinstance(node, ir.Ask) and node.secretly:
        start.append(at.notify("asking_secretly"))
    test = tested_by(node)
    if test is None or not code.linkage.secrets.may_be_secret(test):
        return tuple(start), ()
    start += () if isinstance(node, ir.While) else report_test(code, test)
    # A name that is changed only if a secret test holds tells how the test came out, even if it is not changed.
    swayed, shadow = [name for name in names_set_under(node) if _is_followed(code, name)], low.Variable(SHADOW)
    start += [at.declare(shadow, _noted(code, test))] if swayed else []
    if ir.breaks_out((node,)) and (breaking := code.variables.get(_BREAKING)):
        start.append(at.assign(breaking, at.call(shadows.both, breaking, _noted(code, test))))
    return tuple(start), _swayed_by(code, swayed, shadow)


def _swayed_by(code: Context, names: list[ir.Place], shadow: low.Variable) -> low.Block:
    both = ((name, At(name.span).call(shadows.both, read(code, name), shadow)) for name in names)
    return tuple([line for name, new in both for line in write(code, name, new)])


def with_breaks(code: Context, loop: ir.Loop, lower: Callable[[], low.Block]) -> low.Block:
    """A name that a loop changes tells how far the loop went, which is a secret if a secret test could leave it."""
    swayed = [name for name in names_set_under(loop) if _is_followed(code, name)]
    tests = [*break_tests(loop.body)] if swayed else []
    outer = code.variables.pop(_BREAKING, None)
    if any(map(code.linkage.secrets.may_be_secret, tests)):
        shadow = code.variables[_BREAKING] = low.Variable(SHADOW)
        body = (At(loop.span).declare(shadow, None), *lower(), *_swayed_by(code, swayed, shadow))
        del code.variables[_BREAKING]
    else:
        body = lower()
    code.variables.update({_BREAKING: outer} if outer else {})
    return body


def report_test(code: Context, test: ir.Expression | None) -> low.Block:
    """Tells a tracer who could know how a test comes out, since the lines that run next would give that away."""
    facts = code.linkage.secrets
    if test is None or not (are_kept(code) and facts.has_rivals_secrets and facts.may_be_secret(test)):
        return ()
    at = At(test.span)
    watcher = at.state("watcher", optional=True)
    is_traced = at.both(at.is_present(watcher), at.attribute(watcher, "traces"))
    return (at.when(is_traced, at.notify("tested", _noted(code, test))),)


def _declare(code: Context, local: ir.Local, value: Operand) -> low.Block:
    shadow = code.program.secret_flow.shadows[local]
    variable = code.variables[shadow] = low.Variable(SHADOW, True, shadow)
    return (At(local.span).declare(variable, value),)


def _change(code: Context, node: ir.Change) -> low.Block:
    at, target = At(node.span), node.target
    if isinstance(target, ir.ReadField):
        return _entrust(code, target, node.value) if target.field.private else ()
    if not _is_followed(code, target):
        return ()
    shadow = _noted(code, node.value)
    if not isinstance(node, ir.Set):
        shadow = at.call(shadows.both, read(code, target), shadow)
    return write(code, target, shadow)


def _entrust(code: Context, track: ir.ReadField, value: ir.Expression) -> low.Block:
    """A player learns what is put in their private track. Of a roll, its total or its faces will do."""
    if isinstance(value, ir.ReadAmount | ir.ReadProperty) and value.owner.type is ir.ROLL:
        value = value.owner
    name = ir.unnarrowed(value)
    if track.owner is None or not isinstance(name, ir.Place) or not _is_followed(code, name):
        return ()
    return write(code, name, At(name.span).call(shadows.entrusted, read(code, name), code.expression(track.owner)))


def _pass_arguments(code: Context, node: ir.Do) -> low.Block:
    at, followed = At(node.span), code.program.secret_flow.followed
    if followed.isdisjoint(node.event.parameters):
        return ()
    given = zip(node.event.parameters, node.arguments, strict=True)
    noted = (_noted(code, argument) if value in followed else None for value, argument in given)
    passed = low.Store(at.span, at.state("shadows"), at.tuple_of(*noted))
    return (passed, *([at.run(shadows.proceed_with, at.record(code.layout.events[node.event]))] * node.proceeds))


def of_new_local(code: Context, node: ir.Statement, asked: ir.Local | None = None) -> low.Block:
    """Gives a shadow to a statement's new local, unless `around` did. `asked` is the player of an `ask each`."""
    at = At(node.span)
    if isinstance(node, ir.Ask):
        local = node.wanted.local if node.wanted else None
    else:
        local = node.local if isinstance(node, ir.Draw | ir.Peek | ir.Create | ir.RollDice | ir.Pick) else None
    if local is None or local not in code.program.secret_flow.shadows or not are_kept(code):
        return ()
    shadow: Operand = None
    if isinstance(node, ir.Ask) and node.secretly:
        player = code.variables[asked] if asked else at.item(at.state("players"), at.state("seat"))
        shadow = at.call(shadows.known_to, player)
    elif isinstance(node, ir.RollDice | ir.Pick) and node.secret:
        shadow = at.call(shadows.known_to, None)
    return _declare(code, local, shadow)
