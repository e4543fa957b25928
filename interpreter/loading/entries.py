"""What `extend card` and `replace card` do to one card of a deck."""

from collections.abc import Iterable

from attrs import evolve

from ...grammar import nodes
from .outline import Slot


def extended(entry: nodes.Entry, addition: nodes.Entry) -> nodes.Entry:
    """The entry with the addition's settings, which override its own, and with the addition's abilities."""
    changed = {setting.name for setting in addition.settings}
    kept = tuple(setting for setting in entry.settings if setting.name not in changed)
    return evolve(
        entry,
        settings=kept + addition.settings,
        uses=entry.uses + addition.uses,
        description=addition.description or entry.description,
    )


def values_given(card: Iterable[Slot]) -> tuple[tuple[str, str], ...]:
    """The values that a card's rows and entry give, by column or field, so that the checker can warn when `replace`
    loses one.
    """
    given: dict[str, str] = {}
    rows = 0
    for slot in card:
        if isinstance(slot.node, nodes.Row) and isinstance(slot.group, nodes.Table):
            cells = zip(slot.group.header.cells, slot.node.cells, strict=True)
            given.update((title.text, cell.text) for title, cell in cells if cell.text)
            rows += 1
        elif isinstance(slot.node, nodes.Entry):
            given.update((each.name.text, each.value.span.text) for each in slot.node.settings if each.name)
            if members := [member.name or "…" for member in slot.inside]:
                given["own declarations"] = ", ".join(members)
            if slot.node.uses:
                given["abilities"] = ", ".join(use.span.text for use in slot.node.uses)
    return tuple((given | {"copies": f"{rows} rows"} if rows > 1 else given).items())
