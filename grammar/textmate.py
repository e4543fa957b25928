"""The TextMate grammar that VS Code colours a rulebook with, worked out from `rules.lark`.

Keywords are soft, and TextMate has only regular expressions. So a word is coloured as a keyword where no name could
stand: at the start of a line, straight after a value, or after a comma or a colon in a line that can take it there.
The patterns are for Oniguruma.
"""

from collections.abc import Iterable

from .highlight import after_a_value, one_of
from .reading.scanner import NO_CONTINUATION, WORD
from .syntax import Syntax
from .syntax.facts import ANY_NAME

Rule = dict[str, object]

_WORD_END = rf"(?!{WORD.pattern})"
_LINE_END = "$|^"
"""With `^`, a rule also ends if a bracket that is never closed has carried it on to a later line."""
_CURLY_QUOTE = "[\u201c\u201d\u201e\u201f]"
_KEYWORD, _DECLARATION = "keyword.control", "storage.type"
_TEXT, _DESCRIPTION, _COMMENT = "string.quoted.double", "string.quoted.docstring", "comment.line.number-sign"


def textmate_grammar(syntax: Syntax) -> Rule:
    after_value = rf"(?:[ \t]+({after_a_value(syntax)}){_WORD_END})?"
    starts = sorted(_line_starts(syntax), key=lambda start: (-len(start), start))
    first_words = sorted({start.split()[0] for start in starts})
    return {
        "name": "Rulebones",
        "scopeName": "source.rulebones",
        "patterns": [
            _row(syntax),
            *_texts(r"^[ \t]*", _DESCRIPTION, after_value, []),
            *(_line(syntax, start) for start in starts),
            _include("value"),
        ],
        "repository": {
            "value": {"patterns": _values(syntax, after_value)},
            "plain-text": {"patterns": _texts(r"\G[ \t]*", _TEXT, after_value, [])},
            **{f"after-{word}": {"patterns": _after_punctuation(syntax, word)} for word in first_words},
        },
    }


def _line_starts(syntax: Syntax) -> set[str]:
    """The runs of keywords that start a line, with their shorter beginnings, as they are while being typed."""
    runs = [phrase.split() for phrase in syntax.phrases.starting["line"]]
    starts = {" ".join(run[:length]) for run in runs for length in (1, len(run))}
    # In `remove rule x` the parser takes `rule` as a name, but a reader takes it as the keyword.
    take_a_sort = syntax.lines["remove"].first_words | syntax.lines["former"].first_words
    sorts = syntax.first_words["declaration"] | syntax.first_words["deck_part"] | syntax.first_words["kind_part"]
    return starts | {f"{word} {sort}" for word in take_a_sort for sort in sorts}


def _line(syntax: Syntax, start: str) -> Rule:
    words = tuple(start.split())
    declares = any(words[0] in syntax.first_words[group] for group in ("header", "declaration", "patch"))
    is_plain = not syntax.before_plain_text.isdisjoint([words, (*words[:-1], ANY_NAME)])
    return {
        "begin": rf"^[ \t]*({one_of([start])}){_WORD_END}",
        "beginCaptures": _captures(_DECLARATION if declares else _KEYWORD),
        "end": _LINE_END,
        "patterns": [*[_include("plain-text")] * is_plain, _include(f"after-{words[0]}"), _include("value")],
    }


def _after_punctuation(syntax: Syntax, first_word: str) -> list[Rule]:
    """Only the line's own phrases count, so `open` is a keyword after a zone's comma and a name after an enum's."""
    phrases, own_words = syntax.phrases, syntax.later_words[first_word]
    places = (
        (":", phrases.after_colon, _WORD_END),
        (",", phrases.switches, r"(?=[ \t]*(?:[,:;#]|$))"),
        (",", phrases.after_comma, r'(?=[ \t]+[-\w"(\[])'),
    )
    return [
        _match(rf"{sign}[ \t]*({one_of(own)}){then}", _KEYWORD)
        for sign, group, then in places
        if (own := [phrase for phrase in group if own_words.issuperset(phrase.split())])
    ]


