"""Reads a table's cell by its field's type, forgiving the ways that spreadsheets and people write things."""

import re
from collections.abc import Mapping
from typing import TypeVar

from ...grammar import nodes
from ...grammar.printing.expressions import print_expression
from ...grammar.spreadsheets import CellSpan, column_key
from .. import ir
from ..runtime import limits
from ..runtime.values import PAIR, PIPS, Die, EnumValue, Roll, combine, face
from .context import Context, a
from .syntax import plain_text

_NUMBER = re.compile(r"([+-]?)\s*(\d{1,30})(?:[.,](0*))?")
_NUMBER_WITH_SIGNS = re.compile(r"\D{0,20}[0-9]{1,18}\D{0,20}")
_MARK = re.compile(r"(.*?)\s*(-?\d{1,30})?")
_TOP_LEVEL_COMMA = re.compile(r"[,;](?![^(]*\))")
_YES = ("yes", "y", "true", "x", "1", "1.0", "1,0", "✓", "✔")
_NO = ("no", "n", "false", "0", "0.0", "0,0", "-", "\N{EN DASH}", "\N{EM DASH}")


class _Unreadable(Exception):
    def __init__(self, why: str, hint: str = "") -> None:
        self.why, self.hint = why, hint


_Known = TypeVar("_Known")
Granted = tuple[ir.Ability, tuple[ir.Printed | ir.Expression, ...]]
"""An ability that a card has, with its arguments."""


class CellParser:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.cards: dict[str, list[tuple[ir.Zone, ir.Card]]] = {}
        self.dice: dict[str, Die] = {}
        for deck in context.program.zones:
            for card in deck.cards:
                self.cards.setdefault(card.name.casefold(), []).append((deck, card))

    def read(self, cell: nodes.Cell, column: str, wanted: ir.Type, deck: ir.Zone) -> ir.CellValue:
        try:
            return self._value(cell.text, wanted, deck)
        except _Unreadable as problem:
            hint = with_workaround(problem.hint, cell, column, wanted)
            self.context.error(cell, f"in the column '{column}', {problem.why}", hint)
            return None

    def named(self, value: nodes.Expression, wanted: ir.Type, deck: ir.Zone) -> ir.CellValue:
        """The card that a text in an entry's `with` names, or the cards for a list of them."""
        if isinstance(value, nodes.ListOf) and isinstance(wanted, ir.ListOf):
            return tuple(self.named(item, wanted.item, deck) for item in value.items)
        try:
            return self._value(plain_text(value) or "", wanted, deck)
        except _Unreadable as problem:
            self.context.error(value, problem.why, problem.hint)
            return None

    def abilities(self, cell: nodes.Cell, kind: ir.Kind, deck: ir.Zone) -> list[Granted]:
        found = []
        for text in filter(None, map(str.strip, _TOP_LEVEL_COMMA.split(cell.text))):
            try:
                found.append(self._ability(text, cell, kind, deck))
            except _Unreadable as problem:
                if not self.context.doubtful & {column_key(text), column_key(text.rpartition(" ")[0])}:
                    hint = with_workaround(problem.hint, cell, "abilities")
                    self.context.error(cell, f"in the column 'abilities', {problem.why}", hint)
        return found

    def _ability(self, text: str, cell: nodes.Cell, kind: ir.Kind, deck: ir.Zone) -> Granted:
        abilities = self.context.program.abilities
        name, bracket, rest = text.partition("(")
        words = name.split()
        size = next((n for n in range(min(len(words), 12), 0, -1) if _find(abilities, " ".join(words[:n]))), len(words))
        plain = " ".join(word for word in words[:size] if not _NUMBER.fullmatch(word)) or name
        ability = _find(abilities, " ".join(words[:size])) or self._among(abilities, plain, "ability")
        self.context.used.add(ability)
        if ability.kind and not kind.is_a(ability.kind):
            raise _Unreadable(f"'{ability.name}' is for {a(ability.kind)}, but this is {a(kind)}")
        given = [part.strip() for part in rest.rstrip(") ").split(",") if part.strip()] if bracket else words[size:]
        parameters = ability.parameters
        if len(given) > len(parameters) > 0 and self.context.type_of(parameters[-1]) is not ir.NUMBER:
            given[len(parameters) - 1 :] = [" ".join(given[len(parameters) - 1 :])]
        if len(given) > len(parameters) or not all(map(self.context.has_default, parameters[len(given) :])):
            usage = " ".join([ability.name.replace("_", " "), *(f"<{each.name}>" for each in parameters)])
            raise _Unreadable(f"'{text}' does not have the values that '{ability.name}' takes", f"Write '{usage}'.")
        values = [
            self._value(part, self.context.type_of(each), deck) for part, each in zip(given, parameters, strict=False)
        ]
        arguments = (
            self.context.default(cell.span, each)
            if value is None and self.context.has_default(each)
            else ir.Printed(value)
            for each, value in zip(parameters, [*values, *[None] * (len(parameters) - len(values))], strict=True)
        )
        return ability, tuple(arguments)

    def _value(self, text: str, wanted: ir.Type, deck: ir.Zone) -> ir.CellValue:
        if wanted in (ir.TEXT, ir.UNKNOWN):
            return text
        if wanted is ir.NUMBER:
            return _number(text)
        if wanted is ir.FLAG:
            if text.casefold() not in _YES + _NO:
                raise _Unreadable(f"'{text}' is not a flag", "Write 'yes' or 'no'.")
            return text.casefold() in _YES
        if wanted is ir.SYMBOL:
            return self._among(self.context.program.symbols, text, "symbol")
        if wanted is ir.ROLL:
            return combine(self._faces(text))
        if wanted is ir.DIE:
            return self._die(text)
        if isinstance(wanted, ir.Enum):
            return self._among(wanted.words, text, str(wanted))
        if isinstance(wanted, ir.Kind):
            return self._card(text, wanted, deck)
        if isinstance(wanted, ir.ListOf) and not isinstance(wanted.item, ir.ListOf):
            return tuple(self._value(part.strip(), wanted.item, deck) for part in text.split(",") if part.strip())
        if (
            isinstance(wanted, ir.TableOf)
            and wanted.key is not self.context.program.player
            and _is_single(wanted.value)
        ):
            return self._pairs(text, wanted, deck)
        raise _Unreadable(
            f"a table cannot give {a(wanted)}", "Write the field's type, or give it in an entry's 'with'."
        )

    def _pairs(self, text: str, wanted: ir.TableOf, deck: ir.Zone) -> ir.CellValue:
        found: dict[int | str, ir.CellValue] = {}
        for part in filter(None, map(str.strip, text.split(","))):
            written, colon, value = (each.strip() for each in part.partition(":"))
            if not (colon and written and value):
                raise _Unreadable(f"'{part}' is not a key and a value", "Write them as in 'wood: 2, stone: 1'.")
            key = self._value(written, wanted.key, deck)
            assert isinstance(key, int | str)
            if key in found:
                raise _Unreadable(f"the key '{written}' is given twice")
            found[key] = self._value(value, wanted.value, deck)
        return tuple((PAIR, key, found[key]) for key in sorted(found))

    def _among(self, known: Mapping[str, _Known], text: str, sort: str) -> _Known:
        found = _find(known, text)
        if found is None:
            listed = f"It can be: {', '.join(known)}." if 0 < len(known) < 12 else ""
            raise _Unreadable(f"there is no {sort} '{text}'", self.context.suggest(column_key(text), known) or listed)
        return found

    def _card(self, text: str, kind: ir.Kind, deck: ir.Zone) -> ir.Card | None:
        fitting = [(home, card) for home, card in self.cards.get(text.casefold(), ()) if card.kind.is_a(kind)]
        if fitting:
            return min(fitting, key=lambda pair: (pair[1].name != text, pair[0] is not deck))[1]
        if text.casefold() in ("none", "-"):
            return None
        names = (card.name for pairs in self.cards.values() for _, card in pairs if card.kind.is_a(kind))
        raise _Unreadable(f"no {kind} is called '{text}'", self.context.suggest(text, names))

    def _die(self, text: str) -> Die:
        program = self.context.program
        has_faces = re.search(r"(?i)[,+]|^-?\d|\s-?\d|^blank$", text) or _find(program.symbols, text)
        if _find(program.dice, text) or not has_faces:
            die = self._among(program.dice, text, "die")
            self.context.used.add(program.values[die.name])
            return die
        if text not in self.dice:
            self.dice[text] = Die("", self._faces(text))
        return self.dice[text]

    def _faces(self, text: str) -> tuple[Roll, ...]:
        return tuple(face(self._mark(mark.strip()) for mark in written.split("+")) for written in text.split(","))

    def _mark(self, text: str) -> tuple[EnumValue, int]:
        symbols = self.context.program.symbols
        if (symbol := _find(symbols, text)) is not None:
            return symbol, 1
        match = _MARK.fullmatch(text)
        if not text or match is None:
            raise _Unreadable("a face is missing", "Write 'blank' for a face with nothing on it.")
        if text.casefold() == "blank":
            return PIPS, 0
        return self._among(symbols, match[1], "symbol") if match[1] else PIPS, _number(match[2] or "1")


