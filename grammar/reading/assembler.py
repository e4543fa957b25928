"""Parsed lines to a tree: each block goes into the node of the line above it.

A line that cannot be read is reported and left out with its block, which is still read for mistakes of its own.
The words of all that is left out are kept, since any of them may be a name that it declared.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, TypeVar

from attrs import evolve

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError
from ..limits import MAX_BLOCK_DEPTH, MAX_SYNTAX_ERRORS
from ..nodes import Node
from ..source import Source, Span
from . import places
from .fragments import Conflicts, Description, Else, Fittings, Owned
from .lines import parse_line
from .outline import outline
from .places import Place
from .scanner import WORD, scan
from .tables import TableReader
from .tokens import Line, composed, mistake, with_plain_spaces
from .vocabulary import DIRECTION_FORMS, FORMS, TAKE_NO_BLOCK

N = TypeVar("N", bound=Node)
_CONTROL = (nodes.Branch, Else, nodes.For, nodes.Repeat, nodes.While, nodes.TakeTurns)

_DECLARE_NOTHING = frozenset({
    "add", "subtract", "if", "else", "while", "repeat", "move", "deal", "shuffle", "reveal", "destroy", "reset",
    "grant", "revoke", "say", "expect", "require", "stop", "end", "give", "note",
})  # fmt: skip


class _Broken(Node):
    """Stands in for a line that was left out, so that its `else` is not reported as well."""


class Assembler:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.mistakes: list[Diagnostic] = []
        self._dropped_lines: set[int] = set()
        self._depth = -1
        self._table_reader = TableReader(source, self._reject)
        self._lines = outline(scan(source))

    def file(self) -> nodes.File:
        items = self._items(self._lines, places.FILE)
        header = items[0] if items and isinstance(items[0], nodes.Header) else None
        for item in items:
            if isinstance(item, nodes.Header) and item is not header:
                self._report(item.span, "a file has one 'game' or 'variant' line, and it comes first")
            elif isinstance(item, places.HEADER.holds) and not header and not isinstance(items[0], _Broken):
                self._report(item.span, "this line belongs under 'game' or 'variant'", _START_HINT)
        declarations = tuple(item for item in _declarations(items) if not isinstance(item, nodes.Header))
        lines = self.source.lines
        span = Span(self.source, 1, 1, len(lines), len(lines[-1]) + 1)
        return nodes.File(self._header(header, items) if header else None, declarations, span=span)

    def block(self) -> nodes.Block:
        return self._statements(self._items(self._lines, places.BODY))

    def diagnostics(self) -> list[Diagnostic]:
        found = sorted(self.mistakes, key=lambda mistake: (mistake.span.line, mistake.span.column))
        if len(found) <= MAX_SYNTAX_ERRORS:
            return found
        message = f"more than {MAX_SYNTAX_ERRORS} mistakes, so the rest of this file was not read"
        return [*found[:MAX_SYNTAX_ERRORS], Diagnostic(found[MAX_SYNTAX_ERRORS].span, message)]

    def dropped_words(self) -> frozenset[str]:
        lines = (WORD.findall(with_plain_spaces(self.source.lines[number - 1])) for number in self._dropped_lines)
        declaring = (words for words in lines if words and words[0] not in _DECLARE_NOTHING)
        return frozenset(composed(word) for words in declaring for word in words if not word.isdecimal())

    # Lines

    def _items(self, lines: list[Line], place: Place) -> list[Node]:
        """The nodes of a block's lines, with the descriptions among them."""
        self._depth += 1
        items: list[Node] = []
        if lines and self._depth > MAX_BLOCK_DEPTH:
            message = f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            self._report(lines[0].span, message, "Move the inner part to a phase of its own.")
            self._drop(lines[0], lines[-1])
        else:
            for are_rows, run in groupby(lines, lambda line: line.is_row):
                if are_rows:
                    items += self._tables(list(run), place)
                else:
                    for line in run:
                        items += self._item(line, place, items)
        self._depth -= 1
        return items

    def _item(self, line: Line, place: Place, earlier: list[Node]) -> list[Node]:
        if len(self.mistakes) > MAX_SYNTAX_ERRORS:
            self._drop(line, line)
            return [_Broken()]
        try:
            node = self._head(line, place, earlier)
        except RulebookError as error:
            self._reject(line, error.diagnostics[0])
            if not _may_be_continued(line):
                self._items(line.block, places.ANYWHERE)
            return [_Broken()]
        known = len(self.mistakes)
        node = self._filled(node, line)
        inner = node.declaration if isinstance(node, nodes.Replace) else node
        if isinstance(inner, nodes.Define) and len(self.mistakes) > known:  # what is left may give something else
            self._drop(line, line)
            return [_Broken()]
        return [node]

    def _head(self, line: Line, place: Place, earlier: list[Node]) -> Node:
        if line.mistake:
            raise RulebookError([line.mistake])
        node = _as_read_in(place, parse_line(line.tokens))
        if isinstance(node, Description):
            fits = _may_describe(place, earlier)
        else:
            fits = isinstance(node, place.holds) and not isinstance(node, Owned)
            if fits and place is places.PHASE and isinstance(node, nodes.Value):
                fits = node.sort == "track" and not _has_statement(earlier)
            elif fits and place is places.SCENARIO and isinstance(node, Fittings):
                fits = not node.uses and not _has_statement(earlier)
        if not fits:
            raise RulebookError([places.misplaced(node, line, place)])
        inner = node.declaration if isinstance(node, nodes.Replace) else node
        if isinstance(inner, nodes.Action) and not (inner.name or inner.label):
            raise mistake(line.span, "an action needs a name or a label", f"The form is: {FORMS['action']}")
        return evolve(node, span=line.span)

    def _tables(self, rows: list[Line], place: Place) -> list[Node]:
        if not issubclass(nodes.Table, place.holds):
            self._report(rows[0].span, f"a table cannot stand {place.where}", "Indent it under a 'deck'.")
            self._drop(rows[0], rows[-1])
            return []
        for row in rows:
            if row.mistake:
                self._reject(row, row.mistake)
            else:
                self._refuse_block(row, row.block)
        if rows[0].mistake:
            self._drop(rows[0], rows[-1])
            return []
        return list(self._table_reader.tables([row for row in rows if not row.mistake]))

    # Blocks

    def _filled(self, node: Any, line: Line, extending: bool = False) -> Any:
        """The node with the block under its line."""
        if isinstance(node, nodes.Replace):
            return evolve(node, declaration=self._filled(evolve(node.declaration, span=line.span), line))
        if isinstance(node, nodes.Extend):
            addition = evolve(_extended(node, line), span=line.span)
            return evolve(node, addition=self._filled(addition, line, extending=True))
        has_notes = isinstance(node, nodes.Ask) and any(under.keyword == "note" for under in line.block)
        place = places.NOTES if has_notes else _place_under(node)
        if not line.block:
            if isinstance(node, (*_CONTROL, nodes.Define)) and place and not _comment_under(line):
                hint = "Indent the lines that belong to it." if isinstance(node, _CONTROL) else _DEFINE_HINT
                self._report(line.span, f"nothing is indented under this '{line.keyword}'", hint)
            return node
        if place is None:
            described = isinstance(node, nodes.Declaration | nodes.Prefer)
            texts = [under for under in line.block if described and _is_text(under)]
            self._refuse_block(line, [under for under in line.block if not (described and _is_text(under))])
            items, fields = self._items(texts, places.BODY), {}
        else:
            # Patches have no home in an extended strategy's node.
            patchable = extending and place is not places.STRATEGY
            items = self._items(line.block, place.extended() if patchable else place)
            if isinstance(node, nodes.Header):
                return self._header(node, items)
            fields = self._contents(node, items)
        if isinstance(node, nodes.Declaration):
            fields["description"] = _description(items)
        return evolve(node, **fields)

    def _contents(self, node: Node, items: list[Node]) -> dict[str, Any]:
        members = _declarations(items)
        settings = tuple(setting for fittings in _only(Fittings, items) for setting in fittings.settings)
        match node:
            case nodes.Kind() | nodes.Ability():
                return {"members": members}
            case nodes.Zone():
                directions = tuple(item for item in items if isinstance(item, nodes.Direction))
                if directions and not node.file:
                    hint = f'Put it under the line that names the file: deck {node.name.text} … from "cards.csv"'
                    self._report(directions[0].span, "this deck names no spreadsheet here", hint)
                return {"contents": members, "directions": directions}
            case nodes.Entry():
                uses = tuple(use for fittings in _only(Fittings, items) for use in fittings.uses)
                return {"members": members, "settings": node.settings + settings, "uses": node.uses + uses}
            case nodes.Strategy():
                return {"preferences": _only(nodes.Prefer, items)}
            case nodes.Do():
                return {"script": _only(nodes.Cue, items)}
            case nodes.Ask():
                return {"notes": _only(nodes.Note, items)}
            case nodes.Phase():
                return {"tracks": members, "body": self._statements(items)}
            case nodes.Scenario():
                return {"settings": node.settings + settings, "body": self._statements(items)}
        return {"body": self._statements(items)}

    def _header(self, header: nodes.Header, items: list[Node]) -> nodes.Header:
        counts = [*filter(None, [header.players]), *_only(nodes.Players, items)]
        for again in counts[1:]:
            self._report(again.span, "the number of players is given twice", "For a range, write 'players 2 to 4'.")
        conflicts = tuple(variant for item in _only(Conflicts, items) for variant in item.variants)
        return evolve(
            header,
            players=counts[0] if counts else None,
            conflicts=header.conflicts + conflicts,
            description=" ".join(filter(None, [header.description, _description(items)])),
        )

    def _statements(self, items: list[Node]) -> nodes.Block:
        """The statements among the items, with each `else` joined to its `if`."""
        chains: list[list[Node]] = []
        for item in items:
            last = chains[-1][-1] if chains else None
            if not isinstance(item, Else):
                chains.append([item])
            elif isinstance(last, nodes.Branch | _Broken) or (isinstance(last, Else) and last.condition):
                chains[-1].append(item)
            else:
                self._report(item.span, "this 'else' follows no 'if'", "Line it up with the 'if' that it belongs to.")
                chains.append([_Broken(), item])
        for chain in chains:
            if isinstance(chain[0], _Broken):
                self._dropped_lines.update(node.span.line for item in chain[1:] for node in nodes.walk(item))
        joined = (_if(chain[0], chain[1:]) if isinstance(chain[0], nodes.Branch) else chain[0] for chain in chains)
        return tuple(line for line in joined if isinstance(line, nodes.Statement))

    # Mistakes

    def _report(self, span: Span, message: str, hint: str = "") -> None:
        self.mistakes.append(Diagnostic(span, message, hint))

    def _reject(self, line: Line, diagnostic: Diagnostic) -> None:
        self.mistakes.append(diagnostic)
        self._drop(line, line)

    def _refuse_block(self, line: Line, block: list[Line]) -> None:
        if block:
            message = f"this line is indented, but line {line.span.line} starts no block for it"
            hint = "Line it up with the line above. A line goes on only while a bracket is open."
            if line.keyword == "zone" and (block[0].is_row or block[0].keyword in ("card", "piece")):
                hint = "A zone starts empty. Write 'deck' for one with first contents."
            self.mistakes.append(block[0].mistake or Diagnostic(block[0].span, message, hint))
            self._drop(block[0], block[-1])
            if block[0].keyword in FORMS:  # or else it is meant as the rest of the line above
                self._items(block[1:], places.ANYWHERE)

    def _drop(self, first: Line, last: Line) -> None:
        while last.block:
            last = last.block[-1]
        self._dropped_lines.update(range(first.span.line, last.span.end_line + 1))


