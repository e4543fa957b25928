"""Finds the slots that a patch refers to, or explains why there are none."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import did_you_mean
from ...grammar.spreadsheets import column_key
from .names import FACE, SHOW, NameKey, keyword, members_of, namespace_of
from .outline import Outline, Slot

_MAX_GUESSES = 3000


@frozen
class Target:
    """The declaration that a patch refers to."""

    word: str
    """The keyword that it was written with."""
    keys: tuple[NameKey, ...]
    """The names that it may refer to, the likeliest first."""
    owner: str | None = None

    @property
    def name(self) -> str:
        return self.keys[0].name

    def __str__(self) -> str:
        if self.keys[0].space == "card":
            return f'{self.word} "{self.name}"' + (f" in '{self.owner}'" if self.owner else "")
        if self.keys[0] in (SHOW, FACE):
            return self.name + (f" for '{self.owner}'" if self.owner else "")
        return f"{self.word} '{self.owner}.{self.name}'" if self.owner else f"{self.word} '{self.name}'"


def target_of(word: str, keys: Sequence[NameKey], owner: nodes.Name | None) -> Target:
    if word == "define":
        keys = [keys[0], NameKey("value" if keys[0].space == "function" else "function", keys[0].name)]
    return Target(word, tuple(keys), owner.text if owner else None)


def target_of_removal(patch: nodes.Remove, within: Outline) -> Target:
    name = patch.name.text if patch.name else "Player" if patch.sort == "player" else patch.sort
    keys = [NameKey(namespace_of(patch.sort), name)]
    if patch.sort in ("card", "piece") and patch.name:
        one_card = patch.owner or within.owner or not patch.name.span.text[:1].isidentifier()
        keys.insert(0 if one_card else 1, NameKey("card", name))
    return target_of(patch.sort, keys, patch.owner)


def find(target: Target, within: Outline) -> list[list[Slot]]:
    """The slots that match, in a list for each owner that has any. Removed slots are given only if no others match."""
    found = [outline.history(key) for key in target.keys for outline in _places(target, key, within)]
    matches = [slots for slots in found if any(slot.is_there for slot in slots)]
    if not matches:
        return [[slot for slots in found for slot in slots]]
    return [slots for slots in matches if slots[0].is_card] if matches[0][0].is_card else matches[:1]


def owners(name: str, within: Outline) -> list[Slot]:
    """Every slot of that name, removed ones included. An entry such as "Old Map" may be spelled `old_map`."""
    found = within.directory.get(column_key(name), [])
    return sorted(found, key=lambda slot: (slot.name != name, len(slot.holders)))


def decks_awaiting_cards(name: str, card: NameKey, within: Outline) -> list[Outline]:
    """The contents of this deck, if it lacks the card so far but will get cards for a map's places."""
    decks = (slot.inside for slot in owners(name, within) if slot.is_there and not slot.inside.history(card))
    return [each for each in decks if any(isinstance(slot.node, nodes.Entry) and slot.node.clauses for slot in each)]


def why_missing(target: Target, within: Outline) -> str:
    """A hint for a target that matches nothing."""
    if target.owner and not owners(target.owner, within):
        known = [slot.name for slot in _sample(within) if members_of(slot.node)]
        return f"There is no '{target.owner}'. {did_you_mean(target.owner, known)}".strip()
    if target.keys[0] in (SHOW, FACE):
        return f"To give a kind its first `{target.name}`, write one in an `extend` block."
    for slot in owners(target.name, within):
        if slot.is_there and slot.name == target.name:
            return f"There is {describe(slot)}, at {slot.node.span}."
    anywhere = target.keys[0].space == "card" and not target.owner
    near = _sample(within) if anywhere else chain.from_iterable(_places(target, target.keys[0], within))
    spaces = {"value" if key.space == "function" else key.space for key in target.keys}
    return did_you_mean(target.name, (slot.name for slot in islice(near, _MAX_GUESSES) if _space(slot) in spaces))


def describe(slot: Slot) -> str:
    word = keyword(slot.node)
    if slot.is_card and slot.parent:
        return f"a {word} \"{slot.name}\" in '{slot.parent.name}'"
    word = {"has": "field", "symbols": "symbol"}.get(word, word)
    return f"{'an' if word[0] in 'aeio' else 'a'} {word} '{slot.path}'"


def _space(slot: Slot) -> str:
    return "card" if slot.is_card else namespace_of(keyword(slot.node))


def _places(target: Target, key: NameKey, within: Outline) -> list[Outline]:
    if target.owner:
        return [owner.inside for owner in owners(target.owner, within)]
    if key.space == "card" and within.owner is None:
        return list(dict.fromkeys(card.home for card in owners(key.name, within) if card.is_card))
    return [within]


def _sample(within: Outline) -> Iterator[Slot]:
    """A bounded number of slots from any depth, to compare a misspelt name with."""
    return (slot for slot in islice(chain.from_iterable(within.directory.values()), _MAX_GUESSES) if slot.is_there)
