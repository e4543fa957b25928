"""Expressions and conditions in words, with their values filled in."""

import re
from typing import Any

from ....grammar import nodes
from ...checker import definitions as checked
from ...checker.types import Kind
from ...lowering.writer import SELF
from ...runtime.model import Cell, Live, Thing, Zone
from ...runtime.texts import with_article
from ..words import spoken
from .evaluator import Evaluator, Scope, Unknown

_MOST_LISTED = 6
_PREPOSITION = "(in|on|at|of|to|for|from|under|within|between|beside|near)"
_ADJECTIVE = re.compile(rf"[a-z]{{2,}}([^e]ed|ing|[ai]ble|cent)|{_PREPOSITION} \w+")
_HOLDING = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_FAILING = {"<": "not less than", "<=": "more than", ">": "not more than", ">=": "less than"}
_FUNCTIONS = {"distance": "the distance between", "min": "the least of", "max": "the greatest of", "sorted": "sorted"}


def joined(parts: list[str], word: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".!?…")


class Phrasing:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator

    def text(self, value: Any) -> str:
        if isinstance(value, range) and value[2:]:
            return f"{value[0]} to {value[-1]}"
        if isinstance(value, tuple | list | range) and value:
            return ", ".join([*map(self.text, value[:_MOST_LISTED]), *["…"] * bool(value[_MOST_LISTED:])])
        shown = self.evaluator.sight.text(value)
        is_seen = isinstance(value, Thing) and self.evaluator.sight.sees(value)
        return value.name if is_seen and shown.startswith(f"{value.name} ") else shown  # "Rat", not "Rat 2/3"

    def term(self, node: nodes.Expression, scope: Scope) -> str:
        """What an expression is called. A name for a thing is the thing, and a parameter is what was passed."""
        meaning = self.evaluator.meaning(node)
        match node:
            case nodes.Name() if meaning in scope.origins and isinstance(meaning, checked.Parameter):
                return self.subject(*scope.origins[meaning])
            case nodes.Name() if isinstance(meaning, checked.Member) and meaning.kind and SELF in scope.values:
                return f"{self.text(scope.values[SELF])}'s {spoken(node.text)}"
            case nodes.Name() if isinstance(meaning, checked.Member | checked.Option):
                return spoken(node.text)
            case nodes.Name():
                return self._named(node, scope) or spoken(node.text)
            case nodes.Field() if isinstance(meaning, checked.EventValue) or self._is_unbound(node.owner, scope):
                return spoken(node.name.text)
            case nodes.Field():
                return f"{self.subject(node.owner, scope)}'s {spoken(node.name.text)}"
            case nodes.Call():
                return self._call(node, scope)
            case nodes.Binary():
                left, right = (self._operand(side, scope) for side in (node.left, node.right))
                return f"{left} {'to' if node.operator == '..' else node.operator} {right}"
            case nodes.Unary():
                return f"{'not ' if node.operator == 'not' else '-'}{self._operand(node.operand, scope)}"
            case nodes.Comprehension():
                return self._comprehension(node, scope)
        try:
            return self.text(self.evaluator.value(node, scope))
        except Unknown:
            return spoken(node.span.text)

    def _is_unbound(self, node: nodes.Expression, scope: Scope) -> bool:
        meaning = self.evaluator.meaning(node)
        return isinstance(meaning, checked.Local) and meaning not in scope.values

    def _comprehension(self, node: nodes.Comprehension, scope: Scope) -> str:
        some = self.term(node.clauses[0].source, scope)
        if conditions := [self.term(clause.condition, scope) for clause in node.clauses if clause.condition]:
            some = f"those of {some} where {joined(conditions)}"
        if node.item != node.clauses[0].name:
            some = f"{self.term(node.item, scope)} over {some}"
        return f"{some} by {self.term(node.key, scope)}" if node.key else some

    def _operand(self, node: nodes.Expression, scope: Scope) -> str:
        return f"({self.term(node, scope)})" if isinstance(node, nodes.Binary) else self.term(node, scope)

    def _named(self, node: nodes.Expression, scope: Scope) -> str:
        if isinstance(node, nodes.Name) and not isinstance(self.evaluator.meaning(node), checked.Value):
            return ""  # a kind, an ability or a phase
        try:
            value = self.evaluator.value(node, scope)
        except Unknown:
            return ""
        return self.text(value) if isinstance(value, Thing | Cell | Zone) else ""

    def subject(self, node: nodes.Expression, scope: Scope) -> str:
        """A thing, cell or zone by its own name, and anything else by what it is called."""
        return self._named(node, scope) or self.term(node, scope)

    def _call(self, node: nodes.Call, scope: Scope) -> str:
        name, arguments = spoken(node.name.text), joined([self.subject(each.value, scope) for each in node.arguments])
        if function := self.evaluator.built_in(node)[0]:
            name = _FUNCTIONS.get(function, f"the {name} of")
        elif node.owner:
            name = f"{self.subject(node.owner, scope)}'s {name}"
        linked = function or re.search(rf"\b{_PREPOSITION}$", name) or not arguments
        return f"{name} {arguments}".strip() if linked else f"{name} for {arguments}"

    def valued(self, node: nodes.Expression, scope: Scope) -> str:
        """Such as "Ada's dex (3)", or just "3"."""
        term, value = self.term(node, scope), self.text(self.evaluator.value(node, scope))
        return term if term == value else f"{term} ({value})"

    def stated(self, node: nodes.Expression, scope: Scope) -> str:
        """Such as "Ada's dex is 3"."""
        return f"{self.term(node, scope)} is {self.text(self.evaluator.value(node, scope))}"

    def comparison(self, node: nodes.Binary, scope: Scope, holds: bool) -> str:
        operator, left, right = node.operator, node.left, node.right
        term, value = self.term(left, scope), self.text(self.evaluator.value(left, scope))
        affirmed = holds != ("not" in operator)
        if isinstance(kind := self.evaluator.meaning(right), Kind):
            return f"{value} is {'not ' * (not affirmed)}{with_article(str(kind))}"
        other = self.valued(right, scope)
        if operator in _HOLDING:
            relation = (_HOLDING if holds else _FAILING)[operator]
        else:
            relation = " ".join(["not"] * (not affirmed) + ["among"] * operator.endswith("in"))
        if term == value:
            return " ".join(filter(None, [term, "is", relation, other]))
        if other == "none" or (other == value and (value == "0" or operator not in _HOLDING)):
            return f"{term} is {value}"
        return f"{term} is {value}, " + (
            f"not {other}" if relation == "not" else f"which is {relation or 'also'} {other}"
        )

    def flag(self, node: nodes.Expression, scope: Scope, holds: bool) -> str:
        """A condition that is not taken apart."""
        name, given = self.evaluator.built_in(node)
        if name == "has_ability":
            return _has(self.subject(given[0], scope), spoken(given[1].span.text), holds)
        if name in ("full", "running", "can"):
            subject = self.subject(given[0], scope) if name == "full" else spoken(given[0].span.text)
            state = {"running": "under way", "can": "possible"}.get(name, name)
            return f"{subject} is {'not ' * (not holds)}{state}"
        if clause := self.predicate(node, scope, holds):
            return clause
        if isinstance(node, nodes.Field) and isinstance(self.evaluator.meaning(node), checked.Member):
            return f"'{spoken(node.name.text)}' is {self.text(holds)} for {self.subject(node.owner, scope)}"
        return f"'{self.term(node, scope)}' is {self.text(holds)}"

    def predicate(self, node: Any, scope: Scope, holds: bool) -> str:
        """A flag as a clause, such as "Ada is not standing", if its name leaves no doubt of how it reads."""
        meaning = self.evaluator.meaning(node)
        if not isinstance(meaning, checked.Member):
            return ""
        name, verb = spoken(meaning.name), "is" if holds else "is not"
        parts = [self.subject(each.value, scope) for each in getattr(node, "arguments", ())]
        if meaning.kind:
            owner = getattr(node, "owner", None)
            parts.insert(0, self.subject(owner, scope) if owner else self.text(scope.values.get(SELF)))
        if len(parts) == 1 and (name.startswith("is ") or _ADJECTIVE.fullmatch(name)):
            return f"{parts[0]} {verb} {name.removeprefix('is ')}"
        if len(parts) == 1 and name.startswith("has "):
            return f"{parts[0]} has {'no ' * (not holds)}{name[4:]}"
        if len(parts) == 2 and meaning.kind and re.fullmatch(_PREPOSITION, name):
            return f"{parts[0]} {verb} {name} '{self.text(self.evaluator.value(node.arguments[0].value, scope))}'"
        kinds = {each.type for each in getattr(meaning, "parameters", ())}
        if len(parts) == 2 and not meaning.kind and len(kinds) == 1 and _ADJECTIVE.fullmatch(name):
            return f"{joined(parts)} are {'not ' * (not holds)}{name}"
        return ""

    def rule(self, live: Live) -> tuple[str, str]:
        """Whose rule it is, and the nearest description: its own, its ability's or its card's."""
        rule, owner = self.evaluator.program.rules[live.routine.name], live.owner
        if owner is None:
            return "" if rule.description else f"the rule '{spoken(rule.name)}' applies", rule.description
        if rule.ability:
            ability = " ".join([spoken(rule.ability.name), *map(self.text, live.arguments)])
            return _has(self.text(owner), ability, True), rule.description or rule.ability.description
        printed = (
            owner.description if rule.kind and rule.kind.is_entry and owner.card and owner.card.description else ""
        )
        return f"a rule of {self.text(owner)} applies", rule.description or printed


def _has(owner: str, ability: str, holds: bool) -> str:
    if _ADJECTIVE.fullmatch(ability):
        return f"{owner} is {'not ' * (not holds)}{ability}"
    return f"{owner} {'has' if holds else 'does not have'} {ability}"
