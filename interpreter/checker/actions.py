"""Actions. The heading says which choices there are, and the body carries one out."""

from functools import partial
from itertools import takewhile

from attrs import evolve

from ...grammar import nodes
from .. import ir
from ..runtime import limits
from .asking import check_note
from .changes import check_let
from .context import Context
from .expressions import check_condition, check_items, check_optional
from .narrowing import facts_when
from .scope import Scope
from .statements import check_block
from .syntax import free_names

_HeadingLine = nodes.Let | nodes.Choose | nodes.Require


class ActionChecker:
    """Checks one action in two steps, since other code may need the types of its `choose` names first."""

    def __init__(self, context: Context, action: ir.Action) -> None:
        """Splits the action into its parts, and declares its parameters."""
        self._context, self._action = context, action
        self._scope: Scope | None = None
        self._checked_heading: tuple[ir.HeadingLine, ...] = ()
        node = action.node
        opening = list(takewhile(lambda line: isinstance(line, _HeadingLine | nodes.Note), node.body))
        self._notes = [line for line in opening if isinstance(line, nodes.Note)]
        self._heading = heading = [line for line in opening if isinstance(line, _HeadingLine)]
        self._body = node.body[len(opening) :]
        worded = {name for text in [node.label, *self._notes] if text for name in free_names(text)}
        while heading and isinstance(last := heading[-1], nodes.Let) and last.name.text not in worded:
            self._body = (heading.pop(), *self._body)
        self._chosen = self._declare_parameters()
        if node.condition is not None:
            is_late = not free_names(node.condition).isdisjoint(value.name for value in self._chosen)
            heading.insert(len(heading) if is_late else 0, nodes.Require(node.condition, span=node.condition.span))

    def _declare_parameters(self) -> list[ir.EventValue]:
        """Gives the value of each `choose` line, even one whose name is taken."""
        context, action, chosen = self._context, self._action, []
        by_name: dict[str, ir.EventValue] = {}
        for line in self._heading:
            if isinstance(line, nodes.Choose):
                value = ir.EventValue(line.name.text, action, len(by_name), span=line.name.span, changes=True)
                context.pending[value] = partial(self._chosen_type, value)
                context.declare(by_name, value)
                chosen.append(value)
        action.parameters = tuple(by_name.values())
        # A `choose` that comes too late is reported once, not again wherever its name is used before it.
        context.doubtful |= {line.name.text for line in self._body if isinstance(line, nodes.Choose)}
        if len(by_name) > limits.LOOPS:
            context.error(action.span, f"this passes the limit of {limits.LOOPS} 'choose' lines")
        return chosen

    def _chosen_type(self, value: ir.EventValue) -> ir.Type:
        self._check_heading()
        return value.type

    def _check_heading(self) -> Scope:
        """Gives the scope that the rest of the action sees."""
        if self._scope is not None:
            return self._scope
        context, action = self._context, self._action
        scope = self._scope = Scope.of(context, action, "play").see_phases_of(action).own(action.kind, action.ability)
        if len(action.phases) < len(set(action.node.during)):
            # A phase is misspelt, so whatever it would have brought into view is in doubt too.
            context.doubtful |= {part.text for part in nodes.walk(action.node) if isinstance(part, nodes.Name)}
        chosen = iter(self._chosen)
        lines: list[ir.HeadingLine] = []
        for line in self._heading:
            if isinstance(line, nodes.Let):
                lines.append(check_let(scope, line))
                continue
            if isinstance(line, nodes.Choose):
                lines.append(_check_choose(scope, line, next(chosen)))
            else:
                condition = check_condition(scope, line.condition)
                lines.append(ir.Require(line.span, condition, check_optional(scope, line.reason)))
            # A refused choice is still labelled, and a `do` of the action skips these tests.
            shown = facts_when(scope, line.condition)
            scope.facts.update({path: evolve(fact, reliable=False) for path, fact in shown.items()})
        self._checked_heading = tuple(lines)
        for value in action.parameters:
            if fact := scope.facts.get((value,)):
                value.type = fact.kind
                context.narrowing_units.add(action)
        return scope

    def check(self) -> None:
        scope, node = self._check_heading(), self._action.node
        label = check_optional(scope, node.label)
        notes = tuple(check_note(scope, note) for note in self._notes)
        body = check_block(scope.inner(), self._body)
        scope.program.action_code[self._action] = ir.ActionCode(node.span, self._checked_heading, label, notes, body)


def _check_choose(scope: Scope, node: nodes.Choose, value: ir.EventValue) -> ir.Choose:
    source, item = check_items(scope, node.source, "'choose'")
    scope.context.set_type(value, item)
    scope.names[value.name] = value
    return ir.Choose(node.span, value, source, check_condition(scope, node.condition) if node.condition else None)
