"""What each declaration declares, and in which namespace."""

from collections.abc import Iterable
from typing import NamedTuple

from ...grammar import nodes
from ...grammar.spreadsheets import column_key


class Key(NamedTuple):
    space: str
    name: str


SHOW = Key("show", "show")
PLAYER = Key("type", "Player")

SPACES = {
    **dict.fromkeys(("option", "has", "track", "define", "zone", "deck", "grid", "die", "symbols"), "value"),
    **dict.fromkeys(("phase", "action"), "event"),
    **dict.fromkeys(("card", "piece", "player", "enum"), "type"),
}
"""The namespace of each keyword. Any other keyword has one to itself."""


def keyword(node: nodes.Node) -> str:
    """The word that starts a declaration."""
    match node:
        case nodes.Value() | nodes.Zone() | nodes.Kind() | nodes.Entry() | nodes.Former():
            return node.sort
        case nodes.Modify():
            return "rule"
        case nodes.Row():
            return "card"
    return type(node).__name__.lower()


def name_of(node: nodes.Node) -> nodes.Name | None:
    name = getattr(node, "name", None)
    return name if isinstance(name, nodes.Name) else None


def keys_of(node: nodes.Node) -> list[Key]:
    """The names that a declaration takes, its own first."""
    match node:
        case nodes.Show():
            return [SHOW]
        case nodes.Symbols():
            return [Key("value", name.text) for name in node.names]
        case nodes.Enum():
            return [Key("type", node.name.text), *(Key("value", value.text) for value in node.values)]
        case nodes.Entry():
            return [Key("card", node.name.text)]
        case nodes.Define() if node.parameters:
            return [Key("function", node.name.text)]
        case nodes.Former(sort="define"):
            return [Key("function", node.member.text)]
    name = name_of(node)
    return [Key(space_of(keyword(node)), name.text)] if name else []


def space_of(word: str) -> str:
    return SPACES.get(word, word)


def row_names(table: nodes.Table) -> list[str]:
    """The name of each row's card, or "" where it has none."""
    columns = [column_key(cell.text) for cell in table.header.cells]
    if "name" not in columns:
        return [""] * len(table.rows)
    index = columns.index("name")
    return [row.cells[index].text for row in table.rows]


_MEMBERS: dict[type[nodes.Node], str] = {
    nodes.Kind: "members",
    nodes.Ability: "members",
    nodes.Entry: "members",
    nodes.Zone: "contents",
    nodes.Phase: "tracks",
    nodes.Strategy: "preferences",
}


def members_of(node: nodes.Node) -> tuple[nodes.Node, ...]:
    """The parts of a declaration that a variant can change one by one."""
    members: tuple[nodes.Node, ...] = getattr(node, _MEMBERS.get(type(node), ""), ())
    return members


def with_members(node: nodes.Node, members: Iterable[nodes.Node]) -> nodes.Node:
    return nodes.with_fields(node, **{_MEMBERS[type(node)]: tuple(members)}) if type(node) in _MEMBERS else node
