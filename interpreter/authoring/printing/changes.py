"""Compares a variant's cards with its base's, to find those to print and those to take out of the box."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from attrs import evolve, frozen

from ....grammar import nodes
from ...game.game import Rules
from ...loading.pictures import Picture, PictureError, read_picture
from ...runtime.fields import field_value
from ...runtime.live import abilities
from ...runtime.model import Value
from ...runtime.values import BLANK, Die
from ...session.records.faces import Face
from ...session.words import spoken
from .backs import Back
from .card_list import ListedCard


@frozen
class CardChange:
    change: Literal["added", "changed", "more", "fewer", "removed"]
    card: ListedCard
    """The variant's card, unless it was removed."""
    before: int
    after: int
    reasons: tuple[str, ...] = ()

    @property
    def to_print(self) -> int:
        return self.after if self.change == "changed" else max(0, self.after - self.before)


class _Content(NamedTuple):
    """All that makes a card what it is, whether or not its face shows it."""

    deck: str
    name: str
    face: Face
    picture: Picture | None
    fields: frozenset[tuple[str, str]]
    abilities: tuple[str, ...]
    description: str
    rules: tuple[nodes.Node, ...]
    """Those of its entry and of its abilities."""
    back: Back


def card_changes(
    base: Rules, old: Sequence[ListedCard], rules: Rules, new: Sequence[ListedCard], backs: Mapping[ListedCard, Back]
) -> list[CardChange]:
    shared = _fields_by_kind(old) & _fields_by_kind(new)
    # The base was loaded from the variant's copy of its files, which knows no folders.
    homes = {key: home for key, home in rules.rulebook.homes.items() if key in base.rulebook.bundle.files}
    before, old_cards = _counted(base, evolve(base.rulebook, homes=homes).folders, old, shared, backs)
    after, new_cards = _counted(rules, rules.rulebook.folders, new, shared, backs)
    gone = [content for content in before if content not in after]
    found = []
    for content, copies in after.items():
        card = new_cards[content]
        if content in before:
            if copies != before[content]:
                found.append(CardChange("more" if copies > before[content] else "fewer", card, before[content], copies))
        elif was := next((e for e in gone if e.deck == content.deck and old_cards[e].label == card.label), None):
            gone.remove(was)
            found.append(CardChange("changed", card, before[was], copies, tuple(_reasons(was, content))))
        else:
            found.append(CardChange("added", card, 0, copies))
    return found + [CardChange("removed", old_cards[content], before[content], 0) for content in gone]


def _fields_by_kind(cards: Sequence[ListedCard]) -> set[tuple[str, str]]:
    kinds = {each.card.thing.kind for each in cards}
    return {(kind.name, field.name) for kind in kinds for field in kind.fields}


def _counted(
    rules: Rules,
    folders: Sequence[Path],
    cards: Sequence[ListedCard],
    shared: Container[tuple[str, str]],
    backs: Mapping[ListedCard, Back],
) -> tuple[Counter[_Content], dict[_Content, ListedCard]]:
    """The copies of each content, and the first card that has it."""
    program, layout = rules.engine.program, rules.engine.layout
    entries = {made: card.entries for card, made in layout.cards.items()}

    @cache
    def picture(name: str) -> Picture | None:
        try:
            return read_picture(folders, name)
        except PictureError:
            return None

    copies, examples = Counter[_Content](), dict[_Content, ListedCard]()
    for each in cards:
        thing, face = each.card.thing, each.card.face
        assert thing.card is not None
        own = (part for entry in entries[thing.card] for part in entry.members if not isinstance(part, nodes.CardFace))
        granted = (program.abilities[grant.ability.name].node for grant in thing.grants)
        content = _Content(
            deck=each.card.deck,
            name=thing.name,
            face=evolve(face, kind_number=0, mistake="", picture=""),
            picture=picture(face.picture),
            fields=frozenset(_fields(each, shared)),
            abilities=tuple(map(each.sight.text, abilities(each.sight.state, thing))),
            description=thing.card.description,
            rules=(*own, *granted),
            back=backs[each],
        )
        copies[content] += each.copies
        examples.setdefault(content, each)
    return copies, examples


def _fields(each: ListedCard, shared: Container[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A field that only one of the two rulebooks has counts only on the cards that fill it in."""
    thing = each.card.thing
    for field in thing.kind.fields:
        value = field_value(each.sight.state, thing, field)
        is_filled_in = field in thing.given and value not in (None, 0, "", (), BLANK)
        if (thing.kind.name, field.name) in shared or is_filled_in:
            yield spoken(field.name), _written(each, value)


def _written(each: ListedCard, value: Value) -> str:
    return ", ".join(map(str, value.faces)) if isinstance(value, Die) else each.sight.text(value)


def _reasons(old: _Content, new: _Content) -> Iterator[str]:
    were, are = dict(old.fields), dict(new.fields)
    names = sorted({name for name, _ in old.fields ^ new.fields})
    found = [f"{name} {were.get(name) or 'blank'} → {are.get(name) or 'blank'}" for name in names]
    if old.abilities != new.abilities:
        found.append(f"abilities {', '.join(old.abilities) or 'none'} → {', '.join(new.abilities) or 'none'}")
    elif old.rules != new.rules:
        found.append("its rules")
    found += ["its description"] * (old.description != new.description) + ["its picture"] * (old.picture != new.picture)
    found += ["its back"] * (old.back != new.back)
    yield from found or ["its face"]
    if (old.face, old.picture, old.back) == (new.face, new.picture, new.back):
        yield "its face does not show this"
