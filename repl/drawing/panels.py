"""How one `show` or `bar` line looks: a grid, a row of cards, dice faces or a bar."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.text import Text

from ...interpreter.runtime.book import Panel
from ...interpreter.runtime.things import Cell, Player, Thing, Zone
from ...interpreter.runtime.values import Roll
from .layout import centred, flow, name_and_figure, shortened, spoken, styled, words
from .sight import Sight

_BAR, _SMALL_BAR = 10, 4
_MOST_BACKS = 7
_MOST_ITEMS = 1000
_MOST_ROWS = 100
_COLOURS = ("cyan", "yellow", "magenta", "green", "blue", "red")


def is_grid(panel: Panel) -> bool:
    return isinstance(panel.value, Zone) and bool(panel.value.cells)


def title_of(sight: Sight, panel: Panel) -> Text:
    """A text speaks for itself; anything else with no title goes by how it was written."""
    if panel.title is not None:
        return styled(sight.text(panel.title), "bold")
    if isinstance(panel.value, str):
        return Text()
    return styled(sight.text(panel.value) if isinstance(panel.value, Zone) else spoken(panel.written), "bold")


def pieces(sight: Sight, panel: Panel, width: int) -> tuple[list[Text], str]:
    """What a panel holds, and what goes between two of them."""
    value = panel.value
    if panel.style == "bar":
        return [bar(value, panel.most or 0)], " "
    if isinstance(value, Roll):
        return faces(map(str, value.faces)) or [styled("none", "dim")], " "
    items: Any = sight.state.contents[value.index] if isinstance(value, Zone) else value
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
    return sight.text(panel.captions.get(item, item) if panel.captions else item)


def _cards(sight: Sight, panel: Panel, things: Sequence[Thing]) -> list[Text]:
    seen = [thing for thing in things if sight.sees(thing)]
    cards = [_card(sight, panel, thing) for thing in seen[:_MOST_ITEMS]]
    unseen = len(things) - len(seen)
    return cards + ([styled(f"{unseen} unseen", "dim")] if unseen > _MOST_BACKS else [styled("[?]", "dim")] * unseen)


def _card(sight: Sight, panel: Panel, thing: Thing) -> Text:
    text = styled(_caption(sight, panel, thing), _colour(sight, thing))
    if not panel.captions:
        return styled("[", "dim") + text + styled("]", "dim")
    # A gauge means nothing without its figures.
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


def grid(sight: Sight, panel: Panel, width: int, ruled: bool) -> list[Text]:
    """With its cells as wide as they need, or as the width allows."""
    zone: Zone = panel.value
    starts = range(0, len(zone.cells), zone.columns)
    margin = len(str(len(starts))) + 1
    across = max(1, min(zone.columns, (width - margin - 1) // 2))
    rows = [[_occupant(sight, panel, cell) for cell in zone.cells[at : at + across]] for at in starts[:_MOST_ROWS]]
    size = min(max(3, *(text.cell_len + 2 * ruled for row in rows for text in row)), (width - margin - 1) // across - 1)
    size = max(1, size)
    rows = _nicknamed(rows, size)
    letters = (centred(styled(str(cell).rstrip("0123456789"), "dim"), size) for cell in zone.cells[:across])
    lines = flow([title_of(sight, panel)], width) if panel.title is not None else []
    lines.append(Text(" " * (margin + 1)) + Text(" ").join(letters))

    def edge(left: str, middle: str, right: str) -> list[Text]:
        return [styled(" " * margin + left + middle.join(["─" * size] * across) + right, "dim")] if ruled else []

    wall = styled("│" if ruled or size > 3 else " ", "dim")
    for number, row in enumerate(rows, 1):
        lines += edge("├", "┼", "┤") if number > 1 else edge("┌", "┬", "┐")
        texts = (centred(shortened(text, size) if text or ruled else styled("·", "dim"), size) for text in row)
        lines.append(styled(f"{number:<{margin}}", "dim") + wall + wall.join(texts) + wall)
    lines += edge("└", "┴", "┘")
    if across < zone.columns or len(rows) < len(starts):
        lines += flow([styled(f"… of {len(starts)} by {zone.columns}", "dim")], width)
    return lines


def _nicknamed(rows: list[list[Text]], size: int) -> list[list[Text]]:
    """A name that is too long for its cell goes by its last word, unless that is another's too."""
    names = {name_and_figure(text)[0].plain for row in rows for text in row}
    endings = Counter(name.rpartition(" ")[2] for name in names)

    def nickname(text: Text) -> Text:
        name, figure = name_and_figure(text)
        ending = name.plain.rpartition(" ")[2]
        fitting = text.cell_len > size and len(ending) > 2 and endings[ending] == 1
        return name[len(name) - len(ending) :] + figure if fitting else text

    return [[nickname(text) for text in row] for row in rows]


def _occupant(sight: Sight, panel: Panel, cell: Cell) -> Text:
    thing = sight.state.values[cell.slot]
    if thing is None:
        return Text()
    text = _caption(sight, panel, thing) if sight.sees(thing) else "?"
    return styled(text, _colour(sight, thing))
