"""Writes well-typed rulebooks from the forms in forms.py.

Each rulebook uses only some of the forms, so that the rest get to meet often. Events and defines are numbered, and code
calls only later ones, except that in some rulebooks it calls any event while `fuel` lasts. So games end, and lowering
is tried both with recursion and without.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import count
from textwrap import dedent, indent

from . import forms

HOLE = re.compile(r"\$(=?\w+)(?:@(\w+))?")
SOURCES = {"number": "take($numbers, 3)", "Unit": "$zone", "Player": "players"}


def split(written, unwanted):
    found = [form.strip() for form in re.split(r"[;\n]", written) if form.strip()]
    return [form.lstrip("~!") for form in found if form[0] not in unwanted]


@dataclass(frozen=True)
class Event:
    name: str
    rank: int
    parameters: dict
    phase: "Event | None" = None
    """An action's."""

    @property
    def values(self):
        return self.phase.values | self.parameters if self.phase else self.parameters | {f"t{self.rank}": "number"}


@dataclass(frozen=True)
class Scope:
    names: dict = field(default_factory=dict)
    fixed: frozenset = frozenset()
    """The names that cannot be set."""
    event: Event | None = None
    timing: str = ""
    defines: range = range(3)
    depth: int = 0

    def seeing(self, names, fixed=True):
        return replace(self, names=self.names | names, fixed=self.fixed | set(names) if fixed else self.fixed)


