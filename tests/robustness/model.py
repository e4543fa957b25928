"""A slow, plain reading of the language, for the engine to be compared with.

It walks the tree by recursion, a decision is a call of `decide`, and `stop` is an exception. It shares only the parser
with the engine, and knows nothing of chance, secrets or grids.
"""

from collections import ChainMap
from contextlib import suppress
from dataclasses import dataclass, field

from rulebones.grammar import nodes

from .model_things import Failure, Things
from .model_values import Expressions, Undefined, distinct, shown, without


class Ended(Exception):
    pass


@dataclass
class Leave(Exception):
    entry: "Running"
    cancelled: bool = False


@dataclass(eq=False)
class Running:
    name: str
    node: nodes.Declaration | None = None
    values: dict = field(default_factory=dict)
    stage: str = "before"
    lent: list = field(default_factory=list)
    """The things and abilities that were granted `during` it."""
    replaced_by: tuple = ()
    """The rules that ran it afresh, one inside another, each with the names that it sees."""
    then: Leave | None = None
    """What is left of a `stop` once this action has counted as done."""


def heading(action):
    return [line for line in action.body if isinstance(line, nodes.Choose | nodes.Require)]


def runs_afresh(rule):
    return any(isinstance(part, nodes.Do) and part.afresh for part in nodes.walk(rule))


def parameters(event):
    lines = event.parameters if isinstance(event, nodes.Phase) else heading(event)
    return [line.name.text for line in lines if not isinstance(line, nodes.Require)]


