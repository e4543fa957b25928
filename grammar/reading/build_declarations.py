"""Builds declaration nodes. A node has no block and no span yet: the assembler adds both."""

from typing import Literal, NamedTuple, cast

from attrs import evolve

from .. import nodes
from ..diagnostics import did_you_mean
from ..nodes import Expression, Name, Node, Text, TypeName
from ..syntax import syntax
from .build_directions import DirectionBuilder
from .fragments import Arguments, Conflicts, Description, Modifier, Owned, WithUses, as_name, fields_of, items_of, plain
from .shapes import shape_of
from .tokens import Token, between, mistake

Parameters = tuple[nodes.Parameter, ...]


class Title(NamedTuple):
    """`[owner.]name`"""

    owner: Name | None
    name: Name


_NAMELESS = frozenset({"show", "face"})
"""A kind has at most one of each, so they go by its name."""


def _owned(owner: Name | None, declaration: nodes.Declaration) -> Node:
    return Owned(owner, declaration) if owner else declaration


def _kind_sort(word: Name) -> Literal["card", "piece"]:
    return cast(Literal["card", "piece"], word.text)


def _removable() -> frozenset[str]:
    """The keywords that may follow `remove`: those of the declarations that have a name, `show` and `face`."""
    return (syntax().first_words["declaration"] | _NAMELESS) - {"include", "player", "new", "hex", "when"}


def _entry(sort: Name, name: Text, with_uses: WithUses | None) -> nodes.Entry:
    with_uses = with_uses or WithUses()
    return nodes.Entry(_kind_sort(sort), as_name(name), with_uses.settings, with_uses.uses)


