"""A Pygments lexer for `.rules` files.

Keywords are soft, so a word is coloured as one only where no name could stand: at the start of a line, or straight
after a value.
"""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, include
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from .reading.scanner import WORD
from .syntax import Syntax, syntax

_groups: Callable[..., Any] = bygroups  # Pygments gives it no types


def one_of(*groups: Iterable[str]) -> str:
    """A pattern for any of the phrases. The longest come first, so that "is not" wins over "is"."""
    phrases = sorted({phrase for group in groups for phrase in group}, key=lambda phrase: (-len(phrase), phrase))
    return "|".join(re.escape(phrase).replace(r"\ ", " +") for phrase in phrases)


def after_a_value(language: Syntax) -> str:
    """A pattern for the keywords that follow a value. It stops before a constant, which is another value."""
    constants = language.first_words["constant"]
    runs = (takewhile(lambda word: word not in constants, phrase.split()) for phrase in language.phrases.after_value)
    return one_of(filter(None, map(" ".join, runs)))


_PHRASES, _WORDS = syntax().phrases, syntax().first_words
_STARTING = _PHRASES.starting

_WORD_END = rf"(?!{WORD.pattern})"
_LINE_END = r"(?=[ \t]*(?:,|#|$))"
_DECLARES = one_of(_WORDS["header"], _STARTING["header_setting"], _WORDS["declaration"] - {"new"})
_PATCHES = one_of(_WORDS["patch"], ["new"])
_STARTS = one_of(*(_STARTING[group] for group in ("statement", "cue")), syntax().usage)
_DIRECTIONS = one_of(_STARTING["direction"] - _WORDS["direction"])
_AFTER_VALUE = rf"(?:([ \t]+)({after_a_value(syntax())}){_WORD_END})?"
_CONSTANTS = one_of(_WORDS["constant"])
_PREFIXES = one_of(syntax().reserved - _WORDS["constant"])
_QUOTE = '["\u201c\u201d\u201e]'


class RulesLexer(RegexLexer):
    name = "Rulebones"
    aliases: ClassVar[list[str]] = ["rulebones", "rules"]
    filenames: ClassVar[list[str]] = ["*.rules"]

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"^([ \t]*)(?=\|)", Whitespace, "row"),
            (r'^([ \t]*)("(?:\\.|[^"\\\n])*")(?=[ \t]*(?:#|$))', _groups(Whitespace, String.Doc)),
            (
                rf"^([ \t]*)((?:(?:{_PATCHES}) +)?(?:{_DECLARES})){_WORD_END}(?![.(,])",
                _groups(Whitespace, Keyword.Declaration),
            ),
            (rf"^([ \t]*)({_DIRECTIONS}){_WORD_END}", _groups(Whitespace, Keyword)),
            (rf"^([ \t]*)({_STARTS}){_WORD_END}(?![.(,])", _groups(Whitespace, Keyword)),
            (rf"(:)( *)({one_of(_PHRASES.after_colon)}){_WORD_END}", _groups(Punctuation, Whitespace, Keyword)),
            (rf"(,)( *)({one_of(_PHRASES.switches)}){_LINE_END}", _groups(Punctuation, Whitespace, Keyword)),
            (rf"(,)( *)({one_of(_PHRASES.after_comma)})(?= +[-\w])", _groups(Punctuation, Whitespace, Keyword)),
            (r"#.*", Comment.Single),
            (r"\n", Whitespace),
            include("value"),
        ],
        "value": [
            (r"[^\S\n]+", Whitespace),
            (rf"(?:{_PREFIXES}){_WORD_END}", Keyword),
            (rf"({_CONSTANTS}){_WORD_END}{_AFTER_VALUE}", _groups(Keyword.Constant, Whitespace, Keyword)),
            (rf"(\d+){_AFTER_VALUE}", _groups(Number.Integer, Whitespace, Keyword)),
            (rf"{WORD.pattern}(?=\()", Name.Function),
            (rf"({WORD.pattern}){_AFTER_VALUE}", _groups(Name, Whitespace, Keyword)),
            (rf"([)\]]){_AFTER_VALUE}", _groups(Punctuation, Whitespace, Keyword)),
            (_QUOTE, String, "text"),
            (one_of(syntax().signs.intersection(syntax().tokens["binary"]), ["=", "!"]), Operator),
            (r"[(\[.,:]", Punctuation),
            (r".", Text),
        ],
        "text": [
            (r"\\.", String.Escape),
            (r"\{", String.Interpol, "braces"),
            (rf'("|[\u201c\u201d](?![^"\n]*")){_AFTER_VALUE}', _groups(String, Whitespace, Keyword), "#pop"),
            (r"$", String, "#pop"),
            (r'[^"\\{\n\u201c\u201d]+|.', String),
        ],
        "braces": [(r"\}|$", String.Interpol, "#pop"), include("value")],
        "row": [
            (r"\|", Punctuation),
            (r"([ \t]*)(#[^|\n]*)$", _groups(Whitespace, Comment.Single)),
            (r"(?:\\\||[^|\n])+", String.Other),
            (r"\n", Whitespace, "#pop"),
        ],
    }
