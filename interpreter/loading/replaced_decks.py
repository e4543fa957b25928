"""Handles a deck that a variant replaces from a spreadsheet: which scripts its rows keep, and which cards it loses.

A card's script is its `card "Name"` entries. If the sheet has a `script_of` column, each row takes the script that it
names there, from the new deck or the old one. A script that no row takes makes no card.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, did_you_mean
from ...grammar.spreadsheets import column_key
from .errors import LoadFindings, ReplacedDeck
from .names import row_names

SCRIPT_OF = "script_of"

Scripts = Mapping[str, Sequence[nodes.Entry]]


def replace_deck(new: nodes.Zone, old: nodes.Zone, findings: LoadFindings) -> nodes.Zone:
    sheet = next((part for part in new.contents if isinstance(part, nodes.Table) and part.sheet), None)
    if sheet is None:
        return new
    inherited, taken = _scripts(old.contents), dict[str, str]()
    if any(title.text == SCRIPT_OF for title in sheet.header.cells):
        own = _scripts(part for part in new.contents if isinstance(part, nodes.Entry) and not part.new)
        taken = _scripts_taken(new, sheet, {**inherited, **own}, findings)
        new = _with_scripts(new, sheet, {**inherited, **own}, taken, findings)
    before, now = card_names(old), card_names(new)
    if before and not now:
        message = f"this sheet has no cards, so the deck '{new.name.text}' is empty"
        findings.add(Diagnostic(sheet.header.cells[0].span, message, "Add a row for each card.", "warning"))
    lost = tuple(name for name in dict.fromkeys(before) if name not in now)
    unused = tuple(name for name in inherited if name not in taken.values() and _has_rules(inherited[name]))
    borrowed = tuple((name, script) for name, script in taken.items() if name != script)
    cells = _cells(old) - _cells(new) - set(lost)
    findings.replaced_decks.append(
        ReplacedDeck(new.name.text, sheet.span, len(before), len(now), lost, cells, unused, borrowed)
    )
    return new


def _scripts(contents: Iterable[nodes.Node]) -> dict[str, list[nodes.Entry]]:
    found = defaultdict(list)
    for part in contents:
        if isinstance(part, nodes.Entry):
            found[part.name.text].append(part)
    return dict(found)


def _has_rules(script: Sequence[nodes.Entry]) -> bool:
    return any(entry.members or entry.uses for entry in script)


def _names(deck: nodes.Zone, table: nodes.Table) -> list[str]:
    """The names of a table's cards. A card with no name goes by its kind's."""
    return [name or (deck.kind.text if deck.kind else "") for name in row_names(table)]


def card_names(deck: nodes.Zone) -> list[str]:
    """A name for each row, and for each entry that has no row."""
    rows = [name for part in deck.contents if isinstance(part, nodes.Table) for name in _names(deck, part)]
    return rows + sorted(_scripts(deck.contents).keys() - set(rows))


def _cells(deck: nodes.Zone) -> frozenset[str]:
    rows = (row for part in deck.contents if isinstance(part, nodes.Table) for row in part.rows)
    return frozenset(cell.text for row in rows for cell in row.cells)


def _scripts_taken(deck: nodes.Zone, sheet: nodes.Table, scripts: Scripts, findings: LoadFindings) -> dict[str, str]:
    """For each card's name, the name of its script."""
    column = [title.text for title in sheet.header.cells].index(SCRIPT_OF)
    spellings = {name.casefold(): name for name in scripts}
    first: dict[str, tuple[str, nodes.Cell]] = {}
    for name, row in zip(_names(deck, sheet), sheet.rows, strict=True):
        cell = row.cells[column]
        script = cell.text if cell.text in scripts else spellings.get(cell.text.casefold(), cell.text)
        if script and script not in scripts:
            message = f"in the column '{SCRIPT_OF}', no card of '{deck.name.text}' with a script is called '{script}'"
            hint = f"{did_you_mean(script, scripts)} Leave the cell blank for a card that its row describes in full."
            findings.add(Diagnostic(cell.span, message, hint.strip()))
        elif first.setdefault(name, (script, cell))[0] != script:
            message = f"the rows that are called '{name}' differ in the column '{SCRIPT_OF}'"
            related = ((first[name][1].span, "the first of them"),)
            findings.add(Diagnostic(cell.span, message, "Give them one script, or two names.", related=related))
    return {name: script for name, (script, _) in first.items() if script}


def _with_scripts(
    deck: nodes.Zone, sheet: nodes.Table, scripts: Scripts, taken: Mapping[str, str], findings: LoadFindings
) -> nodes.Zone:
    filled: dict[str, set[str]] = defaultdict(set)
    for name, row in zip(_names(deck, sheet), sheet.rows, strict=True):
        pairs = zip(sheet.header.cells, row.cells, strict=True)
        filled[name].update(column_key(title.text) for title, cell in pairs if cell.text)
    tabled = {name for part in deck.contents if isinstance(part, nodes.Table) for name in _names(deck, part)}
    kept: list[nodes.Declaration] = []
    for part in deck.contents:
        if not isinstance(part, nodes.Entry) or part.new:
            kept.append(part)
        elif part.name.text in tabled:
            kept += [part] * (taken.get(part.name.text) != part.name.text)
        elif part.name.text not in taken.values():
            findings.add(_no_row(part, sheet, tabled))
    order = list(scripts)
    given = [
        _for_card(entry, name, filled[name])
        for name in sorted(taken, key=lambda name: order.index(taken[name]))
        for entry in scripts[taken[name]]
    ]
    return evolve(deck, contents=(kept[0], *given, *kept[1:]))


def _no_row(entry: nodes.Entry, sheet: nodes.Table, names: Iterable[str]) -> Diagnostic:
    message = f"no row of '{sheet.sheet}' is called \"{entry.name.text}\", so this script is not used"
    near = did_you_mean(entry.name.text, sorted(names))
    hint = f"{near} If the card has gone, delete these lines. If it is renamed, put the old name under '{SCRIPT_OF}'."
    return Diagnostic(entry.name.span, message, hint.strip(), "warning", cosmetic=not near)


def _for_card(entry: nodes.Entry, name: str, filled: set[str]) -> nodes.Entry:
    """A script's entry for the card `name`. The row's `filled` columns override its settings."""
    settings = tuple(each for each in entry.settings if not each.name or column_key(each.name.text) not in filled)
    description = "" if "description" in filled else entry.description
    entry = evolve(entry, settings=settings, description=description, new=False, replaced=None)
    if name == entry.name.text:
        return entry
    return nodes.rewrite(evolve(entry, name=evolve(entry.name, text=name)), _deep_copy)


def _deep_copy(node: nodes.Node) -> nodes.Node:
    """Later stages tell nodes apart by identity, so two cards must not share one."""
    return evolve(nodes.rewrite(node, _deep_copy))
