"""Declaration nodes, as yet without their blocks and their own spans: the assembler adds both."""

from typing import Any, NamedTuple

from attrs import evolve
from lark import v_args

from .. import nodes
from ..diagnostics import did_you_mean
from ..nodes import Expression, Name, Node, Text, TypeName
from .build_directions import DirectionBuilder
from .build_statements import Flag, fields_of, items_of
from .fragments import Arguments, Conflicts, Description, Fittings, Owned, as_name, plain
from .tokens import Token, between, mistake
from .vocabulary import DECLARATION_FORMS, FORMS

Parameters = tuple[nodes.Parameter, ...]
_REMOVABLE = frozenset({*DECLARATION_FORMS, "show"} - {"include", "player"})


class Title(NamedTuple):
    """`[owner.]name`"""

    owner: Name | None
    name: Name


def _owned(owner: Name | None, declaration: nodes.Declaration) -> Node:
    return Owned(owner, declaration) if owner else declaration


def _entry(sort: Any, name: Text, fittings: Fittings | None) -> nodes.Entry:
    fittings = fittings or Fittings()
    return nodes.Entry(sort.text, as_name(name), fittings.settings, fittings.uses)


@v_args(inline=True)
class DeclarationBuilder(DirectionBuilder):
    def game(self, title: Text, players: nodes.Players | None) -> nodes.Header:
        return nodes.Header(plain(title), players=players)

    def variant(self, title: Text, base: Text, players: nodes.Players | None) -> nodes.Header:
        plain(base)
        return nodes.Header(plain(title), base, players)

    def players(self, fewest: nodes.Number, most: nodes.Number | None) -> nodes.Players:
        most = most or fewest
        return nodes.Players(fewest.value, most.value, span=between(fewest.span, most.span))

    def conflicts(self, *variants: Text) -> Conflicts:
        for variant in variants:
            plain(variant)
        return Conflicts(variants)

    def description(self, text: Text) -> Description:
        return Description(plain(text))

    def include(self, path: Text) -> nodes.Include:
        return nodes.Include(plain(path))

    def title(self, owner: Name | Text | None, name: Name) -> Title:
        return Title(as_name(owner) if owner else None, name)

    def option(self, name: Name, written: TypeName | None, default: Expression, bounds: Flag | None) -> nodes.Option:
        return nodes.Option(name, default, written, **fields_of((bounds,), name.span))

    def bounds(self, low: Expression, high: Expression | None) -> Flag:
        if high is None and isinstance(low, Name):
            return Flag("a deck", {"deck": low})
        if high is None and isinstance(low, nodes.Binary) and low.operator == "..":
            return self.bounds(low.left, low.right)
        if high is None:
            hint = "Write 'from 1 to 10', or 'from' and the name of a deck."
            raise mistake(low.span, "an option's range needs both of its ends", hint)
        return Flag("a range", {"low": low, "high": high})

    def value(self, sort: Any, title: Title, written: TypeName | None, first: Expression | None, *flags: Any) -> Node:
        private, bookkeeping = map(bool, flags)
        if private and sort.text == "has":
            hint = "Use 'track', or keep the thing in a private zone."
            raise mistake(sort.span, "a printed value cannot be private", hint)
        return _owned(title.owner, nodes.Value(sort.text, title.name, written, first, private, bookkeeping))

    def define(self, title: Title, parameters: Parameters | None, value: Expression | None) -> Node:
        body = (nodes.Give(value, span=value.span),) if value else ()
        return _owned(title.owner, nodes.Define(title.name, parameters or (), body))

    def parameters(self, *parameters: nodes.Parameter) -> Parameters:
        return parameters

    def parameter(self, name: Name, written: TypeName | None, default: Expression | None) -> nodes.Parameter:
        return nodes.Parameter(name, written, default, span=between(name.span, (default or written or name).span))

    def zone(self, sort: Any, title: Title, kind: Name, sheet: Text | None, *flags: Flag) -> Node:
        fields = fields_of((self.file(sheet) if sheet else None, *flags), title.name.span)
        if "file" in fields and sort.text != "deck":
            raise mistake(fields["file"].span, f"a {sort.text} starts empty", "Only a 'deck' is filled from a file.")
        if ("rows" in fields) != (sort.text == "grid"):
            message = "a grid needs its size" if sort.text == "grid" else "only a grid has rows and columns"
            raise mistake(title.name.span, message, f"The form is: {FORMS['grid']}")
        return _owned(title.owner, nodes.Zone(sort.text, title.name, kind, **fields))

    def visible(self, word: Name) -> Flag:
        return Flag("who may see it", {"visibility": word.text}, word.span)

    def holds(self, count: Expression) -> Flag:
        return Flag("'holds'", {"holds": count}, count.span)

    def in_play(self) -> Flag:
        return Flag("'in play'", {"in_play": True})

    def as_bookkeeping(self) -> Flag:
        return Flag("'as bookkeeping'", {"bookkeeping": True})

    def size(self, rows: Expression, columns: Expression) -> Flag:
        return Flag("a size", {"rows": rows, "columns": columns}, rows.span)

    def file(self, path: Text) -> Flag:
        plain(path)
        return Flag("a file", {"file": path}, path.span)

    def kind(self, sort: Any, name: Name, parent: Name | None = None) -> nodes.Kind:
        return nodes.Kind(sort.text, name, parent)

    def player(self, word: Token) -> nodes.Kind:
        return nodes.Kind("player", Name("Player", span=word.span))

    def entry(self, sort: Any, name: Text, deck: Name | None, fittings: Fittings | None) -> Node:
        return _owned(deck, _entry(sort, name, fittings))

    def new_entry(self, sort: Any, name: Text, fittings: Fittings | None) -> nodes.Entry:
        return evolve(_entry(sort, name, fittings), new=True)

    def fittings(self, *items: Node) -> Fittings:
        settings = tuple(item for item in items if isinstance(item, nodes.Argument))
        return Fittings(settings, tuple(item for item in items if isinstance(item, nodes.Use)))

    def setting(self, name: Name, value: Expression) -> nodes.Argument:
        return self.argument(name, value)

    def use(self, ability: Name, arguments: Arguments | None) -> nodes.Use:
        return nodes.Use(ability, items_of(arguments), span=between(ability.span, (arguments or ability).span))

    def enum(self, name: Name, *values: Name) -> nodes.Enum:
        return nodes.Enum(name, values)

    def symbols(self, *names: Name) -> nodes.Symbols:
        return nodes.Symbols(names)

    def die(self, name: Name, *faces: nodes.Face) -> nodes.Die:
        return nodes.Die(name, faces)

    def face(self, *marks: nodes.Mark) -> nodes.Face:
        shown = tuple(mark for mark in marks if mark.span.text != "blank")
        return nodes.Face(shown, span=between(marks[0].span, marks[-1].span))

    def mark(self, symbol: Name, amount: nodes.Mark | None) -> nodes.Mark:
        return nodes.Mark(symbol, amount.amount if amount else 1, span=between(symbol.span, (amount or symbol).span))

    def counted_mark(self, amount: nodes.Mark, symbol: Name | None) -> nodes.Mark:
        return nodes.Mark(symbol, amount.amount, span=between(amount.span, (symbol or amount).span))

    def signed(self, *items: Any) -> nodes.Mark:
        """A number that may be negative, which is what a mark without a symbol is."""
        amount = items[-1].value if len(items) == 1 else -items[-1].value
        return nodes.Mark(None, amount, span=between(items[0].span, items[-1].span))

    def ability(self, name: Name, parameters: Parameters | None, kind: Name) -> nodes.Ability:
        return nodes.Ability(name, parameters or (), kind)

    def phase(self, name: Name, parameters: Parameters | None) -> nodes.Phase:
        return nodes.Phase(name, parameters or ())

    def action(self, title: Title | None, label: Text | None, during: Any, condition: Expression | None) -> Node:
        owner, name = title or (None, None)
        return _owned(owner, nodes.Action(name, label, during or (), condition))

    def during(self, *phases: Name) -> tuple[Name, ...]:
        return phases

    def rule(self, title: Title | None, timing: Any, event: Name, *flags: Flag) -> Node:
        owner, name = title or (None, None)
        return _owned(owner, nodes.Rule(name, timing.text, event, **fields_of(flags, event.span)))

    def modify(self, title: Title | None, kind: Name | None, define: Name, value: Expression, *flags: Flag) -> Node:
        owner, name = title or (None, None)
        return _owned(owner, nodes.Modify(name, kind, define, value, **fields_of(flags, define.span)))

    def guard(self, condition: Expression) -> Flag:
        return Flag("a condition", {"condition": condition}, condition.span)

    def priority(self, number: nodes.Mark) -> Flag:
        return Flag("a priority", {"priority": number.amount}, number.span)

    def invariant(self, name: Name, after: Name | None, condition: Expression | None) -> nodes.Invariant:
        return nodes.Invariant(name, (), after, condition)

    def final_invariant(self, name: Name) -> nodes.Invariant:
        return nodes.Invariant(name, (), at_end=True)

    def scenario(self, name: Name, fittings: Fittings | None) -> nodes.Scenario:
        if fittings and fittings.uses:
            raise mistake(fittings.uses[0].span, "a scenario has no abilities", "'grant' gives one to a thing.")
        return nodes.Scenario(name, (), fittings.settings if fittings else ())

    def possible(self, name: Name, condition: Expression, within: nodes.Number | None) -> nodes.Possible:
        return nodes.Possible(name, condition, within.value if within else None)

    def metric(self, name: Name, value: Expression) -> nodes.Metric:
        return nodes.Metric(name, value)

    def strategy(self, name: Name) -> nodes.Strategy:
        return nodes.Strategy(name)

    def prefer(self, subject: Name, during: Name | None, score: Expression, condition: Expression | None) -> Node:
        return nodes.Prefer(subject, score, during, condition)

    def board(self, name: Name, *rest: Name | Flag | None) -> nodes.Board:
        during, flags = (each for each in rest if isinstance(each, Name)), (f for f in rest if isinstance(f, Flag))
        return nodes.Board(name, (), tuple(during), **fields_of(tuple(flags), name.span))

    def of_kind(self, kind: Name) -> Flag:
        return Flag("a kind", {"kind": kind})

    def at_end(self) -> Flag:
        return Flag("'at end'", {"at_end": True})

    def term(self, *words: Name | Text) -> nodes.Term:
        name, *synonyms = map(as_name, words)
        return nodes.Term(name, tuple(synonyms))

    def replace(self, new: nodes.Declaration | Owned) -> nodes.Replace:
        return nodes.Replace(new.declaration, new.owner) if isinstance(new, Owned) else nodes.Replace(new)

    def replace_show(self, owner: Name | None, text: Text) -> nodes.Replace:
        return nodes.Replace(nodes.Show(text), owner)

    def remove(self, sort: Name, title: Title | None) -> nodes.Remove:
        keyword = "symbols" if sort.text == "symbol" else sort.text
        if keyword not in _REMOVABLE or (title is None and keyword != "show"):
            sorts = f"The sort is the word that declares it: {', '.join(sorted(_REMOVABLE))}."
            hint = (did_you_mean(keyword, _REMOVABLE) or sorts) if title else ""
            message = "'remove' takes the sort of declaration, then its name"
            raise mistake(sort.span, message, hint or f"The form is: {FORMS['remove']}")
        owner, name = title or (None, None)
        return nodes.Remove(keyword, None, owner or name) if keyword == "show" else nodes.Remove(keyword, name, owner)

    def remove_entry(self, sort: Name, name: Text, deck: Name | None) -> nodes.Remove:
        return self.remove(sort, Title(deck, as_name(name)))

    def former(self, sort: Any, title: Title, fittings: Fittings) -> nodes.Former:
        if sort.text not in ("rule", "define") or title.owner is None or fittings.uses:
            message = "'former' takes a card's rule or define, then the values that switch it off"
            raise mistake(sort.span, message, f"The form is: {FORMS['former']}")
        return nodes.Former(sort.text, title.owner, title.name, fittings.settings)

    def extend(self, addition: Any) -> nodes.Extend:
        return nodes.Extend(addition)

    def extend_entry(self, sort: Any, name: Text, deck: Name | None, fittings: Fittings | None) -> nodes.Extend:
        return nodes.Extend(_entry(sort, name, fittings), deck)

    def extend_named(self, name: Name, sheet: Text | None) -> nodes.Extend:
        """Without a sort it is taken for a kind, until the assembler finds a deck's contents under it."""
        if sheet:
            return nodes.Extend(self.more_deck(name, None, sheet))
        return nodes.Extend(nodes.Kind("player" if name.text == "Player" else "card", name))

    def more_deck(self, name: Name, kind: Name | None, sheet: Text | None) -> nodes.Zone:
        return nodes.Zone("deck", name, kind, **(self.file(sheet).fields if sheet else {}))

    def more_ability(self, name: Name) -> nodes.Ability:
        return nodes.Ability(name, (), evolve(name, text=""))
