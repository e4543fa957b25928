"""Text to lines of tokens.

Each line of the file is scanned alone, since a quoted text cannot span lines. The tokens inside a text's braces go into
the line's one flat list, so nesting needs no recursion. A bracket joins lines together only if it is closed later, so
one that is left open is an error on its own line and does not swallow the rest of the file.
"""

import re
from collections.abc import Iterator

from ..diagnostics import Diagnostic, RulebookError, character_name
from ..limits import MAX_EXPRESSION_DEPTH, find_control_character, refuse_control_characters, too_deep
from ..source import Source, Span
from ..syntax import syntax
from ..syntax.facts import ANY_NAME
from .syntax_hints import FOREIGN_SIGNS
from .tokens import CLOSERS, SourceLine, Token, between, composed, mistake, with_plain_spaces

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u061c"
_CURLY_QUOTES = "\u201c\u201d\u201e\u201f"
_SINGLE_QUOTES = "'`\u2018\u2019"
_LOOK_ALIKES = {"\u2212": "-", "\u2013": "-", "\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u00d7": "*"}
_NOT_IN_WORDS = _INVISIBLE + _CURLY_QUOTES + _SINGLE_QUOTES + "".join(_LOOK_ALIKES)
WORD = re.compile(rf"(?:\w|[^\x00-\x7f{_NOT_IN_WORDS}])++")
_LONG_SIGNS = sorted((sign for sign in syntax().signs | FOREIGN_SIGNS if len(sign) > 1), key=len, reverse=True)
_TOKEN = re.compile(
    rf"""[ \t{_INVISIBLE}]*+(?:
        (?P<end>\#|$)
      | (?P<fraction>\d++\.\d+)
      | (?P<word>{WORD.pattern})
      | (?P<quote>["{_CURLY_QUOTES}])
      | (?P<sign>{"|".join(map(re.escape, _LONG_SIGNS))}|.)
    )""",
    re.VERBOSE,
)
_IN_TEXT = re.compile(rf'\\["{{}}\\{_CURLY_QUOTES}]|["{{{_CURLY_QUOTES}]')
_ESCAPE = re.compile(rf'\\(["{{}}\\{_CURLY_QUOTES}])')
_LONGEST_BEFORE_PLAIN_TEXT = max(map(len, syntax().before_plain_text))
_JOINING_WORD = rf"(?:{'|'.join(sorted(syntax().expression_words - syntax().first_words['constant']))})\b"
NO_CONTINUATION = re.compile(rf'\s*(?:\||(?!{_JOINING_WORD})[a-z]+ +(?!{_JOINING_WORD})[\w"])')
"""A line that cannot be the rest of an expression: a table's row, or two words with no operator between them."""


def scan(source: Source, *, descriptions: bool = True) -> list[SourceLine]:
    """The lines that are not blank. Without `descriptions` the source is an expression, and no text in it is plain."""
    lines: list[SourceLine] = []
    brackets = _Brackets()
    for number, written in enumerate(source.lines, 1):
        text = with_plain_spaces(written.removesuffix("\r"))
        if brackets.open and NO_CONTINUATION.match(text):
            brackets.give_up()
        if line := _LineScanner(source, number, text, descriptions and not brackets.open).line():
            brackets.follow(line)
            lines.append(line)
    brackets.give_up()
    return _joined(lines, brackets)


def split_at_semicolons(text: str) -> Iterator[tuple[str, str]]:
    """The stretches between the `;`s that are in no text, each with its first token. A `;` ends a comment too."""
    scanner = _LineScanner(Source("", text), 1, with_plain_spaces(text).replace("\n", " "), starts_line=True)
    start = 0
    while start < len(text):
        end, first_token = scanner.skip_statement(start)
        if statement := text[start:end].strip():
            yield statement, first_token
        start = end + 1


