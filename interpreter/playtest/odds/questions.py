"""Reads a question about odds.

A part of a question is a sum of dice, such as `2 of red + blue + 1`, or one draw, such as `3 from pile`. It is split
into terms at each `+` and `-`, and each term into a count and a source. Both are evaluated as expressions of the
language, and a source that is not one is looked up in `dice_names`. A question is one part alone, or else some parts
with names, then a colon and a formula: `3 red as attack, 2 blue as defence: attack.pips > defence.pips`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....grammar.diagnostics import RulebookError
from ...game.errors import SecretError, SetupError
from ...game.rules import Rules
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import State, Thing, Value, Zone
from ...runtime.secrets import Unseen
from ...runtime.values import PIPS, Die, Roll, face
from .dice_names import Dice, DiceNames
from .top_cards import discards_of

MOST_DICE = 500
EXAMPLES = (
    "Ask for dice, as in '3 DIE' or '2 DIE + OTHER DIE + 1', for a draw, as in '2 from ZONE', "
    "or for a condition, as in '2 DIE: rolled.pips > 7'."
)
_CUT = re.compile(r'[-+(\[",:]| (of|from|as) ')
_COUNT_BEFORE = re.compile(r"(?P<count>\d+)(\s*[x\u00d7])?\s+(?P<die>[\w(\[].*)")
_COUNT_AFTER = re.compile(r"(?P<die>.*\S)\s+[x\u00d7] ?(?P<count>\d+)")
_PART_OF_A_NAME = re.compile(r"\d+ [^\W\d]+")
_A_PLAYERS_ZONE = re.compile(r"[Pp]layer (\d+)'s (\w[\w ]*)")
_PLAIN_NAME = re.compile(r"[\w '\u2019]+")


class Term(NamedTuple):
    sign: int
    times: int
    source: Value
    written: str


class Part(NamedTuple):
    name: str
    terms: list[Term]

    @property
    def zone(self) -> Zone | None:
        """What it draws from, unless it is a roll."""
        return next((term.source for term in self.terms if isinstance(term.source, Zone)), None)


class Question(NamedTuple):
    parts: list[Part]
    formula: str | None


def _outside_brackets(text: str) -> str:
    """The text with what is in brackets or quotes blanked out."""
    masked, depth = [], 0
    for character in re.sub(r'"(?:\\.|[^"\\])*"', lambda found: "_" * len(found[0]), text):
        depth += character in "(["
        masked.append("_" if depth else character)
        depth -= character in ")]" and depth > 0
    return "".join(masked)


class Parser:
    def __init__(self, rules: Rules, state: State, seat: int | None) -> None:
        self.rules, self.state, self.seat = rules, state, seat
        self.names = DiceNames(rules, state, seat)

    def question(self, text: str) -> Question:
        colon = self._masked(text).find(":")
        if colon < 0:
            if re.search(r",|\sas\s+\w+\s*$", self._masked(text)):
                raise SetupError(f"{text!r} needs a colon and then a condition or a number. {EXAMPLES}")
            return Question([Part("", self.terms(text))], None)
        if not (formula := text[colon + 1 :].strip()):
            raise SetupError(f"a condition or a number is missing after the colon. {EXAMPLES}")
        pieces = re.finditer(r"(?:^|,)([^,]*)", self._masked(text[:colon]))
        return Question([self._part(text[piece.start(1) : piece.end(1)].strip()) for piece in pieces], formula)

    def _part(self, text: str) -> Part:
        named = re.search(r"\s+as\s+([^\W\d]\w*)$", self._masked(text))
        part = Part("", self.terms(text[: named.start()] if named else text))
        return part._replace(name=named[1] if named else "drawn" if part.zone else "rolled")

    def terms(self, text: str) -> list[Term]:
        found = []
        for part in re.finditer(r"(?:^\s*([+-]?)|([+-]))([^+-]*)", self._masked(text)):
            written = text[part.start(3) : part.end(3)].strip()
            if not written:
                raise SetupError(f"something is missing in {text!r}. {EXAMPLES}")
            counted, source = self._count_and_source(written)
            count = 1 if counted is None else self._value(counted)
            if type(count) is not int or count < 0:
                raise SetupError(f"in {written!r}, how many must be a number from 0 up")
            is_draw = " from " in self._masked(written) and source.strip() not in self.names
            value = self._value(source) if is_draw else self._source(source.strip())
            found.append(Term(-1 if "-" in (part[1], part[2]) else 1, count, value, written))
        return found

    def _masked(self, text: str) -> str:
        """Blanks out brackets, quotes and names such as "Rain of Bolts", so that the text is not split inside them."""
        for name in sorted(filter(_CUT.search, self.names), key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", lambda found: "_" * len(found[0]), text, flags=re.I)
        return _outside_brackets(text)

    def _count_and_source(self, written: str) -> tuple[str | None, str]:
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


def dice_of(term: Term) -> Sequence[Sequence[Roll]]:
    """The faces of each die. A number or a roll is a die with one face."""
    source = term.source
    if type(source) is int or isinstance(source, Roll):
        return [[source if isinstance(source, Roll) else face([(PIPS, source)])]]
    items = source if isinstance(source, tuple | list) else [source]
    dice = [item for item in items if isinstance(item, Die)]
    if len(dice) < len(items):
        raise SetupError(f"{term.written!r} is not a die, a list of dice or a zone. {EXAMPLES}")
    return [die.faces for die in dice]


def check_part(part: Part, state: State) -> None:
    """Refuses a roll or a draw that cannot be made."""
    first, zone = part.terms[0], part.zone
    if zone is None:
        if sum(term.times * max(1, len(dice_of(term))) for term in part.terms) > MOST_DICE:
            raise SetupError(f"odds are worked out for at most {MOST_DICE} dice")
    elif len(part.terms) > 1 or first.sign < 0:
        raise SetupError(f"a draw stands alone in a question. {EXAMPLES}")
    elif not first.times:
        raise SetupError(f"{first.written!r} draws nothing")
    elif zone.piles:
        raise SetupError(f"'{zone.plan.name}' is in piles and is never shuffled, so a draw from it has no odds")
    elif first.times > (held := len(state.contents[zone.index])):
        holding = f"'{zone.plan.name}' holds {held}"
        if discards := discards_of(state, zone):
            held += len(state.contents[discards.index])
            holding += f" and '{discards.plan.name}' holds {len(state.contents[discards.index])}"
        if first.times > held:
            raise SetupError(f"{holding}, so {first.times} cannot be drawn from {'them' if discards else 'it'}")
