"""`rules.lark` as plain BNF, and the usual questions about a grammar: what starts, ends or is reached from a rule.

Lark expands the optional and repeated parts, so each alternative is a flat list of symbols. A symbol is a rule's name,
a terminal's name in capitals, or a keyword or sign in double quotes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import lark
from attrs import frozen

_SAMPLES = {"NAME": "x", "NUMBER": "1", "OPEN_QUOTE": '"', "CLOSE_QUOTE": '"'}

Symbols = tuple[str, ...]


@frozen
class Alternative:
    rule: str
    name: str
    """Its alias, or else its rule's name."""
    symbols: Symbols
    builds: bool
    """False if it only groups other rules, so that the parser makes no node of it."""


def is_block(symbol: str) -> bool:
    return symbol == "file" or (symbol.endswith("_block") and not symbol.startswith("_"))


def spelling(symbol: str) -> str:
    """How a keyword or a sign is written, or "" for any other symbol."""
    return symbol[1:-1] if symbol.startswith('"') else ""


def keywords_in(symbols: Iterable[str]) -> frozenset[str]:
    return frozenset(word for word in map(spelling, symbols) if word.isalpha())


class Bnf:
    def __init__(self, text: str) -> None:
        grammar = lark.Lark(text, parser=None, lexer="basic", start=["file", "line"])
        literals = {each.name: f'"{each.pattern.value}"' for each in grammar.terminals if each.pattern.type == "str"}
        self.literals = frozenset(literals.values())
        self.patterns = {each.name: each.pattern.value for each in grammar.terminals if each.name not in literals}
        rules: dict[str, list[Alternative]] = defaultdict(list)
        for rule in grammar.rules:
            name = str(rule.origin.name)
            symbols = tuple(literals.get(symbol.name, str(symbol.name)) for symbol in rule.expansion)
            passes_through = rule.options.expand1 and len(symbols) == 1 and not rule.alias
            builds = not (passes_through or name.startswith("_") or is_block(name))
            rules[name].append(Alternative(name, str(rule.alias or name), symbols, builds))
        self.rules = dict(rules)
        self._shortest = self._shortest_sentences()

    def alternatives(self, rules: Iterable[str]) -> Iterator[Alternative]:
        return (alternative for rule in rules for alternative in self.rules.get(rule, ()))

    def closure(self, symbols: Iterable[str], step: Callable[[Alternative], Iterable[str]]) -> set[str]:
        """The symbols, and all that `step` leads to from their alternatives, at any depth."""
        found = set(symbols)
        waiting = list(found)
        while waiting:
            new = {symbol for each in self.rules.get(waiting.pop(), ()) for symbol in step(each)} - found
            found |= new
            waiting += new
        return found

    def first(self, symbols: Iterable[str]) -> set[str]:
        return self.closure(symbols, lambda each: each.symbols[:1])

    def last(self, symbols: Iterable[str]) -> set[str]:
        """It does not look into blocks, so this is what can end a line."""
        return self.closure(symbols, lambda each: () if is_block(each.rule) else each.symbols[-1:])

    def reached(self, symbols: Iterable[str], but_not_through: Sequence[str] = ()) -> set[str]:
        """All that can stand in the symbols, short of what is in their blocks."""
        return self.closure(
            symbols, lambda each: () if is_block(each.rule) or each.rule in but_not_through else each.symbols
        )

    def shortest(self, symbols: Iterable[str]) -> Symbols:
        """The words of the shortest text that fits the symbols, without its blocks."""
        return tuple(word for symbol in symbols for word in self._shortest[symbol])

    def _shortest_sentences(self) -> dict[str, Symbols]:
        known: dict[str, Symbols] = {symbol: (spelling(symbol),) for symbol in self.literals}
        known |= {terminal: (sample,) for terminal, sample in _SAMPLES.items()}
        known |= {"CHARACTERS": ("a",)} | dict.fromkeys(filter(is_block, self.rules), ())
        improved = True
        while improved:
            improved = False
            for each in self.alternatives(self.rules):
                if all(symbol in known for symbol in each.symbols):
                    words = tuple(word for symbol in each.symbols for word in known[symbol])
                    if each.rule not in known or _length(words) < _length(known[each.rule]):
                        known[each.rule], improved = words, True
        return known


def _length(words: Symbols) -> tuple[int, bool]:
    """A name is preferred to a number or a constant, since it fits in more places."""
    return len(words), words != ("x",)
