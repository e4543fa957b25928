"""Expressions and conditions in words, with their values filled in."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ... import ir
from ...runtime.built_ins import tables
from ...runtime.model import Cell, LiveRule, Thing, Value, Zone
from ...runtime.tables import is_pair, key_of, value_of
from ...runtime.texts import with_article
from ..words import spoken
from . import written
from .environments import Environment
from .evaluator import Evaluator, Unknown

_MOST_LISTED = 6
_PREPOSITION = "(in|on|at|of|to|for|from|under|within|between|beside|near)"
_ADJECTIVE = re.compile(rf"[a-z]{{2,}}([^e]ed|ing|[ai]ble|cent)|{_PREPOSITION} \w+")
_HOLDING = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_FAILING = {"<": "not less than", "<=": "more than", ">": "not more than", ">=": "less than"}
_FUNCTIONS = {"distance": "the distance between", "min": "the least of", "max": "the greatest of", "sorted": "sorted"}
_STATES = {"full": "full", "running": "under way", "can": "possible"}


def joined(parts: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".!?…")


class Phrasing:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def text(self, value: Value) -> str:
        if isinstance(value, range) and value[2:]:
            return f"{value[0]} to {value[-1]}"
        if is_pair(value):
            return f"{self.text(key_of(value))}: {self.text(value_of(value))}"
        if isinstance(value, tuple | list | range) and value:
            listed = ", ".join([*map(self.text, value[:_MOST_LISTED]), *["…"] * bool(value[_MOST_LISTED:])])
            return f"[{listed}]" if is_pair(value[0]) else listed
        shown = self._evaluator.sight.text(value)
        if isinstance(value, Thing) and self._evaluator.sight.sees(value) and shown.startswith(f"{value.name} "):
            return value.name  # "Rat", not "Rat 2/3"
        return shown or '""'

    def value_text(self, node: ir.Expression, env: Environment) -> str:
        return self.text(self._evaluator.value(node, env))

    # Expressions

    def subject(self, node: ir.Expression, env: Environment) -> str:
        """The name of the thing, cell or zone that an expression gives, or else the expression in words."""
        return self._own_name(node, env) or self.term(node, env)

    def term(self, node: ir.Expression, env: Environment) -> str:
        """An expression in words. A local is replaced by the thing that it holds, a parameter by its argument."""
        part, (function, arguments) = written.as_written(node), written.built_in_call(node)
        if function:
            return f"{_FUNCTIONS.get(function, f'the {spoken(function)} of')} {joined(self._subjects(arguments, env))}"
        match part:
            case ir.ReadEventValue(qualified=True) | ir.ReadResult():
                return spoken(part.value.name)
            case ir.ReadLocal(local=name) | ir.ReadEventValue(value=name) | ir.ReadPhaseValue(value=name):
                if name in env.aliases:
                    return self.subject(*env.origins[name])
                return self._own_name(node, env) or spoken(name.name)
            case ir.ReadField() | ir.ReadZone() | ir.CallDefine():
                return self._member(part, env)
            case ir.ReadProperty() | ir.ReadAmount():
                word = part.name if isinstance(part, ir.ReadProperty) else part.symbol.name
                if owner := written.written_owner(part):
                    return self._field(owner, word, env)
                return self._own_name(node, env) or spoken(word)
            case ir.ReadGame():
                return self._own_name(node, env) or part.name
            case ir.ReadOption():
                return spoken(part.option.name)
            case ir.Named():
                return spoken(written.written_name(part.symbol))
            case ir.Literal() if part.type not in (ir.NUMBER, ir.TEXT, ir.FLAG, ir.NONE):  # a constant, by its name
                return spoken(part.span.text.strip("()")).replace(".", "'s ")
            case ir.IsKind():
                return f"{self._operand(part.thing, env)} {written.operator(part)} {spoken(part.kind.name)}"
            case ir.Binary():
                between = "to" if isinstance(part, ir.Range) else written.operator(part)
                return f"{self._operand(part.left, env)} {between} {self._operand(part.right, env)}"
            case ir.Not() | ir.Negate():
                return f"{'not ' if isinstance(part, ir.Not) else '-'}{self._operand(part.operand, env)}"
            case ir.Comprehension():
                return self._comprehension(part, env)
            case ir.CallBuiltIn() if words := self._of_tables(part, env):
                return words
        try:
            return self.value_text(node, env)
        except Unknown:
            return spoken(node.span.text)

    def _of_tables(self, node: ir.CallBuiltIn, env: Environment) -> str:
        """A table's own syntax in words. A table that is written out gives an empty text, as its value says it all."""
        function, first = node.function, node.arguments[0]
        if function is tables.LOOK_UP:
            return f"the value for {self._key(node.arguments[1], env)} in {self._operand(first, env)}"
        if function is tables.KEYS:
            return f"the keys of {self._operand(first, env)}"
        if function is tables.ADDED:
            return f"{self._operand(first, env)} {written.operator(node)} {self._operand(node.arguments[1], env)}"
        return f"the table of {self.term(first, env)}" if function is tables.COLLECTED else ""

    def _key(self, node: ir.Expression, env: Environment) -> str:
        with suppress(Unknown):
            is_name = written.variable(written.as_written(node)) is not None
            return self.value_text(node, env) if is_name else self.term_with_value(node, env)
        return self.term(node, env)

    def _own_name(self, node: ir.Expression, env: Environment) -> str:
        """The name of the thing, cell or zone that an expression gives, or else an empty text."""
        if isinstance(node, ir.Named):
            return ""
        try:
            value = self._evaluator.value(node, env)
        except Unknown:
            return ""
        return self.text(value) if isinstance(value, Thing | Cell | Zone) else ""

    def _subjects(self, arguments: Sequence[ir.Expression], env: Environment) -> list[str]:
        return [self.subject(each, env) for each in written.written_arguments(arguments)]

    def _member(self, node: written.MemberRead, env: Environment) -> str:
        member, owner = written.member_of(node), written.written_owner(node)
        name = spoken(member.name)
        if isinstance(node, ir.CallDefine) and written.has_brackets(node):
            arguments = joined(self._subjects(node.arguments, env))
            name = f"{self.subject(owner, env)}'s {name}" if owner else name
            is_linked = not arguments or re.search(rf"\b{_PREPOSITION}$", name)
            return f"{name} {arguments}".strip() if is_linked else f"{name} for {arguments}"
        if owner:
            return self._field(owner, name, env)
        return f"{self.text(env.this)}'s {name}" if member.kind and env.this else name

    def _field(self, owner: ir.Expression, name: str, env: Environment) -> str:
        """A field in words, as in "Ada's dex". An owner that is a loop variable with no value is left out."""
        local = written.variable(written.as_written(owner))
        if isinstance(local, ir.Local) and local not in env.values:
            return spoken(name)
        return f"{self.subject(owner, env)}'s {spoken(name)}"

    def _operand(self, node: ir.Expression, env: Environment) -> str:
        return f"({self.term(node, env)})" if written.operator(node) else self.term(node, env)

    def _comprehension(self, node: ir.Comprehension, env: Environment) -> str:
        some = self.term(node.clauses[0].source, env)
        if conditions := [self.term(clause.condition, env) for clause in node.clauses if clause.condition]:
            some = f"those of {some} where {joined(conditions)}"
        if not written.is_read_of(node.item, node.clauses[0].local):
            some = f"{self.term(node.item, env)} over {some}"
        return f"{some} by {self.term(node.key, env)}" if node.key else some

    def term_with_value(self, node: ir.Expression, env: Environment) -> str:
        """Such as "Ada's dex (3)", or just "3"."""
        term, value = self.term(node, env), self.value_text(node, env)
        return term if term == value else f"{term} ({value})"

    def term_is_value(self, node: ir.Expression, env: Environment) -> str:
        """Such as "Ada's dex is 3"."""
        return f"{self.term(node, env)} is {self.value_text(node, env)}"

    # Conditions

    def comparison(self, node: written.ComparisonNode, env: Environment, holds: bool) -> str:
        operator = written.operator(node)
        affirmed = holds != ("not" in operator)
        if isinstance(node, ir.IsKind):
            return f"{self.value_text(node.thing, env)} is {'not ' * (not affirmed)}{with_article(str(node.kind))}"
        term, value = self.term(node.left, env), self.value_text(node.left, env)
        other = self.term_with_value(node.right, env)
        if operator in _HOLDING:
            relation = (_HOLDING if holds else _FAILING)[operator]
        else:
            relation = " ".join(["not"] * (not affirmed) + ["among"] * isinstance(node, ir.Contains))
        if term == value:
            return " ".join(filter(None, [term, "is", relation, other]))
        if other == "none" or (other == value and (value == "0" or operator not in _HOLDING)):
            return f"{term} is {value}"
        if relation == "not":
            return f"{term} is {value}, not {other}"
        return f"{term} is {value}, which is {relation or 'also'} {other}"

    def flag(self, node: ir.Expression, env: Environment, holds: bool) -> str:
        """A whole condition in words, saying whether it holds."""
        function, arguments = written.built_in_call(node)
        if function == "has_ability":
            return _has(self.subject(arguments[0], env), self.term(arguments[1], env), holds)
        if function in _STATES:
            return f"{self.subject(arguments[0], env)} is {'not ' * (not holds)}{_STATES[function]}"
        if isinstance(node, written.MemberRead):
            if clause := self.predicate(node, env, holds):
                return clause
            if (owner := written.written_owner(node)) and not written.has_brackets(node):
                return f"'{spoken(written.member_of(node).name)}' is {self.text(holds)} for {self.subject(owner, env)}"
        return f"'{self.term(node, env)}' is {self.text(holds)}"

    def predicate(self, node: written.MemberRead, env: Environment, holds: bool) -> str:
        """A flag as a clause, such as "Ada is not standing", or an empty text if its name does not read as one."""
        member = written.member_of(node)
        name, verb = spoken(member.name), "is" if holds else "is not"
        arguments = written.written_arguments(node.arguments) if isinstance(node, ir.CallDefine) else []
        parts = self._subjects(arguments, env)
        if member.kind:
            owner = written.written_owner(node)
            parts.insert(0, self.subject(owner, env) if owner else self.text(env.this))
        if len(parts) == 1 and (name.startswith("is ") or _ADJECTIVE.fullmatch(name)):
            return f"{parts[0]} {verb} {name.removeprefix('is ')}"
        if len(parts) == 1 and name.startswith("has "):
            return f"{parts[0]} has {'no ' * (not holds)}{name.removeprefix('has ')}"
        if len(parts) == 2 and member.kind and re.fullmatch(_PREPOSITION, name):
            return f"{parts[0]} {verb} {name} '{self.value_text(arguments[0], env)}'"
        types = {each.type for each in member.parameters} if isinstance(member, ir.Define) else set()
        if len(parts) == 2 and not member.kind and len(types) == 1 and _ADJECTIVE.fullmatch(name):
            return f"{joined(parts)} are {'not ' * (not holds)}{name}"
        return ""

    def rule(self, live: LiveRule) -> tuple[str, str]:
        """A clause that names a rule's owner, and a description: the rule's own, its ability's or its card's."""
        rule, owner = self._evaluator.rule_of(live), live.owner
        if owner is None:
            return "" if rule.description else f"the rule '{spoken(rule.name)}' applies", rule.description
        if rule.ability:
            ability = " ".join([spoken(rule.ability.name), *map(self.text, live.arguments)])
            return _has(self.text(owner), ability, True), rule.description or rule.ability.description
        printed = owner.card.description if rule.kind and rule.kind.is_entry and owner.card else ""
        return f"a rule of {self.text(owner)} applies", rule.description or printed


def _has(owner: str, ability: str, holds: bool) -> str:
    if _ADJECTIVE.fullmatch(ability):
        return f"{owner} is {'not ' * (not holds)}{ability}"
    return f"{owner} {'has' if holds else 'does not have'} {ability}"
