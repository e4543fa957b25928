"""Builds expression nodes. Each method is named after a rule in `rules.lark`, and takes that rule's parts in order.

The parser calls a method as it reduces the rule, so deep nesting never recurses.
"""

from typing import Literal, cast

from attrs import evolve

from .. import nodes
from ..limits import MAX_NUMBER, NUMBER_BITS
from ..nodes import Expression, Name
from .fragments import Arguments
from .tokens import Token, between, mistake

_PYTHON_OPERATORS = {"==": "is", "!=": "is not"}


class ExpressionBuilder:
    def word(self, *tokens: Token) -> Name:
        """Keywords whose text or place a node needs, such as `instead of`."""
        return Name(" ".join(token.text for token in tokens), span=between(tokens[0].span, tokens[-1].span))

    def name(self, token: Token) -> Name:
        return Name(token.text, span=token.span)

    def number(self, token: Token) -> nodes.Number:
        digits = token.text.lstrip("0") or "0"
        if len(digits) > len(str(MAX_NUMBER)) or int(digits) > MAX_NUMBER:
            message = f"this number is past the limit of {NUMBER_BITS} bits"
            raise mistake(token.span, message, f"The largest is {MAX_NUMBER}.")
        return nodes.Number(int(digits), span=token.span)

    def constant(self, token: Token) -> Expression:
        if token.text in ("true", "false"):
            return nodes.Flag(token.text == "true", span=token.span)
        return nodes.Self(span=token.span) if token.text == "self" else nodes.Nothing(span=token.span)

    def text(self, *items: Token | Expression) -> nodes.Text:
        parts = tuple(item.characters if isinstance(item, Token) else item for item in items[1:-1])
        return nodes.Text(parts, span=between(items[0].span, items[-1].span))

    def group(self, opener: Token, inner: Expression, *rest: Token) -> Expression:
        return evolve(inner, span=between(opener.span, rest[-1].span))

    def list_of(self, *items: Token | Expression) -> nodes.ListOf:
        values = tuple(item for item in items if isinstance(item, Expression))
        return nodes.ListOf(values, span=between(items[0].span, items[-1].span))

    def pair(self, key: Expression, value: Expression) -> nodes.Pair:
        return nodes.Pair(key, value, span=between(key.span, value.span))

    def table_of(self, *items: Token | nodes.Pair | nodes.Clause) -> nodes.TableOf:
        pairs = tuple(item for item in items if isinstance(item, nodes.Pair))
        clauses = tuple(item for item in items if isinstance(item, nodes.Clause))
        return nodes.TableOf(pairs, clauses, span=between(items[0].span, items[-1].span))

    def key(self, _opening: Token, key: Expression, closing: Token) -> tuple[Expression, Token]:
        return key, closing

    def lookup(self, table: Expression, bracketed: tuple[Expression, Token]) -> nodes.Lookup:
        key, closing = bracketed
        return nodes.Lookup(table, key, span=between(table.span, closing.span))

    def comprehension(self, item: Expression, *rest: nodes.Clause | Expression | None) -> nodes.Comprehension:
        clauses = tuple(part for part in rest if isinstance(part, nodes.Clause))
        key = rest[-1] if isinstance(rest[-1], Expression) else None
        return nodes.Comprehension(item, clauses, key, span=between(item.span, (key or clauses[-1]).span))

    def clause(self, word: Name, name: Name, source: Expression, condition: Expression | None) -> nodes.Clause:
        return nodes.Clause(name, source, condition, span=between(word.span, (condition or source).span))

    def argument(self, name: Name | None, value: Expression) -> nodes.Argument:
        return nodes.Argument(value, name, span=between((name or value).span, value.span))

    def arguments(self, *items: Token | nodes.Argument) -> Arguments:
        values = tuple(item for item in items if isinstance(item, nodes.Argument))
        return Arguments(values, between(items[0].span, items[-1].span))

    def call(self, name: Name, arguments: Arguments) -> nodes.Call:
        return nodes.Call(name, arguments.items, span=between(name.span, arguments.span))

    def method_call(self, owner: Expression, name: Name, arguments: Arguments) -> nodes.Call:
        return nodes.Call(name, arguments.items, owner, span=between(owner.span, arguments.span))

    def field(self, owner: Expression, name: Name) -> nodes.Field:
        return nodes.Field(owner, name, span=between(owner.span, name.span))

    def unary(self, sign: Token, operand: Expression) -> nodes.Unary:
        return nodes.Unary(cast(Literal["-", "not"], sign.text), operand, span=between(sign.span, operand.span))

    def binary(self, left: Expression, *rest: Token | Expression) -> nodes.Binary:
        right = rest[-1]
        assert not isinstance(right, Token)
        written = " ".join(sign.text for sign in rest if isinstance(sign, Token))
        operator = cast(nodes.Operator, _PYTHON_OPERATORS.get(written, written))
        return nodes.Binary(operator, left, right, span=between(left.span, right.span))

    def conditional(
        self, word: Token, condition: Expression, _then: Token, chosen: Expression, _else: Token, otherwise: Expression
    ) -> nodes.Conditional:
        return nodes.Conditional(condition, chosen, otherwise, span=between(word.span, otherwise.span))

    def type_name(self, name: Name, of: nodes.TypeName | None) -> nodes.TypeName:
        return nodes.TypeName(name, of, span=between(name.span, (of or name).span))

    def table_type(self, name: Name, key: Name, value: nodes.TypeName) -> nodes.TypeName:
        return nodes.TypeName(name, self.type_name(key, None), value, span=between(name.span, value.span))
