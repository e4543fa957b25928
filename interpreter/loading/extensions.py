"""Keeps what a game's other files add to a kind or an enum when a variant replaces it, if the rules still use it.

So a game can add fields to a kind with `extend` in a later release, and a variant that replaces the kind still loads.
"""

from collections.abc import Iterable, Sequence

from attrs import evolve

from ...grammar import nodes

Part = nodes.Name | nodes.Value | nodes.Define | nodes.Zone


def with_needed_extensions(game: Sequence[nodes.Node], stacked: list[nodes.Node]) -> list[nodes.Node]:
    originals = {each.name.text: each for each in game if isinstance(each, nodes.Kind | nodes.Enum)}
    dropped = [
        (place, part)
        for place, new in enumerate(stacked)
        if isinstance(new, nodes.Kind | nodes.Enum) and new.name.text in originals
        for part in _dropped(originals[new.name.text], new)
    ]
    named = _names_in(stacked) if dropped else set()
    while needed := [(place, part) for place, part in dropped if _name(part) in named]:
        dropped = [(place, part) for place, part in dropped if _name(part) not in named]
        named |= _names_in(part for _, part in needed)
        for place, part in needed:
            stacked[place] = _with(stacked[place], part)
    return stacked


def _dropped(old: nodes.Kind | nodes.Enum, new: nodes.Kind | nodes.Enum) -> list[Part]:
    if new.span.source is old.span.source or type(new) is not type(old):
        return []
    kept = {*map(_name, _parts(new))}
    return [part for part in _parts(old) if part.span.source is not old.span.source and _name(part) not in kept]


def _parts(node: nodes.Kind | nodes.Enum) -> list[Part]:
    if isinstance(node, nodes.Enum):
        return [*node.values]
    return [member for member in node.members if isinstance(member, nodes.Value | nodes.Define | nodes.Zone)]


def _name(part: Part) -> str:
    return (part if isinstance(part, nodes.Name) else part.name).text


def _names_in(declarations: Iterable[nodes.Node]) -> set[str]:
    return {part.text for each in declarations for part in nodes.walk(each) if isinstance(part, nodes.Name)}


def _with(node: nodes.Node, part: Part) -> nodes.Node:
    if isinstance(part, nodes.Name):
        assert isinstance(node, nodes.Enum)
        return evolve(node, values=(*node.values, part))
    assert isinstance(node, nodes.Kind)
    return evolve(node, members=(*node.members, part))