_START_HINT = 'Start the file with: game "Title"'
_DEFINE_HINT = "Write '= value' after it, or indent lines that 'give' a value."


def _only(sort: type[N], items: Iterable[Node]) -> tuple[N, ...]:
    return tuple(item for item in items if isinstance(item, sort))


def _declarations(items: list[Node]) -> tuple[nodes.Declaration, ...]:
    return tuple(item for item in items if isinstance(item, nodes.Declaration))


def _description(items: list[Node]) -> str:
    return " ".join(item.text for item in _only(Description, items))


def _if(first: nodes.Branch, rest: list[Node]) -> nodes.If:
    elses = _only(Else, rest)
    further = tuple(nodes.Branch(item.condition, item.body, span=item.span) for item in elses if item.condition)
    return nodes.If((first, *further), elses[-1].body if len(elses) > len(further) else (), span=first.span)


def _is_text(line: Line) -> bool:
    return bool(line.tokens) and line.tokens[0].kind == "OPEN_QUOTE"


def _has_statement(items: list[Node]) -> bool:
    """Nothing is accepted after a statement but more of them, so the last item tells."""
    return bool(items) and isinstance(items[-1], places.BODY.holds)


def _may_describe(place: Place, earlier: list[Node]) -> bool:
    if place is places.FILE:
        return len(earlier) == 1 and isinstance(earlier[0], nodes.Header | _Broken)
    return not earlier or isinstance(earlier[-1], Description | Fittings | nodes.Players | Conflicts)


