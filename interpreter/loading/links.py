"""What variants do to a map's links.

A link may be written at either of its ends, or on a `link` line, so a change has to look for it in all three places.
"""

from collections.abc import Callable

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic
from ...grammar.spreadsheets import LINKS, column_key, linked_names
from .errors import LoadFindings
from .outline import Outline, Slot
from .reader import Layer


def remove_link(patch: nodes.Remove, within: Outline, findings: LoadFindings) -> bool:
    assert patch.name and patch.owner
    one, other = patch.name.text, patch.owner.text
    if not _is_a_map(within):
        findings.add(Diagnostic(patch.span, "only a map has links", "Indent this under 'extend map' and its name."))
        return False
    if not _drop(within, lambda ends: ends == {one.casefold(), other.casefold()}):
        hint = "If the base has changed, `bones show` lists what it has now."
        findings.add(Diagnostic(patch.span, f'this map has no link from "{one}" to "{other}" to remove', hint))
        return False
    return True


def unlink_place(removed: Slot) -> None:
    """A place that a variant removes takes its links with it."""
    if removed.is_card and _is_a_map(removed.home):
        _drop(removed.home, lambda ends: removed.name.casefold() in ends)


def keep_links(replaced: Slot, layer: Layer) -> None:
    """A place that a variant replaces loses its row, so the links that the row gives become `link` lines."""
    column = _links_column(replaced) if _is_a_map(replaced.home) else None
    if column is not None and isinstance(replaced.node, nodes.Row):
        span = replaced.node.cells[column].span
        for name in linked_names(replaced.node.cells[column].text):
            ends = (nodes.Name(end, span=span) for end in (replaced.name, name))
            replaced.home.add(nodes.Link(*ends, span=span), replaced.layer or layer)


def _is_a_map(outline: Outline) -> bool:
    deck = outline.owner and outline.owner.node
    return isinstance(deck, nodes.Zone) and deck.shape == "map"


def _links_column(slot: Slot) -> int | None:
    titles = slot.group.header.cells if isinstance(slot.group, nodes.Table) else ()
    return next((place for place, title in enumerate(titles) if column_key(title.text) == LINKS), None)


def _drop(places: Outline, is_unwanted: Callable[[set[str]], bool]) -> bool:
    """Takes out each link whose ends, in lower case, are unwanted. Says whether there was one."""
    found = False
    for slot in list(places):
        node, column = slot.node, _links_column(slot)
        if isinstance(node, nodes.Link) and is_unwanted({node.one.text.casefold(), node.other.text.casefold()}):
            slot.removed = found = True
        elif isinstance(node, nodes.Row) and column is not None:
            names = linked_names(node.cells[column].text)
            kept = [name for name in names if not is_unwanted({slot.name.casefold(), name.casefold()})]
            if kept != names:
                cell = evolve(node.cells[column], text=", ".join(kept))
                slot.node, found = evolve(node, cells=(*node.cells[:column], cell, *node.cells[column + 1 :])), True
    return found
