"""Decides what goes on paper, for a whole game or for what a variant changes."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from ....grammar.diagnostics import Diagnostic, did_you_mean
from ...game.errors import SetupError
from ...game.game import Rules
from ...playtest.balance.overview import base_of
from ...session.records.faces import Face
from ..face_warnings import face_warnings
from . import contents
from .backs import Back, back_titles
from .card_list import ListedCard, card_list
from .changes import CardChange, card_changes
from .rules_in_words import Item, Section, rules_of_play, section, unsaid_changes

MAX_CARDS = 3000


@frozen
class CardToPrint:
    name: str
    deck: str
    face: Face
    back: Back
    copies: int


@frozen
class PrintRun:
    title: str
    game: str
    """The title without any variants, which goes on the backs so that a variant's cards match its game's."""
    players: str
    descriptions: tuple[str, ...]
    sections: tuple[Section, ...]
    cards: tuple[CardToPrint, ...]
    has_several_decks: bool
    changes: tuple[Item, ...] | None
    """What to do with each card that a variant changes, or `None` if the whole game is printed."""
    warnings: tuple[Diagnostic, ...]


def print_run(rules: Rules, players: int | None = None, decks: Sequence[str] = (), changed: bool = False) -> PrintRun:
    """With no number of players, there are enough cards for any. With no `decks`, all are printed."""
    counts = list(rules.players) if players is None else [players]
    cards, base = card_list(rules, counts), _base(rules) if changed else None
    old = card_list(base, _nearest(counts, base.players)) if base else []
    wanted = _decks([*old, *cards], decks)
    backs = _backs(base, old, rules, cards)
    if base:
        found = [each for each in card_changes(base, old, rules, cards, backs) if each.card.card.deck in wanted]
        copies = [(each.card, each.to_print) for each in found if each.to_print]
        changes, sections = tuple(map(contents.change_item, found)), _changed_sections(base, rules, found)
        sections[1:1] = _changed_contents(
            _contents(base, _nearest(counts, base.players)[-1], old), _contents(rules, counts[-1], cards)
        )
    else:
        copies = [(each, each.copies) for each in cards if each.card.deck in wanted]
        changes, sections = None, _sections(rules, counts[-1], cards)
    _check_size(copies)
    too_long = {each: None for each, _ in copies if each.card.face.fit.overflows}
    headers = (rules.rulebook.header, *rules.rulebook.variants)
    return PrintRun(
        title=rules.title,
        game=headers[0].title,
        players=contents.players_in_words(counts[0], counts[-1]),
        descriptions=tuple(header.description for header in headers[1 if base else 0 :] if header.description),
        sections=(*sections, *section("Text that does not fit its card", map(_full_text, too_long))),
        cards=tuple(CardToPrint(each.label, each.card.deck, each.card.face, backs[each], n) for each, n in copies),
        has_several_decks=len({each.card.deck for each in cards}) > 1,
        changes=changes,
        warnings=(*face_warnings(rules, [each.card for each, _ in copies]), *_overflow_warnings(list(too_long))),
    )


def _base(rules: Rules) -> Rules:
    base = base_of(rules)
    if base is None:
        raise SetupError(f"--changed needs a change to {rules.title}: name a variant, or give --with or --set")
    return base


def _nearest(counts: Sequence[int], allowed: range) -> list[int]:
    """The numbers of players that the base's box was printed for."""
    return list(allowed) if len(counts) > 1 else [min(max(counts[0], allowed[0]), allowed[-1])]


def _decks(cards: Sequence[ListedCard], asked: Sequence[str]) -> Sequence[str]:
    known = list(dict.fromkeys(each.card.deck for each in cards))
    for name in asked:
        if name not in known:
            hint = did_you_mean(name, known) or (f"The decks are: {', '.join(known)}." if known else "")
            raise SetupError(f"there is no deck {name!r} with cards in it. {hint}".strip())
    return asked or known


def _check_size(copies: Sequence[tuple[ListedCard, int]]) -> None:
    if (total := sum(number for _, number in copies)) > MAX_CARDS:
        card, most = max(copies, key=lambda pair: pair[1])
        raise SetupError(
            f"that is {total:,} cards, and the limit for one page is {MAX_CARDS:,}. '{card.label}' in"
            f" '{card.card.deck}' has {most:,}. Print fewer copies with --set NAME.copies=N, or one deck with --deck."
        )


def _backs(
    base: Rules | None, old: Sequence[ListedCard], rules: Rules, cards: Sequence[ListedCard]
) -> dict[ListedCard, Back]:
    """A variant's cards get the backs that its base's were printed with."""
    printed = back_titles(base, (each.card.deck for each in old), {}) if base else {}
    by_deck = back_titles(rules, (each.card.deck for each in cards), printed)
    titles = {each: each.card.face.back or printed[each.card.deck] for each in old}
    titles |= {each: each.card.face.back or by_deck[each.card.deck] for each in cards}
    numbers = {title: number for number, title in enumerate(dict.fromkeys(titles.values()))}
    return {each: Back(title, numbers[title]) for each, title in titles.items()}


def _contents(rules: Rules, players: int, cards: Sequence[ListedCard]) -> list[Section]:
    return [
        *section("What you need", contents.components(rules, players, cards)),
        *section("Copies for each number of players", contents.by_players(cards)),
    ]


def _changed_contents(were: Sequence[Section], are: Sequence[Section]) -> list[Section]:
    known = {item for part in were for item in part.items}
    return [found for part in are for found in section(part.title, (item for item in part.items if item not in known))]


def _sections(rules: Rules, players: int, cards: Sequence[ListedCard]) -> list[Section]:
    return [
        *_contents(rules, players, cards),
        *section("Settings", contents.settings(rules)),
        *rules_of_play(rules.engine.program),
    ]


def _changed_sections(base: Rules, rules: Rules, changes: Sequence[CardChange]) -> list[Section]:
    were, are = (
        [*contents.settings(each), *(item for part in rules_of_play(each.engine.program) for item in part.items)]
        for each in (base, rules)
    )
    known, names = set(were), {item.name for item in are}
    dropped = (Item(item.name, note=item.note) for item in were if item.name not in names and item.text + item.source)
    new = [evolve(item, is_heading=False) for item in are if item not in known]
    new += unsaid_changes(base.engine.program, rules.engine.program, {item.name for item in new})
    return [
        *section("Cards", [*map(contents.change_item, changes)] or [Item("", "No card is changed.")]),
        *section("New and changed rules", new),
        *section("Rules that no longer apply", dropped),
    ]


def _full_text(each: ListedCard) -> Item:
    face = each.card.face
    stats = ", ".join(f"{stat.label} {stat.value}".strip() for stat in (*face.corners, *face.stats))
    parts = [face.title * (face.title != each.label), stats, *(f"{p.heading} {p.text}" for p in face.paragraphs)]
    return Item(each.label, " ".join(filter(None, map(str.strip, parts))), face.footer)


def _overflow_warnings(cards: Sequence[ListedCard]) -> Iterator[Diagnostic]:
    for each in cards:
        if card := each.card.thing.card:
            message = f"the text of '{each.label}' may not fit its card, even in the smallest type"
            yield Diagnostic(card.span, message, "The pages of rules have it in full.", "warning")
