"""The section on what no game used."""

from collections.abc import Sequence

from .....interpreter.playtest.balance.overview.reports import PartReport, UnusedPartsReport, UnusedReport
from .....interpreter.playtest.plurals import counted
from .....interpreter.playtest.simulation.rare_values import missable_rate
from .blocks import Block, Cell, Names, Note, Section
from .endings import NO_REASON
from .sides import Side
from .wording import file_name, listed

_TITLES = {
    "action": "Actions never taken",
    "card": "Cards never drawn, chosen or acted on",
    "rule": "Rules that never fired",
    "ending": "Endings never reached",
}


def section(sides: Sequence[Side]) -> Section | None:
    unused = sides[0].figures["unused"]
    if unused is None:
        return None
    blocks: list[Block] = [
        Names(side.titled(_TITLES[sort]), [_cell(sort, part) for part in found["never"]])
        for side in sides
        for sort, found in _sorts(side.figures["unused"])
        if found["never"]
    ]
    if blocks:
        rate = missable_rate(unused["games"])
        rare = f"What happens in 1 game in {1 / rate:,.0f} or fewer" if rate < 0.4 else "Much that can happen"
        text = f"{rare} may not have come up. Other bots, options or numbers of players may use these"
        blocks.append(Note(f"{text}, and so may the separate games that measured the cards and the ladder."))
    return Section("Never used", _headline(unused), blocks)


def _sorts(unused: UnusedReport | None) -> list[tuple[str, UnusedPartsReport]]:
    if unused is None:
        return []
    parts = unused["actions"], unused["cards"], unused["rules"], unused["endings"]
    return [(sort, found) for sort, found in zip(_TITLES, parts, strict=True) if found["among"]]


def _cell(sort: str, part: PartReport) -> Cell:
    name = part["name"] or (NO_REASON if sort == "ending" else "Unnamed")
    return Cell(name, f"{file_name(part['file'])}:{part['line']}")


def _headline(unused: UnusedReport) -> str:
    sorts = _sorts(unused)
    never = [f"{len(found['never']):,} of {counted(found['among'], sort)}" for sort, found in sorts if found["never"]]
    if never:
        return f"In {counted(unused['games'], 'game')}, {listed(never)} went unused."
    among = listed([counted(found["among"], sort) for sort, found in sorts])
    return f"Nothing was found unused among {among}." if sorts else "Nothing was found unused."
