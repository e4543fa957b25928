"""Finds the checked code of a symbol."""

from .. import ir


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
