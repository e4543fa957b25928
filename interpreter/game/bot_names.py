"""Takes apart the text that names a bot, such as `search:200:plus("Grand Hall", most = 2)`."""

import re

_PIECES = re.compile(r'"(?:\\.|[^"\\])*"|.', re.DOTALL)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Like `str.split` on one character, but what is in brackets or double quotes stays whole."""
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECES.findall(text):
        depth += (piece == "(") - (piece == ")")
        if piece == separator and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(piece)
    return list(map("".join, parts))


def unquoted(text: str) -> str:
    """An argument without the quotes that it may have round it. Between them, a backslash keeps the next character."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if is_quoted else text


def as_argument(text: str) -> str:
    """A text as an argument, in quotes only if it needs them."""
    return text if re.fullmatch(r"\w+( \w+)*", text) else '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