def _values(syntax: Syntax, after_value: str) -> list[Rule]:
    constants = syntax.first_words["constant"]
    operators = syntax.signs.intersection(syntax.tokens["binary"])
    braces: Rule = {
        "begin": r"(\{)",
        "beginCaptures": _captures("punctuation.definition.template-expression.begin"),
        "end": rf"(\}})|{_LINE_END}",
        "endCaptures": _captures("punctuation.definition.template-expression.end"),
        "contentName": "meta.embedded.line.rulebones",  # themes take a text's colour off this scope
        "patterns": [_include("value")],
    }
    brackets: Rule = {
        "begin": r"[(\[]",
        "end": rf"[)\]]{after_value}|(?=\}})|^(?={NO_CONTINUATION.pattern})",
        "endCaptures": _captures(_KEYWORD),
        "patterns": [
            _match(rf"^[ \t]*({one_of(syntax.expression_words - constants)}){_WORD_END}", _KEYWORD),
            _include("value"),
        ],
    }
    return [
        _match("(#.*)", _COMMENT),
        _match(rf"({one_of(syntax.reserved - constants)}){_WORD_END}", _KEYWORD),
        _match(rf"({one_of(constants)}){_WORD_END}{after_value}", "constant.language", _KEYWORD),
        _match(rf"(\d+){_WORD_END}{after_value}", "constant.numeric", _KEYWORD),
        _match(rf"({WORD.pattern})(?=\()", "entity.name.function"),
        _match(rf"(?=\p{{Lu}})({WORD.pattern}){after_value}", "entity.name.type", _KEYWORD),
        _match(rf"({WORD.pattern}){after_value}", "variable.other", _KEYWORD),
        *_texts("", _TEXT, after_value, [braces]),
        brackets,
        _match(f"({one_of(operators, ['='])})", "keyword.operator"),
    ]


def _texts(before: str, scope: str, after_value: str, inside: Iterable[Rule]) -> list[Rule]:
    """In a text that opens with a straight quote, a curly one is an ordinary character if a straight one follows."""
    quotes = {'"': f'"|{_CURLY_QUOTE}(?!.*")', _CURLY_QUOTE: f'"|{_CURLY_QUOTE}'}
    escape = _match(rf'(\\(?:["{{}}\\]|{_CURLY_QUOTE}))', "constant.character.escape")
    return [
        {
            "begin": f"{before}({opening})",
            "beginCaptures": _captures(scope),
            "end": f"({closing}){after_value}|{_LINE_END}",
            "endCaptures": _captures(scope, _KEYWORD),
            "contentName": f"{scope}.rulebones",
            "patterns": [escape, *inside],
        }
        for opening, closing in quotes.items()
    ]


def _row(syntax: Syntax) -> Rule:
    in_cell = r"(?:\\[|\\]|[^|\n])"
    return {
        "begin": r"^[ \t]*(?=\|)",
        "end": "$",
        "patterns": [
            _match(rf"(?<=[|\s])(#{in_cell}*+)$", _COMMENT),
            _match(r"(\|)", "punctuation.separator.table"),
            _match(rf"(?<=\|)[ \t]*({syntax.patterns['DASHES']})(?=[ \t]*\|)", "punctuation.separator.table"),
            _match(r"(?<=\|)[ \t]*(-?\d+)(?=[ \t]*(?:\||$))", "constant.numeric"),
            _match(rf"((?:(?!\s){in_cell})+)", "string.unquoted.cell"),
        ],
    }


def _match(pattern: str, *scopes: str) -> Rule:
    return {"match": pattern, "captures": _captures(*scopes)}


def _captures(*scopes: str) -> Rule:
    return {str(group): {"name": f"{scope}.rulebones"} for group, scope in enumerate(scopes, 1)}


def _include(name: str) -> Rule:
    return {"include": f"#{name}"}
