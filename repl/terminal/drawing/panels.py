"""How the contents of a panel look: cards, a table's cells, dice faces, meanings or a bar."""

from collections.abc import Iterable
from typing import assert_never

from rich.text import Text

from ....interpreter.session.records.boards import (
    BarPanel,
    CardsPanel,
    DicePanel,
    Gauge,
    GlossaryPanel,
    ItemView,
    LinePanel,
    ListPanel,
    Meaning,
    PanelView,
    TablePanel,
    TextPanel,
)
from .layout import styled, words

_BAR, _SMALL_BAR = 10, 4
_MOST_BACKS = 7
_COLOURS = ("cyan", "yellow", "magenta", "green", "blue", "red")


def title_of(panel: PanelView) -> Text:
    return styled(panel.title or "", "bold")


def meaning_line(meaning: Meaning) -> Text:
    return styled(meaning.word, "cyan") + styled(f": {meaning.text}" if meaning.text else "")


def rows(panel: TablePanel | GlossaryPanel) -> list[list[Text]]:
    """A table's cells. A thing's colour goes on its name, and its gauge before the figures."""
    if isinstance(panel, GlossaryPanel):
        return [[meaning_line(meaning)] for meaning in panel.meanings]
    found = [[styled(heading, "bold") for heading in panel.headings]] if panel.headings and panel.rows else []
    for item in panel.rows:
        cells = [styled(text) for text in item.texts]
        for cell in cells if item.thing else ():
            cell.highlight_words([item.thing.name] if item.thing else [], colour(item))
        found.append([*(_with_gauge(item, cell) for cell in cells), *[_pile(item, "")] * (item.pile is not None)])
    return found


def pieces(panel: LinePanel, width: int) -> tuple[list[Text], str]:
    """A panel's contents as pieces of text, and the separator to put between them."""
    match panel:
        case BarPanel():
            gauge = panel.gauge
            return [_bar(gauge, min(_BAR, max(1, gauge.most))) + styled(f" {gauge.value}/{gauge.most}")], " "
        case TextPanel():
            return words(styled(panel.text), width), " "
        case DicePanel():
            found, gap = faces(panel.faces), " "
        case CardsPanel():
            found, gap = _cards(panel), " · " if panel.captioned else " "
        case ListPanel():
            found, gap = [styled(first_text(item)) for item in panel.items], " · "
        case _:
            assert_never(panel)
    return (found + [styled("…", "dim")] * panel.truncated, gap) if found else ([styled("none", "dim")], " ")


def first_text(item: ItemView) -> str:
    return next(iter(item.texts), "")


def colour(item: ItemView) -> str:
    """The colour for an item, which is the same for all things of a kind."""
    return _COLOURS[item.thing.kind_number % len(_COLOURS)] if item.thing else "dim"


def faces(texts: Iterable[str]) -> list[Text]:
    return [styled(f"[{text}]", "bold yellow") for text in texts]


def _cards(panel: CardsPanel) -> list[Text]:
    cards = []
    for item in panel.cards:
        text = styled(first_text(item), colour(item))
        text = _with_gauge(item, text) if panel.captioned else styled("[", "dim") + text + styled("]", "dim")
        cards.append(text + _pile(item))
    unseen = panel.unseen
    return cards + ([styled(f"{unseen} unseen", "dim")] if unseen > _MOST_BACKS else [styled("[?]", "dim")] * unseen)


def _pile(item: ItemView, gap: str = " ") -> Text:
    return styled("" if item.pile is None else f"{gap}\N{MULTIPLICATION SIGN}{item.pile}", "dim")


def _with_gauge(item: ItemView, text: Text) -> Text:
    """Puts a bar before the text if the text shows one of the thing's gauges, as in `3/4`."""
    for gauge in item.thing.gauges if item.thing else ():
        if f"{gauge.value}/{gauge.most}" in text.plain:
            return _bar(gauge, _SMALL_BAR) + " " + text
    return text


def _bar(gauge: Gauge, length: int) -> Text:
    """Draws a gauge as a bar, which looks empty only at zero and full only at the maximum."""
    value, most = gauge.value, gauge.most
    filled = length if value >= most > 0 else max(1, value * length // most) if value > 0 < most else 0
    shade = "green" if 2 * value > most else "yellow" if 4 * value > most else "red"
    return styled("█" * filled, shade) + styled("░" * (length - filled), "dim")
