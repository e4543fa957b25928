"""The table: the panels of the boards that apply, fitted into the room that there is."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from ....interpreter import RuleError, SecretError
from ....interpreter.runtime.model import Board, Panel, Thing
from ....interpreter.session.sight import Sight
from ....interpreter.session.words import spoken
from .arrangement import ROOMY, Fit, arranged
from .default_board import default_panels, shown
from .layout import cut, flow, rule, styled

_PHASES_NAMED = 2
_WHOLE = Fit(), Fit(ruled=False)
_CLIPPED = Fit(whole=False, ruled=False), Fit(whole=False, ruled=False, packed=True)


class Group(NamedTuple):
    """What one board gives."""

    panels: list[Panel]
    if_room: bool = False


class Table:
    """The boards are run once, and can then be drawn at several heights."""

    def __init__(self, sight: Sight, width: int) -> None:
        self._sight, self._width = sight, width
        boards = _boards(sight)
        is_planned = boards or (sight.state.compiled.boards and sight.state.frame)
        self._groups = groups(sight, boards) if is_planned else [Group(list(default_panels(sight)))]
        self._extras = [place for place, group in enumerate(self._groups) if group.if_room and group.panels]
        self._drawn: dict[tuple[Fit, int], list[Text]] = {}

    def _lines(self, fit: Fit, extras: int = 0) -> list[Text]:
        if (fit, extras) not in self._drawn:
            kept = [group for place, group in enumerate(self._groups) if place not in self._extras[extras:]]
            self._drawn[fit, extras] = drawn(self._sight, kept, self._width, fit)
        return self._drawn[fit, extras]

    def in_full(self) -> list[Text]:
        return self._lines(ROOMY, len(self._extras))

    def enriched(self, height: int) -> list[Text] | None:
        """With as many of the boards that wait for room as there is room for, if the plain table leaves any."""
        best = None
        for fit, extras in [*((Fit(), count) for count in range(len(self._extras) + 1)), (ROOMY, len(self._extras))]:
            if len(self._lines(fit, extras)) > height:
                break
            best = self._lines(fit, extras)
        return best

    def whole(self) -> Iterator[list[Text]]:
        """The ways to draw it with nothing clipped, the roomiest first."""
        return map(self._lines, _WHOLE)

    def within(self, height: int) -> list[Text]:
        for fit in *_WHOLE, *_CLIPPED:
            if len(lines := self._lines(fit)) <= height:
                return lines
        return cut(lines, height, "… `look` shows the whole table.", self._width)


def heading(sight: Sight, who: str, width: int) -> Text:
    phases = [spoken(routine.name) for routine in sight.state.running() if routine.sort == "phase"][1:]
    where = " › ".join(phases[-_PHASES_NAMED:]) if sight.state.frame else ""  # noqa: RUF001
    return rule(styled(who, "bold") + styled(f" · {where}" if where else ""), width)


def board(sight: Sight, width: int, height: int | None = None) -> list[Text]:
    table = Table(sight, width)
    return table.in_full() if height is None else table.enriched(height) or table.within(height)


def groups(sight: Sight, boards: Sequence[Board], *owner: Thing) -> list[Group]:
    found: list[Group] = []
    for each in boards:
        if each.alone:
            found = [group._replace(panels=[p for p in group.panels if p.style == "status"]) for group in found]
        panels: list[Panel] = []
        found.append(Group(panels, each.if_room))
        try:
            with suppress(SecretError):
                sight.run(each.draw, panels, *owner or [None])
        except RuleError as error:
            panels.insert(0, shown(None, f"{error.diagnostic.span}: {error.diagnostic.message}"))
    return found


def drawn(sight: Sight, parts: Sequence[Group], width: int, fit: Fit = ROOMY) -> list[Text]:
    others = [panel for group in parts for panel in group.panels if panel.style != "status"]
    return _status_lines(sight, parts, width) + arranged(sight, others, width, fit)


def _status_lines(sight: Sight, parts: Sequence[Group], width: int) -> list[Text]:
    """Those of one board stay on one line, if that takes no more lines in all."""
    texts = [[styled(sight.text(p.value), "cyan") for p in group.panels if p.style == "status"] for group in parts]
    tight = flow((text for group in texts for text in group), width, " · ")
    grouped = flow((line for group in texts for line in flow(group, width, " · ")), width, " · ")
    return min(grouped, tight, key=len)


def _boards(sight: Sight) -> list[Board]:
    """Outermost first, and a summary last."""
    state, running = sight.state, sight.state.running()
    depth = {routine: place for place, routine in enumerate(running, 1)}
    boards = (each for each in state.compiled.boards if each.applies(running, state.ending is not None))
    return sorted(boards, key=lambda each: (each.at_end, max((depth.get(p, 0) for p in each.phases), default=0)))
