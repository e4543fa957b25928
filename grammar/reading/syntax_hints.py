"""Error messages for other languages' syntax, such as `x += 1`. Each shows how a rulebook says the same."""

from ..diagnostics import RulebookError, did_you_mean
from ..syntax import syntax
from .tokens import Token, between, mistake

_USAGE, _TOKENS = syntax().usage, syntax().tokens

_ASSIGNMENTS = {
    "=": "Write 'set {0} to {1}'.",
    ":=": "Write 'let {0} = {1}'.",
    "+=": "Write 'add {1} to {0}'.",
    "-=": "Write 'subtract {1} from {0}'.",
    "*=": "Write 'set {0} to {0} * ({1})'.",
    "/=": "Write 'set {0} to {0} / ({1})'.",
    "++": "Write 'add 1 to {0}'.",
}

_FIRST_WORDS = {
    **dict.fromkeys(("def", "function", "fn"), "Write 'define' for a value, or 'phase' for steps of play."),
    **dict.fromkeys(("import", "from"), f"Write '{_USAGE['include']}'."),
    **dict.fromkeys(("var", "const"), "Write 'let' for a local value, or 'track' for one that lasts."),
    **dict.fromkeys(("elseif", "elsif"), "Write 'else if'."),
    **dict.fromkeys(("match", "switch", "case"), "Write 'if', 'else if' and 'else'."),
    **dict.fromkeys(("on", "before", "after", "instead", "forbid"), f"Write '{_USAGE['rule']}'."),
    "//": "A comment starts with '#'.",
    "modify": "Write 'rule: modify define to value'.",
    "return": "Write 'give value' in a define, or 'stop' and the phase's name to leave a phase.",
    "continue": "Put the rest of the loop under an 'if', or write 'for name in list if condition'.",
    "print": "Write 'say \"text\"'.",
    "class": "Write 'card Kind' or 'piece Kind'.",
    "assert": "Write 'expect condition'.",
    "del": "Write 'destroy thing'.",
    "unless": "Write 'if not'.",
    "otherwise": "Write 'else'.",
}

_SIGNS = {
    "&&": "Write 'and'.",
    "&": "Write 'and'.",
    "||": "Write 'or'.",
    "|": "Write 'or'.",
    "!": "Write 'not'.",
    "<>": "Write 'is not'.",
    "=>": "Write '>=' to compare.",
    "//": "Write '/', which rounds down. A comment starts with '#'.",
    "**": "Multiply it out: 'x * x'.",
    "^": "Multiply it out: 'x * x'.",
    "?": "Write 'if condition then a else b'.",
    ";": "Give each statement a line of its own.",
    "->": "Leave it out: the type of a result is worked out.",
    "\\": "To go on in the next line, put the value in brackets.",
}

FOREIGN_SIGNS = frozenset({*_ASSIGNMENTS, *_SIGNS, "%="})
"""The scanner keeps each of these as one token, so that an error can name it."""

_COMPARISONS = frozenset(_TOKENS["comparison"]) - {"in", "not"}


def foreign_line(tokens: list[Token]) -> RulebookError | None:
    """The error for a line that starts like another language's statement, if it does."""
    first = tokens[0]
    if first.text in _FIRST_WORDS and first.text not in _USAGE and _assignment_sign(tokens) is None:
        return mistake(first.span, f"a line cannot start with '{first.text}'", _FIRST_WORDS[first.text])
    if (at := _assignment_sign(tokens)) is not None:
        return _assignment(tokens[:at], tokens[at], tokens[at + 1 :])
    if first.text == "set" and (at := _assignment_sign(tokens[1:])) is not None:
        return _assignment(tokens[1 : at + 1], tokens[at + 1], tokens[at + 2 :], may_be_new=False)
    if first.text == "pass" and len(tokens) == 1:
        hint = "A block with nothing to do holds only a description in quotes. Or write 'pass turn to player'."
        return mistake(first.span, "'pass' alone does nothing", hint)
    if first.text == "remove" and len(tokens) > 2 and tokens[2].text == "from":
        hint = "Write 'subtract x from list', 'move x to zone' or 'destroy x'."
        return mistake(first.span, "'remove' is how a variant takes a declaration away", hint)
    if first.kind == "NAME" and first.text not in _USAGE and (hint := _missing_keyword(tokens)):
        return mistake(first.span, f"a line cannot start with '{first.text}'", hint)
    if first.text == "draw" and len(tokens) > 1 and tokens[1].text.isdecimal():
        return mistake(tokens[1].span, "'draw' names the one thing that it takes", f"Write '{_USAGE['deal']}'.")
    if [token.kind for token in tokens[:3]] == ["OPEN_QUOTE", "CLOSE_QUOTE", "OPEN_QUOTE"]:
        return mistake(first.span, "a description has one pair of quotes", "Give each of its lines its own pair.")
    return None


def _missing_keyword(tokens: list[Token]) -> str:
    second = "".join(token.text for token in tokens[1:2])
    if second in ("(", ".") and any(token.text in _COMPARISONS for token in tokens):
        return f"To check it, write 'expect {_written(tokens)}'. To act on it, write 'if'."
    if second == "(":
        return f"To run a phase or an action, write 'do {_written(tokens)}'."
    return f"For a field, write 'has {_written(tokens)}' or 'track …'." if second == ":" and len(tokens) > 2 else ""