class Model(Expressions, Things):
    def __init__(self, file, players, decide, budget=30_000):
        self.declarations, self.decide, self.budget, self.stack = file.declarations, decide, budget, []
        self.events = self.named(nodes.Phase | nodes.Action)
        self.defines, self.kinds, self.abilities = map(self.named, (nodes.Define, nodes.Kind, nodes.Ability))
        self.winners = []
        self.set_up(players)

    def named(self, sort):
        return {each.name.text: each for each in self.declarations if isinstance(each, sort)}

    def spend(self):
        self.budget -= 1
        if self.budget < 0:
            raise Undefined

    def play(self):
        with suppress(Ended):
            self.event(self.events["main"], {}, self.game)

    def innermost(self, name):
        for entry in reversed(self.stack):
            if entry.name == name:
                return entry
        raise Failure

    def view(self, entry, own):
        """An event's values, and an action's phase's, before those of whoever owns the code."""
        phase = [self.innermost(entry.node.during[0].text).values] if isinstance(entry.node, nodes.Action) else []
        return ChainMap({}, entry.values, *phase, *own.maps)

    def rules(self, timing, name):
        return self.live(lambda each: isinstance(each, nodes.Rule) and (each.timing, each.event.text) == (timing, name))

    def applies(self, rule, own, entry):
        still_live = any(self.same(own, other) for each, other in self.rules(rule.timing, entry.name) if each is rule)
        return still_live and self.holds(rule.condition, self.view(entry, own))

    def fire(self, entry, timing):
        entry.stage = timing
        for rule, own in self.rules(timing, entry.name):
            if self.applies(rule, own, entry):
                self.block(rule.body, self.view(entry, own).new_child({"the event": entry}))

    def event(self, node, values, own, replaced_by=()):
        entry = Running(node.name.text, node, values, replaced_by=replaced_by)
        self.stack.append(entry)
        try:
            for track in getattr(node, "tracks", ()):
                values[track.name.text] = self.value(track.first, self.view(entry, own))
            cancelled = self.until_left(entry, lambda: self.begin(entry, own))
            if not cancelled:
                self.until_left(entry, lambda: self.fire(entry, "after"))
        except Leave:
            self.close(entry)
            raise
        self.close(entry)
        if entry.then:
            self.stop(entry.then.entry)
        return dict(values)

    def until_left(self, entry, work):
        try:
            work()
        except Leave as leave:
            if leave.entry is not entry:
                raise
            return leave.cancelled
        return False

    def close(self, entry):
        self.stack.pop()
        for thing, ability in entry.lent:
            thing.abilities = without(thing.abilities, [ability])

    def begin(self, entry, own):
        entry.stage = "body"
        self.replace_whole(entry)
        self.fire(entry, "before")
        entry.stage = "body"
        self.perform(entry, own, self.replacements(entry, afresh=False))

    def replacements(self, entry, afresh):
        rules = [pair for pair in self.rules("instead of", entry.name) if runs_afresh(pair[0]) == afresh]
        return sorted(rules, key=lambda pair: pair[0].priority)

    def replace_whole(self, entry):
        rules = self.replacements(entry, afresh=True)
        for rule, own in entry.replaced_by:
            spent = [place for place, pair in enumerate(rules) if pair[0] is rule and self.same(pair[1], own)]
            rules = [pair for place, pair in enumerate(rules) if [place] != spent[:1]]
        for rule, own in reversed(rules):
            if self.applies(rule, own, entry):
                try:
                    self.block(rule.body, self.view(entry, own).new_child({"replacing": (entry, rule, own)}))
                except Leave as leave:
                    if leave.entry is not entry or entry.then:  # an action that stops its phase counts as done
                        raise
                raise Leave(entry, cancelled=True)

    def perform(self, entry, own, replacements):
        """The last replacement that applies, which is one of the highest priority, or else the body."""
        for place, (rule, owner) in reversed(list(enumerate(replacements))):
            if self.applies(rule, owner, entry):
                rest = {f"next {entry.name}": (entry, own, replacements[:place])}
                return self.block(rule.body, self.view(entry, owner).new_child(rest))
        body = [line for line in entry.node.body if not isinstance(line, nodes.Choose | nodes.Require)]
        return self.block(body, self.view(entry, own).new_child({"the phase": entry.name}))

    def do(self, line, names):
        node = self.events[line.event.text]
        given = self.arguments(parameters(node), line.arguments, names)
        if line.afresh:
            entry, *rule = names["replacing"]
            result = self.event(node, dict(given), self.game, (*entry.replaced_by, rule))
            entry.values.update({name: value for name, value in result.items() if name not in given})
            return result
        if f"next {node.name.text}" not in names:
            return self.event(node, given, self.game)
        entry, own, replacements = names[f"next {node.name.text}"]
        earlier = {name: entry.values[name] for name in given}
        entry.values.update(given)
        self.perform(entry, own, replacements)
        result = dict(entry.values)
        entry.values.update(earlier)
        return result

    def stop(self, entry):
        inside = [each for each in self.stack[self.stack.index(entry) + 1 :] if each.node]
        action = inside[0] if inside and isinstance(inside[0].node, nodes.Action) else None
        if action and action.node.during[0].text == entry.name and action.stage == "body":
            action.then = Leave(entry)
            raise Leave(action)
        raise Leave(entry)

    def block(self, lines, names):
        names = names.new_child()
        for line in lines:
            self.statement(line, names)

    def statement(self, line, names):
        def value(node):
            return self.value(node, names)

        match line:
            case nodes.Let():
                names[line.name.text] = value(line.value)
            case nodes.Change():
                self.change(line, names)
            case nodes.If():
                self.block(self.branch(line, names), names)
            case nodes.For():
                for each in list(value(line.source)):
                    inner = names.new_child({line.name.text: each})
                    if self.holds(line.condition, inner):
                        self.block(line.body, inner)
            case nodes.Repeat():
                for _ in range(value(line.count)):
                    self.block(line.body, names)
            case nodes.While():
                while value(line.condition):
                    self.block(line.body, names)
            case nodes.TakeTurns():
                self.take_turns(line, names)
            case nodes.PassTurn():
                self.innermost("take turns").values["next"] = value(line.player)
            case nodes.Do():
                result = self.do(line, names)
                names.update({line.result.text: result} if line.result else {})
            case nodes.Stop():
                self.stop(self.innermost(line.event.text))
            case nodes.Cancel():
                raise Leave(names["the event"], cancelled=True)
            case nodes.EndGame():
                self.winners = [value(line.winners).values["seat"] - 1]
                raise Ended
            case nodes.Ask(name=None):
                self.ask_action(line, value(line.player), names["the phase"])
            case nodes.Ask():
                names[line.name.text] = self.ask_value(line, value(line.player), list(value(line.source)), names)
            case nodes.Say():
                pass
            case _:
                self.handle_things(line, names)

    def change(self, line, names):
        if isinstance(line.target, nodes.Field):
            owner, name = self.owner(line.target.owner, names), line.target.name.text
            home = owner if isinstance(owner, dict) else owner.values
        else:
            name = line.target.text
            home = next(scope for scope in names.maps if name in scope)
        new = self.value(line.value, names)
        if line.verb != "set":
            operand = [new] if isinstance(home[name], list) and not isinstance(new, list) else new
            new = self.operate("+" if line.verb == "add" else "-", home[name], operand)
        home[name] = new

    def take_turns(self, line, names):
        entry = Running("take turns", values={"next": self.value(line.first, names) if line.first else self.players[0]})
        self.stack.append(entry)
        try:
            while True:
                inner = names.new_child({line.name.text: entry.values["next"]})
                if self.value(line.until, inner):
                    break
                entry.values["next"] = self.after(entry.values["next"])
                self.block(line.body, inner)
        finally:
            self.stack.pop()

    def choice(self, player, labelled, extra):
        """What was chosen among (label, meaning) pairs, or None for the extra word or for lack of any."""
        if not labelled:
            return None
        plain = [label for label, _ in labelled]
        repeats = [plain[: place + 1].count(label) for place, label in enumerate(plain)]
        labels = [label if nth == 1 else f"{label} ({nth})" for label, nth in zip(plain, repeats, strict=True)]
        place = self.decide(player.values["seat"] - 1, labels + extra)
        return labelled[place][1] if place < len(labelled) else None

    def ask_value(self, line, player, items, names):
        def choose(extra):
            return self.choice(player, [(shown(each), each) for each in distinct(items)], extra)

        if not (line.until_done or line.fewest):
            return choose(["pass"] * line.optional)
        fewest, most = (
            (self.value(line.fewest, names), self.value(line.most, names)) if line.fewest else (0, len(items))
        )
        taken = []
        while len(taken) < most and (chosen := choose(["done"] * (len(taken) >= fewest))) is not None:
            taken.append(chosen)
            items.remove(chosen)
        return taken

    def ask_action(self, line, player, phase):
        while move := self.choice(player, self.moves(phase), ["pass"] * line.optional + ["done"] * line.until_done):
            self.event(*move)
            if not line.until_done:
                break

    def moves(self, phase):
        found = []
        for action, own in self.live(lambda each: isinstance(each, nodes.Action) and each.during[0].text == phase):
            for scope in self.combinations(heading(action), own.new_child(self.innermost(phase).values)):
                values = {name: scope[name] for name in parameters(action)}
                weighed = Running(action.name.text, action, values)
                forbidden = any(self.applies(*rule, weighed) for rule in self.rules("forbid", weighed.name))
                if not forbidden and not any(
                    other[:2] == (action, values) and self.same(own, other[2]) for _, other in found
                ):
                    found.append((self.value(action.label, scope), (action, values, own)))
        return found
