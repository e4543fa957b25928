"""One line's tokens to one node, with Lark's LALR parser.

Lark's own contextual lexer lets a keyword win wherever a name is legal too, which would reserve it. So the words are
handed over here: as a keyword where the parser can take only that, as a name where it can take only a name, and where
it can take both (`action during …`), as a keyword first and as a name if the line then fails.
"""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, cast

import lark

from .. import cache as store
from ..limits import MAX_EXPRESSION_DEPTH, too_deep
from ..nodes import Expression, Node, TypeName, children
from .build_declarations import DeclarationBuilder
from .explain import END, Failure, explain
from .tokens import RESERVED, Token

_MAX_READINGS = 32
_MAX_TOKENS_READ = 500_000


def parse_line(tokens: list[Token], start: str = "line") -> Node:
    if start == "line" and len(tokens) > 1 and tokens[-1].text in (":", ",", ";"):
        tokens = tokens[:-1]
    readings: list[frozenset[int]] = [frozenset()]
    failures: list[Failure] = []
    while readings and len(failures) <= min(_MAX_READINGS, _MAX_TOKENS_READ // len(tokens)):
        as_names = readings.pop()
        forks: list[int] = []
        result = _read(tokens, start, as_names, forks)
        if isinstance(result, Node):
            if len(tokens) > MAX_EXPRESSION_DEPTH:
                _check_depth(result)
            return result
        failures.append(result)
        readings += [as_names | {fork} for fork in forks if fork > max(as_names, default=-1)]
    raise explain(max(failures, key=lambda failure: failure.index), is_line=start == "line")


def _read(tokens: list[Token], start: str, as_names: frozenset[int], forks: list[int]) -> Node | Failure:
    """Try one reading of the line, and note in `forks` the keywords that could have been names."""
    parser: Any = _parser().parse_interactive("", start)  # its methods have no types
    terminals = _terminals()
    passed_over: Iterable[str] = ()
    for index, token in enumerate([*tokens, Token(END, "", tokens[-1].span)]):
        choices = parser.choices()
        token.type = terminals.get(token.text, token.kind)
        if token.kind == "NAME" and token.type != "NAME" and token.text not in RESERVED:
            if token.type not in choices or index in as_names:
                token.type = "NAME"
            elif "NAME" in choices:
                forks.append(index)
        try:
            result = parser.feed_token(token)
        except lark.UnexpectedToken:
            return Failure(tokens, index, _expected_after(tokens[:index], start), _spelt(passed_over))
        passed_over = choices if token.type == "NAME" else ()
        if index > 1000 and index & (index - 1) == 0:
            _refuse_early(parser.parser_state.value_stack)
    return cast(Node, result)


def _expected_after(tokens: list[Token], start: str) -> frozenset[str]:
    """A parser that has failed may have reduced too far to tell, so a fresh one is asked."""
    parser: Any = _parser().parse_interactive("", start)
    for token in tokens:
        parser.feed_token(token)
    return _spelt(parser.accepts())


def _refuse_early(read_so_far: list[object]) -> None:
    """Each time that a long line's length doubles, so that a megabyte of operators need not be read to its end."""
    for part in read_so_far:
        if isinstance(part, Node):
            _check_depth(part)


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


def keywords() -> frozenset[str]:
    return frozenset(text for text in _terminals() if text.isalpha())


@cache
def _parser() -> lark.Lark:
    key = store.key("tables", lark.__version__)
    if saved := store.read(key):
        return lark.Lark.load(BytesIO(saved))
    grammar = (Path(__file__).parent.parent / "rules.lark").read_text(encoding="utf-8")
    parser = lark.Lark(
        grammar, parser="lalr", lexer="basic", start=["line", "expression"], transformer=DeclarationBuilder()
    )
    tables = BytesIO()
    parser.save(tables)
    store.write(key, tables.getvalue())
    return parser
