"""`bones new --decks`: writes each deck as a spreadsheet, with a variant that loads them.

A card's script is its `card "Name"` entry in the rulebook. It holds whatever a cell cannot, such as the card's rules.
"""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError
from ...grammar.printer import print_declaration
from ...grammar.sheets.grids import tidy
from ...grammar.sheets.reader import read_sheet
from ...grammar.sheets.request import SheetRequest
from .. import ir
from ..checker.syntax import plain_text
from ..game.errors import SetupError
from ..game.game import Rules
from ..game.records import encode
from ..loading.columns import Columns
from ..loading.replaced_decks import SCRIPT_OF
from ..loading.sheets import fields_when_replaced
from ..runtime.fields import field_value
from .starters import variant_header

_GUIDE = f"""\
# Each deck comes from the spreadsheet that is named here. Type over its rows, add rows or delete rows.
# A row has the rules of the card that is named in its `{SCRIPT_OF}` column, and none if that cell is blank.
# To write rules for a card, put `card "Its Name"` under its deck, and the rules under that.
# Give this file to `bones check` after each change. Delete a deck's lines to have the original cards again."""

_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_AUTO_CONVERTED = re.compile(rf"[=+\-@'].*|true|false|(?=.*\d)(?:[\d\W]|e|[ap]m|{_MONTH})+", re.IGNORECASE)
"""Texts that a spreadsheet program may convert to a formula, a number, a date or a flag."""
_RESERVED_FILE_NAME = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
"""Windows does not allow files of these names."""


def deck_files(path: Path, base: Rules) -> dict[Path, bytes]:
    """The contents of each file to write: first the variant at `path`, then a sheet beside it for each deck."""
    program, columns = base.engine.program, Columns(base.rulebook.declarations)
    decks = [zone for zone in program.zones if zone.node.sort == "deck"]
    if not decks:
        raise SetupError(f"{base.title} has no decks. Leave out --decks to start a variant of it.")
    sheets: dict[Path, bytes] = {}
    lines = []
    for deck in decks:
        file = path.with_name(_file_name(deck, [each.stem for each in sheets]))
        rows = _rows(program, deck)
        sheets[file] = _csv(rows)
        request = SheetRequest(
            file.name, deck.name, str(deck.holds), fields_when_replaced(columns.fields_of(deck.node))
        )
        directions = _directions(request, sheets[file], rows)
        zone = evolve(deck.node, file=nodes.Text((file.name,)), contents=(), directions=directions)
        lines.append(print_declaration(nodes.Replace(zone, nodes.Name(str(deck.kind)) if deck.kind else None)).strip())
    header = variant_header(path, base, "The same rules, with cards from spreadsheets.")
    return {path: "\n\n".join([header, _GUIDE, *lines]).encode() + b"\n", **sheets}


def _file_name(deck: ir.Zone, taken: Sequence[str]) -> str:
    name = stem = (f"{deck.kind}_{deck.name}" if deck.kind else deck.name).lower()[:100]
    number = 1
    while name in taken or _RESERVED_FILE_NAME.fullmatch(name):
        number += 1
        name = f"{stem}_{number}"
    return f"{name}.csv"


def _rows(program: ir.Program, deck: ir.Zone) -> list[list[str]]:
    """The header, and then a row for each card."""
    assert deck.holds is not None
    fields = {name: member for name, member in deck.holds.all_members().items() if isinstance(member, ir.Field)}
    cards = [_cells(program, card, fields) for card in deck.cards]
    named = not cards or any(card.name != str(deck.holds) or card.entries for card in deck.cards)
    used = [title for cells in cards for title in cells]
    # A track is a column only where some card of the game gives it a first value.
    given = {field for code in program.card_code.values() for field in code.fields}
    printed = [
        name
        for name, field in fields.items()
        if (not field.changes or field.root in given) and _fits_a_cell(field.root.type)
    ]
    has_abilities = any(not each.kind or deck.holds.is_a(each.kind) for each in program.abilities.values())
    first = ["name", *[SCRIPT_OF] * (SCRIPT_OF not in fields)] * named + ["copies"]
    last = ["abilities"] * has_abilities + ["description"] * (named or "description" in used)
    titles = [
        *first,
        *(title for title in dict.fromkeys(used + printed) if title not in ["name", *first, *last]),
        *last,
    ]
    return [titles, *([cells.get(title, "") for title in titles] for cells in cards)]


