"""Reads a battle straight from a game's state, since the search does so at every step."""

from functools import cache

from rulebones.interpreter.runtime.fields import field_value, tracks_of
from rulebones.interpreter.runtime.model import Field, Kind, State, Thing

AILMENTS = {"poisoned", "bleeding", "stunned", "weakened", "rooted", "exposed"}
OUTLAST_A_BATTLE = {"HP", "counter", "locked die", "loot", "Innate +1", "victory"}

Measure = tuple[str, Thing | None, str]
"""What is measured, on whom, and which one of its sort."""


@cache
def attributes(kind: Kind) -> dict[str, Field]:
    return {field.name: field for field in kind.fields}


def read(state: State, thing: Thing, name: str, default=None):
    field = attributes(thing.kind).get(name)
    return default if field is None else field_value(state, thing, field)


def held(state: State, thing: Thing, zone_name: str) -> list[Thing]:
    return next((state.contents[zone.index] for zone in thing.zones if zone.plan.name == zone_name), [])


def condition(state: State, thing: Thing) -> tuple:
    at = thing.index
    return state.where[at], state.revealed[at], state.cell_of[at], state.grants[at], *tracks_of(state, thing)


def running_value(state: State, event, name: str):
    return state.values[event.first + event.names.index(name)]


class Table:
    """The units and cards of one turn."""

    def __init__(self, state: State) -> None:
        self.slots = {field.name: field.slot for field in state.compiled.tracks}
        self.user = running_value(state, state.compiled.events["gearloc_turn"], "gearloc")
        gearlocs = state.values[self.slots["gearlocs"]]
        units = dict.fromkeys([*gearlocs, *state.values[self.slots["initiative_order"]]])
        self.foes = [unit for unit in units if "lane" in attributes(unit.kind)]
        self.friends = [unit for unit in units if unit not in self.foes]
        cards = [card for gearloc in gearlocs for zone in gearloc.zones[1:] for card in state.contents[zone.index]]
        self.counters = [card for card in cards if str(read(state, card, "slot")) == "counter"]
        self.cards = [card for zone in self.user.zones[1:] for card in state.contents[zone.index]]
        self.loot = list(held(state, self.user, "pack"))
        choices = next(zone for zone in state.zones() if zone.plan.name == "live_choices")
        changing = dict.fromkeys([*units, *self.cards, *self.counters, *state.contents[choices.index]])
        self.changing = list(changing)
        self.struck = self.user.at + attributes(self.user.kind)["struck"].offset

    def effects(self, state: State, unit: Thing) -> dict[str, int]:
        return {str(read(state, one, "status")): read(state, one, "strength") for one in held(state, unit, "effects")}

    def key(self, state: State) -> tuple:
        """Equal for states that differ only in the order of their zones, or in what finished phases left behind."""
        values = state.values
        struck, values[self.struck] = values[self.struck], frozenset(values[self.struck])
        things = tuple([condition(state, thing) for thing in self.changing])
        values[self.struck] = struck
        effects = tuple([frozenset(self.effects(state, unit).items()) for unit in self.foes + self.friends])
        order = values[self.slots["initiative_order"]]
        cells = tuple([state.cell_of[unit.index] for unit in order])
        return things, effects, cells, tuple([values[slot] for slot in self.slots.values()])

    def measures(self, state: State) -> dict[Measure, int]:
        """What the party values, with more always better."""
        values, user, found = state.values, self.user, {}
        for unit in self.foes + self.friends:
            hostile, standing = unit in self.foes, state.cell_of[unit.index] is not None
            sign = -1 if hostile else 1
            found["damage" if hostile else "HP", unit, ""] = sign * read(state, unit, "hp") * standing
            found["foe's guard" if hostile else "guard", unit, ""] = sign * sum(read(state, unit, "shields"))
            for status, strength in self.effects(state, unit).items():
                found["foe's effect" if hostile else "effect", unit, status] = (
                    sign * strength * (-1 if status in AILMENTS else 1)
                )
            if hostile:
                found["foe's guard", unit, "Def"] = -read(state, unit, "defence")
                found["damage", unit, "second life"] = -len(state.grants[unit.index]) * standing
        for counter in self.counters:
            found["counter", None, counter.name] = read(state, counter, "charges")
        for zone_name, what in (
            ("skills", "ready die"),
            ("active_slots", "active die"),
            ("locked_slots", "locked die"),
        ):
            found |= {(what, None, die.name): 1 for die in held(state, user, zone_name)}
        for loot in self.loot:
            if state.where[loot.index].holder is user:
                found["loot", None, loot.name] = read(state, loot, "doses") - read(state, loot, "spent")
        found["Bones", user, ""] = read(state, user, "backup")
        found["Dex", user, ""] = read(state, user, "dex")
        found["Innate +1", None, ""] = read(state, user, "upgraded")
        found["extra turn", None, ""] = len(values[self.slots["hastened"]])
        found["allies", None, ""] = sum(unit not in self.foes for unit in values[self.slots["initiative_order"]])
        found["victory", None, ""] = {"victory": 1, "wipe": -1}.get(str(values[self.slots["verdict"]]), 0)
        return found

    def cells(self, state: State) -> dict:
        return {unit: state.cell_of[unit.index] for unit in self.foes + self.friends}

    def unused(self, state: State) -> tuple[int, int]:
        """The hits and the Bones that are rolled and not yet used."""
        hits = read(state, self.user, "rolled_hits") + read(state, self.user, "committed_hits", 0)
        return hits, read(state, self.user, "rolled_bones")


def fallen(measures: dict[Measure, int]) -> set[Thing]:
    return {unit for (what, unit, which), hp in measures.items() if what in ("damage", "HP") and not which and not hp}


def gains(mine: dict[Measure, int], theirs: dict[Measure, int]) -> list[Measure]:
    """Where one outcome is better than another. A fallen unit's guard and effects count for neither."""
    better = [measure for measure in mine | theirs if mine.get(measure, 0) > theirs.get(measure, 0)]
    if not better:
        return better
    if mine["victory", None, ""] or theirs["victory", None, ""]:
        better = [measure for measure in better if measure[0] in OUTLAST_A_BATTLE]
    gone = fallen(mine) | fallen(theirs)
    return [one for one in better if one[1] not in gone or (one[0] in ("damage", "HP") and not one[2])]
