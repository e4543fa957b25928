"""What could be typed at the cursor.

The checker knows which names may stand where, and notes them whenever it meets one that it does not know. So the
half-typed word is swapped for a name that nobody has, the line is finished so that it parses, and the checker is asked.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, Literal

from attrs import frozen

from ...grammar import nodes
from ...grammar.diagnostics import RulebookError
from ...grammar.reading import vocabulary
from ...grammar.reading.lines import parse_line
from ...grammar.reading.scanner import WORD, scan
from ...grammar.source import Source
from ...interpreter.checker.calls import BUILT_IN
from ...interpreter.checker.definitions import BuiltIn, Define, Event, Member, Program
from ...interpreter.checker.types import Enum, Kind
from ...interpreter.loading.names import keyword, members_of, name_of
from .analysis import Analysis, Texts
from .meanings import Meaning, description, signature, word_at

Sort = Literal["keyword", "value", "field", "function", "event", "type"]

_PROBE = "zq_typed_here"
_CLOSERS = ("", ")", '}"', "]", "))", ")]", "])", ')}"', ")))")
_ENDINGS: tuple[str, ...] = ("", " to x", " as x", " from x to x", " from x", " from x as x", " in x", " times")
_ENDINGS += (" at random", " then x else x", " by x", " of x")
_JOINING_WORDS = frozenset(
    {"after", "as", "at", "before", "by", "during", "extends", "forbid", "from", "hidden", "holds", "if", "in"}
    | {"instead", "of", "open", "optional", "priority", "private", "secretly", "taking", "times", "to", "until"}
    | {"column", "encoding", "header", "row", "rows", "sheet"}
    | {"able", "done", "forced", "play", "random", "top", "turn", "turns", "unless", "won"}
    | {"bookkeeping", "games", "room", "supposing", "within"}
)
_VALUE_WORDS = ("true", "false", "none", "not")
_MEMBERS = ("has", "track", "define", "zone", "deck", "grid", "show", "rule", "action")
_LINES_UNDER = {
    "": (*vocabulary.DECLARATION_FORMS.keys() - {"has"}, *vocabulary.PATCH_FORMS, "set", "game", "variant"),
    **dict.fromkeys(("game", "variant"), ("players", "conflicts")),
    **dict.fromkeys(("card", "piece", "new", "player"), (*_MEMBERS, "with", "uses")),
    "extend": (*_MEMBERS, "replace", "remove", *vocabulary.DIRECTION_FORMS, "card", "piece", "new", "prefer"),
    "deck": (*vocabulary.DIRECTION_FORMS, "card", "piece", "new"),
    "ability": ("rule", "action"),
    "strategy": ("prefer",),
    "do": tuple(vocabulary.CUE_FORMS),
    "phase": (*vocabulary.STATEMENT_FORMS, "track"),
    "scenario": (*vocabulary.STATEMENT_FORMS, "with"),
}
_PATCH = re.compile(r"(?:(?:replace|remove|extend) +(?:(?P<sort>\w+) +(?:(?P<owner>\w+)\.)?)?|(?P<set>set) +)")


@frozen
class Suggestion:
    label: str
    sort: Sort
    detail: str = ""
    description: str = ""


def complete(analysis: Analysis, texts: Texts, path: Path, line: int, column: int) -> list[Suggestion]:
    lines = texts[path].split("\n")
    text = lines[line - 1]
    word = word_at(text, column)
    before, after = (text[: word.start()], text[word.end() :]) if word else (text[: column - 1], text[column - 1 :])
    if not before.strip():
        keywords = _LINES_UNDER.get(_block_keyword(lines[: line - 1], before), vocabulary.STATEMENT_FORMS)
        return [Suggestion(each, "keyword", vocabulary.FORMS[each]) for each in sorted(keywords)]
    if patch := _PATCH.fullmatch(before):
        return list(_targets(analysis, "option" if patch["set"] else patch["sort"], patch["owner"]))
    probed = next(_probed(lines, line, before, after), None)
    program = Analysis(analysis.root, {**texts, path: probed}).program if probed else None
    names = list(_names(program, after_dot=before.endswith("."))) if program else []
    return names or list(_joining_words(before))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _block_keyword(above: list[str], indent: str) -> str:
    """The keyword of the line whose block the cursor is in."""
    for text in reversed(above):
        if _indent(text) < len(indent) and (word := WORD.match(text.lstrip().removeprefix("replace "))):
            return word[0]
    return ""


def _targets(analysis: Analysis, sort: str | None, owner: str | None) -> Iterator[Suggestion]:
    """What a variant's line can aim at."""
    if sort is None:
        yield from (Suggestion(word, "keyword", form) for word, form in vocabulary.DECLARATION_FORMS.items())
        return
    for declaration in analysis.rulebook.declarations if analysis.rulebook else ():
        name = name_of(declaration)
        if name is None:
            continue
        if keyword(declaration) == sort and owner is None:
            yield Suggestion(name.text, "value", declaration.span.text, declaration.description)
        for member in members_of(declaration) if owner in (None, name.text) else ():
            if keyword(member) == sort and (own := name_of(member)) and not isinstance(member, nodes.Entry):
                yield Suggestion(own.text if owner else f"{name.text}.{own.text}", "field", member.span.text)


