"""Tells VS Code about a rulebook's comments and brackets, and which lines have a block indented under them."""

from ...grammar.highlight import one_of
from ...grammar.syntax import LineRule, Syntax

_BRACKETS = [("(", ")"), ("[", "]"), ("{", "}")]
_ENDS_THERE = (
    r"define\s[^(=#]*(?:\([^#]*?\))?\s*=",
    r"rule\b[^:#]*:\s*modify\b",
    r"(?:deck|map)\s[^#]*\bfrom\s+\"",
    r"(?:card|piece)\s+\"",
)
"""Lines that seldom or never have a block, though others with the same first word do."""


def language_configuration(syntax: Syntax) -> dict[str, object]:
    return {
        "comments": {"lineComment": "#"},
        "brackets": _BRACKETS,
        "autoClosingPairs": [
            *({"open": left, "close": right} for left, right in _BRACKETS),
            {"open": '"', "close": '"', "notIn": ["string", "comment"]},
        ],
        "autoCloseBefore": ' \t\n,.:)]}"',
        "surroundingPairs": [*_BRACKETS, ('"', '"')],
        "folding": {"offSide": True},
        "onEnterRules": [{"beforeText": opens_a_block(syntax), "action": {"indent": "indent"}}],
    }


def opens_a_block(syntax: Syntax) -> str:
    """A pattern for the lines that need a block, and for the declarations that hold more than a description."""
    statements = syntax.blocks["body_block"].lines

    def opens(line: LineRule) -> bool:
        holds_lines = line.block is not None and bool(syntax.blocks[line.block].first_words)
        return line.needs_block or (holds_lines and line.name not in statements)

    starts = set()
    for line in filter(opens, syntax.lines.values()):
        # What follows `replace` is matched as a line of its own.
        if line.first_words <= syntax.first_words["header"] | {"replace"}:
            continue
        if line.name in statements and not line.first_words <= syntax.need_block:
            # Only its second word tells it from a statement with no block, as `ask each` is told from `ask`.
            starts.add(" ".join(syntax.tokens[line.name][:2]))
        else:
            starts |= line.first_words
    return rf"^\s*(?:replace\s+)?(?!(?:extend\s+|new\s+)?(?:{'|'.join(_ENDS_THERE)}))(?:{one_of(starts)})\b"
