"""The section on skill against luck."""

from collections.abc import Sequence

from .....interpreter.playtest.balance.overview.reports import LadderReport, RungReport
from .....interpreter.playtest.plurals import counted
from ..formatting import percent
from .blocks import Block, Note, Row, Section
from .sides import Side, share_chart
from .wording import share

TITLE = "Skill against luck"
TOO_LONG = "These games are too long to search by default. --ladder-games asks for a search anyway."


def section(sides: Sequence[Side], changed: Sequence[str]) -> Section | None:
    ladder = sides[0].figures["ladder"]
    if ladder is None:
        return None
    if not _played(ladder):
        return Section(TITLE, TOO_LONG if ladder["too_long"] else "No game of the ladder was finished.")
    ladders = [(side, found) for side in sides if (found := side.figures["ladder"])]
    rows = []
    for rung in sorted(_played(ladder), key=lambda rung: rung["bot"] != "random"):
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
    if names := [_name(rung) for rung in ladder["rungs"] if rung["bot"] in changed]:
        blocks.append(Note(f"The variant really differs from the base on these rungs: {'; '.join(names)}."))
    elif len(ladders) > 1:
        blocks.append(Note("No rung differs from the base's by more than luck could explain."))
    if ladder["too_long"]:
        blocks.append(Note(TOO_LONG))
    return Section(TITLE, _headline(ladder, players), blocks)


def _played(ladder: LadderReport) -> list[RungReport]:
    return [rung for rung in ladder["rungs"] if rung["games"]]


def _name(rung: RungReport) -> str:
    return rung["bot"] if rung["budget"] is None else f"Search, {_tries(rung)}"


def _tries(rung: RungReport) -> str:
    return "1 try" if rung["budget"] == 1 else f"{rung['budget']:,} tries"


def _headline(ladder: LadderReport, players: int) -> str:
    baseline, first = ladder["baseline"], ladder["rungs"][0]
    others = [rung for rung in _played(ladder) if rung["bot"] != baseline]
    if ladder["together"]:
        yardstick = f"where {baseline} wins {share(first['win_share'], first['interval'])}"
    else:
        yardstick = f"against {baseline}, where an even share is {percent(1 / players)}"
    searches = [rung for rung in others if rung["budget"]]
    better = [rung for rung in others if rung["against_baseline"] == "higher" and rung["bot"] != "random"]
    worse = [rung for rung in others if rung["against_baseline"] == "lower" and rung["bot"] == "random"]
    if not better and not worse:
        return f"These games do not show that skill pays. {_unproven(searches, baseline, yardstick)}".strip()
    telling = max(better or worse, key=lambda rung: rung["interval"][0])
    sentences = [f"Skill pays. {_who(telling)} wins {share(telling['win_share'], telling['interval'])} {yardstick}."]
    if ladder["climbs"]:
        sentences.append(
            f"A search really does better with {_tries(searches[-1])} than with {searches[0]['budget']:,}."
        )
    elif searches and not any(rung["budget"] for rung in better):
        sentences.append(_unproven(searches, baseline))
    return " ".join(sentences)


def _who(rung: RungReport) -> str:
    if rung["budget"]:
        return f"A search of {_tries(rung)}"
    return "Random play" if rung["bot"] == "random" else f"The strategy {rung['bot']}"


def _unproven(searches: Sequence[RungReport], baseline: str, yardstick: str = "") -> str:
    """Says how much a gain could still be, so that too few games do not pass for a game of luck."""
    if not searches:
        return ""
    largest = searches[-1]
    won = f"{share(largest['win_share'], largest['interval'])} of {counted(largest['games'], 'game')} {yardstick}"
    return f"No search did clearly better than {baseline}. With {_tries(largest)}, one won {won.strip()}."