def _probed(lines: list[str], line: int, before: str, after: str) -> Iterator[str]:
    """The file with the probe at the cursor, in each way of finishing the line that parses."""
    above, below = lines[: line - 1], lines[line:]
    start = next((at for at in range(line - 1, -1, -1) if lines[at][:1].isalpha()), 0)
    rests = [after + closers for closers in _CLOSERS[:4]] if after.strip() else []
    rests += (closers + ending for closers, ending in product(_CLOSERS, _ENDINGS))
    for rest in rests:
        text = before + _PROBE + rest
        # Brackets may join the line to its neighbours.
        nearby = scan(Source("", "\n".join([*above[max(start, line - 12) :], text, *below[:12]])))
        whole = next((each for each in nearby if any(token.text == _PROBE for token in each.tokens)), None)
        if whole is None or whole.mistake:
            continue
        try:
            parse_line(whole.tokens)
        except RulebookError:
            continue
        following = next((each for each in below if each.strip()), "")
        lacks_block = whole.keyword in vocabulary.NEED_A_BLOCK and _indent(following) <= len(whole.indent)
        yield "\n".join([*above, text, *([f"{whole.indent}  let x = 0"] if lacks_block else []), *below])


def _names(program: Program, *, after_dot: bool) -> Iterator[Suggestion]:
    probes = [(name, known) for name, known in program.known.entries.values() if getattr(name, "text", "") == _PROBE]
    if not probes:
        return
    probe, known = probes[0]
    meanings: dict[str, Any] = dict(known) if isinstance(known, Mapping) else dict.fromkeys(known)
    if probe in program.type_of and not after_dot:
        meanings = {**{name: BuiltIn(name) for name in BUILT_IN}, **program.types, **program.functions, **meanings}
        yield from (Suggestion(word, "keyword") for word in _VALUE_WORDS)
    for name, meaning in meanings.items():
        meaning = meaning or program.events.get(name) or program.types.get(name) or program.values.get(name)
        if isinstance(meaning, Meaning):
            yield Suggestion(name, _sort(meaning), signature(meaning), description(meaning))
        else:
            yield Suggestion(name, "value")


def _sort(meaning: Meaning) -> Sort:
    match meaning:
        case Kind() | Enum():
            return "type"
        case Event():
            return "event"
        case BuiltIn(type=None) | Define(parameters=(_, *_)):
            return "function"
        case Member(kind=Kind()):
            return "field"
    return "value"


def _joining_words(before: str) -> Iterator[Suggestion]:
    """Where no name can stand, the words of this line's form."""
    if before.endswith(".") or before.count('"') % 2 or "#" in before:
        return
    form = vocabulary.FORMS.get(before.split()[0], "")
    for word in dict.fromkeys(re.findall(r"\w+", form)[1:]):
        if word in _JOINING_WORDS:
            yield Suggestion(word, "keyword", form)
