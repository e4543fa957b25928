"""The names that are in scope at a line of the rules, with their values and the expressions that gave them."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import evolve, field, frozen

from ... import ir
from ...ir.lowering import LIVE, THIS
from ...runtime.model import Live, Thing, Value
from .written import as_written, variable


class Thunk(NamedTuple):
    """An expression with the environment to work it out in."""

    node: ir.Expression
    env: "Environment"


@frozen
class Environment:
    values: Mapping[ir.Value, Value | Live] = field(factory=dict)
    origins: Mapping[ir.Value, Thunk] = field(factory=dict)
    """The expression that gave each name its value. A local with an origin and no value could not be worked out."""
    aliases: frozenset[ir.Value] = frozenset()
    """The names that an explanation replaces with their origins, such as a parameter with its argument."""
    secrets: frozenset[ir.Value] = frozenset()
    """The names whose values the reader may not know."""

    @property
    def this(self) -> Thing | None:
        """The thing that owns the rule, action or define."""
        return thing if isinstance(thing := self.values.get(THIS), Thing) else None

    def with_value(self, name: ir.Value, value: Value | Live) -> "Environment":
        return evolve(self, values={**self.values, name: value})

    def with_origin(self, name: ir.Value, origin: Thunk, *, is_alias: bool = False) -> "Environment":
        aliases = self.aliases | {name} if is_alias else self.aliases
        return evolve(self, origins={**self.origins, name: origin}, aliases=aliases)

    def origin_of(self, node: ir.Expression) -> Thunk | None:
        """Where its value came from, if the expression is a name and that is known."""
        name = variable(as_written(node))
        if name is None:
            return None
        names = name.among if isinstance(name, ir.PhaseValue) else (name,)
        return next((self.origins[each] for each in names if each in self.origins), None)


def environment_of(behaviour: ir.Behaviour, live: Live) -> Environment:
    """The environment at the start of a rule or an action that is in force."""
    return Environment({LIVE: live, THIS: live.owner} if behaviour.kind else {})
