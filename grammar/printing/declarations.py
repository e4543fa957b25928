"""Declarations as lines."""

import re
from collections.abc import Iterable
from typing import assert_never

from .. import nodes
from ..diagnostics import text_width
from .directions import direction_line
from .expressions import after, print_arguments, print_call, print_clauses, quoted
from .expressions import print_expression as show
from .statements import block_lines, indented, switch

Parts = tuple[str, list[str]]
"""A declaration's first line, and the lines of its block."""


def declaration_lines(declaration: nodes.Declaration) -> list[str]:
    return _lines("", declaration, None, "")


def _lines(verb: str, declaration: nodes.Declaration, owner: nodes.Name | None, description: str) -> list[str]:
    """`verb`, `owner` and `description` are those of the `replace` or `extend` that holds the declaration, if any."""
    match declaration:
        case nodes.Table():
            return _table(declaration)
        case nodes.Replace():
            return _lines("replace ", declaration.declaration, declaration.owner, declaration.description)
        case nodes.Extend():
            return _lines("extend ", declaration.addition, declaration.owner, declaration.description)
    head, block = _head_and_block(declaration, owner)
    description = description or declaration.description
    needs_block = isinstance(declaration, nodes.Define | nodes.CardFace) and not declaration.body
    return [verb + head, *indented([quoted(description), *block] if description or needs_block else block)]


def _head_and_block(declaration: nodes.Declaration, owner: nodes.Name | None) -> Parts:
    assert not isinstance(declaration, nodes.Table | nodes.Replace | nodes.Extend)
    prefix = "" if owner is None else f"{owner.text if owner.text.isidentifier() else _name_in_quotes(owner)}."
    match declaration:
        case nodes.Value(sort, name, written, first, private, bookkeeping):
            flags = switch("private", private) + switch("as bookkeeping", bookkeeping)
            return f"{sort} {prefix}{name.text}{after(': ', written)}{after(' = ', first)}{flags}", []
        case nodes.Define(name, parameters, body):
            head = f"define {prefix}{name.text}{_parameters(parameters)}"
            if len(body) == 1 and isinstance(body[0], nodes.Give):
                return f"{head} = {show(body[0].value)}", []
            return head, block_lines(body)
        case nodes.Link(one, other):
            return f"link {_name_in_quotes(one)} to {_name_in_quotes(other)}", []
        case nodes.Zone():
            return _zone(declaration, prefix)
        case nodes.Action(named, label, during, condition, body):
            head = f"action{after(' ' + prefix, named)}{after(' ', label)}{_during(during)}{after(' if ', condition)}"
            return head, block_lines(body)
        case nodes.Rule(None, "after", event, with_self=True, role=role, body=body):
            return f"when {event.text}{after(' with self as ', role)}{_rule_flags(declaration)}", block_lines(body)
        case nodes.Rule(timing=timing, event=event, body=body):
            own = " with self" * declaration.with_self + after(" as ", declaration.role)
            return _rule(declaration, prefix, f"{timing} {event.text}{own}"), block_lines(body)
        case nodes.Modify(kind=kind, define=define, value=value):
            subject = f"{kind.text}.{define.text}" if kind else define.text
            return _rule(declaration, prefix, f"modify {subject} to {show(value)}"), []
        case nodes.Show(text):
            return f"show{after(' ', owner)} {show(text)}", []
        case nodes.CardFace(body):
            return f"face{after(' ', owner)}", block_lines(body)
        case nodes.Entry(entry_sort, name, settings, uses, members):
            used = ", ".join(print_call(use.ability, use.arguments) for use in uses)
            head = f"{entry_sort} {quoted(name.text)}{after(' in ', owner)}{print_clauses(declaration.clauses)}"
            return "new " * declaration.new + head + _with(settings) + (used and f" uses {used}"), _members(members)
        case nodes.Kind(kind_sort, name, parent, members):
            head = "player" if kind_sort == "player" else f"{kind_sort} {name.text}{after(' extends ', parent)}"
            return head, _members(members)
        case nodes.Option(name, default, written, low, high, deck):
            bounds = after(", from ", deck or low) + after(" to ", high)
            return f"option {name.text}{after(': ', written)} = {show(default)}{bounds}", []
        case nodes.Enum(name, values):
            return f"enum {name.text}: {_names(values)}", []
        case nodes.Symbols(names):
            return f"symbols {_names(names)}", []
        case nodes.Die(name, faces):
            return f"die {name.text}: {', '.join(' + '.join(map(_mark, face.marks)) or 'blank' for face in faces)}", []
        case nodes.Ability(name, parameters, user, members):
            return f"ability {name.text}{_parameters(parameters)}{user.text and f' of {user.text}'}", _members(members)
        case nodes.Invariant(name, body, trigger, condition, at_end):
            when = ": at end" if at_end else after(": after ", trigger) + after(" if ", condition)
            return f"invariant {name.text}{when}", block_lines(body)
        case nodes.Scenario(name, body, settings):
            return f"scenario {name.text}{_with(settings)}", block_lines(body)
        case nodes.Possible(name, test, within):
            return f"possible {name.text}: {show(test)}" + f", within {within} games" * (within is not None), []
        case nodes.Metric(name, value):
            return f"metric {name.text} = {show(value)}", []
        case nodes.Strategy(name, preferences, parameters, base, arguments):
            extends = f" extends {print_call(base, arguments)}" if base else ""
            return f"strategy {name.text}{_parameters(parameters)}{extends}", [
                f"prefer {p.subject.text}{after(' during ', p.during)} by {show(p.score)}{after(' if ', p.condition)}"
                for p in preferences
            ]
        case nodes.Header():
            return _header(declaration)
        case nodes.Include(path):
            return f"include {quoted(path)}", []
        case nodes.Phase(name, parameters, tracks, body):
            return f"phase {name.text}{_parameters(parameters)}", _members(tracks) + block_lines(body)
        case nodes.Board(name, body, during, alone, kind, at_end, if_room):
            use = _during(during) + after(" of ", kind) + " at end" * at_end
            return f"board {name.text}{use}{switch('alone', alone)}{switch('if room', if_room)}", block_lines(body)
        case nodes.Term(name, synonyms):
            return f"term {', '.join(map(_name_in_quotes, (name, *synonyms)))}", []
        case nodes.Former(member_sort, card, member, settings):
            return f"former {member_sort} {_name_in_quotes(card)}.{member.text}{_with(settings)}", []
        case nodes.SetOption(name, value):
            return f"set {name.text} to {show(value)}", []
        case nodes.Remove(word, named, holder):
            return f"remove {word}" + (f" {_removed(word, named, holder)}" if named else after(" ", holder)), []
        case _:
            assert_never(declaration)


