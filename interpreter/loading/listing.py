"""Prints the rules as source with all variants applied, and comments that say where each part came from."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import did_you_mean
from ...grammar.printer import print_declaration
from ...grammar.printing.expressions import print_arguments
from ...grammar.source import Source, Span
from ...grammar.spreadsheets import column_key, sheet_of
from .columns import Columns, row_values
from .names import members_of, name_of, row_names, with_members
from .outline import Outline, Slot
from .rulebook import Rulebook


class NothingToList(LookupError):
    """The rules have nothing of that name."""


def listing(rulebook: Rulebook, name: str | None = None) -> str:
    """All the rules, as one file that loads as a game. With `name`, only that declaration, `Owner.member` or card."""
    columns = Columns(rulebook.declarations)
    if name is not None:
        blocks = [_one(slot, columns) for slot in _called(name, Outline(rulebook.declarations))]
    else:
        variants = [f"# with {header.title} ({_place(header.span)})" for header in rulebook.variants]
        blocks = ["\n".join([*variants, _block(rulebook.header, columns)])]
        blocks += (_block(declaration, columns) for declaration in rulebook.declarations)
    return "\n\n".join(blocks) + "\n"


def source_of(node: nodes.Node, columns: Columns) -> str:
    """A declaration's source, with any spreadsheet written out as a table."""
    declaration = _inlined(node, columns)
    assert isinstance(declaration, nodes.Declaration)
    return print_declaration(declaration).rstrip("\n")


def _block(node: nodes.Node, columns: Columns, owner: str = "") -> str:
    notes = [f"# {_place(node.span)}{f', in {owner}' if owner else ''}"]
    notes += (f"#   {label}: {_place(span)}" for label, span in _from_elsewhere(node, node.span.source))
    return "\n".join([*notes, *_with_warnings(source_of(node, columns), _inlined(node, columns))])


def _with_warnings(source: str, node: nodes.Node) -> Iterator[str]:
    """The lines of a declaration's source, with a comment on each row that no longer tells the whole truth."""
    warnings = _row_warnings(node)
    for line in source.split("\n"):
        is_row = line.lstrip().startswith("| ")
        yield line + next(warnings, "") if is_row else line


def _row_warnings(node: nodes.Node) -> Iterator[str]:
    """A comment, or "", for each row and header of the tables in a declaration, in the order that they are printed."""
    members = members_of(node)
    entries = {member.name.text: member for member in members if isinstance(member, nodes.Entry)}
    for member in (node,) if isinstance(node, nodes.Table) else members:
        if not isinstance(member, nodes.Table):
            yield from _row_warnings(member)
            continue
        yield ""
        titles = {column_key(cell.text) for cell in member.header.cells}
        for name in row_names(member):
            settings = entries[name].settings if name in entries else ()
            overrides = [each for each in settings if each.name and column_key(each.name.text) in titles]
            now = (f"{print_arguments([each])} ({_place(each.span)})" for each in overrides)
            yield f"  # overridden: {', '.join(now)}" if overrides else ""


def _one(slot: Slot, columns: Columns) -> str:
    deck = slot.parent.node if slot.parent else None
    if isinstance(slot.node, nodes.Row) and isinstance(slot.group, nodes.Table) and isinstance(deck, nodes.Zone):
        table = _tidy_table(evolve(slot.group, rows=(slot.node,), span=slot.node.span), deck, columns)
        return _block(table, columns, deck.name.text)
    return _block(slot.closed(), columns, slot.parent.name if slot.parent else "")


def _from_elsewhere(node: nodes.Node, home: Source) -> Iterator[tuple[str, Span]]:
    """The parts of a declaration that another file put there."""
    if isinstance(node, nodes.Option) and node.default.span.source is not home:
        yield "set", node.default.span
    if isinstance(node, nodes.Header) and node.players and node.players.span.source is not home:
        yield "players", node.players.span
    if isinstance(node, nodes.Enum):
        yield from ((value.text, value.span) for value in node.values if value.span.source is not home)
    for member in members_of(node):
        if member.span.source is not home:
            yield _label(member), member.span
        yield from _from_elsewhere(member, member.span.source)


def _label(member: nodes.Node) -> str:
    if isinstance(member, nodes.Table):
        sheet = sheet_of(member.header.cells[0].span) if member.sheet else ""
        return f"{len(member.rows)} row{'s' * (len(member.rows) != 1)}" + (sheet and f" of the sheet '{sheet}'")
    if isinstance(member, nodes.Link):
        return f"{member.one.text} to {member.other.text}"
    name = name_of(member)
    return name.text if name else type(member).__name__.lower()


def _place(span: Span) -> str:
    return f"{span.source.name}:{span.line}"


def _inlined(node: nodes.Node, columns: Columns) -> nodes.Node:
    if not isinstance(node, nodes.Zone):
        return with_members(node, (_inlined(member, columns) for member in members_of(node)))
    contents = (
        _tidy_table(item, node, columns) if isinstance(item, nodes.Table) else _inlined(item, columns)
        for item in node.contents
    )
    return with_members(evolve(node, file=None), contents)


def _tidy_table(table: nodes.Table, deck: nodes.Zone, columns: Columns) -> nodes.Table:
    """A spreadsheet's rows as a table with only the fields' columns, since a table in a rulebook may have no others."""
    if table.sheet is None:
        return table
    known = columns.of(deck)
    titles = list(row_values(table, table.header, known))
    values = (row_values(table, row, known) for row in table.rows)
    rows = tuple(_row(cells.get(title, "") for title in titles) for cells in values)
    return evolve(table, header=_row(titles), rows=rows, sheet=None)


def _row(texts: Iterable[str]) -> nodes.Row:
    return nodes.Row(tuple(map(nodes.Cell, texts)))


def _called(name: str, outline: Outline) -> list[Slot]:
    """The declarations of that name or path, or else the members. If there are none, case and spacing are ignored."""
    paths = list(_paths(outline, ""))
    wanted = name.strip().strip('"')
    for spelling in (str, column_key):
        exact = [slot for path, slot in paths if spelling(path) == spelling(wanted)]
        ending = [slot for path, slot in paths if spelling(path).endswith(f".{spelling(wanted)}")]
        if exact or ending:
            return exact or ending
    hint = did_you_mean(wanted, (spelled for path, slot in paths for spelled in (path, slot.name)))
    raise NothingToList(f"these rules have nothing called {wanted!r}. {hint}".strip())


def _paths(outline: Outline, prefix: str) -> Iterator[tuple[str, Slot]]:
    for slot in outline:
        if slot.name:
            yield prefix + slot.name, slot
            yield from _paths(slot.inside, f"{prefix}{slot.name}.")
