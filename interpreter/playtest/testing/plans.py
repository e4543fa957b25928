"""The plans of a search: the players, options, styles of play and biases of luck for a batch of games.

`PlanSpace` builds a plan from a series of picks, which Hypothesis makes. The first item of each pick is the simplest.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from attrs import frozen

from ....grammar import nodes
from ...game.rules import Rules
from ...runtime.bulk.testing.styles import MARATHON, Style
from ...runtime.model import Option
from ..bots.arguments import Samples, sampled, samples

if TYPE_CHECKING:  # Hypothesis is slow to import
    from hypothesis.strategies import SearchStrategy

Item = TypeVar("Item")

_RETRIES = 20
MOST_VALUES = 90
"""The widest single pick. Hypothesis mixes constants from our source into wider ones, so edits would change plans."""
_POLICIES = ("random", "random", "by action", "tastes", "tastes", "curious", "favour", "avoid", "first", "last")
_LUCKS = (*["fair"] * 10, "loaded", "loaded", "high", "low")


class Picker(Protocol):
    def __call__(self, items: Sequence[Item], /) -> Item:
        """Chooses one of the items."""


class GameSetup(NamedTuple):
    players: int
    options: dict[str, object]
    """Only the options that differ from those that the rules were loaded with."""


class Plan(NamedTuple):
    setup: GameSetup
    styles: tuple[Style, ...]
    """The games of the batch take these in turn."""


@frozen
class PlanSpace:
    """All that the plans for one set of rules can vary."""

    players: Sequence[int]
    options: dict[str, Option]
    numbers: tuple[int, ...]
    """The numbers that appear in the rulebook. Faults are most likely at these values and next to them."""
    strategies: dict[str, Samples]
    actions: tuple[str, ...]

    @classmethod
    def of(cls, rules: Rules, players: int | None = None) -> "PlanSpace":
        if players is not None:
            rules.check_players(players)
        compiled, program = rules.compiled, rules.engine.program
        parts = (part for declaration in rules.rulebook.declarations for part in nodes.walk(declaration))
        return cls(
            rules.players if players is None else [players],
            {name: option for name, option in compiled.options.items() if name not in rules.pinned},
            tuple(sorted({part.value for part in parts if isinstance(part, nodes.Number)})),
            {name: samples(program, each) for name, each in program.strategies.items()},
            (*(name for name, action in compiled.actions.items() if action.phases), "pass"),
        )

    @property
    def plainest(self) -> GameSetup:
        return GameSetup(self.players[0], {})

    def plan(self, pick: Picker, styles: int, strategic: bool) -> Plan:
        return Plan(self.setup(pick), tuple(self.style(pick, strategic) for _ in range(styles)))

    def setup(self, pick: Picker) -> GameSetup:
        players, changed = pick(self.players), {}
        share = pick((0, 1, 2, 2))  # none of the options, about half, or all
        for name, option in self.options.items() if share else ():
            default = list(option.default) if isinstance(option.default, tuple) else option.default
            if (share == 2 or pick((False, True))) and (value := self._value(option, pick)) != default:
                changed[name] = value
        return GameSetup(players, changed)

    def _value(self, option: Option, pick: Picker) -> object:
        names = list(option.values)
        match option.sort, option.default:
            case "number", int(default) if option.low is not None and option.high is not None:
                span = range(option.low, option.high + 1)
                if option.high - option.low >= MOST_VALUES and pick((False, True)):
                    near = (number + step for number in self.numbers for step in (0, 1, -1))
                    return _any_of([option.low, option.high, *(number for number in near if number in span)], pick)
                reach = pick((MOST_VALUES, 1000, option.high - option.low))  # more often near the default than far
                low, high = max(option.low, default - reach), min(option.high, default + reach)
                return low + _below(high - low + 1, pick)
            case "number", int(default):  # with no bounds, stay near the default and keep its sign
                near = (default + step for step in (0, 1, -1, 2, -2))
                return pick([number for number in near if number * default > 0 or number >= default == 0])
            case "flag", _:
                return pick((option.default, not option.default))
            case "enum" | "row", _ if names:
                return _any_of([option.default, *names], pick)
            case "rows", tuple(rows):
                size = len(rows) or pick(range(min(4, len(names)) + 1))
                return [names.pop(_below(len(names), pick)) for _ in range(size)]
        return option.default

    def style(self, pick: Picker, strategic: bool) -> Style:
        """With `strategic`, the rulebook's strategies play 40% of the games. Otherwise they play 1 in 40."""
        luck = pick(_LUCKS)
        if self.strategies and pick(range(40)) >= (24 if strategic else 39):
            name = pick(tuple(self.strategies))
            retries, arguments = pick((0, 0, _RETRIES)), sampled(self.strategies[name], partial(_any_of, pick=pick))
            return Style("strategy", name, luck, 10_000, retries, arguments)
        policy = pick(_POLICIES)
        subject = _any_of(self.actions, pick) if policy in ("favour", "avoid") else ""
        # Each doubling of the duration is half as likely, which gives some long runs at a small mean cost.
        duration = 32
        while duration < MARATHON and pick((False, True)):
            duration *= 2
        return Style(policy, subject, luck, min(duration, MARATHON), pick((0,) * 19 + (_RETRIES,)))

    def openings(self, random: Random) -> list[Style]:
        """The styles that every search tries first, each for the longest duration."""
        actions = random.sample(self.actions, min(8, len(self.actions)))
        return [
            Style(),
            *(Style("strategy", name, arguments=sampled(options)) for name, options in self.strategies.items()),
            *(Style("favour", name) for name in actions),
            Style("first"),
            Style("last"),
            *(Style("avoid", name) for name in actions),
        ]


def _below(count: int, pick: Picker) -> int:
    """Picks a number below `count`, in several picks if it is over `MOST_VALUES`."""
    if count <= MOST_VALUES:
        return pick(range(count))
    return (_below(-(-count // MOST_VALUES), pick) * MOST_VALUES + _below(MOST_VALUES, pick)) % count


def _any_of(items: Sequence[Item], pick: Picker) -> Item:
    return items[_below(len(items), pick)]


def drawing_picker(draw: "Callable[[SearchStrategy[int]], int]") -> Picker:
    """Lets Hypothesis make the picks."""
    from hypothesis.strategies import integers

    return lambda items: items[draw(integers(0, len(items) - 1)) if len(items) > 1 else 0]
