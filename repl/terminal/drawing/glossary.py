"""What the rules' own words mean, in their authors' descriptions."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rich.text import Text

from ....grammar import nodes
from ....grammar.spreadsheets import column_key
from ....interpreter.checker.definitions import Program
from ....interpreter.checker.types import Enum, Kind
from ....interpreter.session.words import spoken
from .layout import styled

_AMOUNT = re.compile(r"(.*?)\s*\(?(-?\d+)\)?")
_VAGUE = re.compile(r"\bthis (?:much|many)\b")
_VAGUE_PLURAL = re.compile(r"\bthis many ([a-z]+[^\Ws])s\b")


class Meaning(NamedTuple):
    word: str
    text: str

    def line(self) -> Text:
        return styled(self.word, "cyan") + styled(f": {self.text}" if self.text else "")


def keyword_meanings(program: Program, text: str) -> list[Meaning]:
    """Those of a term or an ability, which may have its number after it."""
    word, amount = found.groups() if (found := _AMOUNT.fullmatch(text)) else (text, "")
    for spellings in {column_key(text)}, {column_key(word)}, _singular_or_plural(word):
        if meanings := [*_terms(program, spellings), *_abilities(program, spellings, amount)]:
            return meanings
    return []


def declared_meanings(program: Program, text: str) -> list[Meaning]:
    """Those of any other name in the rules that has a description."""
    spellings = _singular_or_plural(text)
    found = (Meaning(spoken(name), told) for name, told in _described(program) if column_key(name) in spellings)
    return list(dict.fromkeys(meaning for meaning in found if meaning.text))


def keywords(program: Program) -> list[str]:
    """The terms, and the abilities that a player can meet."""
    terms = (name.text for term in program.terms.values() for name in (term.node.name, *term.node.synonyms))
    printed = {ability for zone in program.zones for card in zone.cards for ability, _ in card.grants}
    parts = (part for unit in program.played() if unit.node for part in nodes.walk(unit.node))
    in_play = printed | {program.meaning.get(part.ability) for part in parts if isinstance(part, nodes.Grant)}
    return [*map(spoken, [*terms, *(name for name, ability in program.abilities.items() if ability in in_play)])]


def _singular_or_plural(word: str) -> set[str]:
    key = column_key(word)
    return {key, f"{key}s", key.removesuffix("s")}


def _terms(program: Program, spellings: set[str]) -> Iterator[Meaning]:
    for term in program.terms.values():
        if any(column_key(name.text) in spellings for name in (term.node.name, *term.node.synonyms)):
            yield Meaning(spoken(term.name), term.description)


def _abilities(program: Program, spellings: set[str], amount: str) -> Iterator[Meaning]:
    for ability in program.abilities.values():
        if column_key(ability.name) in spellings and ability.description:
            if amount and len(ability.parameters) == 1:
                yield Meaning(f"{spoken(ability.name)} {amount}", _with_amount(ability.description, amount))
            else:
                parameters = (f"({spoken(parameter.name)})" for parameter in ability.parameters)
                yield Meaning(" ".join([spoken(ability.name), *parameters]), ability.description)


def _with_amount(description: str, amount: str) -> str:
    return _VAGUE.sub(amount, _VAGUE_PLURAL.sub(r"1 \1", description) if amount == "1" else description)


def _described(program: Program) -> Iterator[tuple[str, str]]:
    for declared in program.types.values():
        description = getattr(declared.node, "description", "")
        if isinstance(declared, Enum):
            choices = f"{spoken(declared.name)} is one of: {', '.join(map(spoken, declared.words))}."
            yield from ((word, f"{description} {choices}".strip()) for word in (declared.name, *declared.words))
        else:
            yield declared.name, description
    kinds: list[Kind] = [kind for kind in program.thing.family() if not kind.is_entry]
    tables: list[dict[str, Any]] = [program.values, program.functions, program.events, program.rules]
    for table in [*tables, *(table for kind in kinds for table in (kind.members, kind.functions))]:
        yield from ((name.rpartition(".")[2], each.description) for name, each in table.items())
    for event in program.events.values():
        label = event.node.label if isinstance(event.node, nodes.Action) else None
        if label and label.parts and isinstance(opening := label.parts[0], str):
            yield opening.strip(), event.description
