"""Derives the line rules and the blocks: which lines open which block, and which lines it may hold in what order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from .bnf import Alternative, Bnf, Symbols, is_block, keywords_in
from .facts import BlockRule, LineRule


def line_alternatives(bnf: Bnf, symbols: Iterable[str]) -> list[Alternative]:
    """The alternatives that are whole lines, under symbols that are blocks or groups of lines."""
    return _lines(bnf, symbols, lambda inner: inner)


def _lines(bnf: Bnf, symbols: Iterable[str], part: Callable[[Symbols], Symbols]) -> list[Alternative]:
    groups = bnf.closure(symbols, lambda each: () if each.builds else part(_without_indents(each)))
    return [each for each in bnf.alternatives(rule for rule in bnf.rules if rule in groups) if each.builds]


def _without_indents(alternative: Alternative) -> Symbols:
    return tuple(symbol for symbol in alternative.symbols if symbol not in ("INDENT", "DEDENT"))


def line_rules(bnf: Bnf) -> dict[str, LineRule]:
    by_name: dict[str, list[Alternative]] = defaultdict(list)
    for each in line_alternatives(bnf, ["line", *filter(is_block, bnf.rules)]):
        by_name[each.name].append(each)
    anywhere = {each.name for each in line_alternatives(bnf, ["line"])}
    rules = {}
    for name, alternatives in by_name.items():
        ends = [each.symbols[-1] for each in alternatives]
        opened = set(filter(is_block, ends))
        if len(opened) > 1:
            raise ValueError(f"in rules.lark, the lines called '{name}' open different blocks: {sorted(opened)}")
        first_words = keywords_in(bnf.first(each.symbols[0] for each in alternatives))
        rules[name] = LineRule(
            name, first_words, min(opened, default=None), all(map(is_block, ends)), name not in anywhere
        )
    return rules


def blocks(bnf: Bnf, rules: Mapping[str, LineRule]) -> dict[str, BlockRule]:
    return {name: _block(bnf, name, rules) for name in bnf.rules if is_block(name)}


def _block(bnf: Bnf, name: str, rules: Mapping[str, LineRule]) -> BlockRule:
    def starting(symbol: str) -> set[str]:
        return {each.name for each in _lines(bnf, [symbol], lambda inner: inner[:1])}

    def ending(symbol: str) -> set[str]:
        return {each.name for each in _lines(bnf, [symbol], lambda inner: inner[-1:])}

    held = frozenset(each.name for each in line_alternatives(bnf, [name]))
    next_lines = {"": starting(name)} | {line: set[str]() for line in held}
    groups = bnf.closure([name], lambda each: () if each.builds else each.symbols)
    neighbours = {pair for each in bnf.alternatives(groups) if not each.builds for pair in pairwise(each.symbols)}
    for earlier, later in neighbours:
        following = starting(later)
        for line in ending(earlier):
            next_lines[line] |= following
    # Most lines have the same followers, and sharing those sets keeps the cached copy small.
    shared: dict[frozenset[str], frozenset[str]] = {}
    frozen = {line: shared.setdefault(frozenset(after), frozenset(after)) for line, after in next_lines.items()}
    return BlockRule(name, held, frozenset(word for line in held for word in rules[line].first_words), frozen)
