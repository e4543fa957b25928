"""Makes mutants: copies of a rulebook's syntax tree with one small change, which its checks ought to catch."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from itertools import count
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from attrs import evolve

from ....grammar import nodes
from ....grammar.diagnostics import did_you_mean
from ....grammar.printer import print_expression
from ....grammar.source import Span
from ...game.errors import SetupError
from ...loading import Rulebook

N = TypeVar("N", bound=nodes.Node)
Route = tuple[int, ...]
"""The path to a node: a declaration's index in the rulebook, and then each child's index in its parent."""

_CHECKS = (nodes.Invariant, nodes.Scenario, nodes.Possible, nodes.Metric, nodes.Strategy, nodes.Board)
_LEFT_ALONE = (*_CHECKS, nodes.Text, nodes.Say, nodes.Note, nodes.Show, nodes.CardFace, nodes.Expect, nodes.TypeName)
_OPERATORS = {
    "<": ("<=", ">="), "<=": ("<", ">"), ">": (">=", "<="), ">=": (">", "<"), "is": ("is not",), "is not": ("is",),
    "in": ("not in",), "not in": ("in",), "and": ("or",), "or": ("and",), "+": ("-",), "-": ("+",), "*": ("+",),
    "/": ("*",), "%": ("/",),
}  # fmt: skip
_OPPOSITES = [("min", "max"), ("any", "all"), ("highest", "lowest"), ("first", "last"), ("add", "subtract")]
_OPPOSITE = {word: other for pair in _OPPOSITES for word, other in (pair, pair[::-1])}
_FLAGS = ("if_able", "optional", "until_done", "on_top", "from_bottom", "together", "shuffled")


class Mutation(NamedTuple):
    span: Span
    words: str
    node: nodes.Node | None
    """The node that replaces the old one, or `None` to delete it."""


class Mutant(NamedTuple):
    route: Route
    change: Mutation
    owners: tuple[nodes.Declaration, ...]
    """The declarations that contain the change, outermost first."""

    @property
    def names(self) -> list[str]:
        names = (getattr(owner, "name", None) for owner in self.owners)
        return [name.text for name in names if isinstance(name, nodes.Name)]

    def applied_to(self, rulebook: Rulebook) -> Rulebook:
        changed = _replaced(nodes.File(None, rulebook.declarations), self.route, self.change.node)
        return evolve(rulebook, declarations=changed.declarations)


def mutants_of(rulebook: Rulebook, within: Sequence[str] = ()) -> list[Mutant]:
    """Every mutant, or those `within` some files, folders or declarations. In a name, `*` matches anything."""
    unplayed = _only_for_checks(rulebook.declarations)
    found = [
        mutant
        for place, declaration in enumerate(rulebook.declarations)
        if place not in unplayed
        for mutant in _mutants(declaration, (place,), ())
    ]
    for pattern in within:
        if not any(_is_within(mutant, pattern) for mutant in found):
            known = {name for each in found for name in (*each.names, *PurePath(each.change.span.source.name).parts)}
            hint = did_you_mean(pattern, known) or "Give a file, a folder or the name of a phase, rule or action."
            raise SetupError(f"there is nothing to change in {pattern!r}. {hint}")
    return [mutant for mutant in found if not within or any(_is_within(mutant, pattern) for pattern in within)]


def _is_within(mutant: Mutant, pattern: str) -> bool:
    file, path = f"/{PurePath(mutant.change.span.source.name).as_posix()}", PurePath(pattern).as_posix().lstrip("/")
    in_file = any(fnmatch(file, f"*/{path}{end}") for end in ("", "/*")) or path.endswith(file)
    return in_file or any(fnmatch(name, pattern) for name in mutant.names)


def _only_for_checks(declarations: Sequence[nodes.Declaration]) -> set[int]:
    """The indexes of the defines and phases that only checks use, so that mutating them cannot change play."""
    unused: dict[str, list[int]] = {}
    used: list[nodes.Node] = []
    for place, each in enumerate(declarations):
        if isinstance(each, nodes.Define | nodes.Phase) and each.name.text != "main":
            unused.setdefault(each.name.text, []).append(place)
        elif not isinstance(each, _CHECKS):
            used.append(each)
    for declaration in used:
        for part in nodes.walk(declaration):
            if isinstance(part, nodes.Name):
                used += [declarations[place] for place in unused.pop(part.text, ())]
    return {place for places in unused.values() for place in places}


def _mutants(node: nodes.Node, route: Route, owners: tuple[nodes.Declaration, ...]) -> Iterator[Mutant]:
    if isinstance(node, _LEFT_ALONE) or (isinstance(node, nodes.Table) and node.sheet) or _only_talks(node):
        return
    owners = (*owners, node) if isinstance(node, nodes.Declaration) else owners
    yield from (Mutant(route, change, owners) for change in _changes(node))
    for place, child in enumerate(nodes.children(node)):
        # Only an option's default is mutated, since its bounds do not affect how a game is played.
        if not isinstance(node, nodes.Option) or child is node.default:
            inside = _mutants(child, (*route, place), owners)
            if isinstance(node, nodes.AskEach) and child is node.ask:  # it is part of the line, and cannot be dropped
                inside = (mutant for mutant in inside if mutant.change.node is not None)
            yield from inside


def _changes(node: nodes.Node) -> Iterator[Mutation]:
    def rewritten(new: nodes.Expression) -> Mutation:
        return Mutation(node.span, f"`{node.span.text}` → `{print_expression(new)}`", new)

    match node:
        case nodes.Binary():
            yield from (rewritten(evolve(node, operator=other)) for other in _OPERATORS.get(node.operator, ()))  # type: ignore[arg-type]
        case nodes.Unary():
            yield rewritten(node.operand)
        case nodes.Number():
            for value in _neighbours(node.value):  # in a pack, the span is the whole range that gave the number
                new = evolve(node, value=value)
                yield Mutation(node.span, f"`{print_expression(node)}` → `{print_expression(new)}`", new)
        case nodes.Flag():
            yield rewritten(evolve(node, value=not node.value))
        case nodes.Call(owner=None) if node.name.text in _OPPOSITE:
            other = _OPPOSITE[node.name.text]
            yield Mutation(
                node.span, f"`{node.name.text}` → `{other}`", evolve(node, name=evolve(node.name, text=other))
            )
        case nodes.Cell() if node.text.isascii() and node.text.isdigit() and len(node.text) < 18:
            for number in _neighbours(int(node.text)):
                yield Mutation(node.span, f"`{node.text}` → `{number}`", evolve(node, text=str(number)))
        case nodes.Mark():
            yield Mutation(node.span, f"`{node.span.text}` → one more", evolve(node, amount=node.amount + 1))
        case nodes.Rule() | nodes.Modify():
            yield Mutation(node.span, "rule dropped", None)
        case nodes.Link():
            yield Mutation(node.span, "link dropped", None)
        case nodes.Zone(shape="rhombus" | "staggered rows" | "staggered columns"):
            yield Mutation(node.span, "`hex grid` → `grid`", evolve(node, shape="square"))
        case nodes.Zone(refill=nodes.Name() as discards):
            yield Mutation(discards.span, f"`, refilled from {discards.text}` dropped", evolve(node, refill=None))
        case _ if isinstance(node, nodes.Statement):
            yield from _statement_changes(node)


def _statement_changes(node: nodes.Statement) -> Iterator[Mutation]:
    has_a_block = isinstance(node, nodes.If | nodes.For | nodes.Repeat | nodes.While | nodes.TakeTurns | nodes.AskEach)
    if not isinstance(node, nodes.Let | nodes.Choose | nodes.Give):
        yield Mutation(node.span, "block dropped" if has_a_block else "line dropped", None)
    if isinstance(node, nodes.Change) and node.verb in _OPPOSITE:
        other: Any = _OPPOSITE[node.verb]
        yield Mutation(node.span, f"`{node.verb}` → `{other}`", evolve(node, verb=other))
    for attribute in _FLAGS:
        if getattr(node, attribute, False):
            written = attribute.replace("_", " ")
            yield Mutation(node.span, f"`, {written}` dropped", evolve(node, **{attribute: False}))  # type: ignore[arg-type]


def _only_talks(node: nodes.Node) -> bool:
    """Whether a block does nothing but `say` things, so that mutating it cannot change play."""
    if not isinstance(node, nodes.If | nodes.For | nodes.Rule):
        return False
    statements = [part for part in nodes.walk(node) if isinstance(part, nodes.Statement)]
    return any(isinstance(part, nodes.Say) for part in statements) and all(
        isinstance(part, nodes.Say | nodes.If | nodes.For | nodes.Let) for part in statements
    )


def _neighbours(number: int) -> list[int]:
    return [number + 1, number - 1] if number else [1]


def _replaced(holder: N, route: Route, new: nodes.Node | None) -> N:
    places = count()

    def change(child: nodes.Node) -> nodes.Node | None:
        if next(places) != route[0]:
            return child
        return _replaced(child, route[1:], new) if route[1:] else new

    return nodes.rewrite(holder, change)