class _Brackets:
    """Follows the open brackets from line to line."""

    def __init__(self) -> None:
        self.open: list[tuple[Token, SourceLine]] = []
        self.closed_on: dict[SourceLine, int] = {}
        self.unclosed: set[SourceLine] = set()

    def follow(self, line: SourceLine) -> None:
        for token in line.tokens:
            if token.text in CLOSERS:
                self.open.append((token, line))
                if len(self.open) > MAX_EXPRESSION_DEPTH and not line.mistake:
                    line.mistake = too_deep(token.span).diagnostics[0]
            elif token.text in CLOSERS.values() and self.open:
                innermost = [CLOSERS[opener.text] for opener, _ in self.open[-2:]]
                if innermost[0] == token.text != innermost[-1]:
                    self._abandon()
                self.closed_on[self.open.pop()[1]] = line.span.line

    def give_up(self) -> None:
        while self.open:
            self._abandon()

    def _abandon(self) -> None:
        token, line = self.open.pop()
        hint = f"Add the '{CLOSERS[token.text]}' that ends it."
        line.mistake = line.mistake or Diagnostic(token.span, f"this '{token.text}' is never closed", hint)
        self.unclosed.add(line)


def _joined(lines: list[SourceLine], brackets: _Brackets) -> list[SourceLine]:
    joined: list[SourceLine] = []
    reach, dangling = 0, False
    for line in lines:
        if line.span.line <= reach or (dangling and not NO_CONTINUATION.match(line.span.line_text)):
            whole = joined[-1]
            whole.tokens += line.tokens
            whole.span = between(whole.span, line.span)
            whole.mistake = whole.mistake or line.mistake
        else:
            joined.append(line)
        reach = max(reach, brackets.closed_on.get(line, 0))
        dangling = joined[-1] in brackets.unclosed and bool(line.tokens) and line.tokens[-1].text in (",", "(", "[")
    return joined


