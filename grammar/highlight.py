"""A Pygments lexer for `.rules` files.

Keywords are soft, so a word is coloured as one only where no name could stand: at the start of a line, or straight
after a value.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, include
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from .reading.scanner import WORD
from .reading.vocabulary import DECLARATION_FORMS, FORMS, HEADER_FORMS, PATCH_FORMS

_groups: Callable[..., Any] = bygroups  # which has no types of its own

_WORD_END = rf"(?!{WORD.pattern})"
_LINE_END = r"(?=[ \t]*(?:,|#|$))"
_DECLARES = "|".join([*HEADER_FORMS, *DECLARATION_FORMS])
_PATCHES = "|".join([*PATCH_FORMS, "new"])
_STARTS = "take turns as|pass turn to|end game(?: won by)?|else if|elif|" + "|".join(FORMS)
_DIRECTIONS = "read (?:sheet|encoding|column|row)|skip (?:rows? if column|columns?|rows?)|keep rows?"
_JOINS = "is not|not in|at random|and|or|is|in|if|then|else|for|by|to|from|of|as|times|until|during|extends|with|uses"
_JOINS += "|supposing|within"
_TIMINGS = "before|instead of|after|forbid|modify|at end"
_SWITCHES = "open|private|hidden|in play|on top|if able|optional|until done|unless forced|secretly|alone|afresh"
_SWITCHES += "|if room|as bookkeeping"
_AFTER_VALUE = rf"(?:([ \t]+)({_JOINS}){_WORD_END})?"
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
                rf"^([ \t]*)((?:(?:{_PATCHES}) +)?(?:conflicts with|{_DECLARES})){_WORD_END}(?![.(,])",
                _groups(Whitespace, Keyword.Declaration),
            ),
            (rf"^([ \t]*)({_DIRECTIONS}){_WORD_END}", _groups(Whitespace, Keyword)),
            (rf"^([ \t]*)({_STARTS}){_WORD_END}(?![.(,])", _groups(Whitespace, Keyword)),
            (rf"(:)( *)({_TIMINGS}){_WORD_END}", _groups(Punctuation, Whitespace, Keyword)),
            (rf"(,)( *)({_SWITCHES}){_LINE_END}", _groups(Punctuation, Whitespace, Keyword)),
            (r"(,)( *)(holds|taking|priority|from|during)(?= +[-\w])", _groups(Punctuation, Whitespace, Keyword)),
            (r"#.*", Comment.Single),
            (r"\n", Whitespace),
            include("value"),
        ],
        "value": [
            (r"[^\S\n]+", Whitespace),
            (rf"(?:if|not){_WORD_END}", Keyword),
            (rf"(true|false|none|self){_WORD_END}{_AFTER_VALUE}", _groups(Keyword.Constant, Whitespace, Keyword)),
            (rf"(\d+){_AFTER_VALUE}", _groups(Number.Integer, Whitespace, Keyword)),
            (rf"{WORD.pattern}(?=\()", Name.Function),
            (rf"({WORD.pattern}){_AFTER_VALUE}", _groups(Name, Whitespace, Keyword)),
            (rf"([)\]]){_AFTER_VALUE}", _groups(Punctuation, Whitespace, Keyword)),
            (_QUOTE, String, "text"),
            (r"\.\.|[-+*/%]|[<>=!]=?", Operator),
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