def _cells(program: ir.Program, card: ir.Card, fields: dict[str, ir.Field]) -> dict[str, str]:
    """A card's cells by column. A value that no cell can hold is left blank, so that the card's script gives it."""
    cells = {title: cell.text for title, cell in card.cells.items()} | {"name": card.name}
    scripted = any(entry.members or entry.uses for entry in card.entries)
    if "copies" not in fields:
        cells["copies"] = "" if program.card_code[card].copies else str(card.copies)
    for setting in (setting for entry in card.entries for setting in entry.settings):
        title = setting.name.text if setting.name else ""
        if title in fields:
            cells[title] = _cell_text(program, card, setting.value, fields[title].root.type)
        scripted |= not cells.get(title)
    if any(entry.description for entry in card.entries):
        cells["description"] = card.description if tidy(card.description) == card.description else ""
        scripted |= not cells["description"]
    elif card.description:
        cells["description"] = card.description
    return cells | ({SCRIPT_OF: card.name} if scripted else {})


def _fits_a_cell(wanted: ir.Type) -> bool:
    item = wanted.item if isinstance(wanted, ir.ListOf) else wanted
    return item in (ir.NUMBER, ir.FLAG, ir.TEXT, ir.SYMBOL, ir.DIE, ir.ROLL) or isinstance(item, ir.Enum | ir.Kind)


def _cell_text(program: ir.Program, card: ir.Card, value: nodes.Expression, wanted: ir.Type) -> str:
    """The text of a cell with this value, or "" if no cell can hold it."""
    match value:
        case nodes.Number() if wanted is ir.NUMBER:
            return str(value.value)
        case nodes.Unary(operator="-", operand=nodes.Number(value=number)) if wanted is ir.NUMBER:
            return str(-number)
        case nodes.Flag():
            return "yes" if value.value else "no"
        case nodes.Text():
            text = plain_text(value) or ""
            return text if tidy(text) == text else ""
        case nodes.Name() if wanted is not ir.ROLL:
            symbol = card.kind.member(value.text) or program.values.get(value.text)
            return value.text if isinstance(symbol, ir.Constant) else ""
        case nodes.ListOf() if isinstance(wanted, ir.ListOf) and _fits_a_cell(wanted):
            items = [_cell_text(program, card, item, wanted.item) for item in value.items]
            return ", ".join(items) if all(item and "," not in item for item in items) else ""
    return ""


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    """Excel needs the byte-order mark to read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """Stops a spreadsheet program from converting a cell, with a non-breaking space that loading drops again."""
    at_risk = _AUTO_CONVERTED.fullmatch(cell[:200]) and not _WHOLE_NUMBER.fullmatch(cell)
    return f"\N{NO-BREAK SPACE}{cell}" if at_risk else cell


def _directions(request: SheetRequest, data: bytes, rows: Sequence[Sequence[str]]) -> tuple[nodes.Direction, ...]:
    """A `keep rows` line for the deck, if the sheet reader would mistake a card for a total or a heading."""
    try:
        sheet_deck, warnings = read_sheet(request, data)
    except RulebookError:
        return ()
    dropped = set(range(2, len(rows) + 1)) - {number for number, _ in sheet_deck.rows}
    if dropped or any("keep row" in warning.hint for warning in warnings):
        return (nodes.SettleRows(True, (nodes.RowRange(2, None),)),)
    return ()


def changed_cards(base: Rules, variant: Rules) -> list[str]:
    """The names of the cards that differ between the base and the variant that loads them from spreadsheets."""
    old, new = _set_up_cards(base), _set_up_cards(variant)
    return list(dict.fromkeys((old.get(key) or new[key]).name for key in old | new if old.get(key) != new.get(key)))


class _SetUpCard(NamedTuple):
    """A card as a game starts with it, in a form that can be compared across rulebooks."""

    name: str
    description: str
    fields: dict[str, object]
    abilities: list[tuple[str, object]]
    routines: list[str]


def _set_up_cards(rules: Rules) -> dict[str, _SetUpCard]:
    state = rules.initial_state(rules.players[0])
    return {
        thing.key: _SetUpCard(
            thing.name,
            thing.description,
            {field.name: encode(field_value(state, thing, field)) for field in thing.kind.fields},
            [(grant.ability.name, encode(grant.arguments)) for grant in thing.grants],
            [routine.name for routine in thing.kind.routines],
        )
        for zone in state.zones()
        for thing in state.contents[zone.index]
    }
