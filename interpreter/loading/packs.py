"""Writes out an entry with `for` parts, such as `card "{rank} of {suit}" for suit in Suit for rank in 1..13`.

It is done before variants apply, so that a variant can change one of the cards by name. An enum has the values that the
last variant leaves it with, so adding a suit adds its cards. An entry that goes through a map's places is written out
after the variants, since those may add and remove places.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import TypeVar

from attrs import evolve

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError, did_you_mean
from ...grammar.printer import print_expression
from ...grammar.spreadsheets import column_key
from .columns import Columns
from .errors import LoadFindings
from .pack_places import Place, WrittenMap
from .pack_values import VARYING, Conditions, Values, mistake, with_values, written
from .reader import Layer
from .replaced_decks import card_names

MOST_CARDS = 5_000

N = TypeVar("N", bound=nodes.Node)
_MAY_HOLD_ENTRIES = (nodes.Kind, nodes.Entry, nodes.Extend, nodes.Replace, nodes.Zone)
_BRACES = re.compile(r"\{([^{}]*)\}")
_SOURCES = "Write the name of an enum or a map, a range such as 1..13, or a list such as [2, 3, 5]."


class Packs:
    def __init__(self, layers: Sequence[Layer], findings: LoadFindings) -> None:
        declarations = [declaration for layer in layers for declaration in layer.declarations]
        self._columns, self._enums, self._findings = Columns(declarations), _enums(layers), findings
        self._conditions = Conditions(self._enums)
        self._cards_left = MOST_CARDS
        self._places: Mapping[str, WrittenMap] | None = None
        """Each map, once the variants have been applied."""

    def written_out(self, declarations: Sequence[nodes.Declaration]) -> Sequence[nodes.Declaration]:
        return self._within(nodes.File(None, tuple(declarations))).declarations

    def with_places(self, stacked: list[nodes.Node]) -> list[nodes.Node]:
        """Writes out the entries that were left for after the variants."""
        if not self._columns.maps:
            return stacked
        maps = (node for node in stacked if isinstance(node, nodes.Zone) and node.shape == "map")
        columns = Columns(node for node in stacked if isinstance(node, nodes.Declaration))
        self._places = {each.name.text: WrittenMap(each, columns, self._enums) for each in maps}
        return [self._within(node) if isinstance(node, _MAY_HOLD_ENTRIES) else node for node in stacked]

    @property
    def columns_read(self) -> frozenset[tuple[str, str]]:
        """Each map and column whose values have been written into cards."""
        return frozenset((name, column) for name, each in (self._places or {}).items() for column in each.columns_read)

    def _is_ready(self, pack: nodes.Entry) -> bool:
        sources = {clause.source.text for clause in pack.clauses if isinstance(clause.source, nodes.Name)}
        return bool(pack.clauses) and (self._places is not None or sources.isdisjoint(self._columns.maps))

    def _within(self, holder: N) -> N:
        holder = nodes.rewrite(
            holder, lambda child: self._within(child) if isinstance(child, _MAY_HOLD_ENTRIES) else child
        )
        if not (isinstance(holder, nodes.Zone) and any(map(_is_pack, holder.contents))):
            return holder
        return nodes.with_fields(holder, contents=tuple(self._contents(holder)))

    def _contents(self, deck: nodes.Zone) -> Iterator[nodes.Declaration]:
        made: list[str] = []
        for part in deck.contents:
            try:
                if isinstance(part, nodes.Entry) and self._is_ready(part):
                    entries = self._entries(part, deck)
                    made += (entry.name.text for entry in entries)
                    yield from entries
                elif (
                    isinstance(part, nodes.Entry)
                    and part.span in self._findings.awaiting
                    and part.name.text not in made
                ):
                    message = f"there is no card \"{part.name.text}\" in '{deck.name.text}' to extend"
                    raise mistake(part, message, did_you_mean(part.name.text, made))
                else:
                    yield part
            except RulebookError as error:
                self._findings.add(*error.diagnostics)
                self._findings.lost_a_file = True  # so that its missing cards cause no further errors

    def _entries(self, pack: nodes.Entry, deck: nodes.Zone) -> list[nodes.Entry]:
        names = [clause.name.text for clause in pack.clauses]
        if len(set(names)) < len(names):
            raise mistake(pack, "two 'for' parts here have the same name", "Rename one of them.")
        choices = [self._values(clause) for clause in pack.clauses]
        self._cards_left -= prod(map(len, choices))
        if self._cards_left < 0:
            raise mistake(pack, f"this passes the limit of {MOST_CARDS:,} cards that 'for' parts write", "")
        given, columns = {setting.name for setting in pack.settings}, self._columns.of(deck)
        fields = [
            each.name for each in pack.clauses if each.name not in given and columns.get(column_key(each.name.text))
        ]
        entries: dict[str, nodes.Entry] = {}
        for chosen in product(*choices):
            values = dict(zip(names, chosen, strict=True))
            if not self._conditions.hold(pack.clauses, values):
                continue
            name = _filled_in(pack.name, values)
            if name.text in entries:
                hint = f"Put each 'for' name in it, as in \"{' '.join(f'{{{each}}}' for each in names)}\"."
                raise mistake(pack.name, f'this makes two cards called "{name.text}"', hint)
            own = [nodes.Argument(written(values[field.text]), field, span=field.span) for field in fields]
            settings = (*own, *(with_values(setting, values) for setting in pack.settings))
            uses = tuple(with_values(use, values) for use in pack.uses)
            entries[name.text] = evolve(pack, name=name, settings=settings, uses=uses, clauses=())
        return list(entries.values())

    def _values(self, clause: nodes.Clause) -> Sequence[nodes.Expression | Place]:
        source = clause.source
        if isinstance(source, nodes.Name) and source.text in self._enums:
            return [evolve(value, span=source.span) for value in self._enums[source.text]]
        if isinstance(source, nodes.Name) and self._places and source.text in self._places:
            board = self._places[source.text]
            return [Place(nodes.Text((name,), span=source.span), board) for name in card_names(board.zone)]
        if isinstance(source, nodes.ListOf) and all(_shown(item) is not None for item in source.items):
            return source.items
        if isinstance(source, nodes.Binary) and source.operator == "..":
            low, high = _number(source.left), _number(source.right)
            if low is not None and high is not None:
                return [_literal(each, source) for each in range(low, min(high, low + MOST_CARDS) + 1)]
        hint = did_you_mean(source.text, self._enums) if isinstance(source, nodes.Name) else ""
        raise mistake(source, "a card's 'for' needs values that are written out", hint or f"{_SOURCES} {VARYING}")


def _is_pack(part: nodes.Declaration) -> bool:
    return isinstance(part, nodes.Entry) and bool(part.clauses)


def _enums(layers: Iterable[Layer]) -> dict[str, tuple[nodes.Name, ...]]:
    enums: dict[str, tuple[nodes.Name, ...]] = {}
    for layer in layers:
        for node in sorted(layer.declarations, key=lambda node: isinstance(node, nodes.Extend)):
            match node:
                case (nodes.Enum() as enum) | nodes.Replace(nodes.Enum() as enum):
                    enums[enum.name.text] = enum.values
                case nodes.Extend(nodes.Enum() as enum):
                    enums[enum.name.text] = enums.get(enum.name.text, ()) + enum.values
    return enums


def _number(node: nodes.Expression) -> int | None:
    match node:
        case nodes.Number(value):
            return value
        case nodes.Unary("-", nodes.Number(value)):
            return -value
    return None


def _literal(number: int, place: nodes.Node) -> nodes.Expression:
    size = nodes.Number(abs(number), span=place.span)
    return size if number >= 0 else nodes.Unary("-", size, span=place.span)


def _shown(value: nodes.Expression) -> str | None:
    """A value as a text shows it, or `None` if that is not known before play."""
    if isinstance(value, nodes.Name):
        return value.text.replace("_", " ")
    if isinstance(value, nodes.Text):
        return "".join(map(str, value.parts)) if all(isinstance(part, str) for part in value.parts) else None
    return print_expression(value) if isinstance(value, nodes.Flag) or _number(value) is not None else None


def _filled_in(name: nodes.Name, values: Values) -> nodes.Name:
    def shown(braces: re.Match[str]) -> str:
        if (word := braces[1].strip()) not in values:
            hint = did_you_mean(word, values) or f"It can hold: {', '.join(values)}."
            raise mistake(name, f"'{braces[0]}' is not the name of a 'for' here", hint)
        return _shown(written(values[word])) or ""

    return evolve(name, text=_BRACES.sub(shown, name.text))
