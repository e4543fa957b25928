"""Exact odds of dice and draws.

A question is a sum of dice, such as `2 of red + blue + 1`, or one draw, such as `3 from pile`. It is split into terms
at each `+` and `-`, and each term into a count and a source. Both are evaluated as expressions of the language, and a
source that is not one is looked up in `dice_names`. icepool adds up the dice, and `draw_odds` handles draws.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import icepool
from attrs import frozen

from ....grammar.diagnostics import RulebookError
from ...game.errors import SecretError, SetupError
from ...game.game import Game
from ...game.rules import Rules
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import State, Thing, Value, Zone
from ...runtime.secrets import Unseen
from ...runtime.values import PIPS, Die, EnumValue, Roll, face, face_text
from .dice_names import Dice, DiceNames
from .draw_odds import DrawOdds
from .top_cards import after_a_shuffle, top_cards

MOST_DICE = 500
MOST_WORK = 2_000_000
MOST_COMBINATIONS = 40
EXAMPLES = "Ask for dice, as in '3 DIE' or '2 DIE + OTHER DIE + 1', or for a draw, as in '2 from ZONE'."
_CUT = re.compile(r'[-+(\["]| (of|from) ')
_COUNT_BEFORE = re.compile(r"(?P<count>\d+)(\s*[x\u00d7])?\s+(?P<die>[\w(\[].*)")
_COUNT_AFTER = re.compile(r"(?P<die>.*\S)\s+[x\u00d7] ?(?P<count>\d+)")
_PART_OF_A_NAME = re.compile(r"\d+ [^\W\d]+")
_A_PLAYERS_ZONE = re.compile(r"[Pp]layer (\d+)'s (\w[\w ]*)")
_PLAIN_NAME = re.compile(r"[\w '\u2019]+")

Chances = dict[int, Fraction]


@frozen
class Odds:
    question: str
    totals: dict[str, Chances]
    """For each symbol of the dice, or each printed number of the things drawn: the chance of every total, in order."""
    combinations: dict[str, Fraction]
    """For dice with several symbols, the chance of each whole roll, unless there are very many."""
    at_least_one: dict[str, Fraction]
    """For a draw, the chance that it has at least one of each thing."""
    deals: int = 0
    """It is 0 if the chances are exact. Otherwise they are estimates, from this many fresh deals."""

    def mean(self, name: str) -> Fraction:
        return sum((total * chance for total, chance in self.totals[name].items()), Fraction())

    def at_least(self, name: str, least: int) -> Fraction:
        return sum((chance for total, chance in self.totals[name].items() if total >= least), Fraction())


class _Term(NamedTuple):
    sign: int
    times: int
    source: Value
    written: str


def odds(source: Game | Rules, question: str, seat: int | None = None, *, players: int | None = None) -> Odds:
    """The odds given what `seat` knows, or given everything if it is `None`.

    With rules in place of a game, a draw is from the zone as it is set up, after a shuffle.

    Raises `SetupError` if the question has no answer, and `SecretError` if it depends on something hidden.
    """
    if isinstance(source, Game) and players not in (None, source.players):
        raise SetupError(f"this game has {source.players} players, not {players}")
    rules = source.rules if isinstance(source, Game) else source
    players = rules.players[0] if players is None else players
    state = (source.state if isinstance(source, Game) else rules.initial_state(players)).clone()
    if seat is not None and seat not in range(len(state.players)):
        raise SetupError(f"there is no seat {seat!r}: they go from 0 to {len(state.players) - 1}")
    terms = _Parser(rules, state, seat).terms(question)
    zones = [term.source for term in terms if isinstance(term.source, Zone)]
    if not zones:
        return _of_dice(question, terms)
    if len(terms) > 1 or terms[0].sign < 0:
        raise SetupError(f"a draw stands alone in a question. {EXAMPLES}")
    if not terms[0].times:
        raise SetupError(f"{question!r} draws nothing")
    zone, count = zones[0], terms[0].times
    if count > (held := len(state.contents[zone.index])):
        raise SetupError(f"'{zone.plan.name}' holds {held}, so {count} cannot be drawn from it")
    top = top_cards(source, zone, count, seat) if isinstance(source, Game) else after_a_shuffle(state, zone, count)
    draw = DrawOdds(state, top.ways, count)
    return Odds(question, draw.totals(), {}, draw.at_least_one(), top.deals)


def is_a_draw(game: Game, question: str, seat: int | None) -> bool:
    return any(isinstance(term.source, Zone) for term in _Parser(game.rules, game.state.clone(), seat).terms(question))


def _outside_brackets(text: str) -> str:
    """The text with what is in brackets or quotes blanked out."""
    masked, depth = [], 0
    for character in re.sub(r'"(?:\\.|[^"\\])*"', lambda found: "_" * len(found[0]), text):
        depth += character in "(["
        masked.append("_" if depth else character)
        depth -= character in ")]" and depth > 0
    return "".join(masked)


class _Parser:
    def __init__(self, rules: Rules, state: State, seat: int | None) -> None:
        self.rules, self.state, self.seat = rules, state, seat
        self.names = DiceNames(rules, state, seat)

    def terms(self, text: str) -> list[_Term]:
        found = []
        for part in re.finditer(r"(?:^\s*([+-]?)|([+-]))([^+-]*)", self._masked(text)):
            written = text[part.start(3) : part.end(3)].strip()
            if not written:
                raise SetupError(f"something is missing in {text!r}. {EXAMPLES}")
            counted, source = self._parts(written)
            count = 1 if counted is None else self._value(counted)
            if type(count) is not int or count < 0:
                raise SetupError(f"in {written!r}, how many must be a number from 0 up")
            is_draw = " from " in self._masked(written) and source.strip() not in self.names
            value = self._value(source) if is_draw else self._source(source.strip())
            found.append(_Term(-1 if "-" in (part[1], part[2]) else 1, count, value, written))
        return found

    def _masked(self, text: str) -> str:
        """Blanks out brackets, quotes and names such as "Rain of Bolts", so that the text is not split inside them."""
        for name in sorted(filter(_CUT.search, self.names), key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", lambda found: "_" * len(found[0]), text, flags=re.I)
        return _outside_brackets(text)

    def _parts(self, written: str) -> tuple[str | None, str]:
        """Splits a term into its count, if it has one, and its source."""
        if written in self.names:
            return None, written
        text = re.sub(r"^(\d+)(d\d+)$", r"\1 of \2", re.sub(r"^(roll|draw|deal)\s+(?!(of|from)\b)", "", written))
        found = re.search(r"\s(of|from)\s", self._masked(text))
        if found and not (found[1] == "of" and _PART_OF_A_NAME.fullmatch(text[: found.start()])):
            return text[: found.start()], text[found.end() :]
        found = _COUNT_BEFORE.fullmatch(text) or _COUNT_AFTER.fullmatch(text)
        return (found["count"], found["die"]) if found and text not in self.names else (None, text)

    def _source(self, text: str) -> Value:
        """Evaluates the text as an expression, and falls back on the names of dice if that gives nothing to roll."""
        try:
            value = self._value(text)
        except SetupError as error:
            is_plain = isinstance(error.__context__, RulebookError) and _PLAIN_NAME.fullmatch(text)
            if is_plain or text in self.names:
                return self.names[text]
            raise
        if isinstance(value, Thing):
            return self._of_thing(value)
        has_odds = type(value) is int or isinstance(value, Die | Roll | Zone | tuple)
        return value if has_odds or text not in self.names else self.names[text]

    def _of_thing(self, thing: Thing) -> Dice:
        if not self.names.in_sight(thing):
            raise SecretError(f"Player {self.state.viewer + 1} cannot see that")
        dice = self.names.of_thing(thing)
        return next(iter(dice.values())) if len(dice) == 1 else self.names[thing.name]

    def _value(self, text: str) -> Value:
        state, program = self.state, self.rules.engine.program
        if found := _A_PLAYERS_ZONE.fullmatch(text.strip()):
            text = f"item(players, {found[1]}).{found[2].replace(' ', '_')}"
        for name in [*program.dice, *(zone.name for zone in program.zones)]:  # accept spaces for underscores
            text = re.sub(rf"\b{re.escape(name.replace('_', ' '))}\b", name, text)
        try:
            code = self.rules.engine.compile_expression(state, text.strip(), guarded=self.seat is not None)
            state.viewer = self.seat or 0
            return attempt(state, code)
        except Unseen:
            raise SecretError(f"Player {state.viewer + 1} cannot see that") from None
        except (RulebookError, RuleError) as error:
            raise SetupError(f"{error}\n{EXAMPLES} {self.names.listing()}".rstrip()) from None


def _dice_of(term: _Term) -> Sequence[Sequence[Roll]]:
    """The faces of each die. A number or a roll is a die with one face."""
    source = term.source
    if type(source) is int or isinstance(source, Roll):
        return [[source if isinstance(source, Roll) else face([(PIPS, source)])]]
    items = source if isinstance(source, tuple | list) else [source]
    dice = [item for item in items if isinstance(item, Die)]
    if len(dice) < len(items):
        raise SetupError(f"{term.written!r} is not a die, a list of dice or a zone. {EXAMPLES}")
    return [die.faces for die in dice]


def _of_dice(text: str, terms: Sequence[_Term]) -> Odds:
    if sum(term.times * max(1, len(_dice_of(term))) for term in terms) > MOST_DICE:
        raise SetupError(f"exact odds are worked out for at most {MOST_DICE} dice")
    symbols = sorted({symbol for term in terms for die in _dice_of(term) for shown in die for symbol in shown.amounts})
    symbols = symbols or [PIPS]
    dice = [
        [tuple(term.sign * shown.amounts.get(symbol, 0) for symbol in symbols) for shown in die]
        for term in terms
        for die in [*_dice_of(term)] * term.times
    ]
    totals = {
        symbol.name: _total([shown[place] for shown in die] for die in dice) for place, symbol in enumerate(symbols)
    }
    return Odds(text, totals, _combinations(dice, symbols) if len(symbols) > 1 else {}, {})


def _total(dice: Iterable[list[int]]) -> Chances:
    total, work = icepool.Die([0]), 0
    for faces in dice:
        die = icepool.Die(faces)
        if (work := work + len(total) * len(die)) > MOST_WORK:
            raise SetupError("these dice have too many totals to work out exactly. Try fewer.")
        total += die
    return {outcome: Fraction(ways, total.denominator()) for outcome, ways in total.items()}


def _combinations(dice: Sequence[list[tuple[int, ...]]], symbols: Sequence[EnumValue]) -> dict[str, Fraction]:
    total = icepool.Die([icepool.Vector([0] * len(symbols))])
    for faces in dice:
        total += icepool.Die(Counter(map(icepool.Vector, faces)))
        if len(total) > MOST_COMBINATIONS:
            return {}
    likeliest = sorted(total.items(), key=lambda pair: -pair[1])
    return {_written(symbols, amounts): Fraction(ways, total.denominator()) for amounts, ways in likeliest}


def _written(symbols: Sequence[EnumValue], amounts: Iterable[int]) -> str:
    shown: Mapping[EnumValue, int] = face(zip(symbols, amounts, strict=True)).amounts
    return face_text(shown)
