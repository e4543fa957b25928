"""What could be typed at the cursor.

When the checker meets an unknown name, it records the names that would have been valid there. So the half-typed word
is replaced by a probe, which is a name that nothing has, and the line is finished so that it parses. The checker's
candidates for the probe are the suggestions. Keywords come from the grammar.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Literal

from attrs import frozen

from ....grammar import nodes
from ....grammar.diagnostics import RulebookError
from ....grammar.reading.lines import parse_line
from ....grammar.reading.scanner import WORD, scan
from ....grammar.source import Source
from ....grammar.syntax import syntax
from ... import ir
from ...checker import Checked, Referent
from ...loading.names import keyword, members_of, name_of
from ...runtime.built_ins import BUILT_INS, BuiltIn
from .analysis import Analysis, Texts
from .cursor import PATCH_KEYWORDS, word_at
from .signatures import signature

Sort = Literal["keyword", "value", "field", "function", "event", "type"]

_PROBE = "zq_typed_here"
_NEARBY_LINES = 12
_CLOSERS = ("", ")", '}"', "]", "))", ")]", "])", ')}"', ")))")
_ENDINGS = ("", *(f" {ending}" for ending in syntax().endings))
_USAGE, _FIRST_WORDS = syntax().usage, syntax().first_words
_VALUE_WORDS = sorted(syntax().reserved - {"if", "self"})
_TOP_LEVEL = syntax().blocks["file"].first_words - syntax().blocks["header_block"].first_words - {"has"}
"""The keywords of an unindented line. A header's settings are usually indented, and only a kind can have a `has`."""
_DECLARING = [word for word in _USAGE if word in _FIRST_WORDS["declaration"] and word != "new"]
_PATCH = re.compile(rf"(?:(?:{PATCH_KEYWORDS}) +(?:(?P<sort>\w+) +(?:(?P<owner>\w+)\.)?)?|(?P<set>set) +)")


@frozen
class Suggestion:
    label: str
    sort: Sort
    detail: str = ""
    description: str = ""


def complete(analysis: Analysis, texts: Texts, path: Path, line: int, column: int) -> list[Suggestion]:
    """Everything that could stand at the cursor. The editor narrows the list by what has been typed."""
    lines = texts[path].split("\n")
    text = lines[line - 1]
    word = word_at(text, column)
    before, after = (text[: word.start()], text[word.end() :]) if word else (text[: column - 1], text[column - 1 :])
    if not before.strip():
        above = _block_keyword(lines[: line - 1], before)
        keywords = (syntax().words_under.get(above) or _FIRST_WORDS["statement"]) if above else _TOP_LEVEL
        if not _is_in_a_face(lines[: line - 1], before):
            keywords -= _FIRST_WORDS["face_part"]
        return [Suggestion(each, "keyword", _USAGE[each]) for each in sorted(keywords) if each in _USAGE]
    if patch := _PATCH.fullmatch(before):
        return list(_patch_targets(analysis, "option" if patch["set"] else patch["sort"], patch["owner"]))
    probed = next(_with_probe(lines, line, before, after), None)
    checked = Analysis(analysis.root, {**texts, path: probed}).checked if probed else None
    names = list(_names(checked, after_dot=before.endswith("."))) if checked else []
    return names or list(_later_keywords(before))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _is_in_a_face(above: list[str], indent: str) -> bool:
    depth = len(indent)
    for text in reversed(above):
        if text.strip() and not text.lstrip().startswith("#") and _indent(text) < depth:
            if re.match(r"\s*(replace\s+)?face\b", text):
                return True
            depth = _indent(text)
    return False


def _block_keyword(above: list[str], indent: str) -> str:
    """The keyword of the line whose block the cursor is in."""
    for text in reversed(above):
        if _indent(text) < len(indent) and (word := WORD.match(text.lstrip().removeprefix("replace "))):
            return word[0]
    return ""


