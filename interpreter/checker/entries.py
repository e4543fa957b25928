"""Warnings about a deck's entries that make or change a card in a way that was probably not meant."""

from ...grammar import nodes
from ...grammar.printer import print_expression
from ...grammar.spreadsheets import column_key
from .. import ir
from .context import Context

_BLANKS = ("0", "no", "false", "none", "[]")


def warn_of_lost_cards(context: Context, deck: ir.Zone) -> None:
    rows = [card.name for card in deck.cards if isinstance(card.node, nodes.Row)]
    sheets = (part.sheet for part in deck.node.contents if isinstance(part, nodes.Table) and part.sheet)
    sheet = next(sheets, deck.node.file and deck.node.file.parts[0])
    by_key = {column_key(name): name for name in rows}
    for card in deck.cards:
        for entry in card.entries:
            if entry.replaced is not None:
                _warn_of_resets(context, card, entry)
            elif entry is not card.node:
                if entry.new:
                    context.error(entry.name, f"'{deck.name}' has a row \"{card.name}\" already", "Leave out 'new'.")
            elif not entry.new and (sheet or column_key(card.name) in by_key):
                source = f"'{sheet}'" if sheet else f"'{deck.name}'"
                message = f'no row of {source} is called "{card.name}", so this makes a card of its own'
                way = f"""If a new card is meant, write 'new {entry.sort} "{card.name}"'."""
                context.warn(entry.name, message, f"{context.suggest(card.name, rows)} {way}".strip())


def warn_of_unknown_names(context: Context) -> None:
    """A misspelt name would quietly count as no copies."""
    cards = [card for zone in context.program.zones for card in zone.cards]
    for name, kind in context.names_sought:
        if (
            isinstance(name, ir.Literal)
            and isinstance(kind, ir.Kind)
            and not any(each.created for each in kind.family())
        ):
            known = [card.name for card in cards if card.kind.is_a(kind)]
            if name.value not in known:
                context.warn(name, f'no {kind} is called "{name.value}"', context.suggest(str(name.value), known))


def _warn_of_resets(context: Context, card: ir.Card, entry: nodes.Entry) -> None:
    fields = {column_key(name): each for name, each in card.kind.all_members().items() if isinstance(each, ir.Field)}
    given = {column_key(setting.name.text) for setting in entry.settings if setting.name}
    given |= {"name", "description", *["abilities"] * bool(entry.uses), *["own_declarations"] * bool(entry.members)}
    lost = []
    for column, written in entry.replaced or ():
        key = column_key(column)
        if key in fields:
            is_lost = not _is_default(written, fields[key])
        else:
            is_lost = key in ("abilities", "own_declarations") or (key == "copies" and written != "1")
        if is_lost and key not in given:
            lost.append(f"{key if key in fields else key.replace('_', ' ')} ({written})")
    if lost:
        changes = ", ".join(setting.span.text for setting in entry.settings) or "field = value"
        hint = (
            f"""To change only some fields, write 'extend {entry.sort} "{card.name}" with {changes}'. """
            f"""To start afresh, give them all, or write 'remove {entry.sort}' and then add a 'new {entry.sort}'."""
        )
        context.warn(entry, f'this replaces the whole of "{card.name}", which loses its {", ".join(lost)}', hint)


def _is_default(written: str, field: ir.Field) -> bool:
    default = print_expression(field.node.first) if field.node.first else "none"
    one, other = (text.strip('"').casefold() for text in (written, default))
    return one == other or (one in _BLANKS and other in _BLANKS)
