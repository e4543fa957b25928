"""Works out a `Syntax` from the text of `rules.lark`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from . import blocks, phrases
from .bnf import Alternative, Bnf, is_block, keywords_in, spelling
from .facts import BlockRule, Syntax

_USAGE = re.compile(r"^[ \t]*// usage: ((\w+).*)$", re.MULTILINE)
_SYNONYM = re.compile(r"^[ \t]*// synonym: (\w+)$", re.MULTILINE)
_VALUES = ("expression", "comprehension", "constant", "type")
_PLAIN_NAMES = {"expression": "value", "new_name": "name", "text": '"text"', "plain_text": '"text"'}

LinesByWord = Mapping[str, Sequence[Alternative]]
"""For each keyword, the lines that it can start."""


def derive(text: str) -> Syntax:
    bnf = Bnf(text)
    rules = blocks.line_rules(bnf)
    all_blocks = blocks.blocks(bnf, rules)
    by_word: dict[str, list[Alternative]] = defaultdict(list)
    for line in blocks.line_alternatives(bnf, ["line"]):
        for word in sorted(keywords_in(bnf.first(line.symbols[:1]))):
            by_word[word].append(line)
    reserved = keywords_in(bnf.first(["expression"]))
    groups = bnf.closure(["line"], lambda each: () if each.builds else each.symbols)
    return Syntax(
        keywords=keywords_in(bnf.literals),
        reserved=reserved,
        signs=frozenset(map(spelling, bnf.literals)) - keywords_in(bnf.literals),
        patterns=bnf.patterns,
        lines=rules,
        blocks=all_blocks,
        usage=_usage(text, by_word),
        first_words={rule: keywords_in(bnf.first([rule])) for rule in bnf.rules if not rule.startswith("_")},
        tokens=_tokens(bnf),
        expression_words=keywords_in(bnf.reached(["expression", "type"])),
        later_words={word: _later_words(bnf, lines) for word, lines in by_word.items()},
        words_under={word: _words_under(bnf, lines, all_blocks) for word, lines in by_word.items()},
        need_block=frozenset(w for w, lines in by_word.items() if all(rules[each.name].needs_block for each in lines)),
        declare_nothing=_declare_nothing(bnf, by_word, all_blocks),
        before_plain_text=phrases.before_plain_text(bnf),
        endings=phrases.endings(bnf),
        phrases=phrases.phrases(bnf, groups, reserved),
    )


def _usage(text: str, by_word: LinesByWord) -> dict[str, str]:
    written, synonyms = {word: usage for usage, word in _USAGE.findall(text)}, set(_SYNONYM.findall(text))
    if stale := (written.keys() | synonyms) - by_word.keys():
        raise ValueError(f"rules.lark has a usage or a synonym for words that start no line: {sorted(stale)}")
    return {
        word: written.get(word) or _plainest(word, lines) for word, lines in by_word.items() if word not in synonyms
    }


def _plainest(word: str, lines: Sequence[Alternative]) -> str:
    """The shortest rule for a keyword, written out."""
    symbols = min((line.symbols[1:] for line in lines), key=len)
    shown = (symbol for symbol in symbols if not is_block(symbol))
    return " ".join([word, *(spelling(symbol) or _PLAIN_NAMES.get(symbol, symbol) for symbol in shown)])


def _tokens(bnf: Bnf) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = defaultdict(list)
    for each in bnf.alternatives(rule for rule in bnf.rules if not rule.startswith("_")):
        for name in {each.rule, each.name}:
            found[name] += filter(None, map(spelling, each.symbols))
    return {name: tuple(dict.fromkeys(tokens)) for name, tokens in found.items() if tokens}


def _later_words(bnf: Bnf, lines: Sequence[Alternative]) -> frozenset[str]:
    # A line's first symbol is its keyword, or a rule that starts with the keyword and may go on from there.
    leading = bnf.first(line.symbols[0] for line in lines)
    rests = (symbol for each in (*lines, *bnf.alternatives(leading)) for symbol in each.symbols[1:])
    return keywords_in(bnf.reached(rests, but_not_through=_VALUES))


def _words_under(bnf: Bnf, lines: Sequence[Alternative], all_blocks: Mapping[str, BlockRule]) -> frozenset[str]:
    opened = filter(is_block, bnf.last(line.symbols[-1] for line in lines))
    return frozenset(word for name in opened for word in all_blocks[name].first_words)


def _declare_nothing(bnf: Bnf, by_word: LinesByWord, all_blocks: Mapping[str, BlockRule]) -> frozenset[str]:
    def declares(line: Alternative) -> bool:
        return "new_name" in bnf.reached(line.symbols, but_not_through=_VALUES)

    statements = all_blocks["body_block"].first_words
    also_declarations = all_blocks["file"].first_words | all_blocks["kind_block"].first_words
    return frozenset(word for word in statements - also_declarations if not any(map(declares, by_word[word])))
