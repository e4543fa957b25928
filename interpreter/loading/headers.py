"""Combines the headers of a game and its variants."""

import posixpath
from collections.abc import Sequence
from itertools import combinations, permutations

from attrs import evolve

from ...grammar import nodes
from .errors import Conflict, FileUnavailable, LoadFindings
from .reader import Layer, plain


def stacked_header(layers: Sequence[Layer], findings: LoadFindings) -> nodes.Header:
    """The game's header with the variants' `players`. A variant overrides its bases, and unrelated ones intersect."""
    _check_declared_conflicts(layers, findings)
    stated = {layer: layer.header.players for layer in layers if layer.header.players}
    standing = [
        (layer, players)
        for layer, players in stated.items()
        if not any(other is not layer and other.builds_on(layer) for other in stated)
    ]
    if not standing:
        return layers[0].header
    players = standing[-1][1]
    for (first, one), (second, other) in combinations(standing, 2):
        if max(one.fewest, other.fewest) > min(one.most, other.most):
            message = f"conflict: no number of players suits both '{second.header.title}' and '{first.header.title}'"
            findings.add(Conflict(other.span, message, related=((one.span, f"in '{first.header.title}'"),)))
            return evolve(layers[0].header, players=players)
    fewest, most = max(range_.fewest for _, range_ in standing), min(range_.most for _, range_ in standing)
    return evolve(layers[0].header, players=evolve(players, fewest=fewest, most=most))


def _check_declared_conflicts(layers: Sequence[Layer], findings: LoadFindings) -> None:
    for layer, other in permutations(layers[1:], 2):
        for text in layer.header.conflicts:
            try:
                written = plain(text)
            except FileUnavailable as unavailable:
                findings.add(unavailable.at(text.span))
                continue
            if _stem(written) == _stem(other.key) or written.casefold() == other.header.title.casefold():
                message = f"conflict: '{layer.header.title}' cannot be used with '{other.header.title}'"
                related = ((other.header.span, "the other variant"),)
                findings.add(Conflict(text.span, message, "Use only one of them.", related=related))


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".rules")
