"""What tests such as `x is Mage` have shown, and what may have run since."""

from attrs import define, field, frozen

from ...grammar import nodes
from .. import ir

Effect = ir.Change | ir.Do | ir.Ask

_LONGEST_SEARCH = 1_000


@define(eq=False)
class Point:
    """A node of a control-flow graph whose edges point backwards."""

    before: list["Point"] = field(factory=list)
    effect: Effect | None = None
    """The statement that has just run."""


@frozen
class CallPath:
    """A call. Two are the same if they are written alike and their names mean the same."""

    call: nodes.Call
    reads: frozenset[ir.Value]


Path = tuple[ir.Value | CallPath | str, ...]
"""A name, `self` or a call, and the fields that are read from it."""


@frozen
class Fact:
    kind: ir.Kind
    tested_at: Point
    reliable: bool = True
    """The test proves the kind, and the code that sees this fact cannot run without passing it."""


Facts = dict[Path, Fact]
"""A path that ends `"name", "Wand"` says that its thing has that name."""


@define(eq=False)
class Narrowed(ir.Narrow):
    """An expression whose type was narrowed. `kind_checks` replaces these with the `ir.Narrow`s that are needed."""

    fact: Fact | None
    """There is none for a deck entry that was just looked up by its name."""
    used_at: Point

    def effects_since_test(self) -> list[Effect] | None:
        """The statements that may have run between the test and this use, or `None` if they are too many to list."""
        if self.fact is None:
            return []
        points = [] if self.used_at is self.fact.tested_at else [self.used_at]
        seen = {self.fact.tested_at, self.used_at}
        for point in points:
            if len(points) > _LONGEST_SEARCH:
                return None
            points += (earlier for earlier in dict.fromkeys(point.before) if earlier not in seen)
            seen.update(point.before)
        return [point.effect for point in points if point.effect is not None]


def unnarrowed(value: ir.Expression) -> ir.Expression:
    while isinstance(value, Narrowed):
        value = value.thing
    return value
