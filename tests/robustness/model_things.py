"""The model's things, zones and abilities, and which rules they bring into force."""

from collections import ChainMap
from typing import NamedTuple

from rulebones.grammar import nodes

from .model_values import Thing, Zone


class Failure(Exception):
    """A statement cannot be carried out, which the engine must report as a rule error."""


class Held(NamedTuple):
    name: str
    arguments: dict
    until: str = ""


BLANK = {"list": [], "roll": None}


class Things:
    def set_up(self, players):
        self.game = ChainMap({name: self.value(each.default, {}) for name, each in self.named(nodes.Option).items()})
        self.game.update({word.text: word.text for enum in self.named(nodes.Enum).values() for word in enum.values})
        self.players = self.game["players"] = [
            self.make(f"Player {seat}", self.kinds["Player"], {"seat": seat}) for seat in range(1, players + 1)
        ]
        self.zones = []
        for name, deck in self.named(nodes.Zone).items():
            self.zones.append(self.game.setdefault(name, Zone(deck.in_play)))
            for thing in self.printed(deck):
                self.put(thing, self.game[name])
        self.game.update({name: self.first(track, self.game) for name, track in self.named(nodes.Value).items()})

    def printed(self, deck):
        kind = self.kinds[deck.kind.text]
        for each in deck.contents:
            if isinstance(each, nodes.Table):
                yield from (self.make(row.cells[0].text, kind, {"power": int(row.cells[1].text)}) for row in each.rows)
            else:
                settings = {setting.name.text: self.value(setting.value, {}) for setting in each.settings}
                thing = self.make(each.name.text, kind, settings, each)
                thing.abilities = thing.printed_abilities = [self.held(use, {}) for use in each.uses]
                yield thing

    def make(self, name, kind, given, *entry):
        thing = Thing(name, [*([self.kinds[kind.parent.text]] if kind.parent else []), kind, *entry], given)
        for value in thing.members(nodes.Value):
            thing.values.setdefault(value.name.text, self.first(value, self.own(thing)))
        thing.values.update({zone.name.text: Zone(zone.in_play, thing) for zone in thing.members(nodes.Zone)})
        return thing

    def first(self, value, names):
        return self.value(value.first, names) if value.first else BLANK[value.type.name.text]

    def held(self, line, names, until=""):
        parameters = [each.name.text for each in self.abilities[line.ability.text].parameters]
        return Held(line.ability.text, self.arguments(parameters, line.arguments, names), until)

    def after(self, player):
        return self.players[player.values["seat"] % len(self.players)]

    def own(self, thing, arguments=None):
        return ChainMap({"self": thing, "its arguments": arguments} | (arguments or {}), thing.values, *self.game.maps)

    def same(self, own, other):
        return all(own.get(name) == other.get(name) for name in ("self", "its arguments"))

    def inner_zones(self, thing):
        return [thing.values[zone.name.text] for zone in thing.members(nodes.Zone)]

    def in_play(self, zones):
        for thing in (thing for zone in zones if zone.in_play for thing in zone):
            yield thing
            yield from self.in_play(self.inner_zones(thing))

    def live(self, wanted):
        """The rules or actions in force, in their order, each with the names that it sees."""
        found = [(each, self.game) for each in self.declarations]
        things = list(self.in_play(self.zones))
        for player in self.players:
            things += [player, *self.in_play(self.inner_zones(player))]
        for thing in things:
            found += [(each, self.own(thing)) for each in thing.members(nodes.Declaration) if wanted(each)]
            for name, arguments, _ in thing.abilities:
                found += [(each, self.own(thing, arguments)) for each in self.abilities[name].members if wanted(each)]
        return sorted((pair for pair in found if wanted(pair[0])), key=lambda pair: -getattr(pair[0], "priority", 0))

    def put(self, thing, zone, on_top=False):
        holder = zone.holder
        while holder is not None:
            if holder is thing:
                raise Failure
            holder = None if holder.zone is None else holder.zone.holder
        zone.insert(0 if on_top else len(zone), thing)
        thing.zone = zone

    def move(self, things, zone, on_top=False):
        for thing in reversed(things) if on_top else things:
            if thing.zone is None:
                raise Failure
            thing.zone.remove(thing)
            self.put(thing, zone, on_top)

    def destroy(self, thing):
        if thing.zone is not None:
            thing.zone.remove(thing)
            thing.zone = None
        for inner in [inner for zone in self.inner_zones(thing) for inner in zone]:
            self.destroy(inner)

    def handle_things(self, line, names):
        def value(node):
            return self.value(node, names)

        def several(node):
            found = value(node)
            return list(found) if isinstance(found, list) else [found]

        match line:
            case nodes.Move():
                self.move(several(line.what), value(line.target), line.on_top)
            case nodes.Deal():
                self.move(value(line.source)[: max(0, value(line.count))], value(line.target))
            case nodes.Draw():
                top = value(line.source)[:1]
                self.move(top, value(line.target))
                names[line.name.text] = top[0] if top else None
            case nodes.Peek():
                names[line.name.text] = value(line.source)[: max(0, value(line.count))]
            case nodes.Create():
                given = {each.name.text: value(each.value) for each in line.arguments}
                self.put(self.make(line.kind.text, self.kinds[line.kind.text], given), value(line.target))
            case nodes.Destroy():
                self.destroy(value(line.what))
            case nodes.Reset():
                thing = value(line.what)
                thing.abilities = thing.printed_abilities
                for track in thing.members(nodes.Value):
                    if track.sort == "track":
                        thing.values[track.name.text] = self.first(track, self.own(thing))
            case nodes.Grant():
                thing, held = value(line.target), self.held(line, names, line.during.text if line.during else "")
                thing.abilities = [*thing.abilities, held]
                if held.until:
                    self.innermost(held.until).lent.append((thing, held))
            case nodes.Revoke():
                for thing in several(line.target):
                    thing.abilities = [held for held in thing.abilities if held.name != line.ability.text]
            case _:
                raise NotImplementedError(line)
