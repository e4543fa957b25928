"""Finds the row that a name such as "Bone#3" stands for: the third of a deck's rows that are called Bone."""

from collections import defaultdict

from ...grammar import nodes
from .names import NameKey
from .outline import Outline, Slot


def numbered_rows(contents: Outline) -> dict[str, Slot]:
    """A deck's rows that share their name or have none, by their numbered names."""
    deck = contents.owner.node if contents.owner else None
    if not isinstance(deck, nodes.Zone):
        return {}
    by_name = defaultdict[str, list[Slot]](list)
    for slot in contents:
        if isinstance(slot.node, nodes.Row):
            by_name[slot.name or (deck.kind.text if deck.kind else "")].append(slot)
    return {
        f"{name}#{number}": row
        for name, rows in by_name.items()
        for number, row in enumerate(rows, 1)
        if len(rows) > 1 or not row.name
    }


def decks_with_row(name: str, deck: nodes.Name | None, within: Outline) -> list[Outline]:
    """The contents of each deck that has a row with this numbered name, and no entry for it yet."""
    if "#" not in name:
        return []
    everywhere = (slot for slots in within.directory.values() for slot in slots if isinstance(slot.node, nodes.Zone))
    decks = [within.owner] if within.owner else [slot for slot in everywhere if slot.is_there]
    return [
        each.inside
        for each in decks
        if deck is None or each.name == deck.text
        if name in numbered_rows(each.inside) and not each.inside.find(NameKey("card", name))
    ]
