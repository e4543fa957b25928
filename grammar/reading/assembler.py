"""Puts parsed lines together into a tree: each block goes into the node of the line above it.

`rules.lark` says which block a line takes and which lines a block may hold. A line with an error is reported and left
out with its block, which is still read for errors of its own. The words of the lines that are left out are recorded,
so that the checker does not report a name as unknown when its declaration merely failed to parse.
"""

from collections.abc import Iterable
from itertools import groupby, takewhile
from typing import TypeVar

from attrs import evolve

from .. import nodes
from ..diagnostics import Diagnostic, RulebookError
from ..limits import MAX_BLOCK_DEPTH, MAX_SYNTAX_ERRORS
from ..nodes import Node
from ..source import Source, Span
from ..syntax import BlockRule, syntax
from .builders import ParsedLine
from .fragments import Conflicts, Description, Else, Fields, Owned, WithUses
from .indentation import nest
from .lines import parse_line, parse_line_as_one_of
from .misplaced import misplaced, where
from .placement import BROKEN, any_block, block_under, fits
from .scanner import WORD, scan
from .tables import TableReader
from .tokens import SourceLine, composed, mistake, with_plain_spaces

N = TypeVar("N", bound=Node)


class _Broken(Node):
    """Stands in for a line that was left out, so that its `else` is not reported as well."""


