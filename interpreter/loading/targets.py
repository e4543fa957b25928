"""Finds what a patch is aimed at, or says why it is not there."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import did_you_mean
from ...grammar.spreadsheets import column_key
from .names import SHOW, Key, keyword, space_of
from .outline import Outline, Slot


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
    """The slots that the aim fits, a list for each place that has any. Removed ones count only if there is no other."""
    for usable in (lambda slots: any(map(is_there, slots)), bool):
        for key in aim.keys:
            found = (outline.history(key) for outline in _places(aim, key, within))
            if matches := [slots for slots in found if usable(slots)]:
                return matches if key.space == "card" else matches[:1]
    return []


def is_there(slot: Slot | None) -> bool:
    return slot is None or (not slot.removed and is_there(slot.parent))


def owners(name: str, within: Outline) -> list[Slot]:
    """Everything of that name that has members, removed or not."""
    found = [slot for space in ("type", "ability", "value", "event") for slot in within.history(Key(space, name))]
    if name == "player":
        found += within.history(Key("type", "Player"))
    if found:
        return found
    decks = list(_decks(within))
    cards = [card for deck in decks for card in deck.inside if isinstance(card.node, nodes.Entry)]
    return [slot for slot in (*decks, *cards) if column_key(slot.name) == column_key(name)]


def former_holders(aim: Aim, within: Outline) -> list[Slot]:
    """What has been replaced or removed, and had in it what the aim asks for."""
    holders = [slot for slot in within.everything() if aim.name in slot.once_held]
    if aim.owner is None:
        return holders if any(key.space == "card" for key in aim.keys) else []
    return [slot for slot in holders if column_key(aim.owner) in map(column_key, (slot.name, *slot.once_held))]


def why_missing(aim: Aim, within: Outline) -> str:
    """A hint for an aim that fits nothing."""
    everything = list(filter(is_there, within.everything()))
    if aim.owner and not owners(aim.owner, within):
        known = [slot.name for slot in everything if any(slot.inside)]
        return f"There is no '{aim.owner}'. {did_you_mean(aim.owner, known)}".strip()
    spaces = {key.space for key in aim.keys}
    near = [slot for key in aim.keys for outline in _places(aim, key, within) for slot in outline]
    if aim.keys[0] == SHOW:
        return "To give a kind its first `show`, write one in an `extend` block."
    for slot in (*near, *everything):
        if slot.name == aim.name:
            return f"There is {describe(slot)}, at {slot.node.span}."
    return did_you_mean(aim.name, (slot.name for slot in near if slot.name and _spaces(slot) & spaces))


def describe(slot: Slot) -> str:
    word = keyword(slot.node)
    if slot.is_card and slot.parent:
        return f"a {word} \"{slot.name}\" in '{slot.parent.name}'"
    word = {"has": "field", "symbols": "symbol"}.get(word, word)
    return f"{'an' if word[0] in 'aeio' else 'a'} {word} '{slot.path}'"


def _spaces(slot: Slot) -> set[str]:
    return {"card"} if slot.is_card else {space_of(keyword(slot.node))}


def _places(aim: Aim, key: Key, within: Outline) -> list[Outline]:
    if aim.owner:
        return [owner.inside for owner in owners(aim.owner, within)]
    if key.space == "card" and within.owner is None:
        return [deck.inside for deck in _decks(within)]
    return [within]


def _decks(within: Outline) -> Iterator[Slot]:
    if within.owner and isinstance(within.owner.node, nodes.Zone):
        yield within.owner
    for slot in within:
        if isinstance(slot.node, nodes.Zone):
            yield slot
        elif isinstance(slot.node, nodes.Kind):
            yield from (member for member in slot.inside if isinstance(member.node, nodes.Zone))