def _may_be_continued(line: Line) -> bool:
    """Whether what is indented under a broken line is more likely the rest of it than a block."""
    gives_at_once = line.keyword == "define" and any(token.text == "=" for token in line.tokens)
    return gives_at_once or line.keyword in {*TAKE_NO_BLOCK, "enum", "symbols", "die", "metric", "possible"}


def _comment_under(line: Line) -> bool:
    """A block that holds only a comment is empty on purpose."""
    below = "".join(line.span.source.lines[line.span.end_line : line.span.end_line + 1])
    return below.lstrip().startswith("#") and below.index("#") > len(line.indent)


def _as_read_in(place: Place, node: Node) -> Node:
    """`set` and `show` are declarations in some blocks and statements in others."""
    match node:
        case nodes.Change("set", nodes.Name() as name, value) if nodes.SetOption in place.holds:
            return nodes.SetOption(name, value)
        case nodes.Display("show", value, title=None, caption=None) if nodes.Show in place.holds:
            return nodes.Show(value)
    return node


def _extended(extend: nodes.Extend, line: Line) -> nodes.Declaration:
    """`extend name`, with no sort, means a deck if rows or entries stand under it."""
    addition = extend.addition
    is_unsorted = line.tokens[1].span == addition.name.span
    if is_unsorted and isinstance(addition, nodes.Kind) and any(map(_fills_a_deck, line.block)):
        return nodes.Zone("deck", addition.name, None) if addition.sort == "card" else addition
    return addition


def _fills_a_deck(line: Line) -> bool:
    words = (token.text for token in line.tokens if token.text not in ("replace", "remove", "new"))
    return line.is_row or next(words, "") in ("card", "piece", *DIRECTION_FORMS)


def _place_under(node: Node) -> Place | None:
    if isinstance(node, nodes.Zone):
        return places.DECK if node.sort == "deck" else None
    if isinstance(node, nodes.Define):
        return None if node.body else places.BODY
    return _PLACES.get(type(node))


_PLACES: dict[type[Node], Place] = {
    nodes.Header: places.HEADER,
    nodes.Kind: places.KIND,
    nodes.Entry: places.ENTRY,
    nodes.Ability: places.ABILITY,
    nodes.Strategy: places.STRATEGY,
    nodes.Phase: places.PHASE,
    nodes.Scenario: places.SCENARIO,
    nodes.Do: places.SCRIPT,
    **dict.fromkeys((*_CONTROL, nodes.Action, nodes.Rule, nodes.Invariant, nodes.Board), places.BODY),
}
