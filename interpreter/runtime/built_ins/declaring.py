"""How a built-in function is declared.

Each is a Python function, called its body, with the `built_in` decorator. The checker reads `takes` and `gives`, the
language server reads `usage` and `description`, and the passes read the rest. A body may take the state before its
arguments. It is never given `none` unless that parameter's annotation allows it.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import TypeVar

from attrs import define

Body = TypeVar("Body", bound=Callable[..., object])


class Takes(Enum):
    """What an argument must be. Wherever a list is wanted, a zone will do."""

    NUMBER = auto()
    TEXT = auto()
    SYMBOL = auto()
    ROLL = auto()
    DIE = auto()
    THING = auto()
    PLAYER = auto()
    PLACE = auto()
    """A cell of a grid, or a place on a map."""
    PLACES = auto()
    ZONE = auto()
    GRID = auto()
    LIST = auto()
    """A list of anything. If the function has one more argument, the two may be written in either order."""
    THINGS = auto()
    """Like `LIST`, but the items must be things."""
    TABLE = auto()
    ITEM = auto()
    """Something that the list could hold."""
    AMOUNTS = auto()
    """A list of numbers, of rolls, or of tables of numbers."""
    FLAGS = auto()
    ORDERED = auto()
    """A list of values that can be compared, or several such values as arguments of their own."""
    KEYED = auto()
    """A list of values that can be compared, or a comprehension with `by`. The body is given items and keys."""
    ABILITY = auto()
    EVENT = auto()
    ACTION = auto()
    PAST_VALUE = auto()
    """Any expression, to be worked out in the game as it was when the invariant's event began."""


class Gives(Enum):
    NUMBER = auto()
    FLAG = auto()
    TEXT = auto()
    TEXTS = auto()
    ROLL = auto()
    ROLLS = auto()
    PLAYER = auto()
    ITEM = auto()
    """One of the first argument's items."""
    ITEMS = auto()
    VALUES = auto()
    """A list of what its table holds."""
    TOTAL = auto()
    """A roll for a list of rolls, a table for a list of tables, and else a number."""
    CELL = auto()
    """A cell of the grid."""
    PLACES = auto()
    """Cells or places of the board that it was given, or that its arguments are on."""
    LINES = auto()
    """A list of lists of cells."""
    GROUPS = auto()
    """A list of lists of cells or places."""
    ARGUMENT = auto()
    """The type of its argument."""


class Order(Enum):
    """How the result depends on the order of the first argument, which matters if that is a shuffled zone."""

    READ = auto()
    """The result may depend on the whole order."""
    IGNORED = auto()
    """The result is the same in any order."""
    KEPT = auto()
    """The result has the same items, so the order matters only if the result's does."""
    SORTED = auto()
    """The order matters only among items whose keys tie."""
    POSITION = auto()
    """The function reads some places, and the rest may stay undecided."""
    REST = auto()
    """The function drops the top places, so those must be decided, and gives the other items."""
    SEARCH = auto()
    """The function finds the first thing with a name, so the order matters only if things of that name differ."""


@define(eq=False)
class BuiltIn:
    usage: str
    """Such as `take(list, number)`."""
    takes: tuple[Takes, ...]
    gives: Gives
    description: str
    body: Callable[..., object]
    order: Order = Order.READ
    distinct: bool = False
    """Whether its result is a list that never holds an item twice."""
    zone_body: Callable[..., object] | None = None
    """The body for a zone whose order may be undecided. Its last argument says whether it may decide the order."""
    roll_body: Callable[..., object] | None = None
    """The body for a list of rolls."""
    map_body: Callable[..., object] | None = None
    """The body for places on a map."""
    longer: "BuiltIn | None" = None
    """The function of the same name that takes one more argument."""

    @property
    def name(self) -> str:
        """Empty for a function that the checker writes in place of other syntax, such as `table[key]`."""
        name, bracket, _ = self.usage.partition("(")
        return name if bracket else ""

    def __repr__(self) -> str:
        return f"<built-in {self.usage}>"


BUILT_INS: dict[str, BuiltIn] = {}


def built_in(
    usage: str, *takes: Takes, gives: Gives, order: Order = Order.READ, distinct: bool = False
) -> Callable[[Body], Body]:
    """Declares a built-in function. The first line of the body's docstring is its description."""

    def declare(body: Body) -> Body:
        function = BuiltIn(usage, takes, gives, (body.__doc__ or "").partition("\n")[0], body, order, distinct)
        BUILT_INS[function.name] = function
        return body

    return declare


def for_zones(name: str) -> Callable[[Body], Body]:
    def declare(body: Body) -> Body:
        BUILT_INS[name].zone_body = body
        return body

    return declare


def with_one_more(name: str, takes: Takes) -> Callable[[Body], Body]:
    """Declares the body for a call that gives a function's optional last argument."""

    def declare(body: Body) -> Body:
        usual = BUILT_INS[name]
        usual.longer = BuiltIn(usual.usage, (*usual.takes, takes), usual.gives, usual.description, body)
        return body

    return declare


def for_maps(name: str) -> Callable[[Body], Body]:
    def declare(body: Body) -> Body:
        BUILT_INS[name].map_body = body
        return body

    return declare


def for_rolls(name: str) -> Callable[[Body], Body]:
    def declare(body: Body) -> Body:
        BUILT_INS[name].roll_body = body
        return body

    return declare
