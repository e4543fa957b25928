"""Draws the report of `bones cards`."""

from collections import defaultdict
from collections.abc import Sequence

from ....interpreter.playtest.balance.cards.reports import CardReport, CardsReport
from .formatting import caveats, failures, heading, outward, percent, say, table

MOST_NAMED, MOST_WAYS = 12, 3
WIDEST = 0.5
"""An effect with a wider interval is left out of the tables, where it would often come first or last by luck."""
_UNMEASURED = {
    "absent": "Not measured, since they were in no draw or choice of the sort that can be",
    "certain": "Not measured, since it was never left to chance whether they came",
    "steered": "Not measured, since the rules or the bots steer which comes",
    "passed on": "Not measured, since they go on from the draw to another player, by no choice of the card",
}


def draw(report: CardsReport) -> None:
    heading(report, report, report["games"])
    say(f"Bots: {', '.join(report['bots'])}")
    caveats(report)
    if report["games"]:
        if report["win_rate"] == 0 or (report["together"] and report["win_rate"] == 1):
            say("Every game had the same result, so no card could show an effect. Try other bots or settings.")
        _draw_tables([card for card in report["cards"] if _is_telling(card)], report["games"])
        _draw_unmeasured(report["cards"], report["only"])
        _draw_other_ways(report)
        _explain(report)
    failures(report)


def _is_telling(card: CardReport) -> bool:
    low, high = card["low"], card["high"]
    return low is not None and high is not None and (card["real"] or high - low <= WIDEST)


def _draw_tables(cards: Sequence[CardReport], games: int) -> None:
    """Each effect is measured against the cards that could have come instead, so only those share a table."""
    groups = defaultdict[tuple[str, str], list[CardReport]](list)
    for card in cards:
        groups[card["deck"], card["way"]].append(card)
    for (deck, way), group in sorted(groups.items(), key=lambda pair: (pair[0][0], -len(pair[1]))):
        say(f"\nCards {way}" if f" {deck} " in f"{way.replace(',', '')} " else f"\nCards of {deck}, {way}")
        heads = ("Card", "Effect", "95% interval", "Offered a game", "Taken a game", "")
        table(heads, [_row(card, games) for card in group], left=(0, 5))


def _row(card: CardReport, games: int) -> list[str]:
    effect, low, high = card["effect"], card["low"], card["high"]
    assert effect is not None and low is not None and high is not None
    interval = " to ".join(map(_points, outward((low, high), 3)))
    verdict = "" if not card["real"] else "stronger" if effect > 0 else "weaker"
    counts = [f"{count / games:,.2f}" for count in (card["offered"], card["taken"])]
    return [_name(card), _points(effect), interval, *counts, verdict]


def _points(effect: float) -> str:
    return f"{round(100 * effect, 1) + 0.0:+.1f}"


def _name(card: CardReport) -> str:
    return f"{card['name']} ({card['shown']})" if card["shown"] else card["name"]


def _draw_unmeasured(cards: Sequence[CardReport], only: str | None) -> None:
    reasons = _UNMEASURED | (
        {"absent": f"Not measured, since they came in no way with the words {only!r}"} if only else {}
    )
    groups = defaultdict[str, defaultdict[str, list[str]]](lambda: defaultdict(list))
    for card in cards:
        if card["unmeasured"]:
            groups[reasons[card["unmeasured"]]][card["deck"]].append(_name(card))
        elif not _is_telling(card):
            groups["Tried too seldom to tell, so play more games"][card["deck"]].append(_name(card))
    for reason, decks in groups.items():
        say(f"\n{reason}:")
        for deck, names in decks.items():
            more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
            say(f"  {deck}: {', '.join(names[:MOST_NAMED])}{more}")


def _draw_other_ways(report: CardsReport) -> None:
    if report["other_ways"]:
        say("\nCards also came in these ways. To measure one, give some of its words to --how.")
    for deck, ways in report["other_ways"].items():
        for way in ways[:MOST_WAYS]:
            say(f"  {deck}: {way}")
        if len(ways) > MOST_WAYS:
            say(f"  {deck}: {len(ways) - MOST_WAYS:,} more, which --json lists")


def _explain(report: CardsReport) -> None:
    measured = [card for card in report["cards"] if card["effect"] is not None]
    if not measured:
        return
    result = "the chance of winning" if report["together"] else "a player's share of the wins"
    say(f"\nAn effect is the change, in points, in {result} when that card comes once")
    say("in place of another, in the way named above its table. A choice's effect is on the chooser.")
    say(f"A card is called stronger or weaker only if that holds after allowing for all {len(measured):,}.")
    say(f"The chance of any false alarm is at most {report['level']:.0%}.")
    if report["exploring"] and any(bot != "random" for bot in report["bots"]):
        say(f"To try the cards that the bots pass over, {report['exploring']:.0%} of choices among cards were random.")
    if report["together"]:
        say(f"The bots won {percent(report['win_rate'])} of the games.")
