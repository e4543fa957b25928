"""What an expression may give away, as far as can be told before play.

Secrets flow along a graph that `checker/secrecy.py` builds. Its origins are the closed zones, the private tracks, and
the secret answers, rolls and picks. Each name has two nodes in it:

- the name itself, which stands for "its value may be a secret", as that of `let rank = card.rank` may be;
- `Held(name)`, which stands for "it may hold things that not everyone sees", as that of `draw card from pile` may.

The answers err toward "may". Code that they single out works out in play who really knows a value.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from .. import ir
from ..runtime.built_ins import Takes, items
from .kinds import KindFacts

Name = ir.ReadLocal | ir.ReadEventValue | ir.ReadPhaseValue | ir.ReadResult
Sources = set[Hashable]


class Held(NamedTuple):
    name: ir.Value


def symbols_of(name: Name) -> tuple[ir.Value, ...]:
    """What a name stands for. That is several values if it is in an action of several phases."""
    if isinstance(name, ir.ReadLocal):
        return (name.local,)
    return name.value.among if isinstance(name, ir.ReadPhaseValue) else (name.value,)


def is_open_track(value: ir.Value) -> bool:
    """Whether it is a phase's track that is not private. Setting one tells everyone, as with any open track."""
    return isinstance(value, ir.EventValue) and not value.private and value not in value.owner.parameters


def is_private_track(node: ir.Expression) -> bool:
    if isinstance(node, ir.ReadField):
        return node.field.private and node.field.changes
    return isinstance(node, ir.ReadEventValue | ir.ReadPhaseValue) and all(each.private for each in symbols_of(node))


def names_told(node: ir.Statement) -> list[ir.ReadLocal | ir.ReadEventValue | ir.ReadPhaseValue]:
    """The names whose whole value a statement tells everyone. Of things, that is only which ones they are."""
    told: list[ir.Expression] = []
    if isinstance(node, ir.Say):
        parts = node.value.parts if isinstance(node.value, ir.Text) else (node.value,)
        told = [part for part in parts if not isinstance(part, str)]
    elif isinstance(node, ir.Ask) and not node.secretly:
        told = [node.player]
    elif isinstance(node, ir.Move | ir.Destroy) or (isinstance(node, ir.Reveal) and node.viewers is None):
        told = [node.things]
    elif isinstance(node, ir.Set | ir.Add | ir.Subtract | ir.Append):
        match node.target:
            case ir.ReadField(owner=owner) if not node.target.field.private:
                told = [node.value] if owner is None or str(owner.type) == "Player" else []
            case ir.ReadEventValue() | ir.ReadPhaseValue() if all(map(is_open_track, symbols_of(node.target))):
                told = [node.value]
    names = map(ir.unnarrowed, told)
    places = (name for name in names if isinstance(name, ir.ReadLocal | ir.ReadEventValue | ir.ReadPhaseValue))
    return [name for name in places if not symbols_of(name)[0].private]


def tested_by(node: ir.Node) -> ir.Expression | None:
    """What decides whether, or how often, the statements under a statement run."""
    match node:
        case ir.If():
            test = node.branches[0].condition
            for branch in node.branches[1:]:
                test = ir.Logical(node.span, ir.FLAG, test, branch.condition, "or")
            return test
        case ir.While():
            return node.condition
        case ir.Repeat():
            return node.count
        case ir.For():
            return node.source
    return None


def break_tests(block: ir.Block) -> Iterator[ir.Expression]:
    """The conditions in a loop's block that decide whether it is left by a `break`."""
    for node in block:
        if isinstance(node, ir.If) and ir.breaks_out((node,)):
            yield from (branch.condition for branch in node.branches)
            for body in (*(branch.body for branch in node.branches), node.otherwise):
                yield from break_tests(body)


def names_set_under(node: ir.Statement) -> list[ir.Place]:
    """The names that the statements under a statement change, less those that they make."""
    inside = ir.statements_in((node,))
    made = {getattr(line, "local", None) for line in inside}
    made |= {line.wanted.local for line in inside if isinstance(line, ir.Ask) and line.wanted}
    targets = (line.target for line in inside if isinstance(line, ir.Change))
    found = {symbols_of(each): each for each in targets if not isinstance(each, ir.ReadField)}
    return [place for symbols, place in found.items() if symbols[0] not in made and not symbols[0].private]


