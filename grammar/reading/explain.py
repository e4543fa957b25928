"""The error message for a line that the grammar does not accept."""

from attrs import evolve, frozen

from ..diagnostics import RulebookError, did_you_mean
from ..source import Span
from ..syntax import syntax
from .syntax_hints import foreign_line, foreign_phrase
from .tokens import CLOSERS, Token, mistake

END = "$END"
_USAGE, _RESERVED = syntax().usage, syntax().reserved
_OPERATORS = frozenset(syntax().tokens["binary"])
_VALUE_STARTS = frozenset({"NAME", "NUMBER", "OPEN_QUOTE", "(", "[", "-", *_RESERVED})
_CLASSES = {"NAME": "a name", "NUMBER": "a number", "OPEN_QUOTE": "a text in quotes", END: "the end of the line"}


@frozen
class ParseFailure:
    """Where parsing a line stopped."""

    tokens: list[Token]
    index: int
    """The index of the first token that does not fit, or `len(tokens)` if the line ends too soon."""
    expected: frozenset[str]
    passed_over: frozenset[str]
    """If the token before that one was read as a name, the terminals that could have stood in its place."""


def explain(failure: ParseFailure, is_line: bool) -> RulebookError:
    tokens, index = failure.tokens, failure.index
    if is_line and (error := foreign_line(tokens) or (_unknown_start(tokens[0]) if index == 0 else None)):
        return error
    form = _form(tokens) if is_line else ""
    return (
        foreign_phrase(tokens, index, failure.expected)
        or _wrong_bracket(failure)
        or _reserved_word(failure)
        or _misspelt_keyword(failure)
        or _unexpected(failure, form)
    )


def _form(tokens: list[Token]) -> str:
    replaced = tokens[1].text if tokens[0].text == "replace" and len(tokens) > 1 else ""
    if replaced in _USAGE:
        return f"The form is: replace {_USAGE[replaced]}"
    if tokens[0].text == "rule" and any(token.text == "modify" for token in tokens):
        return "The form is: rule [name]: modify define to value [if condition]"
    return f"The form is: {_USAGE[tokens[0].text]}" if tokens[0].text in _USAGE else ""


def _unknown_start(token: Token) -> RulebookError:
    hint = did_you_mean(token.text, _USAGE) if token.kind == "NAME" else ""
    usual = "Every line starts with a keyword, such as 'let', 'set', 'do' or 'phase'."
    return mistake(token.span, f"a line cannot start with {_shown(token)}", hint or usual)


def _wrong_bracket(failure: ParseFailure) -> RulebookError | None:
    opened: list[Token] = []
    for token in failure.tokens[: failure.index]:
        if token.text in CLOSERS:
            opened.append(token)
        elif token.text in CLOSERS.values():
            opened.pop()
    for token in failure.tokens[failure.index : failure.index + 1]:
        if token.text in CLOSERS.values() and not opened:
            return mistake(token.span, f"this '{token.text}' closes nothing", "Delete it, or add the one that opens.")
        if token.text in CLOSERS.values() and token.text != (closer := CLOSERS[opened[-1].text]):
            message = f"this '{opened[-1].text}' is closed by '{token.text}'"
            return mistake(opened[-1].span, message, f"It needs a '{closer}'.")
    return None


def _reserved_word(failure: ParseFailure) -> RulebookError | None:
    for token in failure.tokens[failure.index : failure.index + 1]:
        if token.text in _RESERVED and "NAME" in failure.expected and "true" not in failure.expected:
            hint = f"Choose another. Only these are reserved: {', '.join(sorted(_RESERVED))}."
            return mistake(token.span, f"'{token.text}' cannot be a name", hint)
    return None


def _misspelt_keyword(failure: ParseFailure) -> RulebookError | None:
    """Suggests a keyword that is spelt like the word that does not fit, or like the name before it."""
    for index, options in ((failure.index, failure.expected), (failure.index - 1, failure.passed_over)):
        keywords = {word for word in options if word.islower()} - (_RESERVED if index < failure.index else set())
        for token in failure.tokens[index : index + 1]:
            if token.kind == "NAME" and token.text not in keywords and (hint := did_you_mean(token.text, keywords)):
                return mistake(token.span, f"'{token.text}' has no meaning here", hint)
    return None


def _unexpected(failure: ParseFailure, hint: str) -> RulebookError:
    wanted = _wanted(failure.expected)
    if failure.index == len(failure.tokens):
        return mistake(_just_after(failure.tokens[-1].span), f"the line ends where {wanted} should come", hint)
    token = failure.tokens[failure.index]
    if END in failure.expected:
        return mistake(token.span, f"{_shown(token)} does not belong here", hint)
    return mistake(token.span, f"expected {wanted} here, not {_shown(token)}", hint)


def _wanted(expected: frozenset[str]) -> str:
    options = []
    if "true" in expected:
        options.append("a value")
        expected -= _VALUE_STARTS
    elif expected & {"*", "and"}:  # an operator may always follow a value, but is seldom what is missing
        expected -= {*_OPERATORS, ".", "(", "[", "="}
    if len(expected) > 1:
        expected -= {"."}
    options += sorted(_CLASSES.get(option, f"'{option}'") for option in expected)
    if not options or len(options) > 8:
        return "a keyword"
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


def _shown(token: Token) -> str:
    return "a text" if token.kind == "OPEN_QUOTE" else f"'{token.text[:40]}'"


def _just_after(span: Span) -> Span:
    return evolve(span, line=span.end_line, column=span.end_column, end_column=span.end_column + 1)