class Generator:
    def __init__(self, rng, modelled, blunders=0, shuffling=False):
        """`blunders` is the share of holes that are filled with a value of any type at all.

        With `shuffling`, the pile is shuffled often, and only statements read it.
        """
        self.blunders, self.shuffling = blunders, shuffling
        self.rng, self.modelled, self.numbers = rng, modelled, count()
        self.unwanted = "~!" if modelled else "!" if shuffling else rng.choice(["!", "!", ""])
        self.expressions = {sort: self.some(written, 0.6) for sort, written in forms.EXPRESSIONS.items()}
        self.statements = [*self.some(forms.STATEMENTS, rng.choice([0.15, 0.5])), "add $number to log", "$do", "$own"]
        self.statements += ["ask $Player for ? in 1..2 -> number"] * rng.randint(0, 2)
        if not modelled:
            self.statements += rng.choice([[], split(forms.COMINGS_AND_GOINGS, "")])
        self.statements += ["shuffle pile"] * 3 * shuffling
        self.recursive = rng.random() < 0.5
        self.events = []
        for rank in range(rng.randint(1, 4) * 2):
            sorts = rng.choices(list(SOURCES), k=rng.randint(0, 2))
            parameters = {f"a{rank}{place}": sort for place, sort in enumerate(sorts)}
            phase = rng.choice(self.phases) if rank % 2 else None
            self.events.append(Event(f"{'act' if phase else 'step'}{rank}", rank, parameters, phase))

    @property
    def phases(self):
        return [event for event in self.events if not event.phase]

    def some(self, written, share):
        found = [form for form in split(written, self.unwanted) if self.rng.random() < share]
        # A search by name may find any of several copies that are alike.
        return [form for form in found if not (self.shuffling and "named(" in form)]

    def one(self, written):
        return self.rng.choice(split(written, self.unwanted))

    def fill(self, form, scope, name=None):
        """The form with its holes filled. `$phase` and `$ability` are the same throughout it."""
        name = name or self.rng.choice("xy")
        form = form.replace("?", name).replace("$phase", self.rng.choice(self.phases).name)
        form = form.replace("$ability", self.rng.choice(["brave", "sly"]))

        def hole(found):
            inner = replace(scope, depth=scope.depth + 1)
            return self.hole(found[1], inner.seeing({name: found[2]}) if found[2] else inner)

        return HOLE.sub(hole, form)

    def hole(self, sort, scope):
        rng = self.rng
        if self.shuffling and scope.timing == "choose":
            return rng.choice(split(forms.SIMPLEST[sort], "~"))
        if hasattr(self, f"_{sort}"):
            return getattr(self, f"_{sort}")(scope)
        if rng.random() < self.blunders:
            sort = sort[0] * sort.startswith("=") + rng.choice([*forms.SETTABLE] if "=" in sort else [*forms.SIMPLEST])
            if rng.random() < 0.3:
                return rng.choice(["none", "[]", "[none]", "first([])", "Mood", "Unit", "players"])
        named = [name for name, has in scope.names.items() if has == sort.lstrip("=")]
        if sort.startswith("="):
            named = [name for name in named if name not in scope.fixed]
            settable = self.one(forms.SETTABLE[sort[1:]])
            return rng.choice(named) if named and rng.random() < 0.6 else self.fill(settable, scope)
        if self.expressions[sort] and rng.random() < 1 - scope.depth / 4:
            form = rng.choice(self.expressions[sort])
            if scope.defines or not re.search(r"speed|can\(", form):
                return self.fill(form, scope)
        return rng.choice(named) if named and rng.random() < 0.7 else self.one(forms.SIMPLEST[sort])

    def _event(self, _):
        return self.rng.choice(self.events).name

    def _action(self, _):
        return self.rng.choice([event.name for event in self.events if event.phase])

    def _function(self, scope):
        if not scope.defines:
            return "4"
        arguments = self.rng.choice(["$number", "$number, $number", "m = $number, n = $number"])
        return self.fill(f"f{self.rng.choice(scope.defines)}({arguments})", scope)

    def _value(self, scope):
        """The track of a phase that is sure to be running."""
        phase = scope.event and (scope.event.phase or scope.event)
        return f"{phase.name}.t{phase.rank}" if phase and scope.timing != "choose" else "total"

    def _do(self, scope):
        rank = scope.event.rank if scope.event else -1
        event = self.rng.choice([each for each in self.events if each.rank > rank or self.recursive] or [None])
        if event is None or (scope.timing in ("instead of", "afresh") and event is scope.event):
            return "add 9 to log"
        lines = self.call(event, scope)
        if event.phase:
            lines = f"if running({event.phase.name})\n{indent(lines, '  ')}"
        return lines if event.rank > rank else f"if fuel > 0\n  subtract 1 from fuel\n{indent(lines, '  ')}"

    def call(self, event, scope):
        arguments = ", ".join(f"${sort}" for sort in event.parameters.values())
        kept = f" as ?\nadd ?.t{event.rank} to log" if not event.phase and self.rng.random() < 0.4 else ""
        first, _, rest = f"do {event.name}({arguments}){kept}".replace("()", "").partition("\n")
        first += ", afresh" * (scope.timing == "afresh" and event is scope.event)
        return self.fill(f"{first}\n{rest}".strip(), scope, f"r{next(self.numbers)}")

    def _stop(self, scope):
        name = self._event(scope)
        return self.fill(f"if running({name}) and $flag\n  stop {name}", scope)

    def _own(self, scope):
        """What only this sort of block can say."""
        if scope.timing == "before":
            return self.fill("if $flag\n  cancel", scope)
        if scope.timing in ("instead of", "afresh"):
            return self.call(scope.event, scope)
        return self.fill(self.one(forms.ASKS), scope) if scope.timing == "phase" else "add 8 to log"

    def _block(self, scope, most=2):
        lines = []
        for _ in range(self.rng.randint(1, most)):
            simple = scope.depth > 2
            form = self.rng.choice([form for form in self.statements if not (simple and "$block" in form)])
            form, _, sort = form.replace(" | ", "\n").partition(" -> ")
            name = f"v{next(self.numbers)}"
            lines.append(self.fill(form, scope, name))
            scope = scope.seeing({name: sort}, fixed=not form.startswith("let")) if sort else scope
        return indent("\n".join(lines), "  ")

    def statement(self):
        """Something to be typed in the middle of a game."""
        return dedent(self._block(Scope(depth=1), 1))

    def inside(self, event, timing, own=None):
        return Scope(event=event, timing=timing).seeing(own or {}).seeing(event.values, fixed=False)

    def phase(self, event):
        parameters = ", ".join(f"{name}: {sort}" for name, sort in event.parameters.items())
        first = self.fill("$number", Scope().seeing(event.parameters))
        scope = self.inside(event, "phase")
        body = [self._block(scope, 3), indent(self._own(scope), "  "), self._block(scope)][: self.rng.choice([1, 3, 3])]
        head = f"phase {event.name}({parameters})".replace("()", "")
        return "\n".join([head, f"  track t{event.rank} = {first}", *body])

    def action(self, event, own=None):
        scope = Scope(event=event, timing="choose").seeing(event.phase.values | (own or {}))
        label = " ".join([event.name, *(f"{{{name}}}" for name in [*(own or ()), *event.parameters])])
        lines = [f'action {event.name} "{label}" during {event.phase.name}']
        for name, sort in event.parameters.items():
            condition = self.rng.choice(["", "", f" if $flag@{sort}"])
            lines.append(self.fill(f"  choose ? in {SOURCES[sort]}{condition}", scope, name))
            scope = scope.seeing({name: sort})
        if self.rng.random() < 0.4:
            lines.append(self.fill('  require $flag, "No."', scope))
        return "\n".join([*lines, "  add 7 to log", self._block(self.inside(event, "action", own))])

    def rule(self, own=None):
        event = self.rng.choice(self.events)
        timing = self.rng.choice(["before", "before", "instead of", "afresh", "after", "after", "forbid", "modify"])
        head = f"rule rule{next(self.numbers)}:"
        tail = self.rng.choice(["", " if $flag"]) + self.rng.choice(["", "", ", priority 1", ", priority -1"])
        if timing == "modify":
            name, names = self.rng.choice([("f2", {"n": "number"}), ("Unit.speed", {"it": "Unit"})])
            scope = Scope(defines=range(0)).seeing(names | (own or {}))
            return self.fill(f"{head} modify {name} to result * 2 % 13 + $number{tail}", scope)
        if timing == "forbid" and event.phase:
            return self.fill(f'{head} forbid {event.name} if $flag\n  "No."', self.inside(event, "choose", own))
        scope = self.inside(event, timing.replace("forbid", "after"), own)
        head = self.fill(f"{head} {scope.timing.replace('afresh', 'instead of')} {event.name}{tail}", scope)
        return f"{head}\n  add {next(self.numbers)} to log\n{self._block(scope)}"

    def rules(self, most, own=None):
        return [self.rule(own) for _ in range(self.rng.randint(0, most))]

    def defines(self):
        for rank in range(3):
            scope = Scope(defines=range(rank + 1, 3)).seeing({"n": "number", "m": "number"})
            again = f"  if n in 1..3\n    give f{rank}(n - 1) + 1\n" * self.rng.randint(0, 1)
            body = again + "  let k = $number\n  if $flag\n    give k\n  give $number"
            yield self.fill(f"define f{rank}(n: number, m = 2)\n{body}", scope)

    def components(self):
        rng, wild = self.rng, not self.modelled
        unit, plain = {"self": "Unit"}, Scope(defines=range(0))

        def place(*flags):
            return "".join(rng.choice(["", *(f", {flag}" for flag in each.split("|"))]) for each in flags * wild)

        def holding(head, *members):
            return "\n".join([head, *(indent(member, "  ") for member in members)])

        own_bags = self.modelled or rng.random() < 0.3  # a thing with a zone is like no other
        yield holding(
            "piece Unit",
            f"has power = 1\ntrack hp = power + 1{place('private')}\ntrack marks: list of number",
            f"zone bag of Unit, in play{place('private|hidden')}" if own_bags else "define bag = pile",
            self.fill("define speed = $number", plain.seeing(unit)),
            *['show "{name} {hp}"'] * (wild and rng.random() < 0.5),
            *self.rules(1, unit),
        )
        yield holding("piece Boss extends Unit", "track rage = 2\ndefine speed = rage", *self.rules(1, unit))
        yield holding(
            "player",
            f"track score = 0\nzone hand of Unit, in play{place('private|hidden', 'holds 3')}",
            *["zone stash of Unit, private"] * wild,
            *self.rules(1, {"self": "Player"}),
        )
        yield holding(
            "deck reserve of Unit, open",
            f"| name | power | copies |\n| Rat | 1 | {1 + wild} |\n| Bat | 2 | 1 |",
            holding('piece "Imp" with power = 3', "uses sly(1)", *self.rules(1, unit)),
        )
        yield holding("deck field of Unit, open, in play", 'piece "Elf"\n  uses brave(2)\npiece "Orc" with power = 4')
        if wild:
            yield f"grid mat of Unit, 2 by size + 1{place('in play', 'hidden')}"
            rows = "| name | copies | power |", "| Ant | 3 | 1 |", "| Bee | 2 | 2 |", "| Cat | 1 | 5 |"
            yield holding(f"deck pile of Unit{place('in play')}", *rows)
            yield forms.FLOWS
        for name in "brave", "sly":
            own = unit | {"level": "number"}
            phase = rng.choice(self.phases)
            action = [self.action(Event(f"{name}_act", phase.rank, {}, phase), own)] * (rng.random() < 0.3)
            yield holding(f"ability {name}(level: number) of Unit", '"Does things."', *self.rules(2, own), *action)

    def rulebook(self):
        start = "shuffle pile\n" * self.shuffling + self.call(self.events[0], Scope())
        round_ = indent(f"ask last(players) for n in 1..3\nset fuel to n\n{start}", "    ")
        main = f"phase main\n  repeat 3 times\n{round_}\n{self._block(Scope())}"
        events = [self.action(event) if event.phase else self.phase(event) for event in self.events]
        parts = [forms.COMPONENTS, *self.components(), *self.defines(), main, *events, *self.rules(5)]
        return "\n".join(parts + [self.fill(forms.CHECKS, Scope())] * (not self.modelled and not self.shuffling)) + "\n"


def generate(rng, modelled=False, shuffling=False):
    return Generator(rng, modelled, shuffling=shuffling).rulebook()