class _LineScanner:
    def __init__(self, source: Source, number: int, text: str, starts_line: bool) -> None:
        self.source, self.number, self.text, self.starts_line = source, number, text, starts_line
        self.tokens: list[Token] = []
        self.open_texts: list[Token] = []
        self.open_braces: list[Token] = []
        self.last_straight_quote = text.rfind('"')

    def line(self) -> SourceLine | None:
        start = len(self.text) - len(self.text.lstrip(" \t" + _INVISIBLE))
        indent = "".join(character for character in self.text[:start] if character in " \t")
        line = SourceLine(indent, self.span(start, len(self.text.rstrip())), self.tokens)
        try:
            if not self.text.startswith("|", start):
                self.scan(start)
        except RulebookError as error:
            line.mistake = error.diagnostics[0]
        try:
            if found := find_control_character(self.text):
                refuse_control_characters(found[0], self.span(*found.span()))
        except RulebookError as error:
            line.mistake = error.diagnostics[0]
        if self.tokens and not line.mistake:
            line.span = between(self.tokens[0].span, self.tokens[-1].span)
        return line if self.tokens or line.mistake or line.is_row else None

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, self.number, start + 1, self.number, end + 1)

    def add(self, kind: str, text: str, start: int, end: int) -> Token:
        self.tokens.append(Token(kind, text, self.span(start, end)))
        return self.tokens[-1]

    def scan(self, at: int) -> None:
        while (found := _TOKEN.match(self.text, at)) and found.lastgroup != "end":
            at = self.token(found)
        if self.open_texts:
            raise self.unclosed_text()

    def skip_statement(self, at: int) -> tuple[int, str]:
        """Where the statement ends, and its first token. Its mistakes are left for `scan` to report."""
        self.tokens.clear()
        while (found := _TOKEN.match(self.text, at)) and found["end"] != "":
            if found["sign"] == ";" and not self.open_texts:
                return found.start("sign"), self.tokens[0].text if self.tokens else ""
            try:
                at = self.token(found)
            except RulebookError:
                if found["quote"] or found["sign"] == "}":  # the text is never closed
                    break
                at = found.end()
        return len(self.text), self.tokens[0].text if self.tokens else ""

    def token(self, found: re.Match[str]) -> int:
        """Take in one match of `_TOKEN`, with the characters of a text that it opens, and say where to go on."""
        sort = found.lastgroup or "end"
        start, at = found.span(sort)
        text = found[sort]
        if sort == "word":
            self.word(text, start, at)
        elif sort == "quote":
            plain = self.expects_plain_text()
            self.open_texts.append(self.add("OPEN_QUOTE", text, start, at))
            at = self.characters(at, plain)
        elif sort == "fraction":
            hint = "Count in smaller units, or multiply before you divide: 'x * 3 / 2'."
            raise mistake(self.span(start, at), f"numbers are whole, so {text} cannot be written", hint)
        elif text in _SINGLE_QUOTES:
            raise mistake(self.span(start, at), "a text stands in double quotes", 'Write it "like this".')
        elif text == "{" and self.open_braces:
            raise mistake(self.span(start, at), "braces in a text hold a value", "Write '\\{' for a plain brace.")
        else:
            self.add("SIGN", _LOOK_ALIKES.get(text, text), start, at)
            if text == "}" and self.open_braces:
                self.open_braces.pop()
                at = self.characters(at, plain=False)
        return at

    def expects_plain_text(self) -> bool:
        """Whether braces are ordinary characters in a text that starts here, as in a title or a card's name."""
        if not self.starts_line or len(self.tokens) > _LONGEST_BEFORE_PLAIN_TEXT:
            return False
        words, starts = tuple(token.text for token in self.tokens), syntax().before_plain_text
        return words in starts or (self.tokens[-1].kind == "NAME" and (*words[:-1], ANY_NAME) in starts)

    def word(self, text: str, start: int, end: int) -> None:
        if text.isdecimal():
            self.add("NUMBER", text, start, end)
            return
        if text[0].isdecimal():
            dice = re.fullmatch(r"(\d+)(d\d+)", text)
            hint = f"Write '{dice[1]} of {dice[2]}'." if dice else "Put a space after the number, or a letter first."
            raise mistake(self.span(start, end), f"'{text}' is neither a number nor a name", hint)
        if not text.isascii():
            for offset, character in enumerate(text):
                if not (f"_{character}".isidentifier() or character in "\u200c\u200d"):
                    message = f"'{character}' ({character_name(character)}) cannot be part of a name"
                    hint = "A name is made of letters, digits and '_'."
                    raise mistake(self.span(start + offset, start + offset + 1), message, hint)
        self.add("NAME", composed(text), start, end)

    def characters(self, start: int, plain: bool) -> int:
        """Scan the innermost text up to its closing quote or its next brace, and say where that ends."""
        for found in _IN_TEXT.finditer(self.text, start):
            is_brace = found[0] == "{" and not plain
            if not is_brace and not self.closes_text(found):
                continue
            if written := self.text[start : found.start()]:
                token = self.add("CHARACTERS", "", start, found.start())
                token.characters = composed(_ESCAPE.sub(r"\1", written))
            if is_brace:
                self.open_braces.append(self.add("SIGN", "{", *found.span()))
            else:
                self.add("CLOSE_QUOTE", found[0], *found.span())
                self.open_texts.pop()
            return found.end()
        raise self.unclosed_text()

    def closes_text(self, found: re.Match[str]) -> bool:
        if found[0] not in _CURLY_QUOTES:
            return found[0] == '"'
        # In a text that opens with a straight quote, a curly one is an ordinary character if a straight one follows.
        return self.open_texts[-1].text != '"' or found.start() > self.last_straight_quote

    def unclosed_text(self) -> RulebookError:
        del self.tokens[self.tokens.index(self.open_texts[0]) + 1 :]
        if self.open_braces:
            hint = "Add the '}' that ends it, or write '\\{' for a plain brace."
            return mistake(self.open_braces[-1].span, "this '{' is never closed", hint)
        return mistake(self.open_texts[-1].span, "this text is never closed", "End it with '\"' on the same line.")