class Assembler:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.mistakes: list[Diagnostic] = []
        self._dropped_lines: set[int] = set()
        self._depth = -1
        self._table_reader = TableReader(source, self._reject)
        self._lines = nest(scan(source))

    def file(self) -> nodes.File:
        items = self._items(self._lines, syntax().blocks["file"])
        header = items[0] if items and isinstance(items[0], nodes.Header) else None
        for item in items:
            if isinstance(item, nodes.Header) and item is not header:
                self._report(item.span, "a file has one 'game' or 'variant' line, and it comes first")
            elif isinstance(item, nodes.Players | Conflicts) and not header and not isinstance(items[0], _Broken):
                self._report(item.span, "this line belongs under 'game' or 'variant'", _START_HINT)
        declarations = tuple(item for item in _declarations(items) if not isinstance(item, nodes.Header))
        lines = self.source.lines
        span = Span(self.source, 1, 1, len(lines), len(lines[-1]) + 1)
        if header:
            description = " ".join(filter(None, [header.description, _description(items)]))
            header = evolve(header, description=description, **self._header_fields(header, items))
        return nodes.File(header, declarations, span=span)

    def block(self) -> nodes.Block:
        return self._statements(self._items(self._lines, syntax().blocks["body_block"]))

    def diagnostics(self) -> list[Diagnostic]:
        found = sorted(self.mistakes, key=lambda mistake: (mistake.span.line, mistake.span.column))
        if len(found) <= MAX_SYNTAX_ERRORS:
            return found
        message = f"more than {MAX_SYNTAX_ERRORS} mistakes, so the rest of this file was not read"
        return [*found[:MAX_SYNTAX_ERRORS], Diagnostic(found[MAX_SYNTAX_ERRORS].span, message)]

    def dropped_words(self) -> frozenset[str]:
        lines = (WORD.findall(with_plain_spaces(self.source.lines[number - 1])) for number in self._dropped_lines)
        declaring = (words for words in lines if words and words[0] not in syntax().declare_nothing)
        return frozenset(composed(word) for words in declaring for word in words if not word.isdecimal())

    # Lines

    def _items(self, lines: list[SourceLine], block: BlockRule) -> list[Node]:
        """The nodes of a block's lines, descriptions included."""
        self._depth += 1
        items: list[Node] = []
        if lines and self._depth > MAX_BLOCK_DEPTH:
            message = f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            self._report(lines[0].span, message, "Move the inner part to a phase of its own.")
            self._drop(lines[0], lines[-1])
        else:
            rules: list[str] = []
            for are_rows, run in groupby(lines, lambda line: line.is_row):
                if are_rows:
                    tables = self._tables(list(run), block)
                    items += tables
                    rules += ["table"] * len(tables)
                else:
                    for line in run:
                        item, rule = self._item(line, block, rules)
                        items.append(item)
                        rules.append(rule)
        self._depth -= 1
        return items

    def _item(self, line: SourceLine, block: BlockRule, earlier: list[str]) -> tuple[Node, str]:
        """A line's node, with its block, and the name of its rule. `earlier` names the rules of the lines before it."""
        if len(self.mistakes) > MAX_SYNTAX_ERRORS:
            self._drop(line, line)
            return _Broken(), BROKEN
        try:
            parsed = _parsed_in(block, line, earlier)
        except RulebookError as error:
            self._reject(line, error.diagnostics[0])
            if not _may_be_continued(line):
                self._items(line.block, any_block())
            return _Broken(), BROKEN
        known = len(self.mistakes)
        node = self._with_block(parsed.node, parsed.block_rule, line)
        # A define that has lost a line may give a value of another type, which would cause false errors.
        if isinstance(_unwrapped(node), nodes.Define) and len(self.mistakes) > known:
            self._drop(line, line)
            return _Broken(), BROKEN
        return node, parsed.rule

    def _tables(self, rows: list[SourceLine], block: BlockRule) -> list[Node]:
        if "table" not in block.lines:
            self._report(rows[0].span, f"a table cannot stand {where(block)}", "Indent it under a 'deck'.")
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

    def _with_block(self, node: N, rule: str, line: SourceLine) -> N:
        """The node with its span, and with the block that is indented under its line."""
        node = nodes.with_fields(node, span=line.span)
        if isinstance(node, nodes.AskEach):
            node = nodes.with_fields(node, ask=evolve(node.ask, span=line.span))
        if isinstance(node, nodes.Replace):
            return nodes.with_fields(node, declaration=self._with_block(node.declaration, rule, line))
        if isinstance(node, nodes.Extend):
            return nodes.with_fields(node, addition=self._with_block(_addition(node, rule, line), rule, line))
        if not line.block:
            if syntax().lines[rule].needs_block and not _comment_under(line):
                hint = _DEFINE_HINT if isinstance(node, nodes.Define) else "Indent the lines that belong to it."
                self._report(line.span, f"nothing is indented under this '{line.keyword}'", hint)
            return node
        block = block_under(rule, node, line)
        if block is None:
            self._refuse_block(line, line.block)
            return node
        fields: Fields = {}
        if block.first_words:
            items = self._items(line.block, block)
            fields = self._contents(node, items)
        else:  # it holds only descriptions
            self._refuse_block(line, [under for under in line.block if not _is_text(under)])
            items = self._items([under for under in line.block if _is_text(under)], block)
        if isinstance(node, nodes.Declaration):
            fields["description"] = _description(items)
        return nodes.with_fields(node, **fields)

    def _contents(self, node: Node, items: list[Node]) -> Fields:
        """The fields of a node that its block fills. Unless it is listed here, the block is its `body`."""
        members = _declarations(items)
        settings = tuple(setting for part in _only(WithUses, items) for setting in part.settings)
        match node:
            case nodes.Header():
                return self._header_fields(node, items)
            case nodes.Kind() | nodes.Ability():
                return {"members": members}
            case nodes.Zone():
                directions = tuple(item for item in items if isinstance(item, nodes.Direction))
                if directions and not node.file:
                    hint = f'Put it under the line that names the file: deck {node.name.text} … from "cards.csv"'
                    self._report(directions[0].span, "this deck names no spreadsheet here", hint)
                return {"contents": members, "directions": directions}
            case nodes.Entry():
                uses = tuple(use for part in _only(WithUses, items) for use in part.uses)
                return {"members": members, "settings": node.settings + settings, "uses": node.uses + uses}
            case nodes.Strategy():
                return {"preferences": _only(nodes.Prefer, items)}
            case nodes.Do():
                return {"script": _only(nodes.Cue, items)}
            case nodes.Ask():
                return {"notes": _only(nodes.Note, items)}
            case nodes.AskEach():
                lines = self._statements(items)
                notes = _only(nodes.Note, takewhile(lambda line: isinstance(line, nodes.Note), lines))
                return {"ask": evolve(node.ask, notes=notes), "body": lines[len(notes) :]}
            case nodes.Phase():
                return {"tracks": members, "body": self._statements(items)}
            case nodes.Scenario():
                return {"settings": node.settings + settings, "body": self._statements(items)}
        return {"body": self._statements(items)}

    def _header_fields(self, header: nodes.Header, items: list[Node]) -> Fields:
        counts = [*filter(None, [header.players]), *_only(nodes.Players, items)]
        for again in counts[1:]:
            self._report(again.span, "the number of players is given twice", "For a range, write 'players 2 to 4'.")
        conflicts = tuple(variant for item in _only(Conflicts, items) for variant in item.variants)
        return {"players": counts[0] if counts else None, "conflicts": header.conflicts + conflicts}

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

    def _reject(self, line: SourceLine, diagnostic: Diagnostic) -> None:
        self.mistakes.append(diagnostic)
        self._drop(line, line)

    def _refuse_block(self, line: SourceLine, block: list[SourceLine]) -> None:
        if block:
            message = f"this line is indented, but line {line.span.line} starts no block for it"
            hint = "Line it up with the line above. A line goes on only while a bracket is open."
            if line.keyword == "zone" and (block[0].is_row or block[0].keyword in syntax().tokens["kind_sort"]):
                hint = "A zone starts empty. Write 'deck' for one with first contents."
            self.mistakes.append(block[0].mistake or Diagnostic(block[0].span, message, hint))
            self._drop(block[0], block[-1])
            if block[0].keyword in syntax().usage:  # otherwise it is probably meant to continue the line above
                self._items(block[1:], any_block())

    def _drop(self, first: SourceLine, last: SourceLine) -> None:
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


