"""A mutable form of the tree, in which variants find parts by name and change them. `closed` turns it back into nodes.

Every declaration, member, table row and symbol has a `Slot`. A slot keeps its position when its node is replaced. A
removed slot stays, marked as removed, so that an error in a later variant can say which variant removed it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from attrs import define, evolve, field

from ...grammar import nodes
from ...grammar.naming import member_names
from ...grammar.source import Span
from ...grammar.spreadsheets import column_key
from .names import PLAYER, NameKey, keys_of, keyword, members_of, name_of, namespace_of, row_names, with_members
from .reader import Layer


@define(eq=False)
class Slot:
    node: nodes.Node
    home: "Outline"
    layer: Layer | None = None
    """The game or variant that wrote its current node."""
    group: nodes.Table | nodes.Symbols | None = None
    """The declaration that a row or a symbol came out of."""
    name: str = ""
    removed: bool = False
    touches: dict[tuple[Layer, str], Span] = field(factory=dict)
    """Where each variant first patched it with each verb, such as "replaces". Conflicts are found from these."""
    _inside: "Outline | None" = None

    @property
    def parent(self) -> "Slot | None":
        return self.home.owner

    @property
    def inside(self) -> "Outline":
        return self._inside or self.open()

    @property
    def path(self) -> str:
        return f"{self.parent.name}.{self.name}" if self.parent and not self.is_card else self.name

    @property
    def is_card(self) -> bool:
        return isinstance(self.node, nodes.Row | nodes.Entry)

    @property
    def holders(self) -> list["Slot"]:
        return [self.parent, *self.parent.holders] if self.parent else []

    @property
    def is_there(self) -> bool:
        """Whether it is still in the tree: it is not removed, and nothing that holds it is removed or replaced."""
        return not self.removed and (not self.parent or (self.parent.inside is self.home and self.parent.is_there))

    def refill(self, node: nodes.Node, layer: Layer) -> None:
        self.node, self.layer, self.group = node, layer, None
        self.open()

    def open(self) -> "Outline":
        self._inside = Outline(members_of(self.node), self, self.layer)
        return self._inside

    def closed(self) -> nodes.Node:
        return self.node if self._inside is None else with_members(self.node, self._inside.closed())


class Outline:
    """The declarations of a game, or the members of one of them."""

    def __init__(self, members: Iterable[nodes.Node], owner: Slot | None = None, layer: Layer | None = None) -> None:
        self.owner = owner
        self.directory: dict[str, list[Slot]] = owner.home.directory if owner else {}
        """Every slot with a written name that the whole tree has ever had, by `column_key`."""
        self._slots: list[Slot] = []
        self._index: dict[NameKey, list[Slot]] = defaultdict(list)
        self._unnamed: dict[NameKey, Slot] | None = None
        for member in members:
            self.add(member, layer)

    def __iter__(self) -> Iterator[Slot]:
        self._name_the_unnamed()
        return (slot for slot in self._slots if not slot.removed)

    def add(self, node: nodes.Node, layer: Layer | None) -> None:
        if isinstance(node, nodes.Kind) and node.sort == "player" and (players := self.find(PLAYER)):
            for member in node.members:
                players[0].inside.add(member, layer)
        elif isinstance(node, nodes.Table):
            for row, name in zip(node.rows, row_names(node), strict=True):
                self._append(Slot(row, self, layer, node), [NameKey("card", name)] if name else [])
        elif isinstance(node, nodes.Symbols):
            for symbol in node.names:
                alone = nodes.Symbols((symbol,), span=symbol.span)
                self._append(Slot(alone, self, layer, node), keys_of(alone))
        else:
            self._append(Slot(node, self, layer), keys_of(node))

    def declared(self, key: NameKey) -> list[Slot]:
        """The slots with that written name, removed ones included."""
        return self._index.get(key, [])

    def history(self, key: NameKey) -> list[Slot]:
        """The slots with that written or generated name, removed ones included."""
        if found := self.declared(key):
            return found
        unnamed = self._name_the_unnamed().get(key) if key.space in ("rule", "event") else None
        return [unnamed] if unnamed else []

    def find(self, key: NameKey) -> list[Slot]:
        return [slot for slot in self.history(key) if not slot.removed]

    def put(self, slot: Slot, node: nodes.Node) -> None:
        """Changes a slot's node, and updates the index of names."""
        for key in set(keys_of(slot.node)) - set(keys_of(node)):
            self._index[key].remove(slot)
        for key in keys_of(node):
            if slot not in self._index[key]:
                self._index[key].append(slot)
        slot.node = node

    def closed(self) -> list[nodes.Node]:
        kept = list(self)
        members = _with_names_kept(kept)
        result: list[nodes.Node] = []
        for _, run in groupby(zip(kept, members, strict=True), key=lambda pair: id(pair[0].group)):
            slots, parts = zip(*run, strict=True)
            result += _regrouped(slots[0].group, parts)
        return result

    def _append(self, slot: Slot, keys: list[NameKey]) -> None:
        slot.name = keys[0].name if keys else ""
        self._slots.append(slot)
        for key in keys:
            self._index[key].append(slot)
        if keys:
            self.directory.setdefault(column_key(slot.name), []).append(slot)
        else:
            self._unnamed = None
        if members_of(slot.node):
            slot.open()

    def _name_the_unnamed(self) -> dict[NameKey, Slot]:
        # Removed slots are counted too, so that taking out `after_turn` does not rename `after_turn_2`.
        if self._unnamed is None:
            self._unnamed = {}
            for slot, name in zip(self._slots, _generated_names([slot.node for slot in self._slots]), strict=True):
                if name and not name_of(slot.node):
                    slot.name = name
                    self._unnamed[NameKey(namespace_of(keyword(slot.node)), name)] = slot
        return self._unnamed


def _generated_names(members: list[nodes.Node]) -> list[str]:
    return member_names("", members)


def _with_names_kept(slots: list[Slot]) -> list[nodes.Node]:
    """The slots' nodes. A generated name is written into its node if the changes would make it come out differently."""
    members = [slot.closed() for slot in slots]
    return [
        nodes.with_fields(node, name=nodes.Name(slot.name, span=node.span)) if name and name != slot.name else node
        for slot, node, name in zip(slots, members, _generated_names(members), strict=True)
    ]


def _regrouped(group: nodes.Table | nodes.Symbols | None, parts: Iterable[nodes.Node]) -> Iterable[nodes.Node]:
    if isinstance(group, nodes.Table):
        # A replaced row cuts its table in two, and each half needs a header of its own.
        header = evolve(group.header, cells=tuple(evolve(cell) for cell in group.header.cells))
        return [nodes.with_fields(group, header=header, rows=tuple(parts))]
    if isinstance(group, nodes.Symbols):
        return [evolve(group, names=tuple(part.names[0] for part in parts if isinstance(part, nodes.Symbols)))]
    return parts
