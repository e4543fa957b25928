"""What no order of a turn may do, whether or not it gains by it."""

from collections import Counter
from collections.abc import Iterator

from .search import Order, Search, deeds_of
from .table import attributes, fallen


def broken_laws(search: Search, order: Order) -> Iterator[str]:
    deeds, end, user = deeds_of(order), order[-1].node.scene.measures, search.table.user
    cards = {sort: Counter(deed.card for deed in deeds if deed.sort == sort) for sort in SORTS}
    plans = [card for card in cards["use"].elements() if "cost" in attributes(card.kind)]
    if cards["attack"].total() > 1:
        yield "one roll makes two attacks"
    if len(plans) + cards["innate"].total() > 1:
        yield "a second Backup Plan skill is used"
    if sum(step.action == "walk" for step in order) > 1:
        yield "a Gearloc spends Dex on a second move"
    for card, times in cards["use"].items():
        if times > search.uses.get(card, 1):
            yield "something is used twice"
        if card in search.uses and end.get(("loot", None, card.name), 0) > search.uses[card] - times:
            yield "a loot is used for nothing"
        if ("ready die", None, card.name) in end and card not in cards["ready"]:
            yield "a die is used and stays ready"
    if cards["bank die"].keys() & (cards["use"].keys() | cards["slot"].keys()):
        yield "a die is both banked and used"
    for before, step in zip([search.root, *(step.node for step in order)], order, strict=False):
        bones = ("Bones", user, "")
        if step.action == "use_plan" and step.deeds[0].scene.measures[bones] >= before.scene.measures[bones]:
            yield "a Backup Plan skill is used for nothing"
    reactions = Counter(deed.target for deed in deeds if deed.sort == "react")
    if any(times > 1 for times in reactions.values()):
        yield "a Baddie reacts twice"
    provoked = {deed.target for deed in deeds if deed.sort == "blow"} - fallen(end)
    if provoked - reactions.keys() and user not in fallen(end) and not end["victory", None, ""]:
        yield "a hit dodges a reaction"


SORTS = ("attack", "use", "slot", "bank die", "ready", "innate")