def _is_text(line: SourceLine) -> bool:
    return bool(line.tokens) and line.tokens[0].kind == "OPEN_QUOTE"


def _unwrapped(node: Node) -> Node:
    return node.declaration if isinstance(node, nodes.Replace) else node


def _parsed_in(block: BlockRule, line: SourceLine, earlier: list[str]) -> ParsedLine:
    """The line, parsed and checked against its block. Raises `RulebookError` if either fails."""
    if line.mistake:
        raise RulebookError([line.mistake])
    parsed = parse_line(line.tokens)
    if parsed.rule not in block.lines:
        parsed = parse_line_as_one_of(line.tokens, block.lines) or parsed
    if isinstance(parsed.node, Owned) or not fits(parsed.rule, block, earlier):
        raise RulebookError([misplaced(parsed.node, line, block)])
    inner = _unwrapped(parsed.node)
    if isinstance(inner, nodes.Action) and not (inner.name or inner.label):
        raise mistake(line.span, "an action needs a name or a label", f"The form is: {syntax().usage['action']}")
    return parsed


def _may_be_continued(line: SourceLine) -> bool:
    """Whether what is indented under a line with an error is more likely the rest of that line than a block."""
    gives_at_once = line.keyword == "define" and any(token.text == "=" for token in line.tokens)
    return gives_at_once or syntax().takes_no_block(line.keyword) or line.keyword == "ask"


def _comment_under(line: SourceLine) -> bool:
    """Whether a comment is indented under the line, which shows that its block is empty on purpose."""
    below = "".join(line.span.source.lines[line.span.end_line : line.span.end_line + 1])
    return below.lstrip().startswith("#") and below.index("#") > len(line.indent)


def _addition(extend: nodes.Extend, rule: str, line: SourceLine) -> nodes.Declaration:
    """`extend name`, with no keyword before the name, means a deck if rows or entries stand under it."""
    addition = extend.addition
    may_be_a_deck = rule == "extend_named" and isinstance(addition, nodes.Kind) and addition.sort == "card"
    return (
        nodes.Zone("deck", addition.name, None) if may_be_a_deck and any(map(_fills_a_deck, line.block)) else addition
    )


def _fills_a_deck(line: SourceLine) -> bool:
    words = (token.text for token in line.tokens if token.text not in syntax().first_words["part_patch"])
    return line.is_row or next(words, "") in syntax().first_words["deck_part"]
