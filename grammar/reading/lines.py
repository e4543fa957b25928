"""Parses one line's tokens into one node, with Lark's LALR parser.

Lark's own contextual lexer lets a keyword win wherever a name is legal too, which would reserve it. So each word's
terminal is chosen here: the keyword where the parser can take only that, a name where it can take only a name, and
where it can take both (`action during …`), the keyword first and a name if the line then fails.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import Any

import lark

from .. import cache as disk_cache
from ..diagnostics import RulebookError
from ..limits import MAX_EXPRESSION_DEPTH, too_deep
from ..nodes import Expression, Node, TypeName, children
from ..syntax import grammar_text, syntax
from .builders import Builders, ParsedLine
from .explain import END, ParseFailure, explain
from .tokens import Token

_MAX_ATTEMPTS = 32
_MAX_TOKENS_READ = 500_000
_BLOCK = re.compile(r"(?<= )\w+_block\b\??(?= *(->.*)?$)", re.MULTILINE)
"""A block at the end of a line's rule."""
_BLOCK_RULE = re.compile(r"^(file|\w+_block):.*", re.MULTILINE)


def parse_line(tokens: list[Token], start: str = "line") -> ParsedLine:
    if len(tokens) > 1 and tokens[-1].text in (":", ",", ";"):
        tokens = tokens[:-1]
    parsed = _parse(tokens, start)
    assert isinstance(parsed, ParsedLine)
    return parsed


def parse_line_as_one_of(tokens: list[Token], rules: frozenset[str]) -> ParsedLine | None:
    """The line as one of those rules that are tried only in a block that holds them, such as `set_option`."""
    for rule in rules & _block_only_rules():
        if tokens[0].text in syntax().lines[rule].first_words:
            with suppress(RulebookError):
                return parse_line(tokens, rule)
    return None


def parse_value(tokens: list[Token]) -> Expression:
    expression = _parse(tokens, "expression")
    assert isinstance(expression, Expression)
    return expression


def _parse(tokens: list[Token], start: str) -> object:
    attempts: list[frozenset[int]] = [frozenset()]
    failures: list[ParseFailure] = []
    while attempts and len(failures) <= min(_MAX_ATTEMPTS, _MAX_TOKENS_READ // len(tokens)):
        as_names = attempts.pop()
        forks: list[int] = []
        result = _attempt(tokens, start, as_names, forks)
        if not isinstance(result, ParseFailure):
            if len(tokens) > MAX_EXPRESSION_DEPTH:
                _check_depths([result])
            return result
        failures.append(result)
        attempts += [as_names | {fork} for fork in forks if fork > max(as_names, default=-1)]
    raise explain(max(failures, key=lambda failure: failure.index), is_line=start != "expression")


def _attempt(tokens: list[Token], start: str, as_names: frozenset[int], forks: list[int]) -> object:
    """Parse with the tokens at `as_names` taken for names. `forks` gets the other keywords that could be names."""
    parser: Any = _parser().parse_interactive("", start)  # its methods have no types
    terminals, reserved = _terminals(), syntax().reserved
    passed_over: Iterable[str] = ()
    for index, token in enumerate([*tokens, Token(END, "", tokens[-1].span)]):
        choices = parser.choices()
        token.type = terminals.get(token.text, token.kind)
        if token.kind == "NAME" and token.type != "NAME" and token.text not in reserved:
            if token.type not in choices or index in as_names:
                token.type = "NAME"
            elif "NAME" in choices:
                forks.append(index)
        try:
            result = parser.feed_token(token)
        except lark.UnexpectedToken:
            return ParseFailure(tokens, index, _expected_after(tokens[:index], start), _spelt(passed_over))
        passed_over = choices if token.type == "NAME" else ()
        # Each time that the length doubles, so that a megabyte of operators need not be read to its end.
        if index > 1000 and index & (index - 1) == 0:
            _check_depths(parser.parser_state.value_stack)
    return result


def _expected_after(tokens: list[Token], start: str) -> frozenset[str]:
    """The terminals that could come next. It asks a fresh parser, since a failed one may have reduced too far."""
    parser: Any = _parser().parse_interactive("", start)
    for token in tokens:
        parser.feed_token(token)
    return _spelt(parser.accepts())


def _check_depths(parts: Iterable[object]) -> None:
    for part in parts:
        root = part.node if isinstance(part, ParsedLine) else part
        if isinstance(root, Node):
            _check_depth(root)


def _check_depth(root: Node) -> None:
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_EXPRESSION_DEPTH:
            raise too_deep(node.span)
        below = depth + isinstance(node, Expression | TypeName)
        waiting += [(child, below) for child in children(node)]


def _spelt(names: Iterable[str]) -> frozenset[str]:
    """Terminals as they are written, or by name if they have no one spelling."""
    spellings = {name: text for text, name in _terminals().items()}
    return frozenset(spellings.get(name, name) for name in names if name.isupper())


@cache
def _terminals() -> dict[str, str]:
    return {terminal.pattern.value: terminal.name for terminal in _parser().terminals}


@cache
def _block_only_rules() -> frozenset[str]:
    return frozenset(rule.name for rule in syntax().lines.values() if rule.first_words and rule.is_block_only)


@cache
def _parser() -> lark.Lark:
    text = grammar_text()
    key = disk_cache.key("tables", lark.__version__, text)
    if saved := disk_cache.read(key):
        return lark.Lark.load(BytesIO(saved))
    lines_alone = _BLOCK.sub("", _BLOCK_RULE.sub("", text))
    starts = ["line", "expression", *sorted(_block_only_rules())]
    parser = lark.Lark(lines_alone, parser="lalr", lexer="basic", start=starts, transformer=Builders())
    tables = BytesIO()
    parser.save(tables)
    disk_cache.write(key, tables.getvalue())
    return parser