class SecretFacts:
    def __init__(self, program: ir.Program) -> None:
        self._program, self._flow = program, program.secret_flow
        self.kinds = KindFacts(program)
        self.has_secrets = bool(self._flow.reached)
        self.has_rivals_secrets = program.secret_values or any(
            [*(zone.visibility == "private" for zone in program.zones), *(field.private for field in program.fields)]
        )
        """Whether one player may know what another does not."""
        self._examining: dict[ir.Define, bool] = {}
        closed = [zone for zone in program.zones if zone.visibility != "open"]
        self._closed_by_property = {
            "cell": [zone for zone in closed if zone.node.sort == "grid"],
            "holder": [zone for zone in closed if zone.kind],
        }

    def may_be_secret(self, node: ir.Expression) -> bool:
        return bool(self._flow.reached) and not self._flow.reached.isdisjoint(self.sources(node))

    def is_followed(self, name: Name) -> bool:
        """Whether play keeps track of who knows the value that a name has here."""
        return not self._flow.followed.isdisjoint(symbols_of(name))

    def has_unseen_rules(self, subject: ir.Action | ir.Define) -> bool:
        """Whether a face-down thing could modify a define, or could offer or forbid an action."""
        if isinstance(subject, ir.Define):
            return any(self.kinds.may_act_unseen(rule.kind) for rule in subject.root.modifiers)
        owners = [subject.kind, *(rule.kind for rule in subject.rules_at("forbid"))]
        return any(map(self.kinds.may_act_unseen, owners))

    def sources(self, node: ir.Expression) -> Sources:
        """The nodes of the graph that could make an expression's value a secret."""
        found: Sources = set()
        for part in ir.walk(node):
            found |= self.own_sources(part)
        return found

    def own_sources(self, part: ir.Node) -> Sources:
        """Those that one part of an expression adds to the sources of its own parts."""
        found: Sources = set()
        if isinstance(part, Name):
            if part.span not in self._flow.told:
                found.update(v for v in symbols_of(part) if not is_open_track(v))
        elif isinstance(part, ir.ReadField) and part.field.private:
            found.add(part.field)
        elif isinstance(part, ir.ReadProperty):
            closed, kind = self._closed_by_property.get(part.name, ()), part.owner.type
            found.update(
                zone for zone in closed if zone.holds and isinstance(kind, ir.Kind) and zone.holds.overlaps(kind)
            )
        elif isinstance(part, ir.CallDefine):
            found.add(part.define.root)
        elif isinstance(part, ir.Can):
            found.add(part.action)
        elif isinstance(part, ir.Default):
            found |= self.sources(self._program.defaults[part.parameter])
        for examined in self._examined(part):
            found |= self.holders(examined)
        return found

    def _examined(self, part: ir.Node) -> Iterator[ir.Expression]:
        """The operands whose things an operation looks at, and does not merely count or pass on."""
        match part:
            case ir.ReadField() | ir.ReadZone() | ir.ReadProperty() if part.owner is not None:
                if isinstance(part.owner.type, ir.Kind):
                    yield part.owner
            case ir.IsKind():
                yield part.thing
            case ir.Same() if ir.NONE in (part.left.type, part.right.type):
                pass
            case ir.Same() | ir.Contains() | ir.Combine(operator="-"):
                yield from (part.left, part.right)
            case ir.CallBuiltIn():
                function = part.function
                if {Takes.THING, Takes.THINGS, Takes.ITEM} & {*function.takes} or function.body is items.distinct:
                    yield from part.arguments
            case ir.CallDefine() if self._examines(part.define):
                yield from filter(None, (part.owner, *part.arguments))

    def _examines(self, define: ir.Define) -> bool:
        """Whether a define may look at the things that it is given."""
        if define not in self._examining:
            self._examining[define] = True
            if not (define.overridden or define.modifiers):
                parts = ir.walk(*self._program.define_code[define])
                examined = (each for part in parts for each in self._examined(part))
                self._examining[define] = any(self._may_hold_things(each.type) for each in examined)
        return self._examining[define]

    def _may_hold_things(self, found: ir.Type) -> bool:
        inner = ir.innermost(found)
        return isinstance(inner, ir.ZoneOf | ir.CellOf) or self.kinds.may_be_unseen(inner)

    def holders(self, node: ir.Expression) -> Sources:
        """The nodes of the graph that could make an expression give things that not everyone sees."""
        if not self._may_hold_things(node.type):
            return set()
        found: Sources = set()
        match node:
            case ir.ReadLocal() | ir.ReadEventValue() | ir.ReadPhaseValue() | ir.ReadResult():
                moved = self._flow.moved.get(node.span)
                return {*map(Held, symbols_of(node))} if moved is None else {*moved}
            case ir.This():
                return {node.type} if self.kinds.may_act_unseen(node.type) else found
            case ir.ReadZone() if node.zone.visibility != "open":
                return {node.zone}
            case ir.ReadField():
                found.add(Held(node.field))
            case ir.CallDefine():
                found.add(Held(node.define))
            case ir.Default():
                return self.holders(self._program.defaults[node.parameter])
            case ir.Comprehension():
                return self.holders(node.item)
        for child in ir.children(node):
            if isinstance(child, ir.Expression):
                found |= self.holders(child)
        return found
