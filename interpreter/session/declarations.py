"""What the checked rules say about their own names: descriptions, keywords, kinds and scopes.

Apart from `why_not`, this is the only part of a session that reads the typed IR.
"""

import re
from collections.abc import Iterator, Mapping, Sequence, Set

from ...grammar.diagnostics import RulebookError
from ...grammar.parser import parse_expression
from ...grammar.source import Source
from ...grammar.spreadsheets import column_key
from .. import ir
from ..checker import check_expression
from ..checker.unit_code import code_behind, code_of
from ..game.engine import Engine
from ..runtime.model import Thing
from ..runtime.recursion import deep_recursion
from .records.boards import Meaning
from .words import spoken

_AMOUNT = re.compile(r"(.*?)\s*\(?(-?\d+)\)?")
_VAGUE = re.compile(r"\bthis (?:much|many)\b")
_VAGUE_PLURAL = re.compile(r"\bthis many ([a-z]+[^\Ws])s\b")


def declared_names(engine: Engine) -> tuple[str, ...]:
    program = engine.program
    return (*program.events, *program.rules, *program.abilities, *program.functions, *program.values)


def kind_number(engine: Engine, kind: str) -> int:
    return [*engine.program.types, kind].index(kind)


def show_changes(engine: Engine, thing: Thing) -> bool:
    """Whether the `show` text of a thing may change in play, as "{hp}/{max_hp}" does."""
    program = engine.program
    own = next(kind for kind, made in engine.layout.kinds.items() if made is thing.kind)
    text = next((program.shows[kind] for kind in own.lineage() if kind in program.shows), None)
    return any(map(_reads_the_position, code_behind(program, text)))


def _reads_the_position(part: ir.Node) -> bool:
    if isinstance(part, ir.ReadField):
        return part.field.changes
    if isinstance(part, ir.ReadProperty):
        return part.name not in ("name", "description", "seat")
    return isinstance(part, ir.ReadZone | ir.ReadEventValue | ir.Can)


def members_added_by_variants(engine: Engine, known_files: Set[str]) -> Set[str]:
    """The names of the fields and zones of things that are declared neither in the base game nor in these files."""
    base = engine.rulebook.base_files
    members = (member for kind in engine.program.thing.family() for member in kind.members.values())
    return {member.name for member in members if base and member.root.span.source.name not in base | known_files}


def is_valid_inside(engine: Engine, expression: str, events: Sequence[str]) -> bool:
    """Whether an expression would pass the checker if these phases and actions were running."""
    running = [engine.program.events[name] for name in events]
    try:
        with deep_recursion():
            check_expression(engine.program, parse_expression(Source("<typed>", expression)), running)
    except RulebookError:
        return False
    return True


def keyword_meanings(engine: Engine, text: str) -> list[Meaning]:
    """The meanings of a term or an ability. The text may end in the ability's number, as in "poison 2"."""
    word, amount = found.groups() if (found := _AMOUNT.fullmatch(text)) else (text, "")
    for spellings in {column_key(text)}, {column_key(word)}, _singular_or_plural(word):
        if meanings := [*_terms(engine.program, spellings), *_abilities(engine.program, spellings, amount)]:
            return meanings
    return []


def declared_meanings(engine: Engine, text: str) -> list[Meaning]:
    """The meanings of any other name in the rules that has a description."""
    spellings = _singular_or_plural(text)
    found = (Meaning(spoken(name), told) for name, told in _described(engine.program) if column_key(name) in spellings)
    return list(dict.fromkeys(meaning for meaning in found if meaning.text))


def keywords(engine: Engine) -> list[str]:
    """The names of the game's terms, and of the abilities that are printed on a card or granted by a rule."""
    program = engine.program
    terms = (name.text for term in program.terms.values() for name in (term.node.name, *term.node.synonyms))
    printed = {ability for code in program.card_code.values() for ability, _ in code.abilities}
    parts = (part for unit in program.played() for part in code_of(program, unit))
    in_play = printed | {part.ability for part in parts if isinstance(part, ir.Grant)}
    return [*map(spoken, [*terms, *(name for name, ability in program.abilities.items() if ability in in_play)])]


def card_names(engine: Engine) -> list[str]:
    return [*dict.fromkeys(card.name for zone in engine.program.zones for card in zone.cards)]


def _singular_or_plural(word: str) -> set[str]:
    key = column_key(word)
    return {key, f"{key}s", key.removesuffix("s")}


def _terms(program: ir.Program, spellings: set[str]) -> Iterator[Meaning]:
    for term in program.terms.values():
        if any(column_key(name.text) in spellings for name in (term.node.name, *term.node.synonyms)):
            yield Meaning(spoken(term.name), term.description)


def _abilities(program: ir.Program, spellings: set[str], amount: str) -> Iterator[Meaning]:
    for ability in program.abilities.values():
        if column_key(ability.name) in spellings and ability.description:
            if amount and len(ability.parameters) == 1:
                yield Meaning(f"{spoken(ability.name)} {amount}", _with_amount(ability.description, amount))
            else:
                parameters = (f"({spoken(parameter.name)})" for parameter in ability.parameters)
                yield Meaning(" ".join([spoken(ability.name), *parameters]), ability.description)


def _with_amount(description: str, amount: str) -> str:
    return _VAGUE.sub(amount, _VAGUE_PLURAL.sub(r"1 \1", description) if amount == "1" else description)


def _described(program: ir.Program) -> Iterator[tuple[str, str]]:
    for declared in program.types.values():
        description = getattr(declared.node, "description", "")
        if isinstance(declared, ir.Enum):
            choices = f"{spoken(declared.name)} is one of: {', '.join(map(spoken, declared.words))}."
            yield from ((word, f"{description} {choices}".strip()) for word in (declared.name, *declared.words))
        else:
            yield declared.name, description
    kinds = [kind for kind in program.thing.family() if not kind.is_entry]
    tables: list[Mapping[str, ir.Symbol]] = [program.values, program.functions, program.events, program.rules]
    for table in [*tables, *(table for kind in kinds for table in (kind.members, kind.functions))]:
        yield from ((name.rpartition(".")[2], each.description) for name, each in table.items())
    for event in program.events.values():
        label = event.node.label if isinstance(event, ir.Action) else None
        if label and label.parts and isinstance(opening := label.parts[0], str):
            yield opening.strip(), event.description
