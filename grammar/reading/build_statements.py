"""Statement nodes, as yet without their blocks and their own spans: the assembler adds both."""

from typing import Any

from attrs import evolve, frozen
from lark import v_args

from .. import nodes
from ..nodes import Expression, Name, Text
from ..source import Span
from .build_expressions import ExpressionBuilder
from .fragments import Arguments, Else
from .tokens import Token, between, mistake


@frozen
class Flag:
    """Something that may follow a comma in any order, as the fields that it fills."""

    label: str
    fields: dict[str, Any]
    span: Span | None = None


def fields_of(flags: tuple[Flag | None, ...], subject: Span) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for flag in filter(None, flags):
        if fields.keys() & flag.fields.keys():
            raise mistake(flag.span or subject, f"this line gives {flag.label} twice", "Keep one of them.")
        fields |= flag.fields
    return fields


def items_of(arguments: Arguments | None) -> tuple[nodes.Argument, ...]:
    return arguments.items if arguments else ()


@v_args(inline=True)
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

    def if_(self, condition: Expression) -> nodes.Branch:
        return nodes.Branch(condition, ())

    def else_if(self, condition: Expression) -> Else:
        return Else(condition)

    def else_(self) -> Else:
        return Else()

    def for_(self, name: Name, source: Expression, condition: Expression | None) -> nodes.For:
        return nodes.For(name, source, (), condition)

    def repeat(self, count: Expression) -> nodes.Repeat:
        return nodes.Repeat(count, ())

    def while_(self, condition: Expression) -> nodes.While:
        return nodes.While(condition, ())

    def take_turns(self, name: Name, first: Expression | None, until: Expression | None) -> nodes.TakeTurns:
        return nodes.TakeTurns(name, (), first, until)

    def pass_turn(self, player: Expression) -> nodes.PassTurn:
        return nodes.PassTurn(player)

    def do(self, event: Name, arguments: Arguments | None, result: Name | None, afresh: Any) -> nodes.Do:
        return nodes.Do(event, items_of(arguments), result, afresh=bool(afresh))

    def cue(self, verb: Any, *items: Text | nodes.Face) -> nodes.Cue:
        """What is written without quotes, as in `rolls 3`, is the text that it spells."""
        texts = (item if isinstance(item, Text) else Text((item.span.text,), span=item.span) for item in items)
        return nodes.Cue(verb.text, tuple(texts))

    def halt(self) -> nodes.Cue:
        return nodes.Cue("halt", ())

    def stop(self, event: Name) -> nodes.Stop:
        return nodes.Stop(event)

    def cancel(self, event: Name | None) -> nodes.Cancel:
        return nodes.Cancel(event)

    def end_game(self, winners: Expression | None, reason: Text | None) -> nodes.EndGame:
        return nodes.EndGame(winners, reason)

    def give(self, value: Expression) -> nodes.Give:
        return nodes.Give(value)

    def move(self, what: Expression, target: Expression, on_top: bool | None) -> nodes.Move:
        return nodes.Move(what, target, bool(on_top))

    def deal(self, count: Expression, source: Expression, target: Expression) -> nodes.Deal:
        return nodes.Deal(count, source, target)

    def draw(self, name: Name, source: Expression, target: Expression | None) -> nodes.Draw:
        return nodes.Draw(name, source, target)

    def peek(self, count: Expression, source: Expression, name: Name) -> nodes.Peek:
        return nodes.Peek(count, source, name)

    def reveal(self, what: Expression, viewers: Expression | None) -> nodes.Reveal:
        return nodes.Reveal(what, viewers)

    def shuffle(self, zone: Expression) -> nodes.Shuffle:
        return nodes.Shuffle(zone)

    def create(self, kind: Name, arguments: Arguments | None, target: Expression, name: Name | None) -> nodes.Create:
        return nodes.Create(kind, items_of(arguments), target, name)

    def destroy(self, what: Expression) -> nodes.Destroy:
        return nodes.Destroy(what)

    def reset(self, what: Expression) -> nodes.Reset:
        return nodes.Reset(what)

    def grant(self, ability: Name, arguments: Arguments | None, target: Expression, during: Name | None) -> nodes.Grant:
        return nodes.Grant(ability, items_of(arguments), target, during)

    def revoke(self, ability: Name, target: Expression) -> nodes.Revoke:
        return nodes.Revoke(ability, target)

    def roll(self, count: Expression | None, dice: Expression, name: Name, secretly: bool | None) -> nodes.Roll:
        return nodes.Roll(dice, name, count, bool(secretly))

    def pick(self, name: Name, source: Expression, secretly: bool | None) -> nodes.Pick:
        return nodes.Pick(name, source, bool(secretly))

    def ask(self, player: Expression, clause: nodes.Clause | None, *flags: Flag | None) -> nodes.Ask:
        fields = fields_of(flags, player.span)
        if clause is None:
            return nodes.Ask(player, **fields)
        source = clause.source
        if clause.condition:  # `for x in xs if c` is short for `for x in [x for x in xs if c]`
            source = nodes.Comprehension(evolve(clause.name), (clause,), span=clause.span)
        return nodes.Ask(player, evolve(clause.name), source, **fields)

    def prompt(self, text: Text) -> Flag:
        return Flag("a prompt", {"prompt": text}, text.span)

    def ask_switch(self, *tokens: Token) -> Flag:
        words = self.word(*tokens)
        return Flag(f"'{words.text}'", {words.text.replace(" ", "_"): True}, words.span)

    def taking(self, fewest: Expression, most: Expression | None) -> Flag:
        return Flag("'taking'", {"fewest": fewest, "most": most}, fewest.span)

    def say(self, text: Expression) -> nodes.Say:
        return nodes.Say(text)

    def expect(self, condition: Expression, reason: Text | None) -> nodes.Expect:
        return nodes.Expect(condition, reason)

    def choose(self, name: Name, source: Expression, condition: Expression | None) -> nodes.Choose:
        return nodes.Choose(name, source, condition)

    def require(self, condition: Expression, reason: Text | None) -> nodes.Require:
        return nodes.Require(condition, reason)

    def note(self, text: Expression, condition: Expression | None, supposing: nodes.Change | None) -> nodes.Note:
        return nodes.Note(text, condition, supposing)

    def supposition(self, target: Expression, value: Expression) -> nodes.Change:
        return nodes.Change("set", target, value, span=between(target.span, value.span))

    def show(self, value: Expression, caption: Expression | None, title: Text | None) -> nodes.Display:
        return nodes.Display("show", value, title=title, caption=caption)

    def bar(self, value: Expression, most: Expression, title: Text | None) -> nodes.Display:
        return nodes.Display("bar", value, most, title)

    def status(self, value: Expression) -> nodes.Display:
        return nodes.Display("status", value)

    def explain(self, words: Expression, title: Text | None) -> nodes.Display:
        return nodes.Display("explain", words, title=title)
