"""Plans the games of a search: their players, options, style of play and bias of luck.

`PlanSpace` builds a plan from a series of picks. Hypothesis makes the picks for the early games, since it is good at
finding boundary values. One of its examples costs as much as many short games, so later picks are plain random numbers.
A plan depends only on the search's seed and the game's number.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from attrs import frozen
from platformdirs import user_cache_path

from ....grammar import nodes
from ...game.rules import Rules
from ...runtime.model import Option

if TYPE_CHECKING:  # Hypothesis is slow to import
    from hypothesis.strategies import SearchStrategy

Item = TypeVar("Item")

MARATHON = 60_000
"""The most decisions for which a style is followed. The rest of the game is played at random."""
DRAWN = 40
"""How many plans Hypothesis draws."""
_RETRIES = 20
_MOST_VALUES = 90
"""The widest single pick. Hypothesis mixes constants from our source into wider ones, so edits would change plans."""
_POLICIES = ("random", "random", "by action", "tastes", "tastes", "curious", "favour", "avoid", "first", "last")
_LUCKS = (*["fair"] * 10, "loaded", "loaded", "high", "low")


class Picker(Protocol):
    def __call__(self, items: Sequence[Item], /) -> Item:
        """Chooses one of the items."""


class Style(NamedTuple):
    """How the choices and the chance of one game are decided."""

    policy: str = "random"
    """One of `_POLICIES`, or `strategy`."""
    subject: str = ""
    """The strategy, or the action that is favoured or avoided."""
    luck: str = "fair"
    """`fair`, or how chance is biased: `loaded`, `high` or `low`."""
    duration: int = MARATHON
    """The number of decisions after which play becomes random and fair."""
    retries: int = 0
    """How many times a game that nobody won is rewound and played on with different luck."""

    @property
    def is_plain(self) -> bool:
        """Whether this is random play with fair luck."""
        return self.policy == "random" and self.luck == "fair"


class GameSetup(NamedTuple):
    players: int
    options: dict[str, object]
    """Only the options that differ from those that the rules were loaded with."""


class Plan(NamedTuple):
    setup: GameSetup
    style: Style
    seed: int = 0


@frozen
class PlanSpace:
    """All that the plans for one set of rules can vary."""

    players: Sequence[int]
    options: dict[str, Option]
    numbers: tuple[int, ...]
    """The numbers that appear in the rulebook. Faults are most likely at these values and next to them."""
    strategies: tuple[str, ...]
    actions: tuple[str, ...]

    @classmethod
    def of(cls, rules: Rules, players: int | None = None) -> "PlanSpace":
        if players is not None:
            rules.check_players(players)
        compiled = rules.compiled
        parts = (part for declaration in rules.rulebook.declarations for part in nodes.walk(declaration))
        return cls(
            rules.players if players is None else [players],
            {name: option for name, option in compiled.options.items() if name not in rules.pinned},
            tuple(sorted({part.value for part in parts if isinstance(part, nodes.Number)})),
            tuple(compiled.strategies),
            (*(name for name, action in compiled.actions.items() if action.phases), "pass"),
        )

    @property
    def plainest(self) -> GameSetup:
        return GameSetup(self.players[0], {})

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
                if option.high - option.low >= _MOST_VALUES and pick((False, True)):
                    near = (number + step for number in self.numbers for step in (0, 1, -1))
                    return _any_of([option.low, option.high, *(number for number in near if number in span)], pick)
                reach = pick((_MOST_VALUES, 1000, option.high - option.low))  # more often near the default than far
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
            return Style("strategy", pick(self.strategies), luck, 10_000, pick((0, 0, _RETRIES)))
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
            *(Style("strategy", name) for name in self.strategies),
            *(Style("favour", name) for name in actions),
            Style("first"),
            Style("last"),
            *(Style("avoid", name) for name in actions),
        ]


def _below(count: int, pick: Picker) -> int:
    """Picks a number below `count`, in several picks if it is over `_MOST_VALUES`."""
    if count <= _MOST_VALUES:
        return pick(range(count))
    return (_below(-(-count // _MOST_VALUES), pick) * _MOST_VALUES + _below(_MOST_VALUES, pick)) % count


def _any_of(items: Sequence[Item], pick: Picker) -> Item:
    return items[_below(len(items), pick)]


def picker(random: Random) -> Picker:
    fraction = random.random
    return lambda items: items[int(fraction() * len(items))]


def drawing_picker(draw: "Callable[[SearchStrategy[int]], int]") -> Picker:
    """Lets Hypothesis make the picks."""
    from hypothesis.strategies import integers

    return lambda items: items[draw(integers(0, len(items) - 1))]


@frozen
class Planner:
    """Gives the plan for each game of a search. `early` alternates the openings with the plans that Hypothesis drew."""

    space: PlanSpace
    seed: int
    early: tuple[Plan, ...]

    @classmethod
    def of(cls, space: PlanSpace, seed: int) -> "Planner":
        openings = [Plan(space.plainest, style) for style in space.openings(Random(seed))]
        drawn = _draw_plans(space, seed)
        turns = [plans[place : place + 1] for place in range(len(openings) + DRAWN) for plans in (openings, drawn)]
        return cls(space, seed, tuple(plan for turn in turns for plan in turn))

    def plans(self, numbers: range, strategic: bool) -> Iterator[tuple[Plan, Random]]:
        """The plans with these numbers, each with a random generator for its bots."""
        setups: dict[int, GameSetup] = {}
        for number in numbers:
            random = Random(self.seed << 64 | number << 1)
            seed = random.getrandbits(48)
            if number < len(self.early):
                yield self.early[number]._replace(seed=seed), random
                continue
            # Laying out the components costs as much as a short game, so in a long search games share a setup.
            first = number if number < 500 else number - number % 8
            if first not in setups:
                setups[first] = self.space.setup(picker(Random(self.seed << 64 | first << 1 | 1)))
            yield Plan(setups[first], self.space.style(picker(random), strategic), seed), random


def _draw_plans(space: PlanSpace, seed: int) -> list[Plan]:
    import hypothesis
    from hypothesis import strategies as st

    drawn: list[Plan] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=DRAWN,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.data())
    def explore(data: st.DataObject) -> None:
        pick = drawing_picker(data.draw)
        drawn.append(Plan(space.setup(pick), space.style(pick, strategic=True)))

    with _away_from_the_working_folder():
        explore()
    return drawn


@contextmanager
def _away_from_the_working_folder() -> Iterator[None]:
    """Stops Hypothesis from writing a `.hypothesis` folder into the user's project."""
    from hypothesis import configuration

    before = vars(configuration).get("__hypothesis_home_directory")
    configuration.set_hypothesis_home_dir(user_cache_path("rulebones-hypothesis"))
    try:
        yield
    finally:
        configuration.set_hypothesis_home_dir(before)
