"""Calls of defines, and the matching of arguments to parameters."""

from collections.abc import Sequence

from ...grammar import nodes
from .. import ir
from ..runtime.built_ins import BUILT_INS
from .built_in_calls import check_built_in_call
from .context import AnyParameter, a
from .fitting import store
from .lookup import lookup
from .names import implied_self, use
from .narrowing import as_entry
from .scope import CheckExpression, Scope

_FOREIGN_FUNCTIONS = {
    "len": "Write 'count(…)'.",
    "size": "Write 'count(…)'.",
    "range": "Write a range as '1..6'.",
    "str": 'Put the value in a text: "{value}".',
    "random": "Chance is a statement: 'roll', 'draw' or 'pick … at random'.",
}


def check_call(scope: Scope, node: nodes.Call, check: CheckExpression) -> ir.Expression:
    name, owner = node.name.text, None
    function: ir.Define | None = None
    value: ir.Value | None = None
    if node.owner is None:
        function = (scope.kind and scope.kind.function(name)) or scope.program.functions.get(name)
        value = lookup(scope, name)
    else:
        owner = check(scope, node.owner)
        if isinstance(owner.type, ir.Kind) and not owner.type.function(name):
            owner = as_entry(scope, node.owner, owner)
        if isinstance(owner.type, ir.Kind):
            function, value = owner.type.function(name), owner.type.member(name)
    if function is None and isinstance(value, ir.Define) and not node.arguments:
        function = value
    if function is not None:
        arguments = match_arguments(scope, node.name, node.arguments, function.root.parameters, check)
        if owner is None and function.kind is not None:
            owner = implied_self(scope, node.name.span)
        return ir.CallDefine(node.span, use(scope, node.name, function), function.root, owner, arguments)
    if owner is None and name in BUILT_INS:
        return check_built_in_call(scope, node, BUILT_INS[name], check)
    if value is not None:
        scope.context.error(node.name, f"'{name}' takes no arguments", "Leave out the brackets.")
    elif owner is None or owner.type is not ir.UNKNOWN:
        _report_unknown_function(scope, node.name, owner)
    return ir.Invalid(node.span, ir.UNKNOWN)


def _report_unknown_function(scope: Scope, node: nodes.Name, owner: ir.Expression | None) -> None:
    program, name = scope.program, node.text
    if owner is not None:
        hint = f"Write '{name}({owner.span.text})'." if name in BUILT_INS else ""
        kinds = owner.type.lineage() if isinstance(owner.type, ir.Kind) else ()
        known = [function for kind in kinds for function in kind.functions]
        scope.context.unknown(node, f"{a(owner.type)} has no '{name}'", known, hint)
        return
    hint = _FOREIGN_FUNCTIONS.get(name, "")
    if name in program.events:
        hint = f"'{name}' is a phase or action: run it with 'do'."
    known = [] if hint else [*program.functions, *BUILT_INS]
    scope.context.unknown(node, f"there is no function '{name}'", known, hint)


def match_arguments(
    scope: Scope,
    callee: nodes.Name,
    arguments: Sequence[nodes.Argument],
    parameters: Sequence[AnyParameter],
    check: CheckExpression,
) -> tuple[ir.Expression, ...]:
    """The argument for each parameter, in the parameters' order."""
    context, by_name = scope.context, {parameter.name: parameter for parameter in parameters}
    usage = f"It takes: {', '.join(by_name)}." if by_name else "It takes none."
    given: dict[str, ir.Expression] = {}
    mistakes = len(context.diagnostics)
    for place, argument in enumerate(arguments):
        value = check(scope, argument.value)
        if argument.name is None and place >= len(parameters):
            context.error(argument, f"this is one argument too many for '{callee.text}'", usage)
        elif argument.name is not None and argument.name.text not in by_name:
            context.unknown(argument.name, f"'{callee.text}' has no parameter '{argument.name.text}'", by_name, usage)
        else:
            parameter = by_name[argument.name.text] if argument.name else parameters[place]
            if argument.name:
                context.refer(argument.name, parameter)
            if parameter.name in given:
                context.error(argument, f"'{parameter.name}' is given twice")
            given[parameter.name] = store(scope, value, parameter)
    missing = [repr(each.name) for each in parameters if each.name not in given and not context.has_default(each)]
    if missing and (len(arguments) < len(parameters) or mistakes == len(context.diagnostics)):
        context.error(callee, f"'{callee.text}' needs {' and '.join(missing)}", usage)
    return tuple(given.get(each.name) or context.default(callee.span, each) for each in parameters)
