"""The odds of a formula, which is a condition, a number or a text that depends on some rolls and a draw.

The engine compiles the formula, and works it out on each outcome. Outcomes that it cannot tell apart are tried once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import log10, prod
from random import Random
from typing import NoReturn, cast

from ....grammar.diagnostics import RulebookError
from ... import ir
from ...game.errors import SecretError, SetupError
from ...game.game import Game
from ...game.rules import Rules
from ...ir.order.formulas import Orders, is_faces_of_a_roll, orders_read_by, prints
from ...runtime.decks import undecided_things
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import State, Value, Zone
from ...runtime.recursion import deep_recursion
from ...runtime.secret_text import SecretText
from ...runtime.secrets import Unseen, sees
from ...session.narration import reading
from .answers import VALUE, Odds
from .card_reads import Code, code_run_by
from .card_sorts import CardSorts
from .draws import Draws
from .handfuls import Weighted, joined
from .outcomes import Outcomes, Progress
from .questions import Part
from .rolls import Detail, Rolls

MOST_OUTCOMES = 3_000_000
_MOST_ORDERS_SAMPLED = 5_040
_SUGGESTED_SAMPLES = 100_000
_BETWEEN_REPORTS = 500
_FEW_SORTS = 2


class Formula:
    def __init__(
        self,
        source: Game | Rules,
        state: State,
        seat: int | None,
        parts: Sequence[Part],
        text: str,
        progress: Progress | None,
    ) -> None:
        """`state` is a copy that may be changed."""
        self._game, self._state, self._seat = source if isinstance(source, Game) else None, state, seat
        self._progress = progress
        engine = self._engine = (source.rules if isinstance(source, Game) else source).engine
        state.viewer, state.checking = seat or 0, False
        self._given = _names_for(engine.program, parts)
        try:
            node, self._code = engine.compile_formula(state, text, self._given, guarded=seat is not None)
        except RulebookError as error:
            names = " and ".join(f"'{each.name}' is a {each.type}" for each in self._given)
            raise SetupError(f"{error}\nIn this question, {names}.") from None
        self._type = node.type
        if self._type not in (ir.FLAG, ir.NUMBER, ir.TEXT, ir.SYMBOL) and not isinstance(self._type, ir.Enum):
            raise SetupError(f"{text!r} is not a condition, number, text or enum value: its type is {self._type}.")
        code = code_run_by(engine.program, node)
        _check_names(code, self._given)
        with deep_recursion():
            orders = orders_read_by(engine.program, node, self._given)
        self._check_zones(orders, [part.zone for part in parts if part.zone])
        self._parts = [self._outcomes(*each, node, code, orders) for each in zip(parts, self._given, strict=True)]
        self._draws = next((each for each in self._parts if isinstance(each, Draws)), None)
        self._unordered = self._draws if self._draws and self._draws.has_unknown_order else None

    def odds(self, question: str, samples: int, seed: int) -> Odds:
        count = samples or prod(part.count for part in self._parts)
        orders = self._unordered.most_orders() if self._unordered else 1
        if orders > _MOST_ORDERS_SAMPLED and (samples or count * orders > MOST_OUTCOMES):
            self._refuse_unknown_order("may depend")
        if not samples and count * orders > MOST_OUTCOMES:
            self._refuse_as_too_many(count * orders, orders)
        listings = [partial(part.listed, self._progress) for part in self._parts]
        outcomes = self._sampled(samples, Random(seed)) if samples else joined(listings)
        weights = self._tally(outcomes, count, max(1, _BETWEEN_REPORTS // orders))
        total = sum(weights.values())
        chances = {value: Fraction(weight, total) for value, weight in weights.items()}
        deals = self._draws.deals if self._draws else 0
        if self._type is ir.FLAG:
            return Odds(question, {}, {}, {}, deals, chances.get(True, Fraction()), samples=samples)
        if self._type is ir.NUMBER:
            numbers = dict(sorted(cast(dict[int, Fraction], chances).items()))
            return Odds(question, {VALUE: numbers}, {}, {}, deals, samples=samples)
        values: dict[str, Fraction] = {}
        for value, chance in sorted(chances.items(), key=lambda pair: (-pair[1], str(pair[0]))):
            name = "none" if value is None else str(value)
            values[name] = values.get(name, 0) + chance
        return Odds(question, {}, {}, {}, deals, values=values, samples=samples)

    def _outcomes(self, part: Part, name: ir.Local, formula: ir.Expression, code: Code, orders: Orders) -> Outcomes:
        if zone := part.zone:
            kind, count, seat = cast(ir.Kind, ir.item_of(name.type)), part.terms[0].times, self._seat
            with deep_recursion():
                sorts = CardSorts(self._engine, formula, kind, guarded=seat is not None)
            return Draws(self._game, self._state, seat, zone, count, sorts, name in orders.of_lists, self._progress)
        reads_faces = any(is_faces_of_a_roll(node) or prints(node, ir.ROLL) for _, node in code)
        detail: Detail = "order" if orders.of_faces else "faces" if reads_faces else "totals"
        return Rolls(part.terms, detail)

    def _sampled(self, samples: int, random: Random) -> Iterator[Weighted[Value]]:
        return ((tuple([part.sample(random) for part in self._parts]), 1) for _ in range(samples))

    def _tally(self, outcomes: Iterable[Weighted[Value]], count: int, between_reports: int) -> dict[Value, int]:
        weights, progress = Counter[Value](), self._progress
        work_out = self._in_every_order if self._unordered else self._value
        for tried, (outcome, weight) in enumerate(outcomes):
            if progress and not tried % between_reports:
                progress(tried, count)
            weights[work_out(outcome)] += weight
        return weights

    def _value(self, outcome: tuple[Value, ...]) -> Value:
        try:
            value = attempt(self._state, self._code, outcome)
        except Unseen:
            raise SecretError(f"Player {self._state.viewer + 1} cannot see that") from None
        except RuleError as error:
            raise SetupError(f"{error}\nThis happens when {self._written(outcome)}.") from None
        if value is None:
            if self._type is ir.NUMBER:
                raise SetupError(f"this gives none, and not a number, when {self._written(outcome)}.")
            return False if self._type is ir.FLAG else None
        return reading(value, self._seat) if isinstance(value, SecretText) else value

    def _in_every_order(self, outcome: tuple[Value, ...]) -> Value:
        """Counting cards tells which cards may come, but not in what order. So every order must give the same value."""
        assert self._unordered is not None
        at, value = self._parts.index(self._unordered), self._value(outcome)
        for hand in self._unordered.orders_of(outcome[at]):
            if self._value((*outcome[:at], hand, *outcome[at + 1 :])) != value:
                self._refuse_unknown_order("depends")
        return value

    def _written(self, outcome: tuple[Value, ...]) -> str:
        each = zip(self._given, self._parts, outcome, strict=True)
        return ", and ".join(f"{name.name} is {part.written(value)}" for name, part, value in each)

    def _check_zones(self, orders: Orders, drawn_from: Sequence[Zone]) -> None:
        """A formula cannot decide the order of a shuffled zone, and would see printed order."""
        state, seat = self._state, self._seat
        read, shuffled = {zone.name for zone in orders.of_zones}, {zone.name for zone in orders.shuffled}
        for zone in (zone for zone in state.zones() if zone.plan.name in read):
            is_to_be_shuffled = self._game is None and (zone in drawn_from or zone.plan.name in shuffled)
            things = state.contents[zone.index] if is_to_be_shuffled else undecided_things(state, zone)
            if len(things) > 1 and (seat is None or any(sees(state, seat, thing) for thing in things)):
                name = zone.plan.name
                raise SetupError(
                    f"this may depend on the order of '{name}', which is not decided yet. "
                    f"Draw the cards in the question, as in '3 from {name}: …', and read 'drawn'."
                )

    def _refuse_unknown_order(self, depends: str) -> NoReturn:
        raise SetupError(
            f"this {depends} on the order of cards that Player {self._state.viewer + 1} cannot see, and counting cards "
            "does not give that. Ask about the cards in any order, or about the top card alone."
        )

    def _refuse_as_too_many(self, count: int, orders: int) -> NoReturn:
        samples = min(_SUGGESTED_SAMPLES, 10 ** int(log10(MOST_OUTCOMES / orders)))
        written = f"{count:,}" if count < 10**15 else f"about 10^{log10(count):.0f}"
        why = ", since their order may matter" if any(part.is_ordered for part in self._parts) else ""
        simpler = ""
        if self._draws and (sorts := self._draws.count_sorts()) > _FEW_SORTS:
            simpler = (
                f" The formula tells {sorts:,} sorts of card apart. It may help to read fewer fields, or to test each "
                "card by itself, as in 'count(c for c in drawn if …)'."
            )
        raise SetupError(
            f"there are up to {written} outcomes to try{why}, and the limit for exact odds is {MOST_OUTCOMES:,}. "
            f"Add '--sample {samples}' for an estimate (in Python, samples={samples}), "
            f"or ask about fewer dice or cards.{simpler}"
        )


def _names_for(program: ir.Program, parts: Sequence[Part]) -> tuple[ir.Local, ...]:
    if sum(part.zone is not None for part in parts) > 1:
        raise SetupError("a question may have only one draw. For two hands, draw both at once, and use take and skip.")
    for name, times in Counter(part.name for part in parts).items():
        if times > 1:
            raise SetupError(f"two parts are called '{name}'. Name each, as in '2 DIE as mine, 2 DIE as yours: …'.")
    return tuple([ir.Local(part.name, type=_type_of(program, part.zone)) for part in parts])


def _type_of(program: ir.Program, zone: Zone | None) -> ir.Type:
    return ir.ROLL if zone is None else ir.ListOf(program.types.get(zone.plan.kind.name, program.thing))


def _check_names(code: Code, given: Sequence[ir.Local]) -> None:
    """A define that reads a track does not see a roll of the same name, so its answer would be about the old roll."""
    read = {node.local for _, node in code if isinstance(node, ir.ReadLocal)}
    for local in given:
        for unit, node in code:
            if unit is not None and _name_in_game(node) == local.name:
                raise SetupError(
                    f"'{unit.name}' reads the game's own '{local.name}', and would not see this question's. "
                    "Give it a parameter and pass the dice or cards to that, or else choose another name with 'as'."
                )
        if local not in read:
            raise SetupError(f"nothing after the colon uses '{local.name}', which is this question's {local.type}.")


def _name_in_game(node: ir.Node) -> str | None:
    match node:
        case ir.ReadField(owner=None):
            return node.field.name
        case ir.ReadZone(owner=None):
            return node.zone.name
        case ir.ReadEventValue():
            return node.value.name
    return None
