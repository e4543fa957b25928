"""Masks the parts of a label or a `show` text that read a secret, so that only those who know it read them.

Such a part is worked out twice: once for its value, and once with guards that note who could have worked it out.
"""

from collections.abc import Sequence

from attrs import evolve

from ... import ir
from ...runtime import guards, model, texts
from .. import low
from ..secrecy import SecretFacts
from .guards import SHADOW, InPlainSight, add_noting_guards


def mask_label(label: ir.Expression, heading: Sequence[ir.HeadingLine], facts: SecretFacts) -> ir.Expression:
    chosen = (line.value for line in heading if isinstance(line, ir.Choose) and _is_whole_zones(line.source))
    return _mask(label, facts, InPlainSight(places=frozenset(chosen), place_of_self=True))


def mask_show(text: ir.Expression, facts: SecretFacts) -> ir.Expression:
    return _mask(text, facts, InPlainSight(of_self=True))


def _is_whole_zones(source: ir.Expression) -> bool:
    if isinstance(source, ir.Combine) and source.operator == "+":
        return _is_whole_zones(source.left) and _is_whole_zones(source.right)
    return isinstance(source, ir.ZoneAsList) or isinstance(source.type, ir.ZoneOf)


def _mask(text: ir.Expression, facts: SecretFacts, known: InPlainSight) -> ir.Expression:
    if isinstance(text, ir.Text):
        parts = (part if isinstance(part, str) else _mask(part, facts, known) for part in text.parts)
        return evolve(text, parts=tuple(parts))
    guarded = add_noting_guards(text, facts, known) if facts.has_secrets else text
    return text if guarded is text else ir.CallRuntime(text.span, ir.TEXT, texts.masked, (text, _noted(guarded)))


def shadow_of(value: ir.Expression, facts: SecretFacts) -> ir.Expression:
    """An expression for who knows a value."""
    return _noted(add_noting_guards(value, facts, InPlainSight()))


def _noted(guarded: ir.Expression) -> ir.Expression:
    start = ir.CallRuntime(guarded.span, low.Native(model.Noting), guards.start_noting, ())
    return ir.CallRuntime(guarded.span, SHADOW, guards.stop_noting, (start, guarded))