class DeclarationBuilder(DirectionBuilder):
    def game(self, title: Text, players: nodes.Players | None) -> nodes.Header:
        return nodes.Header(plain(title), players=players)

    def variant(self, title: Text, base: Text, players: nodes.Players | None) -> nodes.Header:
        plain(base)
        return nodes.Header(plain(title), base, players)

    def players(self, fewest: nodes.Number, most: nodes.Number | None) -> nodes.Players:
        most = most or fewest
        return nodes.Players(fewest.value, most.value, span=between(fewest.span, most.span))

    def players_line(self, players: nodes.Players) -> nodes.Players:
        return players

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

    def option(
        self, name: Name, written: TypeName | None, default: Expression, bounds: Modifier | None
    ) -> nodes.Option:
        return nodes.Option(name, default, written, **fields_of((bounds,), name.span))

    def bounds(self, low: Expression, high: Expression | None) -> Modifier:
        if high is None and isinstance(low, Name):
            return Modifier("a deck", {"deck": low})
        if high is None and isinstance(low, nodes.Binary) and low.operator == "..":
            return self.bounds(low.left, low.right)
        if high is None:
            hint = "Write 'from 1 to 10', or 'from' and the name of a deck."
            raise mistake(low.span, "an option's range needs both of its ends", hint)
        return Modifier("a range", {"low": low, "high": high})

    def value(
        self,
        word: Token,
        title: Title,
        written: TypeName | None,
        first: Expression | None,
        private: bool | None,
        bookkeeping: bool | None,
    ) -> Node:
        sort = cast(Literal["has", "track"], word.text)
        if private and sort == "has":
            hint = "Use 'track', or keep the thing in a private zone."
            raise mistake(word.span, "a printed value cannot be private", hint)
        return _owned(title.owner, nodes.Value(sort, title.name, written, first, bool(private), bool(bookkeeping)))

    has = track = value

    def define_value(self, title: Title, parameters: Parameters | None, value: Expression) -> Node:
        return _owned(title.owner, nodes.Define(title.name, parameters or (), (nodes.Give(value, span=value.span),)))

    def define_steps(self, title: Title, parameters: Parameters | None) -> Node:
        return _owned(title.owner, nodes.Define(title.name, parameters or (), ()))

    def show_thing(self, text: Expression) -> nodes.Show:
        return nodes.Show(text)

    def parameters(self, *parameters: nodes.Parameter) -> Parameters:
        return parameters

    def parameter(self, name: Name, written: TypeName | None, default: Expression | None) -> nodes.Parameter:
        return nodes.Parameter(name, written, default, span=between(name.span, (default or written or name).span))

    def zone(self, *parts: Token | Title | Name | Text | Modifier | None) -> Node:
        words = " ".join(part.text for part in parts if isinstance(part, Token))
        title = next(part for part in parts if isinstance(part, Title))
        kind = next(part for part in parts if isinstance(part, Name))
        sheets = (self.from_file(part) for part in parts if isinstance(part, Text))
        fields = fields_of((*sheets, *(part for part in parts if isinstance(part, Modifier))), title.name.span)
        sort = cast(Literal["zone", "deck", "grid"], {"hex grid": "grid", "map": "deck"}.get(words, words))
        if "file" in fields and sort != "deck":
            raise mistake(fields["file"].span, f"a {sort} starts empty", "Only a 'deck' is filled from a file.")
        fields["shape"] = shape_of(words, fields, title.name.span)
        return _owned(title.owner, nodes.Zone(sort, title.name, kind, **fields))

    deck = zone

    def visible(self, word: Name) -> Modifier:
        return Modifier("who may see it", {"visibility": word.text}, word.span)

    def holds(self, count: Expression) -> Modifier:
        return Modifier("'holds'", {"holds": count}, count.span)

    def in_play(self) -> Modifier:
        return Modifier("'in play'", {"in_play": True})

    def in_piles(self) -> Modifier:
        return Modifier("'in piles'", {"in_piles": True})

    def refilled(self, zone: Name) -> Modifier:
        return Modifier("'refilled from'", {"refill": zone}, zone.span)

    def as_bookkeeping(self) -> Modifier:
        return Modifier("'as bookkeeping'", {"bookkeeping": True})

    def size(self, rows: Expression, columns: Expression) -> Modifier:
        return Modifier("a size", {"rows": rows, "columns": columns}, rows.span)

    def per_side(self, count: Expression) -> Modifier:
        return Modifier("a size", {"rows": count}, count.span)

    def staggered(self, word: Name) -> Modifier:
        return Modifier("'in staggered'", {"shape": f"staggered {word.text}"}, word.span)

    def link(self, one: Text, other: Text) -> nodes.Link:
        return nodes.Link(as_name(one), as_name(other))

    def from_file(self, path: Text) -> Modifier:
        plain(path)
        return Modifier("a file", {"file": path}, path.span)

    def kind(self, sort: Name, name: Name, parent: Name | None) -> nodes.Kind:
        return nodes.Kind(_kind_sort(sort), name, parent)

    def player(self, word: Name) -> nodes.Kind:
        return nodes.Kind("player", Name("Player", span=word.span))

    def entry(self, sort: Name, name: Text, deck: Name | None, with_uses: WithUses | None) -> Node:
        return _owned(deck, _entry(sort, name, with_uses))

    def entries(self, sort: Name, name: Text, *rest: nodes.Clause | WithUses | None) -> nodes.Entry:
        clauses = tuple(part for part in rest if isinstance(part, nodes.Clause))
        if clauses:  # the braces in its name are filled in by loading
            parts = (f"{{{part.text}}}" if isinstance(part, Name) else part for part in name.parts)
            name = evolve(name, parts=tuple(parts))
        return evolve(_entry(sort, name, rest[-1] if isinstance(rest[-1], WithUses) else None), clauses=clauses)

    def new_entry(self, sort: Name, name: Text, *rest: nodes.Clause | WithUses | None) -> nodes.Entry:
        return evolve(self.entries(sort, name, *rest), new=True)

    def with_uses(self, *items: Node) -> WithUses:
        settings = tuple(item for item in items if isinstance(item, nodes.Argument))
        return WithUses(settings, tuple(item for item in items if isinstance(item, nodes.Use)))

    with_line = uses_line = with_uses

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

    def signed(self, *items: Token | nodes.Number) -> nodes.Mark:
        """A number that may be negative. A `Number` cannot be, so it is held as a mark without a symbol."""
        number = items[-1]
        assert isinstance(number, nodes.Number)
        amount = number.value if len(items) == 1 else -number.value
        return nodes.Mark(None, amount, span=between(items[0].span, items[-1].span))

    def ability(self, name: Name, parameters: Parameters | None, kind: Name) -> nodes.Ability:
        return nodes.Ability(name, parameters or (), kind)

    def phase(self, name: Name, parameters: Parameters | None) -> nodes.Phase:
        return nodes.Phase(name, parameters or ())

    def action(
        self, title: Title | None, label: Text | None, during: tuple[Name, ...] | None, condition: Expression | None
    ) -> Node:
        owner, name = title or (None, None)
        return _owned(owner, nodes.Action(name, label, during or (), condition))

    def during(self, *phases: Name) -> tuple[Name, ...]:
        return phases

    def rule(self, title: Title | None, timing: Name, event: Name, *modifiers: Modifier | None) -> Node:
        owner, name = title or (None, None)
        return _owned(
            owner, nodes.Rule(name, cast(nodes.Timing, timing.text), event, **fields_of(modifiers, event.span))
        )

    def when(self, event: Name, *modifiers: Modifier | None) -> nodes.Rule:
        return evolve(nodes.Rule(None, "after", event, **fields_of(modifiers, event.span)), with_self=True)

    def with_self(self, role: Name | None) -> Modifier:
        return Modifier("'with self'", {"with_self": True, "role": role})

    def modify(
        self, title: Title | None, kind: Name | None, define: Name, value: Expression, *modifiers: Modifier
    ) -> Node:
        owner, name = title or (None, None)
        return _owned(owner, nodes.Modify(name, kind, define, value, **fields_of(modifiers, define.span)))

    def guard(self, condition: Expression) -> Modifier:
        return Modifier("a condition", {"condition": condition}, condition.span)

    def priority(self, number: nodes.Mark) -> Modifier:
        return Modifier("a priority", {"priority": number.amount}, number.span)

    def invariant(self, name: Name, after: Name | None, condition: Expression | None) -> nodes.Invariant:
        return nodes.Invariant(name, (), after, condition)

    def final_invariant(self, name: Name) -> nodes.Invariant:
        return nodes.Invariant(name, (), at_end=True)

    def scenario(self, name: Name, with_uses: WithUses | None) -> nodes.Scenario:
        if with_uses and with_uses.uses:
            raise mistake(with_uses.uses[0].span, "a scenario has no abilities", "'grant' gives one to a thing.")
        return nodes.Scenario(name, (), with_uses.settings if with_uses else ())

    def possible(self, name: Name, condition: Expression, within: nodes.Number | None) -> nodes.Possible:
        return nodes.Possible(name, condition, within.value if within else None)

    def strategy(
        self, name: Name, parameters: Parameters | None, base: Name | None, arguments: Arguments | None
    ) -> nodes.Strategy:
        return nodes.Strategy(name, (), parameters or (), base, items_of(arguments))

    def prefer(self, subject: Name, during: Name | None, score: Expression, condition: Expression | None) -> Node:
        return nodes.Prefer(subject, score, during, condition)

    def board(self, name: Name, *rest: Name | Modifier | None) -> nodes.Board:
        during = tuple(part for part in rest if isinstance(part, Name))
        modifiers = (part for part in rest if isinstance(part, Modifier))
        return nodes.Board(name, (), during, **fields_of(modifiers, name.span))

    def of_kind(self, kind: Name) -> Modifier:
        return Modifier("a kind", {"kind": kind})

    def at_end(self) -> Modifier:
        return Modifier("'at end'", {"at_end": True})

    def term(self, *words: Name | Text) -> nodes.Term:
        name, *synonyms = map(as_name, words)
        return nodes.Term(name, tuple(synonyms))

    def replace(self, new: nodes.Declaration | Owned) -> nodes.Replace:
        if isinstance(new, nodes.Entry) and new.clauses:
            raise mistake(new.clauses[0].span, "'replace' takes one card", "Replace each card, or the whole deck.")
        return nodes.Replace(new.declaration, new.owner) if isinstance(new, Owned) else nodes.Replace(new)

    def replace_show(self, owner: Name | None, text: Text) -> nodes.Replace:
        return nodes.Replace(nodes.Show(text), owner)

    def replace_face(self, owner: Name | None) -> nodes.Replace:
        return nodes.Replace(nodes.CardFace(()), owner)

    def remove(self, sort: Name, title: Title | None) -> nodes.Remove:
        keyword = "symbols" if sort.text == "symbol" else sort.text
        removable = _removable()
        if keyword not in removable or (title is None and keyword not in _NAMELESS):
            sorts = f"The sort is the word that declares it: {', '.join(sorted(removable))}."
            hint = (did_you_mean(keyword, removable) or sorts) if title else ""
            message = "'remove' takes the sort of declaration, then its name"
            raise mistake(sort.span, message, hint or f"The form is: {syntax().usage['remove']}")
        owner, name = title or (None, None)
        if keyword in _NAMELESS:
            return nodes.Remove(keyword, None, owner or name)
        return nodes.Remove(keyword, name, owner)

    def remove_entry(self, sort: Name, name: Text, deck: Name | None) -> nodes.Remove:
        return self.remove(sort, Title(deck, as_name(name)))

    def remove_link(self, sort: Name, one: Text, other: Text) -> nodes.Remove:
        if sort.text != "link":
            raise mistake(sort.span, "only a link has two ends", f"The form is: {syntax().usage['remove']}")
        return nodes.Remove("link", as_name(one), as_name(other))

    def remove_hex_grid(self, title: Title) -> nodes.Remove:
        return nodes.Remove("grid", title.name, title.owner)

    def former(self, sort: Name, title: Title, with_uses: WithUses) -> nodes.Former:
        if sort.text not in ("rule", "define") or title.owner is None or with_uses.uses:
            message = "'former' takes a card's rule or define, then the values that switch it off"
            raise mistake(sort.span, message, f"The form is: {syntax().usage['former']}")
        return nodes.Former(cast(Literal["rule", "define"], sort.text), title.owner, title.name, with_uses.settings)

    def extend_kind(self, sort: Name, name: Name) -> nodes.Extend:
        return nodes.Extend(self.kind(sort, name, None))

    def extend_player(self, word: Name) -> nodes.Extend:
        return nodes.Extend(self.player(word))

    def extend_enum(self, name: Name, *values: Name) -> nodes.Extend:
        return nodes.Extend(self.enum(name, *values))

    def extend_deck(self, name: Name, kind: Name | None, sheet: Text | None) -> nodes.Extend:
        return nodes.Extend(nodes.Zone("deck", name, kind, **(self.from_file(sheet).fields if sheet else {})))

    def extend_map(self, name: Name, kind: Name | None, sheet: Text | None) -> nodes.Extend:
        return nodes.Extend(nodes.with_fields(self.extend_deck(name, kind, sheet).addition, shape="map"))

    def extend_ability(self, name: Name) -> nodes.Extend:
        return nodes.Extend(nodes.Ability(name, (), evolve(name, text="")))

    def extend_strategy(self, name: Name) -> nodes.Extend:
        return nodes.Extend(nodes.Strategy(name))

    def extend_entry(self, sort: Name, name: Text, deck: Name | None, with_uses: WithUses | None) -> nodes.Extend:
        return nodes.Extend(_entry(sort, name, with_uses), deck)

    def extend_named(self, name: Name, sheet: Text | None) -> nodes.Extend:
        """`extend name` is built as a kind. The assembler makes it a deck if it finds rows or entries under it."""
        if sheet:
            return self.extend_deck(name, None, sheet)
        return nodes.Extend(nodes.Kind("player" if name.text == "Player" else "card", name))