def _is_single(wanted: ir.Type) -> bool:
    """Whether a cell can give such a value with no comma in it."""
    return not isinstance(wanted, ir.ListOf | ir.TableOf)


def with_workaround(hint: str, cell: nodes.Cell, field: str, wanted: ir.Type = ir.UNKNOWN) -> str:
    """For a cell of a spreadsheet, the hint and then how to work round the mistake in the rulebook."""
    if not isinstance(cell.span, CellSpan):
        return hint
    written = print_expression(nodes.Text((cell.text if len(cell.text) <= 60 else "…",)))
    ways = f"`read {written} as … in {field}` with what it is worth, or `skip row {cell.span.line}`"
    if wanted is ir.NUMBER and _NUMBER_WITH_SIGNS.fullmatch(cell.text):
        ways = f"`read {re.sub(r'[0-9]+', '{n}', written)} as n in {field}` for any such number, or {ways}"
    if field == "abilities":
        ways += ', or `skip column "Abilities"` if it is only the text that is printed'
    return f"{hint} To leave the sheet as it is, write under its deck {ways}.".strip()


def _find(known: Mapping[str, _Known], text: str) -> _Known | None:
    if text in known:
        return known[text]
    key = column_key(text)
    return known[key] if key in known else next((known[name] for name in known if column_key(name) == key), None)


def _number(text: str) -> int:
    match = _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-"))
    if match is None:
        raise _Unreadable(f"'{text}' is not a whole number", "Write it in digits alone, such as 5 or -2.")
    if match[3] == "000":
        raise _Unreadable(f"'{text}' could be {match[2]} or {match[2]}000", "Write it in digits alone.")
    number = int(match[1] + match[2])
    if not limits.SMALLEST <= number <= limits.LARGEST:
        raise _Unreadable(f"'{text}' passes the limit of 64 bits")
    return number