def _removed(sort: str, name: nodes.Name, owner: nodes.Name | None) -> str:
    if sort == "link" and owner is not None:
        return f"{_name_in_quotes(name)} to {_name_in_quotes(owner)}"
    # The tree does not say whether `card X` meant a kind or an entry, but how it was written does.
    is_entry = sort in ("card", "piece") and (owner is not None or name.span.text.endswith('"'))
    if is_entry or not name.text.isidentifier():
        return _name_in_quotes(name) + after(" from ", owner)
    if owner is None:
        return name.text
    return f"{owner.text if owner.text.isidentifier() else _name_in_quotes(owner)}.{name.text}"


def _header(header: nodes.Header) -> Parts:
    block = []
    if players := header.players:
        block.append(f"players {players.fewest}" + (f" to {players.most}" if players.most != players.fewest else ""))
    if header.conflicts:
        block.append(f"conflicts with {', '.join(map(show, header.conflicts))}")
    return f"{'variant' if header.base else 'game'} {quoted(header.title)}{after(' of ', header.base)}", block


def _zone(zone: nodes.Zone, prefix: str) -> Parts:
    # Once a spreadsheet's rows are in the tree they are printed, and naming the file as well would add them twice.
    is_read = any(isinstance(content, nodes.Table) and content.sheet for content in zone.contents)
    keywords = "hex grid" if zone.sort == "grid" and zone.shape not in (None, "square") else zone.keyword
    head = (
        f"{keywords} {prefix}{zone.name.text}{after(' of ', zone.kind)}"
        + after(" from ", None if is_read else zone.file)
        + after(", ", zone.rows)
        + (" per side" if zone.shape == "hexagon" else after(" by ", zone.columns))
        + switch(f"in {zone.shape}", zone.shape in ("staggered rows", "staggered columns"))
        + switch(zone.visibility or "", zone.visibility is not None)
        + switch("as bookkeeping", zone.bookkeeping)
        + after(", holds ", zone.holds)
        + switch("in play", zone.in_play)
        + switch("in piles", zone.in_piles)
        + after(", refilled from ", zone.refill)
    )
    return head, [*map(direction_line, zone.directions), *_members(zone.contents)]


def _members(members: Iterable[nodes.Declaration]) -> list[str]:
    lines: list[str] = []
    follows_table = False
    for member in members:
        if follows_table and isinstance(member, nodes.Table):
            lines += ["", *_table(member, ruled=True)]
        else:
            lines += declaration_lines(member)
        follows_table = isinstance(member, nodes.Table)
    return lines


def _table(table: nodes.Table, ruled: bool = False) -> list[str]:
    """`ruled` puts `|---|` under the header, so that the table is not read as more rows of the one before it."""
    rows = [[_cell(cell.text) for cell in row.cells] for row in (table.header, *table.rows)]
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    lines = ["| " + " | ".join(map(_padded, row, widths)) + " |" for row in rows]
    if ruled or (table.rows and set(rows[1]) == {"-"}):
        lines.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return lines


def _padded(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


def _cell(text: str) -> str:
    return re.sub(r"\\(?=[\\|])|\|", r"\\\g<0>", text).replace("\n", " ")


def _rule(rule: nodes.Rule | nodes.Modify, prefix: str, what: str) -> str:
    return f"rule{after(' ' + prefix, rule.name)}: {what}{_rule_flags(rule)}"


def _rule_flags(rule: nodes.Rule | nodes.Modify) -> str:
    return after(" if ", rule.condition) + switch(f"priority {rule.priority}", rule.priority != 0)


def _mark(mark: nodes.Mark) -> str:
    if mark.symbol is None:
        return str(mark.amount)
    return mark.symbol.text if mark.amount == 1 and mark.symbol.text != "blank" else f"{mark.symbol.text} {mark.amount}"


def _parameters(parameters: tuple[nodes.Parameter, ...]) -> str:
    printed = ", ".join(f"{p.name.text}{after(': ', p.type)}{after(' = ', p.default)}" for p in parameters)
    return printed and f"({printed})"


def _with(settings: tuple[nodes.Argument, ...]) -> str:
    return f" with {print_arguments(settings)}" if settings else ""


def _during(phases: tuple[nodes.Name, ...]) -> str:
    return f" during {_names(phases)}" if phases else ""


def _names(names: tuple[nodes.Name, ...]) -> str:
    return ", ".join(name.text for name in names)


def _name_in_quotes(name: nodes.Name) -> str:
    return show(nodes.Text((name.text,)))
