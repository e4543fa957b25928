"""The facts that are derived from `rules.lark`. A rule's name is its alias where it has one.

These are named tuples because every run imports them, and attrs classes take longer to define.
"""

from collections.abc import Mapping
from typing import NamedTuple

ANY_NAME = "*"
"""Stands for any one name in `Syntax.before_plain_text`."""


class LineRule(NamedTuple):
    """One way to write a line."""

    name: str
    first_words: frozenset[str]
    block: str | None
    """The name of the block that may be indented under it."""
    needs_block: bool
    is_block_only: bool
    """Whether only a block leads to it, and the rule `line` does not."""


class BlockRule(NamedTuple):
    name: str
    lines: frozenset[str]
    """The names of the line rules that it may hold."""
    first_words: frozenset[str]
    """The keywords that those lines start with."""
    next_lines: Mapping[str, frozenset[str]]
    """For each of its line rules, those that may come next. The key "" gives those that may come first."""


class Phrases(NamedTuple):
    """Runs of keywords such as "take turns as", by where they stand in a line."""

    starting: Mapping[str, frozenset[str]]
    """Those that start the lines of each group of line rules, such as `statement`."""
    after_value: frozenset[str]
    after_colon: frozenset[str]
    switches: frozenset[str]
    """Those that follow a comma and are complete in themselves, such as "on top"."""
    after_comma: frozenset[str]
    """Those that follow a comma and take a value, such as "holds"."""


class Syntax(NamedTuple):
    keywords: frozenset[str]
    reserved: frozenset[str]
    """The keywords that can start an expression, and so cannot be names."""
    signs: frozenset[str]
    patterns: Mapping[str, str]
    """The regular expression of each terminal that has one."""
    lines: Mapping[str, LineRule]
    blocks: Mapping[str, BlockRule]
    """With `file`, which holds the lines at the left margin."""
    usage: Mapping[str, str]
    """For each keyword that starts a line, how to write that line. Synonyms are left out."""
    first_words: Mapping[str, frozenset[str]]
    """For each rule, the keywords that it can start with."""
    tokens: Mapping[str, tuple[str, ...]]
    """For each rule, the keywords and signs that are written in it, in order."""
    expression_words: frozenset[str]
    """The keywords that can stand in an expression or a type."""
    later_words: Mapping[str, frozenset[str]]
    """For each keyword that starts a line, those that can follow in that line, outside its expressions."""
    words_under: Mapping[str, frozenset[str]]
    """For each keyword that starts a line, those that can start a line of its block."""
    need_block: frozenset[str]
    """The keywords whose lines always need a block."""
    declare_nothing: frozenset[str]
    """The keywords of the statements that never declare a name."""
    before_plain_text: frozenset[tuple[str, ...]]
    """The starts of lines after which a text's braces are ordinary characters."""
    endings: tuple[str, ...]
    """What a line may still need after a value, shortest first, with `x` for each value: "to x", "at random"."""
    phrases: Phrases

    def takes_no_block(self, keyword: str) -> bool:
        """Whether it starts lines under which nothing can be indented, apart from a description."""
        return keyword in self.words_under and not self.words_under[keyword]
