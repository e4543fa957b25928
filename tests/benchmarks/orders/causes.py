"""Why one order may fairly beat the obvious one.

A cause compares the two orders' deeds, and explains only the measures that it could have raised. An order is explained
when every measure on which it gains has a cause.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from attrs import frozen

from .search import Deed, Order, Search, deeds_of, extras
from .table import Measure, fallen, gains


class Comparison:
    """An order, and the obvious order that is most like it."""

    def __init__(self, search: Search, mine: Order, theirs: Order) -> None:
        self.user, self.foes, self.mine, self.theirs = search.table.user, search.table.foes, mine, theirs
        self.gains = gains(outcome(mine), outcome(theirs))
        self.my_deeds, self.their_deeds = deeds_of(mine), deeds_of(theirs)
        my_acts, their_acts = acts(self.my_deeds), acts(self.their_deeds)
        self.pairs = [(deed, their_acts[key]) for key, deed in my_acts.items() if key in their_acts]
        self.only_mine = [deed for key, deed in my_acts.items() if key not in their_acts]
        self.only_theirs = [deed for key, deed in their_acts.items() if key not in my_acts]

    def both(self, *names: str) -> list[tuple[Deed, Deed]]:
        """What both orders did under these names, as each did it."""
        return [pair for pair in self.pairs if pair[0].name in names]


def outcome(order: Order) -> dict[Measure, int]:
    return order[-1].node.scene.measures


def acts(deeds: list[Deed]) -> dict[tuple, Deed]:
    """The deeds that a player chooses, by what they are and which time it is."""
    times, found = Counter(), {}
    for deed in deeds:
        if deed.sort in ("attack", "use", "slot", "innate"):
            times[deed.sort, deed.card] += 1
            found[deed.sort, deed.card, times[deed.sort, deed.card]] = deed
    return found


def aims(order: Order) -> set[tuple]:
    deeds = deeds_of(order)
    return (
        {
            (deed.sort, deed.card, deed.target)
            for deed in deeds
            if deed.sort in ("attack", "use", "slot", "blow", "ready")
        }
        | {(unit, cell) for unit, cell in order[-1].node.scene.cells.items()}
        | {step.label for step in order if step.action in ("walk", "attack_foe", "defend")}
    )


def comparisons(search: Search) -> Iterator[Comparison]:
    """Each order that no obvious one with the same extras matches on every measure.

    If no obvious order can spend all those extras, it is compared with those that spend some of them.
    """
    obvious = [(order, extras(order), aims(order)) for order in search.obvious()]
    for order in filter(search.spares_nothing, search.endings):
        spent = extras(order)
        rivals = [one for one in obvious if one[1] == spent] or [one for one in obvious if one[1] <= spent]
        if all(gains(outcome(order), outcome(rival)) for rival, _, _ in rivals):
            aimed = aims(order)
            nearest = min(
                rivals,
                key=lambda one: (-one[1].total(), len(aimed ^ one[2]), len(gains(outcome(order), outcome(one[0])))),
            )
            yield Comparison(search, order, nearest[0])


@frozen
class Cause:
    name: str
    explains: set[str]
    holds: Callable[[Comparison], bool]


CAUSES: list[Cause] = []

HARM = {"damage", "foe's guard"}
AFTERMATH = HARM | {"foe's effect", "HP", "guard", "effect", "counter", "extra turn", "victory", "locked die", "loot"}
"""What may follow from a blow, by way of a defeat or a reaction."""
DICE = {"ready die", "active die", "locked die"}
ANYTHING = AFTERMATH | DICE | {"Bones", "Dex", "Innate +1", "allies"}
READ_CELLS = {"attack", "Long Shot", "Blind Side", "Crosshairs", "Chimney Fire", "Ranging Pole", "Drowsy Smoke"}
READ_CELLS |= {"Drop Forge", "Blow Off Steam", "Firecrackers", "Shake the Sack", "Smoker Swing", "Long Tongs"}
READ_CELLS |= {"Leapfrog", "Drop In", "Pace It Out", "Pogo Stick", "Glove on a Spring"}
FEEDS = {
    # a card, and the measure that makes it stronger
    "Belly Ram": ("guard", ""),
    "Shoot the Moon": ("Bones", ""),
    "Scalding Jet": ("counter", "Boiler"),
    "Last Sting": ("foe's effect", "poisoned"),
    "Stir the Hive": ("foe's effect", "poisoned"),
}


def cause(name: str, explains: set[str]):
    def note(holds: Callable[[Comparison], bool]):
        CAUSES.append(Cause(name, explains, holds))
        return holds

    return note


def level(deed: Deed, what: str, which: str | None = "", whom=None) -> int:
    """A measure as the deed began, added up over every unit or every sort unless one is named."""
    return sum(
        amount
        for (its_what, unit, its_which), amount in deed.scene.measures.items()
        if its_what == what and which in (None, its_which) and whom in (None, unit)
    )


def of_sort(deeds: list[Deed], *sorts: str) -> list[Deed]:
    return [deed for deed in deeds if deed.sort in sorts]


def differ(c: Comparison, sorts: tuple[str, ...], reading: Callable[[Deed], object]) -> bool:
    """The deeds of these sorts met other circumstances in the two orders."""
    mine, theirs = (Counter(map(reading, of_sort(deeds, *sorts))) for deeds in (c.my_deeds, c.their_deeds))
    return mine != theirs


@cause("a foe falls at another moment", AFTERMATH | DICE | {"Bones", "Dex", "Innate +1", "allies"})
def falls_sooner_or_later(c: Comparison) -> bool:
    """Something that one order does to a foe, or while the battle lasts, comes after its fall in the other."""
    if any(fallen(mine.scene.measures) != fallen(theirs.scene.measures) for mine, theirs in c.pairs):
        return True
    falls = of_sort(c.my_deeds + c.their_deeds, "fall")
    ended = outcome(c.theirs)["victory", None, ""] != 0
    return bool(falls) and bool(c.only_mine or c.only_theirs or ended or extras(c.mine) != extras(c.theirs))


@cause("a foe that would rise again is left standing", HARM | {"foe's effect"})
def not_raised(c: Comparison) -> bool:
    felled = {deed.target for deed in of_sort(c.their_deeds, "fell")}
    return any(unit in felled - fallen(outcome(c.theirs)) for _, unit, _ in c.gains)


@cause("the attack is prepared", AFTERMATH)
def attack_prepared(c: Comparison) -> bool:
    def bonuses(deed: Deed) -> tuple:
        return (
            level(deed, "foe's effect", "exposed", deed.target),
            level(deed, "effect", "empowered", c.user),
            level(deed, "counter", "Boiler"),
            level(deed, "Innate +1"),
            level(deed, "active die", "Dead Reckoning"),
            level(deed, "active die", "Clean Sweep"),
            c.user.name == "Quillow" and level(deed, "damage", "", deed.target),
        )

    return any(bonuses(mine) != bonuses(theirs) for mine, theirs in c.both("attack"))


@cause("a blow meets less guard", AFTERMATH)
def guard_stripped(c: Comparison) -> bool:
    """A foe's guard is stripped before a blow, or given after it."""
    stripped = any(deed.name in ("Cold Chisel", "Light Fingers", "Etching Acid") for deed in c.my_deeds)
    given = any(deed.target in c.foes for deed in of_sort(c.my_deeds, "guard"))
    return (stripped or given) and differ(c, ("blow",), guard_met)


