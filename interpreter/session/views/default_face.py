"""What a card shows where its kind does not say."""

import re
from collections.abc import Mapping

from attrs import evolve

from ....grammar.colours import COLOURS, colour_called
from ...runtime.live import abilities
from ...runtime.model import FixedValue, Thing, Value
from ...runtime.values import BLANK, Die, EnumValue
from ..records.faces import Face, Figure, Paragraph
from ..sight import Sight
from ..words import spoken
from .face_facts import FaceFacts
from .summaries import gauges

_SUITS = {"club": ("♣", "black"), "diamond": ("♦", "red"), "heart": ("♥", "red"), "spade": ("♠", "black")}
_NUMERALS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = {"ace": "A", "jack": "J", "queen": "Q", "king": "K"} | {word: str(n) for n, word in enumerate(_NUMERALS, 2)}
_ENUM_COLOURS = ("blue", "red", "green", "purple", "orange", "teal", "pink", "brown", "olive", "navy", "slate")
_LONGEST_FIGURE = 7


def default_face(sight: Sight, facts: FaceFacts, thing: Thing, printed: bool, with_fields: bool) -> Face:
    """`with_fields` is false if the kind's own face sets out the card's numbers."""
    kind, title, status = spoken(thing.kind.name), spoken(thing.name) if _is_unnamed(thing) else thing.name, ""
    if thing.kind.show and not facts.show_changes(sight, thing):
        title = sight.text(thing)
    elif thing.kind.show and not printed and with_fields:
        status = sight.text(thing).removeprefix(thing.name).strip()
    footer = "" if kind in (title, "Card") else kind
    face = Face(title, kind, facts.kind_number(sight, thing), status=status, footer=footer)
    own = thing.card.description if thing.card else ""
    rules = _rules(sight, facts, thing, own)
    description = (Paragraph(thing.description),) if thing.description else ()
    if not with_fields:
        return evolve(face, paragraphs=(*description, *rules))
    fields = _fields(sight, thing, printed)
    face = evolve(face, colour=_colour(fields))
    if not (own or rules or status) and (plain := _playing_card(sight, facts, thing, face, fields)):
        return plain
    face, lines = _with_fields(sight, thing, face, fields, printed)
    return evolve(face, paragraphs=(*lines, *description, *rules))


def _is_unnamed(thing: Thing) -> bool:
    return thing.name == thing.kind.name


def _fields(sight: Sight, thing: Thing, printed: bool) -> dict[str, Value]:
    """The fields that say something. A track is on a printed card only if the deck gives it its first value."""
    known, given = sight.fields(thing), thing.card.given if thing.card else {}
    found: dict[str, Value] = {}
    for field, first in thing.kind.fields.items():
        value = known.get(field.name)
        if value is None or value is False or value in ("", (), BLANK):
            continue
        if field.tracked:
            is_fresh = isinstance(first, FixedValue) and first.value == value
            is_notable = not printed and (not is_fresh or f"max_{field.name}" in known)
        else:
            is_notable = type(value) is not int or value != 0
        if is_notable or field in given:
            found[field.name] = value
    return found


def _colour(fields: Mapping[str, Value]) -> str:
    """The colour that a field names, or else one for each value of the first enum."""
    words = [value for value in fields.values() if isinstance(value, EnumValue | str)]
    named = (colour_called(str(word)) for word in words)
    numbered = (COLOURS[_ENUM_COLOURS[word % len(_ENUM_COLOURS)]] for word in words if isinstance(word, EnumValue))
    return next(filter(None, named), "") or next(numbered, "")


def _playing_card(sight: Sight, facts: FaceFacts, thing: Thing, face: Face, fields: Mapping[str, Value]) -> Face | None:
    """The face of a card that is only a number, or a rank and a suit."""
    if not 1 <= len(fields) <= 2 or facts.show_changes(sight, thing):
        return None
    words = [str(value) for value in fields.values() if type(value) is int or isinstance(value, EnumValue | str)]
    ranks = [word for word in words if word.lower() in _RANKS or word.removeprefix("-").isdecimal()]
    if len(words) != len(fields) or len(ranks) != 1:
        return None
    is_named_rank = face.title.lower() in _RANKS and _is_a_pack(sight, thing)
    rank = _RANKS[face.title.lower()] if is_named_rank else _RANKS.get(ranks[0].lower(), ranks[0])
    suit = next((word for word in words if word is not ranks[0]), "")
    sign, colour = _SUITS.get(suit.lower().removesuffix("s"), (suit, ""))
    says_no_more = _words(face.title) <= _words(" ".join([*words, face.kind, "of"])) or _is_unnamed(thing)
    if not (says_no_more or colour or is_named_rank):
        return None
    face = evolve(face, colour=COLOURS.get(colour, face.colour), footer="" if says_no_more else face.title)
    return evolve(face, plain=True, corners=(Figure(rank, sign),))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _is_a_pack(sight: Sight, thing: Thing) -> bool:
    """Whether every card of its kind is named by a rank, so that a King is not just one character among others."""
    names = (card.name for card in sight.engine.layout.cards.values() if card.kind.is_a(thing.kind))
    return all(name.lower() in _RANKS or name.isdecimal() for name in names)


def _with_fields(
    sight: Sight, thing: Thing, face: Face, fields: Mapping[str, Value], printed: bool
) -> tuple[Face, list[Paragraph]]:
    """Numbers become stats, enum values and flags go in the footer, and the rest are given as lines of text."""
    levels = {} if printed else gauges(fields)
    stats, tags, lines = [], [], []
    for name, value in fields.items():
        text = " ".join(f"[{side}]" for side in value.faces) if isinstance(value, Die) else sight.text(value)
        if level := levels.get(name):
            stats.append(bar(level.value, level.most, level.name))
        elif name.removeprefix("max_") in levels or (isinstance(value, Thing) and value.name == thing.name):
            continue
        elif value is True or isinstance(value, EnumValue):
            tags.append(spoken(name) if value is True else text)
        elif type(value) is int and len(text) <= _LONGEST_FIGURE:
            stats.append(Figure(text, spoken(name)))
        else:
            lines.append(Paragraph(text, f"{spoken(name).capitalize()}:"))
    corner = next((stat for stat in stats if stat.percent is None and (len(stats) == 1 or stat.label == "cost")), None)
    others = tuple(stat for stat in stats if stat is not corner)
    status = "" if any(stat.value == face.status for stat in stats) else face.status
    footer = " · ".join(filter(None, [face.footer, *tags]))
    return evolve(face, corners=(corner,) if corner else (), stats=others, footer=footer, status=status), lines


def bar(value: int, most: int, label: str) -> Figure:
    return Figure(f"{value}/{most}", label, max(0, min(100, 100 * value // most)) if most > 0 else 0)


def _rules(sight: Sight, facts: FaceFacts, thing: Thing, description: str) -> list[Paragraph]:
    """Its abilities, and the descriptions of the rules and actions that its entry or its subkind adds."""
    words = map(sight.text, abilities(sight.state, thing))
    root = thing.kind
    while root.parent and root.parent.parent:
        root = root.parent
    own = [routine.description for routine in thing.kind.routines[len(root.routines) :]]
    described = (Paragraph(text) for text in own if text and text != description)
    return [*(paragraph for word in words for paragraph in facts.meanings(sight, word)), *described]
