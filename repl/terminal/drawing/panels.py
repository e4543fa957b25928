"""How one line of a board looks: a grid, a row of cards, a table's cells, dice faces or a bar."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.text import Text

from ....interpreter.runtime.model import Cell, Panel, Player, Thing, Zone
from ....interpreter.runtime.values import Roll
from ....interpreter.session.sight import Sight
from ....interpreter.session.words import spoken
from .glossary import keyword_meanings
from .layout import centred, flow, name_and_figure, shortened, styled, words

_BAR, _SMALL_BAR = 10, 4
_MOST_BACKS = 7
_MOST_ITEMS = 1000
_MOST_ROWS = 100
_COLOURS = ("cyan", "yellow", "magenta", "green", "blue", "red")


def is_grid(panel: Panel) -> bool:
    return isinstance(panel.value, Zone) and bool(panel.value.cells)


def is_table(panel: Panel) -> bool:
    return not is_grid(panel) and any(isinstance(caption.text, tuple) for caption in panel.captions or ())


def _items(sight: Sight, value: Any) -> Any:
    return sight.state.contents[value.index] if isinstance(value, Zone) else value


def rows(sight: Sight, panel: Panel) -> list[list[Text]]:
    """A table's cells. A thing's colour goes on the cell that names it, and its gauge before the figures."""
    found = []
    for item in _items(sight, panel.value)[:_MOST_ITEMS]:
        cells = [styled(text) for text in _captions(sight, panel, item)]
        if isinstance(item, Thing) and sight.sees(item):
            for cell in cells:
                cell.highlight_words([item.name], _colour(sight, item))
            cells = [_with_gauge(sight, item, cell) for cell in cells]
        found.append(cells)
    return found


def explained(sight: Sight, panel: Panel) -> list[Text]:
    """A line for each word that the rules describe."""
    items = _items(sight, panel.value)
    texts = dict.fromkeys(map(sight.text, items[:_MOST_ITEMS] if isinstance(items, tuple | list | range) else [items]))
    meanings = (meaning for text in texts for meaning in keyword_meanings(sight.engine.program, text))
    return [meaning.line() for meaning in dict.fromkeys(meanings)]


def title_of(sight: Sight, panel: Panel) -> Text:
    """A text speaks for itself; anything else with no title goes by how it was written."""
    if panel.title is not None:
        return styled(sight.text(panel.title), "bold")
    if isinstance(panel.value, str) or panel.style == "explain" or is_table(panel):
        return Text()
    return styled(sight.text(panel.value) if isinstance(panel.value, Zone) else spoken(panel.written), "bold")


def pieces(sight: Sight, panel: Panel, width: int) -> tuple[list[Text], str]:
    """What a panel holds, and what goes between two of them."""
    value: Any = panel.value
    if panel.style == "bar":
        return [bar(value, panel.most or 0)], " "
    if isinstance(value, Roll):
        return faces(map(str, value.faces)) or [styled("none", "dim")], " "
    items = _items(sight, value)
    if not isinstance(items, tuple | list | range):
        return words(styled(sight.text(value)), width), " "
    if not items:
        return [styled("none", "dim")], " "
    more = [styled("…", "dim")] if items[_MOST_ITEMS : _MOST_ITEMS + 1] else []
    if all(isinstance(item, Thing) and not isinstance(item, Player) for item in items[:_MOST_ITEMS]):
        return _cards(
            sight, panel, [item for item in items if isinstance(item, Thing)]
        ) + more, " · " if panel.captions else " "
    if all(isinstance(item, Roll) for item in items[:_MOST_ITEMS]) and not panel.captions:
        return faces(map(str, items[:_MOST_ITEMS])) + more, " "
    return [styled(_caption(sight, panel, item)) for item in items[:_MOST_ITEMS]] + more, " · "


def _caption(sight: Sight, panel: Panel, item: Any) -> str:
    return next(iter(_captions(sight, panel, item)), "")


def _captions(sight: Sight, panel: Panel, item: Any) -> list[str]:
    captions = [each.text for each in panel.captions or () if each.item == item]
    if not captions:
        return [sight.text(item)]
    caption = captions[-1]
    return [*map(sight.text, caption if isinstance(caption, tuple) else [caption])]


def _cards(sight: Sight, panel: Panel, things: Sequence[Thing]) -> list[Text]:
    seen = [thing for thing in things if sight.sees(thing)]
    cards = [_card(sight, panel, thing) for thing in seen[:_MOST_ITEMS]]
    unseen = len(things) - len(seen)
    return cards + ([styled(f"{unseen} unseen", "dim")] if unseen > _MOST_BACKS else [styled("[?]", "dim")] * unseen)


def _card(sight: Sight, panel: Panel, thing: Thing) -> Text:
    text = styled(_caption(sight, panel, thing), _colour(sight, thing))
    if not panel.captions:
        return styled("[", "dim") + text + styled("]", "dim")
    return _with_gauge(sight, thing, text)


def _with_gauge(sight: Sight, thing: Thing, text: Text) -> Text:
    """A gauge means nothing without its figures."""
    if "/" not in text.plain:
        return text
    gauges = [(now, most) for now, most in bars(sight.fields(thing)).values() if f"{now}/{most}" in text.plain]
    return _gauge(*gauges[0], _SMALL_BAR) + " " + text if gauges else text


def bars(fields: Mapping[str, Any]) -> dict[str, tuple[int, int]]:
    """The numbers that have a `max_` beside them."""
    pairs = {name: (value, fields.get(f"max_{name}")) for name, value in fields.items()}
    return {name: (now, most) for name, (now, most) in pairs.items() if type(now) is int and type(most) is int}


def _colour(sight: Sight, thing: Thing) -> str:
    """Each kind keeps one colour. That of an unseen thing would give its kind away."""
    if not sight.sees(thing):
        return "dim"
    kinds = [*sight.engine.program.types, thing.kind.name]
    return _COLOURS[kinds.index(thing.kind.name) % len(_COLOURS)]


def faces(texts: Iterable[str]) -> list[Text]:
    return [styled(f"[{text}]", "bold yellow") for text in texts]


def bar(value: int, most: int) -> Text:
    return _gauge(value, most, min(_BAR, max(1, most))) + styled(f" {value}/{most}")


def _gauge(value: int, most: int, length: int) -> Text:
    """Only nothing looks empty, and only the most looks full."""
    filled = length if value >= most > 0 else max(1, value * length // most) if value > 0 < most else 0
    colour = "green" if 2 * value > most else "yellow" if 4 * value > most else "red"
    return styled("█" * filled, colour) + styled("░" * (length - filled), "dim")


def grid(sight: Sight, panel: Panel, width: int, ruled: bool, tall: bool = False) -> list[Text]:
    """With its cells as wide as they need, or as the width allows. A `tall` cell has a line for each caption."""
    zone = panel.value
    assert isinstance(zone, Zone)
    starts = range(0, len(zone.cells), zone.columns)
    margin = len(str(len(starts))) + 1
    across = max(1, min(zone.columns, (width - margin - 1) // 2))
    cells = [[_occupant(sight, panel, cell) for cell in zone.cells[at : at + across]] for at in starts[:_MOST_ROWS]]
    height = max(len(texts) for row in cells for texts in row) if tall else 1
    widest = max(text.cell_len for row in cells for texts in row for text in texts[:height])
    size = max(1, min(max(3, widest + 2 * ruled), (width - margin - 1) // across - 1))
    firsts = _nicknamed([[texts[0] for texts in row] for row in cells], size)
    letters = (centred(styled(str(cell).rstrip("0123456789"), "dim"), size) for cell in zone.cells[:across])
    lines = flow([title_of(sight, panel)], width) if panel.title is not None else []
    lines.append(Text(" " * (margin + 1)) + Text(" ").join(letters))

    def edge(left: str, middle: str, right: str) -> list[Text]:
        return [styled(" " * margin + left + middle.join(["─" * size] * across) + right, "dim")] if ruled else []

    wall = styled("│" if ruled or size > 3 else " ", "dim")
    for number, row in enumerate(firsts, 1):
        lines += edge("├", "┼", "┤") if number > 1 else edge("┌", "┬", "┐")
        texts = (centred(shortened(text, size) if text or ruled else styled("·", "dim"), size) for text in row)
        lines.append(styled(f"{number:<{margin}}", "dim") + wall + wall.join(texts) + wall)
        for line in range(1, height):
            texts = (centred(under[line] if line < len(under) else Text(), size) for under in cells[number - 1])
            lines.append(Text(" " * margin) + wall + wall.join(texts) + wall)
    lines += edge("└", "┴", "┘")
    if across < zone.columns or len(cells) < len(starts):
        lines += flow([styled(f"… of {len(starts)} by {zone.columns}", "dim")], width)
    return lines


def _nicknamed(texts: list[list[Text]], size: int) -> list[list[Text]]:
    """A name that is too long for its cell goes by its last word, unless that is another's too."""
    names = {name_and_figure(text)[0].plain for row in texts for text in row}
    endings = Counter(name.rpartition(" ")[2] for name in names)

    def nickname(text: Text) -> Text:
        name, figure = name_and_figure(text)
        ending = name.plain.rpartition(" ")[2]
        fitting = text.cell_len > size and len(ending) > 2 and endings[ending] == 1
        return name[len(name) - len(ending) :] + figure if fitting else text

    return [[nickname(text) for text in row] for row in texts]


def _occupant(sight: Sight, panel: Panel, cell: Cell) -> list[Text]:
    thing = sight.state.occupants[cell.index]
    if thing is None:
        return [Text()]
    first, *rest = (_captions(sight, panel, thing) or [""]) if sight.sees(thing) else ["?"]
    return [styled(first, _colour(sight, thing)), *map(styled, rest)]