def guard_met(deed: Deed) -> int:
    return level(deed, "foe's guard", "", deed.target)


@cause("one card feeds another", AFTERMATH | DICE | {"Bones"})
def fed(c: Comparison) -> bool:
    stronger = any(level(m, *FEEDS[m.name]) != level(t, *FEEDS[t.name]) for m, t in c.both(*FEEDS))
    return stronger or any(deed.name in FEEDS for deed in c.only_mine + c.only_theirs)


@cause("a card's hits are in time for the attack", AFTERMATH | {"Bones"} | DICE)
def hits_in_time(c: Comparison) -> bool:
    return any(deed.name == "Shaved Die" for deed in c.only_mine) or any(
        mine.scene.bones != theirs.scene.bones for mine, theirs in c.both("Shaved Die")
    )


@cause("someone stands elsewhere", AFTERMATH | DICE | {"Dex", "allies"})
def moved_first(c: Comparison) -> bool:
    if any(mine.scene.cells != theirs.scene.cells for mine, theirs in c.both(*READ_CELLS)):
        return True
    moves = [
        [(one.target, one.scene.cells[one.target]) for one in of_sort(d, "move")] for d in (c.my_deeds, c.their_deeds)
    ]
    return moves[0] != moves[1] or (c.mine[-1].node.scene.cells != c.theirs[-1].node.scene.cells and any(moves))


@cause("Bones are spent before more are banked", {"Bones"} | DICE)
def room_for_bones(c: Comparison) -> bool:
    return differ(c, ("bones",), lambda deed: level(deed, "Bones")) and any(
        deed.sort == "innate" or deed.name == "Shoot the Moon" or step.action == "use_plan"
        for step in c.mine
        for deed in step.deeds
    )


@cause("Bones are gained or kept in time for a plan", ANYTHING)
def plan_afforded(c: Comparison) -> bool:
    bought = any(label.startswith(("plan", "innate")) for label in extras(c.mine) - extras(c.theirs))
    return (bought and differ(c, ("bones",), lambda deed: level(deed, "Bones"))) or (
        bought and any(deed.name in ("Goose Wishbone", "Shoot the Moon") for deed in c.my_deeds)
    )


