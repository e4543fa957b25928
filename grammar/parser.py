"""Text to tree. A statement's or declaration's span is its own line, without the block under it.

`reading` is imported only where it is needed, so that a run whose files are all in the cache never loads Lark.
"""

import re

from attrs import evolve

from . import nodes, tree_cache
from .decoding import decode_text, guessed_encoding_message
from .diagnostics import Diagnostic, RulebookError
from .limits import MAX_BLOCK_DEPTH
from .source import Source, Span
from .syntax import syntax

_SAVE_AS_UTF8 = "Save it as UTF-8."


def decode(name: str, data: bytes) -> Source:
    """A rulebook's text, in whichever encoding it was saved."""
    return decode_with_warnings(name, data)[0]


def decode_with_warnings(name: str, data: bytes | str) -> tuple[Source, list[Diagnostic]]:
    text, guessed = decode_text(name, data, _SAVE_AS_UTF8)
    source = Source(name, text)
    doubtful = re.search(r"[^\0-\x7f]", text) if guessed else None
    if doubtful is None:
        return source, []
    line, column = text.count("\n", 0, doubtful.start()) + 1, doubtful.start() - text.rfind("\n", 0, doubtful.start())
    message = guessed_encoding_message(guessed, f"'{doubtful[0]}'")
    return source, [Diagnostic(Span(source, line, column, line, column + 1), message, _SAVE_AS_UTF8, "warning")]


def parse_file(source: Source) -> nodes.File:
    file, mistakes, _ = parse_tolerantly(source)
    if mistakes:
        raise RulebookError(mistakes)
    return file


def parse_tolerantly(source: Source) -> tuple[nodes.File, list[Diagnostic], frozenset[str]]:
    """The tree of all that parses, every syntax error, and the words of the lines that were left out."""
    if file := tree_cache.load(source):
        return file, [], frozenset()
    from .reading.assembler import Assembler

    with tree_cache.collector_paused():
        assembler = Assembler(source)
        file = assembler.file()
        if not assembler.mistakes:
            tree_cache.save(source, file)
    return file, assembler.diagnostics(), assembler.dropped_words()


def parse_for_play(source: Source) -> tuple[nodes.File, list[Diagnostic], frozenset[str]]:
    """Like `parse_tolerantly`, but with empty scenarios: they can be half of a rulebook, and play needs none."""
    if "scenario" not in source.text:
        return parse_tolerantly(source)
    if file := tree_cache.load(source, "tree for play"):
        return file, [], frozenset()
    file, mistakes, words = parse_tolerantly(source)
    kept = (evolve(each, body=()) if isinstance(each, nodes.Scenario) else each for each in file.declarations)
    file = evolve(file, declarations=tuple(kept))
    if not mistakes:
        tree_cache.save(source, file, "tree for play")
    return file, mistakes, words


def parse_block(source: Source) -> nodes.Block:
    """Statements, as they would stand in a phase."""
    from .reading.assembler import Assembler

    assembler = Assembler(source)
    block = assembler.block()
    if assembler.mistakes:
        raise RulebookError(assembler.diagnostics())
    return block


def parse_expression(source: Source) -> nodes.Expression:
    from .reading.lines import parse_value
    from .reading.scanner import scan

    lines = scan(source, descriptions=False)
    if mistakes := [line.mistake for line in lines if line.mistake]:
        raise RulebookError(mistakes)
    if not lines or any(line.is_row for line in lines):
        raise RulebookError([Diagnostic(Span(source, 1, 1, 1, 2), "expected a value here")])
    return parse_value([token for line in lines for token in line.tokens])


def expand_semicolons(line: str) -> str:
    """Statements typed on one line with `;` between them, as the lines that `parse_block` takes.

    After a statement that needs a block, such as `for` or `if`, all the rest are indented as its block.
    """
    from .reading.scanner import split_at_semicolons

    lines, depth = [], 0
    for statement, keyword in split_at_semicolons(line):
        # The parser refuses blocks long before this depth, and the limit keeps a long line from growing quadratically.
        lines.append("  " * min(depth, 2 * MAX_BLOCK_DEPTH) + statement)
        depth += keyword in syntax().need_block
    return "\n".join(lines)
