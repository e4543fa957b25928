"""A deck's rows and entries become cards."""

from collections.abc import Callable

from ...grammar import nodes
from ...grammar.source import Source
from ...grammar.spreadsheets import LINKS, CellSpan, column_key
from .. import ir
from .ability_numbers import AbilityNumber, ability_numbers
from .bodies import check_before_play
from .calls import match_arguments
from .cells import CellParser, with_workaround
from .context import Context, a
from .effects import check_settings, required_fields
from .expressions import check, check_as
from .resolving import resolve_ability
from .scope import Scope
from .syntax import plain_text

_SPECIAL = ("name", "copies", "abilities", "description")


def declare_cards(context: Context, deck: ir.Zone, entry_kind: Callable[[ir.Kind, nodes.Entry], ir.Kind]) -> None:
    """Names and kinds only: reading the cells needs the fields' types."""
    if deck.holds is None:
        return
    contents = deck.node.contents
    if contents and deck.node.sort != "deck":
        context.error(deck.span, f"a {deck.node.sort} starts empty", "Write 'deck' to give it first contents.")
    special = (*_SPECIAL, LINKS) if deck.node.shape == "map" else _SPECIAL
    rows = [_rows(context, deck.holds, part, special) if isinstance(part, nodes.Table) else [] for part in contents]
    by_name: dict[str, list[ir.Card]] = {}
    for card in (card for cards in rows for card in cards):
        by_name.setdefault(card.name, []).append(card)
    numbered = {
        f"{name}#{number}": card
        for name, cards in by_name.items()
        for number, card in enumerate(cards, 1)
        if len(cards) > 1 or card.is_unnamed
    }

    def add(entry: nodes.Entry, cards: list[ir.Card]) -> None:
        kind = entry_kind(cards[0].kind, entry) if entry.members else cards[0].kind
        for card in cards:
            card.kind, card.description = kind, entry.description or card.description
            card.entries.append(entry)

    for_one_row: list[nodes.Entry] = []  # these come last, so that they hold over an entry for all rows of the name
    for part, own_rows in zip(contents, rows, strict=True):
        if not isinstance(part, nodes.Entry):
            deck.cards += own_rows
        elif part.name.text in by_name:
            add(part, by_name[part.name.text])
        elif part.name.text in numbered and not part.new:
            for_one_row.append(part)
        else:
            deck.cards.append(ir.Card(part.name.text, part, deck.holds, span=part.name.span))
            add(part, by_name.setdefault(part.name.text, [deck.cards[-1]]))
    for part in for_one_row:
        add(part, [numbered[part.name.text]])


def _rows(context: Context, kind: ir.Kind, table: nodes.Table, special: tuple[str, ...]) -> list[ir.Card]:
    members = kind.all_members()
    known = {
        column_key(name): name
        for name in [*special, *members]
        if name in special or isinstance(members[name], ir.Field)
    }
    columns: dict[str, int] = {}
    for place, cell in enumerate(table.header.cells):
        name = cell.text if cell.text in known.values() else known.get(column_key(cell.text))
        if name in columns:
            context.error(cell, f"there are two columns for '{name}'", "Remove one of them.")
        elif name is not None:
            columns[name] = place
        elif table.sheet is None and column_key(cell.text) not in context.doubtful:
            hint = context.suggest(column_key(cell.text), known.values()) or f"Declare it in '{kind}' with 'has'."
            context.error(cell, f"{a(kind)} has no '{cell.text}'", hint)
            context.doubtful |= set(members)
    cards = []
    for row in table.rows:
        cells = {name: row.cells[place] for name, place in columns.items()}
        named = cells.get("name")
        card = ir.Card(named.text if named and named.text else str(kind), row, kind, cells=cells, span=row.span)
        card.description = cells["description"].text if "description" in cells else ""
        cards.append(card)
    return cards


def check_cards(context: Context, deck: ir.Zone, parser: CellParser) -> None:
    required: dict[ir.Kind, list[ir.Field]] = {}
    lacking: set[tuple[ir.Field, Source]] = set()
    for card in deck.cards:
        if card.kind not in required:
            required[card.kind] = required_fields(context, card.kind)
        code = context.program.card_code[card] = ir.CardCode()
        _read_row(context, card, parser, deck)
        for entry in card.entries:
            _read_entry(context, card, entry, parser, deck)
        for name, text in ("name", card.name), ("description", card.description):
            if isinstance(own := card.kind.member(name), ir.Field) and text and context.type_of(own.root) is ir.TEXT:
                code.fields.setdefault(own.root, ir.Printed(text))
        for field in required[card.kind]:
            if field not in code.fields and field.name not in context.doubtful:
                _report_lack(context, card, field, lacking)