@cause("other dice get the slots", {"guard", "HP", "effect", "counter"} | DICE)
def slots_shared(c: Comparison) -> bool:
    """A die is dropped or a slot is taken at another moment."""
    dropped = any(step.action.startswith("drop") for step in c.mine + c.theirs)
    slotted = differ(c, ("slot",), lambda deed: deed.card)
    filled = differ(
        c, ("guard",), lambda deed: (level(deed, "active die", None), level(deed, "guard", "", deed.target))
    )
    return dropped or slotted or filled


@cause("something is used while there is call for it", {"guard", "HP", "effect", "counter"} | DICE)
def usable_only_so(c: Comparison) -> bool:
    """The obvious order has met the need, or has not yet made the room, that it depends on."""
    return bool(extras(c.mine) - extras(c.theirs))


@cause("a die is readied after it is used", {"ready die"})
def readied(c: Comparison) -> bool:
    return differ(c, ("ready",), lambda deed: deed.card)


@cause("a die is left out and stays ready", {"ready die"})
def left_out(c: Comparison) -> bool:
    used = {deed.name for deed in of_sort(c.my_deeds, "use", "slot", "bank die")}
    spared = {deed.name for deed in of_sort(c.their_deeds, "use", "slot", "bank die")} - used
    return any(which in spared for what, _, which in c.gains if what == "ready die")


@cause("something that has a price is not done", {"HP", "guard", "effect", "counter", "Bones", "foe's guard"})
def held_back(c: Comparison) -> bool:
    return any(deed.name in ("attack", "Entomb", "Shoot the Moon") for deed in c.only_theirs)


@cause("help comes before or after harm", {"HP", "guard", "effect", "counter", "Dex", "locked die", "loot"})
def help_timed(c: Comparison) -> bool:
    """Healing, cleansing, guard or Dex is on the other side of a wound or an effect."""

    def health(deed: Deed) -> tuple:
        return deed.sort, deed.target, *(level(deed, what, None, deed.target) for what in ("HP", "guard", "effect"))

    suffered = any(deed.target not in c.foes for deed in of_sort(c.my_deeds + c.their_deeds, "damage", "effect"))
    healed = any(of_sort(deeds, "heal") for deeds in (c.my_deeds, c.their_deeds))
    return (suffered or healed) and (
        differ(c, ("heal", "damage", "effect", "guard"), health)
        or any(level(mine, "effect", None) != level(theirs, "effect", None) for mine, theirs in c.pairs)
    )


@cause("loot is used before effects cost Dex or the turn", ANYTHING)
def before_effects(c: Comparison) -> bool:
    if c.mine[0].action != "use_loot" or c.theirs[0].action != "keep_loot":
        return False
    hampered = any(level(c.my_deeds[0], "effect", status, c.user) for status in ("stunned", "weakened"))
    return hampered or c.user in fallen(outcome(c.theirs))


@cause("Dex is gained before the move", ANYTHING)
def hasted_first(c: Comparison) -> bool:
    def coffee_before_moving(order: Order) -> int:
        steps = takewhile(lambda step: step.action != "walk", order)
        return sum(step.label == "use Stewed Coffee" for step in steps)

    moves = [[step.label for step in order if step.action == "walk"] for order in (c.mine, c.theirs)]
    return coffee_before_moving(c.mine) > coffee_before_moving(c.theirs) and moves[0] != moves[1]


@cause("a die is dropped before the turn ends by itself", ANYTHING)
def dropped_in_time(c: Comparison) -> bool:
    """A turn ends when nothing can be used, though a drop might have made room for a card."""
    return bool(extras(c.mine) - extras(c.theirs)) and any(
        step.action.startswith("drop") and following.action in ("use_plan", "use_loot")
        for step, following in pairwise(c.mine)
    )


@cause("an effect is renewed once it is spent", {"effect", "foe's effect", "counter"})
def renewed(c: Comparison) -> bool:
    """Effects and full counters do not add up, so one that comes after the attack is not wasted."""

    def spendable(deed: Deed) -> tuple:
        return level(deed, "effect", "empowered"), level(deed, "foe's effect", "exposed"), level(deed, "counter", None)

    return any(spendable(mine) != spendable(theirs) for mine, theirs in c.pairs)


def explain(comparison: Comparison) -> tuple[list[str], list[Measure]]:
    """The causes of its gains, and the gains that have none."""
    gained = {what for what, _, _ in comparison.gains}
    found = [cause for cause in CAUSES if cause.explains & gained and cause.holds(comparison)]
    explained = {what for cause in found for what in cause.explains}
    return [cause.name for cause in found], [gain for gain in comparison.gains if gain[0] not in explained]
