"""The differences between two rulebooks, ignoring layout, comments and how they are split into files."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Literal

from attrs import evolve, frozen

from ...grammar import nodes
from ...grammar.printer import print_declaration, print_expression
from ...grammar.source import Span
from .columns import Columns, row_values
from .listing import source_of
from .names import keyword, namespace_of, with_members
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
    """What changed in a table's row. A blank cell is an empty text."""


@frozen(eq=False)
class _Part:
    slot: Slot
    name: str
    columns: Columns
    cells: dict[str, str]
    """A table row's values, by column. Empty for anything else."""
    changed_at: Span | None = None
    """For a row, the span of the entry that overrides some of its cells."""

    @property
    def text(self) -> str:
        if isinstance(self.slot.node, nodes.Row):
            return ", ".join(f"{column} = {value}" for column, value in self.cells.items())
        return source_of(self.slot.closed(), self.columns)

    @property
    def place(self) -> Span:
        node = self.slot.node
        was_set = isinstance(node, nodes.Option) and node.default.span.source is not node.span.source
        return node.default.span if isinstance(node, nodes.Option) and was_set else self.changed_at or node.span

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
    changes = {slot.name: slot.node for slot in outline if slot.name in rows and _only_sets_fields(slot)}
    for slot in outline:
        table, row, change = slot.group, slot.node, changes.get(slot.name)
        cells = row_values(table, row, known) if isinstance(table, nodes.Table) and isinstance(row, nodes.Row) else {}
        if isinstance(change, nodes.Entry):
            cells |= {each.name.text: _as_a_cell(each.value) for each in change.settings if each.name}
        if row is not change:
            parts.append(
                _Part(slot, ".".join(filter(None, (owner, slot.name))), columns, cells, change.span if change else None)
            )
    return parts


def _only_sets_fields(slot: Slot) -> bool:
    """Whether it is an entry that only sets fields, as `extend card` makes. That is shown as a change to its row."""
    entry = slot.node
    return isinstance(entry, nodes.Entry) and not (entry.members or entry.uses or entry.description)


def _as_a_cell(value: nodes.Expression) -> str:
    if isinstance(value, nodes.Flag):
        return "yes" if value.value else "no"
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
    if isinstance(old.slot.node, nodes.Row) and isinstance(new.slot.node, nodes.Row):
        touched = {column for column, _ in _cells_of(old) ^ _cells_of(new)}
        titles = (column for column in old.cells | new.cells if column in touched)
        columns = tuple(ColumnChange(title, old.cells.get(title, ""), new.cells.get(title, "")) for title in titles)
        if columns:
            yield Difference("changed", "card", new.name, old.text, new.text, old.place, new.place, columns)
    elif type(old.slot.node) is type(new.slot.node) and isinstance(new.slot.node, _COMPARED_BY_MEMBER):
        before, after = (source_of(with_members(part.slot.node, ()), part.columns) for part in (old, new))
        if before != after:
            yield Difference("changed", new.sort, new.name, before, after, old.place, new.place)
        were, are = (_parts(part.slot.inside, part.columns, part.name) for part in (old, new))
        yield from _compare(were, are, new.name)
    elif old.slot.node != new.slot.node and not _only_named(old.slot, new.slot):
        yield Difference("changed", new.sort, new.name, old.text, new.text, old.place, new.place)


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
