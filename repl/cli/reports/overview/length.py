"""The section on how long a game is."""

from collections import Counter
from collections.abc import Sequence

from .....interpreter.playtest.balance.overview.verdicts import share_of
from .....interpreter.playtest.plurals import counted
from .....interpreter.playtest.simulation.reports import DistributionReport
from ..formatting import between, number
from .blocks import Block, Column, Histogram, Note, Section
from .scales import Tick, round_step, share_scale
from .sides import Side, legend_of
from .wording import share

MOST_BARS, MOST_TICKS = 32, 7
_GAP = 0.14
"""The part of each bar's room that is left empty."""


def section(sides: Sequence[Side]) -> Section:
    length = sides[0].figures["length"]
    blocks: list[Block] = []
    if len({side.figures["length"][end] for side in sides for end in ("min", "max")}) > 1:
        blocks.append(_histogram(sides))
        bases = [f"In the base, {_sentence(side.figures['length']).lower()} " for side in sides[1:]]
        blocks.append(Note(f"{''.join(bases)}A decision is one choice by one player."))
    return Section("Length", _sentence(length), blocks)


def _sentence(length: DistributionReport) -> str:
    if length["min"] == length["max"]:
        return f"Every game took {counted(length['min'], 'decision')}."
    return (
        f"A game takes {number(length['mean'])} decisions on average ({between(length['interval'])}), "
        f"and these took from {length['min']:,} to {length['max']:,}."
    )


def _histogram(sides: Sequence[Side]) -> Histogram:
    lengths = [side.figures["length"] for side in sides]
    least, most = min(each["min"] for each in lengths), max(each["max"] for each in lengths)
    # A report's own bars are a power of two wide, and must not be split.
    unit = max(each["histogram"]["width"] for each in lengths)
    width = unit * round_step(lambda step: most // (step * unit) - least // (step * unit) < MOST_BARS // len(sides))
    margin = max(0, (MOST_TICKS - (most // width - least // width)) // 2)
    bars = range(max(0, least // width - margin), most // width + margin + 1)
    shares = {}
    for place, (side, length) in enumerate(zip(sides, lengths, strict=True)):
        counts = Counter[int]()
        for value, count in length["histogram"]["counts"]:
            counts[value // width] += count
        for bar, count in counts.items():
            name = f"{bar * width:,} to {(bar + 1) * width - 1:,} decisions" if width > 1 else counted(bar, "decision")
            shares[place, bar] = share_of(name, count, side.figures["games"])
    scale, room = share_scale(each["interval"][1] for each in shares.values()), 100 / len(bars)
    each_width = room * (1 - _GAP) / len(sides)
    columns = [
        Column(
            sides[place].series,
            round((bar - bars[0] + _GAP / 2) * room + place * each_width, 2),
            round(each_width, 2),
            scale.place(found["share"]),
            scale.place(found["interval"][0]),
            scale.place(found["interval"][1]),
            f"{found['name']}: {share(found['share'], found['interval'])}",
        )
        for (place, bar), found in shares.items()
    ]
    every, centring = round_step(lambda step: len(bars) <= step * (MOST_TICKS + 1)), 0.5 if width == 1 else 0
    ticks = [Tick(round((bar - bars[0] + centring) * room, 2), f"{bar * width:,}") for bar in bars if bar % every == 0]
    return Histogram("Share of games, by their number of decisions", columns, ticks, scale.ticks, legend_of(sides))