def _report_lack(context: Context, card: ir.Card, field: ir.Field, reported: set[tuple[ir.Field, Source]]) -> None:
    default = f"give '{field.name}' a default with 'has {field.name} = …'"
    if field.name in card.cells:
        cell = card.cells[field.name]
        hint = with_workaround(f"Fill it in, or {default}.", cell, field.name)
        context.error(cell, f"'{card.name}' needs a value for '{field.name}'", hint)
    elif isinstance(card.node, nodes.Entry):
        hint = f"Add 'with {field.name} = …', check the name against the table's, or {default}."
        context.error(card.span, f"'{card.name}' needs a value for '{field.name}'", hint)
    elif (key := (field, card.node.span.source)) not in reported:
        reported.add(key)
        is_a_sheet = any(isinstance(cell.span, CellSpan) for cell in card.cells.values())
        mend = f'Under the deck, write `read column "Header" as {field.name}`' if is_a_sheet else "Add one"
        context.error(card.node, f"this table has no column for '{field.name}'", f"{mend}, or {default}.")


def _read_row(context: Context, card: ir.Card, parser: CellParser, deck: ir.Zone) -> None:
    code = context.program.card_code[card]
    for name, cell in card.cells.items():
        member = card.kind.member(name)
        if not cell.text:
            continue
        if isinstance(member, ir.Field):
            code.fields[member.root] = ir.Printed(parser.read(cell, name, context.type_of(member.root), deck))
        elif name == "abilities":
            code.abilities += parser.abilities(cell, card.kind, deck)
        elif name == "copies":
            copies = parser.read(cell, name, ir.NUMBER, deck)
            card.copies = copies if isinstance(copies, int) else 0
            if card.copies < 0:
                context.error(cell, "'copies' cannot be less than 0")


def _names_cards(value: nodes.Expression, wanted: ir.Type) -> bool:
    """Whether texts stand for things, as they do in a table's cell and an option."""
    if isinstance(value, nodes.ListOf) and isinstance(wanted, ir.ListOf):
        return bool(value.items) and all(_names_cards(item, wanted.item) for item in value.items)
    return isinstance(wanted, ir.Kind) and plain_text(value) is not None


def _read_entry(context: Context, card: ir.Card, entry: nodes.Entry, parser: CellParser, deck: ir.Zone) -> None:
    code, settings = context.program.card_code[card], []
    for setting in entry.settings:
        if setting.name and setting.name.text == LINKS and deck.node.shape == "map":
            hint = f"""Write a 'link' line under the map for each: link "{card.name}" to "…"."""
            context.error(setting, "an entry cannot give a place's links", hint)
        elif setting.name is None or setting.name.text != "copies" or card.kind.member("copies"):
            settings.append(setting)
        elif isinstance(setting.value, nodes.Number):
            card.copies, code.copies = setting.value.value, None
        else:
            card.copies, code.copies = 2, check_before_play(context, card.name, [setting.value], "'copies'")[0]
    _read_uses(context, card, entry)
    numbers = ability_numbers(code, card.kind, context.type_of) if settings else {}
    for setting in settings:
        if setting.name and setting.name.text in numbers:
            _set_ability_number(context, card, numbers[setting.name.text], setting)
            continue
        member = card.kind.member(setting.name.text) if setting.name else None
        if setting.name and isinstance(member, ir.Field) and _names_cards(setting.value, context.type_of(member.root)):
            context.refer(setting.name, member.root)
            code.fields[member.root] = ir.Printed(parser.named(setting.value, context.type_of(member.root), deck))
            continue
        scope = Scope.of(context, member.root if isinstance(member, ir.Field) else ir.Unit(card.name), "define")
        name, given = check_settings(scope.own(card.kind), card.kind, [setting])
        code.fields.update(given)
        if name is not None:
            context.error(setting, "an entry's name is the text on its first line")


def _set_ability_number(context: Context, card: ir.Card, number: AbilityNumber, setting: nodes.Argument) -> None:
    abilities = context.program.card_code[card].abilities
    ability, given = abilities[number.ability]
    scope = Scope.of(context, ir.Unit(card.name), "define").own(card.kind)
    value = check_as(scope, setting.value, ir.NUMBER, f"'{ability.name}'")
    abilities[number.ability] = ability, (*given[: number.argument], value, *given[number.argument + 1 :])


def _read_uses(context: Context, card: ir.Card, entry: nodes.Entry) -> None:
    code = context.program.card_code[card]
    scope = Scope.of(context, ir.Unit(card.name), "define").own(card.kind)
    for use in entry.uses:
        if ability := resolve_ability(context, use.ability):
            if ability.kind and not card.kind.is_a(ability.kind):
                context.error(use, f"'{ability.name}' is for {a(ability.kind)}, but this is {a(card.kind)}")
            arguments = match_arguments(scope, use.ability, use.arguments, ability.parameters, check)
            code.abilities.append((ability, arguments))


def fill_in_defaults(program: ir.Program) -> None:
    """Gives each card the code of the defaults that its abilities' arguments leave out."""
    for code in program.card_code.values():
        code.abilities = [
            (
                ability,
                tuple(program.defaults[each.parameter] if isinstance(each, ir.Default) else each for each in given),
            )
            for ability, given in code.abilities
        ]
