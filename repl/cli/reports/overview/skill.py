"""The section on skill against luck."""

from collections.abc import Sequence

from .....interpreter.playtest.balance.overview.reports import LadderReport, RungReport
from .....interpreter.playtest.plurals import counted
from ..formatting import outward, percent
from .blocks import Block, Note, Row, Section
from .sides import Side, share_chart
from .wording import share

TITLE = "Skill against luck"


def section(sides: Sequence[Side]) -> Section | None:
    ladder = sides[0].figures["ladder"]
    if ladder is None or not _played(ladder):
        return None
    ladders = [(side, found) for side in sides if (found := side.figures["ladder"])]
    rows = []
    for rung in _played(ladder):
        same = [(side, each) for side, found in ladders for each in _played(found) if each["bot"] == rung["bot"]]
        marks = [side.mark(each["win_share"], each["interval"], bool(each["against_baseline"])) for side, each in same]
        rows.append(Row(_name(rung), counted(rung["games"], "game"), marks))
    baseline, players, shown = ladder["baseline"], sides[0].figures["players"], [side for side, _ in ladders]
    if ladder["together"]:
        chart, method = share_chart("Games won, with one bot in every seat", rows, shown), ""
    else:
        chart = share_chart(f"Share of the wins against {baseline}", rows, shown, ("An even share", 1 / players))
        method = (
            f"Each bot took every seat in turn, with {baseline} in the others. "
            "A game with no winner counts as shared equally. "
        )
    blocks: list[Block] = [
        chart,
        Note(
            f"{method}A search tests its choices by playing on from them as {baseline} would, and each test is a try. "
            f"“Real” marks a bot that differs from {baseline} by more than luck."
        ),
        Note(
            "The more that extra tries gain, the more the game rewards thought. A flat ladder may mean that luck "
            "decides, or that the game needs a skill that a search lacks, such as bluffing or a long plan."
        ),
    ]
    if not any(rung["budget"] for rung in _played(ladder)):
        blocks.append(Note("No search was played. A game this long is searched only if --budgets asks for it."))
    return Section(TITLE, _headline(ladder, players), blocks)


def _played(ladder: LadderReport) -> list[RungReport]:
    return [rung for rung in ladder["rungs"] if rung["games"]]


def _name(rung: RungReport) -> str:
    return rung["bot"] if rung["budget"] is None else f"Search, {_tries(rung)}"


def _tries(rung: RungReport) -> str:
    return "1 try" if rung["budget"] == 1 else f"{rung['budget']:,} tries"


def _headline(ladder: LadderReport, players: int) -> str:
    baseline, first = ladder["baseline"], ladder["rungs"][0]
    rivals = [rung for rung in _played(ladder) if rung["bot"] != baseline]
    if not rivals:
        return f"No bot was measured against {baseline}."
    if ladder["together"]:
        yardstick = f"where {baseline} wins {share(first['win_share'], first['interval'])}"
    else:
        yardstick = f"against {baseline}, where an even share is {percent(1 / players)}"
    better = [rung for rung in rivals if rung["against_baseline"] == "higher"]
    if not better:
        most = percent(outward((0, max(rung["interval"][1] for rung in rivals)), 3)[1])
        return f"These games do not show that skill pays. The bots that were tried could win up to {most} {yardstick}."
    best = max(better, key=lambda rung: rung["interval"][0])
    who = f"The strategy {best['bot']}" if best["budget"] is None else f"A search of {_tries(best)}"
    sentence = f"Skill pays. {who} wins {share(best['win_share'], best['interval'])} {yardstick}."
    if ladder["climbs"]:
        least, *_, largest = (rung for rung in rivals if rung["budget"])
        sentence += f" A search really does better with {_tries(largest)} than with {least['budget']:,}."
    return sentence
