"""The section on the strongest and the weakest cards."""

from collections.abc import Sequence
from typing import NamedTuple

from .....interpreter.playtest.balance.cards.reports import CardReport
from .....interpreter.playtest.balance.overview.contrasts import counterparts
from .....interpreter.playtest.balance.overview.reports import CardGamesReport, OverviewReport
from .....interpreter.playtest.plurals import counted
from .blocks import Block, Cell, Intervals, Legend, Mark, Names, Note, Row, Section, Table
from .scales import share_scale
from .wording import listed, signed, signed_range

TITLE = "Cards"
EACH_END = 8


class _Measured(NamedTuple):
    card: CardReport
    effect: float
    low: float
    high: float
    in_base: "_Measured | None"
    changed: bool

    def mark(self, series: str) -> Mark:
        text, ends = signed(self.effect), signed_range((self.low, self.high))
        return Mark(series, self.effect, self.low, self.high, text, ends, self.card["real"])

    def cell(self) -> Cell:
        return Cell(signed(self.effect), signed_range((self.low, self.high)), self.card["real"])

    def in_words(self) -> str:
        effect = f"{signed(self.effect)} points ({signed_range((self.low, self.high))})"
        return f"{_name(self.card)}, at {effect} when {self.card['way']}"


def section(report: OverviewReport) -> Section | None:
    cards, games, base = report["cards"], report["card_games"], report["base"]
    if not cards or not games or not games["games"]:
        return None
    others = counterparts(cards, (base and base["cards"]) or [])
    found = (_measured(card, others.get(n), n in report["cards_changed"]) for n, card in enumerate(cards))
    measured = [each for each in found if each]
    if not measured:
        return Section(TITLE, "No card came by a draw or a choice that could be measured.")
    if games["win_rate"] == 0 or (report["together"] and games["win_rate"] == 1):
        return Section(TITLE, "Every game had the same result, so no card could show an effect.")
    shown = _telling(measured)
    blocks: list[Block] = [_chart(shown, len(shown) == len(measured), bool(others)), _method(report, games)]
    ways = dict.fromkeys(f"Cards of {each.card['deck']} were {each.card['way']}." for each in shown)
    blocks.append(Note(" ".join(ways)))
    if len(shown) < len(measured):
        blocks.append(Note("The chart has the cards whose intervals lie furthest above and below zero."))
    if changed := [Cell(_name(each.card), each.card["deck"]) for each in measured if each.changed]:
        blocks.append(Names("Cards whose effect really differs from the base's", changed))
    elif others:
        blocks.append(Note("No card's effect differs from the base's by more than luck could explain."))
    blocks.append(_table(measured, bool(others)))
    if unmeasured := [[Cell(_name(card)), Cell(card["deck"])] for card in cards if card["effect"] is None]:
        title = f"{counted(len(unmeasured), 'card')} that came by no draw or choice that could be measured"
        blocks.append(Table(title, ("Card", "Deck"), unmeasured, folded=True))
    return Section(TITLE, _headline(measured), blocks)


def _name(card: CardReport) -> str:
    return card["name"] + f" ({card['shown']})" * bool(card["shown"])


def _measured(card: CardReport | None, other: CardReport | None = None, changed: bool = False) -> _Measured | None:
    if card is None or card["effect"] is None or card["low"] is None or card["high"] is None:
        return None
    return _Measured(card, card["effect"], card["low"], card["high"], _measured(other), changed)


def _telling(measured: Sequence[_Measured]) -> list[_Measured]:
    """The largest effects would be those of rare cards, which are mostly luck."""
    if len(measured) <= 2 * EACH_END + 2:
        return list(measured)
    places = range(len(measured))
    highest = sorted(places, key=lambda place: (not _helps(measured[place]), -measured[place].low))
    lowest = sorted(places, key=lambda place: (not _hurts(measured[place]), measured[place].high))
    return [measured[place] for place in sorted({*highest[:EACH_END], *lowest[:EACH_END]})]


def _helps(each: _Measured) -> bool:
    return each.card["real"] and each.effect > 0


def _hurts(each: _Measured) -> bool:
    return each.card["real"] and each.effect < 0


def _chart(shown: Sequence[_Measured], whole: bool, with_base: bool) -> Intervals:
    rows, one_deck = [], len({each.card["deck"] for each in shown}) == 1
    for each in shown:
        series = "variant" if with_base else "helps" if _helps(each) else "hurts" if _hurts(each) else "unclear"
        marks = [each.mark(series), *([each.in_base.mark("base")] if each.in_base else [])]
        rows.append(Row(_name(each.card), "" if one_deck else each.card["deck"], marks))
    names = {"helps": "Stronger", "hurts": "Weaker", "unclear": "Could be luck", "variant": "Variant", "base": "Base"}
    used = {mark.series for row in rows for mark in row.marks}
    legend: Legend = [(series, name) for series, name in names.items() if series in used]
    scale = share_scale([end for row in rows for mark in row.marks for end in (mark.low, mark.high)], signed=True)
    title = "The effect of each card, in points" if whole else "The strongest and weakest effects, in points"
    return Intervals(title, rows, scale, legend, 0)


def _method(report: OverviewReport, games: CardGamesReport) -> Note:
    result = "the chance of winning" if report["together"] else "a player's share of the wins"
    text = (
        f"A card's effect is the change in {result} when it comes once, in place of another card that could have "
        f"come. So cards of different decks have different yardsticks. It comes from {counted(games['games'], 'game')}"
    )
    if games["exploring"] and set(report["bots"]) != {"random"}:
        text += f", in which {games['exploring']:.0%} of the bots' choices among cards were made at random"
    return Note(f"{text}. “Real” marks an effect that differs from zero by more than luck.")


def _table(measured: Sequence[_Measured], with_base: bool) -> Table:
    heads = ["Card", "Effect", *["In the base"] * with_base, "How it came", "Offered", "Taken"]
    rows = [
        [
            Cell(_name(each.card), each.card["deck"]),
            each.cell(),
            *[each.in_base.cell() if each.in_base else Cell("")] * with_base,
            Cell(each.card["way"]),
            Cell(f"{each.card['offered']:,}"),
            Cell(f"{each.card['taken']:,}"),
        ]
        for each in measured
    ]
    return Table(f"A table of the {counted(len(measured), 'measured card')}", heads, rows, folded=True)


def _headline(measured: Sequence[_Measured]) -> str:
    helping, hurting = [*filter(_helps, measured)], [*filter(_hurts, measured)]
    cards = counted(len(measured), "measured card")
    if not helping and not hurting:
        return f"Of {cards}, none changes the chance of winning by more than luck could explain."
    counts = [
        f"{len(group):,} really {verb}{'s' * (len(group) == 1)}"
        for group, verb in ((helping, "raise"), (hurting, "lower"))
        if group
    ]
    ends = [
        f"{end} is {group[place].in_words()}"
        for group, end, place in ((helping, "highest", 0), (hurting, "lowest", -1))
        if group
    ]
    return f"Of {cards}, {listed(counts)} the chance of winning. Of those, the {'. The '.join(ends)}."
