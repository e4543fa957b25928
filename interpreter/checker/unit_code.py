"""Finds the checked code of a symbol."""

from .. import ir
from .analysis import components


def code_of(program: ir.Program, unit: ir.Unit) -> list[ir.Node]:
    """Every node of a field's first value, a define, a phase, an action or a rule, with any parameters' defaults."""
    roots: list[ir.Node | None] = []
    match unit:
        case ir.Field():
            roots = [program.first_values.get(unit)]
        case ir.Define():
            roots = [*map(program.defaults.get, unit.parameters), *program.define_code[unit]]
        case ir.Phase():
            roots = [*map(program.defaults.get, unit.values), *program.phase_code[unit]]
        case ir.Action():
            roots = [program.action_code[unit]]
        case ir.Rule():
            roots = [program.rule_code.get(unit), program.modifier_code.get(unit)]
    return list(ir.walk(*roots))


def code_behind(program: ir.Program, value: ir.Expression | None) -> list[ir.Node]:
    """Every node of an expression, and of the defines that it calls directly or through others."""
    parts = list(ir.walk(value))
    defines = [part.define for part in parts if isinstance(part, ir.CallDefine)]
    return parts + [part for group in components(defines) for unit in group for part in code_of(program, unit)]
