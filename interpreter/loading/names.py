"""What each declaration declares, and in which namespace."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from ...grammar import nodes
from ...grammar.spreadsheets import column_key


class NameKey(NamedTuple):
    space: str
    name: str


Member = nodes.Declaration | nodes.Row | nodes.Prefer
"""What a variant can add, replace or remove as a unit."""

SHOW = NameKey("show", "show")
FACE = NameKey("face", "face")
PLAYER = NameKey("type", "Player")

NAMESPACES = {
    **dict.fromkeys(("option", "has", "track", "define", "zone", "deck", "grid", "map", "die", "symbols"), "value"),
    **dict.fromkeys(("phase", "action"), "event"),
    **dict.fromkeys(("card", "piece", "player", "enum"), "type"),
}
"""The namespace of each keyword. Any other keyword has one to itself."""


def keyword(node: nodes.Node) -> str:
    """The keyword that declares a member. For a table's row it is `card`."""
    assert isinstance(node, Member)
    match node:
        case nodes.Value() | nodes.Kind() | nodes.Entry() | nodes.Former():
            return node.sort
        case nodes.Zone():
            return node.keyword
        case nodes.Modify():
            return "rule"
        case nodes.CardFace():
            return "face"
        case nodes.Row():
            return "card"
        case (
            nodes.Include()
            | nodes.Option()
            | nodes.Define()
            | nodes.Show()
            | nodes.Enum()
            | nodes.Symbols()
            | nodes.Die()
            | nodes.Ability()
            | nodes.Phase()
            | nodes.Action()
            | nodes.Rule()
            | nodes.Invariant()
            | nodes.Scenario()
            | nodes.Possible()
            | nodes.Metric()
            | nodes.Strategy()
            | nodes.Prefer()
            | nodes.Board()
            | nodes.Term()
            | nodes.Replace()
            | nodes.Remove()
            | nodes.Extend()
            | nodes.SetOption()
            | nodes.Header()
            | nodes.Table()
            | nodes.Link()
        ):
            return type(node).__name__.lower()
        case _:
            assert_never(node)


def name_of(node: nodes.Node) -> nodes.Name | None:
    name = getattr(node, "name", None)
    return name if isinstance(name, nodes.Name) else None


def keys_of(node: nodes.Node) -> list[NameKey]:
    """The names that a declaration declares, its own first. An enum declares its values too."""
    assert isinstance(node, Member)
    match node:
        case nodes.Show():
            return [SHOW]
        case nodes.CardFace():
            return [FACE]
        case nodes.Symbols():
            return [NameKey("value", name.text) for name in node.names]
        case nodes.Enum():
            return [NameKey("type", node.name.text), *(NameKey("value", value.text) for value in node.values)]
        case nodes.Entry():
            return [NameKey("card", node.name.text)]
        case nodes.Link():
            return [NameKey("link", " to ".join(sorted([node.one.text, node.other.text])))]
        case nodes.Define():
            return [NameKey("function" if node.parameters else "value", node.name.text)]
        case nodes.Former():
            return [NameKey("function", node.member.text)] if node.sort == "define" else []
        case (
            nodes.Option()
            | nodes.Value()
            | nodes.Zone()
            | nodes.Kind()
            | nodes.Die()
            | nodes.Ability()
            | nodes.Phase()
            | nodes.Action()
            | nodes.Rule()
            | nodes.Modify()
            | nodes.Invariant()
            | nodes.Scenario()
            | nodes.Possible()
            | nodes.Metric()
            | nodes.Strategy()
            | nodes.Board()
            | nodes.Term()
        ):
            return [NameKey(namespace_of(keyword(node)), node.name.text)] if node.name else []
        case nodes.Replace() | nodes.Remove() | nodes.Extend() | nodes.SetOption():
            return []
        case nodes.Include() | nodes.Header() | nodes.Table() | nodes.Row() | nodes.Prefer():
            return []
        case _:
            assert_never(node)


def namespace_of(word: str) -> str:
    return NAMESPACES.get(word, word)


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