def _patch_targets(analysis: Analysis, sort: str | None, owner: str | None) -> Iterator[Suggestion]:
    """Suggests what a variant can change: a declaration's keyword, or once `sort` is typed, the names of that sort."""
    if sort is None:
        yield from (Suggestion(word, "keyword", _USAGE[word]) for word in (*_DECLARING, "face"))
        return
    for declaration in analysis.rulebook.declarations if analysis.rulebook else ():
        name = name_of(declaration)
        if name is None:
            continue
        if keyword(declaration) == sort and owner is None:
            yield Suggestion(name.text, "value", declaration.span.text, declaration.description)
        if sort == "face" and any(isinstance(member, nodes.CardFace) for member in members_of(declaration)):
            yield Suggestion(name.text, "value", declaration.span.text, declaration.description)
        for member in members_of(declaration) if owner in (None, name.text) else ():
            if keyword(member) == sort and (own := name_of(member)) and not isinstance(member, nodes.Entry):
                yield Suggestion(own.text if owner else f"{name.text}.{own.text}", "field", member.span.text)


def _with_probe(lines: list[str], line: int, before: str, after: str) -> Iterator[str]:
    """The file with the probe at the cursor, in each way of finishing the line that parses."""
    above, below = lines[: line - 1], lines[line:]
    start = next((at for at in range(line - 1, -1, -1) if lines[at][:1].isalpha()), 0)
    rests = [after + closers for closers in _CLOSERS[:4]] if after.strip() else []
    rests += (closers + ending for closers, ending in product(_CLOSERS, _ENDINGS))
    for rest in rests:
        text = before + _PROBE + rest
        # Brackets may join the line to its neighbours, so they are scanned with it.
        nearby = scan(Source("", "\n".join([*above[max(start, line - _NEARBY_LINES) :], text, *below[:_NEARBY_LINES]])))
        whole = next((each for each in nearby if any(token.text == _PROBE for token in each.tokens)), None)
        if whole is None or whole.mistake:
            continue
        try:
            parsed = parse_line(whole.tokens)
        except RulebookError:
            continue
        following = next((each for each in below if each.strip()), "")
        lacks_block = (whole.keyword in syntax().need_block or isinstance(parsed.node, nodes.AskEach)) and _indent(
            following
        ) <= len(whole.indent)
        yield "\n".join([*above, text, *([f"{whole.indent}  let x = 0"] if lacks_block else []), *below])


def _names(checked: Checked, *, after_dot: bool) -> Iterator[Suggestion]:
    """The names that the checker would have accepted in place of the probe."""
    probe = next((unknown for unknown in checked.unknown_names if unknown.name.text == _PROBE), None)
    if probe is None:
        return
    program = checked.program
    candidates: Mapping[str, Referent | None] = probe.candidates
    if probe.is_expression and not after_dot:
        candidates = {**BUILT_INS, **program.types, **program.functions, **candidates}
        yield from (Suggestion(word, "keyword") for word in _VALUE_WORDS)
    for name, candidate in candidates.items():
        referent = candidate or _global_named(program, name)
        if referent is None:
            yield Suggestion(name, "value")
        else:
            yield Suggestion(name, _sort(referent), signature(referent), referent.description)


def _global_named(program: ir.Program, name: str) -> Referent | None:
    """Looks up a candidate for which the checker gave only a name."""
    return program.events.get(name) or program.types.get(name) or program.values.get(name)


def _sort(referent: Referent) -> Sort:
    match referent:
        case ir.Kind() | ir.Enum():
            return "type"
        case ir.Event():
            return "event"
        case BuiltIn() | ir.Define(parameters=(_, *_)):
            return "function"
        case ir.Member(kind=ir.Kind()):
            return "field"
    return "value"


def _later_keywords(before: str) -> Iterator[Suggestion]:
    """The keywords that can come later in this line, such as `from` after `deal`, in the order of its usage."""
    if before.endswith(".") or before.count('"') % 2 or "#" in before:
        return
    first = before.strip().removeprefix("replace ").split()[0]
    usage, later = _USAGE.get(first, ""), syntax().later_words.get(first, frozenset())
    for word in dict.fromkeys([*re.findall(r"\w+", usage)[1:], *sorted(later)]):
        if word in later:
            yield Suggestion(word, "keyword", usage)
