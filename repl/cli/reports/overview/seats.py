"""The section on who wins: each seat's advantage, or how often players who win together do so."""

from collections.abc import Sequence

from .....interpreter.playtest.balance.overview.reports import AdvantageReport, RulesReport
from ..formatting import outward, percent
from .blocks import Block, Mark, Note, Row, Section
from .sides import Side, share_chart
from .wording import listed, share


def section(sides: Sequence[Side]) -> Section:
    figures = sides[0].figures
    advantage = figures["advantage"]
    if advantage is None:
        return _together(sides)
    mixed = len(set(figures["bots"])) > 1
    rows = [
        Row(f"Seat {seat + 1}", bot if mixed else "", [_mark(side, seat) for side in sides])
        for seat, bot in enumerate(figures["bots"])
    ]
    same = all(side.figures["no_winner"] == figures["no_winner"] for side in sides)
    even = "An even share" if same else "An even share of the variant's wins"
    blocks: list[Block] = [share_chart("Share of the wins", rows, sides, (even, advantage["even_share"]))]
    notes = ["“Real” marks a seat that differs from an even share by more than luck."]
    if any(side.figures["shared_win"] for side in sides):
        notes.append("A win that is shared is split among its winners.")
    if any(side.figures["no_winner"] for side in sides):
        notes.append("The shares add up to less than 100%, because some games have no winner.")
    blocks.append(Note(" ".join(notes)))
    warning = " The seats have different bots, so this measures the bots as well as the seats." if mixed else ""
    return Section("Seat advantage", _headline(figures, advantage) + warning, blocks)


def _mark(side: Side, seat: int) -> Mark:
    advantage = side.figures["advantage"]
    return side.mark(*_win_share(side.figures, seat), real=bool(advantage and advantage["seats"][seat]))


def _win_share(figures: RulesReport, seat: int) -> tuple[float, list[float]]:
    return figures["seats"][seat]["win_share"], figures["seats"][seat]["win_share_interval"]


def _headline(figures: RulesReport, advantage: AdvantageReport) -> str:
    even, verdicts = advantage["even_share"], advantage["seats"]
    if not even:
        return "No seat won any game."
    for way, effect in ("higher", "advantage"), ("lower", "disadvantage"):
        if seats := [seat for seat, verdict in enumerate(verdicts) if verdict == way]:
            shares = listed([share(*_win_share(figures, seat)) for seat in seats])
            numbers = listed([str(seat + 1) for seat in seats])
            who = f"Seat {numbers} has" if len(seats) == 1 else f"Seats {numbers} have"
            return f"{who} a real {effect}, winning {shares} where an even share is {percent(even)}."
    ends = [end for seat in figures["seats"] for end in seat["win_share_interval"]]
    low, high = map(percent, outward((min(ends), max(ends)), 3))
    return f"No seat has an advantage that these games can show. Each seat's share could be from {low} to {high}."


def _together(sides: Sequence[Side]) -> Section:
    figures, first = sides[0].figures, sides[0].figures["seats"][0]
    solo, won = figures["players"] == 1, share(first["win_rate"], first["win_rate_interval"])
    headline = f"The player wins {won} of games." if solo else f"The players win {won} of games, always together."
    if not solo and not first["wins"]:
        headline = f"The players won none of these games: {won}."
    seats = [(side, side.figures["seats"][0]) for side in sides]
    marks = [side.mark(seat["win_rate"], seat["win_rate_interval"]) for side, seat in seats]
    label = "The player" if solo else "The players" if all(side.figures["together"] for side in sides) else "Seat 1"
    return Section("Chance of winning", headline, [share_chart("Games won", [Row(label, "", marks)], sides)])
