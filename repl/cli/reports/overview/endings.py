"""The section on how games end: who is left winning, and the reason that the rulebook gives."""

from collections.abc import Mapping, Sequence

from .....interpreter.playtest.balance.overview.reports import RulesReport
from .....interpreter.playtest.balance.overview.verdicts import share_of
from .....interpreter.playtest.simulation.tally import OTHER
from .blocks import Block, Row, Section
from .sides import Side, share_chart
from .wording import listed, share

MOST_REASONS = 10
NO_REASON = "No reason given"
_OUTCOMES = {"one": "One winner", "several": "A shared win", "none": "No winner"}


def section(sides: Sequence[Side]) -> Section:
    blocks: list[Block] = []
    outcomes = {each["name"] for side in sides for each in side.figures["outcomes"] if each["games"]}
    if len(outcomes) > 1 and not all(side.figures["together"] for side in sides):
        counts = [{_OUTCOMES[each["name"]]: each["games"] for each in side.figures["outcomes"]} for side in sides]
        blocks.append(share_chart("Share of games, by their winners", _rows(sides, counts), sides))
    if any(reason for side in sides for reason in side.figures["endings"]):
        blocks.append(share_chart("Share of games, by their ending", _rows(sides, _reasons(sides)), sides))
    return Section("How games end", _headline(sides[0].figures), blocks)


def _rows(sides: Sequence[Side], counts: Sequence[Mapping[str, int]]) -> list[Row]:
    rows = []
    for name in counts[0]:
        shares = [share_of(name, each[name], side.figures["games"]) for side, each in zip(sides, counts, strict=True)]
        marks = [side.mark(each["share"], each["interval"]) for side, each in zip(sides, shares, strict=True)]
        if any(each["games"] for each in shares):
            rows.append(Row(name or NO_REASON, "", marks))
    return rows


def _reasons(sides: Sequence[Side]) -> list[dict[str, int]]:
    """Each side's count of the commonest reasons, and of all the others together."""
    endings = [side.figures["endings"] for side in sides]
    names = list(dict.fromkeys(name for each in endings for name in each if name != OTHER))
    names.sort(key=lambda name: -max(each.get(name, 0) for each in endings))
    counts = [{name: each.get(name, 0) for name in names[:MOST_REASONS]} for each in endings]
    if len(names) > MOST_REASONS:
        for side, each in zip(sides, counts, strict=True):
            each[OTHER] = side.figures["games"] - sum(each.values())
    return counts


def _headline(figures: RulesReport) -> str:
    sentences = []
    reasons = [each for each in figures["reasons"] if each["name"] != OTHER]
    if len(reasons) > 1:
        name = f"“{reasons[0]['name']}”" if reasons[0]["name"] else "with no reason given"
        sentences.append(
            f"The ending seen most was {name}, in {share(reasons[0]['share'], reasons[0]['interval'])} of games."
        )
    elif reasons[0]["name"]:
        stop = "" if reasons[0]["name"].endswith((".", "!", "?")) else "."
        sentences.append(f"Every game had the same ending: “{reasons[0]['name']}”{stop}")
    if not figures["together"]:
        _, several, none = figures["outcomes"]
        parts = [
            f"{share(found['share'], found['interval'])} of games {what}"
            for found, what in ((several, "end in a shared win"), (none, "have no winner"))
            if found["games"]
        ]
        sentences.append(f"{listed(parts)}." if parts else "Every game had just one winner.")
    return " ".join(sentences) or "The rulebook gave no reason for any game's end."
