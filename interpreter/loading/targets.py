"""Finds what a patch is aimed at, or says why it is not there."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import did_you_mean
from ...grammar.spreadsheets import column_key
from .names import SHOW, Key, keyword, members_of, space_of
from .outline import Outline, Slot

_MOST_GUESSES = 3000


@frozen
class Aim:
    """What a patch asks for."""

    word: str
    """The keyword that it was written with."""
    keys: tuple[Key, ...]
    """What it may mean, likeliest first."""
    owner: str | None = None

    @property
    def name(self) -> str:
        return self.keys[0].name

    def __str__(self) -> str:
        if self.keys[0].space == "card":
            return f'{self.word} "{self.name}"' + (f" in '{self.owner}'" if self.owner else "")
        if self.keys[0] == SHOW:
            return "show" + (f" for '{self.owner}'" if self.owner else "")
        return f"{self.word} '{self.owner}.{self.name}'" if self.owner else f"{self.word} '{self.name}'"


def aim_at(word: str, keys: Sequence[Key], owner: nodes.Name | None) -> Aim:
    if word == "define":
        keys = [keys[0], Key("value" if keys[0].space == "function" else "function", keys[0].name)]
    return Aim(word, tuple(keys), owner.text if owner else None)


def aim_of_removal(patch: nodes.Remove, within: Outline) -> Aim:
    name = patch.name.text if patch.name else "Player" if patch.sort == "player" else "show"
    keys = [Key(space_of(patch.sort), name)]
    if patch.sort in ("card", "piece") and patch.name:
        one_card = patch.owner or within.owner or not patch.name.span.text[:1].isidentifier()
        keys.insert(0 if one_card else 1, Key("card", name))
    return aim_at(patch.sort, keys, patch.owner)


def find(aim: Aim, within: Outline) -> list[list[Slot]]:
    """The slots that the aim fits, a list for each place that has any. Those that are gone count if no others do."""
    found = [outline.history(key) for key in aim.keys for outline in _places(aim, key, within)]
    matches = [slots for slots in found if any(slot.is_there for slot in slots)]
    if not matches:
        return [[slot for slots in found for slot in slots]]
    return [slots for slots in matches if slots[0].is_card] if matches[0][0].is_card else matches[:1]


def owners(name: str, within: Outline) -> list[Slot]:
    """Everything of that name, there or gone. An entry such as "Old Map" may be spelled `old_map`."""
    found = within.directory.get(column_key(name), [])
    return sorted(found, key=lambda slot: (slot.name != name, len(slot.holders)))


def why_missing(aim: Aim, within: Outline) -> str:
    """A hint for an aim that fits nothing."""
    if aim.owner and not owners(aim.owner, within):
        known = [slot.name for slot in _some(within) if members_of(slot.node)]
        return f"There is no '{aim.owner}'. {did_you_mean(aim.owner, known)}".strip()
    if aim.keys[0] == SHOW:
        return "To give a kind its first `show`, write one in an `extend` block."
    for slot in owners(aim.name, within):
        if slot.is_there and slot.name == aim.name:
            return f"There is {describe(slot)}, at {slot.node.span}."
    anywhere = aim.keys[0].space == "card" and not aim.owner
    near = _some(within) if anywhere else chain.from_iterable(_places(aim, aim.keys[0], within))
    spaces = {"value" if key.space == "function" else key.space for key in aim.keys}
    return did_you_mean(aim.name, (slot.name for slot in islice(near, _MOST_GUESSES) if _space(slot) in spaces))


def describe(slot: Slot) -> str:
    word = keyword(slot.node)
    if slot.is_card and slot.parent:
        return f"a {word} \"{slot.name}\" in '{slot.parent.name}'"
    word = {"has": "field", "symbols": "symbol"}.get(word, word)
    return f"{'an' if word[0] in 'aeio' else 'a'} {word} '{slot.path}'"


def _space(slot: Slot) -> str:
    return "card" if slot.is_card else space_of(keyword(slot.node))


def _places(aim: Aim, key: Key, within: Outline) -> list[Outline]:
    if aim.owner:
        return [owner.inside for owner in owners(aim.owner, within)]
    if key.space == "card" and within.owner is None:
        return list(dict.fromkeys(card.home for card in owners(key.name, within) if card.is_card))
    return [within]


def _some(within: Outline) -> Iterator[Slot]:
    """As many slots, from any depth, as are worth comparing with a misspelt name."""
    return (slot for slot in islice(chain.from_iterable(within.directory.values()), _MOST_GUESSES) if slot.is_there)
