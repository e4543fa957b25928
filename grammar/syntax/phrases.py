"""Derives the runs of keywords that stand together in a line, such as "pass turn to", and what comes around them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from attrs import frozen

from .bnf import Alternative, Bnf, Symbols, is_block, keywords_in, spelling
from .facts import ANY_NAME, Phrases

_VALUES = ("expression", "conjunction", "negation", "range", "constant", "name", "new_name", "text", "plain_text")
"""A phrase ends where one of these begins, so that `if not` is two phrases."""


@frozen
class _Opening:
    words: tuple[str, ...]
    then: str
    """The symbol after the words, or "" if nothing follows them."""


def _openings(bnf: Bnf, symbols: Symbols, *, past_names: bool = False) -> set[_Opening]:
    """Each run of keywords that the symbols can start with."""

    def go_on(words: tuple[str, ...], rest: Symbols, entered: frozenset[str]) -> Iterator[_Opening]:
        head = rest[0] if rest and not is_block(rest[0]) else ""
        if spelling(head).isalpha():
            yield from go_on((*words, spelling(head)), rest[1:], frozenset())
        elif past_names and head == "name" and ANY_NAME not in words:
            yield from go_on((*words, ANY_NAME), rest[1:], frozenset())
        elif head not in bnf.rules or head in _VALUES:
            yield _Opening(words, head)
        elif head not in entered:  # a left-recursive alternative starts as the others of its rule do
            for each in bnf.rules[head]:
                yield from go_on(words, each.symbols + rest[1:], entered | {head})

    return set(go_on((), symbols, frozenset()))


def _joined(openings: Iterable[_Opening]) -> frozenset[str]:
    return frozenset(" ".join(each.words) for each in openings if each.words)


def before_plain_text(bnf: Bnf) -> frozenset[tuple[str, ...]]:
    return frozenset(each.words for each in _openings(bnf, ("line",), past_names=True) if each.then == "plain_text")


def _after(bnf: Bnf, ends: set[str]) -> Iterator[tuple[Alternative, int]]:
    """Each place in a line that can come straight after one of those terminals."""
    symbols = bnf.reached(["line"])
    before = {symbol for symbol in symbols if bnf.last([symbol]) & ends}
    for each in bnf.alternatives(rule for rule in bnf.rules if rule in symbols and not is_block(rule)):
        yield from ((each, at) for at in range(1, len(each.symbols)) if each.symbols[at - 1] in before)


def _value_ends(bnf: Bnf) -> set[str]:
    return bnf.last(["expression"]) - bnf.rules.keys()


def phrases(bnf: Bnf, groups: Iterable[str], reserved: frozenset[str]) -> Phrases:
    def openings_after(ends: set[str]) -> set[_Opening]:
        rests = {each.symbols[at:] for each, at in _after(bnf, ends)}
        return {opening for rest in rests for opening in _openings(bnf, rest)}

    after_value, after_comma = _joined(openings_after(_value_ends(bnf))), openings_after({'","'})
    return Phrases(
        starting={group: _joined(_openings(bnf, (group,))) for group in groups},
        after_value=frozenset(each for each in after_value if not _may_end_in_a_name(each, after_value, reserved)),
        after_colon=_joined(openings_after({'":"'})),
        switches=_joined(each for each in after_comma if each.then in ("", '","')),
        after_comma=_joined(each for each in after_comma if each.then not in ("", '","')),
    )


def _may_end_in_a_name(phrase: str, known: frozenset[str], reserved: frozenset[str]) -> bool:
    """Whether its last word can also be a name, as `header` is in `roll d6 as header`."""
    start, _, last = phrase.rpartition(" ")
    return start in known and last not in reserved


def endings(bnf: Bnf) -> tuple[str, ...]:
    """For each place where a rule has read a value and cannot stop yet, the shortest way to finish it."""
    complete = {(each.rule, _without_block(each.symbols)) for each in bnf.alternatives(bnf.rules)}
    rests: dict[tuple[str, Symbols], list[str]] = defaultdict(list)
    for each, at in _after(bnf, _value_ends(bnf)):
        begun, rest = each.symbols[:at], each.symbols[at:]
        if keywords_in(rest[:1]) and begun != (each.rule,) and (each.rule, begun) not in complete:
            rests[each.rule, begun].append(" ".join(bnf.shortest(rest)))

    def length(ending: str) -> tuple[int, str]:
        return len(ending), ending

    return tuple(sorted({min(ways, key=length) for ways in rests.values()}, key=length))


def _without_block(symbols: Symbols) -> Symbols:
    return tuple(symbol for symbol in symbols if not is_block(symbol))
