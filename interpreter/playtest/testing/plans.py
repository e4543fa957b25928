"""Which games to play: the players, the options, a style of play and a sort of luck.

One recipe makes every plan. Hypothesis works it for the early games. An example of its costs as much as many short
games, so after those the same recipe is worked by plain random numbers. A plan depends only on the seed and its number.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, NamedTuple, cast

from attrs import frozen
from platformdirs import user_cache_path

from ....grammar import nodes
from ...game.rules import Rules
from ...runtime.model import Option

Pick = Callable[[Sequence[Any]], Any]

MARATHON = 60_000
"""The most decisions for which a style is kept up. Random play takes over from there."""
DRAWN = 40
_RETRIES = 20
_MOST_VALUES = 90  # Hypothesis mixes this program's own constants into wider draws, which would unsettle a seed
_POLICIES = ("random", "random", "by action", "tastes", "tastes", "curious", "favour", "avoid", "first", "last")
_LUCKS = (*["fair"] * 10, "loaded", "loaded", "high", "low")


class Style(NamedTuple):
    policy: str = "random"
    """One of `_POLICIES`, or `strategy`."""
    subject: str = ""
    """The strategy, or the action that is favoured or avoided."""
    luck: str = "fair"
    patience: int = MARATHON
    retries: int = 0
    """How often a game that nobody won is taken back and played on with other luck."""


class GameSetup(NamedTuple):
    players: int
    options: dict[str, Any]
    """Only those that differ from the rules' own."""


class Plan(NamedTuple):
    setup: GameSetup
    style: Style
    seed: int = 0


@frozen
class PlanSpace:
    """What the plans for some rules may vary."""

    players: Sequence[int]
    options: dict[str, Option]
    numbers: tuple[int, ...]
    """Those that the rules mention, where a fault is likeliest to hinge."""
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

    def setup(self, pick: Pick) -> GameSetup:
        players, changed = pick(self.players), {}
        share = pick((0, 1, 2, 2))  # none of the options, about half, or all
        for name, option in self.options.items() if share else ():
            if (share == 2 or pick((False, True))) and (value := self._value(option, pick)) != option.default:
                changed[name] = value
        return GameSetup(players, changed)

    def _value(self, option: Option, pick: Pick) -> Any:
        names, default = list(option.values), cast(Any, option.default)
        match option.sort:
            case "number" if option.low is not None and option.high is not None:
                span = range(option.low, option.high + 1)
                if option.high - option.low >= _MOST_VALUES and pick((False, True)):
                    near = (number + step for number in self.numbers for step in (0, 1, -1))
                    return _any_of([option.low, option.high, *(number for number in near if number in span)], pick)
                reach = pick((_MOST_VALUES, 1000, option.high - option.low))  # more often near the default than far
                low, high = max(option.low, default - reach), min(option.high, default + reach)
                return low + _below(high - low + 1, pick)
            case "number":  # nothing says how far it may go, so it stays close, and on the same side of 0
                near = (default + step for step in (0, 1, -1, 2, -2))
                return pick([number for number in near if number * default > 0 or number >= default == 0])
            case "flag":
                return pick((default, not default))
            case "enum" | "row" if names:
                return _any_of([default, *names], pick)
            case "rows":
                size = len(default) or pick(range(min(4, len(names)) + 1))
                return [names.pop(_below(len(names), pick)) for _ in range(size)]
        return default

    def style(self, pick: Pick, strategic: bool) -> Style:
        """`strategic` says that strategies earn what they cost, and are to play a large share of the games."""
        luck = pick(_LUCKS)
        if self.strategies and pick(range(40)) >= (24 if strategic else 39):
            return Style("strategy", pick(self.strategies), luck, 10_000, pick((0, 0, _RETRIES)))
        policy = pick(_POLICIES)
        subject = _any_of(self.actions, pick) if policy in ("favour", "avoid") else ""
        # Half are kept up for twice as long as the rest, and so on, which gives long runs at a small mean cost.
        patience = 32
        while patience < MARATHON and pick((False, True)):
            patience *= 2
        return Style(policy, subject, luck, min(patience, MARATHON), pick((0,) * 19 + (_RETRIES,)))

    def openings(self, random: Random) -> list[Style]:
        """Styles that every search tries early, each kept up for as long as may be."""
        actions = random.sample(self.actions, min(8, len(self.actions)))
        return [
            Style(),
            *(Style("strategy", name) for name in self.strategies),
            *(Style("favour", name) for name in actions),
            Style("first"),
            Style("last"),
            *(Style("avoid", name) for name in actions),
        ]


def _below(count: int, pick: Pick) -> int:
    if count <= _MOST_VALUES:
        number: int = pick(range(count))
        return number
    return (_below(-(-count // _MOST_VALUES), pick) * _MOST_VALUES + _below(_MOST_VALUES, pick)) % count


def _any_of(items: Sequence[Any], pick: Pick) -> Any:
    return items[_below(len(items), pick)]


def picker(random: Random) -> Pick:
    fraction = random.random
    return lambda items: items[int(fraction() * len(items))]


@frozen
class Planner:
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
        """Each with the random numbers for its players."""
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
        def pick(items: Sequence[Any]) -> Any:
            return items[data.draw(st.integers(0, len(items) - 1))]

        drawn.append(Plan(space.setup(pick), space.style(pick, strategic=True)))

    with _away_from_the_working_folder():
        explore()
    return drawn


@contextmanager
def _away_from_the_working_folder() -> Iterator[None]:
    from hypothesis import configuration

    before = vars(configuration).get("__hypothesis_home_directory")
    configuration.set_hypothesis_home_dir(user_cache_path("rulebones-hypothesis"))
    try:
        yield
    finally:
        configuration.set_hypothesis_home_dir(before)
