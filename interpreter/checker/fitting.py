"""Fits a checked expression to the type that its place wants, or says why it does not fit."""

from collections.abc import Sequence

from .. import ir
from .context import a
from .scope import Scope


def own_type(value: ir.Expression) -> ir.Type:
    """Its type as it is written, before any conversion."""
    return value.zone.type if isinstance(value, ir.ZoneAsList) else value.type


def _converted(value: ir.Expression, wanted: ir.Type) -> tuple[ir.Expression, ir.Type]:
    if isinstance(wanted, ir.ListOf):
        value = ir.as_list(value)
        return value, value.type
    return value, own_type(value)


def conform(scope: Scope, value: ir.Expression, wanted: ir.Type, who: str) -> ir.Expression:
    """`who` is how a message names the keyword or function that wants the type."""
    if value.type is wanted:
        return value
    value, found = _converted(value, wanted)
    if not ir.fits(found, wanted):
        mismatch(scope, value, f"{who} needs {a(wanted)}", wanted)
    return value


def unify(scope: Scope, values: Sequence[ir.Expression], why: str) -> tuple[ir.Type, tuple[ir.Expression, ...]]:
    """The one type of several values, and the values converted to it."""
    result: ir.Type = ir.NOTHING
    for value in values:
        both = value.type if result is ir.NOTHING else ir.join(result, value.type)
        if both is None:
            return scope.context.error(value, f"{why}: this is {a(value.type)}, after {a(result)}"), tuple(values)
        result = both
    return result, tuple(map(ir.as_list, values) if isinstance(result, ir.ListOf) else values)


def store(scope: Scope, value: ir.Expression, target: ir.Value, *, as_item: bool = False) -> ir.Expression:
    """A value is put in a name, or with `as_item` in the list there. A name with no written type widens to take it."""
    context = scope.context
    wanted = context.type_of(target)
    value, given = (value, ir.ListOf(value.type)) if as_item else _converted(value, wanted)
    if isinstance(target, ir.PhaseValue):
        _settle_blanks(scope, target, ir.join(wanted, given))
    if not ir.fits(given, wanted):
        wider = ir.join(wanted, given) if target in context.widenable and not context.read_only else None
        unrelated = isinstance(given, ir.Kind) and not ir.can_equal(wanted, given)
        if wider is not None and wider != wanted and not unrelated:
            context.widen(target, wider, scope.kind)
        else:
            mismatch(scope, value, f"'{target.name}' is {a(wanted)}", wanted)
    return value


def _settle_blanks(scope: Scope, shared: ir.PhaseValue, stored: ir.Type | None) -> None:
    """Where one of an action's phases starts the value as `none` or `[]`, it takes its type from what is stored."""
    for value in shared.among:
        is_blank = ir.innermost(value.type) in (ir.NONE, ir.NOTHING) and value in scope.context.widenable
        if is_blank and stored is not None and not ir.fits(stored, value.type):
            scope.context.widen(value, stored)


def item_type(scope: Scope, source: ir.Expression, who: str) -> ir.Type:
    """What a list or a zone holds."""
    if source.type is ir.NUMBER:
        hint = f"Did you mean '1..{source.span.text}'?"
        return scope.context.error(source, f"{who} needs a list or a zone, but this is a number", hint)
    return ir.item_of(source.type) or mismatch(scope, source, f"{who} needs a list or a zone")


def mismatch(scope: Scope, value: ir.Expression, need: str, wanted: ir.Type | None = None) -> ir.Type:
    found = own_type(value)
    if found is ir.UNKNOWN:
        return ir.UNKNOWN
    written = value.span.text
    hint = advice(written, found, wanted)
    if found is ir.ROLL and need.endswith("needs a list or a zone"):
        hint = f"The dice of a roll are '{written}.faces', and their numbers are '{_numbers_on(written, found)}'."
    return scope.context.error(value, f"{need}, but this is {a(found)}", hint)


def advice(written: str, found: ir.Type, wanted: ir.Type | None) -> str:
    """A hint on how to get from one type to the other."""
    several = isinstance(found, ir.ListOf | ir.ZoneOf)
    if isinstance(found, ir.TableOf) and wanted not in (ir.TEXT, ir.FLAG) and not isinstance(wanted, ir.TableOf):
        return f"Did you mean '{written}[key]', 'values({written})' or '[key for key in {written}]'?"
    if wanted is ir.FLAG:
        test = "not empty({})" if several else "{} > 0" if found is ir.NUMBER else "{} is not none"
        test = "{} is not blank" if found is ir.ROLL else '{} is not ""' if found is ir.TEXT else test
        return f"Did you mean '{test.format(written)}'?"
    if wanted is ir.NUMBER and (several or found is ir.ROLL):
        return f"Did you mean '{f'count({written})' if several else f'{written}.pips'}'?"
    if wanted is ir.NUMBER and isinstance(found, ir.Kind):
        numbers = [name for name, member in found.all_members().items() if member.type is ir.NUMBER]
        return f"Did you mean '{written}.{numbers[0]}'?" if numbers else ""
    if wanted is ir.TEXT:
        return f'Write it in a text: "{{{written}}}".'
    if isinstance(found, ir.Kind) and isinstance(wanted, ir.Kind) and wanted.is_a(found):
        return f"Test '{written} is {wanted}' first."
    if wanted == ir.ListOf(ir.NUMBER) and (listed := _numbers_on(written, found)):
        return f"Did you mean '{listed}'?"
    if isinstance(wanted, ir.ListOf) and ir.fits(found, wanted.item):
        return f"Did you mean '[{written}]'?"
    if several and wanted is not None and ir.fits(ir.item_of(found) or ir.UNKNOWN, wanted):
        return f"Did you mean 'first({written})'?"
    return ""


def _numbers_on(written: str, found: ir.Type) -> str:
    """How to write a list of the numbers on some dice or things."""
    item = ir.item_of(found)
    if ir.ROLL in (found, item):
        return f"[f.pips for f in {written}{'.faces' if found is ir.ROLL else ''}]"
    members = item.all_members() if isinstance(item, ir.Kind) else {}
    return next((f"[x.{name} for x in {written}]" for name, member in members.items() if member.type is ir.NUMBER), "")
