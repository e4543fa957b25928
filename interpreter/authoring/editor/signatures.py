"""Describes what a name refers to in one line, for hover and completion."""

from ... import ir
from ...checker import Referent
from ...loading.names import keyword
from ...runtime.built_ins import BuiltIn


def signature(referent: Referent) -> str:
    """Gives the keyword that declares it, its name, its parameters and its type."""
    match referent:
        case BuiltIn():
            return referent.usage
        case ir.Kind() | ir.Enum() | ir.Rule() if referent.node is not None:
            return referent.node.span.text
        case ir.Action():
            phases = ", ".join(phase.name for phase in referent.phases)
            return f"action {referent.name}{_parameters(referent)} during {phases}"
        case ir.Phase():
            return f"phase {referent.name}{_parameters(referent)}"
        case ir.Ability():
            return f"ability {referent.name}{_parameters(referent)} of {referent.kind}"
        case ir.Strategy():
            return f"strategy {referent.heading}" + (f" extends {referent.base.name}" if referent.base else "")
        case ir.Value():
            owner = f"{referent.kind}." if isinstance(referent, ir.Member) and referent.kind else ""
            takes = _parameters(referent) if isinstance(referent, ir.Define) else ""
            return f"{_keyword(referent)} {owner}{referent.name}{takes}{_annotation(referent)}".lstrip()
    return f"{_keyword(referent)} {referent.name}".lstrip()


def _keyword(symbol: ir.Symbol) -> str:
    """The keyword that declares a symbol, or "" if it has no line of its own."""
    match symbol:
        case ir.Option() | ir.Field() | ir.Zone() | ir.Define() | ir.Term():
            return keyword(symbol.node)
        case ir.Invariant() | ir.Scenario() | ir.Possible() | ir.Metric() | ir.Board():
            return keyword(symbol.node)
        case ir.Constant(type=ir.DIE):
            return "die"
        case ir.EventValue() if symbol in symbol.owner.tracks:
            return "track"
        case ir.PhaseValue():
            return _keyword(symbol.among[0])
    return ""


def _parameters(owner: ir.Event | ir.Ability | ir.Define) -> str:
    return f"({', '.join(each.name + _annotation(each) for each in owner.parameters)})" if owner.parameters else ""


def _annotation(value: ir.Value) -> str:
    found = (value.root if isinstance(value, ir.Member) else value).type
    return "" if found is ir.UNKNOWN else f": {found}"
