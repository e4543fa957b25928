"""Lambda lifting: makes each `Inline` a function of its own, which is passed the variables that it reads."""

from ... import ir
from .. import low


def lift_inlines(definition: low.Definition) -> list[low.Definition]:
    found: list[low.Definition] = []

    def visit(node: ir.Node) -> ir.Node:
        if isinstance(node, low.Read | low.Constant):
            return node
        if not isinstance(node, low.Inline):
            return ir.map_children(node, visit)
        body, span = block(node.body), node.span
        used = tuple(low.free_variables(body))
        function = low.Function(span, used, node.type, lambda: body, node.optional)
        found.append(low.Definition(function, body))
        return low.Invoke(span, function, low.Read(span, low.STATE), tuple([low.Read(span, each) for each in used]))

    def block(body: low.Block) -> low.Block:
        # What a function returns last needs no function to itself.
        if body and isinstance(last := body[-1], low.Return) and isinstance(last.value, low.Inline):
            return block(body[:-1] + last.value.body)
        return tuple([ir.rewritten(node, visit) for node in body])

    return [low.Definition(definition.function, block(definition.body)), *found]
