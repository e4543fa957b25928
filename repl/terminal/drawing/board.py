"""A view's boards, fitted into the room that there is."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from ....interpreter.session.records.boards import BoardView
from .arrangement import ROOMY, Fit, arranged
from .layout import cut, flow, rule, styled

_PHASES_NAMED = 2
_WHOLE = Fit(), Fit(ruled=False)
_CLIPPED = Fit(whole=False, ruled=False), Fit(whole=False, ruled=False, packed=True)


class BoardDrawing:
    """The boards at one width, ready to be drawn at several heights."""

    def __init__(self, boards: Sequence[BoardView], width: int) -> None:
        self._boards, self._width = boards, width
        self._extras = [place for place, each in enumerate(boards) if each.if_room and (each.panels or each.status)]
        self._drawn: dict[tuple[Fit, int], list[Text]] = {}

    def _lines(self, fit: Fit, extras: int = 0) -> list[Text]:
        if (fit, extras) not in self._drawn:
            kept = [each for place, each in enumerate(self._boards) if place not in self._extras[extras:]]
            self._drawn[fit, extras] = drawn(kept, self._width, fit)
        return self._drawn[fit, extras]

    def in_full(self) -> list[Text]:
        return self._lines(ROOMY, len(self._extras))

    def enriched(self, height: int) -> list[Text] | None:
        """The drawing with as many `if room` boards as fit, or `None` if it is too tall even without them."""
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


def heading(who: str, phases: Sequence[str], width: int) -> Text:
    where = " › ".join(phases[-_PHASES_NAMED:])  # noqa: RUF001
    return rule(styled(who, "bold") + styled(f" · {where}" if where else ""), width)


def board(boards: Sequence[BoardView], width: int, height: int | None = None) -> list[Text]:
    drawing = BoardDrawing(boards, width)
    return drawing.in_full() if height is None else drawing.enriched(height) or drawing.within(height)


def drawn(boards: Sequence[BoardView], width: int, fit: Fit = ROOMY) -> list[Text]:
    return _status_lines(boards, width) + arranged([panel for each in boards for panel in each.panels], width, fit)


def _status_lines(boards: Sequence[BoardView], width: int) -> list[Text]:
    """The texts of one board stay on one line, if that takes no more lines in all."""
    texts = [[styled(text, "cyan") for text in each.status] for each in boards]
    tight = flow((text for group in texts for text in group), width, " · ")
    grouped = flow((line for group in texts for line in flow(group, width, " · ")), width, " · ")
    return min(grouped, tight, key=len)
