"""The differences between two rulebooks, ignoring layout, comments and how they are split into files."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from textwrap import indent
from typing import Literal

from attrs import evolve, frozen

from ...grammar import nodes
from ...grammar.printer import print_declaration, print_expression
from ...grammar.printing.expressions import print_call
from ...grammar.source import NOWHERE, Span
from .columns import Columns, row_values
from .listing import source_of
from .names import NameKey, keyword, namespace_of, with_members
from .numbered_rows import numbered_rows
from .outline import Outline, Slot
from .rulebook import Rulebook


@frozen
class ColumnChange:
    column: str
    before: str
    after: str


@frozen
class Difference:
    change: Literal["added", "removed", "changed"]
    sort: str
    """A declaration's keyword, or `field`, `card` (one in a deck), `kind`, `players` or `rule order`."""
    name: str
    """A member is `Owner.member`, and a card is `deck.Name`, or just `deck` if it has no name."""
    before: str = ""
    after: str = ""
    before_place: Span | None = None
    after_place: Span | None = None
    columns: tuple[ColumnChange, ...] = ()
    """What changed in a card that has a row. A blank cell is an empty text."""


@frozen(eq=False)
class _Part:
    slot: Slot
    name: str
    columns: Columns
    cells: dict[str, str]
    """A card's values by column, whether its row or its entry gives them. Empty for anything else."""
    entry: Slot | None = None
    """For a row, the entry that says more about it. The two are one card."""

    @property
    def is_row(self) -> bool:
        return isinstance(self.slot.node, nodes.Row)

    @property
    def text(self) -> str:
        if not self.is_row:
            return source_of(self.slot.closed(), self.columns)
        members = (source_of(member, self.columns) for member in self.members.closed())
        cells = ", ".join(f"{column} = {value}" for column, value in self.cells.items())
        return "\n".join([cells, *(indent(member, "  ") for member in members)])

    @property
    def members(self) -> Outline:
        return (self.entry or self.slot).inside

    @property
    def place(self) -> Span:
        node = self.slot.node
        was_set = isinstance(node, nodes.Option) and node.default.span.source is not node.span.source
        return node.default.span if isinstance(node, nodes.Option) and was_set else node.span

    def place_of(self, columns: Container[str]) -> Span:
        """Where a card is given its value in one of these columns."""
        entry = (self.entry or self.slot).node
        given = _given_by(entry) if isinstance(entry, nodes.Entry) else {}
        return next((span for column, (_, span) in given.items() if column in columns), self.place)

    @property
    def sort(self) -> str:
        if isinstance(self.slot.node, nodes.Value) and self.slot.parent:
            return "field"
        if isinstance(self.slot.node, nodes.Kind):
            return "kind"
        return "card" if self.slot.is_card else keyword(self.slot.node)


def diff(a: Rulebook, b: Rulebook) -> list[Difference]:
    """The changes that turn the rulebook `a` into `b`."""
    old, new = (_parts(Outline(book.declarations), Columns(book.declarations), "") for book in (a, b))
    return [*_headers(a.header, b.header), *_compare(old, new, "")]


def _headers(old: nodes.Header, new: nodes.Header) -> Iterator[Difference]:
    if (old.title, old.description) != (new.title, new.description):
        before, after = (print_declaration(evolve(header, players=None)).rstrip() for header in (old, new))
        yield Difference("changed", "game", new.title, before, after, old.span, new.span)
    if old.players != new.players:
        before, after = (_players(header.players) for header in (old, new))
        yield Difference(
            "changed", "players", "players", before, after, (old.players or old).span, (new.players or new).span
        )


def _players(players: nodes.Players | None) -> str:
    if players is None:
        return ""
    return f"players {players.fewest}" + (f" to {players.most}" if players.most != players.fewest else "")


