"""A deck's rows and entries become cards."""

from collections.abc import Callable

from ...grammar import nodes
from ...grammar.spreadsheets import CellSpan, column_key
from .calls import match_arguments
from .cells import Reader, with_way_out
from .definitions import Card, Field, Unit, Zone
from .effects import check_settings, required_fields
from .names import plain_text
from .scope import Findings, Scope
from .types import NUMBER, Kind, ListOf, Type, a

_SPECIAL = ("name", "copies", "abilities", "description")


def declare_cards(findings: Findings, deck: Zone, entry_kind: Callable[[Kind, nodes.Entry], Kind]) -> None:
    """Names and kinds only: reading the cells needs the fields' types."""
    if deck.holds is None:
        return
    contents = deck.node.contents
    if contents and deck.node.sort != "deck":
        findings.error(deck.span, f"a {deck.node.sort} starts empty", "Write 'deck' to give it first contents.")
    rows = {id(table): _rows(findings, deck.holds, table) for table in contents if isinstance(table, nodes.Table)}
    by_name: dict[str, list[Card]] = {}
    for card in (card for cards in rows.values() for card in cards):
        by_name.setdefault(card.name, []).append(card)
    for part in contents:
        if not isinstance(part, nodes.Entry):
            deck.cards += rows.get(id(part), [])
            continue
        if part.name.text not in by_name:
            deck.cards.append(Card(part.name.text, part, deck.holds))
            by_name[part.name.text] = [deck.cards[-1]]
        cards = by_name[part.name.text]
        kind = entry_kind(cards[0].kind, part) if part.members else cards[0].kind
        for card in cards:
            card.kind, card.text = kind, part.description or card.text
            card.entries.append(part)


def _rows(findings: Findings, kind: Kind, table: nodes.Table) -> list[Card]:
    members = kind.all_members()
    known = {
        column_key(name): name for name in [*_SPECIAL, *members] if name in _SPECIAL or isinstance(members[name], Field)
    }
    columns: dict[str, int] = {}
    for place, cell in enumerate(table.header.cells):
        name = cell.text if cell.text in known.values() else known.get(column_key(cell.text))
        if name in columns:
            findings.error(cell, f"there are two columns for '{name}'", "Remove one of them.")
        elif name is not None:
            columns[name] = place
        elif table.sheet is None and column_key(cell.text) not in findings.doubtful:
            hint = findings.suggest(column_key(cell.text), known.values()) or f"Declare it in '{kind}' with 'has'."
            findings.error(cell, f"{a(kind)} has no '{cell.text}'", hint)
            findings.doubtful |= set(members)
    cards = []
    for row in table.rows:
        cells = {name: row.cells[place] for name, place in columns.items()}
        named = cells.get("name")
        card = Card(named.text if named and named.text else str(kind), row, kind, cells=cells)
        card.text = cells["description"].text if "description" in cells else ""
        cards.append(card)
    return cards


def check_cards(findings: Findings, deck: Zone, reader: Reader) -> None:
    required: dict[Kind, list[Field]] = {}
    lacking: set[tuple[Field, int]] = set()
    for card in deck.cards:
        if card.kind not in required:
            required[card.kind] = required_fields(Scope(findings, Unit(card.name)), card.kind)
        _read_row(findings, card, reader, deck)
        for entry in card.entries:
            _read_entry(findings, card, entry, reader, deck)
        for name, text in ("name", card.name), ("description", card.text):
            if isinstance(own := card.kind.member(name), Field) and text and str(findings.type_of(own.root)) == "text":
                card.given.setdefault(own.root, text)
        for field in required[card.kind]:
            if field not in card.given and field.name not in findings.doubtful:
                _report_lack(findings, card, field, lacking)


def _report_lack(findings: Findings, card: Card, field: Field, reported: set[tuple[Field, int]]) -> None:
    default = f"give '{field.name}' a default with 'has {field.name} = …'"
    if field.name in card.cells:
        cell = card.cells[field.name]
        hint = with_way_out(f"Fill it in, or {default}.", cell, field.name)
        findings.error(cell, f"'{card.name}' needs a value for '{field.name}'", hint)
    elif isinstance(card.node, nodes.Entry):
        hint = f"Add 'with {field.name} = …', check the name against the table's, or {default}."
        findings.error(card.span, f"'{card.name}' needs a value for '{field.name}'", hint)
    elif (key := (field, id(card.node.span.source))) not in reported:
        reported.add(key)
        is_a_sheet = any(isinstance(cell.span, CellSpan) for cell in card.cells.values())
        mend = f'Under the deck, write `read column "Header" as {field.name}`' if is_a_sheet else "Add one"
        findings.error(card.node, f"this table has no column for '{field.name}'", f"{mend}, or {default}.")


def _read_row(findings: Findings, card: Card, reader: Reader, deck: Zone) -> None:
    for name, cell in card.cells.items():
        member = card.kind.member(name)
        if not cell.text:
            continue
        if isinstance(member, Field):
            card.given[member.root] = reader.read(cell, name, findings.type_of(member.root), deck)
        elif name == "abilities":
            card.grants += reader.abilities(cell, card.kind, deck)
        elif name == "copies":
            card.copies = reader.read(cell, name, NUMBER, deck) or 0
            if card.copies < 0:
                findings.error(cell, "'copies' cannot be less than 0")


def _names_cards(value: nodes.Expression, wanted: Type) -> bool:
    """Whether texts stand for things, as they do in a table's cell and an option."""
    if isinstance(value, nodes.ListOf) and isinstance(wanted, ListOf):
        return bool(value.items) and all(_names_cards(item, wanted.item) for item in value.items)
    return isinstance(wanted, Kind) and plain_text(value) is not None


def _read_entry(findings: Findings, card: Card, entry: nodes.Entry, reader: Reader, deck: Zone) -> None:
    settings = []
    for setting in entry.settings:
        if setting.name is None or setting.name.text != "copies" or card.kind.member("copies"):
            settings.append(setting)
        elif isinstance(setting.value, nodes.Number):
            card.copies = setting.value.value
        else:
            findings.error(setting.value, "'copies' needs a plain number")
    for setting in settings:
        member = card.kind.member(setting.name.text) if setting.name else None
        if setting.name and isinstance(member, Field) and _names_cards(setting.value, findings.type_of(member.root)):
            findings.refer(setting.name, member.root)
            card.given[member.root] = reader.named(setting.value, findings.type_of(member.root), deck)
            continue
        scope = Scope(findings, member.root if isinstance(member, Field) else Unit(card.name), "define")
        for field, value in check_settings(scope.own(card.kind, None), card.kind, [setting]).items():
            if isinstance(field, Field):
                card.given[field] = value
            else:
                findings.error(setting, "an entry's name is the text on its first line")
    scope = Scope(findings, Unit(card.name), "define").own(card.kind, None)
    for use in entry.uses:
        if ability := findings.ability_named(use.ability):
            if ability.kind and not card.kind.is_a(ability.kind):
                findings.error(use, f"'{ability.name}' is for {a(ability.kind)}, but this is {a(card.kind)}")
            card.grants.append((ability, match_arguments(scope, use.ability, use.arguments, ability.parameters)))