def _assignment_sign(tokens: list[Token]) -> int | None:
    """The index of the `=` or similar sign, if the tokens start like `a.b = …` or `a[b] = …`."""
    at = 1
    while at + 1 < len(tokens) and tokens[at].text in (".", "["):
        closers = (place for place in range(at, len(tokens)) if tokens[place].text == "]")
        at = at + 2 if tokens[at].text == "." else next(closers, len(tokens)) + 1
    return at if at < len(tokens) and tokens[0].kind == "NAME" and tokens[at].text in _ASSIGNMENTS else None


def _assignment(target: list[Token], sign: Token, value: list[Token], may_be_new: bool = True) -> RulebookError:
    hint = _ASSIGNMENTS[sign.text].format(_written(target), _written(value))
    if sign.text == "=" and len(target) == 1 and may_be_new:
        hint += f" For a new name, write 'let {_written(target)} = {_written(value)}'."
    return mistake(sign.span, f"'{sign.text}' does not change a value", hint)


def _written(tokens: list[Token]) -> str:
    text = between(tokens[0].span, tokens[-1].span).text if tokens else "…"
    return text if len(text) <= 60 else "…"


def foreign_phrase(tokens: list[Token], index: int, expected: frozenset[str]) -> RulebookError | None:
    """The error for another language's syntax at the token `index`, if that is what stopped the parser."""
    if index == len(tokens):
        return _unfinished(tokens, expected)
    token = tokens[index]
    if token.text in _SIGNS:
        return mistake(token.span, f"'{token.text}' has no meaning in a rulebook", _SIGNS[token.text])
    before, after = [token.text for token in tokens[:index]], [token.text for token in tokens[index + 1 :]]
    if found := _phrase(token, before, after, expected):
        return mistake(token.span, *found)
    return None


def _unfinished(tokens: list[Token], expected: frozenset[str]) -> RulebookError | None:
    if "else" in expected:
        hint = "Write 'if condition then a else b'."
        return mistake(tokens[-1].span, "an 'if' that gives a value needs an 'else'", hint)
    if "by" in expected and tokens[0].text in ("zone", "deck") and tokens[-2].text == ",":
        hint = did_you_mean(tokens[-1].text, _TOKENS["visibility"])
        hint = hint or "After the comma comes 'open', 'private', 'hidden', 'holds n', 'in play' or 'in piles'."
        return mistake(tokens[-1].span, f"a {tokens[0].text} cannot be '{tokens[-1].text}'", hint)
    if "true" in expected and tokens[-1].text in ("=", "and", "or", "+", "-", "*", "/"):
        hint = "Finish it. To go on in the next line, put the whole value in brackets."
        return mistake(tokens[-1].span, f"the line ends where a value should follow '{tokens[-1].text}'", hint)
    return None


def _phrase(token: Token, before: list[str], after: list[str], expected: frozenset[str]) -> tuple[str, str] | None:
    word, previous, follows_value = token.text, "".join(before[-1:]), "and" in expected
    if word == "else" and "if" in before[1:] and "then" not in before:
        return "the condition comes first", "Write 'if condition then a else b'."
    if word == "if" and follows_value:
        if "else" in after:
            return "the condition comes first", "Write 'if condition then a else b'."
        if "if" in before[1:] and "for" in before and ("]" in expected or ")" in expected or before[0] == "for"):
            return "a 'for' takes one 'if'", "Join the conditions with 'and'."
        return "an 'if' cannot follow here", "Put it on the line above, with this line indented under it."
    if word == "=" and follows_value and "to" not in expected:
        return "'=' does not compare", "Write 'is'."
    if word in _COMPARISONS and follows_value:
        return "comparisons cannot be chained", "Write 'a < b and b < c', or 'b in 1..5'."
    if word == ":" and "]" in expected and "," not in expected:
        return "a list is not cut with '[ : ]'", "Write 'take(xs, n)' or 'skip(xs, n)'."
    if token.kind == "OPEN_QUOTE" and previous == "f":
        return "a text needs no 'f' before it", "Leave it out: every text fills in its {braces}."
    if previous == "in" and (before[-2:-1] == ["is"] or before[-3:-1] == ["is", "not"]):
        return "'is' and 'in' do not go together", "Write 'x in xs' or 'x not in xs'."
    if before[-2:] == ["for", "each"]:
        return "'for' takes no 'each'", f"Write 'for {word} in …'."
    if word == "to" and before[-2:-1] == ["in"] and previous.isdecimal():
        return "a range is written with '..'", f"Write '{previous}..{''.join(after[:1])}'."
    if previous == "lambda":
        return "there are no functions without names", "Write 'sorted(x for x in xs by key)', or use 'define'."
    if previous == "{" and word == "}":
        return "braces in a text hold a value", "Write '\\{' for a plain brace."
    if word == "{":
        return (
            "braces stand only inside a text",
            "Write a list as '[a, b]' and a table as '[a: 1]', and indent a block.",
        )
    if word == "by" and follows_value and ")" in expected:
        return "'by' follows a 'for'", "Write 'sorted(x for x in xs by key)'."
    if word == "for" and follows_value:
        return "this 'for' needs brackets", "Write '[x for x in xs]'."
    if word == "(" and len(before) == 2 and before[0] in _TOKENS["kind_sort"]:
        return "a kind names its parent with 'extends'", f"Write '{before[0]} {before[1]} extends Parent'."
    if before and before[0] in syntax().need_block and (word == ":" or previous == "then") and after:
        return "a block starts on a line of its own", "Move the rest to the next line, and indent it."
    return None
