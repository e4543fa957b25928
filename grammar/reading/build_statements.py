"""Builds the statement nodes whose fields are not simply their rule's parts in order. See `builders` for the others.

A node has no block and no span yet: the assembler adds both.
"""

from typing import cast

from attrs import evolve

from .. import nodes
from ..nodes import Expression, Name, Text
from .build_expressions import ExpressionBuilder
from .fragments import Arguments, Else, Modifier, fields_of, items_of
from .tokens import Token, between


class StatementBuilder(ExpressionBuilder):
    def switch(self, *_: Token) -> bool:
        return True

    def let(self, name: Name, written: nodes.TypeName | None, value: Expression) -> nodes.Let:
        return nodes.Let(name, value, written)

    def set_to(self, target: Expression, value: Expression) -> nodes.Change:
        return nodes.Change("set", target, value)

    def add_to(self, value: Expression, target: Expression) -> nodes.Change:
        return nodes.Change("add", target, value)

    def subtract_from(self, value: Expression, target: Expression) -> nodes.Change:
        return nodes.Change("subtract", target, value)

    def else_if(self, condition: Expression) -> Else:
        return Else(condition)

    def else_(self) -> Else:
        return Else()

    def do(self, event: Name, arguments: Arguments | None, result: Name | None, afresh: bool | None) -> nodes.Do:
        return nodes.Do(event, items_of(arguments), result, afresh=bool(afresh))

    def cue(self, verb: Name, *items: Text | nodes.Face) -> nodes.Cue:
        """Quotes are optional: `rolls 3` means `rolls "3"`."""
        texts = (item if isinstance(item, Text) else Text((item.span.text,), span=item.span) for item in items)
        return nodes.Cue(cast(nodes.CueVerb, verb.text), tuple(texts))

    def halt(self) -> nodes.Cue:
        return nodes.Cue("halt", ())

    def move(self, what: Expression, target: Expression, each: nodes.Clause | None, *ways: Modifier) -> nodes.Move:
        return nodes.Move(what, target, each=each, **fields_of(ways, what.span))

    def on_top(self) -> Modifier:
        return Modifier("'on top'", {"on_top": True})

    def shuffled(self) -> Modifier:
        return Modifier("'shuffled'", {"shuffled": True})

    def deal(
        self,
        count: Expression,
        called: Expression | None,
        source: Expression,
        target: Expression,
        each: nodes.Clause | None,
        *ends: Modifier,
    ) -> nodes.Deal:
        return nodes.Deal(count, source, target, called, each=each, **fields_of(ends, count.span))

    def draw(self, name: Name, source: Expression, target: Expression | None, *ends: Modifier) -> nodes.Draw:
        return nodes.Draw(name, source, target, **fields_of(ends, name.span))

    def create(self, kind: Name, arguments: Arguments | None, target: Expression, name: Name | None) -> nodes.Create:
        return nodes.Create(kind, items_of(arguments), target, name)

    def grant(self, ability: Name, arguments: Arguments | None, target: Expression, during: Name | None) -> nodes.Grant:
        return nodes.Grant(ability, items_of(arguments), target, during)

    def roll(self, count: Expression | None, dice: Expression, name: Name, secretly: bool | None) -> nodes.Roll:
        return nodes.Roll(dice, name, count, bool(secretly))

    def ask(self, player: Expression, clause: nodes.Clause | None, *modifiers: Modifier | None) -> nodes.Ask:
        fields = fields_of(modifiers, player.span)
        if clause is None:
            return nodes.Ask(player, **fields)
        source = clause.source
        if clause.condition:  # `for x in xs if c` is short for `for x in [x for x in xs if c]`
            source = nodes.Comprehension(evolve(clause.name), (clause,), span=clause.span)
        return nodes.Ask(player, evolve(clause.name), source, **fields)

    def ask_each(
        self,
        name: Name,
        players: Expression,
        condition: Expression | None,
        clause: nodes.Clause | None,
        *modifiers: Modifier | None,
    ) -> nodes.AskEach:
        return nodes.AskEach(name, players, condition, self.ask(evolve(name), clause, *modifiers))

    def prompt(self, text: Text) -> Modifier:
        return Modifier("a prompt", {"prompt": text}, text.span)

    def named_switch(self, *tokens: Token) -> Modifier:
        """A switch whose words are its field's name: `if able` sets `if_able`."""
        words = self.word(*tokens)
        return Modifier(f"'{words.text}'", {words.text.replace(" ", "_"): True}, words.span)

    def taking(self, fewest: Expression, most: Expression | None) -> Modifier:
        return Modifier("'taking'", {"fewest": fewest, "most": most}, fewest.span)

    def supposition(self, target: Expression, value: Expression) -> nodes.Change:
        return nodes.Change("set", target, value, span=between(target.span, value.span))

    def show(self, value: Expression, caption: Expression | None, title: Text | nodes.ListOf | None) -> nodes.Display:
        return nodes.Display("show", value, title=title, caption=caption)

    def bar(self, value: Expression, most: Expression, title: Text | None) -> nodes.Display:
        return nodes.Display("bar", value, most, title)

    def status(self, value: Expression) -> nodes.Display:
        return nodes.Display("status", value)

    def face_line(self, part: Name, value: Expression, label: Text | None = None) -> nodes.Display:
        style = "colour" if part.text == "color" else part.text
        return nodes.Display(cast(nodes.FaceStyle, style), value, title=label)

    labelled_face_line = face_line

    def explain(self, words: Expression, title: Text | None) -> nodes.Display:
        return nodes.Display("explain", words, title=title)