def _parts(outline: Outline, columns: Columns, owner: str) -> list[_Part]:
    deck = outline.owner.node if outline.owner else None
    known = columns.of(deck) if isinstance(deck, nodes.Zone) else {}
    parts = []
    rows = {slot.name for slot in outline if isinstance(slot.node, nodes.Row)}
    entries = {slot.name: slot for slot in outline if slot.name in rows and isinstance(slot.node, nodes.Entry)}
    numbered = {
        row: entry
        for name, row in numbered_rows(outline).items()
        for entry in outline.find(NameKey("card", name))
        if isinstance(entry.node, nodes.Entry) and not entry.node.new and row.name not in entries
    }
    merged = {*entries.values(), *numbered.values()}
    for slot in outline:
        table, node, cells, entry = slot.group, slot.node, {}, None
        if isinstance(table, nodes.Table) and isinstance(node, nodes.Row):
            cells, entry = row_values(table, node, known), entries.get(slot.name) or numbered.get(slot)
        elif isinstance(node, nodes.Entry):
            cells = {"name": slot.name}
        if isinstance(more := (entry or slot).node, nodes.Entry):
            cells |= {column: value for column, (value, _) in _given_by(more).items()}
        if slot not in merged:
            parts.append(_Part(slot, ".".join(filter(None, (owner, slot.name))), columns, cells, entry))
    return parts


def _given_by(entry: nodes.Entry) -> dict[str, tuple[str, Span]]:
    """What an entry's heading says of its card, as the cells of a row, each with its place."""
    given = {each.name.text: (_as_a_cell(each.value), each.span) for each in entry.settings if each.name}
    if entry.uses:
        given["uses"] = ", ".join(print_call(use.ability, use.arguments) for use in entry.uses), entry.uses[-1].span
    if entry.description:
        given["description"] = entry.description, entry.span
    return given


def _as_a_cell(value: nodes.Expression) -> str:
    if isinstance(value, nodes.Flag):
        return "yes" if value.value else "no"
    if isinstance(value, nodes.ListOf | nodes.TableOf):
        return print_expression(value)[1:-1]
    return print_expression(value).strip('"') if isinstance(value, nodes.Text) else print_expression(value)


def _compare(old: list[_Part], new: list[_Part], owner: str) -> Iterator[Difference]:
    partners = _partners(old, new)
    kept = set(partners.values())
    for part in old:
        if part not in kept:
            yield Difference("removed", part.sort, part.name, before=part.text, before_place=part.place)
    for part in new:
        if part in partners:
            yield from _changes(partners[part], part)
        else:
            yield Difference("added", part.sort, part.name, after=part.text, after_place=part.place)
    yield from _reorderings([part for part in old if part in kept], [part for part in new if part in partners], owner)


def _partners(old: list[_Part], new: list[_Part]) -> dict[_Part, _Part]:
    """For each new part, the old one that it corresponds to. Rows with no name are matched by their cells."""
    partners: dict[_Part, _Part] = {}
    likenesses: list[Callable[[_Part], object]] = [
        lambda part: (_identity(part), type(part.slot.node), _cells_of(part)),
        lambda part: (_identity(part), type(part.slot.node), _cells_of(part, but="copies")),
        lambda part: (_identity(part), type(part.slot.node)) if part.slot.name else part,
        lambda part: _identity(part) if part.slot.name else part,
    ]
    for likeness in likenesses:
        waiting: dict[object, deque[_Part]] = defaultdict(deque)
        for part in old:
            waiting[likeness(part)].append(part)
        partners |= {part: queue.popleft() for part in new if (queue := waiting.get(likeness(part)))}
        kept = set(partners.values())
        old, new = [part for part in old if part not in kept], [part for part in new if part not in partners]
    old, new = ([part for part in parts if not part.slot.name] for parts in (old, new))
    return partners | dict(zip(new, old, strict=True)) if len(old) == len(new) else partners


def _identity(part: _Part) -> Hashable:
    return "card" if part.slot.is_card else namespace_of(keyword(part.slot.node)), part.slot.name


