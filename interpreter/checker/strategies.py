"""A strategy's first line: its parameters, and the strategy that it extends."""

from ...grammar import nodes
from .. import ir
from .calls import match_arguments
from .context import Context, a
from .expressions import check
from .scope import Scope


def strategy_scope(context: Context, strategy: ir.Strategy) -> Scope:
    scope = Scope.of(context, strategy, "define")
    scope.names.update({parameter.name: parameter for parameter in strategy.parameters})
    return scope


def check_parameters(context: Context, strategy: ir.Strategy) -> None:
    """An argument has to be something that can be typed after `--bot`."""
    for parameter, node in zip(strategy.parameters, strategy.node.parameters, strict=True):
        found = context.type_of(parameter)
        if isinstance(found, ir.Kind) and found is not context.program.player:
            message = f"a strategy is given {a(found)} by its name, which stands for all its copies"
            hint = f"Write '{parameter.name}: name of {found}', and test it as in 'card.name is {parameter.name}'."
            context.set_type(parameter, context.error(node.type or node, message, hint))
        elif found not in (ir.NUMBER, ir.FLAG, ir.TEXT, ir.UNKNOWN) and not isinstance(found, ir.Enum):
            message = "a strategy's parameter is a number, a flag, a text, an enum value or the name of a card"
            hint = f"Write its type, as in '{parameter.name}: number' or '{parameter.name}: name of Card'."
            context.set_type(parameter, context.error(node.type or node, message, hint))


def check_base(context: Context, strategy: ir.Strategy) -> tuple[ir.Expression, ...]:
    """Finds the strategy that this one extends, and gives the argument for each of its parameters."""
    name, strategies = strategy.node.base, context.program.strategies
    if name is None:
        return ()
    base = strategies.get(name.text)
    if base is None:
        others = {word: each for word, each in strategies.items() if each is not strategy}
        hint = f"Declare it, or make '{strategy.name}' stand alone. A variant that removes it must remove both."
        context.unknown(name, f"there is no strategy '{name.text}' for '{strategy.name}' to extend", others, hint)
        return ()
    context.refer(name, base)
    if strategy in (lineage := base.lineage()):
        circle = " extends ".join(each.name for each in (strategy, *lineage))
        context.error(name, f"'{strategy.name}' extends itself", f"Break this circle: {circle}.")
        return ()
    strategy.base = base
    return match_arguments(strategy_scope(context, strategy), name, strategy.node.arguments, base.parameters, check)


def report_hidden_parameters(scope: Scope, strategy: ir.Strategy, line: nodes.Prefer) -> None:
    """A `prefer` line's own names would hide a parameter, and the bot would then ignore its argument."""
    for parameter in strategy.parameters:
        if (other := scope.names[parameter.name]) is not parameter:
            message = f"'{parameter.name}' is a parameter of '{strategy.name}', and also a value that this line can use"
            places = (parameter.span, "the parameter"), (other.span, "the value")
            scope.context.error(line.subject, message, "Rename the parameter.", *places)
