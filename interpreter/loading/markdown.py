"""Writes a rulebook as Markdown for people to read, from its descriptions and card lists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from attrs import evolve

from ...grammar import nodes
from ...grammar.printer import print_expression
from ...grammar.spreadsheets import LINKS, linked_names
from .columns import Columns, row_values
from .listing import source_of
from .numbered_rows import numbered_rows
from .outline import Outline, Slot
from .rulebook import Rulebook

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$!@]|^[-+=:]|(?<=\d)[.)](?=\s|$)|:(?=//)|(?<=www)\.")


def markdown(rulebook: Rulebook) -> str:
    """A rule with no description is shown as its source, so that none is left out."""
    return "\n\n".join(filter(None, _MarkdownWriter(rulebook).blocks())) + "\n"


class _MarkdownWriter:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._slots = list(Outline(rulebook.declarations))
        self._columns = Columns(rulebook.declarations)

    def blocks(self) -> Iterator[str]:
        yield from self._title()
        yield from _section(
            "Options", _table(("Option", "Default", "Range", "Meaning"), map(_option, self._all(nodes.Option)))
        )
        yield from _section("Components", self._components())
        yield from _section("Play", self._play())
        yield from _section("Abilities", (block for slot in self._all(nodes.Ability) for block in self._owner(slot)))
        yield from _section("Terms", (block for slot in self._all(nodes.Define) for block in self._explained(slot)))
        yield from _section("Glossary", ["\n".join(_item(s.name, _description(s)) for s in self._all(nodes.Term))])
        yield from _section("Cards", (block for deck in self._decks() for block in self._cards(deck)))

    def _all(self, *classes: type[nodes.Node]) -> list[Slot]:
        return [slot for slot in self._slots if isinstance(slot.node, classes)]

    def _title(self) -> Iterator[str]:
        header = self._rulebook.header
        yield f"# {_escaped(header.title)}"
        yield _escaped(header.description)
        if players := header.players:
            count = f"{players.fewest} to {players.most}" if players.fewest < players.most else players.most
            yield f"For {count} {'player' if players.most == 1 else 'players'}."
        variants = (_item(variant.title, variant.description) for variant in self._rulebook.variants)
        yield from _section("Variants in play", ["\n".join(variants)])

    def _components(self) -> Iterator[str]:
        yield "\n".join(map(self._line, self._all(nodes.Zone, nodes.Die, nodes.Enum, nodes.Value)))
        for slot in self._all(nodes.Kind):
            yield from self._owner(slot)

    def _play(self) -> Iterator[str]:
        """Each phase with its actions, and each rule after the phase or action that it bears on."""
        following: dict[str, list[Slot]] = defaultdict(list)
        for slot in self._all(nodes.Action, nodes.Rule, nodes.Modify):
            following[_follows(slot.node)].append(slot)

        def after(name: str) -> Iterator[str]:
            for slot in following.pop(name, []):
                yield from self._explained(slot)
                if isinstance(slot.node, nodes.Action):
                    yield from after(slot.name)

        for phase in self._all(nodes.Phase):
            yield f"### {_heading(phase.name)}"
            yield _escaped(_description(phase)) or self._source(phase)
            yield from after(phase.name)
        if following:
            yield "### Other rules"
            for name in list(following):
                yield from after(name)

    def _owner(self, owner: Slot) -> Iterator[str]:
        yield f"### {_heading(owner.name)}"
        if isinstance(owner.node, nodes.Kind) and owner.node.parent:
            yield f"A kind of {_heading(owner.node.parent.text)}."
        yield _escaped(_description(owner))
        yield from self._members(owner)

    def _members(self, owner: Slot) -> Iterator[str]:
        yield "\n".join(self._line(slot) for slot in owner.inside if isinstance(slot.node, nodes.Value | nodes.Zone))
        for slot in owner.inside:
            if isinstance(slot.node, nodes.Rule | nodes.Modify | nodes.Action | nodes.Define):
                yield from self._explained(slot)

    def _line(self, slot: Slot) -> str:
        node = evolve(slot.node, contents=()) if isinstance(slot.node, nodes.Zone) else slot.node
        head = _code(source_of(node, self._columns).partition("\n")[0])
        return f"{_item(slot.name.replace('_', ' '), _description(slot))} ({head})"

    def _explained(self, slot: Slot) -> Iterator[str]:
        assert isinstance(slot.node, nodes.Rule | nodes.Modify | nodes.Action | nodes.Define)
        yield f"**{_heading(slot.name)}** ({_when(slot.node)}). {_escaped(_description(slot))}".rstrip()
        if not _description(slot):
            yield self._source(slot)

    def _source(self, slot: Slot) -> str:
        text = source_of(slot.node, self._columns)
        fence = _ticks(text, 3)
        return f"{fence}\n{text}\n{fence}"

    def _decks(self) -> Iterator[Slot]:
        for slot in self._slots:
            for place in slot.inside if isinstance(slot.node, nodes.Kind) else [slot]:
                if isinstance(place.node, nodes.Zone) and place.node.contents:
                    yield place

    def _cards(self, deck: Slot) -> Iterator[str]:
        yield f"### {_heading(deck.name)}"
        cards = self._card_values(deck)
        used = dict.fromkeys(column for card in cards for column in card)
        titles = sorted(used, key=lambda column: {"name": -1, "description": 1}.get(column, 0))
        yield from _table(
            [title.replace("_", " ") for title in titles], ([card.get(title, "") for title in titles] for card in cards)
        )
        for card in deck.inside:
            if isinstance(card.node, nodes.Entry) and card.node.members:
                yield f"#### {_escaped(card.name)}"
                yield from self._members(card)

    def _card_values(self, deck: Slot) -> list[dict[str, str]]:
        assert isinstance(deck.node, nodes.Zone)
        known = self._columns.of(deck.node)
        by_slot = {
            slot: row_values(slot.group, slot.node, known)
            for slot in deck.inside
            if isinstance(slot.group, nodes.Table) and isinstance(slot.node, nodes.Row)
        }
        cards = list(by_slot.values())
        rows = {name: by_slot[slot] for name, slot in numbered_rows(deck.inside).items()}
        rows |= {card["name"]: card for card in cards if "name" in card}
        for entry in deck.node.contents:
            if isinstance(entry, nodes.Entry):
                if entry.name.text not in rows:
                    cards.append({"name": entry.name.text})
                _add_entry(rows.get(entry.name.text, cards[-1]), entry)
        for link in (part for part in deck.node.contents if isinstance(part, nodes.Link)):
            for card in (card for card in cards if card.get("name", "").casefold() == link.one.text.casefold()):
                card[LINKS] = ", ".join([*linked_names(card.get(LINKS, "")), link.other.text])
        return cards


def _add_entry(card: dict[str, str], entry: nodes.Entry) -> None:
    card |= {setting.name.text: _value(setting.value) for setting in entry.settings if setting.name}
    if entry.uses:
        uses = (
            " ".join([use.ability.text.replace("_", " "), *(_value(a.value) for a in use.arguments)])
            for use in entry.uses
        )
        card["abilities"] = ", ".join(filter(None, [card.get("abilities"), *uses]))
    if entry.description:
        card["description"] = entry.description


def _option(slot: Slot) -> list[str]:
    option = slot.node
    assert isinstance(option, nodes.Option)
    among = f"{_value(option.low)} to {_value(option.high)}" if option.low and option.high else ""
    return [slot.name, _value(option.default), option.deck.text if option.deck else among, option.description]


def _value(expression: nodes.Expression) -> str:
    if isinstance(expression, nodes.Flag):
        return "yes" if expression.value else "no"
    if isinstance(expression, nodes.Text) and all(isinstance(part, str) for part in expression.parts):
        return "".join(map(str, expression.parts))
    return print_expression(expression)


def _follows(node: nodes.Node) -> str:
    if isinstance(node, nodes.Action) and node.during:
        return node.during[0].text
    return node.event.text if isinstance(node, nodes.Rule) else ""


def _when(node: nodes.Rule | nodes.Modify | nodes.Action | nodes.Define) -> str:
    match node:
        case nodes.Rule():
            when = f"{'forbids' if node.timing == 'forbid' else node.timing} {node.event.text}"
            when += f", with it as the {node.role.text}" if node.role else " of it" * node.with_self
        case nodes.Modify():
            when = f"changes {node.define.text}"
        case nodes.Action():
            phases = " or ".join(phase.text for phase in node.during)
            when = f"an action during {phases}" if phases else "an action"
        case nodes.Define():
            when = "a term"
        case _:
            assert_never(node)
    return _escaped(when.replace("_", " "))


def _description(slot: Slot) -> str:
    return slot.node.description if isinstance(slot.node, nodes.Declaration) else ""


def _section(title: str, blocks: Iterable[str]) -> list[str]:
    filled = list(filter(None, blocks))
    return [f"## {title}", *filled] if filled else []


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    head, *body = (f"| {' | '.join(map(_escaped, row))} |" for row in (titles, *rows))
    return ["\n".join([head, "|" + "---|" * len(titles), *body])] if body else []


def _item(name: str, description: str) -> str:
    return f"- **{_escaped(name)}**" + (f": {_escaped(description)}" if description else "")


def _heading(name: str) -> str:
    words = name.replace("_", " ")
    return _escaped(words[:1].upper() + words[1:])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _code(text: str) -> str:
    ticks = _ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _ticks(text: str, fewest: int) -> str:
    """A run of backticks that is longer than any in the text."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