def _cells_of(part: _Part, but: str = "") -> frozenset[tuple[str, str]]:
    """A row's cells, without the column `but` and without `copies = 1`, which is the default."""
    return frozenset(cell for cell in part.cells.items() if cell[0] != but and cell != ("copies", "1"))


def _changes(old: _Part, new: _Part) -> Iterator[Difference]:
    if old.is_row or new.is_row:
        touched = {column for column, _ in _cells_of(old) ^ _cells_of(new)}
        titles = (column for column in old.cells | new.cells if column in touched)
        columns = tuple(ColumnChange(title, old.cells.get(title, ""), new.cells.get(title, "")) for title in titles)
        if columns:
            places = old.place_of(touched), new.place_of(touched)
            yield Difference("changed", "card", new.name, old.text, new.text, *places, columns)
        yield from _member_changes(old, new)
    elif type(old.slot.node) is type(new.slot.node) and isinstance(new.slot.node, _COMPARED_BY_MEMBER):
        was, now = (with_members(part.slot.node, ()) for part in (old, new))
        before, after = source_of(was, old.columns), source_of(now, new.columns)
        if before != after:
            places = _addition(was, now) or old.place, _addition(now, was) or new.place
            yield Difference("changed", new.sort, new.name, before, after, *places)
        yield from _member_changes(old, new)
    elif (was := old.slot.node) != (now := new.slot.node) and not _only_named(old.slot, new.slot):
        places = _addition(was, now) or old.place, _addition(now, was) or new.place
        yield Difference("changed", new.sort, new.name, old.text, new.text, *places)


def _member_changes(old: _Part, new: _Part) -> Iterator[Difference]:
    were, are = (_parts(part.members, part.columns, part.name) for part in (old, new))
    return _compare(were, are, new.name)


def _addition(node: nodes.Node, other: nodes.Node) -> Span | None:
    """The place of the first part that another file adds to a declaration, and does not add to the other."""
    ours, theirs = _added_elsewhere(node), _added_elsewhere(other)
    return next((part.span for part in ours if part not in theirs), None)


def _added_elsewhere(node: nodes.Node) -> list[nodes.Node]:
    return [part for part in nodes.walk(node) if part.span is not NOWHERE and part.span.source is not node.span.source]


_COMPARED_BY_MEMBER = (nodes.Kind, nodes.Ability, nodes.Zone, nodes.Entry)


def _only_named(old: Slot, new: Slot) -> bool:
    """Whether they differ only in that one writes out the name that is generated for the other."""
    one, other = old.node, new.node
    unnamed = nodes.Rule | nodes.Modify | nodes.Action
    return isinstance(one, unnamed) and isinstance(other, unnamed) and nodes.with_fields(one, name=other.name) == other


def _reorderings(old: list[_Part], new: list[_Part], owner: str) -> Iterator[Difference]:
    """Changes in the order of rules that have the same event, timing and priority, since those run in written order."""
    before, after = _by_moment(old), _by_moment(new)
    for moment, rules in after.items():
        earlier = [name for name in before.get(moment, {}) if name in rules]
        later = [name for name in rules if name in before.get(moment, {})]
        if earlier != later:
            places = before[moment][earlier[0]], rules[later[0]]
            name = f"{moment[0]} in {owner}" if owner else moment[0]
            yield Difference("changed", "rule order", name, ", ".join(earlier), ", ".join(later), *places)


def _by_moment(parts: Iterable[_Part]) -> dict[tuple[str, int], dict[str, Span]]:
    moments: dict[tuple[str, int], dict[str, Span]] = defaultdict(dict)
    for part in parts:
        rule = part.slot.node
        if isinstance(rule, nodes.Modify):
            moments[f"modify {rule.define.text}", rule.priority][part.name] = rule.span
        elif isinstance(rule, nodes.Rule) and rule.timing != "forbid":
            moments[f"{rule.timing} {rule.event.text}", rule.priority][part.name] = rule.span
    return moments
